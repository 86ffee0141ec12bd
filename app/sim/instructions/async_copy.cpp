// cp.async. The copy happens at once, which is one of the times at which it may. Its waits matter only to the checks.
#include "sim/instructions/access.h"
#include "sim/instructions/issuer.h"
#include "sim/instructions/table.h"

namespace atlas::sim::async_copy {
namespace {

/// cp.async of fewer bytes than its size, which fills the rest with zeros. Slot 1 is the count, and slot 2 gets the
/// word at the address. In place of slot 3 is the number of the copy's bytes that come before that word.
struct LoadPartialWord {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        forEachLane(lanes, [&](int lane) {
            const uint64_t address = warp.values<uint64_t>(operation.slots[0])[lane] + operation.offset;
            uint32_t word = 0;
            const uint32_t count = warp.values<uint32_t>(operation.slots[1])[lane];
            if (const uint32_t bytes = std::min(count - std::min(count, operation.slots[3]), 4U); bytes > 0) {
                std::memcpy(&word, warp.block().memory().locate(warp, operation.instruction, lane, address, bytes),
                            bytes);
            }
            warp.values<uint32_t>(operation.slots[2])[lane] = word;
        });
    }
};

/// How many bytes cp.async reads. Its operand is a count, or a predicate that says to read none of `size`.
Slot asyncSourceBytes(Decoder& d, const ptx::Operand& limit, Slot size) {
    const bool isFlag = limit.kind == ptx::Operand::Kind::Register && d.context().storage.laneBytesOf(limit.index) == 0;
    if (!isFlag) {
        return d.read<uint32_t>(limit);
    }
    const auto noneOrAll = [](bool ignores, uint32_t all) { return ignores ? 0 : all; };
    return d.apply(noneOrAll, d.read<bool>(limit), size);
}

void commitGroup(const Issuer& issuer) {
    if (issuer.block().checks()) {
        issuer.block().pending().commit(issuer.thread());
    }
}

void emitGroupWait(Decoder& d, uint64_t allowed) {
    emitOnce(d, [allowed](const Issuer& first) {
        Block& block = first.block();
        if (block.pending().empty()) {
            return;
        }
        first.forEach([&](const Issuer& issuer) {
            for (const PendingOperation& ended : block.pending().awaitGroups(issuer.thread(), allowed)) {
                block.tell(&Observer::copyArrived, ended);
            }
        });
    });
}

void copyOwnBytes(Decoder& d) {
    const bool hasPolicy = d.take("L2::cache_hint");
    takeCacheHints(d, d.operandCount() - 1);
    if (d.takeSpace() != ptx::Space::Shared || d.takeSpace() != ptx::Space::Global || d.operandCount() < 3) {
        d.refuse();
    }
    Operation to = d.addressed(0, ptx::Space::Shared);
    Operation from = d.addressed(1, ptx::Space::Global);
    const uint64_t bytes = d.operand(2).bits;
    if ((bytes != 4 && bytes != 8 && bytes != 16) || !from.wideAddress) {
        d.refuse("it copies 4, 8 or 16 bytes");
    }
    from.elements = bytes / 4;
    to.elements = from.elements;
    for (size_t word = 1; word <= to.elements; ++word) {
        from.slots[word] = d.temporary();
        to.slots[word] = from.slots[word];
    }
    const Guard own = d.guard();
    const size_t operandsWithoutLimit = hasPolicy ? 4 : 3;
    if (d.operandCount() > operandsWithoutLimit) {
        const Slot size = d.constant<uint32_t>(bytes);
        const Slot wanted = asyncSourceBytes(d, d.operand(3), size);
        const Slot isWhole = d.apply([](uint32_t a, uint32_t all) { return a >= all; }, wanted, size);
        const Slot whole = d.narrowedGuard(isWhole, false);
        d.setGuard({d.narrowedGuard(isWhole, true)});
        for (uint32_t word = 0; word < to.elements; ++word) {
            d.emit<LoadPartialWord>(
                {.slots = {from.slots[0], wanted, from.slots[word + 1], 4 * word}, .offset = from.offset + 4 * word});
        }
        d.setGuard({whole});
    }
    emitLoad(d, from, 4);
    d.setGuard(own);
    emitStore(d, to, 4);
}

} // namespace

void decode(Decoder& d) {
    d.cost(Pipe::Memory);
    if (!d.take("async")) {
        d.refuse();
    }
    if (d.take("bulk")) {
        bulk_copy::decode(d);
    } else if (d.take("mbarrier")) {
        memory_barrier::arriveAfterCopies(d);
    } else if (d.take("commit_group")) {
        d.cost(Pipe::Control);
        emitForEachLane(d, commitGroup);
    } else if (d.take("wait_group")) {
        d.cost(Pipe::Control);
        emitGroupWait(d, d.operand(0).bits);
    } else if (d.take("wait_all")) {
        d.cost(Pipe::Control);
        emitForEachLane(d, commitGroup);
        emitGroupWait(d, 0);
    } else {
        copyOwnBytes(d);
    }
}

} // namespace atlas::sim::async_copy
