#pragma once

#include "runtime/graph_nodes.h"
#include "runtime/host_clock.h"
#include "runtime/host_guard.h"
#include "runtime/preferences.h"
#include "runtime/reporter.h"
#include "runtime/symbols.h"

#include <cuda_runtime_api.h>

#include <atomic>
#include <mutex>

namespace atlas::runtime {

/// What <<<>>> says of a launch, and where that was written.
struct Configuration {
    dim3 grid;
    dim3 block;
    size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
    launch::CallSite site;
    bool isCooperative = false;
    std::optional<sim::Dim3> cluster;
    bool isDependent = false;
};

/// Set while a call is made under its name for per-thread default streams.
inline thread_local bool defaultStreamIsThreadsOwn = false;
/// Set while a function of the driver API does its work through the runtime's.
inline thread_local bool isInDriverCall = false;
/// The runtime's own address stands for the primary context, which it makes current in a thread that has none.
inline thread_local void* currentContext = nullptr;

/// The CUDA runtime of one process: a front over a simulated GPU, which users' programs link in place of NVIDIA's.
///
/// It adds what belongs to that interface: error codes and when they show, what kernels print, and the report that
/// `gpu-atlas run` reads. Each function of api/ is a few lines:
///
///     cudaError_t cudaEventDestroy(cudaEvent_t event) {
///         return call([&](Runtime& runtime) { runtime.gpu.events().destroy(event); });
///     }
///
/// One lock is held for the whole of each call, so a program's threads take turns.
class Runtime {
public:
    explicit Runtime(launch::RuntimeSettings given);

    const launch::RuntimeSettings settings;
    device::SimulatedGpu gpu;
    Symbols symbols;
    HostClock clock;
    std::map<cudaLimit, size_t> chosenLimits; ///< Those that the program has set.
    unsigned deviceFlags = 0;
    Preferences preferences;
    GraphNodes graphNodes{gpu};
    std::atomic<bool> isInitialised = false;
    std::set<const void*> contexts; ///< Those that the program has made with the driver API.

    /// Runs a call of the interface, and turns what it throws into a code, a finding and the last error.
    cudaError_t perform(const std::function<void(Runtime&)>& work, bool failsWhenPoisoned);
    cudaError_t lastError(bool clears);

    device::Stream& stream(cudaStream_t handle);
    device::Event& event(cudaEvent_t handle);
    /// Throws sim::LaunchRefused.
    device::KernelCommand commandFor(const void* stub, const Configuration& configuration, void** arguments);
    void launch(const void* stub, const Configuration& configuration, void** arguments);
    void submit(cudaStream_t handle, device::Command command);
    void launchGraph(cudaStream_t handle, const device::Graph& graph);
    void free(void* pointer, bool isPinned);
    void reset();
    /// Refuses with cudaErrorNotReady until the timeline has reached the moment, which is then waited for.
    void query(const device::Moment& moment);
    /// The same for the two events of cudaEventElapsedTime, where not having waited is a mistake.
    void requireReached(const device::Moment& moment);
    void copy(const device::Rows& to, const device::Rows& from, cudaMemcpyKind kind, cudaStream_t handle, bool waits);
    /// With no stream, it is the call that is not asynchronous.
    void fill(const device::FillCommand& command, std::optional<cudaStream_t> handle);
    /// The rows of one slice of a copy in three dimensions: its destination, and its source.
    std::pair<device::Rows, device::Rows> sliceOf(const cudaMemcpy3DParms& copy, size_t slice);
    device::SlicesCommand slicesOf(const cudaMemcpy3DParms& copy);
    /// The host has waited for the GPU, which is when what kernels print appears and their faults show.
    void synchronised();
    void finish();
    void note(const sim::Finding& finding) { reporter_.finding(finding, callSiteHere()); }
    /// Ends the program at a call that the simulator does not have.
    [[noreturn]] void refuseCall(const sim::Finding& finding);

    // For the program's host code.
    HostClock::Nanoseconds readClock(clockid_t which);
    bool survivesFault(uint64_t address, uint64_t instruction);
    void handToSystem(const void* memory, size_t bytes, bool isWritten);

private:
    /// A launch that was refused, until the program asks for its error.
    struct Unchecked {
        sim::LaunchRefused refusal;
        launch::CallSite site;
    };

    void report(const device::Command& command, const device::Completion& completion);
    void reportLaunch(const device::Command& command, const device::Completion& completion);
    sim::Finding explainFault(const launch::LaunchResult& result, const sim::Launch& launch);
    void settleUnchecked(bool wasChecked);
    cudaError_t attempt(const std::function<void(Runtime&)>& work, bool failsWhenPoisoned);
    void warnOfUndefined(const sim::Buffer& buffer);
    void flushPrinted();

    std::recursive_mutex mutex_;
    Reporter reporter_;
    HostGuard guard_{gpu};
    std::atomic<bool> isGuarding_ = false;
    std::atomic<bool> hasReadClock_ = false;
    int depth_ = 0; ///< Of calls within calls.
    std::map<std::thread::id, device::Stream*> threadsStreams_;
    bool isPolling_ = false;                   ///< The last call gave cudaErrorNotReady.
    std::set<launch::CallSite> timedTooEarly_; ///< Until the same call succeeds.
    uint64_t workspace_ = 0;                   ///< For cooperative launches, once there is one.
    bool isPoisoned_ = false;                  ///< A kernel's fault has shown at a wait, and now sticks.
    std::optional<Unchecked> unchecked_;
    std::string printed_;
    launch::CallSite printedAt_;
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

using device::require;

/// The least number that a stream's priority may be, as on an H100.
inline constexpr int greatestPriority = -5;

/// "the allocation from line 5", for messages.
inline std::string madeHere(const std::string& thing) {
    return "the " + thing + " from " + launch::mentionOf(callSiteHere());
}

/// What a pointer that the caller gave for a result points to.
template <typename T>
T& given(T* pointer) {
    require(pointer != nullptr);
    return *pointer;
}

/// For a call that does its work through another.
inline void requireSuccess(cudaError_t code) {
    require(code == cudaSuccess, code);
}

/// For a result that the caller need not ask for.
template <typename T>
void giveIfWanted(T* pointer, std::type_identity_t<T> value) {
    if (pointer) {
        *pointer = value;
    }
}

} // namespace atlas::runtime
