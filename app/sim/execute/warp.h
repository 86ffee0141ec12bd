#pragma once

#include "sim/execute/call_stack.h"
#include "sim/execute/paths.h"
#include "sim/finding_kind.h"
#include "sim/launch.h"
#include "sim/observers/counters.h"
#include "sim/phase.h"

#include <utility>

namespace atlas::sim {

class Block;

/// 32 threads: their registers, and where in the kernel each one is.
///
/// A register's values lie side by side, so that an operation is one loop over the lanes:
///
///     const float* const x = warp.values<float>(operation.slots[1]); // x[lane]
///
/// Lanes that are at the same basic block form a Path. A branch that they disagree on splits it. The earliest path
/// always runs next, and basic blocks are in convergence order, so lanes rejoin as soon as they can. A path leaves the
/// ready list while it waits at a barrier, a gate or a warp operation, or after it has polled memory for a while.
///
/// That is one of the orders that a GPU may choose: since Volta, lanes are scheduled more freely. A slot's type is not
/// checked here, but by the Decoder.
///
/// It runs its block's OptimisedCode, where there is any, until something needs its registers to be as the PTX has
/// them.
class Warp {
public:
    /// The block's first warp must come first, and stay where it is.
    Warp(Block& block, int index);

    /// Puts its threads at the kernel's entry, for the block's current index.
    void start();
    /// It goes on in the kernel's own operations, until it next starts.
    void leaveOptimisedCode();
    /// For pure operations.
    void runInAllLanes(const std::vector<Operation>& operations);
    /// Runs until every thread has exited, waits for others, or has polled memory for long enough.
    void run();
    /// Lets the threads that wait at that barrier go on, at that time by their clock.
    void passBarrier(const Phase& phase, uint64_t time);
    /// Lets through the lanes whose gates have opened. False where there are none.
    bool retryGates();
    /// Ends the waits that may give up, which are those for an mbarrier. False where there are none.
    bool timeOut();
    /// Reports the lanes that wait for lanes which will never come, and lets them go. False where there are none.
    bool abandonSync();

    LaneMask live() const { return live_; }
    uint64_t instructionsRun() const { return instructionsRun_; }
    /// In cycles since its block began, as if each instruction waited for the one before and memory took no longer.
    uint64_t clock() const { return cyclesPerInstruction * instructionsRun_ + idleCycles_; }
    bool isAtBarrier() const { return !atBarrier_.empty() || !atGates_.empty(); }
    bool isPolling() const { return !yielded_.empty(); }

    Block& block() const { return *block_; }
    int index() const { return index_; }
    Dim3 threadIndex(int lane) const { return threadIndices_[lane]; }

    template <typename T>
    T* values(Slot slot) {
        return reinterpret_cast<T*>(reinterpret_cast<std::byte*>(registers_.data()) + slot);
    }
    /// One of its block's bases: see OptimisedCode.
    template <typename T>
    T base(Slot slot) const {
        return *reinterpret_cast<const T*>(bases_ + slot);
    }
    LaneMask& predicate(Slot slot) { return *values<LaneMask>(slot); }
    uint64_t valueOf(const NamedRegister& named, int lane);
    /// Where the lane's present function has its frame, in local memory.
    uint64_t framePointer(int lane) const;
    LaneMask chosenBy(Guard guard) { return predicate(guard.slot) ^ guard.flip; }

    // For operations.
    /// Sends a lane to a basic block at the end of this one.
    void dispatch(int lane, uint32_t basicBlock) { destinations_[lane] = basicBlock; }
    uint32_t returnAddress() const { return blocks_[basicBlock_].next; }
    CallStack& callStack(int lane) { return callStacks_[lane]; }
    /// The lanes that have met, while the operations after their wait run.
    LaneMask met() const { return met_; }
    /// For the operation that is a gate: these lanes may go on. It is asked again and again, and must change nothing.
    void letThrough(LaneMask lanes) { admitted_ = lanes; }
    void setBarrier(uint32_t barrier) { barrier_ = barrier; }
    uint32_t barrier() const { return barrier_; }
    /// From now on it tells UndefinedValues of each instruction.
    void followUndefined();
    bool followsUndefined() const { return followsUndefined_; }
    /// For an operation that cannot be done the quick way. Where this is true, it must do nothing, and will run again.
    bool leaveLockstep() { return std::exchange(isInLockstep_, false); }
    void notePoll() {
        ++polls_;
        ++fruitlessPolls_;
    }
    void pause(uint32_t instruction, uint64_t cycles);
    void noteChange() {
        fruitlessPolls_ = 0;
        ++*progress_;
    }
    void noteStore(LaneMask lanes) {
        noteChange();
        if (basicBlock_ == furthestStore_.basicBlock) {
            furthestStore_.lanes |= lanes;
        } else if (basicBlock_ > furthestStore_.basicBlock) {
            furthestStore_ = {basicBlock_, lanes};
        }
    }
    uint32_t basicBlock() const { return basicBlock_; }

    /// "thread (1, 0, 0) of block (2, 0, 0)"
    std::string describe(int lane) const;
    /// Where the user's code is: at the instruction, or at the call of the library function that holds it.
    const Location& locate(uint32_t instruction, int lane) const;
    /// Ends the launch with a Finding about one thread.
    [[noreturn]] void fail(FindingKind kind, uint32_t instruction, int lane, const std::string& message,
                           const Access* access = nullptr) const;

    /// The latest code in which its lanes have stored since the last barrier.
    const Path& furthestStore() const { return furthestStore_; }
    const Paths& atGates() const { return atGates_; }

private:
    friend class Lockstep;

    static constexpr uint64_t cyclesPerInstruction = 4;

    struct alignas(32) Chunk {
        std::array<std::byte, 32> bytes;
    };

    struct BarrierWait {
        Path path;
        uint32_t barrier;
    };

    void fillConstants();
    /// It leaves out the first operations, where those are done. So does `execute`.
    void follow(Path path, uint32_t operationsDone);
    void leave(Path chosen);
    bool shouldYield();
    LaneMask execute(Path path, uint32_t operationsDone);
    /// `chooseEnding` for a warp that may follow undefined values.
    LaneMask endClosely(const BasicBlock& code, LaneMask lanes);
    /// For a warp that got its first undefined value at `last`, among the operations of `code` up to `end`.
    LaneMask finishClosely(const BasicBlock& code, const Operation* last, const Operation* end, LaneMask lanes);
    LaneMask chooseEnding(const BasicBlock& code, LaneMask lanes) {
        return code.ending == BasicBlock::Ending::None ? 0 : lanes & chosenBy(code.guard);
    }
    [[gnu::always_inline]] void runOperation(const Operation& operation, LaneMask lanes) {
        if ((operation.guard.slot | operation.guard.flip) == 0) [[likely]] {
            operation.run(*this, operation, lanes);
        } else if (const LaneMask enabled = lanes & chosenBy(operation.guard); enabled != 0) {
            operation.run(*this, operation, enabled);
        }
    }
    void runOperations(uint32_t first, uint32_t end, LaneMask lanes);
    /// `runOperations` an instruction at a time, for the stepper. False where this warp is not watched.
    bool runWatched(const BasicBlock& code, LaneMask lanes, bool resumes);
    void resume(Path path);
    void resumeFromBarrier(const Phase& phase, uint64_t time);
    /// Gives the lanes that must go on waiting.
    LaneMask tryGate(Path path);
    void meet(Path arriving);
    void releaseMet();
    void release(LaneMask lanes);

    Block* block_;
    std::vector<Chunk> registers_;
    const std::byte* bases_;
    const BasicBlock* blocks_ = nullptr; ///< The optimised ones or the kernel's own, as are the next.
    const Operation* operations_ = nullptr;
    InstructionCounters::Visits* visits_;
    uint64_t* progress_;      ///< Its block's.
    uint32_t basicBlock_ = 0; ///< The one that is running, or that ran last.
    int index_;
    LaneMask threads_ = 0;
    LaneMask live_ = 0;
    LaneMask met_ = 0;
    LaneMask admitted_ = 0;
    bool followsUndefined_ = false;
    bool isInLockstep_ = false;
    uint32_t operationsDone_ = 0; ///< Of the basic block in which it left a Lockstep.
    Path furthestStore_;
    uint64_t instructionsRun_ = 0;
    uint64_t idleCycles_ = 0;
    uint32_t barrier_ = 0;
    uint32_t polls_ = 0;
    uint32_t fruitlessPolls_ = 0;
    std::vector<BarrierWait> atBarrier_;
    Paths ready_;
    Paths yielded_; ///< Those that poll, until the next `run`.
    Paths atSync_;
    Paths atGates_;
    Lanes<Dim3> threadIndices_;
    Lanes<uint32_t> destinations_{};
    Lanes<CallStack> callStacks_;
    Lanes<LaneMask> awaited_{};
};

} // namespace atlas::sim
