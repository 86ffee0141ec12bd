#include "sim/execute/dry_run.h"

#include "sim/execute/grid_runner.h"

#include <algorithm>

namespace atlas::sim {
namespace {

using Kind = Form::Kind;

// In warp instructions that are executed. One that is skipped costs a fraction of that.
constexpr double surveyEffort = 12e6;
constexpr double skippingCost = 0.15;
constexpr double mostTracedWork = 20e6;
constexpr double overrun = 4; // A survey gives up where the grid has this many times the work that it can afford.

bool changesGlobalMemory(const Instruction& instruction) {
    const Form& form = instruction.form;
    return form.kind == Kind::Store && form.reachesGlobalMemory();
}

bool canRunDry(const Grid& grid) {
    return grid.kernel.blockOrder == BlockOrder::Free && !grid.kernel.hasPhases && !grid.launch.cluster;
}

/// By instruction: whether a branch may depend on it.
std::vector<bool> decidingInstructionsOf(const Kernel& kernel) {
    constexpr int mostPasses = 32;
    const bool hasCalls = kernel.routines.size() > 1;
    std::vector<bool> decides(kernel.instructions.size(), hasCalls);
    for (const BasicBlock& block : kernel.blocks) {
        if (block.ending != BasicBlock::Ending::None && block.ending != BasicBlock::Ending::WarpSync) {
            decides[block.endInstruction - 1] = true;
        }
    }
    std::vector<bool> isNeeded(kernel.registerCount);
    bool needsOwnMemory = false;
    for (int pass = 0; pass < mostPasses; ++pass) {
        const std::vector<bool> before = decides;
        for (size_t index = decides.size(); index-- > 0;) {
            const Instruction& instruction = kernel.instructions[index];
            const Form& form = instruction.form;
            decides[index] = decides[index] || (needsOwnMemory && form.touchesMemory() && form.kind != Kind::Load) ||
                             std::ranges::any_of(instruction.writes, [&](uint32_t number) { return isNeeded[number]; });
            if (decides[index]) {
                std::ranges::for_each(instruction.reads, [&](uint32_t number) { isNeeded[number] = true; });
                needsOwnMemory = needsOwnMemory || form.space == ptx::Space::Shared || form.space == ptx::Space::Local;
            }
        }
        if (pass > 0 && decides == before) {
            return decides;
        }
    }
    decides.assign(decides.size(), true);
    return decides;
}

/// A copy in which the other instructions, and all that change global memory, do nothing.
Kernel keepingOnly(Kernel kernel, const std::vector<bool>& isKept) {
    kernel.optimised = nullptr;
    for (Operation& operation : kernel.operations) {
        if (!isKept[operation.instruction] || changesGlobalMemory(kernel.instructions[operation.instruction])) {
            operation.guard = {.flip = allLanes};
        }
    }
    for (BasicBlock& block : kernel.blocks) {
        if (block.ending == BasicBlock::Ending::WarpSync && !isKept[block.endInstruction - 1]) {
            block.ending = BasicBlock::Ending::None;
        }
    }
    return kernel;
}

/// Gives `use` a runner for that copy. False where a block fails, or passes `mostWork`.
template <typename Use>
bool runDry(const Grid& grid, const std::vector<bool>& isKept, double mostWork, Use use) {
    const Kernel kernel = keepingOnly(grid.kernel, isKept);
    Options options = grid.options;
    options.check = false;
    options.maxInstructionsPerBlock = static_cast<uint64_t>(mostWork);
    const Grid dry{grid.device, kernel, grid.launch, grid.memory, options, nullptr, grid.started};
    GridRunner runner(dry, 1);
    try {
        use(runner);
        runner.finish();
    } catch (const Finding&) {
        return false;
    }
    return true;
}

} // namespace

std::optional<GridWork> surveyGrid(const Grid& grid, double expectedWork) {
    const std::vector<bool> decides = decidingInstructionsOf(grid.kernel);
    const double keptShare =
        static_cast<double>(std::ranges::count(decides, true)) / static_cast<double>(decides.size());
    const double affordable = surveyEffort / (skippingCost + keptShare);
    if (!canRunDry(grid) || expectedWork > affordable) {
        return std::nullopt;
    }
    std::optional<GridWork> work;
    runDry(grid, decides, overrun * affordable, [&](GridRunner& runner) {
        const uint64_t blocks = grid.launch.grid.count();
        for (uint64_t number = 0; number < blocks && runner.work().total() < overrun * affordable; ++number) {
            runner.run(number);
        }
        if (runner.blocksRun() == blocks) {
            work = runner.work();
        }
    });
    return work;
}

bool traceDry(const Grid& grid, uint64_t number, double work, TraceRecorder& recorder) {
    if (!canRunDry(grid) || work > mostTracedWork) {
        return false;
    }
    const std::vector<bool> all(grid.kernel.instructions.size(), true);
    const bool ran = runDry(grid, all, 2 * work, [&](GridRunner& runner) { runner.run(number, {&recorder}); });
    if (!ran) {
        recorder.blocks().pop_back();
    }
    return ran;
}

} // namespace atlas::sim
