#include "model/stored_index.h"

#include "model/content.h"
#include "model/sealed_file.h"

#include <QStandardPaths>

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace atlas::model {
namespace {

namespace fs = std::filesystem;

/// In whole seconds, which is what an archive keeps of a file's time. The sum does not depend on the files' order.
std::string fingerprintOf(const Path& data, const std::vector<Path>& packs) {
    size_t sum = 0;
    std::error_code ignored;
    for (const char* folder : {"content", "kernels", "diagrams", "resources/devices"}) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(data / folder, ignored)) {
            const std::string name = entry.path().filename().string();
            if (name.ends_with(".md") || name.ends_with(".cu") || name.ends_with(".toml")) {
                const auto time = std::chrono::floor<std::chrono::seconds>(entry.last_write_time(ignored));
                sum += std::hash<std::string>()(name + std::to_string(entry.file_size(ignored)) +
                                                std::to_string(time.time_since_epoch().count()));
            }
        }
    }
    std::string digests = std::to_string(sum);
    for (const Path& folder : packs) {
        std::vector<Problem> toldElsewhere;
        const Pack pack(folder, toldElsewhere);
        digests += pack.stampOfPages + pack.stampOfRest;
    }
    return digests;
}

std::string imageOf(const Content& content) {
    return glossary::SearchIndex(content.searchEntries()).image().bytes;
}

} // namespace

glossary::SearchIndex::Image indexImage(const Installation& installation) {
    std::string fingerprint = fingerprintOf(installation.data, installation.packs);
    std::string image = readSealed(shippedIndexIn(installation.data), fingerprint);
    if (!image.empty()) {
        return {std::move(image)};
    }
    fingerprint += stampOfBuild(installation.data);
    const Path cache = Path(QStandardPaths::writableLocation(QStandardPaths::CacheLocation).toStdString()) / "search";
    image = readSealed(cache, fingerprint);
    if (image.empty()) {
        image = imageOf(Content(installation.data, installation.packs));
        writeSealed(cache, image, fingerprint);
    }
    return {std::move(image)};
}

void storeIndex(const Path& data) {
    writeSealed(shippedIndexIn(data), imageOf(Content(data)), fingerprintOf(data, {}));
}

} // namespace atlas::model
