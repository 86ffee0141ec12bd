#include "runtime/graph_nodes.h"

namespace atlas::runtime {
namespace {

struct NodeTypes {
    cudaGraphNodeType operator()(const device::KernelCommand&) const { return cudaGraphNodeTypeKernel; }
    cudaGraphNodeType operator()(const device::LibraryCommand&) const { return cudaGraphNodeTypeKernel; }
    cudaGraphNodeType operator()(const device::CopyCommand&) const { return cudaGraphNodeTypeMemcpy; }
    cudaGraphNodeType operator()(const device::SlicesCommand&) const { return cudaGraphNodeTypeMemcpy; }
    cudaGraphNodeType operator()(const device::FillCommand&) const { return cudaGraphNodeTypeMemset; }
    cudaGraphNodeType operator()(const device::AllocateCommand&) const { return cudaGraphNodeTypeMemAlloc; }
    cudaGraphNodeType operator()(const device::FreeCommand&) const { return cudaGraphNodeTypeMemFree; }
    cudaGraphNodeType operator()(const device::HostCommand&) const { return cudaGraphNodeTypeHost; }
    cudaGraphNodeType operator()(const device::RecordCommand&) const { return cudaGraphNodeTypeEventRecord; }
    cudaGraphNodeType operator()(const device::WaitCommand&) const { return cudaGraphNodeTypeWaitEvent; }
    cudaGraphNodeType operator()(const device::EmptyCommand&) const { return cudaGraphNodeTypeEmpty; }
    cudaGraphNodeType operator()(const device::SubgraphCommand& command) const {
        const bool isChild = command.kind == device::SubgraphCommand::Kind::Child;
        return isChild ? cudaGraphNodeTypeGraph : cudaGraphNodeTypeConditional;
    }
};

} // namespace

cudaGraphNodeType typeOfNode(const device::Command::Work& work) {
    return std::visit(NodeTypes(), work);
}

cudaGraphNode_t GraphNodes::handleOf(cudaGraph_t graph, size_t number) {
    Name& name = names_.try_emplace({graph, number}, Name{graph, number}).first->second;
    return reinterpret_cast<cudaGraphNode_t>(&name);
}

GraphNodes::Name& GraphNodes::nameOf(cudaGraphNode_t handle) {
    device::require(handle != nullptr);
    return *reinterpret_cast<Name*>(handle);
}

std::vector<size_t> GraphNodes::numbersIn(cudaGraph_t graph, std::span<const cudaGraphNode_t> handles) {
    std::vector<size_t> numbers;
    for (cudaGraphNode_t handle : handles) {
        device::require(nameOf(handle).graph == graph);
        at(handle);
        numbers.push_back(nameOf(handle).number);
    }
    return numbers;
}

device::Graph::Node& GraphNodes::at(cudaGraphNode_t handle, cudaGraphExec_t instance) {
    const Name& name = nameOf(handle);
    device::Graph* graph = nullptr;
    if (instance) {
        graph = gpu_.graphs().at(instance).find([&](const device::Graph& one) { return one.original == name.graph; });
    } else {
        graph = &gpu_.graphAt(name.graph);
    }
    device::require(graph && name.number < graph->nodes.size() && !graph->nodes[name.number].isRemoved);
    return graph->nodes[name.number];
}

void GraphNodes::list(cudaGraph_t graph, std::span<const size_t> numbers, cudaGraphNode_t* handles, size_t* count) {
    device::require(count != nullptr);
    if (!handles) {
        *count = numbers.size();
        return;
    }
    for (size_t place = 0; place < *count; ++place) {
        handles[place] = place < numbers.size() ? handleOf(graph, numbers[place]) : nullptr;
    }
    *count = std::min(*count, numbers.size());
}

} // namespace atlas::runtime
