#pragma once

#include <string>

namespace atlas {

/// Each line starts with "-", "+" or a space; indentation is no change. Unchanged lines that are far from a change
/// become one line of "…".
std::string diffOf(const std::string& before, const std::string& after);

} // namespace atlas
