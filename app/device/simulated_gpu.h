#pragma once

#include "device/arrays.h"
#include "device/handles.h"
#include "device/known_paths.h"
#include "device/launch_history.h"
#include "device/memory_pools.h"
#include "device/pending_work.h"
#include "device/replays.h"

namespace atlas::device {

/// How a GPU runs its kernels.
struct Policy {
    /// For every launch. `watch` counts launches from the GPU's first.
    sim::Options options;
    /// Only times are wanted. Copies then move no bytes, and launches that differ only in their buffers run once.
    bool timesOnly = false;
    /// What competes for L2. Without it, a launch's buffers and all that was used since their last use.
    std::optional<uint64_t> workingSetBytes;
    /// For all the launches together, in place of a timeout for each.
    std::optional<std::chrono::system_clock::time_point> deadline;
    /// Looks for commands that nothing orders.
    bool checksOrder = false;
    /// Lets Replays stand in for launches.
    bool replays = false;
};

/// A GPU as a host sees it: memory, modules, streams, events and graphs, over the simulator and the timing model.
///
/// The CUDA runtime that users' programs link, the worker's launches and sequences, and the tests' stand-in driver are
/// all thin fronts over this:
///
///     SimulatedGpu gpu(device, {.options = {.check = true}}, [](const Command&, const Completion& done) { … });
///     const Function add(gpu.load(code), "add");
///     gpu.submit(gpu.defaultStream(), {KernelCommand{&add, launch}});
///     gpu.await(gpu.endOfAllWork());
///
/// Work is done at once, in the order of the calls; only its time is queued. Each command also gets a Moment, by
/// which PendingWork finds a missing wait. After a kernel has failed, no other runs. Calls throw Refusal, and must come
/// from one thread at a time.
class SimulatedGpu {
public:
    using Listener = std::function<void(const Command&, const Completion&)>;

    SimulatedGpu(hardware::Device device, const Policy& policy, Listener listener = {});
    SimulatedGpu(const SimulatedGpu&) = delete;
    SimulatedGpu& operator=(const SimulatedGpu&) = delete;

    const hardware::Device& device() const { return device_; }
    /// Forgets the times of earlier launches.
    void setPolicy(const Policy& policy);

    Allocations& allocations() { return allocations_; }
    MemoryPools& pools() { return pools_; }
    Arrays& arrays() { return arrays_; }
    timing::Timeline& timeline() { return timeline_; }
    Handles<Stream>& streams() { return streams_; }
    Handles<Event>& events() { return events_; }
    Handles<Graph>& graphs() { return graphs_; }
    /// One of those, or a graph inside one.
    Graph& graphAt(const void* handle);

    /// Its variables get addresses of their own. Throws InputError.
    std::shared_ptr<Module> load(ptx::DeviceCode code);

    Stream& defaultStream() { return defaultStream_; }
    Stream& createStream(bool joinsDefault);
    /// Refuses a copy that is out of bounds, or whose ends are not where `kind` says.
    CopyCommand copyBetween(const Rows& to, const Rows& from, cudaMemcpyKind kind);

    /// Does the work, or adds it to the graph that the stream is capturing.
    void submit(Stream& stream, const Command& command);
    /// When what is queued in the stream now could start.
    Moment readyAt(const Stream& stream) const;
    const Moment& endOfAllWork() const { return allWork_; }
    /// The host waits. Its threads count as one, so what one has waited for, all have.
    void await(const Moment& moment);
    /// The same, where the host learns it in no time.
    void learn(const Moment& moment);
    bool hasAwaited(const Moment& moment) const { return awaited_.includes(moment); }
    void synchronize(Stream& stream);
    const PendingWork& pending() const { return pending_; }

    void beginCapture(Stream& stream, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal, Graph* into = nullptr);
    Graph& endCapture(Stream& stream);
    /// Of the calling thread: whether captures forbid it the calls that cannot be captured. Gives the old one.
    cudaStreamCaptureMode exchangeCaptureMode(cudaStreamCaptureMode mode);
    /// For a call that cannot be captured, and so ruins any capture. One that `waits` does so in every mode.
    void refuseDuringCapture(const std::string& call, bool waits);
    void launchGraph(Stream& stream, const Graph& graph);
    /// Gives the address of a new word, for a SubgraphCommand.
    uint64_t createCondition();

    /// Destroys all that the host has made, but for modules. `how` is as for Allocations::free.
    void reset(const std::string& how);

    /// Of the kernel that failed, or else cudaSuccess.
    cudaError_t fault() const { return fault_; }
    void noteFault(cudaError_t code) { fault_ = code; }

private:
    /// Gives what a kernel has queued.
    std::vector<sim::ChildWork> perform(Stream& stream, const Command& command);
    void runChildren(Stream& stream, const Command& parent, std::vector<sim::ChildWork> children);
    /// Throws Refusal or sim::LaunchRefused.
    Command commandFor(const sim::ChildWork& child, const Command& parent);
    void capture(Stream& stream, const Command& command);
    void refuseBesideCapture(const Stream& stream);
    /// Makes the stream's later work wait for that moment.
    void hold(Stream& stream, const Moment& moment);
    void runNodes(Stream& stream, const Graph& graph);
    void runNode(Stream& stream, const Graph::Node& node);
    uint32_t& conditionAt(uint64_t address);
    std::optional<sim::Finding> notePending(const Stream& stream, const Command& command, const Completion& completion);

    sim::Options optionsFor(const KernelCommand& command);
    Completion runKernel(const Stream& stream, const KernelCommand& command);
    const launch::LaunchResult& followOrSimulate(const KernelCommand& command, const sim::Options& options);
    const launch::LaunchResult& simulate(const KernelCommand& command, sim::Options options);
    std::string argumentsWithoutBuffers(const sim::Launch& launch);

    Completion execute(Stream& stream, const KernelCommand& command);
    Completion execute(Stream& stream, const CopyCommand& command);
    Completion execute(Stream& stream, const FillCommand& command);
    Completion execute(Stream& stream, const AllocateCommand& command);
    Completion execute(Stream& stream, const FreeCommand& command);
    Completion execute(Stream& stream, const HostCommand& command);
    Completion execute(Stream& stream, const LibraryCommand& command);
    Completion execute(Stream& stream, const RecordCommand& command);
    Completion execute(Stream& stream, const WaitCommand& command);
    Completion execute(Stream& stream, const EmptyCommand& command);
    Completion execute(Stream& stream, const SubgraphCommand& command);

    hardware::Device device_;
    Policy policy_;
    Listener listener_;
    Allocations allocations_;
    MemoryPools pools_{allocations_};
    Arrays arrays_{allocations_};
    timing::Timeline timeline_{device_};
    Replays replays_{allocations_.memory()};
    KnownPaths knownPaths_{allocations_.memory()};
    std::map<std::pair<const Module*, std::string>, Function> childFunctions_;

    Stream defaultStream_;
    Handles<Stream> streams_;
    Handles<Event> events_;
    Handles<Graph> graphs_{cudaErrorInvalidValue};
    std::vector<std::shared_ptr<Capture>> captures_; ///< Those under way.
    std::map<std::thread::id, cudaStreamCaptureMode> captureModes_;
    uint64_t capturesBegun_ = 0;
    Moment allWork_;
    Moment blockingWork_; ///< Of the streams that the default one waits for.
    Moment awaited_;
    PendingWork pending_;
    std::map<std::string, int> rehearsals_; ///< By kernel.
    int streamsMade_ = 0;
    uint32_t variablesLoaded_ = 0;

    uint64_t launches_ = 0;
    int traces_ = 0;
    cudaError_t fault_ = cudaSuccess;
    launch::LaunchResult lastResult_;
    std::map<std::string, LaunchHistory> histories_;      ///< By kernel and shape.
    std::map<std::string, launch::LaunchResult> results_; ///< For `timesOnly`: by those, and by scalar arguments.
};

} // namespace atlas::device
