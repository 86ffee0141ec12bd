#pragma once

#include "runtime/refusal.h"
#include "sim/device_memory.h"
#include "sim/finding.h"

#include <deque>
#include <optional>
#include <set>

namespace atlas::runtime {

/// Rows of bytes at a pointer of either side. A plain range is one row.
struct Rows {
    const void* start = nullptr;
    size_t pitch = 0;
    size_t width = 0;
    size_t height = 1;

    uint64_t address() const { return reinterpret_cast<uint64_t>(start); }
    double span() const {
        return height == 0 || width == 0
                   ? 0
                   : static_cast<double>(pitch) * static_cast<double>(height - 1) + static_cast<double>(width);
    }
};

/// A program's memory on the simulated GPU, and the host's memory that the GPU may reach. Everything throws Refusal.
class Allocations {
public:
    Allocations(uint64_t capacity, bool checks) : capacity_(capacity), checks_(checks) {}

    sim::DeviceMemory& memory() { return memory_; }
    uint64_t capacity() const { return capacity_; }
    uint64_t freeBytes() const { return capacity_ - used_; }

    void* allocate(size_t bytes, cudaMemoryType type);
    void free(void* pointer, bool isPinned);
    void registerHost(void* pointer, size_t bytes, cudaMemoryType type);
    void unregisterHost(void* pointer);
    cudaMemoryType typeOf(const void* pointer);

    /// Refuses a copy that is out of bounds or in the wrong direction, and gives the direction that it has.
    cudaMemcpyKind checkCopy(const Rows& to, const Rows& from, cudaMemcpyKind kind);
    /// Gives a warning where bytes that nothing wrote come back to the host.
    std::optional<sim::Finding> copy(const Rows& to, const Rows& from);
    /// Notes a use of what those addresses point into. Gives its bytes, with all that was used since the last of it.
    uint64_t use(const std::vector<uint64_t>& addresses);
    void checkFill(const Rows& to);
    void fill(const Rows& to, int value);

private:
    /// Null for the host's own memory.
    sim::Buffer* bufferOf(const Rows& rows, const std::string& role);

    sim::DeviceMemory memory_;
    std::deque<sim::Reservation> hostMemory_;
    std::map<uint64_t, cudaMemoryType> types_; ///< Of the host's memory that kernels can reach.
    std::set<uint64_t> allocated_; ///< What may be freed: not variables, nor memory that was only registered.
    std::vector<std::pair<uint64_t, uint64_t>> recent_; ///< Addresses and sizes. The last to be used is last.
    uint64_t capacity_;
    uint64_t used_ = 0;
    uint64_t count_ = 0;
    bool checks_;
};

} // namespace atlas::runtime
