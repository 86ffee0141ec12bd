#include "sim/memory/texture.h"

#include "sim/narrow_float.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace atlas::sim {
namespace {

/// The hardware holds a place and a weight in fixed point, with 8 bits after the point.
constexpr int weightBits = 8;
constexpr int wholeWeight = 1 << weightBits;

/// std::floor is a call, on a processor that may lack SSE4.
int64_t floorOf(double value) {
    const auto cut = static_cast<int64_t>(value);
    return static_cast<double>(cut) > value ? cut - 1 : cut;
}

int scaledWeight(int weight, int share) {
    return (weight * share + wholeWeight / 2) / wholeWeight;
}

/// Of the four texels of one slice, x changing fastest. They are rounded so that they add up to the slice's.
std::array<int, 4> weightsInSlice(int slice, int x, int y) {
    const int right = scaledWeight(slice, x);
    const int lowerLeft = scaledWeight(slice - right, wholeWeight - y);
    const int upperRight = scaledWeight(right, y);
    return {lowerLeft, right - upperRight, slice - right - lowerLeft, upperRight};
}

/// The floats of a slice are first cut to that many bits below the largest of them.
double sumInFixedPoint(std::span<const float> values, std::span<const float> weights, int bits) {
    float largest = 0;
    for (size_t tap = 0; tap < values.size(); ++tap) {
        largest = std::max(largest, weights[tap] > 0 ? std::abs(values[tap]) : 0);
    }
    int exponent = 0;
    std::frexp(std::isfinite(largest) ? largest : 0, &exponent);
    const double scale = std::ldexp(1.0, bits - exponent);
    double sum = 0;
    for (size_t tap = 0; tap < values.size(); ++tap) {
        sum += weights[tap] > 0 ? weights[tap] * std::trunc(values[tap] * scale) : 0;
    }
    return sum / scale;
}

/// To that many significant bits, with halves going away from zero.
double roundedAway(double value, int bits) {
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    return std::ldexp(std::round(std::ldexp(fraction, bits)), exponent - bits);
}

/// The texel that an index stands for, or -1 for the border.
int64_t addressedTexel(int64_t index, int64_t size, Texture::Addressing addressing) {
    if (index >= 0 && index < size) {
        return index;
    }
    switch (addressing) {
    case Texture::Addressing::Wrap:
        return (index % size + size) % size;
    case Texture::Addressing::Mirror: {
        const int64_t inPair = (index % (2 * size) + 2 * size) % (2 * size);
        return inPair < size ? inPair : 2 * size - 1 - inPair;
    }
    case Texture::Addressing::Clamp:
        return index < 0 ? 0 : size - 1;
    default:
        return -1;
    }
}

float linearFromSrgb(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

} // namespace

std::array<uint32_t, 4> Texture::valuesOf(const std::byte* texel) const {
    constexpr size_t alpha = 3;
    const uint32_t unusedBits = 32 - 8 * channelBytes;
    std::array<uint32_t, 4> values{};
    for (size_t channel = 0; channel < channels; ++channel) {
        uint32_t& value = values[channel];
        if (channelBytes == sizeof value) { // A copy of any size would be a call.
            std::memcpy(&value, texel + channel * sizeof value, sizeof value);
        } else {
            value = std::to_integer<uint32_t>(texel[channel * channelBytes]);
            value |= channelBytes == 2 ? std::to_integer<uint32_t>(texel[2 * channel + 1]) << 8 : 0;
        }
        if (number == Number::Signed) {
            value = static_cast<int32_t>(value << unusedBits) >> unusedBits;
        }
        if (number == Number::Float && channelBytes == 2) {
            value = std::bit_cast<uint32_t>(widenHalf(value));
        } else if (normalisesValues) {
            const uint32_t largest = UINT32_MAX >> (unusedBits + (number == Number::Signed ? 1 : 0));
            const float share =
                std::max(static_cast<float>(static_cast<int32_t>(value)) / static_cast<float>(largest), -1.0F);
            value = std::bit_cast<uint32_t>(isSrgb && channel != alpha ? linearFromSrgb(share) : share);
        }
    }
    return values;
}

float Texture::blend(std::span<const float> values, std::span<const float> weights) const {
    const auto sumOf = [&](auto held) {
        double sum = 0;
        for (size_t tap = 0; tap < values.size(); ++tap) {
            sum += weights[tap] > 0 ? weights[tap] * held(values[tap]) : 0;
        }
        return sum;
    };
    if (normalisesValues && number == Number::Signed && channelBytes == 1) { // The sum is stretched to 16 bits.
        const auto sum =
            static_cast<int>(wholeWeight * sumOf([](float value) { return std::round(value * INT8_MAX); }));
        return static_cast<float>(sum + (((sum >> 4) * 257 + 1024) >> 11)) / INT16_MAX;
    }
    if (normalisesValues && !isSrgb) { // They are filtered as 16-bit integers.
        const double largest = number == Number::Signed ? INT16_MAX : UINT16_MAX;
        return static_cast<float>(std::floor(sumOf([&](float value) { return std::round(value * largest); }) + 0.5) /
                                  largest);
    }
    const bool isHalf = number == Number::Float && channelBytes == 2;
    double sum = 0;
    for (size_t first = 0; first < values.size(); first += 4) {
        const size_t count = std::min<size_t>(values.size() - first, 4);
        sum += sumInFixedPoint(values.subspan(first, count), weights.subspan(first, count), isHalf ? 15 : 28);
    }
    return static_cast<float>(roundedAway(sum, isHalf ? 11 : std::numeric_limits<float>::digits));
}

void SamplePoint::projectOnCube() {
    const auto [x, y, z] = position;
    float major = z;
    uint32_t face = 4;
    std::array<float, 2> across{z < 0 ? -x : x, -y};
    if (std::abs(x) > std::abs(y) && std::abs(x) > std::abs(z)) {
        major = x;
        face = 0;
        across = {x < 0 ? z : -z, -y};
    } else if (std::abs(y) > std::abs(z)) {
        major = y;
        face = 2;
        across = {x, y < 0 ? -z : z};
    }
    dimensions = 2;
    layer = 6 * layer + face + (major < 0 ? 1 : 0);
    position = {(across[0] / std::abs(major) + 1) / 2, (across[1] / std::abs(major) + 1) / 2};
}

void Taps::chooseElement(const Texture& texture, int32_t index) {
    const Texture::Level& memory = texture.levels.front();
    const bool isInside = index >= 0 && std::cmp_less(index, memory.size[0]);
    taps_[0] = {isInside ? memory.address + static_cast<uint64_t>(index) * texture.texelBytes() : 0, 1};
    count_ = 1;
}

void Taps::choose(const Texture& texture, const SamplePoint& point, bool gathers) {
    count_ = 0;
    const bool filters = texture.filters || gathers;
    if (texture.levels.size() == 1 || gathers) {
        addLevel(texture, point, 0, 1, filters);
        return;
    }
    const float wanted = std::fmin(std::fmax(point.level + texture.levelBias, texture.leastLevel), texture.mostLevel);
    const float level = std::fmin(std::fmax(wanted, 0.0F), static_cast<float>(texture.levels.size() - 1));
    const float lower = texture.filtersLevels ? std::floor(level) : std::round(level);
    const float upperWeight = texture.filtersLevels ? std::floor((level - lower) * wholeWeight) / wholeWeight : 0;
    addLevel(texture, point, static_cast<size_t>(lower), 1 - upperWeight, filters);
    if (upperWeight > 0) {
        addLevel(texture, point, static_cast<size_t>(lower) + 1, upperWeight, filters);
    }
}

void Taps::addLevel(const Texture& texture, const SamplePoint& point, size_t level, float weight, bool filters) {
    const Texture::Level& memory = texture.levels[level];
    const auto addressOf = [&](const std::array<int64_t, 3>& texel) -> uint64_t {
        const bool isBorder = (texel[0] | texel[1] | texel[2]) < 0;
        return isBorder ? 0 : memory.rowAt(texel[1], texel[2]) + texel[0] * texture.texelBytes();
    };
    const auto placeOn = [&](int axis) {
        constexpr double farthest = 1e15;
        const float scaled =
            point.position[axis] * static_cast<float>(texture.normalisesCoordinates ? memory.size[axis] : 1);
        return std::clamp<double>(std::isnan(scaled) ? 0 : scaled, -farthest, farthest);
    };
    const int64_t layer = std::min(point.layer, memory.size[2] - 1);
    if (!filters) {
        std::array<int64_t, 3> texel{0, 0, layer};
        for (int axis = 0; axis < point.dimensions; ++axis) {
            texel[axis] = addressedTexel(floorOf(placeOn(axis)), memory.size[axis], texture.addressing[axis]);
        }
        taps_[count_++] = {addressOf(texel), weight};
        return;
    }

    std::array<std::array<int64_t, 2>, 3> texels{};
    std::array<int, 3> upperWeights{};
    texels[2][0] = layer;
    // A line is filtered as the top edge of a plane, so a border takes half of the weight.
    const int dimensions = std::max(point.dimensions, 2);
    for (int axis = 0; axis < dimensions; ++axis) {
        const int64_t place = floorOf((placeOn(axis) - 0.5) * wholeWeight + 0.5); // It starts from the texels' centers.
        const int64_t lower = place >> weightBits;
        texels[axis] = {addressedTexel(lower, memory.size[axis], texture.addressing[axis]),
                        addressedTexel(lower + 1, memory.size[axis], texture.addressing[axis])};
        upperWeights[axis] = texels[axis][0] != texels[axis][1] ? static_cast<int>(place & (wholeWeight - 1)) : 0;
    }

    // A corner has a bit for each axis, which is set on the upper side.
    for (uint32_t corner = 0; corner < 1U << dimensions; ++corner) {
        const std::array texel{texels[0][corner & 1], texels[1][corner >> 1 & 1], texels[2][corner >> 2]};
        const int slice = corner < 4 ? wholeWeight - upperWeights[2] : upperWeights[2];
        const int own = weightsInSlice(slice, upperWeights[0], upperWeights[1])[corner % 4];
        taps_[count_++] = {addressOf(texel), weight * static_cast<float>(own) / wholeWeight};
    }
}

} // namespace atlas::sim
