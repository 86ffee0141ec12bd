#include "sim/execute/lockstep.h"

#include "sim/execute/block.h"

namespace atlas::sim {

Lockstep::Lockstep(std::span<Warp> warps) : block_(warps.front().block()), code_(*block_.optimised()) {
    const BasicBlock* const start = startOf(warps.front());
    for (Warp& warp : warps) {
        if (startOf(warp) == start) {
            warp.isInLockstep_ = true;
            members_[count_++] = {&warp, warp.ready_.takeEarliest()};
        }
    }
}

template <typename Leaves>
void Lockstep::dropOut(Leaves leaves) {
    size_t kept = 0;
    for (const Member& member : members()) {
        if (leaves(member)) {
            member.warp->isInLockstep_ = false;
            member.warp->ready_.add(member.path);
        } else {
            members_[kept++] = member;
        }
    }
    count_ = kept;
}

void Lockstep::run() {
    while (count_ > 1 && code_.blocks[members_.front().path.basicBlock].suitsLockstep) {
        const BasicBlock& code = code_.blocks[members_.front().path.basicBlock];
        for (uint32_t at = code.firstOperation; at < code.endOperation; ++at) {
            runOperation(code_.operations[at], at - code.firstOperation);
        }
        if (count_ > 0) {
            endBasicBlock(code);
        }
    }
    dropOut([](const Member&) { return true; });
}

void Lockstep::runOperation(const Operation& operation, uint32_t operationsDone) {
    const bool loads = operation.meaning == Meaning::Load;
    const bool mayRun = !loads || block_.site(operation).isReadOnly;
    bool anyLeft = !mayRun;
    for (const auto& [warp, path] : mayRun ? members() : std::span<Member>()) {
        warp->runOperation(operation, path.lanes);
        anyLeft |= !warp->isInLockstep_;
    }
    if (anyLeft) [[unlikely]] {
        dropOut([&](const Member& member) {
            const bool leaves = !mayRun || !member.warp->isInLockstep_;
            member.warp->operationsDone_ = leaves ? operationsDone : 0;
            return leaves;
        });
    }
}

/// Where they go different ways, those at the earliest basic block stay together.
void Lockstep::endBasicBlock(const BasicBlock& code) {
    const uint32_t basicBlock = members_.front().path.basicBlock;
    const uint32_t instructions = code.endInstruction - code.firstInstruction;
    if (!block_.spend(instructions * count_)) [[unlikely]] {
        const auto& [warp, path] = members_.front();
        block_.setRunning(warp->index());
        block_.failAtLimit(*warp, code.endInstruction - 1, std::countr_zero(path.lanes));
    }
    InstructionCounters::Visits& visits = block_.counters().visits()[basicBlock];
    visits.warps += count_;
    uint32_t earliest = UINT32_MAX;
    for (auto& [warp, path] : members()) {
        warp->basicBlock_ = basicBlock;
        warp->instructionsRun_ += instructions;
        visits.threads += countLanes(path.lanes);
        const LaneMask chosen = warp->chooseEnding(code, path.lanes);
        if (chosen != 0 && chosen != path.lanes) {
            ++visits.divergent;
            warp->ready_.add({code.next, path.lanes & ~chosen});
        }
        path = chosen == 0 ? Path{code.next, path.lanes} : Path{code.target, chosen};
        earliest = std::min(earliest, path.basicBlock);
    }
    dropOut([&](const Member& member) { return member.path.basicBlock != earliest || !member.warp->ready_.empty(); });
}

} // namespace atlas::sim
