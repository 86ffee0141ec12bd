#include "sim/checks/sector_checks.h"

#include <cstring>

namespace atlas::sim {
namespace {

/// How a sector's earlier stamps stand towards the threads that use it now.
enum class Relation {
    Ordered,       ///< There are none, or they are of this turn and the threads' own or from before the barrier.
    Concurrent,    ///< Other threads', of this turn and since the last barrier.
    OfAnotherTurn, ///< Usually another block's.
    Mixed          ///< Each word has its own.
};

/// Whether each of a sector's words, chosen by a bit for each, is wholly written.
bool areWritten(const uint8_t* writtenBits, uint8_t words) {
    if (words == UINT8_MAX) {
        constexpr uint64_t whollyWritten = 0x0F0F'0F0F'0F0F'0F0F;
        uint64_t bits = 0;
        std::memcpy(&bits, writtenBits, sizeof bits);
        return bits == whollyWritten;
    }
    bool are = true;
    forEachLane(words, [&](int word) { are = are && writtenBits[word] == Stamp::allBytes; });
    return are;
}

inline Relation relationOf(HappensBefore::Turn turn, SectorStamp earlier, SectorStamp now) {
    if (earlier.expansion != 0) {
        return Relation::Mixed;
    }
    if ((earlier.words & now.words) == 0) {
        return Relation::Ordered;
    }
    if (earlier.first.time < turn.start) {
        return Relation::OfAnotherTurn;
    }
    if (earlier.first.time < turn.barrierAt || earlier.hasThreadsOf(now)) {
        return Relation::Ordered;
    }
    return earlier.shift == now.shift ? Relation::Concurrent : Relation::Mixed;
}

/// False, and no stamp changes, where there may be something to report.
inline bool tryRead(HappensBefore::Turn turn, Shadow& shadow, uint64_t sector, SectorStamp now) {
    if ((shadow.written && !areWritten(shadow.written + sector * SectorStamp::wordCount, now.words)) ||
        relationOf(turn, shadow.writes.ofSector(sector), now) != Relation::Ordered) {
        return false;
    }
    const SectorStamp& kept = shadow.reads.ofSector(sector);
    const Relation relation = relationOf(turn, kept, now);
    if (relation == Relation::Mixed) {
        return false;
    }
    SectorStamp fresh = now;
    if (relation != Relation::Ordered) { // The earlier reads are kept. Those of another turn stand for these too.
        SectorStamp beside = now;
        beside.words &= kept.words;
        fresh.words &= ~kept.words;
        if (relation == Relation::Concurrent) {
            shadow.otherReads.setWords(sector, beside);
        }
    }
    if (fresh.words != 0) {
        shadow.reads.setWords(sector, fresh);
    }
    return true;
}

/// The same, unless every earlier access to it is plainly ordered before.
inline bool tryWrite(HappensBefore::Turn turn, Shadow& shadow, uint64_t sector, SectorStamp now) {
    const auto isOrdered = [&](const Stamps& stamps) {
        return relationOf(turn, stamps.ofSector(sector), now) == Relation::Ordered;
    };
    const bool wasRead = !shadow.reads.ofSector(sector).isEmpty();
    if (!isOrdered(shadow.writes) || (wasRead && (!isOrdered(shadow.reads) || !isOrdered(shadow.otherReads)))) {
        return false;
    }
    shadow.writes.setWords(sector, now);
    if (shadow.written) {
        uint8_t* const bits = shadow.written + sector * SectorStamp::wordCount;
        if (now.words == UINT8_MAX) {
            std::fill_n(bits, SectorStamp::wordCount, Stamp::allBytes);
        } else {
            forEachLane(now.words, [&](int word) { bits[word] = Stamp::allBytes; });
        }
    }
    return true;
}

/// The same for an atomic whose result is not used, unless anything else has used the sector.
inline bool tryAccumulate(HappensBefore::Turn, Shadow& shadow, uint64_t sector, SectorStamp now) {
    const SectorStamp earlier = shadow.writes.ofSector(sector);
    const bool isOwn =
        earlier.isEmpty() || (earlier.expansion == 0 && earlier.first.instruction == now.first.instruction);
    if (!isOwn || !shadow.reads.ofSector(sector).isEmpty() ||
        (shadow.written && !areWritten(shadow.written + sector * SectorStamp::wordCount, now.words))) {
        return false;
    }
    shadow.writes.setWords(sector, now);
    return true;
}

/// Checks the bytes from `first` to `end`, of which `now` is the first's stamp. Gives the lanes that are done with,
/// counted from that one's.
template <auto TrySector>
LaneMask checkSectorsOfRun(HappensBefore::Turn turn, Shadow& shadow, uint64_t first, uint64_t end, Stamp now,
                           uint64_t shift) {
    using hardware::sectorBytes;
    LaneMask done = 0;
    // Where threads share words, those at the ends may be covered only in part.
    const uint64_t wordsEnd = end / stampedBytes * stampedBytes;
    for (uint64_t byte = (first + stampedBytes - 1) / stampedBytes * stampedBytes; byte < wordsEnd;) {
        const uint64_t skipped = byte % sectorBytes;
        const uint64_t bytes = std::min(sectorBytes - skipped, wordsEnd - byte);
        const uint64_t lane = (byte - first) >> shift;
        SectorStamp stamp{now, ((1U << bytes / stampedBytes) - 1) << skipped / stampedBytes, shift, 0};
        stamp.first.thread += lane - (skipped >> shift);
        if (TrySector(turn, shadow, byte / sectorBytes, stamp)) {
            done |= ((uint64_t{1} << (bytes >> shift)) - 1) << lane;
        }
        byte += bytes;
    }
    return done;
}

} // namespace

[[gnu::flatten]] LaneMask checkRuns(Shadows& shadows, const HappensBefore& order, const Warp& warp,
                                    const Access& access) {
    LaneMask left = access.lanes;
    const uint64_t shift = std::countr_zero(access.bytes);
    const Stamp ofLane0{.time = order.now(),
                        .thread = uint64_t{warpSize} * warp.index(),
                        .bytes = Stamp::bytesAt(0, access.bytes),
                        .instruction = access.instruction};
    const AddressPattern& pattern = *access.pattern;
    pattern.forEachRun(pattern.runsOfSeveral(), [&](int lane, uint64_t count) {
        Shadow& shadow = shadows.of(access, access.addresses[lane]);
        const uint64_t first = access.addresses[lane] - shadow.address;
        const uint64_t end = first + (count << shift);
        if (end > shadow.bytes || first % access.bytes != 0) { // Only the host's buffers can lie so.
            return;
        }
        const Stamp now = ofLane0.ofThreadAfter(lane);
        LaneMask done = 0;
        switch (access.kind) {
        case Access::Kind::Load:
            done = checkSectorsOfRun<tryRead>(order.turn(), shadow, first, end, now, shift);
            break;
        case Access::Kind::Store:
            done = checkSectorsOfRun<tryWrite>(order.turn(), shadow, first, end, now, shift);
            break;
        case Access::Kind::Atomic:
            done = checkSectorsOfRun<tryAccumulate>(order.turn(), shadow, first, end, now, shift);
        }
        left &= ~(done << lane);
    });
    return left;
}

} // namespace atlas::sim
