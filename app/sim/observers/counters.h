#pragma once

#include "sim/observer.h"

namespace atlas::sim {

/// Counts of PTX instructions and of what they asked of memory. docs/users/results.md defines them.
struct Counters {
    uint64_t warpInstructions = 0;
    uint64_t threadInstructions = 0;
    uint64_t branches = 0;
    uint64_t divergentBranches = 0;
    uint64_t flops = 0;
    uint64_t globalLoadRequests = 0;
    uint64_t globalLoadSectors = 0;
    uint64_t globalStoreRequests = 0;
    uint64_t globalStoreSectors = 0;
    uint64_t sharedLoadRequests = 0;
    uint64_t sharedLoadWavefronts = 0;
    uint64_t sharedStoreRequests = 0;
    uint64_t sharedStoreWavefronts = 0;
    uint64_t globalLoadBytes = 0;
    uint64_t globalStoreBytes = 0;
    uint64_t globalAtomicRequests = 0;
    uint64_t globalAtomicSectors = 0;
    uint64_t sharedLoadConflicts = 0;
    uint64_t sharedStoreConflicts = 0;
    uint64_t sharedBytes = 0;
    uint64_t sharedAtomicRequests = 0;
    uint64_t sharedAtomicWavefronts = 0;
    uint64_t localRequests = 0;
    uint64_t constantRequests = 0;
    uint64_t constantAddresses = 0;
    uint64_t bulkLoadBytes = 0;
    uint64_t bulkStoreBytes = 0;
    uint64_t remoteSharedRequests = 0;
    uint64_t productSharedBytes = 0;

    /// Adds `factor` times the other.
    void add(const Counters& other, double factor = 1);
};

struct CounterName {
    const char* name;
    uint64_t Counters::* member;
};

inline constexpr auto counterNames = std::to_array<CounterName>({
    {"warp_instructions", &Counters::warpInstructions},
    {"thread_instructions", &Counters::threadInstructions},
    {"branches", &Counters::branches},
    {"divergent_branches", &Counters::divergentBranches},
    {"flops", &Counters::flops},
    {"global_load_requests", &Counters::globalLoadRequests},
    {"global_load_sectors", &Counters::globalLoadSectors},
    {"global_store_requests", &Counters::globalStoreRequests},
    {"global_store_sectors", &Counters::globalStoreSectors},
    {"shared_load_requests", &Counters::sharedLoadRequests},
    {"shared_load_wavefronts", &Counters::sharedLoadWavefronts},
    {"shared_store_requests", &Counters::sharedStoreRequests},
    {"shared_store_wavefronts", &Counters::sharedStoreWavefronts},
    {"global_load_bytes", &Counters::globalLoadBytes},
    {"global_store_bytes", &Counters::globalStoreBytes},
    {"global_atomic_requests", &Counters::globalAtomicRequests},
    {"global_atomic_sectors", &Counters::globalAtomicSectors},
    {"shared_load_conflicts", &Counters::sharedLoadConflicts},
    {"shared_store_conflicts", &Counters::sharedStoreConflicts},
    {"shared_bytes", &Counters::sharedBytes},
    {"shared_atomic_requests", &Counters::sharedAtomicRequests},
    {"shared_atomic_wavefronts", &Counters::sharedAtomicWavefronts},
    {"local_requests", &Counters::localRequests},
    {"constant_requests", &Counters::constantRequests},
    {"constant_addresses", &Counters::constantAddresses},
    {"bulk_load_bytes", &Counters::bulkLoadBytes},
    {"bulk_store_bytes", &Counters::bulkStoreBytes},
    {"remote_shared_requests", &Counters::remoteSharedRequests},
    {"product_shared_bytes", &Counters::productSharedBytes},
});

using CountersByLine = std::map<std::pair<std::string, int>, Counters>;

/// Counts a load or a store of global, constant or shared memory, with lane 0 at `first`. False, and nothing is
/// counted, where its pattern does not know yet what that costs.
inline bool countByPattern(Counters& counters, bool loads, ptx::Space space, const AddressPattern& pattern,
                           uint64_t first) {
    if (space == ptx::Space::Global) {
        const uint32_t sectors = pattern.costs.sectors[first % hardware::sectorBytes];
        if (sectors == 0) {
            return false;
        }
        ++(loads ? counters.globalLoadRequests : counters.globalStoreRequests);
        (loads ? counters.globalLoadSectors : counters.globalStoreSectors) += sectors;
        (loads ? counters.globalLoadBytes : counters.globalStoreBytes) += pattern.movedBytes;
        return true;
    }
    if (space == ptx::Space::Const) {
        counters.constantRequests += pattern.costs.addresses != 0 ? 1 : 0;
        counters.constantAddresses += pattern.costs.addresses;
        return pattern.costs.addresses != 0;
    }
    const uint32_t wavefronts = pattern.costs.wavefronts[loads][first % 4];
    if (wavefronts == 0) {
        return false;
    }
    const uint32_t conflicts = wavefronts - pattern.costs.idealWavefronts[loads];
    ++(loads ? counters.sharedLoadRequests : counters.sharedStoreRequests);
    (loads ? counters.sharedLoadWavefronts : counters.sharedStoreWavefronts) += wavefronts;
    (loads ? counters.sharedLoadConflicts : counters.sharedStoreConflicts) += conflicts;
    counters.sharedBytes += pattern.movedBytes;
    return true;
}

/// Keeps the Counters of every instruction. It sees every block of every launch, so it must be cheap. Warps call it
/// directly, and not as an Observer. It counts visits to basic blocks, and `addTo` works out from those what each
/// instruction did.
class InstructionCounters {
public:
    struct Visits {
        uint64_t warps = 0;
        uint64_t threads = 0;
        uint64_t divergent = 0;
    };

    explicit InstructionCounters(const Kernel& kernel);

    /// By basic block. They stay where they are, as do the next.
    Visits* visits() { return visits_.data(); }
    Counters& of(uint32_t instruction) { return instructions_[instruction]; }

    void accessed(const Access& access);
    void multiplied(const ProductWork& work);
    /// The lanes that a guard kept from doing an instruction's arithmetic.
    void satOut(uint32_t instruction, LaneMask lanes);

    /// Adds `factor` times what each instruction did to its source line.
    void addTo(CountersByLine& lines, double factor) const;

private:
    const Kernel& kernel_;
    std::vector<Visits> visits_;         ///< By basic block.
    std::vector<Counters> instructions_; ///< What the visits do not tell.
    std::vector<uint64_t> lanesSatOut_;
};

} // namespace atlas::sim
