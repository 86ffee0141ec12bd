#include "sim/checks/memory_checker.h"

#include "sim/checks/sector_checks.h"

namespace atlas::sim {
namespace {

/// Whether it is a mistake if nothing has written the access's bytes.
bool needsWritten(const Access& access, const Instruction& instruction) {
    // A flag may be polled before anything has written it.
    const bool mayPoll = access.kind == Access::Kind::Load && instruction.order == Instruction::Order::Signal;
    const bool replaces = access.kind == Access::Kind::Store || (instruction.toleratesPlain && !instruction.usesResult);
    return !mayPoll && !replaces;
}

} // namespace

MemoryChecker::MemoryChecker(const Grid& grid)
    : grid_(grid), shadows_(grid), spareLoads_(grid.kernel), words_(grid.kernel, order_, shadows_, spareLoads_) {
    if (grid.options.check) {
        for (const Instruction& instruction : grid.kernel.instructions) {
            isListable_.push_back(instruction.order == Instruction::Order::Plain ? 1 : 0);
            hasListeners_ = hasListeners_ || (instruction.order != Instruction::Order::Plain && instruction.usesResult);
        }
    }
}

void MemoryChecker::blockStarted(const Block& block) {
    BlockState& state = blocks_[&block];
    state.fencedWarps = 0;
    state.polls.clear();
    order_.start(state.knowledge, block.number(), block.warpCount() * warpSize);
    current_ = &state;
    state.shared.start(block.sharedBytes(), block.warps().front().block().undefined().sharedWrittenBits(),
                       order_.now());
    spareLoads_.forget(block);
}

void MemoryChecker::blockResumed(const Block& block) {
    current_ = &blocks_[&block];
    order_.resume(current_->knowledge);
}

void MemoryChecker::forget(const Block& block) {
    blocks_.erase(&block);
    spareLoads_.forget(block);
}

void MemoryChecker::barrierPassed(const Block& block) {
    order_.passBarrier();
    current_->shared.passBarrier(order_.now());
    size_t absent = block.launch().block.count();
    for (const Warp& warp : block.warps()) {
        absent -= countLanes(warp.live());
    }
    block.warps().front().block().undefined().threadsAbsentAtBarrier = absent;
}

void MemoryChecker::fenced(const Warp& warp, bool withinBlock) {
    current_->fencedWarps |= 1U << warp.index();
    if (!withinBlock) {
        order_.fenceWrites();
        order_.fenceReads();
    }
}

void MemoryChecker::lanesMet(const Warp& warp, LaneMask lanes, bool ordersMemory) {
    order_.meet(warp.index(), lanes, lanes == warp.live(), ordersMemory);
}

/// It counts as written only now, so other threads need a barrier after the wait.
void MemoryChecker::copyArrived(const PendingOperation& copy) {
    SharedShadow& shared = current_->shared;
    noteSharedWrite({copy.firstWord * stampedBytes, (copy.firstWord + copy.words) * stampedBytes}, false);
    const Stamp stamp{
        .time = order_.now(), .thread = copy.thread, .bytes = Stamp::allBytes, .instruction = copy.instruction};
    for (uint64_t word = copy.firstWord; word < copy.firstWord + copy.words; ++word) {
        shared.writes.set(word, stamp);
    }
}

/// A phase counts as a signal here. AsyncChecker follows phases exactly, but only in shared memory.
void MemoryChecker::arrived(const Warp& warp, const Arrival& arrival) {
    if (arrival.phase.kind != Phase::Kind::BlockBarrier) {
        order_.signal(warp.index(), arrival.instruction);
        order_.fenceWrites();
    }
}

void MemoryChecker::passed(const Warp& warp, const Passage& passage) {
    if (passage.ended.kind != Phase::Kind::BlockBarrier) {
        forEachLane(passage.lanes, [&](int lane) { order_.acquire(warp.index() * warpSize + lane, false); });
        order_.fenceReads();
    }
}

void MemoryChecker::accessedAsync(const Warp&, const AsyncAccess& access) {
    if (access.memory == AsyncAccess::Memory::Shared && access.use != AsyncAccess::Use::Read) {
        for (const uint32_t offset : access.offsets) {
            access.owner->undefined().markSharedWritten(offset, access.bytes);
        }
    }
}

std::optional<uint32_t> MemoryChecker::spinOf(const Block& block) const {
    constexpr uint32_t longWait = 500;
    for (const auto& [instruction, poll] : blocks_.at(&block).polls) {
        if (poll.repeats > longWait) {
            return instruction;
        }
    }
    return std::nullopt;
}

[[gnu::flatten]] bool MemoryChecker::listLoad(const Warp& warp, uint32_t instruction, const AddressPattern& pattern,
                                              uint64_t first) {
    SharedShadow& shared = current_->shared;
    const SharedShadow::Range range = shared.rangeOf(first, pattern);
    if (isListable_[instruction] == 0 || !pattern.isKept || warp.block().pending().mayClaim(range.first, range.end)) {
        return false;
    }
    return shared.list({.pattern = &pattern,
                        .offset = static_cast<uint32_t>(first % sharedSpacing),
                        .thread = static_cast<uint32_t>(warp.index() * warpSize),
                        .time = order_.now(),
                        .instruction = instruction},
                       range);
}

void MemoryChecker::noteSharedWrite(SharedShadow::Range range, bool isAtomic) {
    for (const uint32_t instruction : current_->shared.noteWrite(range, isAtomic)) {
        isListable_[instruction] = 0;
    }
}

void MemoryChecker::accessed(const Warp& warp, const Access& access) {
    if (access.remote) { // AsyncChecker finds its races.
        forEachLane(access.kind == Access::Kind::Load ? 0 : access.lanes, [&](int lane) {
            access.remote->undefined().markSharedWritten(access.addresses[lane], access.bytes);
        });
    } else if (access.space == ptx::Space::Local) {
        warp.block().undefined().accessedLocal(warp, access);
    } else if (access.space == ptx::Space::Global && !grid_.readOnly.holds(access)) {
        check(warp, access);
    } else if (access.space == ptx::Space::Shared) {
        if (access.kind != Access::Kind::Load ||
            !listLoad(warp, access.instruction, *access.pattern, access.addresses[0])) {
            check(warp, access);
        }
    }
}

[[gnu::noinline]] void MemoryChecker::check(const Warp& warp, const Access& access) {
    if (!order_.isRunning()) {
        warp.block().noteExcuse();
        return;
    }
    const Instruction& instruction = grid_.kernel.instructions[access.instruction];
    const bool isPlain = instruction.order == Instruction::Order::Plain;
    if ((!isPlain || current_->fencedWarps != 0) && (hasListeners_ || grid_.kernel.hasPhases)) {
        noteSignals(warp, access, instruction);
    }
    if (instruction.form.isGuarded && access.kind != Access::Kind::Load) {
        spareLoads_.stored(warp, access);
    }

    if (access.space == ptx::Space::Shared) {
        checkInShared(warp, access, instruction);
    } else {
        checkInBuffers(warp, access, instruction);
    }
    if (instruction.acquires) {
        order_.fenceReads();
    }
    if (access.kind == Access::Kind::Store && warp.followsUndefined()) {
        warp.block().undefined().stored(warp, access);
        current_->shared.forgetDefined();
    }
}

void MemoryChecker::checkInShared(const Warp& warp, const Access& access, const Instruction& instruction) {
    SharedShadow& shared = current_->shared;
    const SharedShadow::Range range = shared.rangeOf(access.addresses[0], *access.pattern);
    if (instruction.form.kind == Form::Kind::AsyncCopy || warp.block().pending().mayClaim(range.first, range.end)) {
        checkPending(warp, access, instruction);
    }
    if (access.kind == Access::Kind::Load) {
        shared.noteRead(range);
    } else {
        noteSharedWrite(range, access.kind == Access::Kind::Atomic);
    }
    if (needsWritten(access, instruction) && shared.readsUnwritten(access.addresses[0], *access.pattern)) {
        warp.block().undefined().readUnwritten(warp, access);
    }
    LaneMask left = access.lanes;
    if ((instruction.order == Instruction::Order::Plain || instruction.accumulates) && !access.issuer) {
        const Stamp first{.time = order_.now(),
                          .thread = uint64_t{warpSize} * warp.index(),
                          .bytes = Stamp::allBytes,
                          .instruction = access.instruction};
        left = shared.stampUncontested(access, first);
    }
    if (left != 0) {
        words_.checkInShared(warp, access, left, shared);
    }
}

void MemoryChecker::checkInBuffers(const Warp& warp, const Access& access, const Instruction& instruction) {
    const bool suitsRuns =
        (instruction.order == Instruction::Order::Plain || instruction.accumulates) && !access.issuer;
    const LaneMask left = suitsRuns ? checkRuns(shadows_, order_, warp, access) : access.lanes;
    if (left == 0) {
        return;
    }
    if (needsWritten(access, instruction) && shadows_.readsUnwritten(access)) {
        warp.block().undefined().readUnwritten(warp, access);
    }
    words_.checkInBuffers(warp, access, left);
}

void MemoryChecker::noteSignals(const Warp& warp, const Access& access, const Instruction& instruction) {
    const bool changes = access.kind == Access::Kind::Store || access.updated != 0;
    if (changes && access.space == ptx::Space::Global) {
        current_->polls.clear();
    } else if (instruction.isAwaited) {
        Poll& poll = current_->polls[access.instruction];
        poll = {access.addresses[0], poll.address == access.addresses[0] ? poll.repeats + 1 : 0};
    }

    const uint32_t ownBit = 1U << warp.index();
    const bool followsFence = (current_->fencedWarps & ownBit) != 0;
    if (access.kind != Access::Kind::Load && (instruction.order != Instruction::Order::Plain || followsFence)) {
        current_->fencedWarps &= ~ownBit;
        order_.signal(warp.index(), access.instruction);
        if (instruction.releases) {
            order_.fenceWrites();
        }
    }
}

/// An asynchronous copy claims its shared memory, and any other access must respect those claims.
void MemoryChecker::checkPending(const Warp& warp, const Access& access, const Instruction& instruction) const {
    PendingOperations& pending = warp.block().pending();
    const auto words = static_cast<uint32_t>((access.bytes + stampedBytes - 1) / stampedBytes);
    forEachLane(access.lanes, [&](int lane) {
        const auto first = static_cast<uint32_t>(SharedShadow::wordAt(access.addresses[lane]));
        if (instruction.form.kind == Form::Kind::AsyncCopy) {
            const auto thread = static_cast<uint32_t>(warp.index() * warpSize + lane);
            pending.begin({thread, access.instruction, first, words});
            return;
        }
        for (uint32_t word = first; word < first + words; ++word) {
            if (const PendingOperations::Claim* claim = pending.claimOn(word)) {
                const Race race{warp, access, lane, warp.block().number(), claim->thread, claim->instruction, true};
                reportCopyInFlight(race);
                return;
            }
        }
    });
}

} // namespace atlas::sim
