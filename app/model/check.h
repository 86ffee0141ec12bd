#pragma once

#include "model/content.h"
#include <string>

namespace atlas::model {

/// Every mistake that can be found without a compiler: in pages, links, diagrams, tours and labs, on every device.
std::vector<Problem> check(const Content& content);

/// Only a course pack, or one page, diagram, device, playlist or saved run. They may link to the content's own.
/// Given a worker's command, it also compiles and simulates a pack's labs and exercises.
std::vector<Problem> checkFiles(const Content& content, const Path& place, const Strings& workerCommand = {});

/// The target that a name stands for, or the whole path of a file that can be opened. Throws InputError.
std::string resolveTargetOrFile(const Content& content, const std::string& name);

/// Throws InputError where the step cannot be shown.
void checkStep(const Content& content, const Playlist::Step& step);

} // namespace atlas::model
