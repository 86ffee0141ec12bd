#include "sim/simulator.h"

#include "sim/decode/storage.h"
#include "sim/execute/execution.h"
#include "sim/recording/lowering.h"
#include "support/number_format.h"

#include <algorithm>
#include <utility>

namespace atlas::sim {

const Finding* Outcome::firstError() const {
    const auto found = std::ranges::find_if(findings, &Finding::isError);
    return found == findings.end() ? nullptr : &*found;
}

std::optional<Finding> findUnwritten(const Buffer& buffer, uint64_t offset, uint64_t bytes, const Location& where) {
    if (buffer.isWritten(offset, bytes)) {
        return std::nullopt;
    }
    uint64_t count = 0;
    uint64_t first = 0;
    for (uint64_t byte = offset; byte < offset + bytes; ++byte) {
        if (!buffer.isWritten(byte) && count++ == 0) {
            first = byte;
        }
    }
    std::string message =
        formatNumber(count) + " of the " + formatNumber(bytes) + " bytes of " + buffer.name + " were never written";
    if (count == bytes) {
        message += ". Is it the right buffer, and did a kernel that writes it run?";
    } else {
        message += ", from byte " + formatNumber(first) +
                   " on. Does the grid cover the output, in as many dimensions as the kernel uses?";
    }
    return Finding(FindingKind::UnwrittenOutput, where, message, false);
}

Buffer* defineVariable(const ptx::Module& module, const std::string& name, DeviceMemory& memory) {
    const auto found = std::ranges::find(module.variables, name, &ptx::Variable::name);
    if (found == module.variables.end() || (found->space != ptx::Space::Global && found->space != ptx::Space::Const)) {
        return nullptr;
    }
    // It is laid out, with all that it points to, as for a kernel that only names it.
    const auto index = static_cast<uint32_t>(found - module.variables.begin());
    ptx::Function user{.isKernel = true};
    user.body.push_back({.operands = {{ptx::Operand::Kind::Variable, index}}});
    Kernel kernel;
    const Storage storage(module, user, kernel);
    for (const GlobalVariable& variable : kernel.globals) {
        memory.define(variable.address, variable.bytes, variable.name, variable.start);
    }
    return memory.near(storage.placeOf(index).address);
}

int estimateRegisters(const Kernel& kernel, const Dim3& block, const hardware::Device& device) {
    int registers = Lowering(kernel).estimatedRegisters();
    const uint64_t threads =
        std::min<uint64_t>(std::max(block.count(), kernel.maxThreads), hardware::maxThreadsPerBlock);
    while (std::cmp_less(largestBlock(device, registers), threads) && registers > 1) {
        --registers;
    }
    return registers;
}

Outcome simulate(const hardware::Device& device, const Kernel& kernel, Launch launch, DeviceMemory& memory,
                 const Options& options) {
    launch.cluster = clusterOf(kernel, launch.cluster);
    hardware::Occupancy occupancy;
    try {
        occupancy = admit(kernel, launch, device);
    } catch (const Finding& refusal) {
        return {.findings = {refusal}};
    }
    for (const GlobalVariable& variable : kernel.globals) {
        memory.define(variable.address, variable.bytes, variable.name, variable.start);
    }

    if (options.watch) {
        StepRecorder recorder(*options.watch);
        const Grid watched{device, kernel, launch, memory, options, &recorder};
        Outcome outcome = Execution(watched, occupancy).inOrder();
        outcome.steps = recorder.record();
        return outcome;
    }
    const Grid grid{device, kernel, launch, memory, options};
    const bool suitsThreads =
        options.jobs > 1 && kernel.blockOrder != BlockOrder::Matters && launch.clusters().count() > 2;
    if (options.areBlocksApart && suitsThreads) {
        return Execution(grid, occupancy).apart();
    }
    if (options.sample && !options.weighsThreads) {
        if (auto outcome = Execution(grid, occupancy).sampled()) {
            return *outcome;
        }
        for (auto& entry : memory.buffers()) {
            if (options.mayRefill) {
                entry.second.reset();
            }
        }
    } else if (suitsThreads && !options.weighsThreads && !options.isBudgeted) {
        if (auto outcome = Execution(grid, occupancy).inParallel()) {
            return *outcome;
        }
    }
    return Execution(grid, occupancy).inOrder();
}

} // namespace atlas::sim
