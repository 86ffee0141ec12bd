#include "sim/memory/device_memory.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace atlas::sim {

Buffer::Buffer(uint64_t address, uint64_t size, Filler filler)
    : address_(address), size_(size), memory_(size), data_(memory_->data()), filler_(std::move(filler)),
      pagesLeft_(filler_ ? (size + pageBytes - 1) / pageBytes : 0), filled_(pagesLeft_) {}

Buffer::Buffer(std::span<std::byte> host)
    : address_(reinterpret_cast<uint64_t>(host.data())), size_(host.size()), data_(host.data()) {}

uint64_t Buffer::newEra() {
    static std::atomic<uint64_t> last = 0;
    return ++last;
}

void Buffer::markUninitialised() {
    written_ = std::make_unique<Reservation>(size_ / 4 + 1);
    era = newEra();
}

void Buffer::markWritten(uint64_t offset, uint64_t bytes) const {
    uint8_t* const bits = writtenBits();
    if (!bits) {
        return;
    }
    const uint64_t end = offset + bytes;
    for (uint64_t byte = offset; byte < end;) {
        const uint64_t wholeWords = byte % 4 == 0 ? (end - byte) / 4 : 0;
        if (wholeWords > 0) {
            std::fill_n(bits + byte / 4, wholeWords, 0xF);
            byte += 4 * wholeWords;
        } else {
            bits[byte / 4] |= 1 << (byte % 4);
            ++byte;
        }
    }
}

bool Buffer::isWritten(uint64_t offset, uint64_t bytes) const {
    const uint64_t end = offset + bytes;
    for (uint64_t byte = offset; written_ && byte < end;) {
        const uint64_t wholeWords = byte % 4 == 0 ? (end - byte) / 4 : 0;
        const uint8_t* const bits = writtenBits() + byte / 4;
        // Each is compared with the next, which memcmp does quickly.
        if (wholeWords > 0 ? bits[0] != 0xF || std::memcmp(bits, bits + 1, wholeWords - 1) != 0 : !isWritten(byte)) {
            return false;
        }
        byte += std::max<uint64_t>(4 * wholeWords, 1);
    }
    return true;
}

std::span<std::byte> Buffer::contents() {
    for (uint64_t offset = 0; !isFilled(); offset += pageBytes) {
        touch(offset);
    }
    return {data(), size_};
}

void Buffer::reset() {
    if (filler_) {
        pagesLeft_ = filled_.size();
        filled_.assign(pagesLeft_, false);
    } else {
        std::fill_n(data(), size_, std::byte());
    }
    if (written_) {
        markUninitialised();
    }
}

void Buffer::fill(uint64_t page) {
    const uint64_t offset = page * pageBytes;
    filler_(offset, {data() + offset, std::min(pageBytes, size_ - offset)});
    filled_[page] = true;
    --pagesLeft_;
}

Buffer& DeviceMemory::allocate(uint64_t bytes, const Filler& filler) {
    if (bytes > Buffer::spacing / 2) {
        throw std::bad_alloc();
    }
    do {
        next_ += Buffer::spacing;
    } while (isHostAddress(next_) || isHostAddress(next_ - 1));
    return buffers_.try_emplace(next_, next_, bytes, filler).first->second;
}

Buffer& DeviceMemory::share(std::span<std::byte> host) {
    return buffers_.try_emplace(reinterpret_cast<uint64_t>(host.data()), host).first->second;
}

bool DeviceMemory::free(uint64_t address, const std::string& how) {
    const auto found = buffers_.find(address);
    if (found == buffers_.end()) {
        return false;
    }
    freed_[address] = {found->second.size(), std::string(trimmed(found->second.name + ", which was freed " + how))};
    buffers_.erase(found);
    return true;
}

std::string DeviceMemory::describeFreed(uint64_t address) const {
    const auto after = freed_.upper_bound(address);
    if (after == freed_.begin()) {
        return {};
    }
    const auto& [start, freed] = *std::prev(after);
    return address - start < freed.bytes ? freed.description : "";
}

void DeviceMemory::define(uint64_t address, uint64_t bytes, const std::string& name,
                          const std::vector<std::byte>& start) {
    const auto filler = [start](uint64_t offset, std::span<std::byte> part) {
        for (size_t at = 0; at < part.size(); ++at) {
            part[at] = offset + at < start.size() ? start[offset + at] : std::byte();
        }
    };
    Buffer& buffer = buffers_.try_emplace(address, address, bytes, filler).first->second;
    buffer.name = "'" + name + "'";
}

DeviceHeap& DeviceMemory::heap() {
    const auto [entry, isNew] = buffers_.try_emplace(heapAddress, heapAddress, DeviceHeap::span, Filler());
    if (isNew) {
        entry->second.name = "memory from malloc";
        entry->second.markUninitialised();
    }
    noteUse(entry->second, BufferUse::ReadsAndWrites);
    return heap_;
}

void DeviceMemory::noteNewUse(Buffer& buffer, BufferUse::Kind kind) {
    if (buffer.uses_.fetch_or(kind) == 0) {
        const std::scoped_lock lock(notingUse_);
        used_.push_back(buffer.address());
    }
}

std::vector<BufferUse> DeviceMemory::uses() const {
    std::vector<BufferUse> all;
    for (const uint64_t address : std::set(used_.begin(), used_.end())) {
        if (const auto found = buffers_.find(address); found != buffers_.end()) {
            all.push_back({address, found->second.uses_});
        }
    }
    return all;
}

std::vector<BufferUse> DeviceMemory::takeUses() {
    std::vector<BufferUse> all = uses();
    for (const BufferUse& use : all) {
        Buffer& buffer = buffers_.at(use.address);
        buffer.uses_ = 0;
        if (use.writes()) {
            buffer.version = newVersion();
        }
    }
    used_.clear();
    return all;
}

Buffer* DeviceMemory::near(uint64_t address) {
    if (isHostAddress(address)) {
        return nearHostAddress(address);
    }
    // The last quarter of the space between two buffers counts as just before the second.
    const uint64_t start = (address + Buffer::spacing / 4) / Buffer::spacing * Buffer::spacing;
    const auto found = buffers_.find(start);
    if (found == buffers_.end()) {
        return nullptr;
    }
    return &found->second;
}

/// The host's buffers lie anywhere, so they must be searched for.
Buffer* DeviceMemory::nearHostAddress(uint64_t address) {
    constexpr uint64_t reach = 4096;
    const auto after = buffers_.upper_bound(address);
    if (after != buffers_.begin()) {
        auto& [start, buffer] = *std::prev(after);
        if (address - start < buffer.size() + reach) {
            return &buffer;
        }
    }
    if (after != buffers_.end() && after->first - address <= reach) {
        return &after->second;
    }
    return nullptr;
}

} // namespace atlas::sim
