#pragma once

#include "device/simulated_gpu.h"

namespace atlas::runtime {

/// The handles by which a program knows the nodes of its graphs. Everything throws Refusal.
class GraphNodes {
public:
    /// What a handle stands for, and the arrays that the program has been lent for it.
    struct Name {
        cudaGraph_t graph = nullptr;
        size_t number = 0;
        std::vector<void*> arguments;
        std::vector<cudaGraph_t> bodies;
        std::map<cudaKernelNodeAttrID, cudaKernelNodeAttrValue> attributes;
    };

    explicit GraphNodes(device::SimulatedGpu& gpu) : gpu_(gpu) {}

    cudaGraphNode_t handleOf(cudaGraph_t graph, size_t number);
    static Name& nameOf(cudaGraphNode_t handle);
    /// The nodes must be that graph's.
    std::vector<size_t> numbersIn(cudaGraph_t graph, std::span<const cudaGraphNode_t> handles);
    /// With an `instance`, its copy of the node.
    device::Graph::Node& at(cudaGraphNode_t handle, cudaGraphExec_t instance = nullptr);
    /// Fills a program's array as the functions that list nodes do. With no array it gives only the count.
    void list(cudaGraph_t graph, std::span<const size_t> numbers, cudaGraphNode_t* handles, size_t* count);

    /// What cudaStreamGetCaptureInfo last lent.
    std::vector<cudaGraphNode_t> captureEnds;

private:
    device::SimulatedGpu& gpu_;
    std::map<std::pair<cudaGraph_t, size_t>, Name> names_;
};

cudaGraphNodeType typeOfNode(const device::Command::Work& work);

inline cudaGraph_t handleOfGraph(device::Graph& graph) {
    return reinterpret_cast<cudaGraph_t>(&graph);
}

} // namespace atlas::runtime
