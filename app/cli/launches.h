#pragma once

#include "cli/command.h"
#include "lab/toolkit.h"

#include <QJsonObject>

// What `launch`, `run` and `grade` have in common.
namespace atlas::cli {

sim::Options simulatorOptions(const Arguments& arguments);
QJsonObject documentOf(const lab::LaunchResult& result, const hardware::Device& device);
std::string textOf(const sim::Finding& finding);
/// A line for each piece of advice, with the page to read.
std::string adviceText(const lab::LaunchResult& result, const hardware::Device& device);
/// From -I, -D, --nvcc and --debug.
lab::BuildFlags buildFlags(const Arguments& arguments);

} // namespace atlas::cli
