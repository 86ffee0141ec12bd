#pragma once

#include "sim/lanes.h"

#include <algorithm>

namespace atlas::sim {

/// Lanes of a warp that run the same basic block.
struct Path {
    uint32_t basicBlock = 0;
    LaneMask lanes = 0;
};

/// Paths at different basic blocks, with the earliest last. No lane is in two, so there are at most as many as lanes.
class Paths {
public:
    bool empty() const { return count_ == 0; }
    size_t size() const { return count_; }
    Path* begin() { return &all_[1]; }
    Path* end() { return begin() + count_; }
    const Path* begin() const { return &all_[1]; }
    const Path* end() const { return begin() + count_; }
    /// Where there is none, it lies beyond every basic block.
    const Path& earliest() const { return all_[count_]; }

    Path takeEarliest() { return all_[count_--]; }
    void clear() { count_ = 0; }
    void dropEmpty() { count_ = std::ranges::remove(*this, LaneMask{0}, &Path::lanes).begin() - begin(); }

    /// The lanes join any that are at the same basic block.
    void add(Path path) {
        if (path.lanes == 0) {
            return;
        }
        size_t place = count_;
        while (all_[place].basicBlock < path.basicBlock) {
            --place;
        }
        if (all_[place].basicBlock == path.basicBlock) {
            all_[place].lanes |= path.lanes;
            return;
        }
        ++count_;
        while (++place < count_) {
            std::swap(path, all_[place]);
        }
        all_[count_] = path;
    }

private:
    size_t count_ = 0;
    std::array<Path, 1 + warpSize> all_{{{.basicBlock = UINT32_MAX}}};
};

} // namespace atlas::sim
