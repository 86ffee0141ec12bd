// A graph's nodes and edges, apart from what the nodes do.

#include "runtime/runtime.h"

#include <fstream>

using namespace atlas;
using namespace atlas::runtime;

namespace {

using Node = device::Graph::Node;

cudaError_t listNodes(cudaGraph_t graph, cudaGraphNode_t* handles, size_t* count,
                      const std::function<bool(const Node&)>& isWanted) {
    return call([&](Runtime& runtime) {
        const std::vector<Node>& nodes = runtime.gpu.graphAt(graph).nodes;
        std::vector<size_t> numbers;
        for (size_t number = 0; number < nodes.size(); ++number) {
            if (!nodes[number].isRemoved && isWanted(nodes[number])) {
                numbers.push_back(number);
            }
        }
        runtime.graphNodes.list(graph, numbers, handles, count);
    });
}

std::string labelOf(const Node& node) {
    static const Strings names{"kernel", "copy", "set", "host",     "graph", "empty", "wait",
                               "record", "",     "",    "allocate", "free",  "",      "conditional"};
    const auto* const kernel = std::get_if<device::KernelCommand>(&node.command.work);
    return kernel ? kernel->function->name : names.at(typeOfNode(node.command.work));
}

} // namespace

// These are for resources/runtime/adapters.cpp.
extern "C" {

cudaError_t gpuAtlasSetEdges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count,
                             bool adds) {
    return call([&](Runtime& runtime) {
        const std::vector<size_t> starts = runtime.graphNodes.numbersIn(graph, {from, count});
        const std::vector<size_t> ends = runtime.graphNodes.numbersIn(graph, {to, count});
        for (size_t edge = 0; edge < count; ++edge) {
            std::vector<size_t>& after = runtime.gpu.graphAt(graph).nodes[ends[edge]].after;
            const bool isThere = std::ranges::count(after, starts[edge]) > 0;
            require(isThere != adds);
            if (adds) {
                after.push_back(starts[edge]);
            } else {
                std::erase(after, starts[edge]);
            }
        }
    });
}

cudaError_t gpuAtlasGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
    return call([&](Runtime& runtime) {
        const std::vector<Node>& nodes = runtime.gpu.graphAt(graph).nodes;
        std::vector<size_t> starts;
        std::vector<size_t> ends;
        for (size_t number = 0; number < nodes.size(); ++number) {
            std::ranges::copy(nodes[number].after, std::back_inserter(starts));
            ends.resize(starts.size(), number);
        }
        size_t room = given(count);
        runtime.graphNodes.list(graph, starts, from, &room);
        runtime.graphNodes.list(graph, ends, to, count);
    });
}

cudaError_t gpuAtlasGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* handles, size_t* count) {
    return call([&](Runtime& runtime) {
        runtime.graphNodes.list(GraphNodes::nameOf(node).graph, runtime.graphNodes.at(node).after, handles, count);
    });
}

cudaError_t gpuAtlasGetDependents(cudaGraphNode_t node, cudaGraphNode_t* handles, size_t* count) {
    return call([&](Runtime&) {
        const GraphNodes::Name& name = GraphNodes::nameOf(node);
        const auto follows = [&](const Node& other) { return std::ranges::count(other.after, name.number) > 0; };
        require(listNodes(name.graph, handles, count, follows) == cudaSuccess);
    });
}
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NVIDIA's header declares them.

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
    return call([&](Runtime& runtime) {
        require(flags == 0);
        given(graph) = handleOfGraph(runtime.gpu.graphs().add({}));
    });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
    return call(
        [&](Runtime& runtime) { given(clone) = handleOfGraph(runtime.gpu.graphs().add(runtime.gpu.graphAt(graph))); });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t original, cudaGraph_t clone) {
    return call([&](Runtime& runtime) {
        cudaGraphNode_t handle = runtime.graphNodes.handleOf(clone, GraphNodes::nameOf(original).number);
        runtime.graphNodes.at(handle);
        given(found) = handle;
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return listNodes(graph, nodes, count, [](const Node&) { return true; });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return listNodes(graph, nodes, count, [](const Node& node) { return node.after.empty(); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
    return call([&](Runtime& runtime) { given(type) = typeOfNode(runtime.graphNodes.at(node).command.work); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
    return call([&](Runtime& runtime) {
        runtime.graphNodes.at(node) = {.command = {device::EmptyCommand()}, .isRemoved = true};
        const GraphNodes::Name& name = GraphNodes::nameOf(node);
        for (Node& other : runtime.gpu.graphAt(name.graph).nodes) {
            std::erase(other.after, name.number);
        }
    });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t instance, cudaGraphNode_t node, unsigned isEnabled) {
    return call([&](Runtime& runtime) {
        Node& own = runtime.graphNodes.at(node, instance);
        require(instance && typeOfNode(own.command.work) <= cudaGraphNodeTypeMemset);
        own.isEnabled = isEnabled != 0;
    });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t instance, cudaGraphNode_t node, unsigned* isEnabled) {
    return call([&](Runtime& runtime) { given(isEnabled) = runtime.graphNodes.at(node, instance).isEnabled ? 1 : 0; });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned) {
    return call([&](Runtime& runtime) {
        const std::vector<Node>& nodes = runtime.gpu.graphAt(graph).nodes;
        std::ofstream file(&given(path));
        file << "digraph dot {\n";
        for (size_t number = 0; number < nodes.size(); ++number) {
            if (!nodes[number].isRemoved) {
                file << "  " << number << " [label=\"" << labelOf(nodes[number]) << "\"];\n";
            }
            for (const size_t earlier : nodes[number].after) {
                file << "  " << earlier << " -> " << number << ";\n";
            }
        }
        file << "}\n" << std::flush;
        require(file.good(), cudaErrorOperatingSystem);
    });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
