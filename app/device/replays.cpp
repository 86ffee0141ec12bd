#include "device/replays.h"

#include "device/allocations.h"

#include <algorithm>
#include <cstring>
#include <ranges>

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
    return std::ranges::equal(partsOf(buffer), contents, isSame);
}

bool isIdempotent(const std::vector<sim::BufferUse>& uses) {
    return std::ranges::none_of(uses, &sim::BufferUse::updates);
}

uint64_t heldBytesOf(const launch::LaunchResult& result) {
    return result.outcome.memoryUse.rangeCount() * sizeof(sim::ByteRange) + result.outcome.printed.size();
}

} // namespace

sim::Buffer* Replays::bufferAt(uint64_t address) const {
    const auto found = memory_.buffers().find(address);
    return found == memory_.buffers().end() ? nullptr : &found->second;
}

bool Replays::isIn(const State& state, uint64_t address) const {
    sim::Buffer* const buffer = bufferAt(address);
    if (!buffer || !buffer->undefinedStores.empty()) {
        return false;
    }
    if (hasVersions(*buffer) && buffer->version == state.version) {
        return true;
    }
    if (!state.copy || !holdsExactly(*buffer, *state.copy)) {
        return false;
    }
    buffer->version = state.version;
    return true;
}

bool Replays::isAsLeft(const Entry& entry, size_t use) const {
    return isIn({entry.versions[use]}, entry.uses[use].address);
}

const launch::LaunchResult* Replays::replay(const std::string& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) {
        return nullptr;
    }
    const Entry& entry = found->second;
    const auto isUnchanged = [this](const Operand& operand) { return isIn(operand.before, operand.address); };
    if (!entry.result || !std::ranges::all_of(entry.operands, isUnchanged)) {
        return nullptr;
    }
    for (const Operand& operand : entry.operands) {
        if (operand.after && operand.after->copy) {
            sim::Buffer& buffer = *bufferAt(operand.address);
            const auto [data, bits] = partsOf(buffer);
            std::memcpy(data.data(), operand.after->copy->front().data(), data.size());
            std::copy_n(operand.after->copy->back().data(), bits.size(), bits.data());
            buffer.version = operand.after->version;
        }
    }
    return &*entry.result;
}

void Replays::runUnrecorded(const std::function<Run()>& work) {
    work();
    memory_.takeUses();
}

void Replays::record(const std::string& key, const std::function<Run()>& work) {
    if (entries_.size() == mostReplayEntries) {
        entries_.clear();
        keptBytes_ = 0;
    }
    Entry& entry = entries_[key];
    forget(entry);
    ++entry.runs;
    const bool startsAsLeft = entry.runs > 1 && std::ranges::all_of(std::views::iota(size_t{0}, entry.uses.size()),
                                                                    [&](size_t use) { return isAsLeft(entry, use); });
    const bool needsCopies = entry.runs > 1 && !(startsAsLeft && isIdempotent(entry.uses));
    const auto mayChange = [&](size_t use) { return entry.uses[use].writes() || !isAsLeft(entry, use); };
    const bool hasCopies = needsCopies && std::has_single_bit(entry.runs) && noteOperands(entry, mayChange);

    const Run run = work();
    const std::vector<sim::BufferUse> uses = memory_.takeUses();
    const bool hasSameUses = uses == entry.uses;
    entry.uses = uses;
    entry.effort = run.effort;

    bool isKept = run.isPlain && hasCopies && hasSameUses && noteChanges(entry);
    if (!isKept && run.isPlain && isIdempotent(uses) && (startsAsLeft || !run.dependsOnOutputs)) {
        forget(entry);
        isKept = noteOperands(entry, [](size_t) { return false; });
    }
    if (isKept && (!run.result || makeRoom(entry, heldBytesOf(*run.result)))) {
        entry.result = run.result ? *run.result : launch::LaunchResult();
        entry.result->trace.reset();
    } else {
        forget(entry);
    }
    entry.versions.clear();
    for (const sim::BufferUse& use : uses) {
        entry.versions.push_back(bufferAt(use.address)->version);
    }
}

bool Replays::noteOperands(Entry& entry, const std::function<bool(size_t use)>& isCopied) {
    // Comparing this many bytes takes about as long as simulating a warp's instruction, or as starting a launch.
    constexpr uint64_t bytesForInstruction = 100;
    constexpr uint64_t bytesForLaunch = 100'000;
    std::set<uint64_t> copied;
    uint64_t bytes = 0;
    for (size_t use = 0; use < entry.uses.size(); ++use) {
        const sim::Buffer* const buffer = bufferAt(entry.uses[use].address);
        if (!buffer || buffer->address() == sim::DeviceMemory::heapAddress || !buffer->undefinedStores.empty()) {
            return false;
        }
        if (!hasVersions(*buffer) || isCopied(use)) {
            copied.insert(buffer->address());
            bytes += copiedBytesOf(*buffer);
        }
    }
    if (bytes > bytesForLaunch + bytesForInstruction * entry.effort || !makeRoom(entry, bytes)) {
        return false;
    }
    for (const sim::BufferUse& use : entry.uses) {
        sim::Buffer& buffer = *bufferAt(use.address);
        Operand& operand = entry.operands.emplace_back(Operand{use.address, {buffer.version}});
        if (copied.contains(use.address)) {
            operand.before.copy = contentsOf(buffer);
        }
    }
    return true;
}

bool Replays::noteChanges(Entry& entry) {
    for (Operand& operand : entry.operands) {
        if (isIn(operand.before, operand.address)) {
            continue;
        }
        // In the host's memory, one of the program's other threads may have made the change.
        sim::Buffer& buffer = *bufferAt(operand.address);
        if (sim::DeviceMemory::isHostAddress(operand.address) || !buffer.undefinedStores.empty() ||
            !makeRoom(entry, copiedBytesOf(buffer))) {
            return false;
        }
        operand.after = {buffer.version, contentsOf(buffer)};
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
            forget(other);
        }
    }
    entry.keptBytes += bytes;
    keptBytes_ += bytes;
    return true;
}

void Replays::forget(Entry& entry) {
    keptBytes_ -= entry.keptBytes;
    entry.keptBytes = 0;
    entry.operands.clear();
    entry.result.reset();
}

} // namespace atlas::device
