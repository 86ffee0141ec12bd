#pragma once

#include "lab/launch_request.h"
#include "lab/toolkit.h"

#include <QTemporaryDir>

namespace atlas::lab {

struct ProgramSources {
    std::vector<Path> files;
    std::optional<std::string> firstText; ///< In place of what the first file holds.
    BuildFlags flags;
};

/// Where the simulator's runtime is.
struct RuntimeFiles {
    Path libraryFolder;
    Path properties; ///< The part that is compiled with each program.
};

/// A user's program, built with their nvcc in a folder that lasts as long as this does.
class ProgramBuild {
public:
    /// Throws InputError, or a Failure without nvcc.
    ProgramBuild(ProgramSources sources, BackendInfo backend, RuntimeFiles runtime);

    const std::vector<sim::Finding>& errors() const { return errors_; }
    const BackendInfo& backend() const { return backend_; }
    Path folder() const { return folder_.path().toStdString(); }
    Path executable() const { return folder() / "program"; }
    const std::string& ptxasReport() const { return output_; }
    /// Of each source file with device code.
    Strings ptx() const;
    /// The first of those offsets in the executable that lies in the user's own code.
    Location locate(const std::vector<uint64_t>& offsets) const;

    /// The same place, by the path that the user knows.
    Location ownPlace(Location where) const;

private:
    Strings writeSources(bool asOneUnit) const;
    Strings flags() const;
    std::vector<sim::Finding> explainFailure() const;

    ProgramSources sources_;
    BackendInfo backend_;
    RuntimeFiles runtime_;
    QTemporaryDir folder_;
    std::string output_;
    std::vector<sim::Finding> errors_;
    mutable std::map<std::vector<uint64_t>, Location> located_;
};

/// Whether the text defines main(), outside comments.
bool hasMain(const std::string& source);

} // namespace atlas::lab
