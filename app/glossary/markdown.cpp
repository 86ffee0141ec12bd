#include "glossary/markdown.h"

#include "glossary/plain_maths.h"
#include "support/limits.h"

#include <cmark-gfm-core-extensions.h>

#include <map>
#include <memory>

namespace atlas::glossary {
namespace {

using Kind = Markdown::Kind;

// Mathematics passes through cmark as a code span that starts with one of these private-use characters.
constexpr std::string_view inlineMark = "\uE011";
constexpr std::string_view displayMark = "\uE012";

size_t endOfCodeSpan(std::string_view text, size_t start) {
    const size_t ticks = std::min(text.find_first_not_of('`', start), text.size()) - start;
    const size_t close = text.find(std::string(ticks, '`'), start + ticks);
    return (close < text.find("\n\n", start) ? close : start) + ticks;
}

/// Where the closing dollars are; or npos for a lone one, as in "$5 and $10".
size_t closeOfMaths(std::string_view text, size_t start, std::string_view dollars) {
    size_t close = text.find(dollars, start);
    while (close != std::string_view::npos && text[close - 1] == '\\') {
        close = text.find(dollars, close + 1);
    }
    if (close == std::string_view::npos || close == start || contains(text.substr(start, close - start), "\n\n")) {
        return std::string_view::npos;
    }
    const bool isLoose = dollars.size() == 1 && (text[start] == ' ' || text[close - 1] == ' ');
    return isLoose || contains(text.substr(start, close - start), "`") ? std::string_view::npos : close;
}

std::string protectMaths(std::string_view text) {
    std::string result;
    for (size_t at = 0; at < text.size();) {
        size_t end = text[at] == '\\' ? at + 2 : text[at] == '`' ? endOfCodeSpan(text, at) : at + 1;
        const std::string_view dollars = text.substr(at).starts_with("$$") ? "$$" : "$";
        const size_t close =
            text[at] == '$' ? closeOfMaths(text, at + dollars.size(), dollars) : std::string_view::npos;
        if (close == std::string_view::npos) {
            result += text.substr(at, end - at);
        } else {
            const std::string tex(text.substr(at + dollars.size(), close - at - dollars.size()));
            // The mark after each line end keeps a line such as "- b" from starting a list.
            const std::string mark(dollars.size() == 1 ? inlineMark : displayMark);
            result += "`" + mark + replaced(tex, "\n", "\n" + mark) + "`";
            end = close + dollars.size();
        }
        at = end;
    }
    return result;
}

std::string textOf(const char* text) {
    return text ? text : "";
}

Kind kindOf(cmark_node* node) {
    static const std::map<std::string_view, Kind> kinds{{"document", Kind::Document},
                                                        {"paragraph", Kind::Paragraph},
                                                        {"heading", Kind::Heading},
                                                        {"block_quote", Kind::Quote},
                                                        {"list", Kind::List},
                                                        {"item", Kind::Item},
                                                        {"thematic_break", Kind::Rule},
                                                        {"code_block", Kind::CodeBlock},
                                                        {"html_block", Kind::Paragraph},
                                                        {"table", Kind::Table},
                                                        {"table_header", Kind::HeaderRow},
                                                        {"table_row", Kind::Row},
                                                        {"table_cell", Kind::Cell},
                                                        {"linebreak", Kind::Break},
                                                        {"code", Kind::Code},
                                                        {"emph", Kind::Emphasis},
                                                        {"strong", Kind::Strong},
                                                        {"link", Kind::Link},
                                                        {"image", Kind::Image}};
    const auto found = kinds.find(cmark_node_get_type_string(node));
    return found == kinds.end() ? Kind::Text : found->second;
}

Markdown convert(cmark_node* node, int depth) {
    Markdown result{.kind = kindOf(node),
                    .text = textOf(cmark_node_get_literal(node)),
                    .line = std::max(cmark_node_get_start_line(node) - 1, 0)};
    if (cmark_node_get_type(node) == CMARK_NODE_SOFTBREAK) {
        result.text = " ";
    } else if (result.kind == Kind::Link || result.kind == Kind::Image) {
        result.detail = textOf(cmark_node_get_url(node));
    } else if (result.kind == Kind::CodeBlock) {
        result.detail = textOf(cmark_node_get_fence_info(node));
    } else if (result.kind == Kind::Heading) {
        result.level = cmark_node_get_heading_level(node);
    } else if (result.kind == Kind::List && cmark_node_get_list_type(node) == CMARK_ORDERED_LIST) {
        result.kind = Kind::NumberedList;
        result.level = cmark_node_get_list_start(node);
    } else if (result.kind == Kind::Code &&
               (result.text.starts_with(inlineMark) || result.text.starts_with(displayMark))) {
        result.kind = result.text.starts_with(inlineMark) ? Kind::Maths : Kind::DisplayMaths;
        result.text = replaced(replaced(result.text, inlineMark, ""), displayMark, "");
    }
    for (cmark_node* child = cmark_node_first_child(node); child && depth < limits::markdownDepth;
         child = cmark_node_next(child)) {
        result.children.push_back(convert(child, depth + 1));
    }
    return result;
}

} // namespace

std::string mapProseAndCode(std::string_view source, std::string (*prose)(std::string_view),
                            std::string (*fenced)(std::string_view)) {
    std::string result;
    std::string fence;
    size_t runStart = 0;
    for (size_t at = 0; at < source.size();) {
        const size_t next = std::min(source.find('\n', at), source.size() - 1) + 1;
        const std::string_view line = trimmed(source.substr(at, next - at));
        if (fence.empty() && (line.starts_with("```") || line.starts_with("~~~"))) {
            result += prose(source.substr(runStart, at - runStart));
            fence = line.substr(0, line.find_first_not_of(line[0]));
            runStart = at;
        } else if (!fence.empty() && line.starts_with(fence) &&
                   line.find_first_not_of(fence[0]) == std::string_view::npos) {
            result += fenced(source.substr(runStart, next - runStart));
            fence.clear();
            runStart = next;
        }
        at = next;
    }
    return result + (fence.empty() ? prose : fenced)(source.substr(runStart));
}

Markdown Markdown::parse(std::string_view source) {
    const std::string text =
        mapProseAndCode(source, protectMaths, [](std::string_view code) { return std::string(code); });
    cmark_gfm_core_extensions_ensure_registered();
    const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(cmark_parser_new(CMARK_OPT_SOURCEPOS),
                                                                             &cmark_parser_free);
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser.get(), text.data(), text.size());
    const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(cmark_parser_finish(parser.get()),
                                                                           &cmark_node_free);
    return convert(document.get(), 0);
}

std::string Markdown::inlineText() const {
    std::string words;
    forEach([&](const Markdown& node) {
        const bool isMaths = node.kind == Kind::Maths || node.kind == Kind::DisplayMaths;
        words += node.kind == Kind::Break ? " " : isMaths ? plainMaths(node.text) : node.text;
    });
    return words;
}

} // namespace atlas::glossary
