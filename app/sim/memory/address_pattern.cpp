#include "sim/memory/address_pattern.h"

#include "sim/instructions/x86.h"
#include "sim/observer.h"

#include <algorithm>

namespace atlas::sim {
namespace {

// An instruction that has made this many gathers at random, so its patterns are not worth keeping.
constexpr uint32_t mostPatternsOfOne = 64;
constexpr size_t mostKeptPatterns = 4096;

uint64_t patternHashOf(const AddressPattern& pattern) {
    constexpr uint64_t odd = 0x9E3779B97F4A7C15;
    std::array<uint64_t, 4> parts{pattern.lanes, pattern.bytes};
    for (int lane = 0; lane < warpSize; ++lane) {
        parts[lane % 4] = std::rotl(parts[lane % 4] * odd, 29) + pattern.offsets[lane];
    }
    return parts[0] ^ std::rotl(parts[1], 16) ^ std::rotl(parts[2], 32) ^ std::rotl(parts[3], 48);
}

/// `offsets` are the pattern's, in enough bits to hold the steps between them.
template <typename Offset>
void describeOffsets(AddressPattern& pattern, const Lanes<Offset>& offsets) {
    using Signed = std::make_signed_t<Offset>;
    constexpr uint64_t largestStride = 1 << 24;
    constexpr uint64_t beyondAnyBuffer = uint64_t{1} << 62;
    // They move up in registers. A load that straddles two recent stores would have to wait for both.
    using Eight [[gnu::vector_size(8 * sizeof(Offset)), gnu::aligned(sizeof(Offset))]] = Offset;
    alignas(32) Lanes<Offset> before;
    Eight earlier = Eight() - offsets[1];
    for (int first = 0; first < warpSize; first += 8) {
        const Eight own = *reinterpret_cast<const Eight*>(&offsets[first]);
        *reinterpret_cast<Eight*>(&before[first]) = __builtin_shufflevector(earlier, own, 7, 8, 9, 10, 11, 12, 13, 14);
        earlier = own;
    }
    Signed lowest = 0;
    Signed highest = 0;
    Signed bits = 0;
    Offset unevenness = 0;
    for (int lane = 0; lane < warpSize; ++lane) {
        const auto offset = static_cast<Signed>(offsets[lane]);
        lowest = lowest < offset ? lowest : offset;
        highest = highest > offset ? highest : offset;
        bits |= offset;
        unevenness |= (offsets[lane] - before[lane]) ^ offsets[1];
    }
    const Offset bytes = pattern.bytes;
    const LaneMask follows = lanesWhere([&](int lane) { return offsets[lane] - before[lane] == bytes; });
    const LaneMask repeats = lanesWhere([&](int lane) { return offsets[lane] == before[lane]; });

    pattern.movedBytes = pattern.bytes * countLanes(pattern.lanes);
    pattern.lowestOffset = int64_t{lowest};
    pattern.spannedBytes = std::min(highest - pattern.lowestOffset, beyondAnyBuffer) + pattern.bytes;
    pattern.offsetBits = int64_t{bits};
    pattern.stride.reset();
    if (unevenness == 0 && pattern.offsets[1] <= largestStride) {
        pattern.stride = offsets[1];
    }
    const LaneMask afterActive = pattern.lanes & (pattern.lanes << 1);
    pattern.follows = follows & afterActive;
    pattern.repeats = repeats & afterActive;
    pattern.distinctRuns = (pattern.lanes & ~pattern.follows & ~pattern.repeats) | pattern.runsOfSeveral();
    if (pattern.spannedBytes == pattern.bytes) {
        pattern.distinctRuns = pattern.lanes & -pattern.lanes;
    }
    pattern.costs = {};
}

void describePattern(AddressPattern& pattern, const Access& access) {
    constexpr uint64_t near = 1 << 29;
    pattern.lanes = access.lanes;
    pattern.bytes = access.bytes;
    const uint64_t first = access.addresses[0];
    uint64_t distances = 0;
#pragma omp simd simdlen(8)
    for (int lane = 0; lane < warpSize; ++lane) {
        pattern.offsets[lane] = access.addresses[lane] - first;
        pattern.narrowOffsets[lane] = access.addresses[lane] - first;
    }
    for (const uint64_t offset : pattern.offsets) {
        distances |= offset + near;
    }
    if (distances < 2 * near) {
        describeOffsets(pattern, pattern.narrowOffsets);
    } else {
        describeOffsets(pattern, pattern.offsets);
    }
}

void dropRepeatedRuns(AddressPattern& pattern) {
    std::vector<std::pair<uint64_t, int>> seen;
    pattern.forEachRun(pattern.distinctRuns, [&](int lane, int count) {
        const std::pair run(pattern.offsets[lane], count);
        if (std::ranges::find(seen, run) == seen.end()) {
            seen.push_back(run);
        } else {
            pattern.distinctRuns &= ~laneBit[lane];
        }
    });
}

} // namespace

const AddressPattern& AddressPatterns::find(const Access& access) {
    workWith(bestHostIsa(), [&] { describePattern(passing_, access); });
    Recent& recent = recent_[access.instruction % recent_.size()];
    if (recent.patternsMade < mostPatternsOfOne && kept_.size() < mostKeptPatterns) {
        const auto [entry, isNew] = kept_.try_emplace(patternHashOf(passing_), passing_);
        AddressPattern& kept = entry->second;
        if (isNew) {
            dropRepeatedRuns(kept);
            kept.isKept = true;
            ++recent.patternsMade;
        }
        if (kept.offsets == passing_.offsets && kept.lanes == access.lanes && kept.bytes == access.bytes) {
            recent.pattern = &kept;
            return kept;
        }
    }
    return passing_;
}

} // namespace atlas::sim
