#pragma once

#include "sim/finding.h"
#include "support/limits.h"
#include "support/text.h"
#include "support/text_file.h"

// Finding and running the user's CUDA Toolkit.
namespace atlas::lab {

/// On PATH, in CUDA_HOME, in the usual places, or where the build found it. Empty where there is none.
Path findNvcc();
/// Throws a Failure that says what to install.
Path requireNvcc();

/// What a user asks of the compiler.
struct BuildFlags {
    Strings includeFolders;
    Strings definitions; ///< "NAME" or "NAME=VALUE".
    Strings others;      ///< For nvcc, as they are.
    bool debug = false;  ///< As nvcc -G.

    /// The definitions as source, since nvcc hands its flags to a shell.
    std::string defines() const;
};

struct ToolOutput {
    bool succeeded = false;
    std::string text;
};

ToolOutput runTool(const Path& tool, const Strings& arguments, std::chrono::seconds patience = limits::compiling);

/// The errors in a compiler's output. One that names no place is put in `file`.
std::vector<sim::Finding> errorsIn(const std::string& output, const Path& file);

/// A file's text as the compiler should see it, still under its own name and line numbers. A `kernel` with template
/// arguments is instantiated.
std::string sourceFor(const Path& file, std::string text, const std::string& kernel = {});

} // namespace atlas::lab
