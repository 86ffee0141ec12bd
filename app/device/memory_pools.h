#pragma once

#include "device/command.h"
#include "device/handles.h"

namespace atlas::device {

/// What a pool has given out, and what it would hold on a GPU. Here each allocation has fresh memory of its own.
struct MemoryPool {
    uint64_t used = 0;
    uint64_t mostUsed = 0;
    uint64_t reserved = 0;
    uint64_t mostReserved = 0;
    uint64_t releaseThreshold = 0;
    std::set<cudaMemPoolAttr> forbiddenReuses;

    /// Gives back what is not in use, but keeps that many bytes.
    void trim(uint64_t kept);
};

/// The memory of cudaMallocAsync, and that of graphs. Everything throws Refusal.
class MemoryPools {
public:
    explicit MemoryPools(Allocations& allocations) : allocations_(allocations) { reset(); }

    Handles<MemoryPool>& all() { return pools_; }
    MemoryPool& defaultPool() { return *default_; }
    MemoryPool& current() { return *current_; }
    void setCurrent(MemoryPool& pool) { current_ = &pool; }
    MemoryPool& ofGraphs() { return ofGraphs_; }
    /// What it has given out stays valid.
    void destroy(const void* handle);

    // `name` and `how` are for messages, as in Allocations.
    void* allocate(MemoryPool& pool, size_t bytes, const std::string& name);
    AllocateCommand allocateForGraph(size_t bytes, const std::string& name);
    /// When a graph's launch comes to it.
    void perform(const AllocateCommand& command);
    /// Frees any device memory, from a pool or not.
    void free(void* pointer, const std::string& how);
    /// The host has waited, which is when pools give back what they need not keep.
    void trimToThresholds();
    /// Before Allocations::reset.
    void reset();

private:
    struct Loan {
        MemoryPool* pool = nullptr; ///< Null once that is destroyed.
        size_t bytes = 0;
        std::shared_ptr<void> ofGraph;
    };

    void lend(void* pointer, Loan loan);

    Allocations& allocations_;
    Handles<MemoryPool> pools_{cudaErrorInvalidValue};
    MemoryPool* default_ = nullptr;
    MemoryPool* current_ = nullptr;
    MemoryPool ofGraphs_;
    std::set<void*> graphsHold_;
    std::map<void*, Loan> loans_;
};

} // namespace atlas::device
