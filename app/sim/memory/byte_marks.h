#pragma once

#include "sim/observer.h"

#include <unordered_map>

namespace atlas::sim {

struct ByteRange {
    uint64_t first = 0;
    uint64_t end = 0;

    bool operator==(const ByteRange&) const = default;
};

/// In order, and apart from each other.
using ByteRanges = std::vector<ByteRange>;

ByteRanges merged(std::vector<ByteRange> ranges);

/// The first address that is in both.
std::optional<uint64_t> firstOverlap(const ByteRanges& one, const ByteRanges& other);

/// A set of addresses, as a bit for each byte of the pages that have any.
class ByteMarks {
public:
    static constexpr uint64_t pageBytes = 1 << 12;
    using Page = std::array<uint64_t, pageBytes / 64>;

    void mark(uint64_t address, uint64_t bytes);
    /// With lane 0 at `first`.
    void markRuns(uint64_t first, const AddressPattern& pattern);
    void markLanes(const Access& access, LaneMask lanes);
    /// Adds the other's marks, and leaves it with none.
    void take(ByteMarks& other);
    /// Drops the pages whose every mark the other has too.
    void dropCoveredBy(const ByteMarks& other);
    size_t heldBytes() const { return pages_.size() * sizeof(Page); }

    /// By address / `pageBytes`.
    const std::unordered_map<uint64_t, Page>& pages() const { return pages_; }
    /// Whether some aligned 4-byte word has a mark in both. The other may be the larger by far.
    bool sharesWordWith(const ByteMarks& other) const;
    /// Of a very scattered set, only the first.
    ByteRanges ranges() const;

    std::vector<uint64_t> newPages; ///< Their numbers, until the owner clears this or they are taken.

private:
    Page& pageOf(uint64_t number);

    std::unordered_map<uint64_t, Page> pages_;
    std::array<std::pair<uint64_t, Page*>, 512> recent_{};
};

} // namespace atlas::sim
