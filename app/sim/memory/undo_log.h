#pragma once

#include "sim/memory/byte_marks.h"
#include "sim/memory/device_memory.h"

namespace atlas::sim {

/// Keeps pages of global memory as they were before a launch, so that it can start again. Host threads may share one.
class UndoLog {
public:
    static constexpr uint64_t pageBytes = 1 << 15;

    explicit UndoLog(DeviceMemory& memory) : memory_(memory) {}
    UndoLog(const UndoLog&) = delete;
    UndoLog& operator=(const UndoLog&) = delete;
    ~UndoLog();

    /// Before the first store to the page of that number. Throws std::bad_alloc past limits::undoneBytes.
    void keep(uint64_t page);
    /// Puts back only the bytes that were stored to, since a program's other threads may be using those beside them.
    void undo(const ByteMarks& stores) const;

private:
    /// The part of one buffer that lies on a page. Where all of a copy is one value, it has that alone.
    struct Piece {
        Buffer* buffer = nullptr;
        uint64_t offset = 0;
        uint64_t bytes = 0;
        std::span<const uint8_t> data;
        std::span<const uint8_t> writtenBits;
    };

    std::span<const uint8_t> copyOf(const uint8_t* first, uint64_t count);

    DeviceMemory& memory_;
    std::mutex mutex_;
    std::map<uint64_t, std::vector<Piece>> pages_;
    std::vector<ScratchMemory::Piece>
        shelves_;             ///< For the copies. From the heap, they would stay with each thread's allocator.
    std::span<uint8_t> room_; ///< On the last shelf.
};

} // namespace atlas::sim
