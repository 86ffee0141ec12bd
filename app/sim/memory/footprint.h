#pragma once

#include "sim/memory/undo_log.h"

namespace atlas::sim {

/// Which bytes of global memory one host thread's blocks read and write, to show that they met no other thread's.
class Footprint {
public:
    /// It follows every buffer, and has each page kept before a store to it.
    explicit Footprint(UndoLog& log) : log_(log) {}

    ByteRanges writtenBuffers(DeviceMemory& memory) const;
    /// Reads of a buffer that nothing writes cannot conflict, and most reads are of that kind.
    void followOnly(const ByteRanges& buffers) { followed_ = buffers; }
    bool followsReadsOf(uint64_t first, uint64_t bytes) const;

    /// Before the access. Throws a Finding at a store to a buffer that it does not follow.
    void note(const Access& access, bool accumulates);

    /// Adds the other's bytes, and leaves it with none. False where the two have met. Host threads may share this one.
    bool take(Footprint& other);
    size_t heldBytes() const { return reads_.heldBytes() + writes_.heldBytes() + sums_.heldBytes(); }
    void undo() const {
        log_.undo(writes_);
        log_.undo(sums_);
    }

private:
    UndoLog& log_;
    std::mutex taking_;
    ByteRanges followed_{{0, UINT64_MAX}};
    uint64_t lastKept_ = UINT64_MAX; ///< A page of the log's.
    ByteMarks reads_;
    ByteMarks writes_;
    ByteMarks sums_; ///< Of DeferredAtomics. They may meet each other, but nothing else, even of one host thread.
};

} // namespace atlas::sim
