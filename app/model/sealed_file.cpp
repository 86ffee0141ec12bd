#include "model/sealed_file.h"

#include "support/problem.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace atlas::model {
namespace {

std::string sealOf(std::string_view bytes, const std::string& fingerprint) {
    const std::hash<std::string_view> digest;
    return "\n" + std::to_string(digest(bytes)) + " " + std::to_string(digest(fingerprint));
}

} // namespace

std::string readSealed(const Path& file, const std::string& fingerprint) {
    std::vector<Problem> madeAgain;
    std::string bytes;
    collectProblems(madeAgain, [&] { bytes = readBytes(file, size_t{1} << 30); });
    const size_t end = bytes.rfind('\n');
    if (end == std::string::npos || bytes.substr(end) != sealOf(std::string_view(bytes).substr(0, end), fingerprint)) {
        return {};
    }
    bytes.resize(end);
    return bytes;
}

void writeSealed(const Path& file, const std::string& bytes, const std::string& fingerprint) {
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    std::vector<Problem> madeAgain;
    collectProblems(madeAgain, [&] { writeFileAtomically(file, bytes + sealOf(bytes, fingerprint)); });
}

Path shippedIndexIn(const Path& data) {
    return data / "search.index";
}

std::string stampOfBuild(const Path& data) {
    std::error_code ignored;
    return std::to_string(std::filesystem::last_write_time(shippedIndexIn(data), ignored).time_since_epoch().count());
}

} // namespace atlas::model
