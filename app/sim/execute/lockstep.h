#pragma once

#include "sim/execute/warp.h"

namespace atlas::sim {

/// Runs a few warps that are at the same basic block together: each operation for all of them, and then the next.
///
/// Neighbouring warps load the same or neighbouring bytes at the same step of a loop. A warp that goes through the
/// whole loop alone has pushed those out of the host's caches before the next warp comes for them.
///
/// It runs only what nothing can observe the order of: arithmetic, branches, and repeats of loads from memory that the
/// launch cannot write. At anything else a warp drops out, and goes on in its own turn. So results and findings are
/// those of warps that run one after another.
class Lockstep {
public:
    static constexpr size_t mostWarps = 8; ///< The registers of more would crowd the host's L1.

    /// Whether the first of them is where that may be worthwhile.
    static bool suits(std::span<Warp> warps) { return warps.size() > 1 && startOf(warps.front()); }
    explicit Lockstep(std::span<Warp> warps);

    void run();

private:
    struct Member {
        Warp* warp;
        Path path;
    };

    /// Null unless the warp has one path, which is at a basic block that suits.
    static const BasicBlock* startOf(const Warp& warp) {
        if (warp.ready_.size() != 1 || warp.polls_ > 0 || warp.isPolling()) {
            return nullptr;
        }
        const BasicBlock& code = warp.blocks_[warp.ready_.earliest().basicBlock];
        return code.suitsLockstep ? &code : nullptr;
    }

    std::span<Member> members() { return {members_.data(), count_}; }
    void runOperation(const Operation& operation, uint32_t operationsDone);
    void endBasicBlock(const BasicBlock& code);
    /// Those that `leaves` chooses go back to their own turns.
    template <typename Leaves>
    void dropOut(Leaves leaves);

    Block& block_;
    const OptimisedCode& code_;
    std::array<Member, mostWarps> members_;
    size_t count_ = 0;
};

} // namespace atlas::sim
