#pragma once

#include "sim/kernel.h"

#include <vector>

namespace atlas::sim {

/// What one thread's cp.async writes of shared memory.
struct PendingOperation {
    uint32_t thread = 0;
    uint32_t instruction = 0;
    uint32_t firstWord = 0;
    uint32_t words = 0;
    uint64_t group = 0; ///< Counted from its thread's first.
};

/// The cp.async copies of one block that have begun, and that no thread has yet waited for.
///
///     pending.begin(copy);
///     pending.commit(thread);
///     pending.claimOn(word);          // The copy, whose bytes must be left alone.
///     pending.awaitGroups(thread, 0);
///
/// Data moves at once, which is one of the times at which it may. This only says what a GPU has not promised yet, so
/// it is kept only while checks are on. These copies are each thread's own; AsyncChecker has those of whole tiles.
class PendingOperations {
public:
    struct Claim {
        uint32_t instruction = 0;
        uint32_t thread = 0;
        bool isHeld = false;
    };

    void clear();
    bool empty() const { return count_ == 0; }
    /// False where none is pending near those bytes.
    bool mayClaim(uint64_t first, uint64_t end) const { return count_ > 0 && hasClaimsNear(first, end); }
    /// Null where none is pending on that word.
    const Claim* claimOn(uint64_t word) const;

    /// It joins its thread's open group.
    void begin(PendingOperation operation);
    void commit(uint32_t thread) { ++queueOf(thread).committed; }
    /// Ends all but the latest `allowed` groups, and gives their operations.
    std::vector<PendingOperation> awaitGroups(uint32_t thread, uint64_t allowed);
    /// The thread's copies now end with the mbarrier at that offset.
    void attach(uint32_t thread, uint64_t barrier);
    /// Some thread has seen a phase of it end.
    void awaitBarrier(uint64_t barrier);

private:
    struct Queue {
        std::vector<PendingOperation> operations;
        uint64_t committed = 0;
    };

    static constexpr uint64_t zoneWords = 32;

    bool hasClaimsNear(uint64_t first, uint64_t end) const;
    Queue& queueOf(uint32_t thread);
    void release(const PendingOperation& operation);

    std::vector<Queue> threads_;
    std::map<uint64_t, std::vector<PendingOperation>> byBarrier_;
    std::vector<Claim> claims_; ///< By word.
    std::vector<uint32_t> countsByZone_;
    size_t count_ = 0;
};

} // namespace atlas::sim
