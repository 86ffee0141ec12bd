#pragma once

#include "lab/program/build.h"
#include "lab/program/report.h"
#include "support/limits.h"

#include <functional>
#include <stop_token>

namespace atlas::lab {

struct ProgramRun {

    Strings arguments;
    sim::Options options; ///< Its timeout is for the whole program.
    uint64_t mostMemoryBytes = uint64_t{limits::programMebibytes} << 20;
    Path folder;                      ///< To run in; by default, ours.
    std::optional<std::string> input; ///< Without it, the program reads our own standard input.
    std::function<void(std::string_view text, bool isError)> print;
    std::stop_token stop;
};

/// Runs the host code natively, with the user's rights, and ends it at a limit of time, output or memory.
ProgramReport runProgram(const ProgramBuild& build, const ProgramRun& run);

} // namespace atlas::lab
