#include "runtime/runtime.h"

#include <utility>

using namespace atlas::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter): NVIDIA's header
// declares them.
cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode) {
    return call([&](Runtime& runtime) {
        Queues::Stream& stream = runtime.queues.stream(handle);
        require(stream.number != 0, cudaErrorStreamCaptureUnsupported);
        require(!stream.capture, cudaErrorIllegalState);
        stream.capture = std::make_shared<Queues::Graph>();
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
    return call([&](Runtime& runtime) {
        const auto captured = std::exchange(runtime.queues.stream(handle).capture, nullptr);
        require(captured != nullptr, cudaErrorIllegalState);
        for (Queues::Stream& joined : runtime.queues.streams) {
            joined.capture = joined.capture == captured ? nullptr : joined.capture;
        }
        for (Queues::Event& event : runtime.queues.events) {
            event.capture = event.capture == captured ? nullptr : event.capture;
        }
        given(graph) = reinterpret_cast<cudaGraph_t>(&runtime.queues.graphs.emplace_back(*captured));
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return call([&](Runtime& runtime) {
        given(status) =
            runtime.queues.stream(stream).capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return call([&](Runtime& runtime) {
        require(nodes == nullptr, cudaErrorNotSupported);
        given(count) = Queues::live(runtime.queues.graphs, graph).size();
    });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long) {
    return call([&](Runtime& runtime) {
        given(instance) = reinterpret_cast<cudaGraphExec_t>(
            &runtime.queues.graphs.emplace_back(Queues::live(runtime.queues.graphs, graph)));
    });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long flags) {
    return cudaGraphInstantiate(instance, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t instance, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* result) {
    return call([&](Runtime& runtime) {
        Queues::live(runtime.queues.graphs, instance) = Queues::live(runtime.queues.graphs, graph);
        given(result) = {};
    });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
    return call([&](Runtime& runtime) {
        // Either may be refused, which must not leave the timeline in a graph.
        const Queues::Graph& graph = Queues::live(runtime.queues.graphs, instance);
        runtime.queues.stream(stream);
        runtime.queues.timeline.setInGraph(true);
        for (const Queues::Work& work : graph) {
            runtime.queues.enqueue(stream, work);
        }
        runtime.queues.timeline.setInGraph(false);
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return call([&](Runtime& runtime) { Queues::destroy(runtime.queues.graphs, graph); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
    return call([&](Runtime& runtime) { Queues::destroy(runtime.queues.graphs, instance); });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
