#pragma once

#include "hardware/device_table.h"
#include "helpers/common.h"
#include "sim/simulator.h"

#include "timing/explanation.h"
#include <cstring>

namespace atlas::test {

const hardware::DeviceTable& deviceTable();

/// All that this processor has.
std::vector<sim::HostIsa> hostIsas();

struct TimedOutcome : sim::Outcome {
    std::optional<timing::Timing> timing;
};

/// Launches the kernels of sim/kernels.cu, or of some PTX. A finding that ends a launch is thrown.
class Simulation {
public:
    explicit Simulation(const std::string& ptx = {});

    hardware::Device device = deviceTable().find("a100-80");
    sim::HostIsa isa = sim::bestHostIsa();
    sim::Options options;
    uint32_t dynamicSharedBytes = 0;

    /// A buffer that holds `values`.
    template <typename T>
    std::span<T> buffer(const std::vector<T>& values) {
        const std::span<T> result = zeros<T>(values.size());
        std::ranges::copy(values, result.begin());
        return result;
    }

    template <typename T>
    std::span<T> zeros(size_t count) {
        const sim::Buffer& buffer = memory_.allocate(count * sizeof(T));
        addresses_[buffer.data()] = buffer.address();
        return {reinterpret_cast<T*>(buffer.data()), count};
    }

    template <typename... Arguments>
    TimedOutcome launch(const std::string& kernel, sim::Dim3 grid, sim::Dim3 block, Arguments... arguments) {
        return run(kernel, {grid, block, dynamicSharedBytes, std::nullopt, 32, {bytesOf(arguments)...}});
    }

private:
    template <typename T>
    sim::Bytes bytesOf(T value) {
        const auto bytes = std::as_bytes(std::span(&value, 1));
        return {bytes.begin(), bytes.end()};
    }

    template <typename T>
    sim::Bytes bytesOf(std::span<T> buffer) {
        return bytesOf(addresses_.at(buffer.data()));
    }

    TimedOutcome run(const std::string& kernel, const sim::Launch& launch);

    ptx::Module module_;
    sim::DeviceMemory memory_;
    std::map<const void*, uint64_t> addresses_;
};

/// A kernel "k" whose body has the address of its one buffer in %out, its thread's index in %t, and spare registers.
std::string kernelWith(const std::string& body);

} // namespace atlas::test
