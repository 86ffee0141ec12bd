#pragma once

#include "sim/lanes.h"

#include <optional>
#include <unordered_map>

namespace atlas::sim {

struct Access;

/// Where the lanes of an access lie, relative to lane 0. All that follows from that is worked out once, so an access's
/// bounds, counters and checks need no loop over its lanes.
///
/// A "run" is of active lanes in a row, each of whose bytes follow those of the one before.
struct AddressPattern {
    /// What InstructionCounters has found so far. 0 is not known yet.
    struct Costs {
        std::array<uint8_t, hardware::sectorBytes> sectors{}; ///< By lane 0's place in its sector.
        /// For stores and then for loads, by lane 0's place in its word.
        std::array<std::array<uint8_t, 4>, 2> wavefronts{};
        std::array<uint8_t, 2> idealWavefronts{};
        uint8_t addresses = 0; ///< How many different ones.
    };

    alignas(32) Lanes<uint64_t> offsets{}; ///< They wrap, where they are negative.
    Lanes<uint32_t> narrowOffsets{};       ///< The same in 32 bits.
    LaneMask lanes = 0;
    uint32_t bytes = 0;

    uint32_t movedBytes = 0; ///< By all its lanes.
    uint64_t lowestOffset = 0;
    uint64_t spannedBytes = 0; ///< From there to the end of the highest lane.
    uint64_t offsetBits = 0;   ///< All the offsets ORed together, to test their alignment.
    std::optional<uint32_t> stride;
    LaneMask follows = 0;      ///< The lanes that go on with a run.
    LaneMask repeats = 0;      ///< The active lanes that have the address of an active one just before.
    LaneMask distinctRuns = 0; ///< The first lanes of enough runs to cover every byte.
    bool isKept = false;       ///< It lasts as long as its AddressPatterns, and not only until the next access.
    mutable Costs costs;

    /// Calls `visit(firstLane, laneCount)` for each run that starts in one of those lanes.
    template <typename Visit>
    void forEachRun(LaneMask starts, Visit visit) const {
        forEachLane(starts, [&](int lane) { visit(lane, 1 + std::countr_one(follows >> lane >> 1)); });
    }
    LaneMask runsOfSeveral() const { return follows >> 1 & ~follows; }
    /// Where neighbouring lanes read one address, the first and the last of them stand for all.
    LaneMask withoutInnerRepeats() const {
        if (spannedBytes == bytes) {
            return (lanes & -lanes) | std::bit_floor(lanes);
        }
        return lanes & ~(repeats & (repeats >> 1));
    }
};

/// The patterns that one host thread has met. An instruction nearly always has the one that it had last time.
class AddressPatterns {
public:
    const AddressPattern*& lastOf(uint32_t instruction) { return recent_[instruction % recent_.size()].pattern; }
    /// For an access that has another. Its idle lanes must have their addresses.
    const AddressPattern& find(const Access& access);

private:
    struct Recent {
        const AddressPattern* pattern = nullptr;
        uint32_t patternsMade = 0;
    };

    std::array<Recent, 512> recent_{};
    std::unordered_map<uint64_t, AddressPattern> kept_; ///< By hash.
    AddressPattern passing_;
};

} // namespace atlas::sim
