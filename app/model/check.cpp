#include "model/check.h"

#include "diagram/legibility.h"
#include "glossary/page_body.h"
#include "lab/saved_run.h"
#include "lab/suggested_launch.h"
#include "lab/sweep.h"
#include "model/check_kernels.h"
#include "model/run_overlay.h"
#include "support/number_format.h"
#include "support/suggestions.h"
#include "support/toml.h"

#include <algorithm>
#include <set>

namespace atlas::model {
namespace {

using glossary::Page;

constexpr size_t fewestWords = 150;
constexpr size_t fewestLinks = 4;

class Checker {
public:
    explicit Checker(const Content& content) : content_(content), targets_(content.targets()) {}

    void add(const std::vector<Problem>& problems, const std::string& circumstance = {}) {
        for (const Problem& problem : problems) {
            // The same mistake on seventeen GPUs is one mistake.
            const std::string sameAs = circumstance.empty() ? problem.text() : Problem{problem.where, ""}.text();
            if (seen_.insert(sameAs).second) {
                problems_.push_back({problem.where, problem.message + circumstance});
            }
        }
    }

    void addTarget(const std::string& id) { targets_.push_back(id); }

    void checkPage(const Page& page, bool needsSources) {
        for (const glossary::Reference& reference : page.references) {
            requireTarget(reference.target, reference.where);
        }
        if (needsSources && page.kind == Page::Kind::Term && page.sources.empty()) {
            add({{page.where, "missing source: a term needs at least one [[sources]] entry"}});
        }
        if (page.kind == Page::Kind::Lab && !content_.findLab(idWithin("lab", page.id))) {
            add({{page.where, "there is no folder of this name with a lab.toml that can be read"}});
        }
        for (const hardware::Device& device : content_.devices().devices()) {
            attempt([&] { checkFigures(page, device); });
        }
    }

    void checkStandard(const Page& page) {
        if (page.summary.empty() || page.isPlain) {
            add({{page.where, "a term needs front matter, and a first paragraph that says what it is"}});
        }
        if (page.proseLinks.size() < fewestLinks || words(page.body).size() < fewestWords) {
            add({{page.bodyStart, "a term needs at least 150 words and four links in its prose"}});
        }
        const Page* overview = content_.glossary().find("section/" + page.section);
        if (!overview || !contains(overview->proseLinks, page.id)) {
            add({{page.where, "the overview of its section, sections/" + page.section + ".md, does not link to it"}});
        }
    }

    void checkOrphans(const std::vector<const Page*>& pages) {
        std::set<std::string> linked;
        for (const Page& page : content_.glossary().pages()) {
            for (const glossary::Reference& reference : page.references) {
                if (reference.target != page.id && page.kind != Page::Kind::Section) {
                    linked.insert(reference.target);
                }
            }
        }
        for (const Page* page : pages) {
            if (page->kind == Page::Kind::Term && !page->isPlain && !linked.contains(page->id)) {
                add({{page->where, "orphan: no other page links to '" + page->id + "'"}});
            }
        }
    }

    void checkDiagram(const diagram::Diagram& diagram) {
        requireTarget(diagram.term, diagram.where);
        if (!diagram.parent.empty()) {
            requireTarget("diagram/" + diagram.parent, diagram.where);
        }
        const diagram::Run run = widestRun();
        for (const hardware::Device& device : content_.devices().devices()) {
            for (const double width : diagram::layoutWidths) {
                checkScene(diagram, device, width, {}, nullptr);
                if (diagram.showsRuns()) {
                    checkScene(diagram, device, width, {}, &run);
                }
            }
            for (const Settings& settings : diagram.parameters.variations()) {
                checkScene(diagram, device, diagram::layoutWidths.front(), settings, nullptr);
            }
        }
    }

    void checkTour(const diagram::Tour& tour) {
        for (const diagram::Tour::Step& step : tour.steps) {
            for (const hardware::Device& device : content_.devices().devices()) {
                attempt([&] {
                    step.caption.expand(device.scope());
                    const diagram::Scene scene(*content_.findDiagram(step.diagram), device,
                                               diagram::layoutWidths.front(), step.settings);
                    if (std::ranges::none_of(scene.nodes(),
                                             [&](const diagram::Node* node) { return node->isAmong(step.parts); })) {
                        add({{step.caption.where, "none of this step's parts is drawn"}}, " on the " + device.name());
                    }
                });
            }
        }
    }

    void checkLab(const lab::Lab& lab) {
        requireTarget("lab/" + lab.id, lab.where);
        for (const hardware::Device& device : content_.devices().devices()) {
            attempt([&] {
                lab.parameters.relevance(device.scope(), {});
                if (!refusalOf(lab, lab.parameters.settings(), device).empty()) {
                    return;
                }
                const lab::LabResult plan = planLab(lab, lab.parameters.settings(), device);
                lab::PointScope(plan, device, *plan.series.front().plan, plan.sweptValues.front(),
                                lab::PointScope::largeRun)
                    .job();
            });
        }
        for (const lab::Sweep& sweep : lab.sweeps) {
            for (const double swept : sweep.over) {
                attempt([&] { lab.diffAt(sweep, swept); });
            }
        }
    }

    void checkCalculator(const hardware::Calculator& calculator) {
        requireTarget("calculator/" + calculator.id, calculator.where);
        for (const hardware::Device& device : content_.devices().devices()) {
            attempt([&] { calculator.calculate(device, {}); });
        }
    }

    void checkPlaylist(const Playlist& playlist) {
        for (const Playlist::Step& step : playlist.steps) {
            attempt([&] { checkStep(content_, step); });
        }
    }

    std::vector<Problem> finish() {
        std::ranges::stable_sort(
            problems_, {}, [](const Problem& problem) { return std::pair(problem.where.file, problem.where.line); });
        return std::move(problems_);
    }

private:
    template <typename Work>
    void attempt(Work work) {
        std::vector<Problem> found;
        collectProblems(found, work);
        add(found);
    }

    void requireTarget(const std::string& target, const Location& where) {
        if (!contains(targets_, target)) {
            add({{where, "broken link: " + unknownName("target", target, targets_)}});
        }
    }

    void checkFigures(const Page& page, const hardware::Device& device) {
        const std::string unknown = formatNumber(unknownFigure) + std::string(glossary::figureEndMark);
        std::vector<Problem> lacking;
        const glossary::Markdown body = content_.bodyOf(page, device, &lacking);
        add(lacking);
        body.forEach([&](const glossary::Markdown& node) {
            if (contains(node.text, unknown)) {
                add({{page.bodyStart.linesBelow(node.line), "a figure near here is unknown"}},
                    " on the " + device.name() + "; test it with known()");
            }
        });
    }

    void checkScene(const diagram::Diagram& diagram, const hardware::Device& device, double width,
                    const Settings& settings, const diagram::Run* run) {
        std::vector<Problem> found;
        collectProblems(found, [&] {
            diagram.parameters.relevance(device.scope(), settings);
            const diagram::Scene scene(diagram, device, width, settings, run);
            found = checkLegibility(scene);
            for (const diagram::Node* node : scene.nodes()) {
                if (!node->term.empty() && !content_.glossary().find(node->term)) {
                    requireTarget(node->term, node->part->term.where);
                }
                if (!node->part->zoom.empty() && !content_.findDiagram(node->part->zoom)) {
                    requireTarget("diagram/" + node->part->zoom, node->part->where);
                }
            }
        });
        add(found, " (" + device.name() + ", width " + formatPlain(width) + (run ? ", with a run)" : ")"));
    }

    const Content& content_;
    Strings targets_;
    std::set<std::string> seen_;
    std::vector<Problem> problems_;
};

std::vector<const Page*> addressesOf(const std::vector<Page>& pages) {
    std::vector<const Page*> addresses;
    addresses.reserve(pages.size());
    for (const Page& page : pages) {
        addresses.push_back(&page);
    }
    return addresses;
}

/// Without a pack.toml, a folder's pages are taken to be meant for the glossary, and are held to more of its rules.
std::vector<Problem> checkPack(const Content& content, const Pack& pack, const Strings& workerCommand) {
    Checker checker(content);
    const auto isOwn = [&](const Location& where) { return pack.holds(where.file); };
    for (const Problem& problem : content.problems()) {
        checker.add(isOwn(problem.where) ? std::vector{problem} : std::vector<Problem>());
    }
    std::vector<const Page*> own = addressesOf(content.glossary().pages());
    std::erase_if(own, [&](const Page* page) { return !isOwn(page->where); });
    for (const Page* page : own) {
        checker.checkPage(*page, !pack.hasManifest && !page->isPlain);
    }
    if (!pack.hasManifest && pack.pages.size() > 1) {
        checker.checkOrphans(own);
    }
    for (const diagram::Diagram& diagram : content.diagrams()) {
        if (isOwn(diagram.where)) {
            checker.checkDiagram(diagram);
        }
    }
    for (const lab::Lab& lab : content.labs()) {
        if (isOwn(lab.where)) {
            checker.checkLab(lab);
        }
    }
    for (const Playlist& playlist : content.playlists()) {
        if (!playlist.steps.empty() && isOwn(playlist.steps.front().where)) {
            checker.checkPlaylist(playlist);
        }
    }
    if (!workerCommand.empty()) {
        checker.add(checkKernels(content, pack, workerCommand));
    }
    return checker.finish();
}

std::vector<Problem> checkFolder(const Content& content, const Path& folder, const Strings& workerCommand) {
    std::vector<Path> folders = content.packFolders();
    folders.push_back(folder);
    const Content withPack(content.data(), folders);
    return checkPack(withPack, *withPack.packHolding(std::filesystem::canonical(folder) / ""), workerCommand);
}

std::vector<Problem> checkFile(const Content& content, const Path& file) {
    Checker checker(content);
    const FileKind kind = kindOfFile(file);
    if (kind == FileKind::None && lowered(file.extension().string()) == ".md") {
        const Page page = Page::read(file, file.parent_path());
        checker.addTarget(page.id);
        checker.checkPage(page, !page.isPlain);
    } else if (kind == FileKind::Source || file.filename() == "lab.toml" || file.filename() == "exercise.toml") {
        throw InputError({file.string()}, kind == FileKind::Source
                                              ? "is code, which `launch` and `run` check"
                                              : "cannot be checked alone; name the folder of its pack");
    } else if (kind != FileKind::Playlist) {
        lab::readRun(file, content.devices());
    } else if (const Toml table = Toml::read(file); table.find("parts")) {
        checker.checkDiagram(diagram::readDiagram(file));
    } else if (table.find("steps")) {
        checker.checkPlaylist(Playlist::read(file));
    } else {
        content.devices().find(file.string());
    }
    return checker.finish();
}

} // namespace

std::string resolveTargetOrFile(const Content& content, const std::string& name) {
    const FileKind kind = kindOfFile(name);
    std::error_code ignored;
    const bool exists = std::filesystem::is_regular_file(name, ignored);
    if (kind == FileKind::None ? !exists || contains(content.targets(), name) || !content.glossary().named(name).empty()
                               : !exists && !content.glossary().named(name).empty()) {
        return content.resolve(name);
    }
    kind == FileKind::Source     ? void(readTextFile(name))
    : kind == FileKind::Playlist ? void(Playlist::read(name))
                                 : void(lab::readRun(name, content.devices()));
    return std::filesystem::absolute(name).lexically_normal();
}

void checkStep(const Content& content, const Playlist::Step& step) {
    try {
        if (!step.device.empty() && !content.findDevice(step.device)) {
            Strings ids;
            for (const hardware::Device& device : content.devices().devices()) {
                ids.push_back(device.id());
            }
            throw InputError(unknownName("device", step.device, ids));
        }
        const FileKind kind = kindOfFile(step.target);
        if (kind == FileKind::Playlist || step.target.starts_with("playlist/")) {
            throw InputError("a step cannot be another playlist");
        }
        const std::string target =
            kind == FileKind::None ? content.resolve(step.target) : resolveTargetOrFile(content, step.target);
        const lab::Lab* lab = content.findLab(idWithin("lab", target));
        const diagram::Diagram* diagram = content.findDiagram(idWithin("diagram", target));
        if (kind == FileKind::Source) {
            lab::LaunchForm::from(step.settings);
            return;
        }
        if (!lab && !diagram && !step.settings.empty()) {
            throw InputError("only a lab, a diagram or a source file has parameters to set");
        }
        (lab ? lab->parameters : diagram ? diagram->parameters : Parameters()).settings(step.settings);
    } catch (const InputError& error) {
        throw InputError(step.where, error.what());
    }
}

std::vector<Problem> check(const Content& content) {
    Checker checker(content);
    checker.add(content.problems());
    const std::vector<const Page*> pages = addressesOf(content.glossary().pages());
    for (const Page* page : pages) {
        const bool isBuiltIn = !content.packHolding(page->where.file);
        checker.checkPage(*page, isBuiltIn);
        if (isBuiltIn && page->kind == Page::Kind::Term) {
            checker.checkStandard(*page);
        }
    }
    std::vector<const Page*> builtIn = pages;
    std::erase_if(builtIn, [&](const Page* page) { return content.packHolding(page->where.file) != nullptr; });
    checker.checkOrphans(builtIn);
    for (const Playlist& playlist : content.playlists()) {
        checker.checkPlaylist(playlist);
    }
    for (const diagram::Diagram& diagram : content.diagrams()) {
        checker.checkDiagram(diagram);
    }
    for (const diagram::Tour& tour : content.tours()) {
        checker.checkTour(tour);
    }
    for (const lab::Lab& lab : content.labs()) {
        checker.checkLab(lab);
    }
    for (const hardware::Calculator& calculator : content.calculators()) {
        checker.checkCalculator(calculator);
    }
    return checker.finish();
}

std::vector<Problem> checkFiles(const Content& content, const Path& place, const Strings& workerCommand) {
    if (!std::filesystem::exists(place)) {
        throw InputError({place.string()}, "there is no such file or folder");
    }
    const bool isFolder = std::filesystem::is_directory(place);
    if (isFolder && filesUnder(place, ".md").empty() && filesUnder(place, ".toml").empty()) {
        throw InputError({place.string()}, "holds no pages");
    }
    std::vector<Problem> problems;
    collectProblems(problems, [&] {
        problems = isFolder ? checkFolder(content, place, workerCommand) : checkFile(content, place);
    });
    return problems;
}

} // namespace atlas::model
