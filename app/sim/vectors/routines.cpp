// Highway includes this file again for each instruction set, with another HWY_NAMESPACE.
#include "sim/vectors/routines.h"

#include <cmath>
#include <numbers>
#include <utility>

#define HWY_IS_DEBUG_BUILD 0 // Its assertions are all that would need its library, which the worker does without.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/vectors/routines.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace atlas::sim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int fractionBits = 23;
constexpr int exponentBias = 127;

/// 0 below the least normal float.
template <typename Floats, typename Exponents>
HWY_INLINE auto powersOfTwo(Floats floats, Exponents exponents) {
    const hn::RebindToSigned<Floats> integers;
    const auto biased = hn::Max(hn::Add(exponents, hn::Set(integers, exponentBias)), hn::Zero(integers));
    return hn::BitCast(floats, hn::ShiftLeft<fractionBits>(biased));
}

/// For one row, and as many columns as a vector holds. `starts` are those of each term's row of B.
template <bool AreModerate, typename Floats>
HWY_INLINE void addColumns(Floats floats, const AlignedSums& work, size_t row, size_t first, const uint32_t* starts) {
    constexpr int termsInWord = 16; // Their sum fits in 32 bits.
    const hn::RebindToSigned<Floats> integers;
    const size_t at = row * work.columns + first;
    const size_t ofRow = row * work.terms;
    const auto exponentsOf = [&](int term) HWY_ATTR {
        return hn::Add(hn::Set(integers, work.a.exponents[ofRow + term]),
                       hn::LoadU(integers, work.b.exponents + starts[term] + first));
    };
    const auto productsOf = [&](const float* a, const float* b, int term) HWY_ATTR {
        return hn::Mul(hn::Set(floats, a[ofRow + term]), hn::LoadU(floats, b + starts[term] + first));
    };

    const auto oldExponents = hn::LoadU(integers, work.sums.exponents + at);
    auto largest = oldExponents;
#pragma GCC unroll 8
    for (int term = 0; term < work.terms; ++term) {
        largest = hn::Max(largest, exponentsOf(term));
    }
    const auto lastPlaces = hn::Sub(largest, hn::Set(integers, work.keptBits));
    hn::StoreU(lastPlaces, integers, work.lastPlaces + at);

    const auto addWord = [&](auto whole, bool isFirst) HWY_ATTR {
        const hn::CappedTag<double, hn::MaxLanes(Floats())> doubles;
        const hn::Rebind<int32_t, decltype(doubles)> asMany;
        HWY_ALIGN std::array<int32_t, hn::MaxLanes(Floats())> word;
        hn::Store(whole, integers, word.data());
        for (size_t column = 0; column < hn::Lanes(floats); column += hn::Lanes(doubles)) {
            double* const totals = work.totals + at + column;
            const auto added = hn::PromoteTo(doubles, hn::LoadU(asMany, &word[column]));
            hn::StoreU(isFirst ? added : hn::Add(added, hn::LoadU(doubles, totals)), doubles, totals);
        }
    };
    const auto cut = [&](auto values) HWY_ATTR { return hn::ConvertTo(integers, values); };
    const auto old = hn::LoadU(floats, work.sums.significands + at);
    addWord(cut(hn::Mul(old, powersOfTwo(floats, hn::Sub(oldExponents, lastPlaces)))), true);

    const auto scale = powersOfTwo(floats, hn::Min(hn::Neg(lastPlaces), hn::Set(integers, exponentBias)));
    for (int done = 0; done < work.terms; done += termsInWord) {
        const int end = std::min(done + termsInWord, work.terms);
        auto word = hn::Zero(integers);
#pragma GCC unroll 8
        for (int term = done; term < end; ++term) {
            if constexpr (AreModerate) {
                word = hn::Add(word, cut(hn::Mul(productsOf(work.a.values, work.b.values, term), scale)));
            } else {
                const auto shift = powersOfTwo(floats, hn::Sub(exponentsOf(term), lastPlaces));
                word = hn::Add(word, cut(hn::Mul(productsOf(work.a.significands, work.b.significands, term), shift)));
            }
        }
        addWord(word, false);
    }
}

template <size_t MostColumns>
HWY_INLINE void addRows(const AlignedSums& work) {
    const hn::CappedTag<float, MostColumns> floats;
    std::array<uint32_t, 256> starts;
    for (int row = 0; row < work.rows; ++row) {
        for (int term = 0; term < work.terms && (row == 0 || work.partners); ++term) {
            starts[term] = (work.partners ? work.partners[row * work.terms + term] : term) * work.columns;
        }
        for (size_t first = 0; std::cmp_less(first, work.columns); first += hn::Lanes(floats)) {
            if (work.areModerate) {
                addColumns<true>(floats, work, row, first, starts.data());
            } else {
                addColumns<false>(floats, work, row, first, starts.data());
            }
        }
    }
}

void addAligned(const AlignedSums& given) {
    const AlignedSums work = given; // No store can change this one, so its fields stay in registers.
    if (work.columns % 16 == 0) {
        addRows<16>(work);
    } else {
        addRows<8>(work);
    }
}

/// `quick` holds from `least` to `most`, and `exact` takes the rest.
template <typename Quick>
HWY_INLINE void evaluateWith(const float* inputs, float* results, LaneMask lanes, float least, float most,
                             double (*exact)(double), Quick quick) {
    const hn::CappedTag<double, warpSize> doubles;
    const hn::Rebind<float, decltype(doubles)> floats;
    for (size_t first = 0; first < warpSize; first += hn::Lanes(doubles)) {
        const auto values = hn::PromoteTo(doubles, hn::LoadU(floats, inputs + first));
        const auto within = hn::Min(hn::Max(values, hn::Set(doubles, least)), hn::Set(doubles, most));
        hn::StoreU(hn::DemoteTo(floats, quick(doubles, within)), floats, results + first);
    }
    const LaneMask inside = lanesWhere([&](int lane) { return (inputs[lane] >= least) & (inputs[lane] <= most); });
    forEachLane(lanes & ~inside, [&](int lane) { results[lane] = static_cast<float>(exact(inputs[lane])); });
}

void evaluate(Elementary function, const float* inputs, float* results, LaneMask lanes) {
    constexpr float largest = std::numeric_limits<float>::max();
    constexpr float largestAngle = 30'000;
    const auto with = [&](float least, float most, double (*exact)(double), auto quick)
                          HWY_ATTR { evaluateWith(inputs, results, lanes, least, most, exact, quick); };
    switch (function) {
    case Elementary::Exp2:
        with(-INFINITY, 127, std::exp2, [](auto tag, auto x) HWY_ATTR {
            constexpr double roundsToZero = -200;
            return hn::Exp(tag, hn::Mul(hn::Max(x, hn::Set(tag, roundsToZero)), hn::Set(tag, std::numbers::ln2)));
        });
        break;
    case Elementary::Log2:
        with(std::numeric_limits<float>::denorm_min(), largest, std::log2,
             [](auto tag, auto x) HWY_ATTR { return hn::Log2(tag, x); });
        break;
    case Elementary::Tanh:
        with(-largest, largest, std::tanh, [](auto tag, auto x) HWY_ATTR { return hn::Tanh(tag, x); });
        break;
    case Elementary::Sin:
        with(-largestAngle, largestAngle, std::sin, [](auto tag, auto x) HWY_ATTR {
            return hn::IfThenElse(hn::Eq(x, hn::Zero(tag)), x, hn::Sin(tag, x)); // It would lose the sign of a zero.
        });
        break;
    case Elementary::Cos:
        with(-largestAngle, largestAngle, std::cos, [](auto tag, auto x) HWY_ATTR { return hn::Cos(tag, x); });
        break;
    }
}

void splitWords(const uint32_t* joined, std::span<uint32_t* const> registers) {
    const hn::CappedTag<uint32_t, warpSize> words;
    for (size_t first = 0; first < warpSize; first += hn::Lanes(words)) {
        hn::Vec<decltype(words)> x;
        hn::Vec<decltype(words)> y;
        if (registers.size() == 2) {
            hn::LoadInterleaved2(words, joined + 2 * first, x, y);
        } else {
            hn::Vec<decltype(words)> z;
            hn::Vec<decltype(words)> w;
            hn::LoadInterleaved4(words, joined + 4 * first, x, y, z, w);
            hn::StoreU(z, words, registers[2] + first);
            hn::StoreU(w, words, registers[3] + first);
        }
        hn::StoreU(x, words, registers[0] + first);
        hn::StoreU(y, words, registers[1] + first);
    }
}

void joinWords(std::span<uint32_t* const> registers, uint32_t* joined) {
    const hn::CappedTag<uint32_t, warpSize> words;
    for (size_t first = 0; first < warpSize; first += hn::Lanes(words)) {
        const auto at = [&](size_t element) HWY_ATTR { return hn::LoadU(words, registers[element] + first); };
        if (registers.size() == 2) {
            hn::StoreInterleaved2(at(0), at(1), words, joined + 2 * first);
        } else {
            hn::StoreInterleaved4(at(0), at(1), at(2), at(3), words, joined + 4 * first);
        }
    }
}

constexpr VectorRoutines routines{addAligned, evaluate, splitWords, joinWords};

} // namespace
} // namespace atlas::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const atlas::sim::VectorRoutines& atlas::sim::routinesFor([[maybe_unused]] HostIsa isa) {
#if HWY_TARGETS & HWY_AVX3
    if (isa == HostIsa::Avx512) {
        return N_AVX3::routines;
    }
#endif
#if HWY_TARGETS & HWY_AVX2
    if (isa != HostIsa::Portable) {
        return N_AVX2::routines;
    }
#endif
    return HWY_STATIC_DISPATCH(routines);
}
#endif
