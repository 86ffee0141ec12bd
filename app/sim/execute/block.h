#pragma once

#include "sim/checks/read_only.h"
#include "sim/checks/undefined_values.h"
#include "sim/child_work.h"
#include "sim/execute/barriers.h"
#include "sim/execute/block_bases.h"
#include "sim/execute/pending_operations.h"
#include "sim/execute/phases.h"
#include "sim/finding.h"
#include "sim/memory/access_site.h"
#include "sim/memory/deferred_atomics.h"
#include "sim/memory/tensor_memory.h"
#include "sim/observers/watcher.h"
#include "sim/options.h"

namespace atlas::sim {

class Cluster;
class Footprint;
class MemoryChecker;

/// What all the blocks of a launch have in common.
struct Grid {
    const hardware::Device& device;
    const Kernel& kernel;
    const Launch& launch;
    DeviceMemory& memory;
    const Options& options;
    Watcher* watcher = nullptr; ///< For Options::watch.
    std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
    ReadOnlyBuffers readOnly{kernel, launch, memory, options.check};
};

/// What blocks have to say, apart from their results.
struct BlockMessages {
    Findings findings;
    std::string printed;
    std::vector<ChildWork> children;
    bool hasExcused = false; ///< As Outcome has it.
};

/// Whether an observer ignores a load or a store, and so all that its instruction makes in the same buffer or variable.
using AccessFilter = std::function<bool(const Access&)>;

/// What the blocks that one host thread runs have in common.
struct Job {
    InstructionCounters counters;
    BlockMessages messages;
    AddressPatterns patterns;
    std::vector<AccessFilter> filters; ///< One for each observer that ignores some accesses.
    MemoryChecker* checker = nullptr;  ///< Its filter passes over loads from shared memory, which it must list.
    ByteMarks* notedReads = nullptr;
    Footprint* footprint = nullptr;               ///< Set where other host threads run blocks at the same time.
    DeferredAtomics::Updates* deferred = nullptr; ///< The same, for a kernel that accumulates.
};

/// The warps, barriers, and shared and local memory of one thread block. It runs one of the grid's blocks after another
/// in the same storage:
///
///     block.start(number, observers);
///     if (block.run() != Block::Pause::Ended) { /* Run other blocks, and then this one again. */ }
///
/// It runs in rounds. Each takes every warp in turn as far as it can go, and then opens the barriers that are complete.
/// So warps do not interleave as on a GPU, and a race need not show in the results: MemoryChecker finds it.
///
/// With checks on, `start` leaves in memory what the last block did, since to use that is a finding. The limits on
/// instructions and time are looked at only now and then, so a block may run a little past them.
class Block {
public:
    enum class Pause {
        Ended,
        Polling, ///< It looks again and again at memory that another block may change.
        AtGates  ///< Nothing in it can go on until a gate opens.
    };

    Block(const Grid& grid, Job& job, Cluster& cluster, uint32_t rank);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    /// `number` counts through the grid.
    void start(uint64_t number, const std::vector<Observer*>& observers);
    /// Throws a Finding.
    Pause run();
    bool hasEnded() const { return hasEnded_; }
    /// It rises whenever a thread changes memory, exits, or passes a barrier.
    uint64_t progress() const { return progress_; }
    uint64_t& progress() { return progress_; }

    const hardware::Device& device() const { return grid_.device; }
    const Kernel& kernel() const { return kernel_; }
    /// Null where the kernel has none, or something needs every register from the start.
    const OptimisedCode* optimised() const { return optimised_; }
    size_t registerFileBytes() const { return optimised_ ? optimised_->registerFileBytes : kernel_.registerFileBytes; }
    const Launch& launch() const { return grid_.launch; }
    const Options& options() const { return grid_.options; }
    bool checks() const { return grid_.options.check; }
    Cluster& cluster() const { return cluster_; }
    uint32_t rank() const { return rank_; }
    /// Whether its shared addresses may name other blocks.
    bool hasNeighbours() const { return hasNeighbours_; }
    uint64_t number() const { return number_; }
    const Dim3& index() const { return index_; }
    const std::vector<Warp>& warps() const { return warps_; }
    /// Null unless one of this block's warps is watched.
    Watcher* watcher() const { return watcher_; }
    Warp& warp(int index) { return warps_[index]; }
    size_t warpCount() const { return warps_.size(); }
    size_t sharedBytes() const { return memory_.sharedBytes(); }
    AddressSpace& memory() { return memory_; }
    AddressPatterns& patterns() { return job_.patterns; }
    AccessSite& site(const Operation& access) { return sites_[access.site]; }
    InstructionCounters& counters() { return job_.counters; }
    Footprint* footprint() const { return job_.footprint; }
    DeferredAtomics::Updates* deferred() const { return job_.deferred; }
    const ReadOnlyBuffers& readOnly() const { return grid_.readOnly; }
    ByteMarks* notedReads() const { return job_.notedReads; }
    MemoryChecker* checker() const { return job_.checker; }
    const std::vector<AccessFilter>& filters() const { return job_.filters; }
    /// Whether each of its observers has a filter, so that some accesses may pass unannounced.
    bool isFiltered() const { return isFiltered_; }
    // These two are for checks.
    UndefinedValues& undefined() { return undefined_; }
    PendingOperations& pending() { return pending_; }
    Barriers& barriers() { return barriers_; }
    Phases& phases() { return phases_; }
    TensorMemory& tensorMemory() { return tensorMemory_; }
    const std::vector<Observer*>& observers() const { return observers_; }
    /// Those of them that follow paths.
    const std::vector<Observer*>& pathObservers() const { return pathObservers_; }
    template <typename Event, typename... Arguments>
    void tell(Event event, const Arguments&... arguments) const {
        for (Observer* observer : observers_) {
            (observer->*event)(arguments...);
        }
    }

    /// False once the block has used up its instructions or the launch its time.
    bool spend(uint32_t instructions) {
        instructionsRun_ += instructions;
        return instructionsRun_ < nextLimitCheck_ || isWithinLimits();
    }
    uint64_t instructionsRun() const { return instructionsRun_ - instructionsBefore_; }
    /// Ends the launch once `spend` has refused. It tells an endless loop from what is only much work.
    [[noreturn]] void failAtLimit(const Warp& warp, uint32_t instruction, int lane) const;
    void noteChange() { ++progress_; }
    /// Lets the other blocks run after this round.
    void giveWay() { givesWay_ = true; }

    void noteExcuse() const { job_.messages.hasExcused = true; }
    void print(const std::string& text);
    void queue(ChildWork work) { job_.messages.children.push_back(std::move(work)); }
    DeviceRuntimeState& deviceRuntime() { return deviceRuntime_; }
    /// Notes a finding that does not end the launch, if checks are on. `describe` gives its message, or all of it.
    template <typename Describe>
    void report(FindingKind kind, const Location& where, int otherLine, Describe describe) {
        const auto make = [&] {
            if constexpr (std::is_same_v<decltype(describe()), Finding>) {
                return describe();
            } else {
                return Finding(kind, where, describe());
            }
        };
        if (Finding* const fresh = checks() ? job_.messages.findings.add(kind, where, otherLine, make) : nullptr) {
            place(*fresh);
        }
    }
    void setRunning(int warp) { running_ = warp; }

private:
    Pause runRounds();
    void runWarps();
    void end();
    bool isWithinLimits();
    /// Gives the finding its warp, unless it has one, and shows it to a watcher.
    void place(Finding& finding) const;

    const Grid& grid_;
    const Kernel& kernel_;
    Job& job_;
    Cluster& cluster_;
    uint32_t rank_;
    bool hasNeighbours_;
    bool isFiltered_ = false;
    const OptimisedCode* optimised_;
    std::vector<Observer*> observers_;
    std::vector<Observer*> pathObservers_;
    std::vector<AccessSite> sites_;
    AddressSpace memory_;
    Barriers barriers_;
    Phases phases_;
    TensorMemory tensorMemory_;
    std::vector<Warp> warps_;
    std::optional<BlockBases> bases_;
    UndefinedValues undefined_{*this};
    PendingOperations pending_;
    DeviceRuntimeState deviceRuntime_;
    uint64_t blocksStarted_ = 0;
    uint64_t number_ = 0;
    Dim3 index_;
    uint64_t instructionsRun_ = 0; ///< By all the blocks that have run here.
    uint64_t instructionsBefore_ = 0;
    uint64_t nextLimitCheck_ = 0;
    uint64_t progress_ = 0;
    bool hasEnded_ = false;
    bool givesWay_ = false;
    int running_ = 0;
    Watcher* watcher_ = nullptr;
};

/// What Decoder::emitWith gave the operation.
template <typename Payload>
const Payload& payloadOf(const Warp& warp, const Operation& operation) {
    return *static_cast<const Payload*>(warp.block().kernel().payloads[operation.offset].get());
}

} // namespace atlas::sim
