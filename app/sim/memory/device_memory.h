#pragma once

#include "sim/finding.h"
#include "sim/memory/device_heap.h"
#include "sim/memory/scratch_memory.h"

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace atlas::sim {

class Journal;
struct Texture;

/// Writes the first contents of the part of a buffer that starts `offset` bytes in.
using Filler = std::function<void(uint64_t offset, std::span<std::byte> part)>;

/// One allocation. Its pages are filled when they are first used, so a sampled launch touches little memory.
class Buffer {
public:
    /// Each starts at a multiple of this, so far apart that not even an index that wraps lands in another.
    static constexpr uint64_t spacing = uint64_t{1} << 38;
    static constexpr uint64_t pageBytes = 4096;

    Buffer(uint64_t address, uint64_t size, Filler filler);
    /// The host's own memory, at the host's address.
    explicit Buffer(std::span<std::byte> host);

    /// Where a kernel has stored undefined values, and the finding for when they leave the GPU.
    struct UndefinedStore {
        Finding finding;
        uint32_t instruction = 0;
        bool isInLibrary = false;
        uint64_t first = 0; ///< Offsets, around all of them.
        uint64_t end = 0;
    };

    std::string name = "a buffer"; ///< For messages: "argument 2".
    std::vector<UndefinedStore> undefinedStores;
    std::shared_ptr<const Texture> texture; ///< Of a texture or surface object, whose handle is this one's address.

    /// A number for its present contents. If it has the same one at two times, it had the same bytes at both, unless
    /// the host can reach it. DeviceMemory gives these out.
    uint64_t version = 0;
    /// For as long as this stays the same it is the same buffer, and each byte that was written still counts as that.
    uint64_t era = newEra();
    static uint64_t newEra();

    uint64_t address() const { return address_; }
    uint64_t size() const { return size_; }
    std::byte* data() const { return data_; }

    bool isFilled() const { return pagesLeft_ == 0; }
    /// Makes `data()[offset]`, and the aligned value that starts there, ready for use.
    void touch(uint64_t offset) {
        if (!filled_[offset / pageBytes]) {
            fill(offset / pageBytes);
        }
    }
    std::span<std::byte> contents();
    /// Back to its first contents.
    void reset();

    /// From now on, checks note which bytes are written, and object to reading the others.
    void markUninitialised();
    void markWritten(uint64_t offset, uint64_t bytes) const;
    bool isWritten(uint64_t offset) const { return !written_ || (writtenBits()[offset / 4] >> (offset % 4) & 1) != 0; }
    bool isWritten(uint64_t offset, uint64_t bytes) const;
    /// Four bits for each word, in a byte; null for a buffer that starts with values.
    uint8_t* writtenBits() const {
        if (!written_) {
            return nullptr;
        }
        return reinterpret_cast<uint8_t*>(written_->data());
    }

private:
    friend class DeviceMemory;

    void fill(uint64_t page);

    uint64_t address_;
    uint64_t size_;
    std::optional<Reservation> memory_;
    std::byte* data_;
    Filler filler_;
    uint64_t pagesLeft_ = 0;
    std::vector<bool> filled_;
    std::unique_ptr<Reservation> written_;
    std::atomic<uint8_t> uses_ = 0; ///< Since DeviceMemory::takeUses.
};

/// What some work did to one buffer.
struct BufferUse {
    enum Kind : uint8_t { Reads = 1, Writes = 2, ReadsAndWrites = Reads | Writes, Steers = 4 };

    uint64_t address = 0;
    uint8_t kinds = 0;

    bool writes() const { return (kinds & Writes) != 0; }
    bool updates() const { return (kinds & ReadsAndWrites) == ReadsAndWrites; }
    bool steers() const { return (kinds & Steers) != 0; }
    bool operator==(const BufferUse&) const = default;
};

/// The global memory of a simulated GPU: its buffers, the modules' variables and the heap of device code. It outlives
/// launches, each of which sees what the last one left.
///
///     DeviceMemory memory;
///     Buffer& output = memory.allocate(1024);
///     // Launch a kernel with output.address() as an argument.
///     const std::span<std::byte> result = output.contents();
///
/// Its addresses are not the host's, except where it shares the host's memory. Allocations lie far apart and none gets
/// the address of an earlier one, so a bad access can be put down to one buffer, or to one that was freed.
///
/// A reference to a Buffer is good until that buffer is freed, which must not be during a launch. Only `noteUse`
/// is locked: before host threads share it, every buffer must be filled, with `contents`.
class DeviceMemory {
public:
    /// Without a filler it starts as zeros. Throws std::bad_alloc.
    Buffer& allocate(uint64_t bytes, const Filler& filler = {});
    /// False where no buffer starts at `address`. `how` is for messages: "by cudaFree on line 9".
    bool free(uint64_t address, const std::string& how = {});
    bool wasFreed(uint64_t address) const { return !describeFreed(address).empty(); }
    /// "argument 2, which was freed". Empty where the address is in nothing that was.
    std::string describeFreed(uint64_t address) const;

    /// Where a process's heap, stack and variables lie: from 2^46 up to 2^48.
    static constexpr bool isHostAddress(uint64_t address) { return address >> 46 != 0 && address >> 48 == 0; }
    /// Lets kernels reach that memory, as they do managed and pinned memory.
    Buffer& share(std::span<std::byte> host);

    /// A module's variable, unless it is there already.
    void define(uint64_t address, uint64_t bytes, const std::string& name, const std::vector<std::byte>& start);

    /// The buffer that holds `address`, or that it is just before or after. Null where none is near.
    Buffer* near(uint64_t address);
    /// Before a kernel or a library uses the buffer.
    void noteUse(Buffer& buffer, BufferUse::Kind kind) {
        if ((buffer.uses_.load(std::memory_order_relaxed) & kind) != kind) {
            noteNewUse(buffer, kind);
        }
    }
    /// All that were noted since they were last taken, by address.
    std::vector<BufferUse> uses() const;
    /// Each buffer that was written gets a new version.
    std::vector<BufferUse> takeUses();
    uint64_t newVersion() { return ++lastVersion_; }
    /// That of any buffer whose every byte has been set to the value.
    static uint64_t versionOfFill(uint8_t value) { return UINT64_MAX - value; }
    std::map<uint64_t, Buffer>& buffers() { return buffers_; }

    static constexpr uint64_t heapAddress = 43 * Buffer::spacing;
    /// Its buffer is made when it is first asked for.
    DeviceHeap& heap();
    /// The same, where no kernel is to use it yet.
    DeviceHeap& heapSettings() { return heap_; }
    bool hasHeap() const { return buffers_.contains(heapAddress); }
    static constexpr bool isVariableAddress(uint64_t address) { return address >= firstVariableAddress; }
    static constexpr uint64_t firstVariableAddress = uint64_t{1} << 60;

    ScratchMemory scratch;
    Journal* journal = nullptr; ///< Set by one, for as long as it lasts.

private:
    Buffer* nearHostAddress(uint64_t address);
    void noteNewUse(Buffer& buffer, BufferUse::Kind kind);

    std::map<uint64_t, Buffer> buffers_;
    struct Freed {
        uint64_t bytes = 0;
        std::string description;
    };

    std::map<uint64_t, Freed> freed_;
    DeviceHeap heap_;
    std::mutex notingUse_;
    std::vector<uint64_t> used_;
    uint64_t lastVersion_ = 0;
    uint64_t next_ = 44 * Buffer::spacing; ///< Above the windows of the other spaces.
};

} // namespace atlas::sim
