#pragma once

#include "sim/checks/happens_before.h"
#include "support/limits.h"

#include <algorithm>

namespace atlas::sim {

inline constexpr uint64_t stampedBytes = 4; ///< Of a word.

/// One access to one 4-byte word. A time of 0 means none.
struct Stamp {
    static constexpr uint8_t allBytes = 0xF;

    uint64_t time : std::bit_width(HappensBefore::lastTime);
    uint64_t thread : 10;
    uint64_t bytes : 4; ///< A bit for each.
    uint64_t instruction : 20;

    /// For an access of that many bytes.
    static uint64_t bytesAt(uint64_t address, uint32_t count) {
        if (count >= stampedBytes) {
            return allBytes;
        }
        return ((1U << count) - 1) << (address % stampedBytes);
    }

    /// The same for the thread so many further on, which must be in the block.
    Stamp ofThreadAfter(uint64_t threads) const {
        return std::bit_cast<Stamp>(std::bit_cast<uint64_t>(*this) +
                                    threads * std::bit_cast<uint64_t>(Stamp{.thread = 1}));
    }

    bool operator==(const Stamp& other) const {
        return std::bit_cast<uint64_t>(*this) == std::bit_cast<uint64_t>(other);
    }
};

/// What neighbouring threads did to some of a sector's eight words, at one time and instruction.
struct SectorStamp {
    static constexpr uint64_t wordCount = 8;
    static constexpr uint64_t wordShift = 2;

    Stamp first;             ///< As byte 0 has it, or would have. Threads' numbers wrap.
    uint64_t words : 8;      ///< A bit for each that has a stamp.
    uint64_t shift : 24;     ///< A thread has 2 to the power of this many bytes.
    uint64_t expansion : 32; ///< For Stamps.

    Stamp ofByte(uint64_t byte) const {
        Stamp stamp = first;
        stamp.thread += byte >> shift;
        stamp.bytes <<= (byte >> shift << shift) % stampedBytes;
        return stamp;
    }
    bool isEmpty() const { return words == 0 && expansion == 0; }
    bool hasThreadsOf(const SectorStamp& other) const {
        return first.thread == other.first.thread && shift == other.shift;
    }
};

/// A stamp for each word of some memory. While a sector is used only by neighbouring threads together, one SectorStamp
/// stands for all its words, in half the sector's own size. Any other use expands it into eight stamps.
/// Once there is no room for that, a sector keeps only its latest use, which can hide a race but never invents one.
///
/// Sectors get their room a group at a time, when they are first used, so scattered use takes few of the host's pages.
/// It all lies in its owner's memory, which must start as zeros, and is touched only as far as it is needed.
class Stamps {
public:
    static size_t bytesFor(uint64_t sectors) {
        const uint64_t groups = groupsFor(sectors);
        return groups * (sizeof(Group) + 2 * sizeof(uint32_t)) + mostExpansionsFor(sectors) * sizeof(Expansion);
    }

    Stamps() = default;
    Stamps(std::byte* memory, uint64_t sectors)
        : directory_(reinterpret_cast<uint32_t*>(memory)), owners_(directory_ + groupsFor(sectors)),
          groups_(reinterpret_cast<Group*>(owners_ + groupsFor(sectors))),
          expansions_(reinterpret_cast<Expansion*>(groups_ + groupsFor(sectors))),
          mostExpansions_(mostExpansionsFor(sectors)) {}

    /// It means nothing else where it has an `expansion`.
    const SectorStamp& ofSector(uint64_t sector) const {
        return groups_[directory_[sector / groupSectors]][sector % groupSectors];
    }

    /// Where several threads have used the word's bytes, it may know only of the last.
    Stamp at(uint64_t word, uint64_t byte = stampedBytes - 1) const {
        const SectorStamp& sector = ofSector(word / wordCount);
        if (sector.expansion != 0) {
            return expansions_[sector.expansion - 1][word % wordCount];
        }
        const bool isStamped = (sector.words >> (word % wordCount) & 1) != 0;
        return isStamped ? sector.ofByte(word % wordCount * stampedBytes + byte) : Stamp();
    }

    void set(uint64_t word, Stamp stamp) {
        if (const uint32_t expansion = ofSector(word / wordCount).expansion; expansion != 0) {
            expansions_[expansion - 1][word % wordCount] = stamp;
            return;
        }
        stamp.thread -= word % wordCount;
        setWords(word / wordCount, {stamp, 1U << (word % wordCount), SectorStamp::wordShift, 0});
    }

    [[gnu::always_inline]] void setWords(uint64_t number, SectorStamp later) {
        uint32_t& group = directory_[number / groupSectors];
        if (group == 0) {
            group = ++groupsUsed_;
            owners_[group] = number / groupSectors;
        }
        SectorStamp& sector = groups_[group][number % groupSectors];
        if (sector.expansion == 0 && (sector.words & ~later.words) == 0) {
            sector = later;
        } else {
            mixInto(sector, later);
        }
    }

    void clear() {
        for (; groupsUsed_ > 0; --groupsUsed_) {
            directory_[owners_[groupsUsed_]] = 0;
            groups_[groupsUsed_] = {};
        }
        expanded_ = 0;
    }

    /// What `clear` would make room for.
    size_t heldBytes() const { return groupsUsed_ * sizeof(Group) + expanded_ * sizeof(Expansion); }
    /// The most that it may take beside that, now that it is in use.
    size_t directoryBytes() const { return groupsUsed_ > 0 ? (owners_ - directory_) * sizeof(uint32_t) : 0; }

private:
    static constexpr uint64_t wordCount = SectorStamp::wordCount;
    static constexpr uint64_t groupSectors = 32;
    using Expansion = std::array<Stamp, wordCount>;
    using Group = std::array<SectorStamp, groupSectors>;

    /// With group 0, which stays empty and stands for all that are unused.
    static uint64_t groupsFor(uint64_t sectors) { return sectors / groupSectors + 2; }

    /// For a large buffer, a twelfth of its size.
    static uint64_t mostExpansionsFor(uint64_t sectors) {
        constexpr uint64_t sectorsForEach = 24;
        return std::min(sectors,
                        std::max(sectors / sectorsForEach, limits::exactlyCheckedBytes / hardware::sectorBytes));
    }

    static void spread(SectorStamp sector, Expansion& stamps) {
        forEachLane(sector.words, [&](int word) { stamps[word] = sector.ofByte((word + 1) * stampedBytes - 1); });
    }

    /// For a sector that keeps some of its stamps.
    [[gnu::noinline]] void mixInto(SectorStamp& sector, SectorStamp later) {
        const bool isWhole = sector.expansion == 0;
        if (isWhole && sector.first == later.first && sector.shift == later.shift) {
            sector.words |= later.words;
        } else if (isWhole && expanded_ == mostExpansions_) {
            sector = later;
        } else {
            if (isWhole) {
                expansions_[expanded_] = {};
                spread(sector, expansions_[expanded_]);
                sector.expansion = ++expanded_;
            }
            spread(later, expansions_[sector.expansion - 1]);
        }
    }

    uint32_t* directory_ = nullptr; ///< For each group of sectors, its number among `groups_`.
    uint32_t* owners_ = nullptr;    ///< The other way.
    Group* groups_ = nullptr;
    Expansion* expansions_ = nullptr;
    uint64_t mostExpansions_ = 0;
    uint32_t groupsUsed_ = 0;
    uint32_t expanded_ = 0;
};

/// The last write and two of the reads of each word of a buffer. They lie apart, so that
/// memory which is only read, or only written, pays for one.
struct Shadow {
    static size_t bytesFor(uint64_t bytes) { return 3 * Stamps::bytesFor(sectorsIn(bytes)); }
    static uint64_t sectorsIn(uint64_t bytes) { return bytes / hardware::sectorBytes + 1; }

    Shadow() = default;
    Shadow(std::byte* memory, uint64_t firstAddress, uint64_t size, uint8_t* writtenBits)
        : writes(memory, sectorsIn(size)), reads(memory + bytesFor(size) / 3, sectorsIn(size)),
          otherReads(memory + bytesFor(size) / 3 * 2, sectorsIn(size)), written(writtenBits), address(firstAddress),
          bytes(size) {}

    void clear() {
        writes.clear();
        reads.clear();
        otherReads.clear();
    }

    size_t heldBytes() const { return writes.heldBytes() + reads.heldBytes() + otherReads.heldBytes(); }
    uint64_t wordAt(uint64_t ofByte) const { return (ofByte - address) / stampedBytes; }

    Stamps writes;
    Stamps reads;
    Stamps otherReads;
    uint8_t* written = nullptr; ///< As Buffer::writtenBits has it.
    uint64_t address = 0;
    uint64_t bytes = 0;
};

} // namespace atlas::sim
