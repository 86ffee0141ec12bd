#pragma once

#include "sim/device_memory.h"
#include "sim/finding.h"
#include "sim/launch.h"
#include "sim/observers/counters.h"
#include "sim/observers/first_warp.h"
#include "sim/observers/warp_steps.h"
#include "sim/options.h"
#include "sim/timing/launch_time.h"

namespace atlas::sim {

/// The warp instructions of the blocks that a sampled launch ran.
struct SampleSpread {
    uint64_t blocks = 0;
    double least = 0;
    double mean = 0;
    double most = 0;
};

struct Outcome {
    hardware::Occupancy occupancy;
    Counters counters;
    CountersByLine lines;
    std::optional<Timing> timing; ///< Only for a launch that ran to its end.
    bool sampled = false;         ///< False where the sample was the whole grid.
    SampleSpread spread;
    std::shared_ptr<Recording> recording; ///< What the time was worked out from. It refers to the kernel.
    FirstWarp firstWarp;
    std::vector<Finding> findings; ///< One that ended the launch is last.
    bool finished = false;
    std::string printed;
    int jobsUsed = 1;
    WarpSteps steps; ///< For Options::watch.

    const Finding* firstError() const;
};

/// A warning, where some of those bytes of a buffer that started uninitialised have never been written.
std::optional<Finding> findUnwritten(const Buffer& buffer, uint64_t offset, uint64_t bytes, const Location& where);

/// A module's __device__ or __constant__ variable, by its name in the PTX. Null where it has none of that name.
Buffer* defineVariable(const ptx::Module& module, const std::string& name, DeviceMemory& memory);

/// About as many as ptxas would allocate, and no more than lets the block run.
int estimateRegisters(const Kernel& kernel, const Dim3& block, const hardware::Device& device);

/// Runs a launch, the same way every time, whatever the number of jobs.
Outcome simulate(const hardware::Device& device, const Kernel& kernel, const Launch& launch, DeviceMemory& memory,
                 const Options& options = {});

} // namespace atlas::sim
