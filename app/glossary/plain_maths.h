#pragma once

#include <string>
#include <string_view>

namespace atlas::glossary {

/// TeX on one line of plain text: "(a + b) / 2" for `\frac{a + b}{2}`. An unknown command is left as its name.
std::string plainMaths(std::string_view tex);

} // namespace atlas::glossary
