#include "sim/execute/pending_operations.h"

#include <algorithm>

namespace atlas::sim {

void PendingOperations::clear() {
    threads_.clear();
    byBarrier_.clear();
    claims_.clear();
    countsByZone_.clear();
    count_ = 0;
}

PendingOperations::Queue& PendingOperations::queueOf(uint32_t thread) {
    threads_.resize(std::max<size_t>(threads_.size(), thread + 1));
    return threads_[thread];
}

const PendingOperations::Claim* PendingOperations::claimOn(uint64_t word) const {
    return word < claims_.size() && claims_[word].isHeld ? &claims_[word] : nullptr;
}

bool PendingOperations::hasClaimsNear(uint64_t first, uint64_t end) const {
    constexpr uint64_t zoneBytes = zoneWords * sizeof(uint32_t);
    uint32_t found = 0;
    for (uint64_t zone = first / zoneBytes; zone * zoneBytes < end && zone < countsByZone_.size(); ++zone) {
        found |= countsByZone_[zone];
    }
    return found != 0;
}

void PendingOperations::begin(PendingOperation operation) {
    constexpr size_t mostPending = 1 << 20;
    if (count_ == mostPending) {
        return;
    }
    Queue& queue = queueOf(operation.thread);
    operation.group = queue.committed;
    queue.operations.push_back(operation);
    ++count_;
    const size_t zone = operation.firstWord / zoneWords; // A copy is aligned, so it lies in one.
    countsByZone_.resize(std::max(countsByZone_.size(), zone + 1));
    ++countsByZone_[zone];
    claims_.resize(std::max<size_t>(claims_.size(), operation.firstWord + operation.words));
    std::fill_n(claims_.begin() + operation.firstWord, operation.words,
                Claim{operation.instruction, operation.thread, true});
}

void PendingOperations::release(const PendingOperation& operation) {
    std::fill_n(claims_.begin() + operation.firstWord, operation.words, Claim());
    --countsByZone_[operation.firstWord / zoneWords];
    --count_;
}

std::vector<PendingOperation> PendingOperations::awaitGroups(uint32_t thread, uint64_t allowed) {
    Queue& queue = queueOf(thread);
    const auto ends = [&](const PendingOperation& one) { return one.group + allowed < queue.committed; };
    std::vector<PendingOperation> ended;
    std::ranges::copy_if(queue.operations, std::back_inserter(ended), ends);
    std::erase_if(queue.operations, ends);
    for (const PendingOperation& operation : ended) {
        release(operation);
    }
    return ended;
}

void PendingOperations::attach(uint32_t thread, uint64_t barrier) {
    std::vector<PendingOperation>& operations = queueOf(thread).operations;
    std::ranges::copy(operations, std::back_inserter(byBarrier_[barrier]));
    operations.clear();
}

void PendingOperations::awaitBarrier(uint64_t barrier) {
    if (const auto ended = byBarrier_.extract(barrier)) {
        for (const PendingOperation& operation : ended.mapped()) {
            release(operation);
        }
    }
}

} // namespace atlas::sim
