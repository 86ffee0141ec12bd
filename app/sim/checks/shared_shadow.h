#pragma once

#include "sim/checks/range_marks.h"
#include "sim/checks/stamps.h"
#include "sim/observer.h"

namespace atlas::sim {

/// The last write and two of the reads of each word of a block's shared memory. Only those since its last barrier
/// count, since nothing earlier can race.
///
/// Between two barriers a tile is usually only read. Such reads are merely listed, and get their stamps only if a write
/// comes among them after all. To tell that quickly the memory is cut into 64 parts, and a mask has a bit for each.
class SharedShadow {
public:
    using Range = RangeMarks::Range;

    struct Read {
        const AddressPattern* pattern;
        uint32_t offset; ///< Of lane 0, as is the next.
        uint32_t thread;
        HappensBefore::Time time;
        uint32_t instruction;
    };

    /// As Stamps, but with one for every word.
    struct WordStamps {
        std::vector<Stamp> all;
        HappensBefore::Time since = 0;

        Stamp at(uint64_t word, uint64_t = 0) const { return all[word].time >= since ? all[word] : Stamp(); }
        void set(uint64_t word, Stamp stamp) { all[word] = stamp; }
    };

    /// For the next block, which must have as much memory as the last.
    void start(uint64_t bytes, uint8_t* writtenBits, HappensBefore::Time now);
    void passBarrier(HappensBefore::Time now);

    static uint64_t wordAt(uint64_t address) { return address % sharedSpacing / stampedBytes; }
    /// What holds an access with lane 0 at `first`: all of the memory, where it is in several variables.
    Range rangeOf(uint64_t first, const AddressPattern& pattern) const {
        const uint64_t lowest = (first + pattern.lowestOffset) % sharedSpacing;
        return isInOneVariable(pattern) ? Range{lowest, lowest + pattern.spannedBytes} : Range{0, bytes_};
    }

    /// For a read with a kept pattern. False where it must be stamped and checked now.
    bool list(const Read& read, Range range) {
        constexpr size_t mostListed = 1 << 16;
        const uint64_t parts = partsOf(range);
        const bool mayWait = isInOneVariable(*read.pattern) && listed_.size() < mostListed &&
                             ((parts & writtenParts_) == 0 || !writtenPieces_.meets(range)) &&
                             !readsUnwritten(read.offset, *read.pattern);
        if (mayWait) {
            listed_.push_back(read);
            listedParts_ |= parts;
        }
        return mayWait;
    }
    /// Before it is stamped. Gives the instructions whose listed reads have had to be stamped first.
    std::vector<uint32_t> noteWrite(Range range, bool isAtomic);
    /// The same for a read that is not listed.
    void noteRead(Range range) { readPieces_.mark(range); }

    /// Stamps the lanes of a plain access or of an atomic, until it comes to one for which there may be something to
    /// report. Gives that one and the rest. `first` is lane 0's stamp.
    LaneMask stampUncontested(const Access& access, Stamp first);

    /// As `sim::readsUnwritten`.
    bool readsUnwritten(uint64_t first, const AddressPattern& pattern) {
        const uint64_t parts = partsOf(rangeOf(first, pattern));
        return (parts & ~definedParts_) != 0 && findUnwritten(first, pattern, parts);
    }
    /// Some of it may no longer count as written.
    void forgetDefined() {
        surveyedParts_ = 0;
        definedParts_ = 0;
    }

    WordStamps writes;
    WordStamps reads;
    WordStamps otherReads;
    uint8_t* written = nullptr; ///< As Buffer::writtenBits has it.

private:
    static bool isInOneVariable(const AddressPattern& pattern) { return pattern.spannedBytes < sharedSpacing / 2; }
    uint64_t partsOf(Range range) const {
        return (UINT64_MAX << (range.first >> partBits_)) & (UINT64_MAX >> (63 - ((range.end - 1) >> partBits_)));
    }
    bool findUnwritten(uint64_t first, const AddressPattern& pattern, uint64_t parts);
    void stampListedReads();
    template <int Words>
    LaneMask stampLoads(const Access& access, Stamp first);
    template <int Words>
    LaneMask stampStores(const Access& access, Stamp first);
    LaneMask stampAtomics(const Access& access, Stamp first);

    uint64_t bytes_ = 0;
    int partBits_ = 0;
    std::vector<Read> listed_;
    uint64_t listedParts_ = 0;
    RangeMarks listedPieces_;
    size_t markedReads_ = 0; ///< The first of those listed, which are all that `listedPieces_` has so far.
    RangeMarks readPieces_;  ///< Of those with stamps.
    uint64_t writtenParts_ = 0;
    RangeMarks writtenPieces_;
    RangeMarks storedPieces_; ///< The same without atomics.
    bool wasWritten_ = false; ///< Whether the latest write's range was, before it.
    uint64_t surveyedParts_ = 0;
    uint64_t definedParts_ = 0; ///< Those of them whose every byte has been written.
};

} // namespace atlas::sim
