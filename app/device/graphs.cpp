// How a simulated GPU captures graphs and launches them.

#include "device/simulated_gpu.h"

#include <utility>

namespace atlas::device {

namespace {

/// Whether every captured node leads to one of `ends`.
bool allLeadTo(const Capture& capture, std::vector<size_t> ends) {
    const std::vector<Graph::Node>& nodes = capture.graph->nodes;
    std::vector<bool> leads(nodes.size());
    while (!ends.empty()) {
        const size_t node = ends.back();
        ends.pop_back();
        if (!leads[node]) {
            leads[node] = true;
            std::ranges::copy(nodes[node].after, std::back_inserter(ends));
        }
    }
    return std::all_of(leads.begin() + static_cast<ptrdiff_t>(capture.firstNode), leads.end(), std::identity());
}

} // namespace

Graph& SimulatedGpu::graphAt(const void* handle) {
    if (graphs_.contains(handle)) {
        return graphs_.at(handle);
    }
    for (const auto& outer : graphs_.all()) {
        if (Graph* const inner = outer->find([handle](const Graph& graph) { return &graph == handle; })) {
            return *inner;
        }
    }
    throw Refusal(cudaErrorInvalidValue);
}

void SimulatedGpu::beginCapture(Stream& stream, cudaStreamCaptureMode mode, Graph* into) {
    if (&stream == &defaultStream_) {
        throw Refusal(
            cudaErrorStreamCaptureUnsupported, sim::FindingKind::BadCapture,
            "the default stream cannot be captured. Make a stream with cudaStreamCreate, and launch into that.");
    }
    require(!stream.captured.capture, cudaErrorIllegalState);
    Graph& graph = into ? *into : graphs_.add({});
    captures_.push_back(std::make_shared<Capture>(Capture{.graph = &graph,
                                                          .firstNode = graph.nodes.size(),
                                                          .ownsGraph = !into,
                                                          .origin = stream.number,
                                                          .number = ++capturesBegun_,
                                                          .mode = mode}));
    stream.captured = {captures_.back()};
}

void SimulatedGpu::capture(Stream& stream, const Command& command) {
    CapturePoint& point = stream.captured;
    if (const auto* const wait = std::get_if<WaitCommand>(&command.work);
        wait && !(wait->isExternal && point.capture)) {
        const CapturePoint& other = wait->event->captured;
        require(!wait->event->recorded || other.capture, cudaErrorStreamCaptureIsolation);
        require(&stream != &defaultStream_, cudaErrorStreamCaptureUnsupported);
        if (!point.capture) {
            point = other;
        } else if (other.capture == point.capture) {
            const auto isNew = [&](size_t node) { return std::ranges::count(point.after, node) == 0; };
            std::ranges::copy_if(other.after, std::back_inserter(point.after), isNew);
        }
        return;
    }
    require(!point.capture->isInvalid, cudaErrorStreamCaptureInvalidated);
    if (const auto* const record = std::get_if<RecordCommand>(&command.work); record && !record->isExternal) {
        record->event->captured = point;
        record->event->recorded.reset();
        return;
    }
    std::vector<Graph::Node>& nodes = graphAt(point.capture->graph).nodes;
    nodes.push_back({command, point.after});
    point.after = {nodes.size() - 1};
}

cudaStreamCaptureMode SimulatedGpu::exchangeCaptureMode(cudaStreamCaptureMode mode) {
    return std::exchange(captureModes_[std::this_thread::get_id()], mode);
}

void SimulatedGpu::refuseDuringCapture(const std::string& call, bool waits) {
    for (const std::shared_ptr<Capture>& one : captures_) {
        const bool isOwn = one->thread == std::this_thread::get_id();
        const cudaStreamCaptureMode mode = std::max(one->mode, captureModes_[std::this_thread::get_id()]); // The laxer.
        if (waits || mode == cudaStreamCaptureModeGlobal || (isOwn && mode != cudaStreamCaptureModeRelaxed)) {
            one->isInvalid = true;
            throw Refusal(
                cudaErrorStreamCaptureUnsupported, sim::FindingKind::BadCapture,
                call + " is not allowed while a stream is being captured, since nothing runs then. The capture "
                       "is ruined, and gives no graph: move this before cudaStreamBeginCapture or after its end.");
        }
    }
}

/// The default stream would have to wait for work that is only being captured.
void SimulatedGpu::refuseBesideCapture(const Stream& stream) {
    if (&stream != &defaultStream_ || captures_.empty()) {
        return;
    }
    for (const auto& other : streams_.all()) {
        if (other->joinsDefault && other->captured.capture) {
            other->captured.capture->isInvalid = true;
            throw Refusal(
                cudaErrorStreamCaptureImplicit, sim::FindingKind::BadCapture,
                "this uses the default stream while another is being captured, which ruins the capture. Give it "
                "the captured stream, with the Async form of a copy.");
        }
    }
}

Graph& SimulatedGpu::endCapture(Stream& stream) {
    const CapturePoint end = stream.captured;
    require(end.capture != nullptr, cudaErrorIllegalState);
    require(end.capture->origin == stream.number, cudaErrorStreamCaptureUnmatched);
    std::erase(captures_, end.capture);
    for (const auto& joined : streams_.all()) {
        if (joined->captured.capture == end.capture) {
            joined->captured = {};
        }
    }
    Graph& graph = graphAt(end.capture->graph);
    if (!end.capture->isInvalid && allLeadTo(*end.capture, end.after)) {
        return graph;
    }
    if (end.capture->ownsGraph) {
        graphs_.destroy(&graph);
    }
    require(!end.capture->isInvalid, cudaErrorStreamCaptureInvalidated);
    throw Refusal(cudaErrorStreamCaptureUnjoined, sim::FindingKind::BadCapture,
                  "another stream has joined the capture and has not been waited for, so there is no graph. Record an "
                  "event in it, and give that to cudaStreamWaitEvent in this one.");
}

uint64_t SimulatedGpu::createCondition() {
    sim::Buffer& word = allocations_.memory().allocate(sizeof(uint32_t));
    word.name = "a graph's condition";
    return word.address();
}

uint32_t& SimulatedGpu::conditionAt(uint64_t address) {
    const Rows word = Rows::range(pointerTo(address), sizeof(uint32_t));
    return *reinterpret_cast<uint32_t*>(allocations_.reach(word, "condition"));
}

Completion SimulatedGpu::execute(Stream& stream, const SubgraphCommand& command) {
    using enum SubgraphCommand::Kind;
    if (command.kind == While) {
        while (conditionAt(command.condition) != 0 && fault_ == cudaSuccess) {
            runNodes(stream, command.bodies.front());
        }
        return {};
    }
    size_t chosen = 0;
    if (command.kind == If) {
        chosen = conditionAt(command.condition) != 0 ? 0 : 1;
    } else if (command.kind == Switch) {
        chosen = conditionAt(command.condition);
    }
    if (chosen < command.bodies.size()) {
        runNodes(stream, command.bodies[chosen]);
    }
    return {};
}

void SimulatedGpu::runNode(Stream& stream, const Graph::Node& node) {
    const void* event = nullptr;
    if (const auto* const record = std::get_if<RecordCommand>(&node.command.work)) {
        event = record->event;
    } else if (const auto* const wait = std::get_if<WaitCommand>(&node.command.work)) {
        event = wait->event;
    }
    const bool hasLostEvent = event && !events_.contains(event);
    if (node.isEnabled && !node.isRemoved && !hasLostEvent) {
        submit(stream, node.command);
    }
}

void SimulatedGpu::launchGraph(Stream& stream, const Graph& graph) {
    timeline_.setInGraph(true);
    try {
        runNodes(stream, graph);
    } catch (...) {
        timeline_.setInGraph(false);
        throw;
    }
    timeline_.setInGraph(false);
}

/// A node goes on in the stream of one that it waits for, unless another has done so. Else it gets a branch.
void SimulatedGpu::runNodes(Stream& stream, const Graph& graph) {
    if (stream.captured.capture) { // It becomes a part of that graph.
        for (const size_t number : graph.order()) {
            runNode(stream, graph.nodes[number]);
        }
        return;
    }
    for (const auto& [condition, value] : graph.defaults) {
        conditionAt(condition) = value;
        allocations_.markWritten(Rows::range(pointerTo(condition), sizeof value));
    }
    const Moment start = readyAt(stream);
    std::vector<Moment> ends(graph.nodes.size());
    std::map<size_t, Stream*> freeAfter;
    size_t branches = 0;
    for (const size_t number : graph.order()) {
        const Graph::Node& node = graph.nodes[number];
        Stream* own = freeAfter.empty() ? &stream : nullptr;
        for (const size_t earlier : node.after) {
            if (!own && freeAfter.contains(earlier)) {
                own = freeAfter.extract(earlier).mapped();
            }
        }
        if (!own) {
            if (branches == stream.branches.size()) {
                stream.branches.push_back(std::make_unique<Stream>(Stream{++streamsMade_, false}));
            }
            own = stream.branches[branches++].get();
        }
        hold(*own, start);
        for (const size_t earlier : node.after) {
            hold(*own, ends[earlier]);
        }
        runNode(*own, node);
        freeAfter[number] = own;
        ends[number] = own->reached;
    }
    for (const auto& entry : freeAfter) {
        hold(stream, ends[entry.first]);
    }
}

} // namespace atlas::device
