// How a launch's blocks run side by side, on several host threads.

#include "sim/execute/execution.h"

#include <algorithm>
#include <thread>

namespace atlas::sim {
namespace {

constexpr uint64_t chunksPerRunner = 32; // So that a job with slow blocks does not keep the others waiting.

/// For all the jobs' own notes together.
uint64_t memoryForJobs(DeviceMemory& memory) {
    constexpr uint64_t least = 48 << 20;
    uint64_t bytes = 0;
    for (const auto& [address, buffer] : memory.buffers()) {
        bytes += address == DeviceMemory::heapAddress ? 0 : buffer.size();
    }
    return std::max(bytes / 6, least);
}

bool isQuiet(const GridRunner& runner) {
    return runner.messages().findings.all().empty();
}

} // namespace

template <typename Work>
void Execution::attempt(Work work) {
    try {
        if (!failed_) {
            work();
        }
    } catch (const Finding& finding) {
        const bool isFirstFailure = !failed_.exchange(true);
        if (isFirstFailure && (finding.reachedLimit() || grid_.options.areBlocksApart)) {
            fatal_ = finding;
        }
    } catch (const std::bad_alloc&) {
        failed_ = true;
    }
}

Execution::Part& Execution::addJob() {
    Part& job = addPart();
    if (!grid_.options.areBlocksApart) {
        job.runner.setFootprint(job.footprint.emplace(undoLog_));
    }
    job.runner.deferAtomicsTo(job.deferred);
    return job;
}

int Execution::shareOutMemory(Part& pilot) {
    constexpr uint64_t leastForJob = 256 << 10;
    const uint64_t budget = memoryForJobs(grid_.memory);
    // A job finds that it holds too much only after a block, and should have room for another before that.
    const uint64_t ofBlock = pilot.heldBytes();
    const uint64_t beyondShare = pilot.runner.shadows().directoryBytes() + ofBlock;
    const uint64_t jobs = std::clamp<uint64_t>(budget / (beyondShare + ofBlock + leastForJob), 2, grid_.options.jobs);
    bytesForEachJob_ = budget / jobs - std::min(budget / jobs, beyondShare);
    return static_cast<int>(jobs);
}

void Execution::handOver(Part& job) {
    job.runner.shadows().clear();
    if (job.footprint && !footprint_.take(*job.footprint)) {
        failed_ = true;
    }
    const std::scoped_lock lock(takingMemoryUse_);
    memoryUse_.take(job.memoryUse);
}

void Execution::settleBlock(Part& job, uint64_t number) {
    if (grid_.kernel.blockOrder == BlockOrder::Accumulates) {
        atomics_.handIn(number, job.deferred);
    }
    if (job.footprint) {
        keepWithinShare(job);
    }
}

void Execution::keepWithinShare(Part& job) {
    // To hand over this much takes about as long as two checked warp instructions, and partly under a lock.
    constexpr double mostBytesForEachInstruction = 64;
    const size_t held = job.heldBytes();
    if (held <= bytesForEachJob_ || !job.runner.isBetweenBlocks()) {
        return;
    }
    const double work = job.runner.work().total();
    if (static_cast<double>(held) > mostBytesForEachInstruction * (work - job.workHandedOver)) {
        failed_ = true;
    }
    job.workHandedOver = work;
    handOver(job);
}

void Execution::fillBuffers() {
    for (auto& entry : grid_.memory.buffers()) {
        entry.second.contents(); // Filling on first use is not safe between threads.
    }
}

Outcome Execution::apart() {
    fillBuffers();
    nextBlock_ = 0;
    for (int job = 0; job < grid_.options.jobs; ++job) {
        addJob();
    }
    {
        std::vector<std::jthread> threads;
        for (size_t job = 1; job < parts_.size(); ++job) {
            threads.emplace_back([this, job] { takeChunks(parts_[job], false); });
        }
        takeChunks(parts_.front(), true);
    }
    if (failed_ && !fatal_) {
        throw std::bad_alloc();
    }
    return collect(fatal_ ? &*fatal_ : nullptr);
}

std::optional<Outcome> Execution::inParallel() {
    fillBuffers();
    // The pilot runs block 0 and the traced blocks. What block 0 writes tells which buffers can hold a conflict.
    Part& pilot = addJob();
    attempt([&] {
        runFirst(pilot.runner);
        atomics_.handIn(0, pilot.deferred);
    });
    const ByteRanges written = pilot.footprint->writtenBuffers(grid_.memory);
    const int jobs = shareOutMemory(pilot);
    for (int job = 0; job < jobs; ++job) {
        addJob();
    }
    for (Part& part : parts_) {
        part.footprint->followOnly(written);
    }
    {
        // This thread runs the pilot, and then the first job.
        std::vector<std::jthread> threads;
        for (size_t job = 2; job < parts_.size(); ++job) {
            threads.emplace_back([this, job] { takeChunks(parts_[job], false); });
        }
        if (plan_) {
            for (const uint64_t number : std::span(plan_->all).subspan(1)) {
                attempt([&] {
                    run(pilot.runner, number);
                    settleBlock(pilot, number);
                });
            }
        }
        attempt([&] {
            pilot.runner.finish();
            handOver(pilot);
        });
        takeChunks(parts_[1], true);
    }
    if (fatal_) {
        return collect(&*fatal_);
    }
    // In order, a block that waits would have let a later one add first.
    const bool needsOrder = grid_.kernel.blockOrder == BlockOrder::Accumulates;
    const auto isSound = [&](const Part& part) {
        return isQuiet(part.runner) && !(needsOrder && part.runner.hasWaited());
    };
    if (failed_ || !std::ranges::all_of(parts_, isSound)) {
        footprint_.undo();
        for (const Part& part : parts_) {
            part.footprint->undo();
        }
        return std::nullopt;
    }
    Outcome outcome = collect(nullptr);
    outcome.jobsUsed = jobs;
    return outcome;
}

void Execution::takeChunks(Part& job, bool tellsProgress) {
    GridRunner& runner = job.runner;
    const uint64_t chunk = std::max<uint64_t>(blocks_ / (parts_.size() * chunksPerRunner), 1);
    attempt([&] {
        for (uint64_t first = nextBlock_.fetch_add(chunk); first < blocks_ && !failed_;
             first = nextBlock_.fetch_add(chunk)) {
            for (uint64_t number = first; number < std::min(first + chunk, blocks_) && !failed_; ++number) {
                if (!isPlanned(number)) {
                    runner.run(number);
                    settleBlock(job, number);
                }
                if (tellsProgress) {
                    tellProgress(number + 1);
                }
            }
            if (!isQuiet(runner)) {
                failed_ = true;
            }
        }
        runner.finish();
        handOver(job);
    });
}

} // namespace atlas::sim
