#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace atlas::sim {

/// How the warp instructions of a launch are spread over its grid, from all of its blocks or from a sample.
class GridWork {
public:
    struct Part {
        double instructions = 0;
        double heaviest = 0; ///< Of its blocks.
        double longestWarp = 0;
    };

    explicit GridWork(uint64_t blocks) : blocks_(blocks), parts_(std::min(blocks, mostParts)) {}

    void add(uint64_t number, uint64_t instructions, uint64_t longestWarp) {
        const double position = (static_cast<double>(number) + 0.5) / static_cast<double>(blocks_);
        Part& part =
            parts_[std::min(static_cast<size_t>(position * static_cast<double>(parts_.size())), parts_.size() - 1)];
        const auto work = static_cast<double>(instructions);
        part = {part.instructions + work, std::max(part.heaviest, work),
                std::max(part.longestWarp, static_cast<double>(longestWarp))};
    }

    /// `weight` is how many blocks each of the other's stands for.
    void add(const GridWork& other, double weight) {
        std::ranges::transform(parts_, other.parts_, parts_.begin(), [&](const Part& a, const Part& b) {
            return Part{a.instructions + b.instructions * weight, std::max(a.heaviest, b.heaviest),
                        std::max(a.longestWarp, b.longestWarp)};
        });
    }

    double total() const {
        double sum = 0;
        for (const Part& part : parts_) {
            sum += part.instructions;
        }
        return sum;
    }
    double heaviest() const { return std::ranges::max(parts_, {}, &Part::heaviest).heaviest; }
    /// Equal stretches of the grid, in order.
    const std::vector<Part>& parts() const { return parts_; }

private:
    static constexpr uint64_t mostParts = 1024;

    uint64_t blocks_;
    std::vector<Part> parts_;
};

} // namespace atlas::sim
