#include "diagram/diagram.h"

#include "support/suggestions.h"
#include "support/toml.h"

#include <algorithm>

namespace atlas::diagram {
namespace {

constexpr int diagramFormat = 1;

template <typename Enum>
Enum choiceOf(const Toml& table, std::string_view key, const Strings& names) {
    const Toml* field = table.find(key);
    return static_cast<Enum>(field ? field->oneOf(names) : 0);
}

std::optional<double> distanceOf(const Toml& table, std::string_view key) {
    const Toml* field = table.find(key);
    if (field && (field->number() < 0 || field->number() > 200)) {
        field->fail("'" + std::string(key) + "' must be from 0 to 200");
    }
    return field ? std::optional(field->number()) : std::nullopt;
}

Part readPart(const Toml& table, const Strings& partNames) {
    table.allowOnly({"when",    "repeat",   "index",     "values",   "shape",      "role",    "label",
                     "detail",  "align",    "schematic", "strong",   "term",       "summary", "zoom",
                     "layout",  "children", "columns",   "grow",     "width",      "height",  "gap",
                     "padding", "points",   "run_label", "run_load", "bottlenecks"});
    Part part{
        .name = table.key(),
        .where = table.where(),
        .when = Formula::from(table, "when", "1"),
        .repeat = Formula::from(table, "repeat", "1"),
        .index = table.text("index"),
        .values = Definitions(table, "values"),
        .shape = choiceOf<Shape>(
            table, "shape",
            {"box", "text", "down", "up", "up-down", "right", "left", "left-right", "line", "area", "dot"}),
        .role = TextTemplate::from(table, "role"),
        .label = TextTemplate::from(table, "label"),
        .detail = TextTemplate::from(table, "detail"),
        .align = choiceOf<Align>(table, "align", {"centre", "left", "right"}),
        .schematic = Formula::from(table, "schematic", "0"),
        .strong = Formula::from(table, "strong", "0"),
        .term = TextTemplate::from(table, "term"),
        .summary = TextTemplate::from(table, "summary"),
        .zoom = table.text("zoom"),
        .layout = choiceOf<Layout>(table, "layout", {"column", "row", "grid", "canvas"}),
        .children = table.texts("children"),
        .columns = Formula::from(table, "columns", "1"),
        .grow = Formula::from(table, "grow", "1"),
        .width = Formula::from(table, "width", "0"),
        .height = Formula::from(table, "height", "0"),
        .gap = distanceOf(table, "gap"),
        .padding = distanceOf(table, "padding"),
        .runLabel = TextTemplate::from(table, "run_label"),
        .runLoad = Formula::from(table, "run_load", "-1"),
        .bottlenecks = table.texts("bottlenecks"),
    };
    for (const Toml& child : table.items("children")) {
        if (!contains(partNames, child.text())) {
            child.fail(unknownName("part", child.text(), partNames));
        }
    }
    for (const Toml& point : table.items("points")) {
        if (point.items().size() != 2) {
            point.fail("a point is written [x, y]");
        }
        part.points.emplace_back(Formula::from(point.items()[0]), Formula::from(point.items()[1]));
    }
    return part;
}

} // namespace

Diagram readDiagram(const Path& file) {
    const Toml table = Toml::read(file);
    table.requireFormat(diagramFormat);
    table.allowOnly({"format", "title", "short_title", "group", "order", "term", "parent", "caption", "legend",
                     "parameters", "values", "root", "parts"});
    Diagram diagram{.id = file.stem().string(),
                    .where = table["term"].where(),
                    .title = table["title"].text(),
                    .shortTitle = table.text("short_title", table["title"].text()),
                    .group = table.text("group"),
                    .order = table.number("order", 1000),
                    .term = table["term"].text(),
                    .parent = table.text("parent"),
                    .caption = TextTemplate::from(table["caption"]),
                    .parameters = Parameters(table),
                    .values = Definitions(table, "values")};
    table["legend"].allowOnly(roleNames());
    for (const Toml& entry : table["legend"].fields()) {
        const auto role = static_cast<Role>(std::ranges::find(roleNames(), entry.key()) - roleNames().begin());
        diagram.legend.emplace_back(role, TextTemplate::from(entry));
    }
    Strings partNames;
    for (const Toml& part : table["parts"].fields()) {
        partNames.push_back(part.key());
    }
    for (const Toml& part : table["parts"].fields()) {
        diagram.parts[part.key()] = readPart(part, partNames);
    }
    diagram.root = partNames[table["root"].oneOf(partNames)];
    return diagram;
}

const Strings& roleNames() {
    static const Strings names{"none", "frame", "memory", "compute", "scheduling", "fault", "inactive"};
    return names;
}

bool Diagram::showsRuns() const {
    return std::ranges::any_of(parts, [](const auto& entry) { return !entry.second.runLabel.empty(); });
}

std::vector<Diagram> readDiagrams(const Path& folder, std::vector<Problem>& problems) {
    std::vector<Diagram> diagrams;
    for (const Path& file : filesUnder(folder, ".toml")) {
        if (file.parent_path() == folder) {
            collectProblems(problems, [&] { diagrams.push_back(readDiagram(file)); });
        }
    }
    std::ranges::stable_sort(diagrams, {}, &Diagram::order);
    return diagrams;
}

} // namespace atlas::diagram
