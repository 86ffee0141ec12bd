#pragma once

#include "sim/child_work.h"
#include "sim/finding.h"
#include "sim/launch.h"
#include "sim/memory/device_memory.h"
#include "sim/observers/counters.h"
#include "sim/observers/first_warp.h"
#include "sim/observers/memory_use.h"
#include "sim/observers/source_steps.h"
#include "sim/observers/thread_work.h"
#include "sim/observers/warp_steps.h"
#include "sim/options.h"

namespace atlas::sim {

struct Recording;

/// The warp instructions of the blocks that a sampled launch ran.
struct SampleSpread {
    uint64_t blocks = 0;
    double least = 0;
    double mean = 0;
    double most = 0;
};

/// How much of a launch was run within a budget.
struct Coverage {
    uint64_t checkedBlocks = 0;
    uint64_t blocks = 0;
    bool isSpent = false; ///< The budget ran out.
    Location stoppedAt;

    bool isWhole() const { return checkedBlocks == blocks; }
};

/// What a launch did, and what was wrong with it. Its time is the timing model's business.
struct Outcome {
    hardware::Occupancy occupancy;
    Counters counters;
    CountersByLine lines;

    bool sampled = false; ///< False where the sample was the whole grid.
    SampleSpread spread;
    std::shared_ptr<Recording> recording; ///< For Options::timing, where the launch ran to its end.
    FirstWarp firstWarp;
    std::vector<Finding> findings; ///< One that ended the launch is last.
    bool finished = false;
    /// The checks let something pass that other values might make a finding: a race, or an undefined value.
    bool hasExcused = false;
    std::optional<Coverage> coverage; ///< For Options::isBudgeted. A launch that ran out of it has not finished.
    std::string printed;
    int jobsUsed = 1;
    ThreadWork threadWork;           ///< For Options::weighsThreads.
    MemoryUse memoryUse;             ///< For Options::noted.
    std::vector<ChildWork> children; ///< What its threads have queued, in the order in which they did.
    WarpSteps steps;                 ///< For Options::watch, as is the next.
    SourceSteps sourceSteps;

    const Finding* firstError() const;
};

/// A warning, where some of those bytes of a buffer that started uninitialised have never been written.
std::optional<Finding> findUnwritten(const Buffer& buffer, uint64_t offset, uint64_t bytes, const Location& where);

/// A module's __device__ or __constant__ variable, by its name in the PTX. Null where it has none of that name.
Buffer* defineVariable(const ptx::Module& module, const std::string& name, DeviceMemory& memory);

/// About as many as ptxas would allocate, and no more than lets the block run.
int estimateRegisters(const Kernel& kernel, const Dim3& block, const hardware::Device& device);

/// Runs a launch, the same way every time, whatever the number of jobs. This is the way in to the simulator:
///
///     const ptx::Module module = ptx::parse(text, "add.ptx");
///     const Kernel kernel = decode(module, module.kernel("add"));
///     const Outcome outcome = simulate(device, kernel, launch, memory, {.check = true});
///
/// What is wrong with the kernel comes back among the findings. `memory` keeps what was written until then.
Outcome simulate(const hardware::Device& device, const Kernel& kernel, Launch launch, DeviceMemory& memory,
                 const Options& options = {});

} // namespace atlas::sim
