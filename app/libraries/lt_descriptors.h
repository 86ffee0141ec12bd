#pragma once

#include "libraries/elements.h"

// What cuBLASLt's descriptors point to. A program may keep one in a structure of its own, so each fits in NVIDIA's.
namespace atlas::libraries {

struct LtLayout {
    Element element = Element::Single;
    int32_t order = 0; ///< 0 is by columns, and 1 by rows.
    uint64_t rows = 0;
    uint64_t columns = 0;
    int64_t leading = 0;
    int32_t batchCount = 1;
    int64_t batchStride = 0;
};

struct LtOperation {
    /// The bits of a cublasLtEpilogue_t.
    enum Epilogue : uint16_t {
        Plain = 1,
        Relu = 2,
        Bias = 4,
        ReluGradient = 8,
        BiasGradient = 16,
        Gelu = 32,
        GeluGradient = 64,
        Auxiliary = 128,
        SumsOfA = 256,
        SumsOfB = 512
    };
    static constexpr auto unsetType = static_cast<Element>(-1);

    int32_t computation = 0;
    Element scalars = Element::Single;
    int32_t pointerMode = 0;
    int32_t transposesA = 0;
    int32_t transposesB = 0;
    int32_t transposesC = 0;
    uint32_t epilogue = Plain;
    Element biasElement = unsetType;
    const void* bias = nullptr;
    int64_t biasStride = 0;
    Element auxiliaryElement = unsetType;
    const void* auxiliary = nullptr;
    int64_t auxiliaryLeading = 0;
    int64_t auxiliaryStride = 0;
    // Each is one float, and may be null.
    const float* scaleOfA = nullptr;
    const float* scaleOfB = nullptr;
    const float* scaleOfC = nullptr;
    const float* scaleOfD = nullptr;
    float* largestOfD = nullptr;
    // These change nothing here.
    int32_t smCount = 0;
    int8_t accumulatesQuickly = 0;

    bool has(uint32_t parts) const { return (epilogue & parts) != 0; }
};

} // namespace atlas::libraries
