#pragma once

#include "lab/program/report.h"
#include "runtime/modules.h"
#include "runtime/queues.h"
#include "runtime/reporter.h"

#include <functional>
#include <mutex>

namespace atlas::runtime {

struct Configuration {
    dim3 grid;
    dim3 block;
    size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
    CallSite site;
};

/// The CUDA runtime of one process, on the simulator.
class Runtime {
public:
    explicit Runtime(lab::RuntimeSettings given);

    const lab::RuntimeSettings settings;
    Allocations allocations;
    Modules modules;
    Queues queues;

    /// Runs a call of the interface, and turns what it throws into a code, a finding and the last error.
    cudaError_t perform(const std::function<void(Runtime&)>& work, bool failsWhenPoisoned);
    cudaError_t lastError(bool clears);

    void launch(const void* stub, const Configuration& configuration, void** arguments);
    void copy(const Rows& to, const Rows& from, cudaMemcpyKind kind, cudaStream_t stream, bool waits);
    void fill(const Rows& to, int value, cudaStream_t stream);
    /// The host has waited for the GPU, which is when what kernels print appears and their faults show.
    void synchronised();
    void finish();

private:
    /// A launch that was refused, until the program asks for its error.
    struct Unchecked {
        sim::Finding finding;
        CallSite site;
        cudaError_t code;
    };

    struct Timed {
        int launches = 0;
        std::vector<sim::Bytes> arguments;
        sim::Timing timing;
        double instructions = 0; ///< Of the launch that was timed.
    };

    void run(Modules::Function& function, const sim::Launch& launch, const CallSite& site, int stream);
    void admit(Modules::Function& function, const sim::Launch& launch, const CallSite& site);
    void settleUnchecked(bool wasChecked);
    void noteFault(const sim::Finding& fault, const lab::LaunchResult& result, const sim::Launch& launch,
                   const CallSite& site);

    std::recursive_mutex mutex_;
    Reporter reporter_;
    cudaError_t last_ = cudaSuccess;
    cudaError_t fault_ = cudaSuccess; ///< Of a kernel. It shows at the next wait, and then sticks.
    bool isPoisoned_ = false;
    std::optional<Unchecked> unchecked_;
    std::string printed_;
    uint64_t launches_ = 0;
    std::map<std::string, Timed> timings_;
};

/// CUDA's interface has no handle to pass, so there is one for the process.
Runtime& processRuntime();

/// The body of a function of the interface.
inline cudaError_t call(const std::function<void(Runtime&)>& work) {
    return processRuntime().perform(work, true);
}
/// The same for one that goes on working after a kernel has failed.
inline cudaError_t ask(const std::function<void(Runtime&)>& work) {
    return processRuntime().perform(work, false);
}

} // namespace atlas::runtime
