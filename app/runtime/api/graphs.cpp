// Capturing graphs, and launching them.

#include "runtime/runtime.h"

using namespace atlas;
using namespace atlas::runtime;

namespace {

/// Keeps what belongs to the executable graph. False, and it is then of no use, where the shapes differ.
bool takeOver(device::Graph& fresh, const device::Graph& old, cudaGraphExecUpdateResult& result) {
    fresh.original = old.original;
    fresh.flags = old.flags;
    result = cudaGraphExecUpdateErrorTopologyChanged;
    if (!std::ranges::equal(fresh.nodes, old.nodes, {}, &device::Graph::Node::after, &device::Graph::Node::after)) {
        return false;
    }
    for (size_t number = 0; number < fresh.nodes.size(); ++number) {
        device::Command::Work& work = fresh.nodes[number].command.work;
        const device::Command::Work& oldWork = old.nodes[number].command.work;
        fresh.nodes[number].isEnabled = old.nodes[number].isEnabled;
        if (typeOfNode(work) != typeOfNode(oldWork)) {
            result = cudaGraphExecUpdateErrorNodeTypeChanged;
            return false;
        }
        const auto takeOverBody = [&](device::Graph& body, const device::Graph& oldBody) {
            return takeOver(body, oldBody, result);
        };
        auto* const subgraph = std::get_if<device::SubgraphCommand>(&work);
        if (subgraph &&
            !std::ranges::equal(subgraph->bodies, std::get<device::SubgraphCommand>(oldWork).bodies, takeOverBody)) {
            return false;
        }
    }
    return true;
}

} // namespace

// These two are for resources/runtime/adapters.cpp.
extern "C" cudaError_t gpuAtlasGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                              unsigned long long* id, cudaGraph_t* graph, const cudaGraphNode_t** ends,
                                              size_t* count) {
    return call([&](Runtime& runtime) {
        require(cudaStreamIsCapturing(stream, status) == cudaSuccess);
        if (*status != cudaStreamCaptureStatusActive) {
            return;
        }
        const auto& [capture, after] = runtime.stream(stream).captured;
        std::vector<cudaGraphNode_t>& lent = runtime.graphNodes.captureEnds;
        lent.clear();
        for (const size_t number : after) {
            lent.push_back(runtime.graphNodes.handleOf(handleOfGraph(*capture->graph), number));
        }
        giveIfWanted(id, capture->number);
        giveIfWanted(graph, handleOfGraph(*capture->graph));
        giveIfWanted(ends, lent.data());
        giveIfWanted(count, lent.size());
    });
}

extern "C" cudaError_t gpuAtlasSetCaptureEnds(cudaStream_t stream, const cudaGraphNode_t* ends, size_t count,
                                              unsigned flags) {
    return call([&](Runtime& runtime) {
        auto& [capture, after] = runtime.stream(stream).captured;
        require(capture != nullptr, cudaErrorIllegalState);
        const std::vector<size_t> numbers = runtime.graphNodes.numbersIn(handleOfGraph(*capture->graph), {ends, count});
        if (flags == cudaStreamSetCaptureDependencies) {
            after.clear();
        }
        std::ranges::copy(numbers, std::back_inserter(after));
    });
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter): NVIDIA's header
// declares them.
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    return call([&](Runtime& runtime) { runtime.gpu.beginCapture(runtime.stream(stream), mode); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData*, size_t count, cudaStreamCaptureMode mode) {
    return call([&](Runtime& runtime) {
        const std::vector<size_t> numbers = runtime.graphNodes.numbersIn(graph, {after, count});
        runtime.gpu.beginCapture(runtime.stream(stream), mode, &runtime.gpu.graphAt(graph));
        runtime.stream(stream).captured.after = numbers;
    });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    return ask([&](Runtime& runtime) { *mode = runtime.gpu.exchangeCaptureMode(given(mode)); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    return call([&](Runtime& runtime) {
        giveIfWanted(graph, nullptr);
        giveIfWanted(graph, handleOfGraph(runtime.gpu.endCapture(runtime.stream(stream))));
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return call([&](Runtime& runtime) {
        given(status) = cudaStreamCaptureStatusNone;
        if (const auto& capture = runtime.stream(stream).captured.capture) {
            *status = capture->isInvalid ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
        }
    });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long flags) {
    return call([&](Runtime& runtime) {
        require(instance != nullptr);
        device::Graph& made = runtime.gpu.graphs().add(runtime.gpu.graphAt(graph).executable());
        made.flags = flags;
        *instance = reinterpret_cast<cudaGraphExec_t>(&made);
    });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* instance, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
    return call([&](Runtime&) {
        const cudaError_t code = cudaGraphInstantiate(instance, graph, given(parameters).flags);
        parameters->errNode_out = nullptr;
        parameters->result_out = code == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
        requireSuccess(code);
    });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t instance, unsigned long long* flags) {
    return call([&](Runtime& runtime) {
        given(flags) = runtime.gpu.graphs().at(instance).flags & ~uint64_t{cudaGraphInstantiateFlagUpload};
    });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long flags) {
    return cudaGraphInstantiate(instance, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t instance, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* result) {
    return call([&](Runtime& runtime) {
        device::Graph& present = runtime.gpu.graphs().at(instance);
        device::Graph wanted = runtime.gpu.graphAt(graph);
        given(result) = {};
        require(takeOver(wanted, present, result->result), cudaErrorGraphExecUpdateFailure);
        result->result = cudaGraphExecUpdateSuccess;
        present = std::move(wanted);
    });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
    return call([&](Runtime& runtime) { runtime.launchGraph(stream, runtime.gpu.graphs().at(instance)); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return call([&](Runtime& runtime) { runtime.gpu.graphs().destroy(graph); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
    return call([&](Runtime& runtime) { runtime.gpu.graphs().destroy(instance); });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
