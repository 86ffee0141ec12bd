#pragma once

#include "sim/decode/decoder.h"
#include "sim/narrow_float.h"

#include <cmath>

namespace atlas::sim {

/// The type that the lanes compute in: f64 for a narrow format, and any other as it is.
constexpr Type computedType(Type type) {
    if (isNarrowFloat(type)) {
        return Type::F64;
    }
    return type;
}

/// The steps before and after a floating-point instruction's own arithmetic: flushing, rounding, clamping, and taking
/// narrow formats to and from double.
///
///     FloatSteps steps(d);
///     const Slot input = steps.read(d.operand(1), Type::F32);
///     const auto emitRoot = [&] { return d.apply([](float a) { return std::sqrt(a); }, input); };
///     const Slot root = steps.rounded(Type::F32, emitRoot);
///     steps.write(steps.finish(root, Type::F32), Type::F32);
///
/// It computes nothing itself, but emits operations through the decoder. A pair is handled one half at a time, and
/// `pack` joins the two results.
class FloatSteps {
public:
    /// Takes .ftz, .sat, .relu, .satfinite and the rounding mode, whether or not the instruction has a use for them.
    explicit FloatSteps(Decoder& decoder);

    bool flushes() const { return flushes_; }
    /// The same, for a caller that will do the flushing itself.
    bool takeFlushing() { return std::exchange(flushes_, false); }
    bool saturates() const { return saturates_; }

    /// An f32 or an f64 as it is; anything narrower as a double. `half` chooses within a pair.
    Slot read(const ptx::Operand& from, Type type, int half = 0);
    /// One f32 of an f32x2.
    Slot readOfPair(const ptx::Operand& from, int half);
    /// The other way. A narrow result is its bits, in the low half.
    Slot finish(Slot value, Type type);
    /// To operand 0.
    void write(Slot bits, Type type);
    Slot pack(Slot low, Slot high, Type type);

    /// Runs what `emit` emits under the instruction's rounding mode, for a result that is an f32 or an f64.
    template <typename Emit>
    Slot rounded(Type result, Emit emit) {
        const bool directed = rounding_ != Rounding::Nearest && !isNarrowFloat(result);
        if (directed) {
            setRounding(rounding_);
        }
        const Slot value = emit();
        if (directed) {
            setRounding(Rounding::Nearest);
        }
        return value;
    }

private:
    void setRounding(Rounding rounding);
    Slot flushed(Slot bits, Type type);

    Decoder& d_;
    bool flushes_;
    bool saturates_;
    bool rectifies_;
    bool staysFinite_;
    Rounding rounding_;
};

} // namespace atlas::sim
