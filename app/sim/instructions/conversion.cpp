#include "sim/address_space.h"
#include "sim/instructions/float_steps.h"
#include "sim/instructions/table.h"
#include "sim/instructions/type_dispatch.h"

#include <cmath>
#include <utility>

namespace atlas::sim::conversion {
namespace {

template <typename Body>
void withNumber(Decoder& d, Type type, Body body) {
    withType<uint8_t, uint16_t, uint32_t, uint64_t, int8_t, int16_t, int32_t, int64_t, float, double>(d, type, body);
}

/// `mov d, {a, b, …}` and `mov {a, b, …}, d`.
template <typename Whole>
void moveParts(Decoder& d, bool packs) {
    const size_t count = d.operand(packs ? 1 : 0).parts.size();
    if (count != 2 && count != 4) {
        d.refuse();
    }
    const auto parts = d.parts(packs ? 1 : 0, count);
    const uint32_t width = std::min(bitsIn<Whole> / count, size_t{32});
    Slot whole = packs ? d.constant<Stored<Whole>>(0) : d.read<Whole>(1);
    for (uint32_t index = 0; index < count; ++index) {
        const Slot shift = d.constant(index * width);
        if (packs) {
            const auto joined = [](Whole soFar, uint32_t part, uint32_t by, uint32_t mask) -> Whole {
                return soFar | (static_cast<Wrapping<Whole>>(part & mask) << (by % bitsIn<Whole>));
            };
            whole =
                d.apply(joined, whole, d.read<uint32_t>(parts[index]), shift, d.constant(UINT32_MAX >> (32 - width)));
        } else {
            d.write<uint32_t>(
                parts[index],
                d.apply([](Whole a, uint32_t by) { return static_cast<uint32_t>(a >> (by % bitsIn<Whole>)); }, whole,
                        shift));
        }
    }
    if (packs) {
        d.write<Whole>(0, whole);
    }
}

/// Between two vectors, or a vector and a 128-bit register.
void moveEach(Decoder& d, int bytes) {
    const size_t count = d.operand(0).parts.size();
    std::vector<Slot> values;
    for (const ptx::Operand& from : d.parts(1, count)) {
        values.push_back(d.temporary());
        bytes == 8 ? d.copy<uint64_t>(values.back(), d.read<uint64_t>(from))
                   : d.copy<uint32_t>(values.back(), d.read<uint32_t>(from));
    }
    for (size_t index = 0; index < count; ++index) {
        bytes == 8 ? d.write<uint64_t>(d.parts(0, count)[index], values[index])
                   : d.write<uint32_t>(d.parts(0, count)[index], values[index]);
    }
}

template <typename T>
Slot roundedToWhole(Decoder& d, Slot value, std::optional<size_t> mode) {
    switch (mode.value_or(4)) {
    case 0:
        return d.apply([](T a) { return std::nearbyint(a); }, value);
    case 1:
        return d.apply([](T a) { return std::trunc(a); }, value);
    case 2:
        return d.apply([](T a) { return std::floor(a); }, value);
    case 3:
        return d.apply([](T a) { return std::ceil(a); }, value);
    default:
        return value;
    }
}

template <typename To, typename From>
To clamped(From a) {
    using Limits = std::numeric_limits<To>;
    if constexpr (std::is_floating_point_v<From>) {
        if (std::isnan(a)) {
            // PTX gives 0 only from f32 to a type of at most 32 bits, and otherwise the top bit alone.
            return sizeof(From) == 4 && sizeof(To) < 8 ? 0 : static_cast<To>(uint64_t{1} << (bitsIn<To> - 1));
        }
        return a <= static_cast<From>(Limits::min())   ? Limits::min()
               : a >= static_cast<From>(Limits::max()) ? Limits::max()
                                                       : static_cast<To>(a);
    } else {
        return std::cmp_less(a, Limits::min())      ? Limits::min()
               : std::cmp_greater(a, Limits::max()) ? Limits::max()
                                                    : static_cast<To>(a);
    }
}

template <typename To, typename From>
Slot converted(Decoder& d, Slot value, bool saturates) {
    if constexpr (std::is_integral_v<To>) {
        if (saturates || std::is_floating_point_v<From>) {
            return d.apply([](From a) { return clamped<To>(a); }, value);
        }
    }
    return d.apply([](From a) { return static_cast<To>(a); }, value);
}

struct Conversion {
    Type to;
    Type from;
    std::optional<size_t> toWhole;
};

Slot convertOne(Decoder& d, FloatSteps& steps, const ptx::Operand& source, const Conversion& conversion, int half) {
    const Type to = conversion.to;
    const Type from = conversion.from;
    Slot value = 0;
    withNumber(d, isNarrowFloat(from) ? Type::F64 : from, [&]<typename From>(From) {
        if constexpr (std::is_floating_point_v<From>) {
            value = roundedToWhole<From>(d, steps.read(source, from, half), conversion.toWhole);
        } else {
            value = d.read<From>(source);
        }
        if (isNarrowFloat(from) && !isFloat(to) && bytesOf(to) < 8) { // Its NaN becomes 0, as an f32's does.
            value = d.apply([](double a) { return std::isnan(a) ? 0 : a; }, value);
        }
        withNumber(d, isNarrowFloat(to) ? Type::F64 : to, [&]<typename To>(To) {
            value = steps.rounded(to, [&] { return converted<To, From>(d, value, steps.saturates()); });
        });
    });
    return isFloat(to) ? steps.finish(value, to) : value;
}

} // namespace

void move(Decoder& d) {
    d.cost(Pipe::Folded);
    const Type type = d.take(ptx::widestTypeName) ? Type::B64 : d.takeType();
    const bool packs = d.operand(1).kind == ptx::Operand::Kind::List;
    if (packs && d.operand(0).kind == ptx::Operand::Kind::List) {
        d.takeOneOf({"v2", "v4"});
        moveEach(d, bytesOf(type));
    } else if (packs || d.operand(0).kind == ptx::Operand::Kind::List) {
        withBits(d, type, [&]<typename T>(T) { moveParts<T>(d, packs); });
    } else if (type == Type::Pred) {
        d.write<bool>(0, d.read<bool>(1));
    } else {
        withNumber(d, isNarrowFloat(type) ? asUnsigned(type) : type,
                   [&]<typename T>(T) { d.write<T>(0, d.read<T>(1)); });
    }
}

void convert(Decoder& d) {
    if (d.take("pack")) {
        video::pack(d);
        return;
    }
    const Type to = d.takeType();
    const Type from = d.takeType();
    const bool isQuick = (isNarrowFloat(to) && from == Type::F32) || (isNarrowFloat(from) && to == Type::F32);
    d.cost(isQuick ? Pipe::Int32 : isFloat(to) || isFloat(from) ? Pipe::Sfu : Pipe::Folded);
    const auto toWhole = d.takeOneOf({"rni", "rzi", "rmi", "rpi"});
    if (to == Type::F32 && from == Type::F32 && !toWhole) { // It only clamps or flushes, as an addition can.
        d.cost(Pipe::Fp32);
    }
    FloatSteps steps(d);
    const auto resultOf = [&](int half) {
        // A pair is made from another pair, or from two operands with the high one first.
        const ptx::Operand& source = d.operand(isPair(to) && !isPair(from) ? 2 - half : 1);
        return convertOne(d, steps, source, {to, from, toWhole}, isPair(from) ? half : 0);
    };
    const Slot low = resultOf(0);
    if (isFloat(to)) {
        steps.write(isPair(to) ? steps.pack(low, resultOf(1), to) : low, to);
    } else {
        withNumber(d, to, [&]<typename To>(To) { d.write<To>(0, low); });
    }
}

void testSpace(Decoder& d) {
    const Slot space = d.constant(static_cast<uint32_t>(d.takeSpace()));
    d.write<bool>(
        0, d.apply([](uint64_t a, uint32_t wanted) { return static_cast<uint32_t>(spaceOfGeneric(a)) == wanted; },
                   d.read<uint64_t>(1), space));
}

void convertAddress(Decoder& d) {
    d.cost(Pipe::Folded);
    const bool fromGeneric = d.take("to");
    const uint64_t window = windowOf(d.takeSpace());
    withType<uint64_t>(d, d.takeType(), [&](uint64_t) {
        const Slot shift = d.constant<uint64_t>(fromGeneric ? -window : window);
        d.write<uint64_t>(0, d.apply([](uint64_t a, uint64_t b) { return a + b; }, d.read<uint64_t>(1), shift));
    });
}

} // namespace atlas::sim::conversion
