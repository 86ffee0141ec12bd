#include "sim/execute/execution.h"

#include "sim/execute/dry_run.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

namespace atlas::sim {
namespace {

// Efforts, as BlockTrace counts them.
constexpr uint64_t mostTracingEffort = 12'000'000; // For a grid whose later blocks cost far more than its first.
constexpr uint64_t evenCountingEffort = 200'000;
constexpr uint64_t unevenCountingEffort = 25'000'000;

constexpr double evenWorkRatio = 1.02; // Of the heaviest block's instructions to the lightest's.
constexpr double notableWorkError = 0.025;
constexpr double untracedWorkRatio = 1.5; // A block with this much more than any that was traced is unlike them.
constexpr uint64_t mostCountedBlocks = 240;
constexpr uint64_t fewestUnevenBlocks = 6;
constexpr uint64_t countedBlocksMultiple = 12; // It has many divisors, and evenSampleOf covers the remainders of one.

/// A read that races with its write may come first here, and then finds nothing. The race is the mistake.
void dropEchoesOfRaces(std::vector<Finding>& findings, DeviceMemory& memory) {
    std::set<int> racingLines;
    for (const Finding& finding : findings) {
        if (const auto& rival = finding.scene.rival; rival && !rival->writes) {
            racingLines.insert(rival->line);
        }
    }
    if (racingLines.empty()) {
        return;
    }
    const auto isEcho = [&](const Finding& finding) {
        return finding.kind() == FindingKind::UninitializedRead && racingLines.contains(finding.where().line);
    };
    std::erase_if(findings, isEcho);
    for (auto& entry : memory.buffers()) {
        std::erase_if(entry.second.undefinedStores, [&](const auto& store) { return isEcho(store.finding); });
    }
}

} // namespace

Execution::Execution(const Grid& grid, const hardware::Occupancy& occupancy)
    : grid_(grid), blocks_(grid.launch.clusters().count()),
      recording_(std::make_shared<Recording>(grid.kernel, grid.launch, occupancy, grid.options)),
      traces_(grid.options.timing || grid.options.sample), doubt_(grid.kernel),
      memoryUse_(grid.kernel, grid.memory, grid.options.noted), undoLog_(grid.memory), footprint_(undoLog_) {}

Execution::Part::Part(const Grid& grid, size_t resident)
    : runner(grid, resident), memoryUse(grid.kernel, grid.memory, grid.options.noted) {
    if (grid.options.noted != Options::Noted::Nothing && !grid.options.sample) {
        const bool notesLoads = grid.options.noted == Options::Noted::Everything;
        runner.attachFirst(memoryUse, [&grid, notesLoads](const Access& access) {
            const bool isPlain = grid.kernel.instructions[access.instruction].order == Instruction::Order::Plain;
            return access.space == ptx::Space::Shared ||
                   (access.kind == Access::Kind::Load && (isPlain || !notesLoads));
        });
        if (notesLoads) {
            runner.noteReadsIn(memoryUse.reads());
        }
    }
}

size_t Execution::Part::heldBytes() {
    return runner.shadows().heldBytes() + memoryUse.heldBytes() + footprint->heldBytes();
}

Execution::Part& Execution::addPart() {
    const uint64_t clusterBlocks = grid_.launch.clusterShape().count();
    return parts_.emplace_back(grid_, residentClusters(grid_.device, clusterBlocks, recording_->occupancy.blocks));
}

void Execution::runFirst(GridRunner& runner) {
    if (!traces_) {
        runner.run(0, {&firstWarp_});
        return;
    }
    runner.run(0, {&firstWarp_, &recording_->traces});
    plan_.emplace(grid_.launch.clusters(),
                  recording_->traces.blocks().front().effort() * recording_->traces.blocks().size());
    for (const uint64_t number : plan_->typical) {
        recording_->typicalBlocks.push_back(grid_.launch.blockAt(number, 0));
    }
}

bool Execution::isPlanned(uint64_t number) const {
    return plan_ && std::ranges::binary_search(plan_->all, number);
}

bool Execution::shouldTrace(uint64_t number) const {
    if (!isPlanned(number)) {
        return false;
    }
    if (std::ranges::binary_search(plan_->essential, number) || number == plan_->typical.front()) {
        return true;
    }
    uint64_t effort = 0;
    for (const BlockTrace& trace : recording_->traces.blocks()) {
        effort += trace.effort();
    }
    return effort < mostTracingEffort;
}

void Execution::run(GridRunner& runner, uint64_t number) {
    if (shouldTrace(number)) {
        runner.run(number, {&recording_->traces});
    } else {
        runner.run(number);
    }
}

Outcome Execution::inOrder() {
    GridRunner& runner = addPart().runner;
    if (grid_.options.weighsThreads) {
        runner.attach(threadWork_);
    }
    if (grid_.watcher) {
        runner.attach(lastWriters_);
    }
    try {
        runFirst(runner);
        const std::vector<uint64_t> early = earlyBlocks();
        for (const uint64_t number : early) {
            run(runner, number);
        }
        for (uint64_t number = 1; number < blocks_; ++number) {
            if (std::ranges::count(early, number) == 0) {
                run(runner, number);
            }
            tellProgress(number + 1);
        }
        runner.finish();
    } catch (const Finding& finding) {
        return collectWithinBudget(&finding);
    }
    return collectWithinBudget(nullptr);
}

std::vector<uint64_t> Execution::earlyBlocks() const {
    if (!grid_.options.isBudgeted || traces_ || grid_.kernel.blockOrder != BlockOrder::Free || blocks_ < 3) {
        return {};
    }
    const uint64_t watched = grid_.launch.clusterHolding(grid_.options.watch.value_or(WarpPlace()).block);
    if (watched > 0 && watched + 1 < blocks_) {
        return {watched, blocks_ - 1};
    }
    return {blocks_ - 1};
}

Outcome Execution::collectWithinBudget(const Finding* fatal) {
    Outcome outcome = collect(fatal);
    const Options& options = grid_.options;
    if (!options.isBudgeted) {
        return outcome;
    }
    outcome.coverage = {.checkedBlocks = parts_.front().runner.blocksRun() * grid_.launch.clusterShape().count(),
                        .blocks = grid_.launch.grid.count()};
    const bool isSpent = std::chrono::steady_clock::now() - grid_.started + options.spent >= options.timeout;
    if (fatal && fatal->reachedLimit() && isSpent) {
        outcome.coverage->isSpent = true;
        outcome.coverage->stoppedAt = fatal->where();
        outcome.findings.pop_back();
    }
    return outcome;
}

std::optional<Outcome> Execution::sampled() {
    Part& ends = addPart();
    Part& typical = addPart();
    Part& neighbours = addPart();
    neighbours.weight = 0; // They are traced for the timing model, and stand for no others.
    for (Part& part : parts_) {
        part.runner.attach(doubt_);
    }
    const auto anyWaited = [&] {
        return std::ranges::any_of(parts_, [](const Part& part) { return part.runner.hasWaited(); });
    };
    try {
        runFirst(ends.runner);
        for (const uint64_t number : std::span(plan_->all).subspan(1)) {
            if (number + 1 == blocks_) {
                run(ends.runner, number);
            } else if (std::ranges::binary_search(plan_->typical, number)) {
                run(typical.runner, number);
            } else {
                run(neighbours.runner, number);
            }
        }
        const bool skippedInnerBlocks = typical.runner.blocksRun() + 2 < blocks_;
        if (!anyWaited() && skippedInnerBlocks) {
            countInnerBlocks(typical);
        }
    } catch (const Finding& finding) {
        return collect(&finding);
    }
    if (anyWaited()) {
        return std::nullopt;
    }
    isSampled_ = plan_->all.size() < blocks_;
    Outcome outcome = collect(nullptr);
    outcome.sampled = isSampled_;
    outcome.spread = spread();
    return outcome;
}

/// Chooses the blocks whose counters are scaled up to the grid. Blocks that are only counted are cheaper than those
/// that are traced, so a larger sample may be affordable. It then replaces the typical blocks, since it is even by
/// itself and the two together would not be.
void Execution::countInnerBlocks(Part& typical) {
    const uint64_t count = blocksWorthCounting();
    if (count <= typical.runner.blocksRun()) {
        standForInnerBlocks(typical);
        return;
    }
    Part& counted = addPart();
    counted.runner.attach(doubt_);
    typical.weight = 0;
    for (const uint64_t number : evenSampleOf(grid_.launch.clusters(), count)) {
        counted.runner.run(number);
    }
    standForInnerBlocks(counted);
}

/// More blocks add little where all did the same work so far, and matter most where the work is uneven.
uint64_t Execution::blocksWorthCounting() const {
    const SampleSpread seen = spread();
    uint64_t budget = unevenCountingEffort;
    uint64_t fewest = fewestUnevenBlocks;
    if (seen.most <= evenWorkRatio * seen.least) {
        budget = evenCountingEffort;
        fewest = 0;
    }
    // The mean block is taken to cost as much for each instruction as block 0 did.
    const BlockTrace& first = recording_->traces.blocks().front();
    const double effortPerBlock =
        seen.mean * static_cast<double>(first.effort()) / static_cast<double>(first.instructionsRun);
    const auto affordable = static_cast<uint64_t>(static_cast<double>(budget) / effortPerBlock);
    return std::clamp(affordable / countedBlocksMultiple * countedBlocksMultiple, fewest, mostCountedBlocks);
}

void Execution::standForInnerBlocks(Part& part) const {
    const uint64_t innerBlocks = blocks_ - 2;
    const uint64_t sampledBlocks = std::max<uint64_t>(part.runner.blocksRun(), 1);
    part.weight = static_cast<double>(innerBlocks) / static_cast<double>(sampledBlocks);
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

void Execution::tellProgress(uint64_t blocksDone) {
    constexpr std::chrono::milliseconds interval(250);
    if (!grid_.options.progress) {
        return;
    }
    const auto now = std::chrono::steady_clock::now();
    if (now - toldAt_ >= interval) {
        toldAt_ = now;
        const double share = static_cast<double>(blocksDone) / static_cast<double>(blocks_);
        const std::chrono::duration<double> taken = now - grid_.started;
        grid_.options.progress({grid_.kernel.name, share, taken.count() * (1 - share) / share});
    }
}

Outcome Execution::collect(const Finding* fatal) {
    for (Part& part : parts_) {
        memoryUse_.take(part.memoryUse);
    }
    Outcome outcome{.occupancy = recording_->occupancy,
                    .firstWarp = firstWarp_.record(),
                    .findings = parts_.front().runner.messages().findings.all(),
                    .finished = !fatal,
                    .threadWork = threadWork_.record(),
                    .memoryUse = memoryUse_.record(),
                    .children = parts_.front().runner.messages().children,
                    .sourceSteps = {.writers = lastWriters_.record()}};
    dropEchoesOfRaces(outcome.findings, grid_.memory);
    for (const Part& part : parts_) {
        if (part.weight > 0) {
            part.runner.counters().addTo(outcome.lines, part.weight);
            outcome.printed += part.runner.messages().printed;
        }
        outcome.hasExcused = outcome.hasExcused || part.runner.messages().hasExcused;
        recording_->work.add(part.runner.work(), part.weight);
    }
    for (const auto& line : outcome.lines) {
        outcome.counters.add(line.second);
    }
    if (fatal) {
        outcome.findings.push_back(*fatal);
    } else if (grid_.options.timing) {
        recording_->flops = static_cast<double>(outcome.counters.flops);
        outcome.recording = recording_;
        if (isSampled_) {
            settleDoubt();
        }
        traceHeaviestBlock();
    }
    return outcome;
}

void Execution::settleDoubt() {
    double counted = 0;
    for (const Part& part : parts_) {
        counted += part.weight > 0 ? static_cast<double>(part.runner.blocksRun()) : 0;
    }
    const double error = recording_->work.variation() / std::sqrt(counted);
    const Doubt doubt = doubt_.doubt(grid_.launch);
    if (counted >= static_cast<double>(blocks_) || (doubt == Doubt::None && error < notableWorkError)) {
        return;
    }
    if (const std::optional<GridWork> work = surveyGrid(grid_, recording_->work.total())) {
        recording_->work = *work;
        return;
    }
    recording_->workError = error;
    recording_->mayHideWork = doubt == Doubt::UnseenLoop;
}

void Execution::traceHeaviestBlock() {
    const GridWork& work = recording_->work;
    const BlockTrace& traced = *std::ranges::max_element(recording_->traces.blocks(), {}, &BlockTrace::instructionsRun);
    if (work.heaviest() > untracedWorkRatio * static_cast<double>(traced.instructionsRun)) {
        recording_->hasDryTrace = traceDry(grid_, work.heaviestBlock(), work.heaviest(), recording_->traces);
    }
}

} // namespace atlas::sim
