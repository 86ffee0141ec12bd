#include "sim/checks/shared_shadow.h"

#include "sim/checks/shadows.h"

#include <cstring>

namespace atlas::sim {
namespace {

/// Whether it is another thread's than `own`, and since that time.
bool isRival(Stamp earlier, Stamp own, uint64_t since) {
    return (earlier.time >= since) & (earlier.thread != own.thread);
}

/// Calls `use` with the number of words that a lane of the access covers, as a constant.
template <typename Use>
LaneMask withWordCount(const Access& access, Use use) {
    switch (access.bytes / stampedBytes) {
    case 1:
        return use(std::integral_constant<int, 1>());
    case 2:
        return use(std::integral_constant<int, 2>());
    case 4:
        return use(std::integral_constant<int, 4>());
    default:
        return access.lanes;
    }
}

} // namespace

void SharedShadow::start(uint64_t bytes, uint8_t* writtenBits, HappensBefore::Time now) {
    if (writes.all.empty()) {
        bytes_ = bytes;
        partBits_ = static_cast<int>(std::bit_width(std::max<uint64_t>(bytes / 64, hardware::sectorBytes - 1)));
        for (WordStamps* const stamps : {&writes, &reads, &otherReads}) {
            stamps->all.resize(bytes / stampedBytes + 1);
        }
        for (RangeMarks* const marks : {&listedPieces_, &readPieces_, &writtenPieces_, &storedPieces_}) {
            marks->resize(bytes);
        }
    }
    written = writtenBits;
    forgetDefined();
    passBarrier(now);
}

void SharedShadow::passBarrier(HappensBefore::Time now) {
    for (WordStamps* const stamps : {&writes, &reads, &otherReads}) {
        stamps->since = now;
    }
    for (RangeMarks* const marks : {&listedPieces_, &readPieces_, &writtenPieces_, &storedPieces_}) {
        marks->clear();
    }
    surveyedParts_ = definedParts_;
    writtenParts_ = 0;
    listedParts_ = 0;
    markedReads_ = 0;
    listed_.clear();
}

std::vector<uint32_t> SharedShadow::noteWrite(Range range, bool isAtomic) {
    const uint64_t parts = partsOf(range);
    wasWritten_ = writtenPieces_.meets(range);
    writtenParts_ |= parts;
    writtenPieces_.mark(range);
    if (!isAtomic) {
        storedPieces_.mark(range);
    }
    if ((parts & listedParts_) == 0) {
        return {};
    }
    for (; markedReads_ < listed_.size(); ++markedReads_) {
        listedPieces_.mark(rangeOf(listed_[markedReads_].offset, *listed_[markedReads_].pattern));
    }
    std::vector<uint32_t> instructions;
    if (listedPieces_.meets(range)) {
        for (const Read& read : listed_) {
            instructions.push_back(read.instruction);
        }
        stampListedReads();
    }
    return instructions;
}

void SharedShadow::stampListedReads() {
    for (const Read& read : listed_) {
        const AddressPattern& pattern = *read.pattern;
        readPieces_.mark(rangeOf(read.offset, pattern));
        forEachLane(pattern.withoutInnerRepeats(), [&](int lane) {
            const uint64_t offset = read.offset + pattern.offsets[lane];
            const Stamp stamp{.time = read.time,
                              .thread = read.thread + lane,
                              .bytes = Stamp::bytesAt(offset, pattern.bytes),
                              .instruction = read.instruction};
            for (uint64_t word = offset / stampedBytes; word * stampedBytes < offset + pattern.bytes; ++word) {
                const Stamp kept = reads.at(word);
                const bool replaces = kept.time == 0 || kept.thread == stamp.thread;
                (replaces ? reads : otherReads).set(word, stamp);
            }
        });
    }
    listedParts_ = 0;
    listedPieces_.clear();
    markedReads_ = 0;
    listed_.clear();
}

bool SharedShadow::findUnwritten(uint64_t first, const AddressPattern& pattern, uint64_t parts) {
    const uint64_t partWords = (uint64_t{1} << partBits_) / stampedBytes;
    const uint64_t words = writes.all.size() - 1;
    // One that is being written would have to be surveyed again and again.
    for (uint64_t left = parts & ~surveyedParts_ & ~writtenParts_; left != 0; left &= left - 1) {
        const int part = std::countr_zero(left);
        const std::span bits(written + std::min(part * partWords, words),
                             written + std::min((part + 1) * partWords, words));
        surveyedParts_ |= uint64_t{1} << part;
        if (!bits.empty() && std::ranges::min(bits) == Stamp::allBytes && (part + 1) * partWords <= words) {
            definedParts_ |= uint64_t{1} << part;
        }
    }
    if (isInOneVariable(pattern)) {
        return sim::readsUnwritten(written, first % sharedSpacing, pattern);
    }
    bool found = false;
    forEachLane(pattern.lanes, [&](int lane) {
        const uint64_t own = (first + pattern.offsets[lane]) % sharedSpacing;
        found |= sim::readsUnwritten(written, own - pattern.offsets[lane], pattern, laneBit[lane]);
    });
    return found;
}

template <int Words>
LaneMask SharedShadow::stampLoads(const Access& access, Stamp first) {
    const uint64_t since = writes.since;
    const Stamp* const ofWrites = writes.all.data();
    const std::array ofReads{reads.all.data(), otherReads.all.data()};
    for (LaneMask lanes = access.pattern->withoutInnerRepeats(); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const uint64_t word = wordAt(access.addresses[lane]);
        const Stamp own = first.ofThreadAfter(lane);
        bool isContested = false;
        for (int part = 0; part < Words; ++part) {
            isContested |= isRival(ofWrites[word + part], own, since);
        }
        if (isContested) {
            return lanes;
        }
        for (int part = 0; part < Words; ++part) {
            ofReads[isRival(ofReads[0][word + part], own, since) ? 1 : 0][word + part] = own;
        }
    }
    return 0;
}

template <int Words>
LaneMask SharedShadow::stampStores(const Access& access, Stamp first) {
    const uint64_t since = writes.since;
    Stamp* const ofWrites = writes.all.data();
    const Stamp* const ofReads = reads.all.data();
    const Stamp* const ofOtherReads = otherReads.all.data();
    uint8_t* const bits = written;
    const bool wasRead = readPieces_.meets(rangeOf(access.addresses[0], *access.pattern));
    if (!wasRead && !wasWritten_ && access.pattern->follows == allLanes - 1) {
        const uint64_t start = wordAt(access.addresses[0]);
        for (int word = 0; word < warpSize * Words; ++word) {
            ofWrites[start + word] = first.ofThreadAfter(word / Words);
        }
        std::memset(bits + start, Stamp::allBytes, size_t{warpSize} * Words);
        return 0;
    }
    for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const uint64_t word = wordAt(access.addresses[lane]);
        const Stamp own = first.ofThreadAfter(lane);
        bool isContested = false;
        for (int part = 0; part < Words; ++part) {
            isContested |= isRival(ofWrites[word + part], own, since);
            if (wasRead) {
                isContested |= isRival(ofReads[word + part], own, since);
                isContested |= isRival(ofOtherReads[word + part], own, since);
            }
        }
        if (isContested) {
            return lanes;
        }
        std::fill_n(ofWrites + word, Words, own);
        std::memset(bits + word, Stamp::allBytes, Words);
    }
    return 0;
}

LaneMask SharedShadow::stampAtomics(const Access& access, Stamp first) {
    const Range range = rangeOf(access.addresses[0], *access.pattern);
    if (access.bytes != stampedBytes || readPieces_.meets(range) || storedPieces_.meets(range)) {
        return access.lanes;
    }
    Stamp* const ofWrites = writes.all.data();
    uint8_t* const bits = written;
    for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const uint64_t word = wordAt(access.addresses[lane]);
        ofWrites[word] = first.ofThreadAfter(lane);
        bits[word] = Stamp::allBytes;
    }
    return 0;
}

LaneMask SharedShadow::stampUncontested(const Access& access, Stamp first) {
    switch (access.kind) {
    case Access::Kind::Load:
        return withWordCount(access, [&](auto words) { return stampLoads<words>(access, first); });
    case Access::Kind::Store:
        return withWordCount(access, [&](auto words) { return stampStores<words>(access, first); });
    default:
        return stampAtomics(access, first);
    }
}

} // namespace atlas::sim
