#include "sim/checks/shadows.h"

#include <cstring>

namespace atlas::sim {

Shadows::~Shadows() {
    for (auto& [address, state] : buffers_) {
        state.noteTouched();
        if (state.stamps.memory && ScratchMemory::isWorthKeeping(state.stamps)) {
            state.shadow.clear();
            grid_.memory.scratch.giveBack(std::move(state.stamps));
        }
    }
}

Shadow& Shadows::ofBuffer(uint64_t address) {
    constexpr uint64_t manyThreads = 1 << 18;
    constexpr uint64_t manyBytes = 16 << 20;
    constexpr uint64_t slackOfLargePages = 6 << 20;
    const Buffer& buffer = *grid_.memory.near(address);
    OfBuffer& state = buffers_[buffer.address()];
    if (!state.stamps.memory) {
        // Each of many jobs uses only a little of each large page.
        const bool isLarge = buffer.size() >= manyBytes && grid_.options.jobs <= 2 &&
                             grid_.launch.grid.count() * grid_.launch.block.count() >= manyThreads;
        state.stamps = grid_.memory.scratch.take(ScratchMemory::Purpose::Stamps, Shadow::bytesFor(buffer.size()),
                                                 isLarge ? Reservation::Use::Dense : Reservation::Use::Sparse);
        state.slackBytes = isLarge ? slackOfLargePages : 0;
        state.shadow = {state.stamps.memory->data(), buffer.address(), buffer.size(), buffer.writtenBits()};
    }
    return state.shadow;
}

bool readsUnwritten(const uint8_t* bits, uint64_t first, const AddressPattern& pattern, LaneMask lanes) {
    bool found = false;
    const auto isRunUnwritten = [&](uint64_t start, uint64_t bytes) {
        return bytes == stampedBytes ? bits[start / stampedBytes] == 0
                                     : std::memchr(bits + start / stampedBytes, 0, bytes / stampedBytes) != nullptr;
    };
    if (pattern.bytes < stampedBytes) {
        forEachLane(lanes & pattern.lanes & ~pattern.repeats, [&](int lane) {
            const uint64_t byte = first + pattern.offsets[lane];
            found |= (bits[byte / stampedBytes] & Stamp::bytesAt(byte, pattern.bytes)) == 0;
        });
    } else if (lanes == allLanes && pattern.follows != 0) {
        pattern.forEachRun(pattern.distinctRuns, [&](int lane, uint64_t count) {
            found |= isRunUnwritten(first + pattern.offsets[lane], pattern.bytes * count);
        });
    } else {
        forEachLane(lanes & (lanes == allLanes ? pattern.distinctRuns : pattern.lanes),
                    [&](int lane) { found |= isRunUnwritten(first + pattern.offsets[lane], pattern.bytes); });
    }
    return found;
}

bool Shadows::readsUnwritten(const Access& access) {
    const auto amongLanes = [&](const Shadow& shadow, LaneMask lanes) {
        return shadow.written &&
               sim::readsUnwritten(shadow.written, access.addresses[0] - shadow.address, *access.pattern, lanes);
    };
    if (const Shadow* const shadow = ofAllLanes(access)) {
        return amongLanes(*shadow, allLanes);
    }
    bool found = false;
    forEachLane(access.lanes,
                [&](int lane) { found |= amongLanes(of(access, access.addresses[lane]), laneBit[lane]); });
    return found;
}

void Shadows::clear() {
    for (auto& entry : buffers_) {
        entry.second.noteTouched();
        entry.second.shadow.clear();
    }
}

size_t Shadows::sumOf(size_t (Stamps::*bytes)() const) const {
    size_t sum = 0;
    for (const auto& entry : buffers_) {
        const Shadow& shadow = entry.second.shadow;
        sum += (shadow.writes.*bytes)() + (shadow.reads.*bytes)() + (shadow.otherReads.*bytes)();
    }
    return sum;
}

} // namespace atlas::sim
