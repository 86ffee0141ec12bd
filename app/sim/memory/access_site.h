#pragma once

#include "sim/memory/address_pattern.h"
#include "sim/memory/address_space.h"

namespace atlas::sim {

struct Counters;
class ByteMarks;
class MemoryChecker;

/// What one load or store of global, constant or shared memory did last time. The next nearly always has the same
/// pattern, in the same buffer or variable, and then needs no look at its lanes.
struct AccessSite {
    const AddressPattern* pattern = nullptr; ///< A kept one. Null where the last access was of another kind.
    AddressSpace::Region region;             ///< Its address is as the operation has it, which may be generic.
    ptx::Space space = ptx::Space::Global;
    Counters* counters = nullptr;    ///< Null where more than the counters must hear of its accesses.
    MemoryChecker* lister = nullptr; ///< Set where it must list them, too.
    ByteMarks* marks = nullptr;      ///< The same.
    uint64_t lastAddress = 0;
    bool isReadOnly = false; ///< The launch cannot write the region.
};

} // namespace atlas::sim
