#pragma once

#include "device/refusal.h"
#include "launch/library_call.h"
#include "sim/memory/device_memory.h"

#include <deque>
#include <set>

namespace atlas::device {

/// Rows of bytes at a pointer of either side. A plain range is one row.
struct Rows {
    const void* start = nullptr;
    size_t pitch = 0;
    size_t width = 0;
    size_t height = 1;

    static Rows range(const void* start, size_t bytes) { return {start, bytes, bytes}; }
    static Rows of(const launch::LibraryCall::Operand& operand) {
        return {operand.start, operand.pitch, operand.width, operand.height};
    }

    uint64_t address() const { return reinterpret_cast<uint64_t>(start); }
    double bytes() const { return static_cast<double>(width) * static_cast<double>(height); }
    /// From the first byte to the last. It is a double, since a wrong pitch may overflow an integer.
    double span() const;
};

/// A program holds device addresses as pointers.
inline void* pointerTo(uint64_t address) {
    return reinterpret_cast<void*>(address); // NOLINT(performance-no-int-to-ptr)
}

/// Whether Buffer::version follows all its changes. The host can change its own memory unseen, and a managed variable.
bool hasVersions(const sim::Buffer& buffer);

/// The memory of a simulated GPU, and the host's memory that it may reach, under CUDA's rules for each kind.
///
/// Device memory has addresses that the host cannot use, so a host that does so crashes, as it would on a GPU. Managed
/// and pinned memory is the host's own. Everything throws Refusal.
class Allocations {
public:
    /// With `checks`, new device memory counts as uninitialised.
    Allocations(uint64_t capacity, bool checks) : capacity_(capacity), checks_(checks) {}

    sim::DeviceMemory& memory() { return memory_; }
    uint64_t capacity() const { return capacity_; }
    uint64_t usedBytes() const { return used_; }
    uint64_t freeBytes() const { return capacity_ - used_; }
    /// How many have not been freed.
    size_t liveCount() const { return allocated_.size(); }

    /// `filler` is for device memory, which otherwise starts as zeros.
    /// `name` is for messages, as is `how`: "by cudaFree on line 9".
    void* allocate(size_t bytes, cudaMemoryType type, const sim::Filler& filler = {},
                   const std::string& name = "an allocation");
    void free(void* pointer, bool isPinned, const std::string& how = {});
    /// Frees everything, and gives variables their first values again.
    void reset(const std::string& how);
    void registerHost(void* pointer, size_t bytes, cudaMemoryType type, const std::string& name);
    void unregisterHost(void* pointer);
    cudaMemoryType typeOf(const void* pointer);
    bool sharesHostMemory() const { return !types_.empty(); }
    /// Whether nothing else lies on the pages of the allocation that holds the address.
    bool ownsPagesAt(uint64_t address);
    /// To the end of its allocation; 0 where it is in none.
    uint64_t bytesFrom(const void* pointer);
    /// "byte 8 of the allocation from line 5", for an address in one.
    std::string describe(uint64_t address);

    /// Refuses a copy that is out of bounds or in the wrong direction, and gives the direction that it has.
    cudaMemcpyKind checkCopy(const Rows& to, const Rows& from, cudaMemcpyKind kind);
    /// Gives a finding where bytes that are undefined, or that nothing wrote, come back to the host.
    std::optional<sim::Finding> copy(const Rows& to, const Rows& from);
    void checkFill(const Rows& to);
    void fill(const Rows& to, int value, size_t valueBytes = 1);

    // For work that the host does in the GPU's place.
    /// Where the host finds the first byte. Refuses rows that are out of bounds, or that the GPU cannot reach.
    std::byte* reach(const Rows& rows, const std::string& role);
    bool isWritten(const Rows& rows);
    /// Their buffer gets a new version.
    void markWritten(const Rows& rows);

    /// Whether the address lies in an allocation.
    bool holds(uint64_t address);
    /// Notes a use of what those addresses point into. Gives its bytes, with all that was used since the last of it.
    uint64_t use(const std::vector<uint64_t>& addresses);

private:
    /// Null for the host's own memory.
    sim::Buffer* bufferOf(const Rows& rows, const std::string& role);
    bool isOnGpu(const Rows& rows);
    /// A sentence for a host address at which a pointer to the GPU's memory lies, and otherwise nothing.
    std::string adviceOnAmpersand(const void* pointer);

    sim::DeviceMemory memory_;
    std::deque<sim::Reservation> hostMemory_;
    std::map<uint64_t, cudaMemoryType> types_; ///< Of the host's memory that kernels can reach.
    std::set<uint64_t> allocated_; ///< What may be freed: not variables, nor memory that was only registered.
    std::vector<std::pair<uint64_t, uint64_t>> recent_; ///< Addresses and sizes. The last to be used is last.
    uint64_t capacity_;
    uint64_t used_ = 0;
    bool checks_;
};

} // namespace atlas::device
