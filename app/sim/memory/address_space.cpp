#include "sim/memory/address_space.h"

#include "sim/execute/warp.h"
#include "sim/finding.h"
#include "sim/memory/faults.h"
#include "sim/memory/journal.h"

#include <algorithm>
#include <cstring>

namespace atlas::sim {
namespace {

/// `addressBits` may be several addresses ORed together, to test them all.
bool isMisalignedFor(const Access& access, uint64_t addressBits) {
    return (addressBits & (access.bytes - 1)) != 0;
}

BufferUse::Kind bufferUseOf(Access::Kind kind) {
    if (kind == Access::Kind::Atomic) {
        return BufferUse::ReadsAndWrites;
    }
    return kind == Access::Kind::Load ? BufferUse::Reads : BufferUse::Writes;
}

bool isOnHeap(uint64_t address) {
    return address - DeviceMemory::heapAddress < DeviceHeap::span;
}

} // namespace

AddressSpace::AddressSpace(const Kernel& kernel, const Launch& launch, DeviceMemory& global)
    : kernel_(kernel), global_(global), parameters_(kernel.parameterBytes),
      shared_(kernel.reservedSharedBytes + kernel.staticSharedBytes + launch.dynamicSharedBytes),
      localBytes_(kernel.localBytes), local_(localBytes_ * launch.block.count()) {
    for (size_t i = 0; i < kernel.parameters.size(); ++i) {
        std::ranges::copy(launch.arguments[i], parameters_.data() + kernel.parameters[i].offset);
    }
}

void AddressSpace::clear(uint64_t threads) {
    constexpr uint64_t mostLocalBytes = 4096; // The stack for recursion is far larger, and hardly used.
    std::ranges::fill(shared_, std::byte());
    for (uint64_t thread = 0; localBytes_ > 0 && thread < threads; ++thread) {
        std::memset(local_.data() + thread * localBytes_, 0, std::min(localBytes_, mostLocalBytes));
    }
}

inline AddressSpace::Region AddressSpace::sharedRegionAt(uint64_t address) {
    const size_t number = kernel_.sharedVariableAt(address);
    if (number >= kernel_.sharedVariables.size()) {
        return {};
    }
    const SharedVariable& variable = kernel_.sharedVariables[number];
    uint64_t bytes = variable.bytes;
    if (bytes == 0) { // The dynamic one has all that is left.
        bytes = shared_.size() - variable.offset;
    }
    return {.address = variable.address, .size = bytes, .data = shared_.data() + variable.offset};
}

inline AddressSpace::Region AddressSpace::heapRegionAt(const Buffer& heap, uint64_t address) {
    const DeviceHeap::Allocation part = global_.heap().near(address - heap.address());
    Region region{.address = heap.address() + part.offset, .size = part.bytes, .data = heap.data() + part.offset};
    if (part.isFreed) {
        region.size = 0;
    }
    return region;
}

[[gnu::always_inline]] inline AddressSpace::Region AddressSpace::regionAt(const Access& access, uint64_t address) {
    switch (access.space) {
    case ptx::Space::Shared:
        return sharedRegionAt(address);
    case ptx::Space::Local:
        return {.size = localBytes_, .data = local_.data()};
    case ptx::Space::Param:
        if (access.kind != Access::Kind::Load) { // They are read-only, so no store fits.
            return {.size = 0, .data = parameters_.data()};
        }
        return {.size = parameters_.size(), .data = parameters_.data()};
    default:
        break;
    }
    Buffer*& buffer = recent_[access.instruction % recent_.size()].buffer;
    if (!buffer || address - buffer->address() >= buffer->size()) {
        buffer = global_.near(address);
    }
    if (!buffer) {
        return {};
    }
    global_.noteUse(*buffer, bufferUseOf(access.kind));
    if (kernel_.isSteeredBy(access.instruction)) {
        global_.noteUse(*buffer, BufferUse::Steers);
    }
    if (buffer->address() == DeviceMemory::heapAddress) {
        return heapRegionAt(*buffer, address);
    }
    Region region{.address = buffer->address(), .size = buffer->size(), .data = buffer->data()};
    if (!buffer->isFilled()) {
        region.unfilled = buffer;
    }
    return region;
}

inline bool AddressSpace::isJournalled(const Access& access) const {
    return access.kind != Access::Kind::Load && global_.journal && access.space != ptx::Space::Shared &&
           access.space != ptx::Space::Local;
}

bool AddressSpace::overrunsVariable(const Warp& warp, const Access& access, int lane) const {
    const std::optional<uint32_t> number = kernel_.instructions[access.instruction].variable;
    if (!number) {
        return false;
    }
    const SourceVariable& variable = kernel_.variables[*number];
    const Region region{.address = warp.framePointer(lane) + variable.offset, .size = variable.declaration.type->bytes};
    return region.size > 0 && !region.holds(access.addresses[lane], access.bytes);
}

std::byte* AddressSpace::locateAfresh(const Access& access) {
    const AddressPattern& pattern = *access.pattern;
    const Region region = regionAt(access, access.addresses[0]);
    if (!region.holds(access.lowestAddress(), pattern.spannedBytes) || access.space == ptx::Space::Local ||
        isMisalignedFor(access, access.addresses[0] | pattern.offsetBits) || isJournalled(access)) {
        return nullptr;
    }
    if (region.unfilled) {
        pattern.forEachRun(pattern.distinctRuns, [&](int lane, int count) { // A run lies on two pages at most.
            region.unfilled->touch(access.addresses[lane] - region.address);
            region.unfilled->touch(access.addresses[lane + count - 1] - region.address);
        });
    } else if (access.space != ptx::Space::Param && !global_.journal && !isOnHeap(region.address)) {
        Recent& recent = recent_[access.instruction % recent_.size()];
        recent.space = access.space;
        recent.kind = access.kind;
        recent.steers = kernel_.isSteeredBy(access.instruction);
        recent.plain = region;
    }
    return region.data + (access.addresses[0] - region.address);
}

std::byte* AddressSpace::locate(const Warp& warp, const Access& access, int lane) {
    const uint64_t address = access.addresses[lane];
    const Region region = regionAt(access, address);
    if (!region.holds(address, access.bytes) || isMisalignedFor(access, address) ||
        (access.space == ptx::Space::Local && overrunsVariable(warp, access, lane))) {
        refuseAccess(warp, access, lane);
    }
    std::byte* const bytes = dataOf(warp, access, lane, region, address);
    if (isJournalled(access)) {
        Buffer& buffer = *global_.near(address);
        if (!global_.journal->keep(buffer, address - buffer.address(), access.bytes)) {
            warp.fail(FindingKind::NoProgress, access.instruction, lane, "stores more than can be undone.");
        }
    }
    return bytes;
}

std::byte* AddressSpace::locate(const Warp& warp, uint32_t instruction, int lane, uint64_t genericAddress,
                                uint64_t bytes, Access::Kind kind) {
    Access access;
    access.kind = kind;
    access.space = spaceOfGeneric(genericAddress);
    access.bytes = bytes;
    access.instruction = instruction;
    const uint64_t address = genericAddress - windowOf(access.space);
    access.addresses[lane] = address;
    const Region region = regionAt(access, address);
    if (!region.holds(address, bytes)) {
        refuseAccess(warp, access, lane);
    }
    return dataOf(warp, access, lane, region, address);
}

std::byte* AddressSpace::dataOf(const Warp& warp, const Access& access, int lane, const Region& region,
                                uint64_t address) const {
    if (region.unfilled && access.bytes > 0) {
        region.unfilled->touch(address - region.address);
    }
    uint64_t offset = address - region.address;
    if (access.space == ptx::Space::Local) { // Each thread has its own.
        offset += (warp.index() * warpSize + lane) * localBytes_;
    }
    return region.data + offset;
}

} // namespace atlas::sim
