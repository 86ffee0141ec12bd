#include "sim/instructions/float_steps.h"

#include "sim/instructions/type_dispatch.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace atlas::sim {
namespace {

struct SetRounding {
    static void run(Warp&, const Operation& operation, LaneMask) {
#ifdef __x86_64__ // fesetround also sets the x87's mode, which is slow and which nothing here uses.
        constexpr std::array modes{_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_DOWN, _MM_ROUND_UP,
                                   _MM_ROUND_NEAREST};
        _MM_SET_ROUNDING_MODE(modes[operation.offset]);
#else
        constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD, FE_TONEAREST};
        std::fesetround(modes[operation.offset]);
#endif
    }
};

bool isHalf(Type type) {
    return type == Type::F16 || type == Type::F16x2;
}

bool isBrainFloat(Type type) {
    return type == Type::BF16 || type == Type::BF16x2;
}

uint32_t halfBits(Type type) {
    return bytesOf(type) * 4;
}

/// From 0 to 1. NaN and -0 become +0, which std::clamp would leave as they are.
template <typename T>
T saturatedToUnit(T a) {
    if (a > 0) {
        return a < 1 ? a : 1;
    }
    return 0;
}

} // namespace

FloatSteps::FloatSteps(Decoder& decoder)
    : d_(decoder), flushes_(decoder.take("ftz")), saturates_(decoder.take("sat")), rectifies_(decoder.take("relu")),
      staysFinite_(decoder.take("satfinite")),
      rounding_(static_cast<Rounding>(decoder.takeOneOf({"rn", "rz", "rm", "rp", "rna"}).value_or(0))) {}

void FloatSteps::setRounding(Rounding rounding) {
    d_.emit<SetRounding>({.offset = static_cast<uint64_t>(rounding)});
}

Slot FloatSteps::flushed(Slot bits, Type type) {
    if (!flushes_ || (type != Type::F32 && (!isHalf(type) || d_.mnemonic() == "cvt"))) {
        return bits;
    }
    uint32_t exponentMask = 0x7F800000;
    uint32_t signMask = 0x80000000;
    if (isHalf(type)) {
        exponentMask = 0x7C00;
        signMask = 0x8000;
    }
    const auto flush = [](uint32_t a, uint32_t exponent, uint32_t sign) { return (a & exponent) == 0 ? a & sign : a; };
    return d_.apply(flush, bits, d_.constant(exponentMask), d_.constant(signMask));
}

Slot FloatSteps::read(const ptx::Operand& from, Type type, int half) {
    if (type == Type::F64) {
        return d_.read<double>(from);
    }
    if (!isNarrowFloat(type)) {
        return flushed(d_.read<float>(from), type);
    }
    Slot bits = d_.read<uint32_t>(from);
    if (half == 1) {
        bits = d_.apply([](uint32_t a, uint32_t by) { return a >> (by & 31); }, bits, d_.constant(halfBits(type)));
    }
    if (isHalf(type)) {
        return d_.apply([](uint32_t a) -> double { return widenHalf(a); }, flushed(bits, type));
    }
    if (isBrainFloat(type)) {
        return d_.apply([](uint32_t a) -> double { return std::bit_cast<float>(a << 16); }, bits);
    }
    return d_.applyToActive([](uint32_t a, uint32_t format) { return widen(static_cast<Type>(format), a); },
                            flushed(bits, type), d_.constant(static_cast<uint32_t>(type)));
}

Slot FloatSteps::finish(Slot value, Type type) {
    withFloat(d_, computedType(type), [&]<typename T>(T) {
        if (saturates_) {
            value = d_.apply([](T a) { return saturatedToUnit(a); }, value);
        }
        if (rectifies_) {
            value = d_.apply([](T a) -> T { return a <= 0 ? 0 : a; }, value);
        }
    });
    if (flushes_ && isHalf(type) && d_.mnemonic() != "cvt") {
        // It is flushed if it is too small before it is rounded to the spacing of subnormal numbers.
        value = d_.apply([](double a) { return std::abs(a) < 0x1p-14 - 0x1p-26 ? std::copysign(0.0, a) : a; }, value);
    }
    const bool isUsual = rounding_ == Rounding::Nearest && !staysFinite_;
    if (isUsual && isHalf(type)) {
        value = d_.apply([](double a) { return nearest16Bits<10>(a); }, value);
    } else if (isUsual && isBrainFloat(type)) {
        value = d_.apply([](double a) { return nearest16Bits<7>(a); }, value);
    } else if (isNarrowFloat(type)) {
        const auto encode = [](double a, uint32_t format, uint32_t rounding, uint32_t finite) {
            return narrow(static_cast<Type>(format), a, static_cast<Rounding>(rounding), finite != 0);
        };
        value = d_.applyToActive(encode, value, d_.constant(static_cast<uint32_t>(type)),
                                 d_.constant(static_cast<uint32_t>(rounding_)), d_.constant<uint32_t>(staysFinite_));
    }
    return flushed(value, type);
}

Slot FloatSteps::readOfPair(const ptx::Operand& from, int half) {
    return flushed(d_.apply([](uint64_t a, uint32_t by) { return static_cast<uint32_t>(a >> (by & 63)); },
                            d_.read<uint64_t>(from), d_.constant<uint32_t>(32 * half)),
                   Type::F32);
}

Slot FloatSteps::pack(Slot low, Slot high, Type type) {
    return d_.apply([](uint32_t a, uint32_t b, uint32_t by) { return a | (b << (by & 31)); }, low, high,
                    d_.constant(halfBits(type)));
}

void FloatSteps::write(Slot bits, Type type) {
    if (type == Type::F64) {
        d_.write<double>(0, bits);
    } else {
        d_.write<uint32_t>(0, bits);
    }
}

} // namespace atlas::sim
