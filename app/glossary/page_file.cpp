#include "glossary/page.h"

#include "glossary/markdown.h"
#include "support/toml.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string_view>

namespace atlas::glossary {
namespace {

/// Of the YAML that other editors put first, only the title means anything here.
void readPlain(const Strings& lines, Page& page) {
    page.isPlain = true;
    const auto isRule = [](const std::string& line) { return trimmed(line) == "---"; };
    const auto close = isRule(lines[0]) ? std::find_if(lines.begin() + 1, lines.end(), isRule) : lines.end();
    const auto start = close == lines.end() ? lines.begin() : close + 1;
    for (const std::string& line : std::span(lines.begin(), start)) {
        if (line.starts_with("title:")) {
            const std::string_view title = trimmed(std::string_view(line).substr(6));
            const bool isQuoted = title.size() > 1 && contains("\"'", title.substr(0, 1)) && title.ends_with(title[0]);
            page.title = isQuoted ? title.substr(1, title.size() - 2) : title;
        }
    }
    page.body = join({start, lines.end()}, "\n");
    page.bodyStart = page.where.linesBelow(static_cast<int>(start - lines.begin()));
}

/// Splits the front matter from the body, which it leaves in the page.
Toml frontMatterOf(const std::string& text, Page& page) {
    const Strings lines = split(text, '\n');
    const auto isFence = [](const std::string& line) { return trimmed(line) == "+++"; };
    const auto open = std::ranges::find_if(lines, [](const std::string& line) { return !trimmed(line).empty(); });
    if (open == lines.end() || !isFence(*open)) {
        readPlain(lines, page);
        return {};
    }
    const auto close = std::find_if(open + 1, lines.end(), isFence);
    if (close == lines.end()) {
        throw InputError(page.where, "the front matter has no closing '+++' line");
    }
    page.body = join({close + 1, lines.end()}, "\n");
    page.bodyStart = page.where.linesBelow(static_cast<int>(close - lines.begin()) + 1);
    return Toml::parse(join({open + 1, close}, "\n"),
                       page.where.linesBelow(static_cast<int>(open - lines.begin()) + 1));
}

void noteLinks(const Markdown& text, const Location& start, Page& page) {
    text.forEach([&](const Markdown& node) {
        const Strings fence = node.kind == Markdown::Kind::CodeBlock ? words(node.detail) : Strings();
        if (const std::string target = node.kind == Markdown::Kind::Link ? targetOfLink(node.detail, page) : "";
            !target.empty() && !isWebAddress(target)) {
            appendOnce(page.proseLinks, target);
            page.references.push_back({target, start.linesBelow(node.line)});
        } else if (fence.size() == 2 && fence[0] == "calculator") {
            page.references.push_back({"calculator/" + fence[1], start.linesBelow(node.line)});
        } else if (fence.size() == 2 && fence[0] == "lab") {
            appendOnce(page.labs, fence[1]);
            page.references.push_back({"lab/" + fence[1], start.linesBelow(node.line)});
        }
    });
}

Question readQuestion(const Toml& table) {
    table.allowOnly({"ask", "choices", "answer", "explanation"});
    const Strings choices = table.texts("choices");
    const double answer = table["answer"].number();
    if (choices.size() < 2 || answer < 1 || answer != std::floor(answer) ||
        answer > static_cast<double>(choices.size())) {
        table["answer"].fail("a question needs two or more choices, and the number of one of them as its answer");
    }
    return {table["ask"].text(), choices, static_cast<size_t>(answer) - 1, table["explanation"].text()};
}

Stage readStage(const Toml& table, size_t stageCount, Page& page) {
    table.allowOnly({"title", "minutes", "steps", "questions"});
    Stage stage{table["title"].text(), static_cast<int>(std::clamp(table["minutes"].number(), 0.0, 1e5))};
    for (const Toml& step : table["steps"].items()) {
        step.allowOnly({"page", "why", "returns_in", "returns_as"});
        const double returnsIn = step.number("returns_in", 0);
        if (returnsIn != 0 && (returnsIn <= static_cast<double>(page.path.stages.size() + 1) ||
                               returnsIn > static_cast<double>(stageCount))) {
            step["returns_in"].fail("'returns_in' must be the number of a later stage");
        }
        stage.steps.push_back(
            {step["page"].text(), step["why"].text(), static_cast<int>(returnsIn), step.text("returns_as")});
        page.references.push_back({step["page"].text(), step.where()});
    }
    for (const Toml& question : table["questions"].items()) {
        stage.questions.push_back(readQuestion(question));
    }
    if (stage.questions.size() < 3) {
        table.fail("a stage needs three or more questions");
    }
    return stage;
}

void readPath(const Toml& table, Page& page) {
    page.path.goals = table.texts("goals");
    page.path.prerequisites = table.texts("prerequisites");
    for (const Toml& prerequisite : table.items("prerequisites")) {
        noteLinks(Markdown::parse(prerequisite.text()), prerequisite.where(), page);
    }
    for (const Toml& stage : table["stages"].items()) {
        page.path.stages.push_back(readStage(stage, table["stages"].items().size(), page));
    }
}

void readFields(const Toml& table, Page& page) {
    table.allowOnly({"title", "order", "aliases", "keywords", "labs", "diagram", "see_also", "amd", "opencl", "values",
                     "sources", "goals", "prerequisites", "stages"});
    page.title = table.text("title", page.title);
    page.order = table.number("order", 1000);
    page.aliases = table.texts("aliases");
    page.keywords = table.texts("keywords");
    page.labs = table.texts("labs");
    page.seeAlso = table.texts("see_also");
    page.diagram = table.text("diagram");
    page.amd = table.text("amd");
    page.opencl = table.text("opencl");
    page.values = Definitions(table, "values");
    for (const Toml& source : table.items("sources")) {
        source.allowOnly({"title", "section", "url"});
        page.sources.push_back({source["title"].text(), source["section"].text(), source.text("url")});
    }
    for (const Toml& term : table.items("see_also")) {
        page.references.push_back({term.text(), term.where()});
    }
    for (const Toml& lab : table.items("labs")) {
        page.references.push_back({"lab/" + lab.text(), lab.where()});
    }
    if (!page.diagram.empty()) {
        page.references.push_back({"diagram/" + page.diagram, table["diagram"].where()});
    }
}

} // namespace

Page Page::read(const Path& file, const Path& root) {
    return parse(readTextFile(file), file, root);
}

Page Page::parse(const std::string& text, const Path& file, const Path& root) {
    const std::string id = idOfFile(file);
    const auto kind = static_cast<Kind>(
        std::ranges::find(pageKinds, id.substr(0, id.find('/') + 1), &PageKind::prefix) - pageKinds.begin());
    Page page{.id = id, .kind = kind, .where = {file.string(), 1}, .root = root};
    page.section = kind == Kind::Term      ? file.parent_path().filename().string()
                   : kind == Kind::Section ? id.substr(id.find('/') + 1)
                                           : "";
    const Toml table = frontMatterOf(text, page);
    readFields(table, page);
    if (kind == Kind::Path && !page.isPlain) {
        readPath(table, page);
    }
    const Markdown body = Markdown::parse(page.body);
    if (page.title.empty()) {
        page.title = body.startsWithTitle() ? body.children.front().inlineText() : "";
        page.title = trimmed(page.title).empty() ? file.stem().string() : page.title;
    }
    const auto paragraph = std::ranges::find_if(body.children, [](const Markdown& block) {
        return block.kind == Markdown::Kind::Paragraph && !block.children.empty();
    });
    page.summary = paragraph == body.children.end() ? "" : paragraph->inlineText();
    noteLinks(body, page.bodyStart, page);
    return page;
}

} // namespace atlas::glossary
