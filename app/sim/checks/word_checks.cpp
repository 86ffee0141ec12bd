#include "sim/checks/word_checks.h"

namespace atlas::sim {
namespace {

/// Whether the instruction reads a flag or takes a lock, which orders its thread after those that have signalled.
bool acquiresSignal(const Instruction& instruction, ptx::Space space) {
    if (!instruction.usesResult) {
        return false;
    }
    return instruction.order == Instruction::Order::Signal ||
           (instruction.order == Instruction::Order::Volatile && space != ptx::Space::Shared);
}

bool writesIn(ptx::Space space, const Instruction& instruction) {
    switch (instruction.form.kind) {
    case Form::Kind::AsyncCopy: // It reads global memory.
        return space == ptx::Space::Shared;
    case Form::Kind::BulkCopy:
        return instruction.storesInBulk;
    default:
        return instruction.form.kind != Form::Kind::Load;
    }
}

bool isPlain(const Kernel& kernel, Stamp stamp) {
    return stamp.time != 0 && kernel.instructions[stamp.instruction].order == Instruction::Order::Plain;
}

} // namespace

void WordChecks::checkInBuffers(const Warp& warp, const Access& access, LaneMask lanes) {
    if (Shadow* const shadow = shadows_.ofAllLanes(access)) {
        checkEachLane(warp, access, lanes, *shadow);
        return;
    }
    forEachLane(lanes, [&](int lane) {
        checkEachLane(warp, access, laneBit[lane], shadows_.of(access, access.addresses[lane]));
    });
}

void WordChecks::checkInShared(const Warp& warp, const Access& access, LaneMask lanes, SharedShadow& shadow) {
    checkEachLane(warp, access, lanes, shadow);
}

// NOLINTBEGIN(readability-function-cognitive-complexity): its parts share values that must stay in registers.
template <typename AnyShadow>
[[gnu::flatten]] void WordChecks::checkEachLane(const Warp& warp, const Access& access, LaneMask lanes,
                                                AnyShadow& shadow) {
    const Instruction& instruction = kernel_.instructions[access.instruction];
    const bool loads = access.kind == Access::Kind::Load;
    const bool isAtomic = access.kind == Access::Kind::Atomic;
    const bool acquires = acquiresSignal(instruction, access.space);
    if (loads && !acquires) {
        lanes &= access.pattern->withoutInnerRepeats();
    }
    const HappensBefore::Turn turn = order_.turn();
    const uint32_t bytes = access.bytes;
    const uint64_t words = (bytes + stampedBytes - 1) / stampedBytes;
    const Stamp ofLane0{
        .time = order_.now(), .thread = uint64_t{warpSize} * warp.index(), .instruction = access.instruction};
    const std::optional<uint8_t> issuer = access.issuer;

    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const uint64_t address = access.addresses[lane];
        const uint64_t byte = bytes < stampedBytes ? address % stampedBytes : stampedBytes - 1;
        Stamp now = ofLane0.ofThreadAfter(issuer.value_or(lane));
        now.bytes = Stamp::bytesAt(address, bytes);
        if (acquires) {
            order_.acquire(now.thread, instruction.isAwaited);
        }
        const auto isSettled = [&](Stamp earlier) {
            return earlier.time == 0 || turn.isPlainlyOrdered(earlier.time, earlier.thread, now.thread);
        };
        const auto compareWith = [&](Stamp earlier) {
            if (!isSettled(earlier) && (earlier.bytes & now.bytes) != 0) [[unlikely]] {
                checkForRace({warp, access, lane, now}, earlier);
            }
        };
        const auto read = [&](uint64_t word) {
            compareWith(shadow.writes.at(word, byte));
            // A read by another block is kept: it conflicts with every later writer, as this one would.
            const Stamp kept = shadow.reads.at(word, byte);
            if (isSettled(kept)) {
                shadow.reads.set(word, now);
            } else if (kept.time >= turn.start) {
                shadow.otherReads.set(word, now);
            }
        };
        const auto write = [&](uint64_t word) {
            const Stamp replaced = shadow.writes.at(word, byte);
            shadow.writes.set(word, now);
            const bool followsItself = isAtomic && replaced.instruction == now.instruction;
            if (!followsItself) {
                compareWith(replaced);
            }
            const Stamp kept = shadow.reads.at(word, byte);
            if (kept.time != 0) {
                compareWith(kept);
                compareWith(shadow.otherReads.at(word, byte));
            }
            // Other threads' atomics must still be compared with the plain write that cleared their counter.
            if (isAtomic && !followsItself && isPlain(kernel_, replaced)) {
                (kept.time == 0 ? shadow.reads : shadow.otherReads).set(word, replaced);
            }
            if (shadow.written) {
                shadow.written[word] |= now.bytes;
            }
        };
        const uint64_t first = shadow.wordAt(address);
        for (uint64_t word = first; word < first + words; ++word) {
            if (loads) {
                read(word);
            } else {
                write(word);
            }
        }
    }
}
// NOLINTEND(readability-function-cognitive-complexity)

/// Whether the two accesses are of a kind that correct code leaves unordered.
bool WordChecks::isTolerated(const LaneAccess& later, const Instruction& earlier, bool wasWrite) const {
    const Instruction& own = kernel_.instructions[later.access.instruction];
    // Threads that all store the same value, such as a "found" flag, get the same result in any order.
    if (wasWrite && (later.access.unchanged & laneBit[later.lane]) != 0 && earlier.order == own.order) {
        return true;
    }
    if (earlier.order == Instruction::Order::Plain || own.order == Instruction::Order::Plain) {
        return earlier.toleratesPlain || own.toleratesPlain || (earlier.toleratesLook && own.decides) ||
               (own.toleratesLook && earlier.decides);
    }
    // Volatile shared memory does not make up for a __syncwarp.
    return later.access.space != ptx::Space::Shared || earlier.order == Instruction::Order::Signal ||
           own.order == Instruction::Order::Signal;
}

[[gnu::noinline]] void WordChecks::checkForRace(const LaneAccess& later, Stamp earlier) {
    const Instruction& instruction = kernel_.instructions[earlier.instruction];
    const bool wasWrite = writesIn(later.access.space, instruction);
    if (isTolerated(later, instruction, wasWrite)) {
        if (!instruction.accumulates || !kernel_.instructions[later.access.instruction].accumulates) {
            later.warp.block().noteExcuse();
        }
        return;
    }
    const auto thread = static_cast<int>(later.stamp.thread);
    const HappensBefore::Past past{static_cast<HappensBefore::Time>(earlier.time), static_cast<int>(earlier.thread),
                                   instruction.order != Instruction::Order::Plain, wasWrite};
    const Race race{later.warp,
                    later.access,
                    later.lane,
                    order_.blockAt(earlier.time),
                    static_cast<uint32_t>(earlier.thread),
                    static_cast<uint32_t>(earlier.instruction),
                    wasWrite};
    if (order_.isOrdered(past, thread)) {
        if (wasWrite && !past.isSignal) {
            checkFences(race, earlier);
        }
        return;
    }
    const HappensBefore::Signals* const signals = order_.signalsSeen(earlier.time, thread);
    const bool hasSignalled = signals && std::ranges::max(signals->byWarp) > 0;
    if (hasSignalled && wasWrite && race.otherBlock != later.warp.block().number() &&
        signals->byWarp[earlier.thread / warpSize] == 0) {
        reportEarlySignal(race, signals->instruction);
    } else if (spareLoads_.excuse(race)) {
        later.warp.block().noteExcuse();
    } else {
        reportRace(race);
    }
}

/// A signal has ordered a plain write before the access.
void WordChecks::checkFences(const Race& race, Stamp earlier) const {
    const Instruction& own = kernel_.instructions[race.access.instruction];
    const bool mayHitInL1 =
        race.access.kind == Access::Kind::Load && own.order == Instruction::Order::Plain && !own.form.bypassesL1;
    if (!order_.isVisible(earlier.time)) {
        reportUnfencedWrite(race);
    } else if (mayHitInL1 && !order_.isFetched(earlier.time)) {
        reportUnfencedRead(race, order_.hasAwaited());
    }
}

} // namespace atlas::sim
