#include "sim/memory/byte_marks.h"

#include "sim/memory/device_memory.h"

#include <algorithm>
#include <ranges>

namespace atlas::sim {

ByteRanges merged(std::vector<ByteRange> ranges) {
    std::ranges::sort(ranges, {}, &ByteRange::first);
    ByteRanges all;
    for (const ByteRange& range : ranges) {
        if (!all.empty() && range.first <= all.back().end) {
            all.back().end = std::max(all.back().end, range.end);
        } else if (range.first < range.end) {
            all.push_back(range);
        }
    }
    return all;
}

std::optional<uint64_t> firstOverlap(const ByteRanges& one, const ByteRanges& other) {
    if (one.size() > other.size()) {
        return firstOverlap(other, one);
    }
    for (const ByteRange& range : one) {
        const auto found = std::ranges::upper_bound(other, range.first, {}, &ByteRange::end);
        if (found != other.end() && found->first < range.end) {
            return std::max(range.first, found->first);
        }
    }
    return std::nullopt;
}

inline ByteMarks::Page& ByteMarks::pageOf(uint64_t number) {
    constexpr uint64_t pagesApart = Buffer::spacing / pageBytes;
    constexpr uint64_t shiftOfEachBuffer = 83;
    auto& [known, page] = recent_[(number + number / pagesApart * shiftOfEachBuffer) % recent_.size()];
    if (!page || known != number) {
        known = number;
        const auto [entry, isNew] = pages_.try_emplace(number);
        page = &entry->second;
        if (isNew) {
            newPages.push_back(number);
        }
    }
    return *page;
}

void ByteMarks::mark(uint64_t address, uint64_t bytes) {
    for (const uint64_t end = address + bytes; address < end;) {
        Page& page = pageOf(address / pageBytes);
        const uint64_t first = address % pageBytes;
        const uint64_t last = std::min(first + (end - address), pageBytes) - 1;
        uint64_t bits = UINT64_MAX << (first % 64);
        for (uint64_t word = first / 64; word < last / 64; ++word) {
            page[word] |= bits;
            bits = UINT64_MAX;
        }
        page[last / 64] |= bits & (UINT64_MAX >> (63 - last % 64));
        address += last + 1 - first;
    }
}

void ByteMarks::markLanes(const Access& access, LaneMask lanes) {
    if (lanes != access.lanes) {
        const LaneMask follows = access.pattern->follows & lanes & lanes << 1;
        forEachLane(lanes & ~follows, [&](int lane) {
            mark(access.addresses[lane], uint64_t{access.bytes} * (1 + std::countr_one(follows >> lane >> 1)));
        });
        return;
    }
    markRuns(access.addresses[0], *access.pattern);
}

[[gnu::flatten, gnu::noinline]] void ByteMarks::markRuns(uint64_t first, const AddressPattern& pattern) {
    pattern.forEachRun(pattern.distinctRuns,
                       [&](int lane, uint64_t count) { mark(first + pattern.offsets[lane], pattern.bytes * count); });
}

ByteRanges ByteMarks::ranges() const {
    constexpr size_t mostRanges = 20'000;
    std::vector<uint64_t> numbers;
    std::ranges::copy(std::views::keys(pages_), std::back_inserter(numbers));
    std::ranges::sort(numbers);
    ByteRanges all;
    for (const uint64_t number : numbers) {
        const Page& page = pages_.at(number);
        for (size_t word = 0; word < page.size() && all.size() < mostRanges; ++word) {
            const uint64_t start = number * pageBytes + word * 64;
            for (uint64_t bits = page[word]; bits != 0;) {
                const int first = std::countr_zero(bits);
                const int end = first + std::countr_one(bits >> first);
                if (all.empty() || all.back().end != start + first) {
                    all.push_back({start + first});
                }
                all.back().end = start + end;
                bits = end == 64 ? 0 : bits >> end << end;
            }
        }
    }
    return all;
}

void ByteMarks::take(ByteMarks& other) {
    if (other.pages_.empty()) {
        return;
    }
    pages_.merge(other.pages_);
    for (const auto& [number, page] : other.pages_) {
        Page& own = pages_.at(number);
        std::ranges::transform(own, page, own.begin(), std::bit_or());
    }
    other = {};
}

void ByteMarks::dropCoveredBy(const ByteMarks& other) {
    std::erase_if(pages_, [&](const auto& entry) {
        const auto theirs = other.pages_.find(entry.first);
        const auto isCovered = [](uint64_t own, uint64_t cover) { return (own & ~cover) == 0; };
        return theirs != other.pages_.end() && std::ranges::equal(entry.second, theirs->second, isCovered);
    });
    recent_ = {};
}

bool ByteMarks::sharesWordWith(const ByteMarks& other) const {
    const auto markedWords = [](uint64_t bits) {
        constexpr uint64_t firstOfEachWord = 0x1111'1111'1111'1111;
        return (bits | bits >> 1 | bits >> 2 | bits >> 3) & firstOfEachWord;
    };
    for (const auto& [number, page] : pages_) {
        const auto theirs = other.pages_.find(number);
        if (theirs == other.pages_.end()) {
            continue;
        }
        uint64_t shared = 0;
        for (size_t at = 0; at < page.size(); ++at) {
            shared |= markedWords(page[at]) & markedWords(theirs->second[at]);
        }
        if (shared != 0) {
            return true;
        }
    }
    return false;
}

} // namespace atlas::sim
