#pragma once

#include "sim/kernel.h"
#include "sim/memory/byte_marks.h"
#include "sim/memory/device_memory.h"
#include "sim/options.h"

namespace atlas::sim {

/// The global memory that a piece of work used, so that it can be compared with what may run at the same time.
struct MemoryUse {
    ByteRanges reads;
    ByteRanges writes;
    ByteRanges rewrites; ///< Stores of what was there already.
    ByteRanges atomics;
    ByteRanges flags; ///< Volatile and scoped accesses, and atomics that the host may take part in.
    bool fences = false;

    size_t rangeCount() const { return reads.size() + writes.size() + rewrites.size() + atomics.size() + flags.size(); }
    bool operator==(const MemoryUse&) const = default;
};

/// Gathers a launch's MemoryUse. Of a very scattered one it gives only a part. It must see each access before
/// MemoryChecker does, which marks memory as written.
class MemoryUseObserver : public Observer {
public:
    MemoryUseObserver(const Kernel& kernel, DeviceMemory& memory, Options::Noted noted)
        : kernel_(kernel), memory_(memory), noted_(noted) {}

    void accessed(const Warp& warp, const Access& access) override;
    void fenced(const Warp&, bool withinBlock) override { fences_ = fences_ || !withinBlock; }
    bool followsPaths() const override { return false; }
    /// Adds what the other has seen, and leaves it with nothing.
    void take(MemoryUseObserver& other);
    /// For loads that it is not told of.
    ByteMarks& reads() { return reads_; }
    size_t heldBytes() const;
    MemoryUse record() const;

private:
    const Kernel& kernel_;
    DeviceMemory& memory_;
    Options::Noted noted_;
    ByteMarks reads_;
    ByteMarks writes_;
    ByteMarks rewrites_;
    ByteMarks atomics_;
    ByteMarks flags_;
    bool fences_ = false;
};

} // namespace atlas::sim
