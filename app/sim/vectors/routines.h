#pragma once

#include "sim/kernel.h"

namespace atlas::sim {

/// Floats as a tensor core's adder takes them apart.
struct SplitFloats {
    const float* values = nullptr;
    const float* significands = nullptr; ///< Below 2; and 0 for what is not finite.
    const int32_t* exponents = nullptr;
};

/// The first half of a tensor core's work. Each element's products and its old sum are shifted to the largest exponent
/// among them, what falls off is dropped, and the rest is added exactly.
struct AlignedSums {
    int rows = 0;
    int columns = 0; ///< A multiple of 8.
    int terms = 0;
    int32_t keptBits = 0;
    bool areModerate = false; ///< No product of two values, and no shift, leaves a float's range.
    SplitFloats a;
    SplitFloats b;
    SplitFloats sums;
    const uint8_t* partners = nullptr; ///< As TensorProduct has them, or null.

    // For each element: a whole number, and the exponent of its last place.
    double* totals = nullptr;
    int32_t* lastPlaces = nullptr;
};

enum class Elementary : uint8_t { Exp2, Log2, Tanh, Sin, Cos };

/// The loops that a compiler does not vectorise well by itself. They are written once, with Highway, and compiled for
/// each HostIsa.
struct VectorRoutines {
    void (*addAligned)(const AlignedSums& work);
    /// Works in double, so a result is all but always the nearest float. Other lanes' results mean nothing.
    void (*evaluate)(Elementary function, const float* inputs, float* results, LaneMask lanes);
    /// Between 2 or 4 words for each lane, side by side, and a register for each of those.
    void (*splitWords)(const uint32_t* joined, std::span<uint32_t* const> registers);
    void (*joinWords)(std::span<uint32_t* const> registers, uint32_t* joined);
};

const VectorRoutines& routinesFor(HostIsa isa);

} // namespace atlas::sim
