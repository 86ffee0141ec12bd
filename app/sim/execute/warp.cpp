#include "sim/execute/warp.h"

#include "sim/decode/special_registers.h"
#include "sim/execute/block.h"
#include "sim/finding.h"

#include <algorithm>
#include <cstring>

namespace atlas::sim {
namespace {

using Ending = BasicBlock::Ending;

// Lanes that loop on a lock or a flag give way, so that the lane which they wait for can run.
constexpr uint32_t mostFruitlessPolls = 8;
constexpr uint32_t mostPolls = 4096;

} // namespace

Warp::Warp(Block& block, int index)
    : block_(&block), registers_(block.registerFileBytes() / sizeof(Chunk)),
      bases_((index == 0 ? *this : block.warp(0)).values<std::byte>(0)), visits_(block.counters().visits()),
      progress_(&block.progress()), index_(index) {
    const Dim3& shape = block.launch().block;
    for (int lane = 0; lane < warpSize; ++lane) {
        const uint64_t thread = index * warpSize + lane;
        threadIndices_[lane] = shape.at(thread);
        if (thread < shape.count()) {
            threads_ |= laneBit[lane];
        }
    }
    fillConstants();
    if (const OptimisedCode* const optimised = block.optimised()) {
        runInAllLanes(optimised->forEachLaunch);
    }
}

void Warp::fillConstants() {
    for (const Constant& constant : block_->kernel().constants) {
        if (constant.laneBytes == 0) {
            predicate(constant.slot) = constant.bits != 0 ? allLanes : 0;
        } else if (constant.laneBytes == 4) {
            std::fill_n(values<uint32_t>(constant.slot), warpSize, constant.bits);
        } else {
            std::fill_n(values<uint64_t>(constant.slot), warpSize, constant.bits);
        }
    }
    for (const auto& [special, slot] : block_->kernel().specialRegisters) {
        if (special->scope == SpecialRegister::Scope::Block) {
            continue; // `start` sets it.
        }
        for (int lane = 0; lane < warpSize; ++lane) {
            values<uint32_t>(slot)[lane] = special->value(*this, lane);
        }
    }
}

void Warp::start() {
    const Kernel& kernel = block_->kernel();
    for (const auto& [special, slot] : kernel.specialRegisters) {
        if (special->scope == SpecialRegister::Scope::Block) {
            std::fill_n(values<uint32_t>(slot), warpSize, special->value(*this, 0));
        }
    }
    for (const auto& [slot, bytes] : kernel.unsetRegisters) {
        std::memset(values<std::byte>(slot), 0, bytes);
    }
    if (const OptimisedCode* const optimised = block_->optimised()) {
        blocks_ = optimised->blocks.data();
        operations_ = optimised->operations.data();
    } else {
        leaveOptimisedCode();
    }
    ready_.clear();
    ready_.add({kernel.entry, threads_});
    live_ = threads_;
    followsUndefined_ = false;
    instructionsRun_ = 0;
    idleCycles_ = 0;
    furthestStore_ = {};
    polls_ = 0;
    fruitlessPolls_ = 0;
    if (kernel.localBytes > 0) {
        std::fill_n(values<uint64_t>(kernel.allocated), warpSize, 0);
    }
    if (kernel.routines.size() > 1) {
        std::fill_n(values<uint64_t>(kernel.framePointer), warpSize, 0);
        callStacks_ = {};
    }
}

void Warp::leaveOptimisedCode() {
    blocks_ = block_->kernel().blocks.data();
    operations_ = block_->kernel().operations.data();
}

void Warp::runInAllLanes(const std::vector<Operation>& operations) {
    for (const Operation& operation : operations) {
        operation.run(*this, operation, allLanes);
    }
}

void Warp::followUndefined() {
    followsUndefined_ = true;
    block_->noteExcuse();
    if (blocks_ != block_->kernel().blocks.data()) {
        runInAllLanes(block_->optimised()->expansions);
        leaveOptimisedCode();
    }
}

void Warp::pause(uint32_t instruction, uint64_t cycles) {
    idleCycles_ += cycles;
    for (Observer* observer : block_->observers()) {
        observer->paused(*this, instruction, cycles);
    }
}

std::string Warp::describe(int lane) const {
    return "thread " + threadIndex(lane).text() + " of block " + block_->index().text();
}

const Location& Warp::locate(uint32_t instruction, int lane) const {
    const std::vector<Instruction>& all = block_->kernel().instructions;
    const auto& calls = callStacks_[lane].frames();
    for (auto call = calls.rbegin(); call != calls.rend() && all[instruction].isInLibrary; ++call) {
        instruction = call->instruction;
    }
    return all[instruction].where;
}

void Warp::fail(FindingKind kind, uint32_t instruction, int lane, const std::string& message,
                const Access* access) const {
    if (access && access->issuer) {
        lane = *access->issuer;
    }
    Finding finding(kind, locate(instruction, lane), describe(lane) + " " + message);
    finding.scene.lane = lane;
    if (access) {
        finding.scene.access = std::make_shared<Access>(*access);
    }
    throw Finding(finding);
}

uint64_t Warp::valueOf(const NamedRegister& named, int lane) {
    if (named.type == ptx::Type::Pred) {
        return (predicate(named.slot) >> lane) & 1;
    }
    if (bytesOf(named.type) == 8) {
        return values<uint64_t>(named.slot)[lane];
    }
    return values<uint32_t>(named.slot)[lane];
}

uint64_t Warp::framePointer(int lane) const {
    const auto* const file = reinterpret_cast<const std::byte*>(registers_.data());
    return reinterpret_cast<const uint64_t*>(file + block_->kernel().framePointer)[lane];
}

/// Runs a path until it splits, waits, or comes level with another.
[[gnu::always_inline]] inline void Warp::follow(Path path, uint32_t operationsDone) {
    const uint32_t nextWaiting = ready_.earliest().basicBlock;
    const int threads = countLanes(path.lanes);
    do {
        const LaneMask chosen = execute(path, std::exchange(operationsDone, 0));
        InstructionCounters::Visits& visits = visits_[path.basicBlock];
        ++visits.warps;
        visits.threads += threads;
        for (Observer* observer : block_->pathObservers()) {
            observer->executed(*this, path.basicBlock, path.lanes, chosen);
        }

        const BasicBlock& code = blocks_[path.basicBlock];
        if (chosen == 0) {
            path.basicBlock = code.next;
        } else if (chosen == path.lanes && code.ending == Ending::Branch) {
            path.basicBlock = code.target;
        } else {
            if (chosen != path.lanes) {
                ++visits.divergent;
                ready_.add({code.next, path.lanes & ~chosen});
            }
            if (code.ending == Ending::Branch) {
                ready_.add({code.target, chosen});
            } else {
                leave({path.basicBlock, chosen});
            }
            return;
        }
        // Lanes that poll give way only where they jump back, at the end of their loop.
        if (polls_ > 0 && path.basicBlock <= basicBlock_ && shouldYield()) {
            yielded_.add(path);
            return;
        }
    } while (path.basicBlock < nextWaiting);
    ready_.add(path);
}

void Warp::run() {
    for (const Path& path : yielded_) {
        ready_.add(path);
    }
    yielded_.clear();
    if (ready_.empty()) {
        return;
    }
    const bool isWatched = block_->watcher() && block_->watcher()->follows(*this);
    block_->setRunning(index_);
    // The earliest lanes go first, so those that are ahead wait for them to catch up.
    while (!ready_.empty()) {
        follow(ready_.takeEarliest(), std::exchange(operationsDone_, 0));
    }
    if (isWatched) {
        block_->watcher()->noteStates(*block_);
    }
}

bool Warp::shouldYield() {
    const bool yields = fruitlessPolls_ >= mostFruitlessPolls || polls_ >= mostPolls;
    if (yields) {
        polls_ = 0;
        fruitlessPolls_ = 0;
    }
    return yields;
}

/// Sends on the lanes that took a basic block's ending, where that is no branch.
[[gnu::always_inline]] inline void Warp::leave(Path chosen) {
    switch (blocks_[chosen.basicBlock].ending) {
    case Ending::Dispatch:
        forEachLane(chosen.lanes, [&](int lane) { ready_.add({destinations_[lane], laneBit[lane]}); });
        break;
    case Ending::Barrier:
        atBarrier_.push_back({chosen, barrier_});
        break;
    case Ending::WarpSync:
        meet(chosen);
        break;
    case Ending::Gate:
        atGates_.add({chosen.basicBlock, tryGate(chosen)});
        break;
    default:
        live_ &= ~chosen.lanes;
        block_->noteChange();
        releaseMet(); // Lanes that have exited are not waited for.
    }
}

void Warp::runOperations(uint32_t first, uint32_t end, LaneMask lanes) {
    for (const Operation& operation : std::span(operations_ + first, end - first)) {
        runOperation(operation, lanes);
        if (followsUndefined_ && operation.endsInstruction) [[unlikely]] {
            block_->undefined().executed(*this, operation.instruction, lanes);
        }
    }
}

bool Warp::runWatched(const BasicBlock& code, LaneMask lanes, bool resumes) {
    Watcher& watcher = *block_->watcher();
    if (!watcher.follows(*this)) {
        return false;
    }
    const std::vector<Operation>& operations = block_->kernel().operations;
    uint32_t firstInstruction = code.firstInstruction;
    uint32_t next = code.firstOperation;
    uint32_t last = code.resumeOperation;
    if (resumes) { // Only the rest of the instruction that waited is left.
        firstInstruction = code.endInstruction - 1;
        next = code.resumeOperation;
        last = code.endOperation;
    }
    for (uint32_t instruction = firstInstruction; instruction < code.endInstruction; ++instruction) {
        const bool isLast = instruction + 1 == code.endInstruction;
        const uint32_t first = next;
        while (next < last && (isLast || operations[next].instruction <= instruction)) {
            ++next;
        }
        watcher.begin(*this, instruction, lanes);
        runOperations(first, next, lanes);
        const bool waits = isLast && next < code.endOperation;
        watcher.end(*this, instruction, waits);
    }
    return true;
}

LaneMask Warp::endClosely(const BasicBlock& code, LaneMask lanes) {
    if (followsUndefined_ && (code.ending == Ending::Branch || code.ending == Ending::Exit)) {
        block_->undefined().executed(*this, code.endInstruction - 1, lanes); // It has no operation.
    }
    return chooseEnding(code, lanes);
}

LaneMask Warp::finishClosely(const BasicBlock& code, const Operation* last, const Operation* end, LaneMask lanes) {
    while (!last->endsInstruction) {
        if (++last == end) { // The instruction ends after a wait.
            return chooseEnding(code, lanes);
        }
        runOperation(*last, lanes);
    }
    const uint32_t instruction = last->instruction;
    const BasicBlock& own = blocks_[basicBlock_];
    if (&code != &own) {
        for (const OptimisedCode::Displaced& value : block_->optimised()->displaced[basicBlock_]) {
            if (value.firstInstruction <= instruction && instruction <= value.lastInstruction) {
                std::memcpy(values<std::byte>(value.home), values<std::byte>(value.slot), value.bytes);
            }
        }
    }
    block_->undefined().executed(*this, instruction, lanes);
    uint32_t next = own.firstOperation;
    while (next < own.resumeOperation && operations_[next].instruction <= instruction) {
        ++next;
    }
    runOperations(next, own.resumeOperation, lanes);
    return endClosely(own, lanes);
}

/// Runs one basic block, up to any wait. Gives the lanes that take its ending.
[[gnu::always_inline]] inline LaneMask Warp::execute(Path path, uint32_t operationsDone) {
    const BasicBlock& code = blocks_[path.basicBlock];
    basicBlock_ = path.basicBlock;
    const uint32_t instructions = code.endInstruction - code.firstInstruction;
    instructionsRun_ += instructions;
    if (!block_->spend(instructions)) [[unlikely]] {
        block_->failAtLimit(*this, code.endInstruction - 1, std::countr_zero(path.lanes));
    }
    if (code.drawsTicket) [[unlikely]] { // On a GPU the others draw theirs meanwhile, so they must get a turn.
        polls_ = mostPolls;
        block_->giveWay();
    }
    if (followsUndefined_ || block_->watcher()) [[unlikely]] {
        if (!block_->watcher() || !runWatched(code, path.lanes, false)) {
            runOperations(code.firstOperation, code.resumeOperation, path.lanes);
        }
        return endClosely(code, path.lanes);
    }
    const Operation* const end = operations_ + code.resumeOperation;
    for (const Operation* operation = operations_ + code.firstOperation + operationsDone; operation != end;
         ++operation) {
        runOperation(*operation, path.lanes);
        if (followsUndefined_) [[unlikely]] {
            return finishClosely(code, operation, end, path.lanes);
        }
    }
    return chooseEnding(code, path.lanes);
}

} // namespace atlas::sim
