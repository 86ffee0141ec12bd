#include "sim/instructions/access.h"

namespace atlas::sim {
namespace {

void computeAddresses(Warp& warp, const Operation& operation, Access& access) {
    const uint64_t offset = commonOffsetOf(warp, operation);
    if (operation.wideAddress) {
        const uint64_t* const bases = warp.values<uint64_t>(operation.slots[0]);
#pragma omp simd
        for (int lane = 0; lane < warpSize; ++lane) {
            access.addresses[lane] = bases[lane] + offset;
        }
    } else {
        const uint32_t* const bases = warp.values<uint32_t>(operation.slots[0]);
#pragma omp simd
        for (int lane = 0; lane < warpSize; ++lane) {
            access.addresses[lane] = bases[lane] + static_cast<uint32_t>(offset);
        }
    }
}

/// Narrows a generic access to the lanes that point into the same space as the first.
void keepFirstSpace(Access& access) {
    const uint64_t first = access.addresses[std::countr_zero(access.lanes)];
    access.space = spaceOfGeneric(first);
    const uint64_t window = windowOf(access.space);
    uint64_t differences = 0;
    for (int lane = 0; lane < warpSize; ++lane) {
        differences |= access.addresses[lane] ^ first;
        access.addresses[lane] -= window;
    }
    if (differences >> genericWindowBits == 0) {
        return;
    }
    forEachLane(access.lanes, [&](int lane) {
        if (spaceOfGeneric(access.addresses[lane] + window) != access.space) {
            access.lanes &= ~laneBit[lane];
        }
    });
}

/// For its site. `isTogether` says that all its lanes lie in one region of the block's own.
void rememberAccess(Warp& warp, const Operation& operation, const Access& access, bool isTogether) {
    Block& block = warp.block();
    AccessSite& site = block.site(operation);
    const bool isInBuffer = access.space == ptx::Space::Global || access.space == ptx::Space::Const;
    const bool isCounted = isInBuffer || access.space == ptx::Space::Shared;
    const AddressSpace::Region* const region = block.memory().plainRegionOf(access);
    if (!isTogether || !isCounted || !region || !access.pattern->isKept) {
        site.pattern = nullptr;
        return;
    }
    site = {access.pattern, *region, access.space, &block.counters().of(access.instruction)};
    if (access.space == ptx::Space::Shared) {
        site.lister = block.checker();
    } else if (access.kind == Access::Kind::Load) {
        site.marks = block.notedReads();
        site.isReadOnly = block.readOnly().holds(access);
    }
    const bool isInFootprint =
        block.footprint() && isInBuffer &&
        (access.kind != Access::Kind::Load || block.footprint()->followsReadsOf(region->address, region->size));
    const auto ignores = [&](const AccessFilter& filter) { return filter(access); };
    if (isInFootprint || !std::ranges::all_of(block.filters(), ignores)) {
        site.counters = nullptr;
    }
    if (operation.space == ptx::Space::Generic) {
        site.region.address += windowOf(access.space);
    }
    if (operation.isAffine) {
        knownPatternOf(warp, operation) = access.pattern;
    }
}

} // namespace

std::byte* resolveAccess(Warp& warp, const Operation& operation, Access& access) {
    std::byte* origin = nullptr;
    workWith(warp.block().kernel().isa, [&] {
        computeAddresses(warp, operation, access);
        if (access.space == ptx::Space::Generic) {
            keepFirstSpace(access);
        }
        const bool mayBeRemote = warp.block().hasNeighbours() && access.space == ptx::Space::Shared;
        AddressSpace& memory = mayBeRemote ? keepFirstBlock(warp, access) : warp.block().memory();
        beginAccess(warp, access);
        origin = memory.locateTogether(access);
        if (access.kind != Access::Kind::Atomic) {
            rememberAccess(warp, operation, access, origin && !mayBeRemote);
        }
    });
    return origin;
}

} // namespace atlas::sim
