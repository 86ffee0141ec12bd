#include "device/command.h"

namespace atlas::device {

// A graph inside another is known by its address, which must survive the growth of the outer one.
static_assert(std::is_nothrow_move_constructible_v<Graph::Node>);

std::vector<size_t> Graph::order() const {
    std::vector<size_t> waitsFor(nodes.size());
    std::vector<std::vector<size_t>> followers(nodes.size());
    std::set<size_t> ready;
    for (size_t node = 0; node < nodes.size(); ++node) {
        waitsFor[node] = nodes[node].after.size();
        for (const size_t earlier : nodes[node].after) {
            followers[earlier].push_back(node);
        }
        if (waitsFor[node] == 0) {
            ready.insert(node);
        }
    }
    std::vector<size_t> sorted;
    while (!ready.empty()) {
        sorted.push_back(ready.extract(ready.begin()).value());
        for (const size_t follower : followers[sorted.back()]) {
            if (--waitsFor[follower] == 0) {
                ready.insert(follower);
            }
        }
    }
    require(sorted.size() == nodes.size());
    return sorted;
}

Graph Graph::executable() const {
    order();
    Graph copy = *this;
    copy.original = this;
    for (size_t number = 0; number < nodes.size(); ++number) {
        if (const auto* const subgraph = std::get_if<SubgraphCommand>(&nodes[number].command.work)) {
            std::vector<Graph>& bodies = std::get<SubgraphCommand>(copy.nodes[number].command.work).bodies;
            std::ranges::transform(subgraph->bodies, bodies.begin(), &Graph::executable);
        }
    }
    return copy;
}

Graph* Graph::find(const std::function<bool(const Graph&)>& test) {
    if (test(*this)) {
        return this;
    }
    for (Node& node : nodes) {
        auto* const subgraph = std::get_if<SubgraphCommand>(&node.command.work);
        for (Graph& body : subgraph ? std::span(subgraph->bodies) : std::span<Graph>()) {
            if (Graph* const found = body.find(test)) {
                return found;
            }
        }
    }
    return nullptr;
}

} // namespace atlas::device
