#include "diagram/node_painter.h"

#include "diagram/layout.h"
#include "diagram/svg_element.h"

#include <algorithm>

namespace atlas::diagram {
namespace {

constexpr double markedStroke = 2.75;
constexpr double arrowHead = 6;

double cornerOf(const Node& node) {
    const double half = std::min(node.rect.width, node.rect.height) / 2;
    switch (node.role) {
    case Role::Memory:
        return 0;
    case Role::Scheduling:
        return std::min(half, node.children.empty() ? 12.0 : 9.0);
    default:
        return std::min(half * 0.6, 5.0);
    }
}

std::string head(Point tip, Point from, const char* colour) {
    const double length = std::max(std::hypot(tip.x - from.x, tip.y - from.y), 1.0);
    const Point back{(from.x - tip.x) / length * arrowHead, (from.y - tip.y) / length * arrowHead};
    return through("polygon", {tip,
                               {tip.x + back.x + back.y * 0.7, tip.y + back.y - back.x * 0.7},
                               {tip.x + back.x - back.y * 0.7, tip.y + back.y + back.x * 0.7}})
        .set("fill", colour)
        .closed();
}

} // namespace

const char* NodePainter::colourOf(Role role) const {
    switch (role) {
    case Role::Memory:
        return palette_.memory;
    case Role::Compute:
        return palette_.compute;
    case Role::Scheduling:
        return palette_.scheduling;
    case Role::Fault:
        return palette_.fault;
    default:
        return palette_.inactive;
    }
}

/// Opaque, so that a part has the same colour however deeply it is nested.
std::string NodePainter::fillOf(const Node& node, bool marked) const {
    if (node.role == Role::Frame) {
        return node.strong ? palette_.border : node.framesAround % 2 == 0 ? palette_.panel : palette_.background;
    }
    const double tint = node.strong ? (node.lines.empty() ? 0.85 : 0.42) : node.children.empty() ? 0.18 : 0.06;
    return blend(colourOf(node.role), palette_.background, marked && !node.strong ? tint * 1.7 : tint);
}

std::string NodePainter::box(const Node& node, bool marked) const {
    Element outline = rectangle(node.rect, cornerOf(node));
    outline.set("class", "shape").set("fill", fillOf(node, marked));
    if (node.role == Role::None || node.role == Role::Inactive) {
        outline.set("fill-opacity", 0.0); // Still there to be clicked.
    }
    const bool small = std::min(node.rect.width, node.rect.height) < 14;
    if (node.isBottleneck || node.differs) {
        outline.set("stroke", palette_.fault).set("stroke-width", small ? 1.5 : markedStroke);
    } else if (marked) {
        outline.set("stroke", node.role <= Role::Frame ? palette_.text : colourOf(node.role))
            .set("stroke-width", small || node.role <= Role::Frame ? 1.75 : markedStroke);
    } else if (node.role != Role::None) {
        outline.set("stroke", colourOf(node.role))
            .set("stroke-width", small ? 0.75 : 1)
            .set("stroke-opacity", node.role == Role::Frame ? 0.55 : 1);
    }
    if (node.schematic || node.role == Role::Inactive) {
        outline.set("stroke-dasharray", node.schematic ? "6,3" : "2,2");
    }
    std::string markup = outline.closed();
    if (node.runLoad >= 0 && node.role != Role::None) {
        const Rect gauge{node.rect.x + 3, node.rect.bottom() - 4.5, (node.rect.width - 6) * node.runLoad, 3};
        markup += rectangle(gauge, 1).set("fill", node.isBottleneck ? palette_.fault : palette_.text).closed();
    }
    return markup;
}

std::string NodePainter::arrow(const Node& node, bool marked) const {
    const Rect& rect = node.rect;
    const Shape kind = node.part->shape;
    Point start;
    Point end;
    if (isVerticalArrow(kind)) {
        const double x = node.lines.empty() ? rect.centre().x : node.lines.front().bounds.x - arrowRoom / 2;
        start = {x, rect.y};
        end = {x, rect.bottom()};
    } else {
        const double y = node.lines.empty() ? rect.centre().y : node.lines.back().bounds.bottom() + arrowRoom / 2;
        start = {rect.x, y};
        end = {rect.right(), y};
    }
    const char* colour = node.isBottleneck || node.differs ? palette_.fault : colourOf(node.role);
    const bool headAtStart = kind != Shape::Down && kind != Shape::Right;
    const bool headAtEnd = kind != Shape::Up && kind != Shape::Left;
    const Point inset = isVerticalArrow(kind) ? Point{0, arrowHead - 1} : Point{arrowHead - 1, 0};
    const Point from = headAtStart ? Point{start.x + inset.x, start.y + inset.y} : start;
    const Point to = headAtEnd ? Point{end.x - inset.x, end.y - inset.y} : end;
    const double thickness = marked || node.strong ? 3 : 1.5 + 2.5 * std::max(node.runLoad, 0.0);
    return rectangle(rect, 3)
               .set("class", "shape")
               .set("fill", colour)
               .set("fill-opacity", marked ? 0.12 : 0)
               .closed() +
           through("polyline", {from, to}).set("stroke", colour).set("stroke-width", thickness).closed() +
           (headAtStart ? head(start, end, colour) : "") + (headAtEnd ? head(end, start, colour) : "");
}

std::string NodePainter::curve(const Node& node, bool marked) const {
    const char* colour = colourOf(node.role);
    if (node.points.empty()) {
        return {};
    }
    if (node.part->shape == Shape::Dot) {
        return Element("circle")
            .set("class", "shape")
            .set("cx", node.points[0].x)
            .set("cy", node.points[0].y)
            .set("r", marked ? 6.5 : 4.5)
            .set("fill", colour)
            .set("stroke", marked ? palette_.text : palette_.background)
            .set("stroke-width", 1.5)
            .closed();
    }
    if (node.part->shape == Shape::Area) {
        return through("polygon", node.points)
            .set("class", "shape")
            .set("fill", colour)
            .set("fill-opacity", marked ? 0.3 : 0.12)
            .closed();
    }
    Element line = through("polyline", node.points);
    line.set("class", "shape")
        .set("fill", "none")
        .set("stroke", node.role == Role::None ? palette_.border : colour)
        .set("stroke-width", marked                                                    ? 4
                             : node.role <= Role::Frame || node.role == Role::Inactive ? 1
                             : node.strong                                             ? 3
                                                                                       : 2);
    if (node.schematic || node.role == Role::Inactive) {
        line.set("stroke-dasharray", "5,3");
    }
    // A thin line is hard to hit, so a wide one that cannot be seen lies over it.
    return line.closed() + (node.term.empty() ? ""
                                              : through("polyline", node.points)
                                                    .set("fill", "none")
                                                    .set("stroke", colour)
                                                    .set("stroke-opacity", 0)
                                                    .set("stroke-width", 14)
                                                    .closed());
}

std::string NodePainter::shape(const Node& node, bool marked) const {
    if (node.part->shape <= Shape::Text) {
        const bool needed = node.role != Role::None || !node.term.empty() || marked || node.differs;
        if (node.part->shape == Shape::Text || node.role == Role::None) {
            // Bare text has no padding, so its outline stands a little away from it.
            Rect around{node.rect.x - 2, node.rect.y - 1, node.rect.width + 4, node.rect.height + 2};
            if (node.children.empty() && !node.lines.empty()) {
                const Rect& widest = std::ranges::max_element(node.lines, {}, [](const TextLine& line) {
                                         return line.bounds.width;
                                     })->bounds;
                around.x = widest.x - 3;
                around.width = widest.width + 6;
            }
            return needed ? box({.isBottleneck = node.isBottleneck, .differs = node.differs, .rect = around}, marked)
                          : "";
        }
        return box(node, marked);
    }
    return node.part->shape <= Shape::LeftRight ? arrow(node, marked) : curve(node, marked);
}

std::string NodePainter::paint(const Node& node, bool faded) const {
    const bool onPage = !node.term.empty() && node.term == options_.markedTerm;
    const bool marked = options_.spotlight.empty() ? onPage : node.isAmong(options_.spotlight);
    std::string markup = shape(node, marked);
    for (const TextLine& line : node.lines) {
        const bool alarming = line.style == TextLine::Style::Run && node.isBottleneck;
        const bool quiet = line.style == TextLine::Style::Detail && node.role <= Role::Frame;
        markup += textElement(line, alarming ? palette_.fault : quiet ? palette_.muted : palette_.text);
    }
    if (markup.empty()) {
        return {};
    }
    Element group("g");
    group
        .set("class", std::string("part") + (marked ? " marked" : "") + (node.differs ? " differs" : "") +
                          (node.isBottleneck ? " bottleneck" : ""))
        .set("data-part", node.part->name);
    if (faded) {
        group.set("opacity", 0.35);
    }
    if (node.term.empty()) {
        return group.set("pointer-events", "none").around(markup) + "\n";
    }
    const std::string summary =
        node.summary.empty() && options_.summaryOf ? options_.summaryOf(node.term) : node.summary;
    const std::string name = oneLine(node.label.empty() ? replaced(node.term, "-", " ") : node.label);
    // Tab stops once at each kind of part, not at each of a hundred SMs.
    group.set("data-term", node.term)
        .set("data-key", node.key)
        .set("role", "link")
        .set("tabindex", node.ordinal == 0 ? "0" : "-1")
        .set("aria-label", name + ". " + summary);
    if (!node.part->zoom.empty()) {
        group.set("data-zoom", node.part->zoom);
    }
    return group.around(Element("title").around(escapedMarkup(summary)) + markup) + "\n";
}

} // namespace atlas::diagram
