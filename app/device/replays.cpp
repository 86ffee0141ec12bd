#include "device/replays.h"

#include <algorithm>
#include <cstring>

namespace atlas::device {
namespace {

constexpr size_t mostReplayEntries = 4096;

std::array<std::span<std::byte>, 2> partsOf(sim::Buffer& buffer) {
    auto* const bits = reinterpret_cast<std::byte*>(buffer.writtenBits());
    return {buffer.contents(), std::span(bits, bits ? (buffer.size() + 3) / 4 : 0)};
}

uint64_t copiedBytesOf(const sim::Buffer& buffer) {
    return buffer.size() + buffer.size() / 4;
}

std::array<std::vector<std::byte>, 2> contentsOf(sim::Buffer& buffer) {
    const auto [data, bits] = partsOf(buffer);
    return {{{data.begin(), data.end()}, {bits.begin(), bits.end()}}};
}

bool holdsExactly(sim::Buffer& buffer, const std::array<std::vector<std::byte>, 2>& contents) {
    const auto isSame = [](std::span<const std::byte> one, std::span<const std::byte> other) {
        return one.size() == other.size() && (one.empty() || std::memcmp(one.data(), other.data(), one.size()) == 0);
    };
    return buffer.undefinedStores.empty() && std::ranges::equal(partsOf(buffer), contents, isSame);
}

} // namespace

sim::Buffer* Replays::bufferAt(uint64_t address) const {
    const auto found = memory_.buffers().find(address);
    return found == memory_.buffers().end() ? nullptr : &found->second;
}

const launch::LaunchResult* Replays::replay(const std::string& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) {
        return nullptr;
    }
    Entry& entry = found->second;
    const auto isUnchanged = [this](const Copy& copy) {
        sim::Buffer* const buffer = bufferAt(copy.address);
        return buffer && holdsExactly(*buffer, copy.before);
    };
    if (!entry.result || !std::ranges::all_of(entry.copies, isUnchanged)) {
        return nullptr;
    }
    for (const Copy& copy : entry.copies) {
        if (copy.after) {
            const auto [data, bits] = partsOf(*bufferAt(copy.address));
            std::ranges::copy(copy.after->front(), data.begin());
            std::ranges::copy(copy.after->back(), bits.begin());
        }
    }
    return &*entry.result;
}

void Replays::record(const std::string& key, const std::function<Run()>& work) {
    if (entries_.size() == mostReplayEntries) {
        entries_.clear();
        keptBytes_ = 0;
    }
    Entry& entry = entries_[key];
    dropCopies(entry);
    ++entry.simulations;
    const bool hasCopies = entry.simulations > 1 && std::has_single_bit(entry.simulations) && copyBefore(entry);

    memory_.takeReached();
    const Run run = work();
    const std::vector<uint64_t> used = memory_.takeReached();

    if (hasCopies && run.isPlain && std::ranges::includes(entry.buffers, used) && copyAfter(entry)) {
        entry.result = run.result ? *run.result : launch::LaunchResult();
        entry.result->trace.reset();
    } else {
        dropCopies(entry);
    }
    entry.buffers = used;
    entry.effort = run.effort;
}

bool Replays::copyBefore(Entry& entry) {
    // Comparing this many bytes takes about as long as simulating a warp's instruction, or as starting a launch.
    constexpr uint64_t bytesForInstruction = 100;
    constexpr uint64_t bytesForLaunch = 100'000;
    uint64_t bytes = 0;
    for (const uint64_t address : entry.buffers) {
        if (!bufferAt(address) || address == sim::DeviceMemory::heapAddress) {
            return false;
        }
        bytes += copiedBytesOf(*bufferAt(address));
    }
    if (bytes > bytesForLaunch + bytesForInstruction * entry.effort || !makeRoom(entry, bytes)) {
        return false;
    }
    for (const uint64_t address : entry.buffers) {
        entry.copies.push_back({address, contentsOf(*bufferAt(address))});
    }
    return true;
}

bool Replays::copyAfter(Entry& entry) {
    for (Copy& copy : entry.copies) {
        sim::Buffer& buffer = *bufferAt(copy.address);
        if (holdsExactly(buffer, copy.before)) {
            continue;
        }
        // In the host's memory, one of the program's other threads may have made the change.
        if (sim::DeviceMemory::isHostAddress(copy.address) || !buffer.undefinedStores.empty() ||
            !makeRoom(entry, copiedBytesOf(buffer))) {
            return false;
        }
        copy.after = contentsOf(buffer);
    }
    return true;
}

/// A program that has gone on to another loop needs the earlier one's copies no more.
bool Replays::makeRoom(Entry& entry, uint64_t bytes) {
    if (entry.keptBytes + bytes > limits::replayedBytes) {
        return false;
    }
    for (auto& [key, other] : entries_) {
        if (keptBytes_ + bytes <= limits::replayedBytes) {
            break;
        }
        if (&other != &entry) {
            dropCopies(other);
        }
    }
    entry.keptBytes += bytes;
    keptBytes_ += bytes;
    return true;
}

void Replays::dropCopies(Entry& entry) {
    keptBytes_ -= entry.keptBytes;
    entry.keptBytes = 0;
    entry.copies.clear();
    entry.result.reset();
}

} // namespace atlas::device
