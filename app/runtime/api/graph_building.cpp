// Adding a graph's nodes, and changing what they do.

#include "runtime/runtime.h"

using namespace atlas;
using namespace atlas::runtime;

namespace {

using device::Rows;
using Work = device::Command::Work;
/// A node's work, which can be made only inside a call.
using Recipe = std::function<Work(Runtime&)>;

/// Each kind of parameters has a second version, with the same fields and more.
template <typename Parameters>
Recipe kernelNode(const Parameters* parameters, bool isCooperative = false) {
    return [=](Runtime& runtime) {
        const Parameters& own = given(parameters);
        const Configuration configuration{.grid = dim3(own.gridDim),
                                          .block = dim3(own.blockDim),
                                          .sharedBytes = own.sharedMemBytes,
                                          .isCooperative = isCooperative};
        try {
            return runtime.commandFor(own.func, configuration, own.kernelParams);
        } catch (const sim::LaunchRefused& refusal) {
            throw device::Refusal(cudaErrorInvalidValue, refusal.kind(), refusal.message());
        }
    };
}

template <typename Parameters>
Recipe fillNode(const Parameters* parameters) {
    return [=](Runtime& runtime) {
        const Parameters& own = given(parameters);
        require(own.elementSize == 1 || own.elementSize == 2 || own.elementSize == 4);
        const size_t width = own.width * own.elementSize;
        const Rows rows{own.dst, own.height > 1 ? own.pitch : width, width, own.height};
        runtime.gpu.allocations().checkFill(rows);
        return device::FillCommand{rows, static_cast<int>(own.value), own.elementSize};
    };
}

template <typename Parameters>
Recipe hostNode(const Parameters* parameters) {
    return [=](Runtime&) {
        const cudaHostNodeParams own{given(parameters).fn, parameters->userData};
        return device::HostCommand{[own] { own.fn(own.userData); }, own};
    };
}

template <typename Parameters>
Recipe allocatingNode(Parameters* parameters) {
    return [=](Runtime& runtime) {
        auto command = runtime.gpu.pools().allocateForGraph(given(parameters).bytesize, madeHere("allocation"));
        parameters->dptr = command.memory.get();
        return command;
    };
}

Recipe freeingNode(void* pointer) {
    return [=](Runtime& runtime) {
        require(runtime.gpu.allocations().typeOf(pointer) == cudaMemoryTypeDevice);
        return device::FreeCommand{pointer};
    };
}

Recipe copyNode(const cudaMemcpy3DParms* parameters) {
    return [=](Runtime& runtime) { return runtime.slicesOf(given(parameters)); };
}

Recipe copyNode(const void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return [=](Runtime& runtime) {
        return runtime.gpu.copyBetween(Rows::range(to, bytes), Rows::range(from, bytes), kind);
    };
}

Recipe copyNodeToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return [=](Runtime& runtime) {
        return copyNode(runtime.symbols.addressOf(symbol, offset), from, bytes, kind)(runtime);
    };
}

Recipe copyNodeFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return
        [=](Runtime& runtime) { return copyNode(to, runtime.symbols.addressOf(symbol, offset), bytes, kind)(runtime); };
}

Recipe recordNode(cudaEvent_t event) {
    return [=](Runtime& runtime) { return device::RecordCommand{&runtime.event(event), true}; };
}

Recipe waitNode(cudaEvent_t event) {
    return [=](Runtime& runtime) { return device::WaitCommand{&runtime.event(event), true}; };
}

Recipe childNode(cudaGraph_t child) {
    return [=](Runtime& runtime) { return device::SubgraphCommand{.bodies = {runtime.gpu.graphAt(child)}}; };
}

Recipe conditionalNode(const cudaConditionalNodeParams& parameters) {
    return [=](Runtime& runtime) {
        using enum device::SubgraphCommand::Kind;
        constexpr std::array kinds{If, While, Switch};
        require(parameters.type < kinds.size() && parameters.size > 0 &&
                runtime.gpu.allocations().holds(parameters.handle));
        const auto kind = kinds[parameters.type];
        require(kind == Switch || parameters.size <= (kind == If ? 2U : 1U));
        return device::SubgraphCommand{kind, std::vector<device::Graph>(parameters.size), parameters.handle};
    };
}

Recipe anyNode(cudaGraphNodeParams& parameters) {
    switch (parameters.type) {
    case cudaGraphNodeTypeKernel:
        return kernelNode(&parameters.kernel);
    case cudaGraphNodeTypeMemcpy:
        return copyNode(&parameters.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
        return fillNode(&parameters.memset);
    case cudaGraphNodeTypeHost:
        return hostNode(&parameters.host);
    case cudaGraphNodeTypeGraph:
        return childNode(parameters.graph.graph);
    case cudaGraphNodeTypeEmpty:
        return [](Runtime&) { return device::EmptyCommand(); };
    case cudaGraphNodeTypeWaitEvent:
        return waitNode(parameters.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
        return recordNode(parameters.eventRecord.event);
    case cudaGraphNodeTypeMemAlloc:
        return allocatingNode(&parameters.alloc);
    case cudaGraphNodeTypeMemFree:
        return freeingNode(parameters.free.dptr);
    case cudaGraphNodeTypeConditional:
        return conditionalNode(parameters.conditional);
    default:
        throw device::Refusal(cudaErrorNotSupported, sim::FindingKind::Unsupported,
                              "the simulator has no graph nodes for external semaphores.");
    }
}

void addNodeIn(Runtime& runtime, cudaGraphNode_t* made, cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
               const Recipe& recipe) {
    std::vector<device::Graph::Node>& nodes = runtime.gpu.graphAt(graph).nodes;
    require(made != nullptr);
    std::vector<size_t> numbers = runtime.graphNodes.numbersIn(graph, after);
    nodes.push_back({{recipe(runtime), callSiteHere()}, std::move(numbers)});
    *made = runtime.graphNodes.handleOf(graph, nodes.size() - 1);
}

cudaError_t addNode(cudaGraphNode_t* made, cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
                    const Recipe& recipe) {
    return call([&](Runtime& runtime) { addNodeIn(runtime, made, graph, after, recipe); });
}

/// With no `instance`, in the node's own graph. The work must be of the kind that it was.
void changeNodeIn(Runtime& runtime, cudaGraphExec_t instance, cudaGraphNode_t node, const Recipe& recipe) {
    Work& present = runtime.graphNodes.at(node, instance).command.work;
    Work wanted = recipe(runtime);
    require(typeOfNode(wanted) == typeOfNode(present));
    auto* const fresh = std::get_if<device::KernelCommand>(&wanted);
    const auto* const old = std::get_if<device::KernelCommand>(&present);
    if (fresh && old) { // A node's attributes are not among its parameters.
        fresh->launch.workspace = std::max(fresh->launch.workspace, old->launch.workspace);
        fresh->launch.cluster = old->launch.cluster;
    }
    present = std::move(wanted);
}

cudaError_t changeNode(cudaGraphExec_t instance, cudaGraphNode_t node, const Recipe& recipe) {
    return call([&](Runtime& runtime) { changeNodeIn(runtime, instance, node, recipe); });
}

} // namespace

/// For resources/runtime/adapters.cpp.
extern "C" cudaError_t gpuAtlasAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraphNodeParams* parameters) {
    return call([&](Runtime& runtime) {
        addNodeIn(runtime, node, graph, {after, count}, anyNode(given(parameters)));
        if (parameters->type == cudaGraphNodeTypeConditional) {
            auto& command = std::get<device::SubgraphCommand>(runtime.graphNodes.at(*node).command.work);
            std::vector<cudaGraph_t>& lent = GraphNodes::nameOf(*node).bodies;
            lent.resize(command.bodies.size());
            std::ranges::transform(command.bodies, lent.begin(), handleOfGraph);
            parameters->conditional.phGraph_out = lent.data();
        }
    });
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NVIDIA's header declares them.

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph, unsigned value,
                                             unsigned flags) {
    return call([&](Runtime& runtime) {
        device::Graph& own = runtime.gpu.graphAt(graph);
        given(handle) = runtime.gpu.createCondition();
        if (flags == cudaGraphCondAssignDefault) {
            own.defaults.push_back({*handle, value});
        }
    });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
    return addNode(node, graph, {after, count}, [](Runtime&) { return device::EmptyCommand(); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* parameters) {
    return addNode(node, graph, {after, count}, kernelNode(parameters));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* parameters) {
    return changeNode(nullptr, node, kernelNode(parameters));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
    return changeNode(instance, node, kernelNode(parameters));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
    return addNode(node, graph, {after, count}, copyNode(parameters));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* parameters) {
    return changeNode(nullptr, node, copyNode(parameters));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
    return changeNode(instance, node, copyNode(parameters));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return addNode(node, graph, {after, count}, copyNode(to, from, bytes, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes,
                                           cudaMemcpyKind kind) {
    return changeNode(nullptr, node, copyNode(to, from, bytes, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t instance, cudaGraphNode_t node, void* to,
                                               const void* from, size_t bytes, cudaMemcpyKind kind) {
    return changeNode(instance, node, copyNode(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                           size_t count, const void* symbol, const void* from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
    return addNode(node, graph, {after, count}, copyNodeToSymbol(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* from,
                                                 size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return changeNode(nullptr, node, copyNodeToSymbol(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t instance, cudaGraphNode_t node, const void* symbol,
                                                     const void* from, size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
    return changeNode(instance, node, copyNodeToSymbol(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                             size_t count, void* to, const void* symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
    return addNode(node, graph, {after, count}, copyNodeFromSymbol(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol, size_t bytes,
                                                   size_t offset, cudaMemcpyKind kind) {
    return changeNode(nullptr, node, copyNodeFromSymbol(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t instance, cudaGraphNode_t node, void* to,
                                                       const void* symbol, size_t bytes, size_t offset,
                                                       cudaMemcpyKind kind) {
    return changeNode(instance, node, copyNodeFromSymbol(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* parameters) {
    return addNode(node, graph, {after, count}, fillNode(parameters));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
    return changeNode(nullptr, node, fillNode(parameters));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
    return changeNode(instance, node, fillNode(parameters));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* parameters) {
    return addNode(node, graph, {after, count}, hostNode(parameters));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
    return changeNode(nullptr, node, hostNode(parameters));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
    return changeNode(instance, node, hostNode(parameters));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                        size_t count, cudaEvent_t event) {
    return addNode(node, graph, {after, count}, recordNode(event));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
    return changeNode(nullptr, node, recordNode(event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t instance, cudaGraphNode_t node, cudaEvent_t event) {
    return changeNode(instance, node, recordNode(event));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                      size_t count, cudaEvent_t event) {
    return addNode(node, graph, {after, count}, waitNode(event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
    return changeNode(nullptr, node, waitNode(event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t instance, cudaGraphNode_t node, cudaEvent_t event) {
    return changeNode(instance, node, waitNode(event));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
    return addNode(node, graph, {after, count}, childNode(child));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node, cudaGraph_t child) {
    return changeNode(instance, node, childNode(child));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* parameters) {
    return addNode(node, graph, {after, count}, allocatingNode(parameters));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* pointer) {
    return addNode(node, graph, {after, count}, freeingNode(pointer));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
    return call([&](Runtime& runtime) { changeNodeIn(runtime, instance, node, anyNode(given(parameters))); });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
    return cudaGraphExecNodeSetParams(nullptr, node, parameters);
}

/// Of the attributes, only the cooperative launch changes what the kernel may do.
cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
    return call([&](Runtime& runtime) {
        cudaKernelNodeParams parameters{};
        require(cudaGraphKernelNodeGetParams(node, &parameters) == cudaSuccess);
        if (attribute == cudaLaunchAttributeCooperative) {
            changeNodeIn(runtime, nullptr, node, kernelNode(&parameters, given(value).cooperative != 0));
        }
        GraphNodes::nameOf(node).attributes[attribute] = given(value);
    });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
