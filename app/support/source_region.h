#pragma once

#include "support/problem.h"
#include "support/text_file.h"

namespace atlas {

/// The lines between "// [name]" and "// [/name]". Throws an InputError at `asked`.
std::string regionOf(const Path& file, const std::string& name, const Location& asked);

/// Without the lines that only mark regions.
std::string withoutRegionMarks(const std::string& source);

} // namespace atlas
