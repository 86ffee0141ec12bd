#pragma once

#include "sim/checks/shared_shadow.h"
#include "sim/checks/word_checks.h"

namespace atlas::sim {

/// Finds races in shared and global memory, and tells UndefinedValues what is read and written. It reports through
/// Block::report.
///
/// Each 4-byte word has a shadow of three stamps: its last write and two of its reads. A new access is compared with
/// those, and HappensBefore says whether anything orders the two. So a race is found whether or not the order in which
/// the simulator ran the threads gave a wrong answer. This class follows the block's events, and passes each access to
/// the cheapest way that can deal with it: SharedShadow, `checkRuns`, or WordChecks.
///
/// It prefers a miss to a false alarm; docs/users/findings.md lists what is tolerated and what is missed. Also:
/// - It sees only the blocks of its own GridRunner, in one launch.
/// - A word keeps no more than those three stamps, so a race with an access whose stamp was replaced is missed.
/// - Once HappensBefore's clock has run out, only local memory is checked.
class MemoryChecker : public Observer {
public:
    explicit MemoryChecker(const Grid& grid);

    void blockStarted(const Block& block) override;
    void blockResumed(const Block& block) override;
    void barrierPassed(const Block& block) override;
    void lanesMet(const Warp& warp, LaneMask lanes, bool ordersMemory) override;
    void fenced(const Warp& warp, bool withinBlock) override;
    void copyArrived(const PendingOperation& copy) override;
    void accessed(const Warp& warp, const Access& access) override;
    void arrived(const Warp& warp, const Arrival& arrival) override;
    void passed(const Warp& warp, const Passage& passage) override;
    void accessedAsync(const Warp& warp, const AsyncAccess& access) override;
    bool followsPaths() const override { return false; }
    /// All that `accessed` does for most loads from shared memory, with lane 0 at `first`. False where it must be told.
    bool listLoad(const Warp& warp, uint32_t instruction, const AddressPattern& pattern, uint64_t first);
    void forget(const Block& block);
    Shadows& shadows() { return shadows_; }
    /// The instruction with which the block has long been reading one word that does not change, if it has.
    std::optional<uint32_t> spinOf(const Block& block) const;

private:
    struct Poll {
        uint64_t address = 0;
        uint32_t repeats = 0;
    };

    struct BlockState {
        HappensBefore::Knowledge knowledge;
        SharedShadow shared;
        uint32_t fencedWarps = 0;       ///< A bit for each whose next store, of any kind, is a signal.
        std::map<uint32_t, Poll> polls; ///< By instruction, since the block last changed global memory.
    };

    void check(const Warp& warp, const Access& access);
    void noteSignals(const Warp& warp, const Access& access, const Instruction& instruction);
    void checkPending(const Warp& warp, const Access& access, const Instruction& instruction) const;
    void noteSharedWrite(SharedShadow::Range range, bool isAtomic);
    void checkInShared(const Warp& warp, const Access& access, const Instruction& instruction);
    void checkInBuffers(const Warp& warp, const Access& access, const Instruction& instruction);

    const Grid& grid_;
    /// By instruction. Once its reads have had to be stamped after all, listing them is no gain.
    std::vector<uint8_t> isListable_;
    bool hasListeners_ = false; ///< Whether any instruction reads a signal.
    HappensBefore order_;
    Shadows shadows_;
    SpareLoads spareLoads_;
    WordChecks words_;
    std::map<const Block*, BlockState> blocks_;
    BlockState* current_ = nullptr;
};

} // namespace atlas::sim
