#include "sim/memory/scratch_memory.h"

#include <algorithm>

namespace atlas::sim {

ScratchMemory::Piece ScratchMemory::take(Purpose purpose, uint64_t bytes, Reservation::Use use) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(
        kept_, [&](const Piece& piece) { return piece.purpose == purpose && piece.bytes == bytes; });
    if (found == kept_.end()) {
        return {purpose, bytes, std::make_unique<Reservation>(bytes, use)};
    }
    Piece piece = std::move(*found);
    kept_.erase(found);
    keptBytes_ -= piece.touchedBytes;
    return piece;
}

void ScratchMemory::giveBack(Piece piece) {
    constexpr size_t mostPieces = 256;
    const std::scoped_lock lock(mutex_);
    keptBytes_ += piece.touchedBytes;
    kept_.push_back(std::move(piece));
    while (keptBytes_ > mostKeptBytes || kept_.size() > mostPieces) {
        keptBytes_ -= kept_.front().touchedBytes;
        kept_.pop_front();
    }
}

} // namespace atlas::sim
