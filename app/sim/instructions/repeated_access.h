#pragma once

#include "sim/checks/memory_checker.h"
#include "sim/execute/block.h"

#include <utility>

// The quick way for a load or a store that is like the last one at its AccessSite.
namespace atlas::sim {

/// What every lane adds to its own part of the address.
inline uint64_t commonOffsetOf(const Warp& warp, const Operation& operation) {
    if (!operation.isAffine) {
        return operation.offset;
    }
    return operation.offset +
           (operation.wideAddress ? warp.base<uint64_t>(operation.base) : warp.base<uint32_t>(operation.base));
}

/// Whether those lanes lie at those offsets from the first of them.
template <typename Address>
bool haveOffsets(const Address* addresses, const Lanes<Address>& offsets, LaneMask lanes) {
    const Address first = addresses[std::countr_zero(lanes)];
    Address differences = 0;
    if (lanes == allLanes) {
        for (int lane = 0; lane < warpSize; ++lane) {
            differences |= addresses[lane] ^ (first + offsets[lane]);
        }
    } else {
        for (int lane = 0; lane < warpSize; ++lane) {
            const Address active = -static_cast<Address>((lanes & laneBit[lane]) != 0);
            differences |= (addresses[lane] ^ (first + offsets[lane])) & active;
        }
    }
    return differences == 0;
}

inline const AddressPattern*& knownPatternOf(Warp& warp, const Operation& affine) {
    return *warp.values<const AddressPattern*>(affine.knownPattern);
}

/// The pattern that the lanes had before, if they have it again. An affine address cannot have changed its own.
inline const AddressPattern* repeatedPattern(Warp& warp, const Operation& operation, LaneMask lanes, uint32_t bytes) {
    if (operation.isAffine) {
        const AddressPattern* const known = knownPatternOf(warp, operation);
        if (known && known->lanes == lanes && known->bytes == bytes) [[likely]] {
            return known;
        }
    }
    const AddressPattern* const last = warp.block().site(operation).pattern;
    if (!last || last->lanes != lanes) {
        return nullptr;
    }
    // Offsets that agree in 32 bits may differ in 64, but only where a lane would then be out of bounds.
    const bool isSame = operation.wideAddress
                            ? haveOffsets(warp.values<uint64_t>(operation.slots[0]), last->offsets, lanes)
                            : haveOffsets(warp.values<uint32_t>(operation.slots[0]), last->narrowOffsets, lanes);
    if (!isSame) {
        return nullptr;
    }
    if (operation.isAffine) {
        knownPatternOf(warp, operation) = last;
    }
    return last;
}

/// An access that is in bounds and aligned.
struct RepeatedAccess {
    std::byte* origin = nullptr; ///< Where the first active lane's bytes are. Null where it is no repeat.
    const AddressPattern* pattern = nullptr;
    uint64_t first = 0; ///< That lane's address, as the operation has it.
};

inline RepeatedAccess findRepeat(Warp& warp, const Operation& operation, LaneMask lanes, uint32_t bytes) {
    const AddressPattern* const pattern = repeatedPattern(warp, operation, lanes, bytes);
    if (!pattern) {
        return {};
    }
    const int lane = std::countr_zero(lanes);
    uint64_t first = commonOffsetOf(warp, operation);
    if (operation.wideAddress) {
        first += warp.values<uint64_t>(operation.slots[0])[lane];
    } else {
        first = static_cast<uint32_t>(first + warp.values<uint32_t>(operation.slots[0])[lane]);
    }
    const AddressSpace::Region& region = warp.block().site(operation).region;
    if (!region.holds(first + pattern->lowestOffset, pattern->spannedBytes) ||
        ((first | pattern->offsetBits) & (bytes - 1)) != 0) {
        return {};
    }
    return {region.data + (first - region.address), pattern, first};
}

/// Gives the access its space, its pattern and its addresses.
inline void describeRepeat(Warp& warp, const Operation& operation, const RepeatedAccess& repeat, Access& access) {
    access.space = warp.block().site(operation).space;
    access.pattern = repeat.pattern;
    access.stride = repeat.pattern->stride;
    const uint64_t first = repeat.first - (operation.space == ptx::Space::Generic ? windowOf(access.space) : 0);
    const uint64_t* const offsets = repeat.pattern->offsets.data();
#pragma omp simd
    for (int lane = 0; lane < warpSize; ++lane) {
        access.addresses[lane] = first + offsets[lane];
    }
}

inline bool mayPassUnannounced(Warp& warp, const Operation& operation) {
    return warp.block().isFiltered() && warp.block().site(operation).counters;
}

/// The host's own prefetcher sees one instruction for all sites, so it cannot follow their strides.
inline void prefetchAhead(AccessSite& site, const RepeatedAccess& repeat) {
    constexpr uint64_t stepsAhead = 8;
    const uint64_t step = repeat.first - std::exchange(site.lastAddress, repeat.first);
    const uint64_t ahead = reinterpret_cast<uint64_t>(repeat.origin) + stepsAhead * step;
    for (int lane = 0; lane < warpSize; lane += warpSize / 4) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not step outside its buffer.
        __builtin_prefetch(reinterpret_cast<const void*>(ahead + repeat.pattern->offsets[lane]));
    }
}

/// For an access that may: finds a repeat, and counts it.
inline RepeatedAccess takeRepeat(Warp& warp, const Operation& operation, LaneMask lanes, uint32_t bytes, bool loads) {
    const RepeatedAccess repeat = findRepeat(warp, operation, lanes, bytes);
    AccessSite& site = warp.block().site(operation);
    if (!repeat.origin ||
        (site.lister && !site.lister->listLoad(warp, operation.instruction, *repeat.pattern, repeat.first))) {
        return {};
    }
    if (!countByPattern(*site.counters, loads, site.space, *repeat.pattern, repeat.first)) {
        return {};
    }
    if (site.space == ptx::Space::Global) {
        prefetchAhead(site, repeat);
    }
    if (site.marks) {
        site.marks->markRuns(repeat.first, *repeat.pattern);
    }
    return repeat;
}

} // namespace atlas::sim
