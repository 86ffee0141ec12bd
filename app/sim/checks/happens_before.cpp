#include "sim/checks/happens_before.h"

#include <algorithm>

namespace atlas::sim {

void HappensBefore::start(Knowledge& knowledge, uint64_t block, size_t threads) {
    // What is left from the last block is all earlier than this one's first access, but for what it acquired.
    if (knowledge.anyAcquired || knowledge.acquiredByAll > 0 || knowledge.acquiredAt.empty()) {
        knowledge = {.acquiredAt = std::vector<Time>(threads)};
    }
    knowledge.block = block;
    knowledge.signals = nullptr;
    resume(knowledge);
}

void HappensBefore::resume(Knowledge& knowledge) {
    current_ = &knowledge;
    turnStart_ = tick();
    if (turns_.empty() || turns_.back().second != knowledge.block) {
        turns_.emplace_back(turnStart_, knowledge.block);
    }
}

void HappensBefore::passBarrier() {
    current_->barrierAt = tick();
    if (current_->anyAcquired) {
        current_->acquiredByAll = std::ranges::max(current_->acquiredAt);
    }
}

void HappensBefore::Meetings::note(int warp, LaneMask lanes, bool wholeWarp, Time now) {
    if (wholeWarp) {
        wholeWarps[warp] = now;
        return;
    }
    // Each of them learns all that any of them knew.
    auto& metAt = someLanes[warp];
    Lanes<Time> known{};
    forEachLane(lanes, [&](int lane) {
        std::ranges::transform(known, metAt[lane], known.begin(), [](Time a, Time b) { return std::max(a, b); });
    });
    forEachLane(lanes, [&](int lane) { known[lane] = now; });
    forEachLane(lanes, [&](int lane) { metAt[lane] = known; });
}

bool HappensBefore::Meetings::haveMetSince(Time then, int earlier, int thread) const {
    const int warp = thread / warpSize;
    if (earlier / warpSize != warp) {
        return false;
    }
    if (then < wholeWarps[warp]) {
        return true;
    }
    const auto some = someLanes.find(warp);
    return some != someLanes.end() && then < some->second[thread % warpSize][earlier % warpSize];
}

void HappensBefore::meet(int warp, LaneMask lanes, bool wholeWarp, bool ordersMemory) {
    tick();
    if (current_->anyAcquired) {
        Time* const acquired = &current_->acquiredAt[static_cast<size_t>(warp) * warpSize];
        Time latest = 0;
        forEachLane(lanes, [&](int lane) { latest = std::max(latest, acquired[lane]); });
        forEachLane(lanes, [&](int lane) { acquired[lane] = latest; });
    }
    current_->meetings.note(warp, lanes, wholeWarp, now_);
    if (ordersMemory) {
        current_->synchronisations.note(warp, lanes, wholeWarp, now_);
    }
}

HappensBefore::Signals& HappensBefore::ownSignals() {
    if (!current_->signals) {
        current_->signals = &signals_[current_->block];
        current_->signals->byWarp.resize(current_->acquiredAt.size() / warpSize);
    }
    return *current_->signals;
}

void HappensBefore::signal(int warp, uint32_t instruction) {
    Signals& signals = ownSignals();
    signals.barrierAt = current_->barrierAt;
    signals.byWarp[warp] = tick();
    signals.instruction = instruction;
}

void HappensBefore::acquire(int thread, bool isAwaited) {
    current_->acquiredAt[thread] = now_ + 1;
    current_->lastAcquired = now_ + 1;
    current_->anyAcquired = true;
    current_->anyAwaited = current_->anyAwaited || isAwaited;
}

const HappensBefore::Signals* HappensBefore::signalsOf(uint64_t block) const {
    if (block == current_->block) {
        return current_->signals;
    }
    const auto found = signals_.find(block);
    return found == signals_.end() ? nullptr : &found->second;
}

const HappensBefore::Signals* HappensBefore::signalsSeen(Time then, int thread) const {
    const bool hasAcquired = then < std::max(current_->acquiredByAll, current_->acquiredAt[thread]);
    return hasAcquired ? signalsOf(blockAt(then)) : nullptr;
}

bool HappensBefore::isOrdered(const Past& past, int thread) const {
    if (blockAt(past.time) == current_->block) {
        const Meetings& meetings = past.writes ? current_->synchronisations : current_->meetings;
        if (past.thread == thread || past.time < current_->barrierAt ||
            meetings.haveMetSince(past.time, past.thread, thread)) {
            return true;
        }
    }
    if (past.isSignal) {
        return past.time < std::max(current_->acquiredByAll, current_->acquiredAt[thread]);
    }
    const Signals* const signals = signalsSeen(past.time, thread);
    return signals && past.time < std::max(signals->barrierAt, signals->byWarp[past.thread / warpSize]);
}

bool HappensBefore::isVisible(Time then) const {
    const uint64_t block = blockAt(then);
    if (block == current_->block) {
        return true;
    }
    const Signals* const signals = signalsOf(block);
    return signals && then < signals->fencedAt;
}

uint64_t HappensBefore::blockAt(Time then) const {
    if (isInThisTurn(then)) {
        return current_->block;
    }
    const auto nextTurn = std::ranges::upper_bound(turns_, then, {}, &std::pair<Time, uint64_t>::first);
    return std::prev(nextTurn)->second;
}

} // namespace atlas::sim
