// How Content is read from the app's data and from course packs.

#include "model/content.h"

#include "model/sealed_file.h"
#include "support/limits.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace atlas::model {
namespace {

using glossary::comparable;
using glossary::Page;

template <typename Item, typename Read>
void addEach(const std::vector<Path>& files, std::vector<Item>& items, std::vector<Problem>& problems, Read read) {
    for (const Path& file : files) {
        collectProblems(problems, [&] {
            Item item = read(file);
            if (std::ranges::find(items, item.id, &Item::id) != items.end()) {
                throw InputError({file.string(), 1}, "duplicate id: there is already a '" + item.id + "' of this kind");
            }
            items.push_back(std::move(item));
        });
    }
}

/// For a lab or an exercise whose author wrote none.
void addMissingPage(std::vector<Page>& pages, const Path& file, const std::string& title, const std::string& body) {
    if (std::ranges::find(pages, glossary::idOfFile(file), &Page::id) == pages.end()) {
        pages.emplace_back(Page::parse(body, file, file.parent_path())).title = title;
    }
}

std::string stampOf(const std::vector<Pack>& packs, std::string Pack::* part) {
    std::string stamp;
    for (const Pack& pack : packs) {
        stamp += pack.folder.string() + pack.*part;
    }
    return stamp;
}

} // namespace

Content::Content(Path data, const std::vector<Path>& packs, Path cache)
    : Content(std::move(data), std::vector<Page>()) {
    cache_ = std::move(cache);
    if (!loadPacks(packs)) {
        readAllButPages();
        readPages();
    }
}

Content::Content(Path data, std::vector<Page> pages)
    : data_(std::move(data)), devices_(data_ / "resources"), glossary_(std::move(pages), problems_) {}

Content Content::around(Path data, const std::string& name) {
    const std::string wanted = comparable(name);
    std::vector<Page> pages;
    std::vector<Problem> leftOut;
    for (const Path& file : filesUnder(data / "content", ".md")) {
        collectProblems(leftOut, [&] {
            const std::string bytes = readBytes(file, limits::textFileBytes);
            const std::string names = comparable(std::string_view(bytes).substr(0, bytes.find("\n+++")));
            if (comparable(glossary::idOfFile(file)) == wanted || contains(names, '"' + wanted + '"')) {
                pages.push_back(Page::parse(decodeText(bytes), file, data / "content"));
            }
        });
    }
    return {std::move(data), std::move(pages)};
}

bool Content::loadPacks(const std::vector<Path>& folders) {
    std::vector<Pack> packs;
    std::vector<Problem> problems;
    for (const Path& folder : folders) {
        if (Pack pack(folder, problems); std::ranges::find(packs, pack.folder, &Pack::folder) == packs.end()) {
            packs.push_back(std::move(pack));
        }
    }
    const bool restChanged = stampOf(packs, &Pack::stampOfRest) != stampOf(packs_, &Pack::stampOfRest);
    if (!restChanged && stampOf(packs, &Pack::stampOfPages) == stampOf(packs_, &Pack::stampOfPages)) {
        return false;
    }
    packs_ = std::move(packs);
    if (restChanged) {
        readAllButPages();
    }
    readPages();
    problems_.insert(problems_.end(), problems.begin(), problems.end());
    return true;
}

std::vector<Path> Content::packFolders() const {
    std::vector<Path> folders(packs_.size());
    std::ranges::transform(packs_, folders.begin(), &Pack::folder);
    return folders;
}

const Pack* Content::packHolding(const Path& file) const {
    const auto found = std::ranges::find_if(packs_, [&](const Pack& pack) { return pack.holds(file); });
    return found == packs_.end() ? nullptr : &*found;
}

void Content::readAllButPages() {
    const auto replace = [this]<typename Part>(Part& part, Part next) {
        retired_.push_back(std::make_shared<Part>(std::exchange(part, std::move(next))));
    };
    std::vector<Problem>& problems = problemsBesidePages_;
    problems.clear();
    if (!labs_.empty()) {
        replace(devices_, hardware::DeviceTable(data_ / "resources"));
    }
    replace(diagrams_, diagram::readDiagrams(data_ / "diagrams", problems));
    replace(tours_, diagram::readTours(data_ / "diagrams" / "tours", diagrams_, problems));
    replace(labs_, lab::readLabs(data_, problems));
    replace(exercises_, lab::readExercises(data_, problems));
    calculators_ = hardware::readCalculators(data_, problems);
    playlists_.clear();
    termsOnDiagram_.clear();
    addEach(filesUnder(data_ / "content" / "playlists", ".toml"), playlists_, problems,
            [](const Path& file) { return Playlist::read(file); });
    for (const Pack& pack : packs_) {
        for (const Path& file : pack.devices) {
            collectProblems(problems, [&] { devices_.add(file); });
        }
        addEach(pack.diagrams, diagrams_, problems, diagram::readDiagram);
        addEach(pack.labs, labs_, problems, [&](const Path& file) { return lab::readLab(file, pack.folder); });
        addEach(pack.exercises, exercises_, problems,
                [&](const Path& file) { return lab::readExercise(file, pack.folder); });
        addEach(pack.playlists, playlists_, problems,
                [&](const Path& file) { return Playlist::read(file, pack.folder); });
    }
    areInReadingOrder_ = false;
}

std::vector<Page> Content::pagesIn(const std::vector<Path>& files, const Path& root) {
    constexpr size_t fewestWorthCaching = 100;
    if (cache_.empty() || files.size() < fewestWorthCaching) {
        return glossary::readPages(files, root, problems_);
    }
    std::string fingerprint = stampOfBuild(data_);
    for (const Path& file : files) {
        std::error_code ignored;
        fingerprint +=
            file.string() + std::to_string(std::filesystem::last_write_time(file, ignored).time_since_epoch().count());
    }
    const Path cached = cache_ / ("pages-" + std::to_string(hash_value(root)));
    if (std::string image = readSealed(cached, fingerprint); !image.empty()) {
        return glossary::pagesFrom(std::move(image), root);
    }
    std::vector<Page> pages = glossary::readPages(files, root, problems_);
    if (pages.size() == files.size()) { // Or a mistake would be told only once.
        writeSealed(cached, imageOf(pages), fingerprint);
    }
    return pages;
}

void Content::readPages() {
    problems_ = problemsBesidePages_;
    std::vector<Page> pages = pagesIn(filesUnder(data_ / "content", ".md"), data_ / "content");
    for (const Pack& pack : packs_) {
        Strings sections;
        for (const Page& page : pages) {
            appendOnce(sections, page.section);
        }
        std::vector<Page> own = pagesIn(pack.pages, pack.folder);
        pack.addOverview(own, sections);
        std::ranges::move(own, std::back_inserter(pages));
    }
    for (const lab::Lab& lab : labs_) {
        if (const Pack* pack = packHolding(lab.source)) {
            addMissingPage(pages, pack->folder / "labs" / (lab.id + ".md"), lab.title,
                           "```lab " + lab.id + "\nWhat will the chart show?\n```");
        }
    }
    for (const lab::Exercise& exercise : exercises_) {
        if (const Pack* pack = packHolding(exercise.starter)) {
            addMissingPage(pages, pack->folder / "exercises" / (exercise.id + ".md"), exercise.id,
                           "The task is in the Code tab.");
        }
    }
    glossary_ = glossary::Glossary(std::move(pages), problems_);
    // Only once, since it moves what others point to.
    if (!std::exchange(areInReadingOrder_, true)) {
        std::ranges::stable_sort(exercises_, {},
                                 [&](const lab::Exercise& one) { return glossary_.find("exercise/" + one.id); });
        std::ranges::stable_sort(labs_, {}, [&](const lab::Lab& lab) { return glossary_.find("lab/" + lab.id); });
    }
}

} // namespace atlas::model
