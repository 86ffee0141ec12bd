#pragma once

#include "sim/launch.h"
#include "sim/memory/device_memory.h"
#include "sim/observer.h"

namespace atlas::sim {

/// Above this many bits, a generic address in a window holds the number of its space.
inline constexpr int genericWindowBits = 40;

/// Where a space's address 0 lies among generic addresses. Global and constant addresses are generic ones already.
constexpr uint64_t windowOf(ptx::Space space) {
    if (space <= ptx::Space::Global || space == ptx::Space::Const) {
        return 0;
    }
    return static_cast<uint64_t>(space) << genericWindowBits;
}

constexpr ptx::Space spaceOfGeneric(uint64_t address) {
    const uint64_t window = address >> genericWindowBits;
    const bool isWindow =
        window >= static_cast<uint64_t>(ptx::Space::Shared) && window <= static_cast<uint64_t>(ptx::Space::Param);
    return isWindow ? static_cast<ptx::Space>(window) : ptx::Space::Global;
}

/// The memory that one block can reach. Every access is checked, so a kernel never reaches the host's memory.
class AddressSpace {
public:
    struct Region {
        uint64_t address = 0;
        uint64_t size = 0;
        std::byte* data = nullptr;
        Buffer* unfilled = nullptr; ///< Its buffer, if a page must be touched before it is used.

        bool holds(uint64_t first, uint64_t bytes) const { return bytes <= size && first - address <= size - bytes; }
    };

    AddressSpace(const Kernel& kernel, const Launch& launch, DeviceMemory& global);

    /// The quick way, for an access that lies within one region: where lane 0's bytes are. Else null.
    std::byte* locateTogether(const Access& access) {
        const Recent& recent = recent_[access.instruction % recent_.size()];
        const uint64_t first = access.addresses[0];
        if (recent.space == access.space && recent.kind == access.kind &&
            recent.steers == kernel_.isSteeredBy(access.instruction) &&
            recent.plain.holds(access.lowestAddress(), access.pattern->spannedBytes) &&
            ((first | access.pattern->offsetBits) & (access.bytes - 1)) == 0) {
            return recent.plain.data + (first - recent.plain.address);
        }
        return locateAfresh(access);
    }
    /// After that: the access's region, if any access may use it with nothing else to do. Else null.
    const Region* plainRegionOf(const Access& access) const {
        const Recent& recent = recent_[access.instruction % recent_.size()];
        return recent.space == access.space && recent.plain.holds(access.addresses[0], 1) ? &recent.plain : nullptr;
    }
    /// Where one lane's bytes are. Throws a Finding where they are out of bounds or misaligned.
    std::byte* locate(const Warp& warp, const Access& access, int lane);
    /// For the simulator's own reads and writes, which need no alignment. One that writes a buffer must say so.
    std::byte* locate(const Warp& warp, uint32_t instruction, int lane, uint64_t genericAddress, uint64_t bytes,
                      Access::Kind kind = Access::Kind::Load);

    /// Zeroes shared memory, and the start of each thread's local memory.
    void clear(uint64_t threads);

    DeviceMemory& global() const { return global_; }
    const Bytes& parameters() const { return parameters_; }
    const std::byte* sharedData() const { return shared_.data(); }
    std::byte* sharedData() { return shared_.data(); }
    size_t sharedBytes() const { return shared_.size(); }

private:
    /// What an instruction used last time.
    struct Recent {
        Buffer* buffer = nullptr;
        ptx::Space space = ptx::Space::Generic;
        Access::Kind kind = Access::Kind::Load;
        bool steers = false;
        Region plain; ///< One that any access may use, for the rest of the launch, with nothing else to do.
    };

    std::byte* locateAfresh(const Access& access);
    Region regionAt(const Access& access, uint64_t address);
    Region sharedRegionAt(uint64_t address);
    Region heapRegionAt(const Buffer& heap, uint64_t address);
    bool isJournalled(const Access& access) const;
    bool overrunsVariable(const Warp& warp, const Access& access, int lane) const;
    std::byte* dataOf(const Warp& warp, const Access& access, int lane, const Region& region, uint64_t address) const;

    const Kernel& kernel_;
    DeviceMemory& global_;
    std::array<Recent, 128> recent_{}; ///< By the low bits of an instruction's number.
    Bytes parameters_;
    Bytes shared_;
    uint64_t localBytes_;
    Reservation local_;
};

} // namespace atlas::sim
