#pragma once

#include "lab/launch_request.h"

#include <functional>

// What passes between the app and the runtime inside a user's program.
namespace atlas::lab {

struct RuntimeSettings {
    static constexpr const char* variable = "GPU_ATLAS_RUN"; ///< Names the file that holds them.

    hardware::Device device;
    sim::Options options;
    std::string ptxasReport;
    std::string reportFile;
    std::chrono::system_clock::time_point deadline;

    void save(const Path& file) const;
    /// Throws InputError.
    static RuntimeSettings fromEnvironment();
};

struct ProgramReport {
    static constexpr int limitStatus = 4;

    int exitStatus = 0; ///< The program's own, or 128 plus the signal that ended it.
    std::string ending; ///< Why it did not end by itself.
    bool reachedLimit = false;
    std::vector<LaunchResult> launches;
    uint64_t launchCount = 0;
    std::vector<sim::Finding> findings; ///< Of the host and of every launch, with repeats merged.
    sim::WarpSteps steps;

    bool hasError() const;
    /// Adds what the runtime wrote. `locate` turns offsets in the program's file, innermost first, into a line.
    void read(const Path& file, const std::function<Location(const std::vector<uint64_t>&)>& locate);
};

} // namespace atlas::lab
