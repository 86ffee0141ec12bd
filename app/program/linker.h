#pragma once

#include "toolchain/build_folder.h"

namespace atlas::program {

/// Where the simulator's runtime is.
struct RuntimeFiles {
    Path libraryFolder;
    Path resources; ///< What each build needs besides.
};

/// A folder in which the host compiler finds resources/runtime/ld.bash as its linker. So it does not matter how a build
/// names NVIDIA's libraries.
class Linker {
public:
    Linker(toolchain::BuildFolder& build, const RuntimeFiles& runtime);

    const Path& folder() const { return folder_; }
    /// From now on, the simulator's runtime and these files are linked in place of NVIDIA's libraries.
    void replaceNvidias(Strings objects) const;
    /// For a build whose own rules compile C and C++, perhaps without -g.
    void addLinesToHostCode() const;
    /// The programs that it has linked with CUDA, by name.
    std::map<std::string, Path> programs() const;

private:
    void addScript(const std::string& program, const std::string& script) const;

    Path folder_;
    Path resources_;
    std::string libraries_;
};

} // namespace atlas::program
