#pragma once

#include "launch/launch_request.h"
#include "program/project.h"
#include "toolchain/build_folder.h"
#include "toolchain/source.h"
#include "toolchain/toolkit.h"

namespace atlas::program {

struct ProgramSources {
    std::vector<Path> files;              ///< Or one project: its folder, its Makefile or its CMakeLists.txt.
    std::optional<std::string> firstText; ///< In place of what the first file holds.
    toolchain::BuildFlags flags;
    std::string program; ///< Which of a project's.
};

/// A user's program, built with their nvcc in a folder that lasts as long as this does.
///
/// For a GPU it is built as the user would build it. For the simulator it links our runtime in place of NVIDIA's, and
/// carries its PTX uncompressed. One that does not compile throws nothing, and has `errors`.
class ProgramBuild {
public:
    /// Throws InputError, or a Failure without nvcc.
    ProgramBuild(ProgramSources sources, launch::BackendInfo backend, RuntimeFiles runtime, std::stop_token stop = {});

    const std::vector<sim::Finding>& errors() const { return errors_; }
    const std::vector<sim::Finding>& warnings() const { return warnings_; }
    /// PTX from nvcc -G, for each source file that gave some.
    const Strings& unoptimisedFiles() const { return unoptimisedFiles_; }
    /// The text of each, by its name.
    const std::map<std::string, std::string>& sources() const { return texts_; }
    const launch::BackendInfo& backend() const { return backend_; }
    const Path& folder() const { return folder_.path(); }
    const Path& executable() const { return executable_; }
    /// What it needs in its environment.
    const std::map<std::string, std::string>& variables() const { return variables_; }
    const std::string& ptxasReport() const { return output_; }
    const toolchain::Toolkit& toolkit() const { return toolkit_; }
    /// Of each source file with device code.
    Strings ptx() const;
    /// The first of those offsets in the executable that lies in the user's own code.
    Location locate(const std::vector<uint64_t>& offsets) const;

    /// The same place, by the path that the user knows.
    Location ownPlace(Location where) const;

private:
    /// These give whether it succeeded.
    bool buildFiles();
    bool buildProject();
    Strings writeSources();
    /// What shapes the source, and so is the same for the unoptimised build.
    Strings compilingFlags();
    /// What gives the PTX, the registers and the lines.
    Strings targetFlags() const;
    Strings compileUnoptimised(const Strings& files, const Strings& flags) const;
    Strings linkingFlags() const;
    std::vector<sim::Finding> explainFailure() const;

    ProgramSources sources_;
    launch::BackendInfo backend_;
    RuntimeFiles runtime_;
    toolchain::Toolkit toolkit_ = toolchain::Toolkit::require();
    toolchain::BuildFolder folder_;
    Linker linker_{folder_, runtime_};
    std::optional<Project> project_;
    Path executable_ = folder() / "program";
    std::map<std::string, std::string> variables_;
    bool linksDeviceCode_ = false;
    std::string output_;
    std::vector<sim::Finding> errors_;
    std::vector<sim::Finding> warnings_;
    Strings unoptimisedFiles_;
    std::map<std::string, std::string> texts_;
    mutable std::map<std::vector<uint64_t>, Location> located_;
};

/// Whether the text defines main(), outside comments.
bool hasMain(const std::string& source);

} // namespace atlas::program
