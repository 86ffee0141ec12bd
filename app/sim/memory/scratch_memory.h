#pragma once

#include "sim/memory/reservation.h"

#include <deque>
#include <memory>
#include <mutex>

namespace atlas::sim {

/// Memory that a launch is done with, kept for the next. Fresh pages can cost a short launch a third of its time.
/// Host threads may share one.
class ScratchMemory {
public:
    /// What a piece is for, which says what it holds when it is taken.
    enum class Purpose {
        Stamps, ///< A Shadow with no stamps.
        Copies  ///< Anything.
    };

    struct Piece {
        Purpose purpose = Purpose::Copies;
        uint64_t bytes = 0;
        std::unique_ptr<Reservation> memory;
        uint64_t touchedBytes = 0;
    };

    Piece take(Purpose purpose, uint64_t bytes, Reservation::Use use = Reservation::Use::Sparse);
    static bool isWorthKeeping(const Piece& piece) { return piece.touchedBytes <= mostKeptBytes / 4; }
    /// The oldest ones make way.
    void giveBack(Piece piece);

private:
    static constexpr uint64_t mostKeptBytes = 48 << 20;

    std::mutex mutex_;
    std::deque<Piece> kept_;
    uint64_t keptBytes_ = 0;
};

} // namespace atlas::sim
