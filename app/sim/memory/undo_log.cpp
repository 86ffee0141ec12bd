#include "sim/memory/undo_log.h"

#include <cstring>

namespace atlas::sim {

UndoLog::~UndoLog() {
    for (ScratchMemory::Piece& shelf : shelves_) {
        shelf.touchedBytes = shelf.bytes;
        memory_.scratch.giveBack(std::move(shelf));
    }
}

std::span<const uint8_t> UndoLog::copyOf(const uint8_t* first, uint64_t count) {
    constexpr uint64_t shelfBytes = 4 << 20;
    if (std::memcmp(first, first + 1, count - 1) == 0) {
        count = 1;
    }
    if (count > room_.size()) {
        if (shelves_.size() * shelfBytes >= limits::undoneBytes) {
            throw std::bad_alloc();
        }
        // Only a launch that has filled one is likely to fill large pages.
        const auto use = shelves_.empty() ? Reservation::Use::Sparse : Reservation::Use::Dense;
        shelves_.push_back(memory_.scratch.take(ScratchMemory::Purpose::Copies, shelfBytes, use));
        room_ = {reinterpret_cast<uint8_t*>(shelves_.back().memory->data()), shelfBytes};
    }
    const std::span copy = room_.first(count);
    room_ = room_.subspan(count);
    std::copy_n(first, count, copy.begin());
    return copy;
}

void UndoLog::keep(uint64_t page) {
    const std::scoped_lock lock(mutex_);
    if (pages_.contains(page)) {
        return;
    }
    const uint64_t start = page * pageBytes;
    const uint64_t end = start + pageBytes;
    std::vector<Piece> pieces;
    for (auto after = memory_.buffers().lower_bound(end); after != memory_.buffers().begin(); --after) {
        Buffer& buffer = std::prev(after)->second;
        const uint64_t first = std::max(start, buffer.address());
        const uint64_t last = std::min(end, buffer.address() + buffer.size());
        if (last <= first) {
            break;
        }
        Piece piece{.buffer = &buffer, .offset = first - buffer.address(), .bytes = last - first};
        piece.data = copyOf(reinterpret_cast<const uint8_t*>(buffer.data()) + piece.offset, piece.bytes);
        if (buffer.writtenBits()) {
            piece.writtenBits = copyOf(buffer.writtenBits() + piece.offset / 4, (piece.bytes + 3) / 4);
        }
        pieces.push_back(piece);
    }
    pages_[page] = std::move(pieces);
}

void UndoLog::undo(const ByteMarks& stores) const {
    const auto byteOf = [](std::span<const uint8_t> copy, uint64_t at) { return copy[copy.size() == 1 ? 0 : at]; };
    for (const auto& [number, marks] : stores.pages()) {
        const uint64_t marksStart = number * ByteMarks::pageBytes;
        const auto kept = pages_.find(marksStart / pageBytes);
        if (kept == pages_.end()) { // There was no room, so the store was not made.
            continue;
        }
        for (const Piece& piece : kept->second) {
            std::byte* const data = piece.buffer->data() + piece.offset;
            uint8_t* const bits = piece.buffer->writtenBits();
            const uint64_t start = piece.buffer->address() + piece.offset;
            const uint64_t end = std::min(start + piece.bytes, marksStart + ByteMarks::pageBytes);
            for (uint64_t address = std::max(start, marksStart); address < end; ++address) {
                const uint64_t mark = address - marksStart;
                if ((marks[mark / 64] >> (mark % 64) & 1) == 0) {
                    continue;
                }
                const uint64_t at = address - start;
                data[at] = static_cast<std::byte>(byteOf(piece.data, at));
                if (bits) {
                    bits[(piece.offset + at) / 4] = byteOf(piece.writtenBits, at / 4);
                }
            }
        }
    }
}

} // namespace atlas::sim
