#pragma once

#include "sim/lanes.h"

#include <map>
#include <unordered_map>
#include <vector>

namespace atlas::sim {

/// Which earlier accesses a thread is ordered after. One clock ticks at every synchronisation.
///
/// Barriers and warp synchronisation are followed exactly. Flags and locks are followed generously: an access is
/// ordered before a thread once a signal has come after it, and that thread has then read any signal. A signal comes
/// after what its own warp has done, and after all that the block did before its last barrier. So a race can be missed,
/// but correct code is not blamed. Between blocks it also takes a fence on each side.
///
/// A block's "turn" lasts from when it starts or resumes until any block next does so.
class HappensBefore {
public:
    using Time = uint32_t;
    static constexpr Time lastTime = (1 << 30) - 1;

    /// When the lanes of each warp last met.
    struct Meetings {
        Lanes<Time> wholeWarps{};
        std::map<int, std::array<Lanes<Time>, warpSize>> someLanes; ///< By warp.

        void note(int warp, LaneMask lanes, bool wholeWarp, Time now);
        bool haveMetSince(Time then, int earlier, int thread) const;
    };

    /// What one block has told others.
    struct Signals {
        Time barrierAt = 0; ///< The last that came before a signal.
        std::vector<Time> byWarp;
        Time fencedAt = 0;
        uint32_t instruction = 0; ///< Of the latest.
    };

    /// An earlier access.
    struct Past {
        Time time = 0;
        int thread = 0;
        bool isSignal = false;
        bool writes = false;
    };

    /// What one block knows.
    struct Knowledge {
        uint64_t block = 0;
        Time barrierAt = 0;
        Time acquiredByAll = 0;
        bool anyAcquired = false;
        bool anyAwaited = false;
        Time lastAcquired = 0;
        Time acquiredAtFence = 0;
        std::vector<Time> acquiredAt; ///< By thread.
        Meetings meetings;            ///< At any warp operation, by when their reads are done.
        Meetings synchronisations;    ///< At one that orders their writes too.
        Signals* signals = nullptr;   ///< Once it has any.
    };

    /// All that the quick cases need: the same thread, or one of the same block before a barrier.
    struct Turn {
        Time start = 0;
        Time barrierAt = 0;

        bool isPlainlyOrdered(Time then, int earlier, int thread) const {
            return then >= start && (earlier == thread || then < barrierAt);
        }
    };

    Time now() const { return now_; }
    /// False once the clock has run out, after which nothing can be told.
    bool isRunning() const { return now_ < lastTime; }

    void start(Knowledge& knowledge, uint64_t block, size_t threads);
    void resume(Knowledge& knowledge);
    void passBarrier();
    void meet(int warp, LaneMask lanes, bool wholeWarp, bool ordersMemory);
    void signal(int warp, uint32_t instruction);
    /// `isAwaited` is for one that the thread waits for in a loop.
    void acquire(int thread, bool isAwaited);
    // The two halves of a fence between blocks.
    void fenceWrites() { ownSignals().fencedAt = tick(); }
    void fenceReads() { current_->acquiredAtFence = current_->lastAcquired; }

    Turn turn() const { return {turnStart_, current_->barrierAt}; }
    bool isInThisTurn(Time then) const { return then >= turnStart_; }
    bool isOrdered(const Past& past, int thread) const;
    /// Of the block that ran then, where the thread has read a signal since. Else null.
    const Signals* signalsSeen(Time then, int thread) const;
    /// Whether it is this block's own, or its block has fenced since.
    bool isVisible(Time then) const;
    /// Whether it is this block's own, or this block has fenced after reading a later signal.
    bool isFetched(Time then) const { return then < current_->acquiredAtFence || blockAt(then) == current_->block; }
    bool hasAwaited() const { return current_->anyAwaited; }
    uint64_t blockAt(Time then) const;

private:
    Time tick() {
        if (isRunning()) {
            ++now_;
        }
        return now_;
    }
    Signals& ownSignals();
    const Signals* signalsOf(uint64_t block) const;

    Time now_ = 0;
    Time turnStart_ = 0;
    Knowledge* current_ = nullptr;
    std::vector<std::pair<Time, uint64_t>> turns_;  ///< Which block ran from each time on.
    std::unordered_map<uint64_t, Signals> signals_; ///< By block.
};

} // namespace atlas::sim
