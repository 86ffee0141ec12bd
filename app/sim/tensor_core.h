#pragma once

#include "sim/kernel.h"

namespace atlas::sim {

/// How one element of a matrix is stored.
struct ElementFormat {
    ptx::Type type = ptx::Type::F32; ///< A pair stands for one of its two, and S8 and U8 for narrower integers too.
    int bits = 32;
    int unusedBits = 0; ///< Below its value.

    /// By PTX's name for it: "bf16", "e4m3", "s4". The floats of 6 and 4 bits come in a byte each.
    static std::optional<ElementFormat> named(const std::string& name);
};

/// sums += a × b, with the bits that a Hopper tensor core gives.
///
/// The products are exact. They and the old sum are shifted to the largest exponent among them, what falls off is
/// dropped, and the total is cut toward zero. So the result is neither an IEEE sum's nor dependent on order.
///
/// Matrices are in rows, with an element in the low bits of each word. One of these can be filled again and again.
struct TensorProduct {
    enum class Adder {
        Full,
        Short,    ///< wgmma keeps fewer bits of FP8 products.
        ViaHalves ///< mma.sync widens FP8 to FP16, and takes two steps.
    };

    struct Factor {
        ElementFormat format;
        bool isNegated = false;
        std::vector<uint32_t> elements;
        std::vector<float> scales; ///< For each row of A or column of B, one for each block along the depth.
    };

    int rows = 0;
    int columns = 0; ///< A multiple of 8.
    int depth = 0;
    Factor a;
    Factor b;
    /// For a sparse A, which has half as many elements: the row of B that each meets.
    std::vector<uint8_t> partners;
    ptx::Type sumType = ptx::Type::F32;
    std::vector<uint32_t> sums;
    Adder adder = Adder::Full;
    bool saturates = false;
    bool usesXor = false; ///< Between single bits, in place of the product.

    void accumulate(HostIsa isa);
};

/// One for each host thread, to be filled again and again. In a shared library, finding it is a call, which an inlined
/// `thread_local` would make at every use.
template <typename T>
[[gnu::noinline]] T& threadsOwn() {
    thread_local T own;
    return own;
}

/// The value of a block's scale.
float scaleOf(uint32_t byte, bool isPowerOfTwo);

} // namespace atlas::sim
