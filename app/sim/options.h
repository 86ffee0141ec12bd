#pragma once

#include "sim/memory/byte_marks.h"
#include "sim/warp_place.h"
#include "support/limits.h"

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace atlas::sim {

/// How far a long launch has got.
struct Progress {
    std::string kernel;
    double share = 0; ///< Of its blocks.
    double secondsLeft = 0;
};

struct Options {
    /// Runs only enough blocks to estimate the time and the counters, so the outputs are incomplete.
    bool sample = false;
    bool timing = true;    ///< Gives Outcome::recording, for the timing model.
    size_t traceSpans = 0; ///< The budget of a trace of the timing model's replay. 0 for no trace.
    bool cold = false;     ///< L2 starts empty. Otherwise it holds what the same launch, or the same sequence, left.
    uint64_t workingSetBytes = 0; ///< Of the sequence that the launch is a part of.
    /// Looks for races, uninitialised reads and misused barriers and masks. Bounds and alignment are always checked.
    bool check = false;
    int jobs = 1;
    bool areBlocksApart = false; ///< It is proved that none uses what another writes, so jobs need no watching.
    uint64_t maxInstructionsPerBlock = limits::blockInstructions;
    std::chrono::duration<double> timeout = limits::anyLaunch;
    std::chrono::duration<double> spent{}; ///< Of that, before the launch.
    /// The timeout is a budget: reaching it is no finding, and Outcome::coverage says how far the launch got.
    bool isBudgeted = false;
    bool locatesCallers = false; ///< As ptx::Module has it.
    bool mayRefill = true;       ///< Whether buffers go back to their first contents when a sample starts again.
    bool weighsThreads = false;  ///< Gives Outcome::threadWork. The launch then runs whole, and in order.
    /// For the launches of a program: which of its accesses go into Outcome::memoryUse.
    enum class Noted { Nothing, Writes, Everything };
    Noted noted = Noted::Nothing;
    /// An undefined value that is stored in a buffer is noted there, since it may never leave the GPU. Otherwise every
    /// buffer counts as an output.
    bool defersUndefined = false;
    bool rehearses = true;          ///< With checks, where there is an unoptimised build: see `rehearse`.
    std::optional<WarpPlace> watch; ///< Whose steps are recorded. The launch then runs whole, and in order.
    /// Only a whole program has textures, and does the work in Outcome::children. Otherwise both are refused.
    bool isOfProgram = false;
    ByteRanges unsettled;                          ///< For a dependent launch: what the kernel before it writes.
    std::function<void(const Progress&)> progress; ///< Is told a few times a second, on the caller's thread.
};

} // namespace atlas::sim
