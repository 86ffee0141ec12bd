#pragma once

#include "cuda/gpu.h"
#include "lab/argument.h"
#include "sim/simulator.h"
#include "sim/timing/timeline.h"

namespace atlas::lab {

enum class BackendChoice { Auto, Cuda, Sim };
inline constexpr std::array backendNames{"auto", "cuda", "sim"};

struct LaunchRequest {
    std::string kernel;
    sim::Dim3 grid;
    sim::Dim3 block;
    uint32_t sharedBytes = 0;
    std::vector<Argument> arguments;
    /// Runs every thread once and returns this argument's buffer. Without it the launch is timed instead.
    std::optional<size_t> output;
    bool cold = false; ///< Time it with L2 emptied.
    std::optional<int> carveoutPercent;
    /// For a user's own kernel: how to simulate it. What is wrong with it then comes back as findings, not as an error.
    std::optional<sim::Options> options;
};

struct LaunchResult {
    sim::Outcome outcome; ///< From the simulator, on either back end.
    int registers = 0;
    std::optional<cuda::Measurement> measured;
    std::string output;
    std::string kernel;
    bool registersAssumed = false; ///< Estimated, since ptxas has not seen the kernel.
    int sharedBytes = 0;
    int spillBytes = 0;
    bool hasNoStack = false; ///< The PTX's local memory, if it has any, has become registers.
    // Of a sequence. Its counters and bytes are sums, and the rest is its longest launch's.
    int launches = 1;
    std::vector<sim::Event> events; ///< Simulated, on either back end.
    std::string measuredOn;         ///< The CPU's name, where that is what was timed.

    double microseconds() const {
        return measured ? measured->median : outcome.timing.value_or(sim::Timing()).microseconds;
    }
};

/// What a worker runs launches on.
struct BackendInfo {
    hardware::Device device;
    bool measures = false;
    std::string reason; ///< Why it is not the GPU, where that was wanted.
    std::string mend;
    int driverVersion = 0;

    const char* source() const { return measures ? "measured" : "simulated"; }
    std::string provenance() const { return (measures ? "Measured · " : "Simulated · ") + device.name(); }
};

/// Work that did not finish.
class Failure : public std::runtime_error {
public:
    enum class Kind { Failed, Refused, Unavailable, Limit, TooLarge, Stopped, Dropped };
    static constexpr std::array kindNames{"failed",    "refused", "unavailable", "limit",
                                          "too-large", "stopped", "dropped"};

    Failure(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
    Kind kind() const { return kind_; }

private:
    Kind kind_;
};

} // namespace atlas::lab
