#include "sim/execute/block.h"
#include "sim/instructions/float_steps.h"
#include "sim/instructions/table.h"
#include "sim/instructions/type_dispatch.h"
#include "sim/vectors/routines.h"

#include <cmath>

namespace atlas::sim::floating_point {
namespace {

/// `flops` are those of one element. A wide pair is an f32x2.
void costOfArithmetic(Decoder& d, Type type, bool isWidePair, int flops) {
    if (isWidePair) {
        d.cost(Pipe::Fp32, 2, 2 * flops);
    } else if (isPair(type)) {
        d.cost(Pipe::Fp32, 1, 2 * flops);
    } else if (type == Type::F64) {
        d.cost(Pipe::Fp64, 1, flops);
    } else {
        d.cost(Pipe::Fp32, 1, flops);
    }
}

Slot readElement(FloatSteps& steps, const ptx::Operand& from, Type type, bool isWidePair, int half) {
    if (isWidePair) {
        return steps.readOfPair(from, half);
    }
    return steps.read(from, type, half);
}

float flushedSingle(float value) {
    const auto bits = std::bit_cast<int32_t>(value);
    const int32_t isSubnormal = -static_cast<int32_t>((bits & 0x7F80'0000) == 0);
    return std::bit_cast<float>(bits & ~(isSubnormal & INT32_MAX));
}

/// Marks a product, a quotient or a multiply-add: doubling its first input, and any third, doubles its result.
template <typename Function>
struct Scaling : Function {
    static constexpr bool scales = true;
};
template <typename Function>
Scaling(Function) -> Scaling<Function>;

/// With .ftz, a result is flushed if it is too small before it is rounded to the spacing of subnormal numbers. Only
/// one that came out as the least normal number can differ. It is worked out again at twice the size, to tell.
template <typename Function, typename... Third>
float flushedIfRoundedUp(float first, float second, Third... third) {
    constexpr float least = std::numeric_limits<float>::min();
    const float result = Function()(first, second, third...);
    const float doubled = Function()(2 * first, second, 2 * third...);
    const bool isBelow = std::abs(result) < least;
    const bool isLeast = std::abs(result) == least;
    const bool wasBelow = std::abs(doubled) < 2 * least;
    const int32_t isTiny = -static_cast<int32_t>(isBelow | (isLeast & wasBelow));
    return std::bit_cast<float>(std::bit_cast<int32_t>(result) & ~(isTiny & INT32_MAX));
}

/// A function of f32 with .ftz, in one operation, since --use_fast_math makes every instruction so.
template <typename Function, typename Call = decltype(&Function::operator())>
struct Flushing;

template <typename Function, typename Lambda, typename... Inputs>
struct Flushing<Function, float (Lambda::*)(Inputs...) const> {
    float operator()(Inputs... inputs) const {
        if constexpr (requires { Function::scales; }) {
            return flushedIfRoundedUp<Lambda>(flushedSingle(inputs)...);
        } else {
            return flushedSingle(Function()(flushedSingle(inputs)...));
        }
    }
};

/// A multiply-add of numbers so narrow that their product is exact. The sum is rounded to an odd last bit, so that
/// rounding it again gives what rounding it once would.
double multiplyAddToOdd(double a, double b, double c) {
    const double product = a * b;
    const double sum = product + c;
    const double ofC = sum - product;
    const double error = (product - (sum - ofC)) + (c - ofC);
    const auto bits = std::bit_cast<int64_t>(sum);
    if (!std::isfinite(sum) || error == 0 || bits % 2 != 0) {
        return sum;
    }
    return std::bit_cast<double>((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

/// Calls `body` with the type to compute in, and a way to run a function of that type on the instruction's operands.
template <typename Body>
void decodeWith(Decoder& d, int flops, Body body) {
    FloatSteps steps(d);
    const bool isWidePair = d.take("f32x2");
    const Type type = isWidePair ? Type::F32 : d.takeType();
    costOfArithmetic(d, type, isWidePair, flops);
    const bool flushesAtOnce = type == Type::F32 && steps.takeFlushing();
    withFloat(d, computedType(type), [&]<typename T>(T zero) {
        body(zero, [&](auto function, auto... positions) {
            const auto resultOf = [&](int half) {
                const std::array inputs{readElement(steps, d.operand(positions), type, isWidePair, half)...};
                const auto withInputs = [&](auto... slots) {
                    if constexpr (std::is_same_v<T, float>) {
                        if (flushesAtOnce) {
                            return d.apply(Flushing<decltype(function)>(), slots...);
                        }
                    }
                    return d.apply(function, slots...);
                };
                const auto compute = [&] { return std::apply(withInputs, inputs); };
                return steps.finish(steps.rounded(type, compute), type);
            };
            const Slot low = resultOf(0);
            if (isWidePair) {
                d.write<uint64_t>(
                    0, d.apply([](uint32_t a, uint32_t b) { return uint64_t{b} << 32 | a; }, low, resultOf(1)));
            } else if (isPair(type)) {
                steps.write(steps.pack(low, resultOf(1), type), type);
            } else {
                steps.write(low, type);
            }
        });
    });
}

/// The operands at those positions, with either the product or the addend negated.
template <int ProductSign, int AddendSign>
void decodeMultiplyAdd(Decoder& d, int flops, size_t first, size_t second, size_t addend) {
    decodeWith(d, flops, [&]<typename T>(T, auto run) {
        if constexpr (std::is_same_v<T, double>) {
            if (contains(d.opcode(), "bf16")) {
                run([](T a, T b, T c) { return multiplyAddToOdd(ProductSign * a, b, AddendSign * c); }, first, second,
                    addend);
                return;
            }
        }
        const auto fused = [](T a, T b, T c) { return std::fma(ProductSign > 0 ? a : -a, b, AddendSign > 0 ? c : -c); };
        run(Scaling{fused}, first, second, addend);
    });
}

/// It counts as the addition that it is in the PTX, and reads the registers that it names.
void decodeFusedSum(Decoder& d, const Fusion& fusion) {
    std::vector<uint32_t> reads = d.instruction().reads;
    for (const size_t position : {1, 2}) {
        if (d.operand(position).kind == ptx::Operand::Kind::Register) {
            reads.push_back(d.context().storage.numberOf(d.operand(position).index));
        }
    }
    const size_t first = d.borrow(fusion.multiplication->operands[1]);
    const size_t second = d.borrow(fusion.multiplication->operands[2]);
    const size_t addend = 3 - fusion.productAt;
    if (d.mnemonic() == "add") {
        decodeMultiplyAdd<1, 1>(d, 1, first, second, addend);
    } else if (fusion.productAt == 1) {
        decodeMultiplyAdd<1, -1>(d, 1, first, second, addend);
    } else {
        decodeMultiplyAdd<-1, 1>(d, 1, first, second, addend);
    }
    d.instruction().reads = reads;
}

/// `add.f32.f16` and its like, whose last operand and result are wider than the rest. False for any other.
bool decodeMixed(Decoder& d, size_t last) {
    const Strings parts = split(d.opcode(), '.');
    if (!contains(parts, "f32") || (parts.back() != "f16" && parts.back() != "bf16")) {
        return false;
    }
    FloatSteps steps(d);
    d.take("f32");
    const Type narrowType = d.takeType();
    d.cost(Pipe::Fp32, 1, static_cast<int>(last) - 1);
    const auto widened = [&](size_t position) {
        return d.apply([](double a) { return static_cast<float>(a); }, steps.read(d.operand(position), narrowType));
    };
    const Slot first = widened(1);
    Slot factor = 0;
    if (last == 3) {
        factor = widened(2);
    } else { // A sum is an fma with a factor of 1.
        factor = d.constant(std::bit_cast<uint32_t>(1.0F));
    }
    Slot added = d.read<float>(last);
    if (d.mnemonic() == "sub") {
        added = d.apply([](float a) { return -a; }, added);
    }
    const auto compute = [&] {
        return d.apply([](float a, float b, float c) { return std::fma(a, b, c); }, first, factor, added);
    };
    steps.write(steps.finish(steps.rounded(Type::F32, compute), Type::F32), Type::F32);
    return true;
}

void costOfApproximable(Decoder& d) {
    if (d.takeOneOf({"approx", "full"})) {
        d.instruction().pipe = Pipe::Sfu;
    }
}

/// The offset is the function.
struct EvaluateElementary {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        alignas(64) Lanes<float> results;
        routinesFor(warp.block().kernel().isa)
            .evaluate(static_cast<Elementary>(operation.offset), warp.values<float>(operation.slots[1]), results.data(),
                      lanes);
        writeLanes<float>(warp, operation.slots[0], lanes | operation.spareLanes,
                          [&](int lane) { return results[lane]; });
    }
};

void decodeElementary(Decoder& d, Elementary function) {
    FloatSteps steps(d);
    const Type type = d.takeType();
    costOfArithmetic(d, type, false, 0);
    if (computedType(type) != Type::F32 && !isNarrowFloat(type)) {
        d.refuse();
    }
    const auto resultOf = [&](int half) {
        Slot value = steps.read(d.operand(1), type, half);
        if (isNarrowFloat(type)) {
            value = d.apply([](double a) { return static_cast<float>(a); }, value);
        }
        Slot result = d.temporary();
        d.emit<EvaluateElementary>({.slots = {result, value},
                                    .meaning = Meaning::Pure,
                                    .inputs = 1,
                                    .resultBytes = sizeof(float),
                                    .offset = static_cast<uint64_t>(function)});
        if (isNarrowFloat(type)) {
            result = d.apply([](float a) -> double { return a; }, result);
        }
        return steps.finish(result, type);
    };
    const Slot low = resultOf(0);
    steps.write(isPair(type) ? steps.pack(low, resultOf(1), type) : low, type);
}

/// A NaN loses to a number, and -0 is less than +0.
template <typename T>
T least(T a, T b) {
    return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

template <typename T>
T greatest(T a, T b) {
    return -least(-a, -b);
}

template <typename T>
T signedAsProduct(T size, T a, T b) {
    return std::signbit(a) != std::signbit(b) ? -size : size;
}

template <typename Pick, typename T>
T pickBySize(T a, T b) {
    return signedAsProduct(Pick()(std::abs(a), std::abs(b)), a, b);
}

/// `Pick` is the lesser or the greater of two numbers.
template <typename Pick>
void decodeExtreme(Decoder& d, Pick) {
    const bool keepsNan = d.take("NaN");
    const bool bySize = d.take("xorsign") && d.take("abs");
    decodeWith(d, 0, [&]<typename T>(T, auto run) {
        constexpr T nan = std::numeric_limits<T>::quiet_NaN();

        if (bySize && keepsNan) {
            run([](T a, T b) { return std::isunordered(a, b) ? nan : pickBySize<Pick>(a, b); }, 1, 2);
        } else if (bySize) {
            run([](T a, T b) { return pickBySize<Pick>(a, b); }, 1, 2);
        } else if (keepsNan) {
            run([](T a, T b) { return std::isunordered(a, b) ? nan : Pick()(a, b); }, 1, 2);
        } else if (d.operandCount() == 4) {
            run([](T a, T b, T c) { return Pick()(Pick()(a, b), c); }, 1, 2, 3);
        } else {
            run([](T a, T b) { return Pick()(a, b); }, 1, 2);
        }
    });
}

} // namespace

void arithmetic(Decoder& d) {
    if (d.mnemonic() != "mul" && decodeMixed(d, 2)) {
        return;
    }
    if (const Fusion* fusion = d.fusion()) {
        decodeFusedSum(d, *fusion);
        return;
    }
    decodeWith(d, 1, [&]<typename T>(T, auto run) {
        if (d.mnemonic() == "add") {
            run([](T a, T b) { return a + b; }, 1, 2);
        } else if (d.mnemonic() == "sub") {
            run([](T a, T b) { return a - b; }, 1, 2);
        } else {
            run(Scaling{[](T a, T b) { return a * b; }}, 1, 2);
        }
    });
}

void fusedMultiplyAdd(Decoder& d) {
    if (decodeMixed(d, 3)) {
        return;
    }
    decodeMultiplyAdd<1, 1>(d, 2, 1, 2, 3);
}

void divide(Decoder& d) {
    decodeWith(d, 1, []<typename T>(T, auto run) { run(Scaling{[](T a, T b) { return a / b; }}, 1, 2); });
    costOfApproximable(d);
}

void extreme(Decoder& d) {
    if (d.mnemonic() == "min") {
        decodeExtreme(d, [](auto a, auto b) { return least(a, b); });
    } else {
        decodeExtreme(d, [](auto a, auto b) { return greatest(a, b); });
    }
    if (d.instruction().pipe == Pipe::Fp32) {
        d.instruction().pipe = Pipe::Int32; // Whatever compares is done there.
    }
}

void sign(Decoder& d) {
    decodeWith(d, 0, [&]<typename T>(T, auto run) {
        if (d.mnemonic() == "neg") {
            run([](T a) { return -a; }, 1);
        } else if (d.mnemonic() == "abs") {
            run([](T a) { return std::abs(a); }, 1);
        } else {
            run([](T a, T b) { return std::copysign(b, a); }, 1, 2);
        }
    });
    d.cost(Pipe::Folded); // Machine instructions negate their operands for free.
}

void function(Decoder& d) {
    static const std::map<std::string, Elementary> elementary{{"ex2", Elementary::Exp2},
                                                              {"lg2", Elementary::Log2},
                                                              {"tanh", Elementary::Tanh},
                                                              {"sin", Elementary::Sin},
                                                              {"cos", Elementary::Cos}};
    // The host's functions are within the error that PTX allows the approximate ones.
    const std::string& name = d.mnemonic();
    if (elementary.contains(name)) {
        decodeElementary(d, elementary.at(name));
    } else {
        decodeWith(d, 0, [&]<typename T>(T, auto run) {
            if (name == "rcp") {
                run([](T a) { return 1 / a; }, 1);
            } else if (name == "sqrt") {
                run([](T a) { return std::sqrt(a); }, 1);
            } else {
                run([](T a) { return static_cast<T>(1 / std::sqrt(double{a})); }, 1);
            }
        });
    }
    costOfApproximable(d);
}

void classify(Decoder& d) {
    const auto test = d.takeOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    if (!test) {
        d.refuse();
    }
    withFloat(d, d.takeType(), [&]<typename T>(T) {
        const auto holds = [](T a, uint32_t which) {
            const bool subnormal = std::fpclassify(a) == FP_SUBNORMAL;
            // PTX counts zero as normal.
            const std::array answers{
                std::isfinite(a), std::isinf(a), !std::isnan(a), std::isnan(a), std::isfinite(a) && !subnormal,
                subnormal};
            return answers[which];
        };
        d.write<bool>(0, d.apply(holds, d.read<T>(1), d.constant<uint32_t>(*test)));
    });
}

} // namespace atlas::sim::floating_point
