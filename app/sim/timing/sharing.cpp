#include "sim/timing/sharing.h"

#include <algorithm>
#include <unordered_map>

namespace atlas::sim {
namespace {

constexpr double sectorsPerLine = hardware::sectorsPerLine;
constexpr size_t mostLinesCompared = 8192; // Of a larger footprint, an even sample is compared.

struct Neighbour {
    const BlockFootprint* block = nullptr;
    double distance = 0;
    double axis = 0; ///< The grid's size in that direction.
};

struct Extent {
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
    double sectors = 0;
    double lines = 0;
    double words = 0;
};

class Estimator {
public:
    Estimator(const std::vector<BlockFootprint>& blocks, const Dim3& grid, bool ofWrites)
        : blocks_(blocks), grid_(grid), count_(static_cast<double>(grid.count())), ofWrites_(ofWrites) {}

    std::map<uint16_t, Sharing> run() {
        std::map<uint16_t, Extent> extents;
        for (const BlockFootprint& block : blocks_) {
            measure(block, extents);
        }
        chooseProbe();
        std::map<uint16_t, Sharing> shares = compare();
        for (const auto& [buffer, extent] : extents) {
            complete(shares[buffer], extent);
        }
        return shares;
    }

private:
    uint32_t sectorsOf(const LineUse* use) const { return !use ? 0 : ofWrites_ ? use->written : use->read; }

    void measure(const BlockFootprint& block, std::map<uint16_t, Extent>& extents) const {
        const double weight = static_cast<double>(block.trace->instructionsRun) /
                              static_cast<double>(block.trace->instructionsKept * blocks_.size());
        for (const auto& [line, use] : block.lines.entries()) {
            if (const uint32_t sectors = sectorsOf(&use); sectors != 0) {
                Extent& extent = extents[bufferOfLine(line)];
                extent = {std::min(extent.first, line), std::max(extent.last, line),
                          extent.sectors + weight * std::popcount(sectors), extent.lines + weight,
                          extent.words + weight * std::popcount(use.writtenWords)};
            }
        }
    }

    const BlockFootprint* find(uint64_t number) const {
        const auto found =
            std::ranges::find(blocks_, number, [](const BlockFootprint& block) { return block.trace->number; });
        return found == blocks_.end() ? nullptr : &*found;
    }

    /// The block nearest the middle whose next neighbours were all traced.
    void chooseProbe() {
        probe_ = &blocks_.front();
        const auto offCentre = [&](const BlockFootprint& block) {
            return std::abs(static_cast<double>(block.trace->number) - count_ / 2);
        };
        for (const BlockFootprint& block : blocks_) {
            const Dim3 place = grid_.at(block.trace->number);
            std::vector<Neighbour> found;
            bool hasAll = true;
            uint64_t distance = 1;
            for (const auto axis : {&Dim3::x, &Dim3::y, &Dim3::z}) {
                if (grid_.*axis > 1) {
                    found.push_back({find(block.trace->number + distance), static_cast<double>(distance),
                                     static_cast<double>(grid_.*axis)});
                    hasAll = hasAll && found.back().block && place.*axis + 1 < grid_.*axis;
                }
                distance *= grid_.*axis;
            }
            if (hasAll && offCentre(block) <= offCentre(*probe_)) {
                probe_ = &block;
                neighbours_ = found;
            }
        }
    }

    /// For each of the probe's lines, how many blocks on there is one that touches it too, if blocks go on shifting as
    /// the next one does. That finds the rows above and below in a grid of one dimension.
    std::unordered_map<uint64_t, double> distancesByShifting() const {
        std::unordered_map<uint64_t, double> distances;
        if (neighbours_.empty() || probe_->lines.entries().size() > 64 * mostLinesCompared) {
            return distances;
        }
        std::map<uint16_t, std::pair<std::vector<uint64_t>, uint64_t>> buffers; // Its lines, and the next block's last.
        for (const auto& [line, use] : probe_->lines.entries()) {
            if (sectorsOf(&use) != 0) {
                buffers[bufferOfLine(line)].first.push_back(line);
            }
        }
        for (const auto& [line, use] : neighbours_.front().block->lines.entries()) {
            uint64_t& last = buffers[bufferOfLine(line)].second;
            last = sectorsOf(&use) != 0 ? std::max(last, line) : last;
        }
        for (auto& [buffer, pair] : buffers) {
            auto& [lines, nextLast] = pair;
            if (lines.empty() || nextLast <= std::ranges::max(lines)) {
                continue;
            }
            const uint64_t shift = nextLast - std::ranges::max(lines);
            std::ranges::sort(lines, {}, [&](uint64_t line) { return std::pair(line % shift, line); });
            for (size_t at = 1; at < lines.size(); ++at) {
                const uint64_t blocks = (lines[at] - lines[at - 1]) / shift;
                if (lines[at] % shift == lines[at - 1] % shift && blocks > 1 &&
                    static_cast<double>(blocks) < neighbours_.front().axis) {
                    distances[lines[at]] = static_cast<double>(blocks);
                }
            }
        }
        return distances;
    }

    /// As shares of what the probe touches, in `touched`.
    std::map<uint16_t, Sharing> compare() const {
        const std::unordered_map<uint64_t, double> shifted = distancesByShifting();
        const auto& entries = probe_->lines.entries();
        std::map<uint16_t, Sharing> shares;
        for (size_t index = 0; index < entries.size(); index += entries.size() / mostLinesCompared | 1) {
            const uint64_t line = entries[index].line;
            const uint32_t sectors = sectorsOf(&entries[index].value);
            const bool isCommon = std::ranges::all_of(blocks_, [&](const BlockFootprint& other) {
                return (sectorsOf(other.lines.find(line)) & sectors) != 0;
            });
            const uint32_t alongside = neighbours_.empty() ? 0 : sectorsOf(neighbours_.front().block->lines.find(line));
            forEachLane(sectors, [&](int sector) {
                Sharing& share = shares[bufferOfLine(line)];
                ++share.touched;
                share.scattered += std::popcount(sectors | alongside) <= 2 ? 1 : 0;
                if (isCommon) {
                    ++share.common;
                    return;
                }
                double alone = 1;
                double metLater = 0;
                const auto meet = [&](double distance, double chance) {
                    metLater += distance > 1 ? alone * chance : 0;
                    share.distance += distance > 1 ? alone * chance * distance : 0;
                    alone *= 1 - chance;
                };
                for (const Neighbour& neighbour : neighbours_) {
                    meet(neighbour.distance,
                         (sectorsOf(neighbour.block->lines.find(line)) >> sector & 1) * (1 - 1 / neighbour.axis));
                }
                if (const auto found = shifted.find(line); alone == 1 && found != shifted.end()) {
                    meet(found->second, 1 - found->second / neighbours_.front().axis);
                }
                share.beyondNeighbours += alone;
                share.beyondNext += alone + metLater;
            });
        }
        return shares;
    }

    void complete(Sharing& share, const Extent& extent) const {
        const double probed = share.touched;
        const auto scaled = [&](double part, double otherwise) {
            return extent.sectors * (probed > 0 ? part / probed : otherwise);
        };
        share = {extent.sectors,
                 scaled(share.common, 0),
                 0,
                 scaled(share.beyondNeighbours, 1),
                 scaled(share.beyondNext, 1),
                 share.distance / std::max(share.beyondNext - share.beyondNeighbours, 1e-9),
                 probed > 0 ? share.scattered / probed : 0};

        const auto spanLines = static_cast<double>(extent.last - extent.first + 1);
        const double span = spanLines * sectorsPerLine / count_;
        const double own = share.touched - share.common;
        const bool isCovered = own >= span && share.scattered < 0.5;
        share.unique = std::min(span, (isCovered ? own : share.beyondNeighbours) + share.common / count_);
        share.beyondNeighbours = std::max(share.unique, share.beyondNeighbours);
        share.beyondNext = std::max(share.beyondNeighbours, share.beyondNext);
        share.filled = std::min(1.0, extent.words / (8 * share.unique));
        share.gridLines = std::min(spanLines, count_ * share.unique * extent.lines / extent.sectors);
    }

    const std::vector<BlockFootprint>& blocks_;
    Dim3 grid_;
    double count_;

    bool ofWrites_;
    const BlockFootprint* probe_ = nullptr;
    std::vector<Neighbour> neighbours_;
};

} // namespace

std::map<uint16_t, Sharing> sharingAmong(const std::vector<BlockFootprint>& blocks, const Dim3& grid, bool ofWrites) {
    return Estimator(blocks, grid, ofWrites).run();
}

} // namespace atlas::sim
