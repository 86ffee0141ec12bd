#pragma once

#include "sim/decode/decoder.h"
#include "sim/instructions/repeated_access.h"
#include "sim/memory/footprint.h"

#include <cstring>

// What every instruction that touches memory shares.
namespace atlas::sim {

/// Narrows a shared access to the lanes that point into the same block of the cluster as the first, and gives its
/// memory.
AddressSpace& keepFirstBlock(Warp& warp, Access& access);

/// Gives each idle lane the address of the first active one.
inline void fillIdleLanes(Access& access) {
    const uint64_t first = access.addresses[std::countr_zero(access.lanes)];
    const LaneMask lanes = access.lanes;
#pragma omp simd
    for (int lane = 0; lane < warpSize; ++lane) {
        const uint64_t active = -static_cast<uint64_t>((lanes & laneBit[lane]) != 0);
        access.addresses[lane] = (access.addresses[lane] & active) | (first & ~active);
    }
}

inline void noteInFootprint(const Warp& warp, const Access& access) {
    if (Footprint* const footprint = warp.block().footprint(); footprint && access.space != ptx::Space::Shared) {
        const bool accumulates =
            access.kind == Access::Kind::Atomic && warp.block().kernel().instructions[access.instruction].accumulates;
        footprint->note(access, accumulates);
    }
}

/// Completes an access whose active lanes have their addresses. It comes before any byte is moved.
inline void beginAccess(Warp& warp, Access& access) {
    if (access.lanes != allLanes) {
        fillIdleLanes(access);
    }
    AddressPatterns& patterns = warp.block().patterns();
    const AddressPattern* const last = patterns.lastOf(access.instruction);
    const bool isRepeat = last && last->lanes == access.lanes && last->bytes == access.bytes &&
                          haveOffsets(access.addresses.data(), last->offsets, allLanes);
    access.pattern = isRepeat ? last : &patterns.find(access);
    access.stride = access.pattern->stride;
    noteInFootprint(warp, access);
}

inline void announce(const Warp& warp, const Access& access) {
    warp.block().counters().accessed(access);
    warp.block().tell(&Observer::accessed, warp, access);
}

/// Gives an access that is no repeat its addresses and its pattern, and narrows it to one space of one block. The
/// result is as `bytesOfLane` takes it.
std::byte* resolveAccess(Warp& warp, const Operation& operation, Access& access);

/// Calls `move(access, origin)` with the instruction's access; with a generic address, once for each space that it
/// reaches.
template <typename Move>
void forEachAccess(Warp& warp, const Operation& operation, LaneMask lanes, Access::Kind kind, uint32_t elementBytes,
                   Move move) {
    const uint32_t bytes = elementBytes * operation.elements;
    const bool hasSite = kind != Access::Kind::Atomic;
    const RepeatedAccess repeat = hasSite ? findRepeat(warp, operation, lanes, bytes) : RepeatedAccess();
    while (lanes != 0) {
        Access access;
        access.lanes = lanes;
        access.kind = kind;
        access.space = operation.space;
        access.bytes = bytes;
        access.instruction = operation.instruction;
        std::byte* origin = repeat.origin;
        if (origin) {
            describeRepeat(warp, operation, repeat, access);
            noteInFootprint(warp, access);
        } else {
            origin = resolveAccess(warp, operation, access);
        }
        move(access, origin);
        announce(warp, access);
        lanes &= ~access.lanes;
    }
}

/// `origin` is where lane 0's bytes are, if all lie in one region; else null.
inline std::byte* bytesOfLane(Warp& warp, const Access& access, int lane, std::byte* origin) {
    if (origin) {
        return origin + static_cast<int64_t>(access.addresses[lane] - access.addresses[0]);
    }
    return (access.remote ? *access.remote : warp.block()).memory().locate(warp, access, lane);
}

template <typename T>
T loadFrom(const std::byte* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof(T));
    return value;
}

/// Takes the modifiers that say how an access is ordered and cached, and notes the first on the instruction.
void takeOrdering(Decoder& d, ptx::Space space, bool isAtomic = false);
/// The operation's base address, in 64 bits.
Slot wideBase(Decoder& d, const Operation& operation);
/// Takes them, and the operand with a cache policy if there is one at that position.
void takeCacheHints(Decoder& d, size_t policyPosition);

/// Reads the next element of a store, and notes its register on the instruction.
Slot readStored(Decoder& d, const ptx::Operand& value, int bytes);
/// Lets a loop that waits on this instruction give way to other lanes.
void emitPoll(Decoder& d);

// Of 1, 2, 4 or 8 bytes, between the operation's address and its other slots.
void emitLoad(Decoder& d, const Operation& operation, int bytes, bool isSigned = false);
void emitStore(Decoder& d, const Operation& operation, int bytes);

} // namespace atlas::sim
