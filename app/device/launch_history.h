#pragma once

#include "device/command.h"

namespace atlas::device {

/// The launches of one kernel in one shape so far, which spare a loop the cost of timing each of its turns.
///
/// The first 20 are timed, or 300 where their arguments change. A later one takes the time of one that did the same
/// work. Where none did, the time of the nearest is scaled, and if that is far off, timing starts again.
class LaunchHistory {
public:
    /// Whether it has the arguments of the one before.
    bool isRepeat(const sim::Launch& launch) const { return launches_ > 0 && arguments_ == launch.arguments; }
    /// Notes the launch, and says whether it is to be timed.
    bool begin(const sim::Launch& launch);
    /// Keeps a finished launch's time, or gives it one.
    void finish(launch::LaunchResult& result, double overheadMicroseconds);

    /// Too short to gain from host threads.
    static bool isShort(const sim::Outcome& outcome);
    /// Not where the last was too short to gain, nor for a while after its blocks turned out to meet.
    bool suitsThreads() const;
    void noteJobs(int offered, const sim::Outcome& outcome);

private:
    int launches_ = 0;
    bool wasShort_ = false;
    int failedTries_ = 0;
    uint64_t launchesBeforeNextTry_ = 0;
    std::vector<sim::Bytes> arguments_;
    /// By warp instructions, global sectors and shared wavefronts.
    std::map<std::array<uint64_t, 3>, timing::Timing> timings_;
};

} // namespace atlas::device
