#pragma once

#include "cli/command.h"

#include <QJsonObject>

// What `launch`, `run` and `grade` have in common.
namespace atlas::cli {

sim::Options simulatorOptions(const Arguments& arguments);
QJsonObject documentOf(const lab::LaunchResult& result, const hardware::Device& device);
std::string textOf(const sim::Finding& finding);

} // namespace atlas::cli
