#include "sim/timing/grid_cache.h"

#include "sim/timing/sharing.h"

#include <algorithm>
#include <utility>

namespace atlas::sim {
namespace {

using hardware::cacheLineBytes;
using hardware::sectorBytes;

// Where published pointer chases leave each cache, as shares of its size.
constexpr double l1FirstMiss = 0.8;
constexpr double l2FirstMiss = 0.95;
constexpr double lastHit = 1.25;

constexpr double wavesInStep = 16;    // Blocks start together, and drift apart over about this many waves.
constexpr uint64_t linesPerSlice = 4; // Neighbouring lines that one slice of L2 holds.

/// Of a buffer's sectors that a block has not used before, the shares that go further.
struct Fate {
    double fromL1 = 0; ///< Left there by an earlier block.
    double read = 0;
    double written = 0;
    double readToFill = 0; ///< A sector that stays partly written is completed from DRAM.
};

class GridCache {
public:
    GridCache(const hardware::Device& device, const Dim3& grid, const Placement& placement, const Options& options)
        : device_(device), grid_(grid), placement_(placement), options_(options) {
        const double l1Lines = placement.l1Bytes / cacheLineBytes;
        l1_ = {l1FirstMiss * l1Lines, lastHit * l1Lines};
        const double l2Lines = device.number("l2_mib") * (1 << 20) / cacheLineBytes;
        near_ = Capacity{l2FirstMiss * l2Lines, lastHit * l2Lines}.shareOf(device.number("l2_partitions"));
        // With SMs on both sides, some lines are held in both partitions.
        l2_ = near_.shareOf(1 / (placement.gridBlocks == 1 ? device.number("l2_partitions")
                                                           : 0.55 + 0.45 * device.number("l2_partitions")));
    }

    CacheOutcome run(TraceRecorder& recorder) {
        const BlockCaches caches{
            l1_.shareOf(static_cast<double>(placement_.residentBlocks)), l2_.shareOf(placement_.concurrentBlocks),
            device_.count("dram_fetch_bytes") / sectorBytes, device_.number("float_atomic_cycles")};
        for (BlockTrace& trace : recorder.blocks()) {
            blocks_.push_back(followThroughCaches(trace, recorder.shapes(), caches));
        }
        reads_ = sharingAmong(blocks_, grid_, false);
        writes_ = sharingAmong(blocks_, grid_, true);
        decideFates();
        for (BlockFootprint& block : blocks_) {
            resolve(block);
        }
        CacheOutcome outcome{.farShare = near_.missChance(gridLines_), .atomicCycles = atomicCycles()};
        weighDram(outcome);
        return outcome;
    }

private:
    void decideFates() {
        std::map<uint16_t, double> linesOf;
        double newLinesPerBlock = 0;
        for (const auto* shares : {&reads_, &writes_}) {
            for (const auto& [buffer, share] : *shares) {
                linesOf[buffer] = std::max(linesOf[buffer], share.gridLines);
                newLinesPerBlock += share.beyondNext / hardware::sectorsPerLine;
            }
        }
        for (const auto& entry : linesOf) {
            gridLines_ += entry.second;
        }
        overflow_ = l2_.missChance(gridLines_);
        const double cold =
            options_.cold
                ? 1
                : l2_.missChance(std::max(gridLines_, static_cast<double>(options_.workingSetBytes) / cacheLineBytes));
        const double inStep = std::min(1.0, wavesInStep / placement_.waves);
        const auto missed = [&](const Sharing& share) {
            // A neighbour finds a sector if it runs alongside, or if what the blocks between them bring in fits.
            const double alongside = inStep * std::max(0.0, 1 - share.distance / placement_.concurrentBlocks);
            const double byNeighbour =
                (1 - alongside) * std::min(overflow_, l2_.missChance(share.distance * newLinesPerBlock));
            // Other blocks need the whole grid's data to fit.
            const double distant =
                share.beyondNeighbours - share.unique +
                share.common * (1 / placement_.concurrentBlocks - 1 / static_cast<double>(placement_.gridBlocks));
            return (share.unique * cold + distant * overflow_ +
                    (share.beyondNext - share.beyondNeighbours) * byNeighbour) /
                   share.touched;
        };
        const double staysInL1 = (1 - l1_.missChance(static_cast<double>(blocks_.front().lines.entries().size()))) *
                                 (1 - 1 / static_cast<double>(placement_.blocksPerSm));
        for (const auto& [buffer, share] : reads_) {
            fates_[buffer].read = missed(share);
            fates_[buffer].fromL1 = writes_.contains(buffer) ? 0 : staysInL1 * share.common / share.touched;
        }
        for (const auto& [buffer, share] : writes_) {
            fates_[buffer].written = missed(share);
            fates_[buffer].readToFill = share.filled < 0.75 && !reads_.contains(buffer) ? missed(share) : 0;
        }
    }

    /// Chances become whole misses and hits by carrying the remainder along each warp.
    void resolve(BlockFootprint& block) const {
        std::vector<double> missesDue(block.trace->warps.size(), 0.5);
        std::vector<double> hitsDue(missesDue);
        for (const Miss& miss : block.misses) {
            Request& request = block.trace->warps[miss.warp].requests[miss.request];
            const Fate& fate = fates_.at(miss.buffer);
            const double bytes = miss.sectors * sectorBytes;
            if (miss.kind == Miss::Kind::FirstWrite || request.kind == Request::Kind::Store) {
                request.dramWriteBytes +=
                    static_cast<float>(bytes * (miss.kind == Miss::Kind::Evicted ? overflow_ : fate.written));
                request.dramReadBytes += static_cast<float>(bytes * fate.readToFill);
                continue;
            }
            const double chance = miss.kind == Miss::Kind::Evicted ? overflow_ : fate.read;
            request.dramReadBytes += static_cast<float>(bytes * chance);
            missesDue[miss.warp] += chance;
            hitsDue[miss.warp] += miss.kind == Miss::Kind::FirstRead ? fate.fromL1 : 0;
            if (missesDue[miss.warp] >= 1) {
                --missesDue[miss.warp];
                request.waitsForDram = true;
            }
            if (miss.kind == Miss::Kind::FirstRead && hitsDue[miss.warp] >= 1) {
                --hitsDue[miss.warp];
                request.l2Sectors -= std::min<uint16_t>(request.l2Sectors, miss.sectors);
            }
        }
    }

    /// Turning the bus round between reads and writes, and opening a row for half a line, both take time.
    void weighDram(CacheOutcome& outcome) const {
        double read = 0;
        double written = 0;
        double scattered = 0;
        for (const auto& [buffer, fate] : fates_) {
            const Sharing none;
            const Sharing& reading = reads_.contains(buffer) ? reads_.at(buffer) : none;
            const Sharing& writing = writes_.contains(buffer) ? writes_.at(buffer) : none;
            read += reading.touched * fate.read + writing.touched * fate.readToFill;
            written += writing.touched * fate.written;
            scattered +=
                reading.touched * fate.read * reading.scattered + writing.touched * fate.written * writing.scattered;
        }
        const double all = std::max(read + written, 1e-9);
        outcome.dramMix = 4 * read * written / (all * all);
        outcome.dramWaste = (1 + device_.number("dram_turnaround_cost") * outcome.dramMix) *
                            (1 + device_.number("dram_scatter_cost") * scattered / all);
    }

    double atomicCycles() const {
        struct Load {
            double cycles = 0;
            size_t blocks = 0;
            const BlockFootprint* last = nullptr;
        };
        std::map<uint64_t, Load> slices;
        for (const BlockFootprint& block : blocks_) {
            const double stretch =
                static_cast<double>(block.trace->instructionsRun) / static_cast<double>(block.trace->instructionsKept);
            for (const auto& [line, use] : block.lines.entries()) {
                if (use.atomicCycles > 0) {
                    Load& load = slices[line / linesPerSlice];
                    load.cycles += use.atomicCycles * stretch;
                    load.blocks += std::exchange(load.last, &block) != &block ? 1 : 0;
                }
            }
        }
        double most = 0;
        for (const auto& [slice, load] : slices) {
            // What most of the sample uses, the rest of the grid does too.
            const bool isCommon = 4 * load.blocks > 3 * blocks_.size();
            most = std::max(most, load.cycles * (isCommon ? static_cast<double>(placement_.gridBlocks) /
                                                                static_cast<double>(blocks_.size())
                                                          : 1));
        }
        return most;
    }

    const hardware::Device& device_;
    Dim3 grid_;
    const Placement& placement_;
    const Options& options_;
    Capacity l1_;
    Capacity near_;
    Capacity l2_;
    std::vector<BlockFootprint> blocks_;
    std::map<uint16_t, Sharing> reads_;
    std::map<uint16_t, Sharing> writes_;
    std::map<uint16_t, Fate> fates_;
    double gridLines_ = 0;
    double overflow_ = 0;
};

} // namespace

CacheOutcome modelCaches(const hardware::Device& device, const Dim3& grid, const Placement& placement,
                         const Options& options, TraceRecorder& recorder) {
    return GridCache(device, grid, placement, options).run(recorder);
}

} // namespace atlas::sim
