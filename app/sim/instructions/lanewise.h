#pragma once

#include "sim/execute/warp.h"
#include "sim/instructions/x86.h"

#include <tuple>

namespace atlas::sim {

/// How a lane holds a T: a predicate as one bit of a mask, and anything narrow in 32 bits.
template <typename T>
inline constexpr int laneBytes = sizeof(T) == 8 ? 8 : 4;

template <>
inline constexpr int laneBytes<bool> = 0;

template <typename T>
using Stored = std::conditional_t<(sizeof(T) < 4), std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>, T>;

/// A slot's lanes, read as T.
template <typename T>
struct Input {
    const Stored<T>* values;

    Input(Warp& warp, Slot slot) : values(warp.values<Stored<T>>(slot)) {}
    T operator[](int lane) const { return static_cast<T>(values[lane]); }
};

template <>
struct Input<bool> {
    LaneMask mask;

    Input(Warp& warp, Slot slot) : mask(warp.predicate(slot)) {}
    bool operator[](int lane) const { return (mask & laneBit[lane]) != 0; }
};

/// Of a warp's values. GCC would copy in half vectors, for which the next operation's loads must wait.
template <typename Bits>
[[gnu::always_inline]] inline void copyInVectors(const Bits* from, Bits* to) {
    using Vector [[gnu::vector_size(32)]] = Bits;
#pragma GCC unroll 8
    for (size_t at = 0; at < sizeof(Lanes<Bits>) / sizeof(Vector); ++at) {
        reinterpret_cast<Vector*>(to)[at] = reinterpret_cast<const Vector*>(from)[at];
    }
}

/// Sets the active lanes of `slot` to `valueOf(lane)`. That is called for idle lanes too, so that the loop vectorises.
template <typename T, typename ValueOf>
void writeLanes(Warp& warp, Slot slot, LaneMask lanes, ValueOf valueOf) {
    if constexpr (std::is_same_v<T, bool>) {
        const LaneMask truths = lanesWhere(valueOf);
        warp.predicate(slot) = (warp.predicate(slot) & ~lanes) | (truths & lanes);
    } else {
        // All lanes are written, and the idle ones then get their values back. So the results never leave the
        // registers.
        using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
        Bits* const results = warp.values<Bits>(slot);
        alignas(32) Lanes<Bits> old;
        if (lanes != allLanes) [[unlikely]] {
            copyInVectors(results, old.data());
        }
        alignas(32) Lanes<Bits> staged; // The slot may be an input's, with lanes of another width.
#pragma omp simd
        for (int lane = 0; lane < warpSize; ++lane) {
            staged[lane] = std::bit_cast<Bits>(static_cast<Stored<T>>(valueOf(lane)));
        }
        copyInVectors(staged.data(), results);
        if (lanes != allLanes) [[unlikely]] {
#pragma omp simd
            for (int lane = 0; lane < warpSize; ++lane) {
                const Bits active = -static_cast<Bits>((lanes & laneBit[lane]) != 0);
                results[lane] = (results[lane] & active) | (old[lane] & ~active);
            }
        }
    }
}

/// The operation that calls `Function` in each lane, which is what Decoder::apply emits. The function's signature gives
/// the types: with `[](float a, float b) { return a < b; }`, slots 1 and 2 are read as floats and slot 0 is a
/// predicate.
///
/// The function must capture nothing. It runs in idle lanes too, on whatever they hold, so it must not trap for any
/// input. It is inlined into a loop that should vectorise, so keep it to arithmetic and simple choices.
template <typename Function, typename Call = decltype(&Function::operator())>
struct Lanewise;

template <typename Function, typename Lambda, typename Result, typename... Inputs>
struct Lanewise<Function, Result (Lambda::*)(Inputs...) const> {
    static Operation on(const std::array<Slot, 5>& slots) {
        return {
            .slots = slots, .meaning = Meaning::Pure, .inputs = sizeof...(Inputs), .resultBytes = laneBytes<Result>};
    }

    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        runWith(warp, operation, lanes | operation.spareLanes, std::index_sequence_for<Inputs...>());
    }

    template <size_t... Position>
    static void runWith(Warp& warp, const Operation& operation, LaneMask lanes, std::index_sequence<Position...>) {
        const std::tuple inputs{Input<Inputs>(warp, operation.slots[Position + 1])...};
        if constexpr (std::is_same_v<Result, bool> && (std::is_same_v<Inputs, bool> && ...)) {
            // Of predicates alone: all lanes at once, by the rows of its truth table.
            LaneMask truths = 0;
#pragma GCC unroll 8
            for (uint32_t row = 0; row < 1U << sizeof...(Inputs); ++row) {
                if (Function()((row >> Position & 1) != 0 ...)) {
                    truths |= ((std::get<Position>(inputs).mask ^ ((row >> Position & 1) - 1)) & ...);
                }
            }
            LaneMask& result = warp.predicate(operation.slots[0]);
            result = (result & ~lanes) | (truths & lanes);
        } else {
            writeLanes<Result>(warp, operation.slots[0], lanes,
                               [inputs](int lane) { return Function()(std::get<Position>(inputs)[lane]...); });
        }
    }
};

/// The same, one active lane at a time.
template <typename Function, typename Call = decltype(&Function::operator())>
struct ActiveLanewise;

template <typename Function, typename Result, typename... Inputs>
struct ActiveLanewise<Function, Result (Function::*)(Inputs...) const> {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        runWith(warp, operation, lanes, std::index_sequence_for<Inputs...>());
    }

    template <size_t... Position>
    static void runWith(Warp& warp, const Operation& operation, LaneMask lanes, std::index_sequence<Position...>) {
        forEachLane(lanes, [&](int lane) {
            warp.values<Stored<Result>>(operation.slots[0])[lane] =
                Function()(Input<Inputs>(warp, operation.slots[Position + 1])[lane]...);
        });
    }
};

} // namespace atlas::sim
