// Reading back what a graph's nodes do.

#include "runtime/runtime.h"

using namespace atlas;
using namespace atlas::runtime;

namespace {

template <typename Command>
Command& workOf(Runtime& runtime, cudaGraphNode_t node) {
    return given(std::get_if<Command>(&runtime.graphNodes.at(node).command.work));
}

dim3 asDim3(const sim::Dim3& size) {
    return {size.x, size.y, size.z};
}

cudaPitchedPtr pitchedPointerOf(const device::Rows& rows) {
    return {const_cast<void*>(rows.start), rows.pitch, rows.width, rows.height};
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NVIDIA's header declares them.

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
    return call([&](Runtime& runtime) {
        auto& [function, launch] = workOf<device::KernelCommand>(runtime, node);
        std::vector<void*>& lent = GraphNodes::nameOf(node).arguments;
        lent.resize(launch.arguments.size());
        std::ranges::transform(launch.arguments, lent.begin(), [](sim::Bytes& bytes) { return bytes.data(); });
        given(parameters) = {.func = const_cast<void*>(runtime.symbols.stubOf(*function)),
                             .gridDim = asDim3(launch.grid),
                             .blockDim = asDim3(launch.block),
                             .sharedMemBytes = launch.dynamicSharedBytes,
                             .kernelParams = lent.data()};
    });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value) {
    return call([&](Runtime& runtime) {
        const sim::Launch& launch = workOf<device::KernelCommand>(runtime, node).launch;
        given(value) = GraphNodes::nameOf(node).attributes[attribute];
        if (attribute == cudaLaunchAttributeCooperative) {
            value->cooperative = launch.workspace != 0 ? 1 : 0;
        }
    });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
    return call([&](Runtime& runtime) {
        if (const auto* const slices = std::get_if<device::SlicesCommand>(&runtime.graphNodes.at(node).command.work)) {
            given(parameters) = slices->parameters;
            return;
        }
        const auto& copy = workOf<device::CopyCommand>(runtime, node);
        given(parameters) = {.srcPtr = pitchedPointerOf(copy.from),
                             .dstPtr = pitchedPointerOf(copy.to),
                             .extent = {copy.to.width, copy.to.height, 1},
                             .kind = copy.direction};
    });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
    return call([&](Runtime& runtime) {
        const auto& [rows, value, valueBytes] = workOf<device::FillCommand>(runtime, node);
        given(parameters) = {.dst = const_cast<void*>(rows.start),
                             .pitch = rows.pitch,
                             .value = static_cast<unsigned>(value),
                             .elementSize = static_cast<unsigned>(valueBytes),
                             .width = rows.width / valueBytes,
                             .height = rows.height};
    });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
    return call([&](Runtime& runtime) { given(parameters) = workOf<device::HostCommand>(runtime, node).parameters; });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* parameters) {
    return call([&](Runtime& runtime) {
        const auto& [memory, bytes] = workOf<device::AllocateCommand>(runtime, node);
        given(parameters) = {.bytesize = bytes, .dptr = memory.get()};
        parameters->poolProps.allocType = cudaMemAllocationTypePinned;
        parameters->poolProps.location.type = cudaMemLocationTypeDevice;
    });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
    return call([&](Runtime& runtime) {
        given(static_cast<void**>(pointer)) = workOf<device::FreeCommand>(runtime, node).pointer;
    });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
    return call([&](Runtime& runtime) {
        given(event) = reinterpret_cast<cudaEvent_t>(workOf<device::RecordCommand>(runtime, node).event);
    });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
    return call([&](Runtime& runtime) {
        const device::Event* const awaited = workOf<device::WaitCommand>(runtime, node).event;
        given(event) = reinterpret_cast<cudaEvent_t>(const_cast<device::Event*>(awaited));
    });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* graph) {
    return call([&](Runtime& runtime) {
        auto& command = workOf<device::SubgraphCommand>(runtime, node);
        require(command.kind == device::SubgraphCommand::Kind::Child);
        given(graph) = handleOfGraph(command.bodies.front());
    });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
