#include "sim/launch.h"

#include "sim/finding.h"
#include "support/number_format.h"

#include <utility>

namespace atlas::sim {
namespace {

std::string shapeObjection(const Kernel& kernel, const Launch& launch) {
    const Dim3& grid = launch.grid;
    const Dim3& block = launch.block;
    if (grid.x > hardware::maxGridX || grid.y > hardware::maxGridYZ || grid.z > hardware::maxGridYZ ||
        grid.count() == 0) {
        return "a grid of " + grid.text() +
               " is outside the limits: 1 to 2,147,483,647 in x, 1 to 65,535 in y and z. Round the count of blocks up: "
               "(n + block - 1) / block";
    }
    if (block.z > hardware::maxBlockZ || std::max(block.x, block.y) > hardware::maxThreadsPerBlock ||
        block.count() == 0 || block.count() > hardware::maxThreadsPerBlock) {
        return "a block of " + block.text() +
               " is outside the limits: 1 to 1,024 threads, and at most 64 in z. Use more blocks of fewer threads, "
               "such as 256 or 16 by 16";
    }
    if (kernel.maxThreads > 0 && block.count() > kernel.maxThreads) {
        return "its launch bounds allow " + std::to_string(kernel.maxThreads) + " threads in a block, not " +
               std::to_string(block.count());
    }
    return {};
}

std::string argumentObjection(const Kernel& kernel, const Launch& launch) {
    if (launch.arguments.size() != kernel.parameters.size()) {
        return "it takes " + std::to_string(kernel.parameters.size()) +
               (kernel.parameters.size() == 1 ? " argument, not " : " arguments, not ") +
               std::to_string(launch.arguments.size()) +
               (std::ranges::any_of(kernel.parameters, [](const Parameter& one) { return one.bytes > 8; })
                    ? ". One is a structure, which only a whole program can pass: add a main(), and use `run`"
                    : "");
    }
    for (size_t i = 0; i < kernel.parameters.size(); ++i) {
        if (launch.arguments[i].size() != kernel.parameters[i].bytes) {
            return "argument " + std::to_string(i) + " must be " + std::to_string(kernel.parameters[i].bytes) +
                   " bytes wide, not " + std::to_string(launch.arguments[i].size());
        }
    }
    return {};
}

std::string memoryObjection(const Kernel& kernel, uint64_t sharedBytes, const hardware::Device& device) {
    const uint64_t allowed = device.limits().maxSharedBytesPerBlock();
    if (sharedBytes > allowed) {
        return "a block asks for " + formatNumber(sharedBytes) + " bytes of shared memory, and the " + device.name() +
               " allows " + formatNumber(allowed);
    }
    if (kernel.staticSharedBytes > hardware::defaultSharedLimit) {
        return "it declares " + formatNumber(kernel.staticSharedBytes) +
               " bytes of shared memory, and the limit is 49,152. More must be dynamic, with the opt-in";
    }
    if (kernel.parameterBytes > hardware::maxParameterBytes) {
        return "its arguments may take at most 32,764 bytes";
    }
    return kernel.localBytes > hardware::maxLocalBytes ? "a thread may have at most 512 KiB of local memory" : "";
}

} // namespace

Dim3 Dim3::at(uint64_t n) const {
    return {static_cast<uint32_t>(n % x), static_cast<uint32_t>(n / x % y), static_cast<uint32_t>(n / x / y)};
}

std::string Dim3::text() const {
    return "(" + std::to_string(x) + ", " + std::to_string(y) + ", " + std::to_string(z) + ")";
}

int largestBlock(const hardware::Device& device, int registersPerThread) {
    int threads = hardware::maxThreadsPerBlock;
    while (threads > 0 && occupancyOf(device.limits(), {threads, registersPerThread}).blocks == 0) {
        threads -= warpSize;
    }
    return threads;
}

hardware::Occupancy admit(const Kernel& kernel, const Launch& launch, const hardware::Device& device) {
    const auto refuseFor = [&](const std::string& objection) {
        if (!objection.empty()) {
            throw Finding("invalid-launch", kernel.where,
                          kernel.name + " was not launched, so nothing ran: " + objection + ".");
        }
    };
    const uint64_t sharedBytes = kernel.staticSharedBytes + launch.dynamicSharedBytes;
    refuseFor(shapeObjection(kernel, launch));
    refuseFor(argumentObjection(kernel, launch));
    refuseFor(memoryObjection(kernel, sharedBytes, device));
    const auto threads = static_cast<int>(launch.block.count());
    hardware::Occupancy occupancy = hardware::occupancyOf(
        device.limits(), {threads, launch.registersPerThread, static_cast<int>(sharedBytes), launch.carveoutPercent});
    if (occupancy.blocks == 0) {
        refuseFor(std::to_string(threads) + " threads of " + std::to_string(launch.registersPerThread) +
                  " registers need " + formatNumber(threads * launch.registersPerThread) +
                  " before rounding, and an SM has " + formatNumber(device.limits().registers) +
                  ". The largest block that fits is " +
                  std::to_string(largestBlock(device, launch.registersPerThread)) +
                  " threads; __launch_bounds__ makes the compiler use fewer registers");
    }
    return occupancy;
}

} // namespace atlas::sim
