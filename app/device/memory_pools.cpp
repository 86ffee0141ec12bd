#include "device/memory_pools.h"

namespace atlas::device {
namespace {

/// A pool grows and shrinks in these steps, as on an H100.
uint64_t inWholeChunks(uint64_t bytes) {
    constexpr uint64_t chunkBytes = 32 << 20;
    return (bytes + chunkBytes - 1) / chunkBytes * chunkBytes;
}

} // namespace

void MemoryPool::trim(uint64_t kept) {
    if (kept < reserved) {
        reserved = inWholeChunks(std::max(kept, used));
    }
}

void MemoryPools::destroy(const void* handle) {
    require(handle != default_);
    pools_.destroy(handle);
    if (handle == current_) {
        current_ = default_;
    }
    for (auto& [pointer, loan] : loans_) {
        if (loan.pool == handle) {
            loan.pool = nullptr;
        }
    }
}

void MemoryPools::lend(void* pointer, Loan loan) {
    MemoryPool& pool = *loan.pool;
    const size_t bytes = loan.bytes;
    if (!pointer || !loans_.emplace(pointer, std::move(loan)).second) {
        return;
    }
    pool.used += bytes;
    pool.mostUsed = std::max(pool.mostUsed, pool.used);
    pool.reserved = std::max(pool.reserved, inWholeChunks(pool.used));
    pool.mostReserved = std::max(pool.mostReserved, pool.reserved);
}

void* MemoryPools::allocate(MemoryPool& pool, size_t bytes, const std::string& name) {
    void* const pointer = allocations_.allocate(bytes, cudaMemoryTypeDevice, {}, name);
    lend(pointer, {&pool, bytes});
    return pointer;
}

AllocateCommand MemoryPools::allocateForGraph(size_t bytes, const std::string& name) {
    void* const pointer = allocations_.allocate(bytes, cudaMemoryTypeDevice, {}, name);
    graphsHold_.insert(pointer);
    const auto release = [this](void* held) {
        graphsHold_.erase(held);
        allocations_.free(held, false, "with its graph");
    };
    return {{pointer, release}, bytes};
}

void MemoryPools::perform(const AllocateCommand& command) {
    lend(command.memory.get(), {&ofGraphs_, command.bytes, command.memory});
}

void MemoryPools::free(void* pointer, const std::string& how) {
    const auto loan = loans_.extract(pointer);
    if (loan && loan.mapped().pool) {
        loan.mapped().pool->used -= loan.mapped().bytes;
    }
    if (loan && loan.mapped().ofGraph) {
        return;
    }
    if (graphsHold_.contains(pointer)) {
        throw Refusal(cudaErrorInvalidValue, sim::FindingKind::UseAfterFree,
                      "this frees a graph's allocation, which no launch has made since it was last freed.");
    }
    allocations_.free(pointer, false, how);
}

void MemoryPools::trimToThresholds() {
    for (const auto& pool : pools_.all()) {
        pool->trim(pool->releaseThreshold);
    }
}

void MemoryPools::reset() {
    loans_.clear();
    pools_.clear();
    default_ = &pools_.add({});
    current_ = default_;
    ofGraphs_ = {};
}

} // namespace atlas::device
