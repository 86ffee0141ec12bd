#include "support/suggestions.h"

#include <algorithm>
#include <numeric>

namespace atlas {

int editDistance(std::string_view a, std::string_view b) {
    std::vector<int> twoAbove(b.size() + 1);
    std::vector<int> above(b.size() + 1);
    std::vector<int> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (size_t i = 1; i <= a.size(); ++i) {
        std::swap(twoAbove, above);
        std::swap(above, row);
        row[0] = static_cast<int>(i);
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], twoAbove[j - 2] + 1);
            }
        }
    }
    return row.back();
}

Strings nearestNames(std::string_view name, const Strings& known) {
    const std::string wanted = lowered(name.substr(0, 100));
    std::vector<std::pair<double, std::string>> ranked;
    for (const std::string& candidate : known) {
        const std::string text = lowered(candidate);
        const double unlikeness =
            editDistance(wanted, text) / static_cast<double>(std::max({wanted.size(), text.size(), size_t{1}}));
        // A part of a name ("h100") is as good a clue as a near miss.
        ranked.emplace_back(text.ends_with("/" + wanted)                  ? 0
                            : wanted.size() > 1 && contains(text, wanted) ? unlikeness / 4
                                                                          : unlikeness,
                            candidate);
    }
    std::ranges::sort(ranked);
    Strings nearest;
    for (const auto& [unlikeness, candidate] : ranked) {
        if (nearest.size() < 3 && unlikeness <= ranked.front().first + 0.15) {
            appendOnce(nearest, candidate);
        }
    }
    return nearest;
}

std::string unknownName(std::string_view kind, std::string_view name, const Strings& known) {
    const std::string message = "unknown " + std::string(kind) + " '" + std::string(name.substr(0, 200)) + "'";
    return known.empty() ? message : message + "; did you mean " + listInWords(nearestNames(name, known), "or") + "?";
}

} // namespace atlas
