#include "device/launch_history.h"
#include <algorithm>
#include <cmath>

namespace atlas::device {
namespace {

constexpr int timedRepeats = 20;
constexpr int timedVariants = 300;
constexpr double similarWork = 1.1;
constexpr size_t mostKept = 4096;

} // namespace

bool LaunchHistory::begin(const sim::Launch& launch) {
    const int mostTimed = isRepeat(launch) ? timedRepeats : timedVariants;
    arguments_ = launch.arguments;
    ++launches_;
    return launches_ <= mostTimed;
}

bool LaunchHistory::isShort(const sim::Outcome& outcome) {
    constexpr uint64_t fewestInstructions = 30'000;
    return outcome.counters.warpInstructions < fewestInstructions;
}

bool LaunchHistory::suitsThreads() const {
    return !wasShort_ && launchesBeforeNextTry_ == 0;
}

void LaunchHistory::noteJobs(int offered, const sim::Outcome& outcome) {
    constexpr int longestPause = 20; // As a power of two.
    wasShort_ = isShort(outcome);
    if (offered > 1 && outcome.jobsUsed == 1) {
        ++failedTries_;
        launchesBeforeNextTry_ = uint64_t{1} << std::min(2 * failedTries_, longestPause);
    } else if (launchesBeforeNextTry_ > 0) {
        --launchesBeforeNextTry_;
    }
}

void LaunchHistory::finish(launch::LaunchResult& result, double overheadMicroseconds) {
    const sim::Counters& counters = result.outcome.counters;
    const std::array work{counters.warpInstructions, counters.globalLoadSectors + counters.globalStoreSectors,
                          counters.sharedLoadWavefronts + counters.sharedStoreWavefronts};
    if (!result.timing && timings_.contains(work)) {
        result.timing = timings_.at(work);
    } else if (!result.timing && !timings_.empty()) {
        const auto ratioTo = [&](const auto& known) {
            return static_cast<double>(work[0]) / static_cast<double>(known.first[0]);
        };
        const auto& nearest = *std::ranges::min_element(
            timings_, {}, [&](const auto& known) { return std::abs(std::log(ratioTo(known))); });
        const double ratio = ratioTo(nearest);
        result.timing = nearest.second;
        result.timing->microseconds =
            overheadMicroseconds + (nearest.second.microseconds - overheadMicroseconds) * ratio;
        result.timing->range.reset();
        if (ratio > similarWork || ratio < 1 / similarWork) {
            result.timing->summary = "Scaled from an earlier launch, by its instructions.";
            launches_ = 0;
        }
        return;
    }
    if (result.timing && (timings_.size() < mostKept || timings_.contains(work))) {
        timings_[work] = *result.timing;
    }
}

} // namespace atlas::device
