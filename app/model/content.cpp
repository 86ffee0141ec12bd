#include "model/content.h"

#include "glossary/page_body.h"
#include "support/suggestions.h"

#include <algorithm>
#include <array>

namespace atlas::model {
namespace {

using glossary::Page;

// A term comes before the lab, diagram or overview of the same name.
constexpr double companionWeight = 0.62;
constexpr double guideWeight = 0.8;

template <typename Item>
const Item* findById(const std::vector<Item>& items, std::string_view id) {
    const auto found = std::ranges::find(items, id, &Item::id);
    return found == items.end() ? nullptr : &*found;
}

/// Whether the term could be on the diagram, which is much quicker to tell than whether it is.
bool mentions(const diagram::Diagram& diagram, const std::string& term) {
    return std::ranges::any_of(diagram.parts, [&](const auto& entry) {
        const std::string& written = entry.second.term.text;
        return written == term || contains(written, "}" + term + "{");
    });
}

std::string outlineOf(const glossary::LearningPath& path, const Content& content) {
    std::string text;
    for (const glossary::Stage& stage : path.stages) {
        text += "\n\n" + stage.title + " (" + std::to_string(stage.minutes) + " minutes)";
        for (const glossary::Stage::Step& step : stage.steps) {
            text += "\n- " + content.titleOf(step.page) + ": " + step.why;
        }
    }
    return text;
}

} // namespace

std::string idWithin(std::string_view kind, std::string_view target) {
    return target.starts_with(std::string(kind) + "/") ? std::string(target.substr(kind.size() + 1)) : "";
}

const diagram::Diagram* Content::findDiagram(std::string_view id) const {
    return findById(diagrams_, id);
}

const diagram::Tour* Content::findTour(std::string_view id) const {
    return findById(tours_, id);
}

const lab::Lab* Content::findLab(std::string_view id) const {
    return findById(labs_, id);
}

const lab::Exercise* Content::findExercise(std::string_view id) const {
    return findById(exercises_, id);
}

const hardware::Calculator* Content::findCalculator(std::string_view id) const {
    return findById(calculators_, id);
}

const Playlist* Content::findPlaylist(std::string_view id) const {
    return findById(playlists_, id);
}

const hardware::Device* Content::findDevice(std::string_view id) const {
    return findById(devices_.devices(), id);
}

Strings Content::targets() const {
    Strings all = generatedPages;
    for (const Page& page : glossary_.pages()) {
        all.push_back(page.id);
    }
    for (const diagram::Diagram& diagram : diagrams_) {
        all.push_back("diagram/" + diagram.id);
    }
    for (const diagram::Tour& tour : tours_) {
        all.push_back("tour/" + tour.id);
    }
    for (const Playlist& playlist : playlists_) {
        all.push_back("playlist/" + playlist.id);
    }
    return all;
}

std::string Content::resolve(const std::string& name) const {
    Strings known = targets();
    if (contains(known, name)) {
        return name;
    }
    if (const auto pages = glossary_.named(name); !pages.empty()) {
        return pages.front()->id;
    }
    for (const Page& page : glossary_.pages()) {
        known.insert(known.end(), page.aliases.begin(), page.aliases.end());
    }
    Strings nearest;
    for (const std::string& near : nearestNames(name, known)) {
        appendOnce(nearest, resolve(near));
    }
    throw InputError("unknown name '" + name.substr(0, 200) + "'; did you mean " + listInWords(nearest, "or") + "?");
}

std::string Content::titleOf(const std::string& target) const {
    if (const Page* page = glossary_.find(target)) {
        return page->kind == Page::Kind::Lab ? page->title + " lab" : page->title;
    }
    if (const diagram::Diagram* diagram = findDiagram(idWithin("diagram", target))) {
        return diagram->title;
    }
    if (const diagram::Tour* tour = findTour(idWithin("tour", target))) {
        return tour->title;
    }
    if (const Playlist* playlist = findPlaylist(idWithin("playlist", target))) {
        return playlist->title;
    }
    const std::map<std::string, std::string> generated{
        {"app/index", "A to Z"}, {"app/bookmarks", "Bookmarks"}, {"app/history", "History"}};
    return generated.contains(target) ? generated.at(target) : target;
}

std::string Content::groupOf(const Page& page) const {
    return page.section.empty() ? page.ofKind().group : titleOf("section/" + page.section);
}

std::string Content::summaryOf(const std::string& target) const {
    if (const Page* page = glossary_.find(target)) {
        return page->summary;
    }
    if (const diagram::Diagram* diagram = findDiagram(idWithin("diagram", target))) {
        const Page* subject = glossary_.find(diagram->term);
        return "A diagram. " + (subject ? subject->summary : "");
    }
    const diagram::Tour* tour = findTour(idWithin("tour", target));
    return tour ? "A guided tour through the diagrams, in " + std::to_string(tour->steps.size()) + " steps." : "";
}

const Strings& Content::termsOn(const diagram::Diagram& diagram, const hardware::Device& device) const {
    const auto [entry, isNew] = termsOnDiagram_.try_emplace({diagram.id, device.id()});
    if (isNew) {
        std::vector<Problem> shownWhenDrawn;
        Strings& terms = entry->second;
        collectProblems(shownWhenDrawn,
                        [&] { terms = diagram::Scene(diagram, device, diagram::layoutWidths.front()).terms(); });
    }
    return entry->second;
}

Strings Content::diagramsOf(const Page& page, const hardware::Device& device) const {
    Strings ids;
    for (const diagram::Diagram& diagram : diagrams_) {
        if (mentions(diagram, page.id) && contains(termsOn(diagram, device), page.id)) {
            ids.push_back(diagram.id);
        }
    }
    // The page's choice gives way only to a diagram on which it can be marked.
    if (findDiagram(page.diagram)) {
        const bool leads = std::erase(ids, page.diagram) > 0 || ids.empty();
        ids.insert(leads ? ids.begin() : ids.end(), page.diagram);
    }
    return ids;
}

diagram::SvgOptions Content::svgOptions(Theme theme) const {
    return {.theme = theme, .summaryOf = [this](const std::string& term) { return summaryOf(term); }};
}

glossary::Markdown Content::bodyOf(const Page& page, const hardware::Device& device,
                                   std::vector<Problem>* lacking) const {
    return glossary::bodyOf(page, device, data_ / "kernels", lacking);
}

std::string Content::textOf(const Page& page, const hardware::Device& device) const {
    std::string text = toText(bodyOf(page, device)) + outlineOf(page.path, *this);
    if (!page.amd.empty() || !page.opencl.empty()) {
        text += "\n\nElsewhere" + (page.amd.empty() ? "" : "\n- AMD: " + page.amd) +
                (page.opencl.empty() ? "" : "\n- OpenCL: " + page.opencl);
    }
    text += page.sources.empty() ? "" : "\n\nSources";
    for (const glossary::Source& source : page.sources) {
        text += "\n- " + source.title + ", " + source.section + (source.url.empty() ? "" : " (" + source.url + ")");
    }
    return text;
}

std::vector<glossary::SearchEntry> Content::searchEntries(bool withGuides) const {
    const hardware::Device device = devices_.find(hardware::DeviceTable::defaultId);
    std::vector<glossary::SearchEntry> entries;
    std::vector<Problem> shownWhenOpened;
    for (const Page& page : glossary_.pages()) {
        if (page.kind == Page::Kind::Section || (page.kind == Page::Kind::Guide && !withGuides)) {
            continue;
        }
        glossary::SearchEntry& entry = entries.emplace_back(
            glossary::SearchEntry{page.id, titleOf(page.id), page.aliases, page.keywords, page.summary, "",
                                  page.kind == Page::Kind::Term    ? 1
                                  : page.kind == Page::Kind::Guide ? guideWeight
                                                                   : companionWeight});
        for (const std::string& name : split(replaced(page.amd + "," + page.opencl, ";", ","), ',')) {
            entry.keywords.push_back(name);
        }
        collectProblems(shownWhenOpened, [&] { entry.text = toText(bodyOf(page, device)); });
    }
    for (const diagram::Diagram& diagram : diagrams_) {
        const std::string target = "diagram/" + diagram.id;
        entries.push_back({target,
                           diagram.title,
                           {diagram.title + " diagram", diagram.id + " diagram"},
                           {},
                           summaryOf(target),
                           "",
                           companionWeight});
    }
    return entries;
}

} // namespace atlas::model
