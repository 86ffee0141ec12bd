#pragma once

#include "sim/decoder.h"

// Each of these calls `body` with a zero of the C++ type that stands for a PTX type, or refuses the instruction.
namespace atlas::sim {

template <typename T>
constexpr Type ptxTypeOf() {
    if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? Type::F32 : Type::F64;
    } else {
        return ptx::integerType(sizeof(T), std::is_signed_v<T>);
    }
}

/// The unsigned type of the same width, for instructions to which the kind makes no difference.
inline Type asUnsigned(Type type) {
    return type == Type::Pred ? type : ptx::integerType(bytesOf(type));
}

template <typename... Allowed, typename Body>
void withType(Decoder& decoder, Type type, Body body) {
    const Type wanted = type >= Type::B8 && type <= Type::B64 ? asUnsigned(type) : type;
    if (!((wanted == ptxTypeOf<Allowed>() && (body(Allowed()), true)) || ...)) {
        decoder.refuse();
    }
}

template <typename Body>
void withBits(Decoder& decoder, Type type, Body body) {
    withType<uint16_t, uint32_t, uint64_t>(decoder, asUnsigned(type), body);
}

template <typename Body>
void withInteger(Decoder& decoder, Type type, Body body) {
    withType<uint16_t, uint32_t, uint64_t, int16_t, int32_t, int64_t>(decoder, type, body);
}

template <typename Body>
void withFloat(Decoder& decoder, Type type, Body body) {
    withType<float, double>(decoder, type, body);
}

/// Unsigned and at least as wide as int, so that arithmetic wraps as the GPU's does.
template <typename T>
using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <typename T>
inline constexpr uint32_t bitsIn = sizeof(T) * 8;

/// The integer lanes are 32 bits wide.
inline int wordsOf(Type type) {
    return bytesOf(type) == 8 ? 2 : 1;
}

} // namespace atlas::sim
