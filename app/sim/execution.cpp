#include "sim/execution.h"

#include "sim/observers/footprint.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <thread>

namespace atlas::sim {
namespace {

// Efforts, as BlockTrace counts them.
constexpr uint64_t mostTracing = 12'000'000; // For a grid whose later blocks cost far more than its first.
constexpr uint64_t countingEvenWork = 200'000;
constexpr uint64_t countingUnevenWork = 25'000'000;

constexpr uint64_t mostCounted = 240;
constexpr uint64_t countedTogether = 12;

} // namespace

Execution::Execution(const Grid& grid, const hardware::Occupancy& occupancy)
    : grid_(grid), blocks_(grid.launch.grid.count()),
      recording_(std::make_shared<Recording>(grid.kernel, grid.launch, occupancy, grid.options)),
      traces_(grid.options.timing || grid.options.sample) {}

Execution::Part& Execution::addPart() {
    return parts_.emplace_back(grid_, static_cast<size_t>(recording_->occupancy.blocks) * grid_.device.count("sms"));
}

void Execution::runFirst(GridRunner& runner) {
    if (!traces_) {
        runner.run(0, {&firstWarp_});
        return;
    }
    runner.run(0, {&firstWarp_, &recording_->traces});
    plan_.emplace(grid_.launch.grid, recording_->traces.blocks().front().effort());
    recording_->typicalBlocks = plan_->typical;
}

bool Execution::isPlanned(uint64_t number) const {
    return plan_ && std::ranges::binary_search(plan_->all, number);
}

void Execution::run(GridRunner& runner, uint64_t number) {
    if (!isPlanned(number)) {
        runner.run(number);
        return;
    }
    uint64_t effort = 0;
    for (const BlockTrace& trace : recording_->traces.blocks()) {
        effort += trace.effort();
    }
    const bool isNeeded = std::ranges::binary_search(plan_->essential, number) || number == plan_->typical.front();
    runner.run(number, isNeeded || effort < mostTracing ? std::vector<Observer*>{&recording_->traces}
                                                        : std::vector<Observer*>());
}

Outcome Execution::inOrder() {
    GridRunner& runner = addPart().runner;
    try {
        runFirst(runner);
        for (uint64_t number = 1; number < blocks_; ++number) {
            run(runner, number);
        }
        runner.finish();
    } catch (const Finding& finding) {
        return collect(&finding);
    }
    return collect(nullptr);
}

std::optional<Outcome> Execution::sampled() {
    Part& ends = addPart();
    Part& typical = addPart();
    Part& neighbours = addPart();
    neighbours.weight = 0;
    const auto anyWaited = [&] {
        return std::ranges::any_of(parts_, [](const Part& part) { return part.runner.hasWaited(); });
    };
    try {
        runFirst(ends.runner);
        for (const uint64_t number : std::span(plan_->all).subspan(1)) {
            run((number + 1 == blocks_                                ? ends
                 : std::ranges::binary_search(plan_->typical, number) ? typical
                                                                      : neighbours)
                    .runner,
                number);
        }
        if (!anyWaited() && typical.runner.blocksRun() + 2 < blocks_) {
            countMore(typical);
        }
    } catch (const Finding& finding) {
        return collect(&finding);
    }
    if (anyWaited()) {
        return std::nullopt;
    }
    Outcome outcome = collect(nullptr);
    outcome.sampled = plan_->all.size() < blocks_;
    outcome.spread = spread();
    return outcome;
}

/// Blocks that are only counted are cheaper than those that are traced. They matter most where work is uneven.
void Execution::countMore(Part& typical) {
    const SampleSpread seen = spread();
    const BlockTrace& first = recording_->traces.blocks().front();
    const double effort = seen.mean * static_cast<double>(first.effort()) / static_cast<double>(first.instructionsRun);
    const bool isEven = seen.most <= 1.02 * seen.least;
    const auto affordable =
        static_cast<uint64_t>(static_cast<double>(isEven ? countingEvenWork : countingUnevenWork) / effort);
    const uint64_t count = std::clamp<uint64_t>(affordable / countedTogether * countedTogether,
                                                isEven ? 0 : countedTogether / 2, mostCounted);

    Part& standing = count > typical.runner.blocksRun() ? addPart() : typical;
    if (&standing != &typical) {
        typical.weight = 0;
        for (const uint64_t number : evenSampleOf(grid_.launch.grid, count)) {
            standing.runner.run(number);
        }
    }
    standing.weight =
        static_cast<double>(blocks_ - 2) / static_cast<double>(std::max<uint64_t>(standing.runner.blocksRun(), 1));
}

SampleSpread Execution::spread() const {
    SampleSpread spread{.least = INFINITY};
    for (const Part& part : parts_) {
        spread.blocks += part.runner.blocksRun();
        spread.least = std::min(spread.least, static_cast<double>(part.runner.leastWork()));
        spread.mean += part.runner.work().total();
        spread.most = std::max(spread.most, part.runner.work().heaviest());
    }
    spread.mean /= static_cast<double>(spread.blocks);
    return spread;
}

template <typename Work>
void Execution::attempt(Work work) {
    try {
        if (!failed_) {
            work();
        }
    } catch (const Finding& finding) {
        if (!failed_.exchange(true) && finding.reachedLimit()) {
            timedOut_ = finding; // There is no time left to start again.
        }
    } catch (const std::bad_alloc&) {
        failed_ = true;
    }
}

std::optional<Outcome> Execution::inParallel() {
    std::deque<Footprint> footprints;
    GridRunner& pilot = addPart().runner;
    pilot.attach(footprints.emplace_back(grid_.memory));
    for (auto& entry : grid_.memory.buffers()) {
        entry.second.contents(); // Filling on first use is not safe between threads.
    }
    attempt([&] { runFirst(pilot); });
    footprints.front().followOnlyWritten();
    for (int job = 0; job < grid_.options.jobs; ++job) {
        addPart().runner.attach(footprints.emplace_back(footprints.front().withoutAccesses()));
    }
    {
        std::vector<std::jthread> threads;
        for (size_t job = 2; job < parts_.size(); ++job) {
            threads.emplace_back([this, job] { takeChunks(parts_[job].runner); });
        }
        for (size_t index = 1; plan_ && index < plan_->all.size(); ++index) {
            attempt([&] { run(pilot, plan_->all[index]); });
        }
        attempt([&] { pilot.finish(); });
        takeChunks(parts_[1].runner);
    }
    const bool isQuiet =
        std::ranges::all_of(parts_, [](const Part& part) { return part.runner.remarks().findings.all().empty(); });
    if (failed_ || !isQuiet || Footprint::anyConflict(footprints)) {
        return timedOut_ ? std::optional(collect(&*timedOut_)) : std::nullopt;
    }
    Outcome outcome = collect(nullptr);
    outcome.jobsUsed = grid_.options.jobs;
    return outcome;
}

void Execution::takeChunks(GridRunner& runner) {
    const uint64_t chunk = std::max<uint64_t>(blocks_ / (parts_.size() * 32), 1);
    attempt([&] {
        for (uint64_t first = nextBlock_.fetch_add(chunk); first < blocks_ && !failed_;
             first = nextBlock_.fetch_add(chunk)) {
            for (uint64_t number = first; number < std::min(first + chunk, blocks_); ++number) {
                if (!isPlanned(number)) {
                    runner.run(number);
                }
            }
        }
        runner.finish();
    });
}

Outcome Execution::collect(const Finding* fatal) {
    Outcome outcome{.occupancy = recording_->occupancy,
                    .firstWarp = firstWarp_.record(),
                    .findings = parts_.front().runner.remarks().findings.all(),
                    .finished = !fatal};
    for (const Part& part : parts_) {
        if (part.weight > 0) {
            part.runner.counters().addTo(outcome.lines, part.weight);
            outcome.printed += part.runner.remarks().printed;
        }
        recording_->work.add(part.runner.work(), part.weight);
    }
    for (const auto& line : outcome.lines) {
        outcome.counters.add(line.second);
    }
    if (fatal) {
        outcome.findings.push_back(*fatal);
    } else if (grid_.options.timing) {
        recording_->flops = static_cast<double>(outcome.counters.flops);
        outcome.timing = timeLaunch(grid_.device, *recording_);
        outcome.recording = recording_;
    }
    return outcome;
}

} // namespace atlas::sim
