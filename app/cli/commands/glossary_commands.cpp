#include "cli/commands/commands.h"

#include "cli/output.h"
#include "model/check.h"
#include "model/stored_index.h"
#include "support/qt_json.h"

#include <iostream>

namespace atlas::cli {
namespace {

using glossary::Page;

QJsonObject termToJson(const Page& page, const model::Content& content, const hardware::Device& device) {
    Strings links = page.proseLinks;
    std::erase_if(links, [](const std::string& target) { return contains(target, "/"); });
    return {{"id", qt(page.id)},
            {"title", qt(page.title)},
            {"section", qt(page.section)},
            {"summary", qt(page.summary)},
            {"aliases", jsonArray(page.aliases)},
            {"links", jsonArray(links)},
            {"see_also", jsonArray(page.seeAlso)},
            {"diagrams", jsonArray(content.diagramsOf(page, device))},
            {"labs", jsonArray(page.labs)}};
}

/// Only what that name needs, where that is known.
model::Content contentToShow(const std::string& name, const Installation& installation) {
    if (installation.packs.empty()) {
        model::Content content = model::Content::around(installation.data, name);
        if (const auto named = content.glossary().named(name);
            !named.empty() && named.front()->kind != Page::Kind::Path) {
            return content;
        }
    }
    return contentOf(installation);
}

QJsonObject hitToJson(const glossary::SearchHit& hit) {
    const Strings parts = split(hit.entry->target, '/');
    return {{"id", qt(parts.back())},
            {"kind", qt(parts.size() == 1                                              ? "term"
                        : parts.front() == "calculator" || parts.front() == "exercise" ? "lab"
                                                                                       : parts.front())},
            {"target", qt(hit.entry->target)},
            {"title", qt(hit.entry->title)},
            {"snippet", qt(hit.snippet)}};
}

} // namespace

int listTerms(const Arguments& arguments, const Installation& installation) {
    const model::Content content = contentOf(installation);
    const hardware::Device device = arguments.device(content.devices());
    QJsonArray terms;
    std::vector<Strings> rows;
    for (const Page& page : content.glossary().pages()) {
        if (page.kind == Page::Kind::Term && arguments.json()) {
            terms.append(termToJson(page, content, device));
        } else if (page.kind == Page::Kind::Term) {
            rows.push_back({page.id, page.section, page.title});
        }
    }
    arguments.json() ? printJson(terms) : printTable(rows);
    return Done;
}

int showPage(const Arguments& arguments, const Installation& installation) {
    const model::Content content = contentToShow(arguments.text("term"), installation);
    const hardware::Device device = arguments.device(content.devices());
    const std::string target = content.resolve(arguments.text("term"));
    const diagram::Diagram* diagram = content.findDiagram(model::idWithin("diagram", target));
    const Page* page = content.glossary().find(diagram ? diagram->term : target);
    if (!page) {
        throw InputError("'" + target + "' has no text to print; see it with `gpu-atlas open " + target + "`");
    }
    for (const Page* other : content.glossary().named(arguments.text("term"))) {
        if (other != page && other->kind == Page::Kind::Term) {
            std::cerr << "It may also mean " << other->id << ".\n";
        }
    }
    const std::string text = content.textOf(*page, device);
    if (arguments.json()) {
        printJson(QJsonObject{
            {"id", qt(page->id)}, {"title", qt(page->title)}, {"text", qt(text)}, {"device", qt(device.id())}});
    } else {
        printWrapped(page->title + "\n\n" + text +
                     "\n\nFigures are published, or calculated from published ones, for the " + device.name() + ".");
    }
    return Done;
}

int search(const Arguments& arguments, const Installation& installation) {
    const int limit = arguments.number("--limit", 10, 1, 10'000);
    const glossary::SearchIndex index(indexImage(installation));
    const std::vector<glossary::SearchHit> hits = index.search(arguments.text("query"), limit);
    if (arguments.json()) {
        printJson(jsonArray(hits, hitToJson));
        return Done;
    }
    for (const glossary::SearchHit& hit : hits) {
        printWrapped(hit.entry->title + " (" + hit.entry->target + ")\n" + hit.snippet + "\n");
    }
    std::cerr << (hits.empty() ? "Nothing was found.\n" : "");
    return Done;
}

int check(const Arguments& arguments, const Installation& installation) {
    const model::Content content(installation.data, installation.packs);
    const std::vector<Problem> problems =
        arguments.has("place") ? model::checkFiles(content, arguments.text("place"), installation.workerCommand())
                               : model::check(content);
    if (arguments.json()) {
        const auto problemToJson = [](const Problem& problem) {
            return QJsonObject{
                {"file", qt(problem.where.file)}, {"line", problem.where.line}, {"message", qt(problem.message)}};
        };
        printJson(QJsonObject{{"problems", jsonArray(problems, problemToJson)}});
    } else {
        for (const Problem& problem : problems) {
            std::cout << problem.text() << '\n';
        }
        std::cout << (problems.empty() ? "No problems.\n" : "");
    }
    return problems.empty() ? Done : Failed;
}

} // namespace atlas::cli
