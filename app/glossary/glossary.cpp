#include "glossary/glossary.h"

#include <algorithm>
#include <array>

namespace atlas::glossary {

std::string comparable(std::string_view name) {
    return oneLine(replaced(lowered(name), "-", " "));
}

std::vector<Page> readPages(const std::vector<Path>& files, const Path& root, std::vector<Problem>& problems) {
    std::vector<Page> pages;
    pages.reserve(files.size());
    for (const Path& file : files) {
        collectProblems(problems, [&] { pages.push_back(Page::read(file, root)); });
    }
    return pages;
}

Glossary::Glossary(std::vector<Page> pages, std::vector<Problem>& problems) {
    pages_.reserve(pages.size());
    for (Page& page : pages) {
        if (const auto [first, isNew] = positions_.try_emplace(page.id, pages_.size()); isNew) {
            pages_.push_back(std::move(page));
        } else {
            problems.push_back(
                {page.where, "duplicate id '" + page.id + "': " + pages_[first->second].where.file + " has it too"});
        }
    }
    sortIntoReadingOrder();
    for (size_t position = 0; position < pages_.size(); ++position) {
        positions_[pages_[position].id] = position;
    }
}

void Glossary::sortIntoReadingOrder() {
    // A section's terms are read in the order in which its overview links to them.
    std::map<std::string, std::pair<double, Strings>> overviews;
    for (const Page& page : pages_) {
        if (page.kind == Page::Kind::Section) {
            overviews[page.section] = {page.order, page.proseLinks};
        }
    }
    std::vector<std::tuple<int, double, std::string, ptrdiff_t, double, size_t>> places;
    for (const Page& page : pages_) {
        const auto& [sectionOrder, links] = overviews[page.section];
        const ptrdiff_t mention =
            page.kind == Page::Kind::Section ? -1 : std::ranges::find(links, page.id) - links.begin();
        places.emplace_back(page.ofKind().rank, sectionOrder, page.section, mention, page.order, places.size());
    }
    std::ranges::sort(places);
    std::vector<Page> sorted;
    sorted.reserve(pages_.size());
    for (const auto& place : places) {
        sorted.push_back(std::move(pages_[std::get<size_t>(place)]));
    }
    pages_ = std::move(sorted);
}

const Page* Glossary::find(std::string_view id) const {
    const auto found = positions_.find(id);
    return found == positions_.end() ? nullptr : &pages_[found->second];
}

std::vector<const Page*> Glossary::named(std::string_view name) const {
    const std::string wanted = comparable(name);
    std::multimap<std::pair<int, ptrdiff_t>, const Page*> ranked;
    for (const Page& page : pages_) {
        const auto alias = std::ranges::find(page.aliases, wanted, comparable);
        if (comparable(page.id) == wanted) {
            ranked.insert({{0, 0}, &page});
        } else if (comparable(page.title) == wanted) {
            ranked.insert({{page.kind == Page::Kind::Term ? 1 : 3, 0}, &page});
        } else if (alias != page.aliases.end()) {
            ranked.insert({{2, alias - page.aliases.begin()}, &page});
        }
    }
    std::vector<const Page*> found;
    for (const auto& entry : ranked) {
        found.push_back(entry.second);
    }
    return found;
}

std::vector<const Page*> Glossary::linkingTo(const Page& page) const {
    std::vector<const Page*> found;
    for (const Page& other : pages_) {
        if (&other != &page && (other.kind == Page::Kind::Term || other.kind == Page::Kind::Lab) &&
            contains(other.proseLinks, page.id)) {
            found.push_back(&other);
        }
    }
    return found;
}

const Page* Glossary::neighbour(const Page& page, int step) const {
    const size_t position = positions_.at(page.id) + step;
    return position < pages_.size() ? &pages_[position] : nullptr;
}

} // namespace atlas::glossary
