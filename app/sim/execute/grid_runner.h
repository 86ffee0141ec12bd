#pragma once

#include "sim/checks/async_checker.h"
#include "sim/checks/early_results.h"
#include "sim/checks/early_start.h"
#include "sim/checks/memory_checker.h"
#include "sim/execute/block.h"
#include "sim/execute/cluster.h"
#include "sim/observers/counters.h"
#include "sim/recording/grid_work.h"

namespace atlas::sim {

/// Runs some of a launch's blocks on one host thread, with its own counters, checks and findings.
///
///     GridRunner runner(grid, resident);
///     for (uint64_t number = 0; number < blocks; ++number) {
///         runner.run(number);
///     }
///     runner.finish();
///
/// Usually each block runs to its end, and the next reuses its Block. One that waits for a later block is set aside
/// while that one runs, as it would be resident beside it on a GPU. So a block may be unfinished until `finish`.
/// Once `resident` blocks wait, no other starts: they take turns until one ends, or until a limit ends the launch.
///
/// A launch with clusters runs a cluster at a time. `run` then takes, and `resident`, `blocksRun` and `work` count,
/// whole clusters; the work of one is that of its mean block.
///
/// It cannot see a race with a block of another runner. After it has thrown, it can be read but not run.
class GridRunner {
public:
    /// `resident` is how many blocks the GPU holds at once.
    GridRunner(const Grid& grid, size_t resident);

    /// Watches every block.
    void attach(Observer& observer) { observers_.push_back(&observer); }
    /// The same, ahead of the checks, for one that need not hear of some accesses.
    void attachFirst(Observer& observer, AccessFilter ignores) {
        observers_.insert(observers_.begin(), &observer);
        job_.filters.push_back(std::move(ignores));
    }
    /// For the loads that the filters let pass unannounced.
    void noteReadsIn(ByteMarks& marks) { job_.notedReads = &marks; }
    /// For blocks that run beside another runner's.
    void setFootprint(Footprint& footprint) { job_.footprint = &footprint; }
    void deferAtomicsTo(DeferredAtomics::Updates& updates) { job_.deferred = &updates; }
    /// `extra` watch only this block. Both throw a Finding.
    void run(uint64_t number, const std::vector<Observer*>& extra = {});
    void finish();

    /// Whether any block has had to wait for another.
    bool hasWaited() const { return hasWaited_; }
    bool isBetweenBlocks() const { return waiting_.empty(); }
    /// What the checks know of the buffers. Without it they cannot see a race with the blocks that have ended.
    Shadows& shadows() { return checker_.shadows(); }
    const GridWork& work() const { return work_; }
    uint64_t blocksRun() const { return blocksRun_; }
    uint64_t leastWork() const { return leastWork_; }
    const BlockMessages& messages() const { return job_.messages; }
    const InstructionCounters& counters() const { return job_.counters; }

private:
    /// One to each block that waits.
    void giveTurns();
    /// Throws where every resident block waits for something that only a later one could do.
    void refuseStuckGrid() const;
    void noteFinished(const Cluster& cluster);

    const Grid& grid_;
    size_t resident_;
    Job job_;
    MemoryChecker checker_;
    AsyncChecker asyncChecker_;
    EarlyResults earlyResults_;
    EarlyStart earlyStart_;
    std::vector<Observer*> observers_;
    std::unique_ptr<Cluster> spare_;
    std::vector<std::unique_ptr<Cluster>> waiting_;
    GridWork work_;
    uint64_t blocksRun_ = 0;
    uint64_t leastWork_ = UINT64_MAX;
    bool hasWaited_ = false;
};

} // namespace atlas::sim
