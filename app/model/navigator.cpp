#include "model/navigator.h"

#include <algorithm>

namespace atlas::model {
namespace {

using glossary::Page;

bool isStepOf(const Page* path, const std::string& target) {
    return path && std::ranges::any_of(path->path.stages, [&](const glossary::Stage& stage) {
               return std::ranges::find(stage.steps, target, &glossary::Stage::Step::page) != stage.steps.end();
           });
}

} // namespace

Navigator::Navigator(const Content& content)
    : content_(content), history_{{startPage, "sm", content.labs().empty() ? "" : content.labs().front().id}} {}

void Navigator::open(const std::string& target, const hardware::Device& device) {
    Place next = place();
    const diagram::Diagram* diagram = content_.findDiagram(idWithin("diagram", target));
    next.marksPart = !diagram;
    if (diagram) {
        next.page = diagram->term;
        next.diagram = diagram->id;
        next.tab = Tab::Diagram;
    } else {
        next.page = target;
        if (const Page* page = content_.glossary().find(target)) {
            stageFor(*page, device, next);
        }
    }
    push(next);
}

void Navigator::openPart(const std::string& term) {
    Place next = place();
    next.page = term;
    next.marksPart = true;
    if (const Page* page = content_.glossary().find(term);
        page && !page->labs.empty() && !contains(page->labs, next.lab)) {
        next.lab = page->labs.front();
    }
    push(next);
}

void Navigator::openBeside(const std::string& page) {
    Place next = place();
    next.page = page;
    push(next);
}

void Navigator::startAt(const std::string& target, const hardware::Device& device) {
    open(target, device);
    history_ = {place()};
    position_ = 0;
}

void Navigator::stageFor(const Page& page, const hardware::Device& device, Place& next) const {
    const Strings diagrams = content_.diagramsOf(page, device);
    if (!diagrams.empty()) {
        // Staying on a diagram that has the part keeps the reader's bearings.
        const diagram::Diagram* current = content_.findDiagram(next.diagram);
        next.diagram =
            current && contains(content_.termsOn(*current, device), page.id) ? next.diagram : diagrams.front();
    }
    // On a path, the reader did not come by a diagram.
    if (content_.findDiagram(page.diagram) && isStepOf(content_.glossary().find(next.path), page.id)) {
        next.diagram = page.diagram;
    }
    if (page.kind == Page::Kind::Exercise) {
        next.code = page.id;
        next.tab = Tab::Code;
    } else if (page.kind == Page::Kind::Lab) {
        next.code.clear();
        next.lab = idWithin("lab", page.id);
        next.tab = Tab::Lab;
    } else if (!contains(page.labs, next.lab)) {
        next.lab = page.labs.empty() ? next.lab : page.labs.front();
        next.tab = diagrams.empty() ? next.tab : Tab::Diagram;
    }
}

void Navigator::push(Place next) {
    if (!idWithin("path", next.page).empty()) {
        next.path = next.page;
    } else if (!isStepOf(content_.glossary().find(next.path), next.page)) {
        next.path.clear();
    }
    if (next != place()) {
        history_.resize(++position_);
        history_.push_back(std::move(next));
    }
}

} // namespace atlas::model
