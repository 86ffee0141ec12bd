#pragma once

#include "device/allocations.h"
#include "device/module.h"
#include "device/moment.h"
#include "launch/library_call.h"
#include "launch/runtime_link.h"

#include <thread>
#include <variant>

// The work that a host queues, as data: a graph is a list of it, and a listener can see what each piece touches.
namespace atlas::device {

struct Event;
struct Graph;

struct KernelCommand {
    const Function* function = nullptr; ///< It must outlive any graph that holds this.
    sim::Launch launch;
};

struct CopyCommand {
    Rows to;
    Rows from;
    cudaMemcpyKind direction = cudaMemcpyHostToHost;
    bool isPinned = false; ///< The end that is on the host.
};

/// A copy in three dimensions.
struct SlicesCommand {
    std::vector<CopyCommand> slices;
    cudaMemcpy3DParms parameters{};
};

struct FillCommand {
    Rows to;
    int value = 0;
    size_t valueBytes = 1;
};

/// A graph's allocation has one address for all of its launches, and lasts as long as anything holds this.
struct AllocateCommand {
    std::shared_ptr<void> memory;
    size_t bytes = 0;
};

struct FreeCommand {
    void* pointer = nullptr;
};

struct HostCommand {
    std::function<void()> call;
    cudaHostNodeParams parameters{}; ///< Where that is all that it calls.
};

struct LibraryCommand {
    launch::LibraryCall call;
};

struct RecordCommand {
    Event* event = nullptr;
    bool isExternal = false; ///< In a capture it becomes a node, and not an edge. So does a wait.
};

struct WaitCommand {
    const Event* event = nullptr;
    bool isExternal = false;
};

struct EmptyCommand {};

/// Runs a child graph, or those that a condition chooses.
struct SubgraphCommand {
    enum class Kind { Child, If, While, Switch };

    Kind kind = Kind::Child;
    std::vector<Graph> bodies;
    uint64_t condition = 0; ///< The address of a word, which kernels set.
};

struct Command {
    using Work = std::variant<KernelCommand, CopyCommand, SlicesCommand, FillCommand, AllocateCommand, FreeCommand,
                              HostCommand, LibraryCommand, RecordCommand, WaitCommand, EmptyCommand, SubgraphCommand>;

    Work work;
    launch::CallSite site; ///< Where the host asked for it, if the front knows.
};

/// A copy is a whole one, with the graphs inside it. Nodes keep their numbers, also in copies.
struct Graph {
    struct Node {
        Command command;
        std::vector<size_t> after; ///< Other nodes.
        bool isEnabled = true;
        bool isRemoved = false;
    };

    /// A condition's value at the start of each launch.
    struct Default {
        uint64_t condition = 0;
        uint32_t value = 0;
    };

    std::vector<Node> nodes;
    std::vector<Default> defaults;
    const void* original = nullptr; ///< Of an executable graph, and of each one inside it.
    uint64_t flags = 0;             ///< With which it was made executable.

    /// Each node after those that it waits for. Throws Refusal where they wait in a circle.
    std::vector<size_t> order() const;
    /// Throws as `order` does.
    Graph executable() const;
    /// The first of this graph and those inside it that passes the test, or null.
    Graph* find(const std::function<bool(const Graph&)>& test);
};

/// A graph that streams are adding their commands to, in place of doing them.
struct Capture {
    Graph* graph = nullptr;
    size_t firstNode = 0; ///< Those before it were there already.
    bool ownsGraph = true;
    int origin = 0; ///< The number of the stream that began it.
    uint64_t number = 0;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    std::thread::id thread = std::this_thread::get_id();
    bool isInvalid = false;
};

/// Where a stream or an event stands in a capture.
struct CapturePoint {
    std::shared_ptr<Capture> capture;
    std::vector<size_t> after; ///< The nodes that the next one waits for.
};

struct Stream {
    int number = 0;           ///< On the timeline. The default stream is 0.
    bool joinsDefault = true; ///< It waits for the default stream, and is waited for by it.
    int priority = 0;
    Moment reached;            ///< By its last command.
    sim::ByteRanges unsettled; ///< What that writes, if it is a kernel.
    CapturePoint captured;
    std::vector<std::unique_ptr<Stream>> branches; ///< In which the parallel parts of its graphs run.
};

struct Event {
    bool isTimed = true;
    std::optional<Moment> recorded;
    CapturePoint captured; ///< Where its last record was captured. A stream that waits for it joins that capture.
};

/// What came of a command.
struct Completion {
    timing::TimelineEntry entry;                  ///< Empty where it takes no time, or none is kept.
    const launch::LaunchResult* result = nullptr; ///< Of a kernel. It lasts until the next command.
    std::optional<sim::Finding> unwritten;        ///< Of a copy to the host.
    std::optional<sim::Finding> missingWait;
    std::optional<sim::Finding> mistake; ///< In a library's operands, or in what a kernel has queued.
    bool isReplayed = false;
};

} // namespace atlas::device
