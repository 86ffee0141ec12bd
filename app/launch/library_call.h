#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

// How what stands in for NVIDIA's libraries reaches the runtime, which is another shared library.
namespace atlas::launch {

/// Work in a stream whose result the host computes, and whose time is calculated from the GPU's peak rates.
struct LibraryCall {
    enum class Use { Read, Write, Update };
    enum class Arithmetic { Single, Double, Tensor, TensorOfSingles };

    /// Rows of bytes in the GPU's memory.
    struct Operand {
        std::string name;
        const void* start = nullptr;
        size_t pitch = 0;
        size_t width = 0;
        size_t height = 1;
        Use use = Use::Read;
    };

    /// Where the host reaches each operand.
    using Memory = std::span<std::byte* const>;

    std::string name;
    void* stream = nullptr;
    std::vector<Operand> operands;
    double flops = 0;
    Arithmetic arithmetic = Arithmetic::Single;
    std::function<void(Memory)> compute;
    /// Two calls of one name and one `identity` do the same to the same memory, if they `mayReplay`.
    std::string identity;
    bool mayReplay = false;
    std::string refusal; ///< Why the library does nothing, which is then only reported.
};

/// Names the file of NVIDIA's cuRAND, whose generators for the host need no GPU.
inline constexpr const char* curandVariable = "GPU_ATLAS_CURAND";

} // namespace atlas::launch

extern "C" {
/// Gives a cudaError_t.
int gpuAtlasCallLibrary(const atlas::launch::LibraryCall& call);
/// How many host threads may work at once.
int gpuAtlasJobs();
/// Ends the program, at a function of NVIDIA's that the simulator does not have.
[[noreturn]] void gpuAtlasLacks(const char* symbol);
}
