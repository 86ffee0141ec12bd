#pragma once

#include "cuda/program.h"
#include "lab/toolkit.h"

#include <optional>

namespace atlas::lab {

struct Compilation {
    cuda::Program program;
    std::vector<sim::Finding> errors;
};

struct CompileOptions {
    int capability = 0;
    std::string kernel; ///< One with template arguments is instantiated.
    BuildFlags flags;
    std::optional<std::string> text; ///< In place of what the file holds.
};

/// Compiles a .cu file, or reads a .ptx file, which needs no toolkit. Throws InputError, or a Failure without nvcc.
Compilation compile(const Path& file, const CompileOptions& options);

/// The SASS of the program's cubin for that GPU. Empty without one, or without nvdisasm.
std::string disassemble(const cuda::Program& program, int capability);

} // namespace atlas::lab
