#pragma once

#include "sim/execute/grid_runner.h"
#include "sim/execute/sample.h"
#include "sim/memory/footprint.h"
#include "sim/recording/recording.h"
#include "sim/simulator.h"

#include "sim/execute/sample_doubt.h"
#include "sim/observers/last_writers.h"
#include <atomic>
#include <deque>

namespace atlas::sim {

/// One attempt at a launch: it decides which blocks run, on which GridRunner and under which observers, and gathers
/// what they did into an Outcome. There are four ways, of which two may give no answer:
///
///     if (auto outcome = Execution(grid, occupancy).inParallel()) {
///         return *outcome;
///     }
///     return Execution(grid, occupancy).inOrder();
///
/// For timing or sampling, block 0 runs first. Its cost sets the TracePlan, which is the same in every way.
///
/// Where a launch has clusters, a "block" here is a whole cluster, as it is for GridRunner.
///
/// An object is good for one call. A sample that gives nothing has still changed memory. What is wrong with the
/// kernel comes back in the Outcome, and is not thrown.
class Execution {
public:
    Execution(const Grid& grid, const hardware::Occupancy& occupancy);

    /// Under a budget, and with no timing, the last block and the watched one come early, since most faults are at the
    /// ends.
    Outcome inOrder();
    /// Runs blocks side by side on the guess that they are independent. Gives nothing where the guess was wrong, or
    /// where anything was found: only a run in order can then give the one right answer. Memory is then as it was.
    std::optional<Outcome> inParallel();
    /// The same where that is no guess, and nothing is to be checked or timed.
    Outcome apart();
    /// Gives nothing where a block waits for others, which may not be in the sample.
    std::optional<Outcome> sampled();

private:
    /// Blocks that are counted together.
    struct Part {
        GridRunner runner;
        MemoryUseObserver memoryUse;
        std::optional<Footprint> footprint; ///< Where it is one of several jobs.
        DeferredAtomics::Updates deferred;  ///< Of its present block.
        double workHandedOver = 0;          ///< In warp instructions.
        double weight = 1;                  ///< How many of the grid's blocks each of its own stands for.

        Part(const Grid& grid, size_t resident);
        /// What it has noted of its accesses, since it last handed that over.
        size_t heldBytes();
    };

    Part& addPart();
    /// Block 0, whose cost decides how many others are traced.
    void runFirst(GridRunner& runner);
    bool isPlanned(uint64_t number) const;
    bool shouldTrace(uint64_t number) const;
    void run(GridRunner& runner, uint64_t number);
    std::vector<uint64_t> earlyBlocks() const;
    Outcome collectWithinBudget(const Finding* fatal);
    // For a sample. The "inner" blocks are all but the grid's first and last.
    void countInnerBlocks(Part& typical);
    uint64_t blocksWorthCounting() const;
    void standForInnerBlocks(Part& part) const;
    /// Does nothing once any job has failed, and notes a failure of its own.
    template <typename Work>
    void attempt(Work work);
    Part& addJob();
    void fillBuffers();
    /// How many jobs there is memory for, going by the first block. It sets `bytesForEachJob_`.
    int shareOutMemory(Part& pilot);
    void takeChunks(Part& job, bool tellsProgress);
    /// Merges what a job has noted with what all have handed over before, and clears its shadows. A race with those
    /// blocks then shows as a meeting of footprints.
    void handOver(Part& job);
    /// After each of its blocks.
    void settleBlock(Part& job, uint64_t number);
    /// Hands over where the job holds too much; or gives up, where that would cost more than jobs save.
    void keepWithinShare(Part& job);
    void tellProgress(uint64_t blocksDone);
    SampleSpread spread() const;
    Outcome collect(const Finding* fatal);
    /// Where blocks outside the sample may differ, counts them all, or else notes how unsure their work is.
    void settleDoubt();
    void traceHeaviestBlock();

    const Grid& grid_;
    uint64_t blocks_;
    std::shared_ptr<Recording> recording_;
    std::optional<TracePlan> plan_;
    bool traces_;
    bool isSampled_ = false;
    DoubtObserver doubt_;
    FirstWarpObserver firstWarp_;
    ThreadWorkObserver threadWork_;
    LastWriters lastWriters_;
    MemoryUseObserver memoryUse_;
    UndoLog undoLog_;
    Footprint footprint_; ///< What the jobs have handed over.
    DeferredAtomics atomics_;
    std::mutex takingMemoryUse_;
    size_t bytesForEachJob_ = 0;
    std::deque<Part> parts_;
    std::atomic<uint64_t> nextBlock_ = 1;
    std::atomic<bool> failed_ = false;
    std::optional<Finding> fatal_; ///< What a job has met, where the launch cannot start again.
    std::chrono::steady_clock::time_point toldAt_ = grid_.started;
};

} // namespace atlas::sim
