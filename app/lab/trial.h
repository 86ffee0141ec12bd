#pragma once

#include "lab/exercise.h"
#include "lab/program/process.h"
#include "lab/suggested_launch.h"

namespace atlas::lab {

/// One run of the text in an editor.
struct Trial {
    enum class Kind { Lab, Exercise, Kernel, Program };

    Kind kind = Kind::Kernel;
    Path file;
    std::string text;
    sim::WarpPlace watch;
    Path root; ///< The pack that the file is in, if any.

    const Lab* lab = nullptr;
    Settings settings;
    std::optional<double> swept;
    const Exercise* exercise = nullptr;
    LaunchForm form; ///< Without a kernel, the first is launched with arguments that suit it.
    Strings programArguments;
    std::string input;
};

struct TrialResult {
    ProgramReport report; ///< A kernel by itself is a program of one launch.
    std::string output;
    std::string refusal; ///< Why nothing ran.
    std::string provenance;
    int smCount = 0;
    bool wasGuessed = false; ///< The launch was one of `kernels`, and not the user's own.
    std::string mismatch;    ///< How a lab's output is wrong.
    std::optional<Grade> grade;
    std::optional<cuda::Program> edited; ///< For a lab whose source has changed.
    std::vector<LaunchForm> kernels;     ///< A launch to start from, for each.
    std::string ptx;
    std::map<int, Location> sourceOfPtxLine;
    std::string sass;
};

/// What goes wrong is put in the result.
TrialResult runTrial(const Trial& trial, const hardware::Device& device, WorkerOptions options,
                     const RuntimeFiles& runtime);

} // namespace atlas::lab
