// How files and links name pages.

#include "glossary/page.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

namespace atlas::glossary {

std::string idOfFile(const Path& file) {
    const std::string folder = lowered(file.parent_path().filename().string());
    const std::string prefix = folder.ends_with('s') ? folder.substr(0, folder.size() - 1) + "/" : "";
    return (std::ranges::count(pageKinds, prefix, &PageKind::prefix) > 0 ? prefix : "") + slugOf(file.stem().string());
}

bool isWebAddress(std::string_view link) {
    return link.starts_with("https://") || link.starts_with("http://");
}

std::string targetOfLink(const std::string& link, const Page& from) {
    if (isWebAddress(link)) {
        return link;
    }
    const std::string name = percentDecoded(link.substr(0, link.find('#')));
    if (contains(name, ":")) {
        return {};
    }
    if (lowered(name).ends_with(".md")) {
        return idOfFile((Path(from.where.file).parent_path() / name).lexically_normal());
    }
    return name.empty() ? from.id : slugOf(name);
}

std::string percentDecoded(std::string_view text) {
    std::string decoded;
    for (size_t at = 0; at < text.size(); ++at) {
        const std::string digits(text[at] == '%' ? text.substr(at + 1, 2) : "");
        unsigned char byte = 0;
        const bool isEscape =
            digits.size() == 2 && std::from_chars(digits.data(), &digits[2], byte, 16).ptr == &digits[2] && byte != 0;
        decoded += isEscape ? static_cast<char>(byte) : text[at];
        at += isEscape ? 2 : 0;
    }
    return decoded;
}

} // namespace atlas::glossary
