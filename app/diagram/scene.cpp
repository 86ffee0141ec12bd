#include "diagram/scene.h"

#include "diagram/layout.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/suggestions.h"

#include <algorithm>
#include <cmath>

namespace atlas::diagram {
namespace {

double bounded(const Formula& formula, const Scope& scope, double least, double most) {
    const double value = formula.evaluate(scope);
    if (std::isnan(value) || value < least || value > most) {
        throw InputError(formula.where, "'" + formula.text + "' gives " + formatNumber(value) + ", outside " +
                                            formatNumber(least) + " to " + formatNumber(most));
    }
    return value;
}

Role roleOf(const Part& part, const Scope& scope) {
    const std::string name(trimmed(part.role.expand(scope)));
    return oneOf<Role>("role", name.empty() ? "none" : name, roleNames(), part.role.where);
}

/// Turns parts into nodes: conditions, repeats and formulas.
class Expander {
public:
    Expander(const Diagram& diagram, const Run* run) : diagram_(diagram), run_(run) {}

    void addCopies(const std::string& name, const Scope& outer, Node& parent, int depth) {
        const Part& part = diagram_.parts.at(name);
        if (!part.when.holds(outer)) {
            return;
        }
        const auto copies = static_cast<int>(bounded(part.repeat, outer, 0, limits::diagramParts));
        nodeCount_ += copies;
        if (nodeCount_ > limits::diagramParts || depth > limits::diagramDepth) {
            throw InputError(part.where,
                             depth > limits::diagramDepth
                                 ? "parts are nested more than " + formatNumber(limits::diagramDepth) +
                                       " deep; does one contain itself?"
                                 : "the diagram has more than " + formatNumber(limits::diagramParts) + " parts");
        }
        for (int copy = 0; copy < copies; ++copy) {
            Scope scope(&outer);
            if (!part.index.empty()) {
                scope.set(part.index, static_cast<double>(copy));
            }
            part.values.addTo(scope);
            Node node = describe(part, scope);
            node.key = parent.key + "/" + name + "#" + std::to_string(copy);
            node.framesAround = parent.framesAround + (parent.role == Role::Frame ? 1 : 0);
            for (const std::string& child : part.children) {
                addCopies(child, scope, node, depth + 1);
            }
            parent.children.push_back(std::move(node));
        }
    }

private:
    Node describe(const Part& part, const Scope& scope) {
        Node node{.part = &part,
                  .ordinal = ordinals_[part.name]++,
                  .role = roleOf(part, scope),
                  .label = part.label.expand(scope),
                  .detail = part.detail.expand(scope),
                  .term = part.term.expand(scope),
                  .summary = oneLine(part.summary.expand(scope)),
                  .schematic = part.schematic.holds(scope),
                  .strong = part.strong.holds(scope),
                  .columns = static_cast<int>(bounded(part.columns, scope, 1, 256)),
                  .grow = bounded(part.grow, scope, 0, 1e6),
                  .fixedWidth = bounded(part.width, scope, 0, 2000),
                  .leastHeight = bounded(part.height, scope, 0, 2000)};
        for (const auto& [x, y] : part.points) {
            node.points.push_back({bounded(x, scope, -0.001, 1.001), bounded(y, scope, -0.001, 1.001)});
        }
        if (run_) {
            // Every copy of a part did the same, so only the first spells it out.
            node.runLabel = node.ordinal == 0 ? part.runLabel.expand(scope) : "";
            node.runLoad = std::min(part.runLoad.evaluate(scope), 1.0);
            node.isBottleneck = contains(part.bottlenecks, run_->bottleneck);
        }
        return node;
    }

    const Diagram& diagram_;
    const Run* run_;
    std::map<std::string, int> ordinals_;
    int nodeCount_ = 0;
};

template <typename SomeNode, typename Visit>
void forEachNode(SomeNode& node, const Visit& visit) {
    visit(node);
    for (SomeNode& child : node.children) {
        forEachNode(child, visit);
    }
}

void markDifferences(Node& node, const std::map<std::string, const Node*>& others) {
    const auto other = others.find(node.key);
    const bool isDrawn = node.role != Role::None || !node.label.empty() || !node.detail.empty();
    if (other == others.end() && isDrawn) {
        node.differs = true; // Which says it for everything inside.
        return;
    }
    node.differs = other != others.end() && (other->second->label != node.label ||
                                             other->second->detail != node.detail || other->second->role != node.role);
    for (Node& child : node.children) {
        markDifferences(child, others);
    }
}

} // namespace

Scene::Scene(const Diagram& description, const hardware::Device& device, double width, const Settings& settings,
             const Run* run)
    : diagram(&description), deviceName(device.name()) {
    run = description.showsRuns() ? run : nullptr;
    Scope scope(&device.scope());
    scope.set("width", width);
    description.parameters.addTo(scope, settings);
    if (run) {
        runTitle = run->title;
        for (const auto& [name, value] : run->figures) {
            scope.set(name, value);
        }
    }
    description.values.addTo(scope);
    caption = oneLine(description.caption.expand(scope));
    for (const auto& [role, text] : description.legend) {
        if (std::string meaning = text.expand(scope); !meaning.empty()) {
            legend.emplace_back(role, std::move(meaning));
        }
    }
    Node holder;
    Expander(description, run).addCopies(description.root, scope, holder, 0);
    if (holder.children.size() != 1) {
        throw InputError(description.parts.at(description.root).where, "the root must be drawn exactly once");
    }
    root = std::move(holder.children.front());
    layOut(root, width);
}

std::vector<const Node*> Scene::nodes() const {
    std::vector<const Node*> all;
    forEachNode(root, [&](const Node& node) { all.push_back(&node); });
    return all;
}

Strings Scene::terms() const {
    Strings all;
    for (const Node* node : nodes()) {
        if (!node->term.empty()) {
            appendOnce(all, node->term);
        }
    }
    return all;
}

std::vector<Scene> scenesOf(const Diagram& diagram, const std::vector<hardware::Device>& devices, double width,
                            const Settings& settings, const Run* run) {
    std::vector<Scene> scenes;
    scenes.reserve(devices.size());
    for (const hardware::Device& device : devices) {
        scenes.emplace_back(diagram, device, width, settings, run);
    }
    for (size_t side = 0; side < 2 && scenes.size() == 2; ++side) {
        std::map<std::string, const Node*> others;
        for (const Node* node : scenes[1 - side].nodes()) {
            others[node->key] = node;
        }
        markDifferences(scenes[side].root, others);
    }
    return scenes;
}

} // namespace atlas::diagram
