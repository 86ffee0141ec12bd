#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

namespace atlas::sim {

/// Lets blocks run side by side although they add to the same memory. Each lists its atomics in place of doing them,
/// and the lists are done in the blocks' order. So even a sum of floats is what one host thread would have made it.
///
/// That is right only while nothing else in the launch uses that memory, which their footprints show.
class DeferredAtomics {
public:
    struct Update {
        void (*apply)(std::byte* place, uint64_t operands);
        std::byte* place;
        uint64_t operands;
    };
    using Updates = std::vector<Update>;

    /// For one block, and for all that wait for an earlier one.
    static constexpr size_t mostUpdates = 2'000'000;

    /// Takes a block's list, and leaves it empty. Host threads may share this. Throws std::bad_alloc past the limit.
    void handIn(uint64_t block, Updates& updates);

private:
    std::mutex mutex_;
    std::map<uint64_t, Updates> waiting_;
    size_t waitingUpdates_ = 0;
    uint64_t nextBlock_ = 0;
};

} // namespace atlas::sim
