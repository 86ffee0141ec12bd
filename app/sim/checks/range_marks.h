#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace atlas::sim {

/// Which pieces of 16 bytes of a small memory have been marked.
class RangeMarks {
public:
    struct Range {
        uint64_t first = 0;
        uint64_t end = 0;
    };

    /// It then has none.
    void resize(uint64_t bytes) {
        bits_.assign(bytes / bytesInWord + 1, 0);
        isEmpty_ = true;
    }
    void clear() {
        if (!isEmpty_) {
            std::ranges::fill(bits_, 0);
            isEmpty_ = true;
        }
    }
    void mark(Range range) {
        isEmpty_ = false;
        forEachWord(range, [this](size_t word, uint64_t bits) { bits_[word] |= bits; });
    }
    bool meets(Range range) const {
        uint64_t found = 0;
        if (!isEmpty_) {
            forEachWord(range, [&](size_t word, uint64_t bits) { found |= bits_[word] & bits; });
        }
        return found != 0;
    }

private:
    static constexpr uint64_t pieceBytes = 16;
    static constexpr uint64_t bytesInWord = 64 * pieceBytes;

    template <typename Visit>
    static void forEachWord(Range range, Visit visit) {
        const uint64_t last = range.end - 1;
        uint64_t bits = UINT64_MAX << (range.first / pieceBytes % 64);
        for (size_t word = range.first / bytesInWord; word < last / bytesInWord; ++word) {
            visit(word, bits);
            bits = UINT64_MAX;
        }
        visit(last / bytesInWord, bits & (UINT64_MAX >> (63 - last / pieceBytes % 64)));
    }

    std::vector<uint64_t> bits_;
    bool isEmpty_ = true;
};

} // namespace atlas::sim
