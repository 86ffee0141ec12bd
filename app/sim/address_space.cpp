#include "sim/address_space.h"

#include "sim/finding.h"
#include "sim/warp.h"
#include "support/number_format.h"

#include <algorithm>

namespace atlas::sim {

AddressSpace::AddressSpace(const Kernel& kernel, const Launch& launch, DeviceMemory& global)
    : kernel_(kernel), global_(global), parameters_(kernel.parameterBytes),
      shared_(kernel.reservedSharedBytes + kernel.staticSharedBytes + launch.dynamicSharedBytes),
      localBytes_(kernel.localBytes), local_(localBytes_ * launch.block.count()) {
    for (size_t i = 0; i < kernel.parameters.size(); ++i) {
        std::ranges::copy(launch.arguments[i], parameters_.data() + kernel.parameters[i].offset);
    }
}

inline AddressSpace::Region AddressSpace::sharedRegionAt(uint64_t address) {
    const uint64_t number = (address + sharedSpacing / 4) / sharedSpacing;
    if (number - 1 >= kernel_.sharedVariables.size()) {
        return {};
    }
    const SharedVariable& variable = kernel_.sharedVariables[number - 1];
    return {number * sharedSpacing + variable.offset,
            variable.bytes > 0 ? variable.bytes : shared_.size() - variable.offset, shared_.data() + variable.offset};
}

[[gnu::always_inline]] inline AddressSpace::Region AddressSpace::regionAt(const Access& access, uint64_t address) {
    switch (access.space) {
    case ptx::Space::Shared:
        return sharedRegionAt(address);
    case ptx::Space::Local:
        return {0, localBytes_, local_.data()};
    case ptx::Space::Param:
        return {0, access.kind == Access::Kind::Load ? parameters_.size() : 0, parameters_.data()};
    default:
        break;
    }
    Buffer*& buffer = recent_[address / Buffer::spacing % recent_.size()];
    if (!buffer || address - buffer->address() >= buffer->size()) {
        buffer = global_.near(address);
    }
    if (!buffer) {
        return {};
    }
    if (buffer->address() == DeviceMemory::heapAddress) {
        const DeviceHeap::Allocation part = global_.heap().near(address - buffer->address());
        return {buffer->address() + part.offset, part.isFreed ? 0 : part.bytes, buffer->data() + part.offset};
    }
    return {buffer->address(), buffer->size(), buffer->data(), buffer->isFilled() ? nullptr : buffer};
}

std::byte* AddressSpace::locateStrided(const Access& access) {
    if (!access.stride || access.space == ptx::Space::Local) {
        return nullptr;
    }
    const uint64_t first = access.addresses[0];
    const uint64_t stride = *access.stride;
    const Region region = regionAt(access, first);
    if (!region.holds(first, stride * (warpSize - 1) + access.bytes) || ((first | stride) & (access.bytes - 1)) != 0) {
        return nullptr;
    }
    // Lanes that are close together lie on the pages of the first and the last.
    const int step = stride * warpSize <= Buffer::pageBytes ? warpSize - 1 : 1;
    for (int lane = 0; region.unfilled && lane < warpSize; lane += step) {
        region.unfilled->touch(access.addresses[lane] - region.address);
    }
    return region.data + (first - region.address);
}

std::byte* AddressSpace::locateTogether(const Access& access) {
    const Region region = regionAt(access, access.addresses[0]);
    if (access.space == ptx::Space::Local || region.unfilled || access.bytes > region.size) {
        return nullptr;
    }
    // A top bit is set where an offset is negative or past the last one.
    const uint64_t last = region.size - access.bytes;
    uint64_t outside = 0;
    uint64_t low = 0;
#pragma omp simd reduction(| : outside, low)
    for (int lane = 0; lane < warpSize; ++lane) {
        const uint64_t offset = access.addresses[lane] - region.address;
        outside |= offset | (last - offset);
        low |= access.addresses[lane];
    }
    return outside >> 63 != 0 || (low & (access.bytes - 1)) != 0 ? nullptr
                                                                 : region.data + (access.addresses[0] - region.address);
}

std::byte* AddressSpace::locate(const Warp& warp, const Access& access, int lane) {
    const uint64_t address = access.addresses[lane];
    const Region region = regionAt(access, address);
    if (!region.holds(address, access.bytes) || (address & (access.bytes - 1)) != 0) {
        refuse(warp, access, lane, region);
    }
    return dataOf(warp, access, lane, region, address);
}

std::byte* AddressSpace::locate(const Warp& warp, uint32_t instruction, int lane, uint64_t genericAddress,
                                uint64_t bytes) {
    Access access;
    access.space = spaceOfGeneric(genericAddress);
    access.bytes = bytes;
    access.instruction = instruction;
    const uint64_t address = access.addresses[lane] = genericAddress - windowOf(access.space);
    const Region region = regionAt(access, address);
    if (!region.holds(address, bytes)) {
        refuse(warp, access, lane, region);
    }
    return dataOf(warp, access, lane, region, address);
}

std::byte* AddressSpace::dataOf(const Warp& warp, const Access& access, int lane, const Region& region,
                                uint64_t address) const {
    if (region.unfilled && access.bytes > 0) {
        region.unfilled->touch(address - region.address);
    }
    const uint64_t ownPart = access.space == ptx::Space::Local ? (warp.index() * warpSize + lane) * localBytes_ : 0;
    return region.data + ownPart + (address - region.address);
}

std::string AddressSpace::nameOf(ptx::Space space, uint64_t address) {
    if (space == ptx::Space::Shared) {
        const std::string& name = kernel_.sharedVariables[sharedRegionAt(address).address / sharedSpacing - 1].name;
        return name.empty() ? "the dynamic shared memory" : "the shared variable '" + name + "'";
    }
    if (space == ptx::Space::Local || space == ptx::Space::Param) {
        return space == ptx::Space::Local ? "its local memory" : "the kernel's arguments, which are read-only";
    }
    return global_.near(address)->name;
}

std::string AddressSpace::describe(ptx::Space space, uint64_t address) {
    Access access;
    access.space = space;
    const auto offset = static_cast<int64_t>(address - regionAt(access, address).address);
    return "byte " + formatNumber(static_cast<double>(offset)) + " of " + nameOf(space, address) + " (address " +
           hexadecimal(address) + ")";
}

void AddressSpace::refuse(const Warp& warp, const Access& access, int lane, const Region& region) {
    const uint64_t address = access.addresses[lane];
    const std::string act =
        (access.kind == Access::Kind::Load ? "reads " : "writes ") + std::to_string(access.bytes) + " bytes at ";
    if (region.address == 0 && access.space == ptx::Space::Global && global_.wasFreed(address)) {
        warp.fail("use-after-free", access.instruction, lane,
                  act + hexadecimal(address) +
                      ", which has been freed. Move cudaFree after the last launch that uses it.");
    }
    if (region.address == 0 && access.space == ptx::Space::Global && DeviceMemory::isHostAddress(address)) {
        warp.fail(
            "host-pointer", access.instruction, lane,
            act + hexadecimal(address) +
                ", which is in the host's memory. Copy the data into memory from cudaMalloc, and pass that pointer.");
    }
    if (region.address == 0 && access.space != ptx::Space::Local && access.space != ptx::Space::Param) {
        warp.fail("out-of-bounds", access.instruction, lane,
                  act + std::string(ptx::nameOf(access.space)) + " address " + hexadecimal(address) +
                      ", which lies in no allocation. Check the pointer, and the index that is added to it.");
    }
    const std::string place = act + describe(access.space, address);
    if (region.holds(address, access.bytes)) {
        warp.fail("misaligned", access.instruction, lane,
                  place + ". The address must be a multiple of " + std::to_string(access.bytes) +
                      ", and leaves a remainder of " + std::to_string(address % access.bytes) +
                      ". Use a narrower type there, or start from an aligned element.");
    }
    if (address / Buffer::spacing == DeviceMemory::heapAddress / Buffer::spacing &&
        global_.heap().near(address % Buffer::spacing).isFreed) {
        warp.fail("use-after-free", access.instruction, lane,
                  place + ", which has been freed. Free it only once every thread has finished with it.");
    }
    const auto offset = static_cast<int64_t>(address - region.address);
    const std::string size = ", which has " + formatNumber(region.size) + " bytes. ";
    if (access.space == ptx::Space::Shared && region.size == 0) {
        warp.fail(
            "out-of-bounds", access.instruction, lane,
            place + ", but the launch gave it 0 bytes. Pass its size as the third value in <<<>>>, or with --shared.");
    }
    warp.fail(
        "out-of-bounds", access.instruction, lane,
        place + size +
            (offset < 0
                 ? "That is before its start: guard the edge, and use size_t if a 32-bit index could have wrapped."
                 : "It ends " +
                       formatNumber(static_cast<double>(offset) + access.bytes - static_cast<double>(region.size)) +
                       " bytes past the end: guard the access with a bounds check, such as if (i < n)."));
}

} // namespace atlas::sim
