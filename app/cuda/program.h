#pragma once

#include "support/text_file.h"

#include <map>

namespace atlas::cuda {

/// What nvcc made of one source file.
struct Program {
    struct Target {
        std::string cubin;
        std::string report; ///< From `ptxas -v`.
    };

    std::string name;
    std::string ptx;
    std::map<int, Target> targets; ///< By compute capability: 86 for 8.6.
    std::map<std::string, std::string>
        sources; ///< The texts that it was made from, by file name, where they are known.

    /// Reads STEM.ptx, STEM.sm_NN.cubin and STEM.sm_NN.txt, as the build leaves them. Throws InputError.
    static Program read(const Path& stem);

    /// Null where none runs on that GPU.
    const std::string* cubinFor(int capability) const;
    struct Usage {
        int registers = 0; ///< 0 where there is no report.
        int spillStoreBytes = 0;
        int spillLoadBytes = 0;
        bool hasNoStack = false;
    };

    /// Per thread, on the nearest architecture that was compiled.
    Usage usageOf(const std::string& mangledKernel, int capability) const;
};

} // namespace atlas::cuda
