#include "sim/tensor_core.h"

#include "sim/instructions/x86.h"
#include "sim/narrow_float.h"
#include "sim/vectors/routines.h"

#include <cmath>
#include <cstring>

namespace atlas::sim {
namespace {

using ptx::Type;

constexpr int groupColumns = 8; // One vector.
constexpr int floatFractionBits = 23;
constexpr int floatBias = 127;
constexpr int32_t exponentOfZero = -4000;

template <typename T>
using Group = std::array<T, groupColumns>;

/// 0 below the least normal float.
float floatPowerOfTwo(int32_t exponent) {
    return std::bit_cast<float>(std::max(exponent + floatBias, 0) << floatFractionBits);
}

template <typename From, typename To, typename Convert>
void convertEach(const From* from, std::vector<To>& to, Convert convert) {
    To* const results = to.data();
    const size_t count = to.size();
#pragma omp simd
    for (size_t at = 0; at < count; ++at) {
        results[at] = static_cast<To>(convert(from[at]));
    }
}

template <typename ValueOf>
void widenEach(std::span<const uint32_t> elements, std::vector<float>& values, ValueOf valueOf) {
    values.resize(elements.size());
    convertEach(elements.data(), values, valueOf);
}

const std::array<float, 256>& valuesOfBytes(Type type) {
    static const auto tables = [] {
        std::map<Type, std::array<float, 256>> all;
        for (const Type one : {Type::E4M3x2, Type::E5M2x2, Type::E2M3x2, Type::E3M2x2, Type::E2M1x2}) {
            for (uint32_t byte = 0; byte < all[one].size(); ++byte) {
                all[one][byte] = static_cast<float>(widen(one, byte));
            }
        }
        return all;
    }();
    return tables.at(type);
}

/// Numbers as floats, and taken apart as the adder needs them.
struct Numbers {
    std::vector<float> values;
    std::vector<float> significands; ///< Below 2; and 0 for what is not finite.
    std::vector<int32_t> exponents;
    bool areFinite = true;
    bool areModerate = true; ///< Finite, and 0 or within 2 to the power of ±40.

    SplitFloats parts() const { return {values.data(), significands.data(), exponents.data()}; }

    void read(const ElementFormat& format, std::span<const uint32_t> elements) {
        constexpr uint32_t tf32Bits = 0xFFFF'E000;
        const int above = 32 - format.bits;
        switch (format.type) {
        case Type::F32:
        case Type::BF16:
            widenEach(elements, values, [above](uint32_t bits) { return std::bit_cast<float>(bits << above); });
            break;
        case Type::TF32:
            widenEach(elements, values, [](uint32_t bits) { return std::bit_cast<float>(bits & tf32Bits); });
            break;
        case Type::F16:
            widenEach(elements, values, [](uint32_t bits) { return widenHalf(bits); });
            break;
        case Type::U8:
            widenEach(elements, values,
                      [above](uint32_t bits) { return static_cast<int32_t>(bits << above >> above); });
            break;
        case Type::S8:
            widenEach(elements, values,
                      [above](uint32_t bits) { return static_cast<int32_t>(bits << above) >> above; });
            break;
        default:
            const float* const table = valuesOfBytes(format.type).data();
            widenEach(elements, values, [&](uint32_t bits) { return table[bits >> format.unusedBits & UINT8_MAX]; });
        }
    }

    void takeApart(int32_t leastExponent) {
        significands.resize(values.size());
        exponents.resize(values.size());
        const float* const whole = values.data();
        float* const fractions = significands.data();
        int32_t* const powers = exponents.data();
        constexpr int32_t mostModerate = 40;
        const size_t count = values.size();
        int32_t unbounded = 0;
        int32_t extreme = 0;
#pragma omp simd reduction(| : unbounded, extreme)
        for (size_t at = 0; at < count; ++at) {
            const int32_t magnitude = std::bit_cast<int32_t>(whole[at]) & INT32_MAX;
            const int32_t exponent = std::max((magnitude >> floatFractionBits) - floatBias, leastExponent);
            const int32_t isUnbounded = -static_cast<int32_t>(exponent > floatBias);
            const int32_t counts = -static_cast<int32_t>(magnitude != 0) & ~isUnbounded;
            const float significand = whole[at] * floatPowerOfTwo(1 - exponent) * 0.5F;
            fractions[at] = std::bit_cast<float>(std::bit_cast<int32_t>(significand) & counts);
            powers[at] = (exponent & counts) | (exponentOfZero & ~counts);
            unbounded |= isUnbounded;
            extreme |= counts & -static_cast<int32_t>(std::abs(exponent) > mostModerate);
        }
        areFinite = unbounded == 0;
        areModerate = areFinite && extreme == 0;
    }
};

/// One product under way.
class Accumulation {
public:
    void run(TensorProduct& product, HostIsa isa) {
        routines_ = &routinesFor(isa);
        product_ = &product;
        terms_ = static_cast<int>(product.a.elements.size()) / product.rows;
        a_.read(product.a.format, product.a.elements);
        b_.read(product.b.format, product.b.elements);
        if (product.sumType == Type::S32) {
            addIntegers();
            return;
        }
        scaleFactors();
        a_.takeApart(leastExponentFor(product.a));
        b_.takeApart(leastExponentFor(product.b));
        sums_.read({product.sumType, 8 * bytesOf(product.sumType)}, product.sums);
        if (product.adder == TensorProduct::Adder::ViaHalves) {
            addInTwoSteps();
        } else {
            addProducts();
        }
        if (product.sumType == Type::F16) {
            convertEach(sums_.values.data(), product.sums, [](float sum) { return nearest16Bits<10>(sum); });
        } else {
            std::memcpy(product.sums.data(), sums_.values.data(), std::span(product.sums).size_bytes());
        }
    }

private:
    /// Where the row of B begins that an element of A meets.
    size_t partnerOf(int row, int term) const {
        const std::vector<uint8_t>& partners = product_->partners;
        return static_cast<size_t>(partners.empty() ? term : partners[row * terms_ + term]) * product_->columns;
    }

    int32_t leastExponentFor(const TensorProduct::Factor& factor) const {
        if (!factor.scales.empty()) {
            return leastExponentOf(Type::F32);
        }
        return leastExponentOf(product_->adder == TensorProduct::Adder::ViaHalves ? Type::F16 : factor.format.type);
    }

    void scaleFactors() {
        const TensorProduct& product = *product_;
        if (product.a.isNegated != product.b.isNegated) {
            std::ranges::transform(a_.values, a_.values.begin(), std::negate());
        }
        const size_t blocks = product.a.scales.size() / product.rows;
        for (size_t at = 0; at < a_.values.size() && blocks > 0; ++at) {
            a_.values[at] *= product.a.scales[at * blocks / terms_];
        }
        for (size_t at = 0; at < b_.values.size() && blocks > 0; ++at) {
            b_.values[at] *=
                product.b.scales[at % product.columns * blocks + at / product.columns * blocks / product.depth];
        }
    }

    /// Exact for integers.
    Group<float> plainSum(int row, int first) const {
        Group<float> total{};
        for (int term = 0; term < terms_; ++term) {
            const float left = a_.values[row * terms_ + term];
            // Between single bits, a xor b is a + b (1 - 2a).
            const float factor = product_->usesXor ? 1 - 2 * left : left;
            const float extra = product_->usesXor ? left : 0;
            const float* const right = &b_.values[partnerOf(row, term) + first];
#pragma omp simd
            for (int column = 0; column < groupColumns; ++column) {
                total[column] += factor * right[column] + extra;
            }
        }
        return total;
    }

    void addIntegers() const {
        TensorProduct& product = *product_;
        for (int row = 0; row < product.rows; ++row) {
            for (int first = 0; first < product.columns; first += groupColumns) {
                uint32_t* sum = &product.sums[row * product.columns + first];
                for (const float added : plainSum(row, first)) {
                    const int64_t total = static_cast<int32_t>(*sum) + static_cast<int64_t>(added);
                    *sum++ = product.saturates ? std::clamp<int64_t>(total, INT32_MIN, INT32_MAX) : total;
                }
            }
        }
    }

    /// Each step takes every other pair of terms, and the old sum is added last.
    void addInTwoSteps() {
        const std::vector<float> old = sums_.values;
        const std::vector<int32_t> exponents = a_.exponents;
        const std::vector<float> significands = a_.significands;
        std::ranges::fill(sums_.values, 0);
        a_.areModerate = false; // Its values no longer agree with its parts.
        for (size_t step = 0; step < 2; ++step) {
            for (size_t at = 0; at < exponents.size(); ++at) {
                const bool isTaken = at / 2 % 2 == step;
                a_.exponents[at] = isTaken ? exponents[at] : exponentOfZero;
                a_.significands[at] = isTaken ? significands[at] : 0;
            }
            addProducts();
        }
        std::ranges::transform(sums_.values, old, sums_.values.begin(), std::plus());
    }

    void addProducts() {
        const TensorProduct& product = *product_;
        sums_.takeApart(leastExponentOf(product.sumType));
        totals_.resize(sums_.values.size());
        lastPlaces_.resize(sums_.values.size());
        const int32_t keptBits = product.adder == TensorProduct::Adder::Short ? 13 : 25;
        routines_->addAligned({.rows = product.rows,
                               .columns = product.columns,
                               .terms = terms_,
                               .keptBits = keptBits,
                               .areModerate = a_.areModerate && b_.areModerate && product.a.scales.empty(),
                               .a = a_.parts(),
                               .b = b_.parts(),
                               .sums = sums_.parts(),
                               .partners = product.partners.empty() ? nullptr : product.partners.data(),
                               .totals = totals_.data(),
                               .lastPlaces = lastPlaces_.data()});
        const bool areFinite = a_.areFinite && b_.areFinite && sums_.areFinite;
        const std::vector<float> old = areFinite ? std::vector<float>() : sums_.values;
        roundTotals(std::min(keptBits, floatFractionBits));
        for (size_t at = 0; at < old.size(); ++at) {
            sums_.values[at] = unboundedPart(static_cast<int>(at), old[at]).value_or(sums_.values[at]);
        }
    }

    /// What infinities and NaNs among the inputs make of a sum.
    std::optional<float> unboundedPart(int at, double total) const {
        const int row = at / product_->columns;
        for (int term = 0; term < terms_; ++term) {
            total += double{a_.values[row * terms_ + term]} * b_.values[partnerOf(row, term) + at % product_->columns];
        }
        return std::isfinite(total) ? std::nullopt : std::optional(static_cast<float>(total));
    }

    void roundTotals(int fractionBits) {
        constexpr int doubleFractionBits = 52;
        constexpr int doubleBias = 1023;
        const bool isHalf = product_->sumType == Type::F16;
        const uint64_t kept = isHalf ? UINT64_MAX : UINT64_MAX << (doubleFractionBits - fractionBits);
        double* const totals = totals_.data();
        const int32_t* const lastPlaces = lastPlaces_.data();
        const size_t count = totals_.size();
#pragma omp simd
        for (size_t at = 0; at < count; ++at) {
            const int64_t biased = std::max(lastPlaces[at] + doubleBias, 1);
            const double exact = totals[at] * std::bit_cast<double>(biased << doubleFractionBits);
            totals[at] = std::bit_cast<double>(std::bit_cast<uint64_t>(exact) & kept);
        }
        if (isHalf) {
            convertEach(totals, sums_.values, [](double sum) { return widenHalf(nearest16Bits<10>(sum)); });
            return;
        }
        convertEach(totals, sums_.values, [](double sum) { // Only a subnormal result can have been rounded up.
            const auto nearest = static_cast<float>(sum);
            const float size = std::abs(nearest);
            const bool isFinite = size < INFINITY;
            const bool hasGrown = (size > std::abs(sum)) & isFinite;
            return std::bit_cast<float>(std::bit_cast<int32_t>(nearest) - (hasGrown ? 1 : 0));
        });
    }

    const VectorRoutines* routines_ = nullptr;
    TensorProduct* product_ = nullptr;
    int terms_ = 0;
    Numbers a_;
    Numbers b_;
    Numbers sums_;
    std::vector<double> totals_;
    std::vector<int32_t> lastPlaces_;
};

} // namespace

std::optional<ElementFormat> ElementFormat::named(const std::string& name) {
    static const std::map<std::string, ElementFormat> formats{
        {"f16", {Type::F16, 16}},       {"bf16", {Type::BF16, 16}},  {"tf32", {Type::TF32, 32}},
        {"f32", {Type::F32, 32}},       {"f64", {Type::F64, 64}},    {"e4m3", {Type::E4M3x2, 8}},
        {"e5m2", {Type::E5M2x2, 8}},    {"e2m3", {Type::E2M3x2, 8}}, {"e3m2", {Type::E3M2x2, 8}},
        {"e2m1", {Type::E2M1x2, 8, 2}}, {"s32", {Type::S32, 32}},    {"s8", {Type::S8, 8}},
        {"u8", {Type::U8, 8}},          {"s4", {Type::S8, 4}},       {"u4", {Type::U8, 4}},
        {"b1", {Type::U8, 1}}};
    const auto found = formats.find(name);
    return found == formats.end() ? std::nullopt : std::optional(found->second);
}

void TensorProduct::accumulate(HostIsa isa) {
    auto& accumulation = threadsOwn<Accumulation>();
    workWith(isa, [&] { accumulation.run(*this, isa); });
}

float scaleOf(uint32_t byte, bool isPowerOfTwo) {
    return static_cast<float>(isPowerOfTwo ? widen(Type::UE8M0x2, byte) : widen(Type::E4M3x2, byte & INT8_MAX));
}

} // namespace atlas::sim
