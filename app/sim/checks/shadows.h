#pragma once

#include "sim/checks/stamps.h"
#include "sim/execute/block.h"

namespace atlas::sim {

/// Whether some of those lanes read a word, or a part of one, that nothing has written. `bits` are as
/// Buffer::writtenBits has them, and `first` is where lane 0 is among their bytes.
bool readsUnwritten(const uint8_t* bits, uint64_t first, const AddressPattern& pattern, LaneMask lanes = allLanes);

/// Finds the Shadow of an address in global memory. A buffer gets one when it is first used.
class Shadows {
public:
    explicit Shadows(const Grid& grid) : grid_(grid) {}
    Shadows(const Shadows&) = delete;
    Shadows& operator=(const Shadows&) = delete;
    ~Shadows();

    Shadow& of(const Access& access, uint64_t address) {
        Shadow*& recent = recent_[access.instruction % recent_.size()];
        if (!recent || address - recent->address >= recent->bytes) {
            recent = &ofBuffer(address);
        }
        return *recent;
    }

    /// Null where they are in several buffers.
    Shadow* ofAllLanes(const Access& access) {
        Shadow& shadow = of(access, access.lowestAddress());
        return access.lowestAddress() - shadow.address + access.pattern->spannedBytes <= shadow.bytes ? &shadow
                                                                                                      : nullptr;
    }

    /// Whether some lane reads a word, or a part of one, that nothing has written.
    bool readsUnwritten(const Access& access);

    // As Stamps has them.
    void clear();
    size_t heldBytes() const { return sumOf(&Stamps::heldBytes); }
    size_t directoryBytes() const { return sumOf(&Stamps::directoryBytes); }

private:
    struct OfBuffer {
        ScratchMemory::Piece stamps;
        Shadow shadow;
        uint64_t slackBytes = 0; ///< About what its pages hold beyond its stamps.

        void noteTouched() { stamps.touchedBytes = std::max(stamps.touchedBytes, shadow.heldBytes() + slackBytes); }
    };

    Shadow& ofBuffer(uint64_t address);
    size_t sumOf(size_t (Stamps::*bytes)() const) const;

    const Grid& grid_;
    std::map<uint64_t, OfBuffer> buffers_;
    std::array<Shadow*, 128> recent_{}; ///< By the low bits of an instruction's number.
};

} // namespace atlas::sim
