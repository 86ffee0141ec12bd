#pragma once

#include "program/linker.h"
#include "toolchain/toolkit.h"

namespace atlas::program {

/// The Makefile or CMakeLists.txt that a path names, or that a folder has. Empty where it is neither.
Path buildFileOf(const Path& path);

/// A project that builds itself, with make or CMake. That happens in a copy, so the user's folder is left as it is.
///
/// nvcc takes further flags from its environment, and the compiler finds our Linker. So it does not matter how
/// the project names either.
class Project {
public:
    /// Throws InputError.
    Project(const Path& buildFile, const toolchain::BuildFolder& folder, const toolchain::Toolkit& toolkit,
            const Linker& linker);

    toolchain::ToolOutput build(const Strings& nvccFlags, int capability);
    /// The CUDA program of that name, or the only one. Empty where none was built. Throws InputError.
    Path program(const std::string& name) const;

    /// The variables with which that program finds the GPU code that the build has made. None if there is none.
    std::map<std::string, std::string> offerMadeCode(const Path& program, const Path& libraryFolder) const;

    /// The user's own name for a file of the copy.
    std::string ownPath(const std::string& file) const;
    /// Of its CUDA sources, by their names.
    const std::map<std::string, std::string>& texts() const { return texts_; }

private:
    void mirrorAncestors();
    void copyFolder(const Path& from, const Path& to);
    /// By name. Of two with one name, it has the one that lies beside the program.
    std::map<std::string, Path> madeCode(const Path& program) const;
    Path cmakeOutput() const { return folder_.path() / "cmake"; }

    Path buildFile_;
    const toolchain::BuildFolder& folder_;
    const toolchain::Toolkit& toolkit_;
    const Linker& linker_;
    std::vector<std::pair<Path, Path>> folders_; ///< Each copy and its original, from the project's outwards.
    std::map<std::string, std::string> texts_;
    size_t filesCopied_ = 0;
    std::filesystem::file_time_type copiedAt_;
    std::string lastFlags_; ///< Empty before the first build.
};

} // namespace atlas::program
