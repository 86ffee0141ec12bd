#pragma once

#include "support/text_file.h"
#include <string>

// Files that only save time. One that is damaged, or was made from other sources than `fingerprint` stands for, is
// ignored.
namespace atlas::model {

/// Empty where it is ignored.
std::string readSealed(const Path& file, const std::string& fingerprint);
/// Does nothing where it cannot write.
void writeSealed(const Path& file, const std::string& bytes, const std::string& fingerprint);

/// The search index that the build makes.
Path shippedIndexIn(const Path& data);
/// Changes with each build, whose bytes another may not read.
std::string stampOfBuild(const Path& data);

} // namespace atlas::model
