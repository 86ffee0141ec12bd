#include "sim/memory/footprint.h"

#include <algorithm>

namespace atlas::sim {

ByteRanges Footprint::writtenBuffers(DeviceMemory& memory) const {
    ByteRanges buffers;
    ByteRanges changed = writes_.ranges();
    std::ranges::copy(sums_.ranges(), std::back_inserter(changed));
    for (const ByteRange& stored : merged(std::move(changed))) {
        const Buffer* const buffer = memory.near(stored.first);
        if (buffer && (buffers.empty() || buffers.back().first != buffer->address())) {
            buffers.push_back({buffer->address(), buffer->address() + buffer->size()});
        }
    }
    return buffers;
}

bool Footprint::followsReadsOf(uint64_t first, uint64_t bytes) const {
    const auto overlaps = [&](const ByteRange& buffer) { return first < buffer.end && buffer.first < first + bytes; };
    return std::ranges::any_of(followed_, overlaps);
}

void Footprint::note(const Access& access, bool accumulates) {
    if (access.space != ptx::Space::Global && access.space != ptx::Space::Const) {
        return;
    }
    const uint64_t first = access.lowestAddress();
    const uint64_t end = first + access.pattern->spannedBytes;
    if (access.kind == Access::Kind::Load) {
        if (followsReadsOf(first, access.pattern->spannedBytes)) {
            reads_.markLanes(access, access.lanes);
        }
        return;
    }

    const auto isFollowed = [this](uint64_t from, uint64_t to) {
        return std::ranges::any_of(followed_,
                                   [&](const ByteRange& buffer) { return buffer.first <= from && to <= buffer.end; });
    };
    const auto isLaneFollowed = [&](uint64_t address) { return isFollowed(address, address + access.bytes); };
    if (!isFollowed(first, end) && !std::ranges::all_of(access.addresses, isLaneFollowed)) {
        throw Finding(FindingKind::Other, {}, "another host thread may have read this buffer unnoticed.");
    }
    ByteMarks& marks = accumulates ? sums_ : writes_;
    marks.markLanes(access, access.lanes);
    for (const uint64_t marked : marks.newPages) {
        if (const uint64_t page = marked * ByteMarks::pageBytes / UndoLog::pageBytes; page != lastKept_) {
            log_.keep(page);
            lastKept_ = page;
        }
    }
    marks.newPages.clear();
}

bool Footprint::take(Footprint& other) {
    other.reads_.dropCoveredBy(other.writes_); // Whatever meets those meets the writes.
    const std::scoped_lock lock(taking_);
    bool haveMet = other.writes_.sharesWordWith(writes_) || other.writes_.sharesWordWith(reads_) ||
                   other.reads_.sharesWordWith(writes_) || sums_.sharesWordWith(other.writes_) ||
                   sums_.sharesWordWith(other.reads_);
    writes_.take(other.writes_);
    reads_.take(other.reads_);
    haveMet = haveMet || other.sums_.sharesWordWith(writes_) || other.sums_.sharesWordWith(reads_);
    sums_.take(other.sums_);
    return !haveMet;
}

} // namespace atlas::sim
