#include "sim/memory/deferred_atomics.h"

namespace atlas::sim {
namespace {

void applyAll(const DeferredAtomics::Updates& updates) {
    for (const auto& [apply, place, operands] : updates) {
        apply(place, operands);
    }
}

} // namespace

void DeferredAtomics::handIn(uint64_t block, Updates& updates) {
    const std::scoped_lock lock(mutex_);
    if (block != nextBlock_) {
        waitingUpdates_ += updates.size();
        if (waitingUpdates_ > mostUpdates) {
            throw std::bad_alloc();
        }
        waiting_[block] = updates;
        updates.clear();
        return;
    }
    applyAll(updates);
    updates.clear();
    while (const auto next = waiting_.extract(++nextBlock_)) {
        applyAll(next.mapped());
        waitingUpdates_ -= next.mapped().size();
    }
}

} // namespace atlas::sim
