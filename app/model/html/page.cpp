#include "model/html/html.h"

namespace atlas::model::html {
namespace {

using glossary::Page;

std::string section(const std::string& heading, const std::string& inner) {
    return inner.empty() ? "" : tag("section", "generated", tag("h2", "", heading) + inner);
}

std::string linkList(const Context& context, const Strings& targets) {
    Strings links;
    for (const std::string& target : targets) {
        links.push_back(context.link(target));
    }
    return links.empty() ? "" : tag("p", "links", join(links, " · "));
}

std::string heading(const Context& context, const Page& page) {
    const bool isSolved = page.kind == Page::Kind::Exercise && context.progress.hasSolved(page.id);
    const std::string kind = page.ofKind().label + std::string(isSolved ? " · ✓ solved" : "");
    const std::string crumb = page.kind == Page::Kind::Term ? context.link("section/" + page.section) : kind;
    const bool bookmarked = contains(context.progress.bookmarks(), page.id);
    return tag("div", "crumb",
               tag("span", "", crumb) +
                   (context.isStatic()
                        ? ""
                        : button("bookmark", page.id, bookmarked ? "★ Bookmarked" : "☆ Bookmark", "quiet"))) +
           tag("h1", "", escapedMarkup(page.title));
}

std::string otherNames(const Page& page) {
    std::string rows;
    for (const auto& [who, name] :
         {std::pair("Also", join(page.aliases, ", ")), std::pair("AMD", page.amd), std::pair("OpenCL", page.opencl)}) {
        rows += name.empty() ? "" : tag("dt", "", who) + tag("dd", "", escapedMarkup(name));
    }
    return rows.empty() ? "" : tag("dl", "", rows);
}

std::string sources(const Context& context, const Page& page) {
    std::string items;
    for (const glossary::Source& source : page.sources) {
        const std::string title = escapedMarkup(source.title);
        items += tag("li", "",
                     (!glossary::isWebAddress(source.url) ? title : context.openLink(source.url) + title + "</a>") +
                         ", " + escapedMarkup(source.section));
    }
    return items.empty() ? "" : tag("ul", "sources", items);
}

std::string connections(const Context& context, const Page& page) {
    Strings shownIn;
    for (const std::string& diagram : context.content.diagramsOf(page, context.device)) {
        shownIn.push_back("diagram/" + diagram);
    }
    Strings labs;
    for (const std::string& lab : page.labs) {
        labs.push_back("lab/" + lab);
    }
    Strings linkers;
    for (const Page* other : context.content.glossary().linkingTo(page)) {
        linkers.push_back(other->id);
    }
    return section("Other names", otherNames(page)) + section("In the diagrams", linkList(context, shownIn)) +
           section("In the labs", linkList(context, labs)) + section("Neighbours", neighbourMap(context, page)) +
           section("Linked from", linkList(context, linkers));
}

std::string pager(const Context& context, const Page& page) {
    const auto way = [&](int step, const char* label) {
        // The welcome is listed first, though it is a guide.
        const glossary::Glossary& glossary = context.content.glossary();
        const Page* other = page.id != startPage ? glossary.neighbour(page, step)
                            : step > 0           ? &glossary.pages().front()
                                                 : nullptr;
        return !other ? "<span></span>"
                      : context.openLink(other->id) + tag("small", "", label) +
                            escapedMarkup(context.content.titleOf(other->id)) + "</a>";
    };
    return tag("nav", "pager", way(-1, "Previous") + way(1, "Next"));
}

std::string bodyHtml(const Context& context, const Page& page) {
    return tag("div", "body", context.markdown(context.content.bodyOf(page, context.device))) +
           (page.path.stages.empty() ? "" : pathOutline(context, page));
}

std::string article(const Context& context, const Page& page, const Place& place) {
    const Page* path = page.kind == Page::Kind::Path ? nullptr : context.content.glossary().find(place.path);
    const std::string banner = path ? pathBanner(context, *path, page.id) : "";
    return banner + heading(context, page) + bodyHtml(context, page) + banner +
           section("See also", linkList(context, page.seeAlso)) +
           (page.kind == Page::Kind::Term ? connections(context, page) : "") +
           section("Sources", sources(context, page)) + (banner.empty() ? pager(context, page) : "");
}

std::string apology(const std::string& message) {
    return tag("h1", "", "This page cannot be shown") + tag("p", "fault", escapedMarkup(message));
}

} // namespace

std::string printedPage(const Context& context, const Page& page) {
    return tag("h1", "", escapedMarkup(page.title)) + bodyHtml(context, page) +
           section("Sources", sources(context, page));
}

std::string page(const Context& context, const Place& place) {
    if (contains(generatedPages, place.page)) {
        return listPage(context, place.page);
    }
    const Page* found = context.content.glossary().find(place.page);
    try {
        return found ? article(context, *found, place) : apology("There is no page '" + place.page + "'.");
    } catch (const InputError& error) {
        return apology(error.what());
    }
}

} // namespace atlas::model::html
