#include "sim/timing/access_shape.h"

#include "sim/observers/access_cost.h"

#include <algorithm>

namespace atlas::sim {
namespace {

using hardware::cacheLineBytes;
using hardware::sectorBytes;

constexpr float linesPerTagPass = 4;

/// Two shapes that hash alike are taken for one, which at 64 bits does not happen.
uint64_t hashOf(const Access& access) {
    constexpr uint64_t odd = 0x9E3779B97F4A7C15;
    const uint64_t origin = access.addresses[0] / cacheLineBytes * cacheLineBytes;
    uint64_t hash = uint64_t{access.lanes} << 32 | access.bytes << 16 | static_cast<uint32_t>(access.kind) << 8 |
                    static_cast<uint32_t>(access.space);
    const auto mix = [&](uint64_t value) { hash = std::rotl(hash * odd, 29) + value; };
    if (access.stride) {
        mix((access.addresses[0] - origin) << 32 | *access.stride);
        return hash;
    }
    std::array<uint64_t, 4> parts{1, 2, 3, 4};
    for (int lane = 0; lane < warpSize; ++lane) {
        parts[lane % 4] = std::rotl(parts[lane % 4] * odd, 29) + (access.addresses[lane] - origin);
    }
    std::ranges::for_each(parts, mix);
    return hash;
}

} // namespace

uint32_t AccessShapes::numberOf(const Access& access) {
    const auto [entry, isNew] = numbers_.try_emplace(hashOf(access), shapes_.size());
    if (isNew) {
        shapes_.push_back(shapeOf(access));
    }
    return entry->second;
}

AccessShape AccessShapes::shapeOf(const Access& access) {
    Lanes<uint64_t> sorted{};
    size_t count = 0;
    forEachLane(access.lanes, [&](int lane) { sorted[count++] = access.addresses[lane]; });
    const std::span addresses(sorted.data(), count);
    std::ranges::sort(addresses);
    if (access.space == ptx::Space::Const) {
        return {static_cast<float>(countAddresses(access))};
    }
    if (access.space == ptx::Space::Shared) {
        return {static_cast<float>(countWavefronts(access) +
                                   (access.kind == Access::Kind::Atomic ? AtomicCost(access).repeats - 1 : 0))};
    }

    AccessShape shape{.firstLine = static_cast<uint32_t>(lines_.size())};
    const auto origin = static_cast<int64_t>(access.addresses[0] / cacheLineBytes);
    uint8_t repeats = 0;
    uint8_t mostInSector = 0;
    for (size_t at = 0; at < count; ++at) {
        const uint64_t address = addresses[at];
        const auto isInLast = [&](uint64_t unit) { return at > 0 && addresses[at - 1] / unit == address / unit; };
        if (!isInLast(cacheLineBytes)) {
            lines_.push_back({static_cast<int64_t>(address / cacheLineBytes) - origin});
        }
        AccessShape::Line& line = lines_.back();
        line.words |= ((1U << (access.bytes + 3) / 4) - 1) << (address % cacheLineBytes / 4);
        line.sectors |= 1U << (address % cacheLineBytes / sectorBytes);
        repeats = isInLast(1) ? repeats + 1 : 1;
        mostInSector = isInLast(sectorBytes) ? mostInSector : 0;
        line.atomicTurns += repeats > mostInSector ? 1 : 0;
        mostInSector = std::max(mostInSector, repeats);
        line.atomicRepeats = std::max(line.atomicRepeats, repeats);
    }
    shape.lineCount = lines_.size() - shape.firstLine;

    // Data comes through the banks, with no merging of lanes' pairs. Tags are looked up beside that.
    Access unmerged = access;
    unmerged.kind = Access::Kind::Store;
    shape.passes = std::max(static_cast<float>(countWavefronts(unmerged)),
                            (static_cast<float>(shape.lineCount) - 1) / linesPerTagPass + 1);
    return shape;
}

} // namespace atlas::sim
