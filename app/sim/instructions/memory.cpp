#include "sim/instructions/loads_and_stores.h"
#include "sim/instructions/table.h"
#include "sim/instructions/type_dispatch.h"

#include <cstring>

namespace atlas::sim {
namespace {

/// A kernel's own argument, at an offset that is known to be right. No observer cares about it.
template <typename T>
struct LoadArgument {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const T value = loadFrom<T>(warp.block().memory().parameters().data() + operation.offset);
        writeLanes<T>(warp, operation.slots[0], lanes, [value](int) { return value; });
    }
};

bool loadsArgument(Decoder& d, const Operation& operation, uint64_t bytes) {
    const uint64_t all = d.context().kernel.parameterBytes;
    return operation.space == ptx::Space::Param && operation.elements == 1 && bytes >= 4 &&
           operation.slots[0] == d.constant<uint64_t>(0) && operation.offset % bytes == 0 && operation.offset < all &&
           bytes <= all - operation.offset;
}

/// Slot 0 has the nanoseconds. A warp sleeps as long as its sleepiest lane.
struct Sleep {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        constexpr uint32_t longestSleep = 1'000'000;
        uint32_t nanoseconds = 0;
        forEachLane(lanes, [&](int lane) {
            nanoseconds = std::max(nanoseconds, warp.values<uint32_t>(operation.slots[0])[lane]);
        });
        const double cycles = std::min(nanoseconds, longestSleep) * warp.block().device().number("clock_mhz") / 1000;
        warp.pause(operation.instruction, static_cast<uint64_t>(cycles));
    }
};

struct Poll {
    static void run(Warp& warp, const Operation&, LaneMask) { warp.notePoll(); }
};

template <bool WithinBlock>
struct Fence {
    static void run(Warp& warp, const Operation&, LaneMask) {
        for (Observer* observer : warp.block().observers()) {
            observer->fenced(warp, WithinBlock);
        }
    }
};

struct ProxyFence {
    static void run(Warp& warp, const Operation&, LaneMask) { warp.block().tell(&Observer::fencedProxy, warp); }
};

/// Slot 0 gets the address, and slots 1 and 2 are the size and the alignment.
struct Allocate {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const Kernel& kernel = warp.block().kernel();
        forEachLane(lanes, [&](int lane) {
            const auto value = [&](Slot slot) -> uint64_t& { return warp.values<uint64_t>(slot)[lane]; };
            const uint64_t end = kernel.localBytes - value(kernel.allocated);
            const uint64_t start = (end - value(operation.slots[1])) & -value(operation.slots[2]);
            if (value(operation.slots[1]) > end || start < value(kernel.framePointer) + operation.offset) {
                warp.fail(FindingKind::OutOfBounds, operation.instruction, lane,
                          "overflows its stack in alloca. Ask for less.");
            }
            value(kernel.allocated) = kernel.localBytes - start;
            value(operation.slots[0]) = start;
        });
    }
};

/// What loads and stores have in common: the space, the order, and the vector's length.
Operation accessAt(Decoder& d, size_t position) {
    const ptx::Space written = d.takeSpace();
    Operation operation = d.addressed(position, written);
    takeOrdering(d, operation.space);
    takeCacheHints(d, 2);
    if (d.take("v2")) {
        operation.elements = 2;
    } else if (d.take("v4")) {
        operation.elements = 4;
    }
    // Machine code passes parameters in registers, or takes them as operands.
    const bool namesConstant =
        written == ptx::Space::Const && d.operand(position).parts[0].kind == ptx::Operand::Kind::Variable;
    if (written == ptx::Space::Param || namesConstant) {
        d.cost(Pipe::Folded);
    } else {
        d.cost(Pipe::Memory);
    }
    return operation;
}

/// A 128-bit register is accessed as its two halves.
Type takeElementType(Decoder& d, Operation& operation) {
    if (operation.elements <= 2 && d.take(ptx::widestTypeName)) {
        operation.elements *= 2;
        return Type::B64;
    }
    return d.takeType();
}

/// Eight words are accessed as four pairs.
void loadEightWords(Decoder& d, Operation operation) {
    d.takeType();
    operation.elements = 4;
    const auto words = d.parts(0, 8);
    for (size_t pair = 0; pair < 4; ++pair) {
        operation.slots[pair + 1] = d.temporary();
    }
    emitLoad(d, operation, 8);
    const auto wordAt = [](uint64_t a, uint32_t by) { return static_cast<uint32_t>(a >> (by & 63)); };
    for (uint32_t word = 0; word < 8; ++word) {
        d.write<uint32_t>(words[word], d.apply(wordAt, operation.slots[word / 2 + 1], d.constant(word % 2 * 32)));
    }
}

void storeEightWords(Decoder& d, Operation operation) {
    d.takeType();
    operation.elements = 4;
    const auto words = d.parts(1, 8);
    const auto joined = [](uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; };
    for (size_t pair = 0; pair < 4; ++pair) {
        operation.slots[pair + 1] =
            d.apply(joined, d.read<uint32_t>(words[2 * pair]), d.read<uint32_t>(words[2 * pair + 1]));
    }
    emitStore(d, operation, 8);
}

/// `T` is how a lane holds an element of that type. A register of the same width is loaded directly, and any other
/// result through a temporary.
template <typename T>
void loadIntoResults(Decoder& d, Operation operation, Type type, std::span<const ptx::Operand> results) {
    std::array<std::optional<Slot>, 4> direct;
    for (size_t element = 0; element < results.size(); ++element) {
        direct[element] = d.destination<T>(results[element]);
        if (direct[element]) {
            operation.slots[element + 1] = *direct[element];
        } else {
            operation.slots[element + 1] = d.temporary();
        }
    }
    emitLoad(d, operation, bytesOf(type), isSigned(type));
    for (size_t element = 0; element < results.size(); ++element) {
        if (!direct[element]) {
            d.write<T>(results[element], operation.slots[element + 1]);
        }
    }
}

template <template <typename, bool> typename Quick, typename T>
void emitAtNewSite(Decoder& d, Operation operation, Meaning meaning) {
    operation.meaning = meaning;
    operation.site = d.context().kernel.accessSites++;
    if (operation.elements == 1) {
        d.emit<Quick<T, false>>(operation);
    } else {
        d.emit<Quick<T, true>>(operation);
    }
}

} // namespace

Slot wideBase(Decoder& d, const Operation& operation) {
    if (operation.wideAddress) {
        return operation.slots[0];
    }
    return d.applyKnown(Meaning::ExtendUnsigned, 8, operation.slots[0]);
}

void takeOrdering(Decoder& d, ptx::Space space, bool isAtomic) {
    const bool doesBoth = d.take("acq_rel");
    const bool releases = doesBoth || d.take("release");
    const bool acquires = doesBoth || d.take("acquire");
    const bool isScoped = releases || acquires || d.take("relaxed");
    const bool staysInBlock = d.take("cta");
    d.takeOneOf({"cluster", "gpu"});
    d.instruction().reachesHost = d.take("sys");
    d.instruction().releases = releases && !staysInBlock;
    d.instruction().acquires = acquires && !staysInBlock;
    const bool isVolatile = d.take("volatile") && space != ptx::Space::Local;
    if (isVolatile) {
        d.instruction().order = Instruction::Order::Volatile;
    } else if (isAtomic || isScoped) {
        d.instruction().order = Instruction::Order::Signal;
    } else {
        return;
    }
    d.instruction().reachesOtherBlocks = space != ptx::Space::Shared;
}

void takeCacheHints(Decoder& d, size_t policyPosition) {
    while (d.takeOneOf({"weak", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "mmio"}) ||
           !d.takeStartingWith("L1::").empty() || !d.takeStartingWith("L2::").empty()) {
    }
    if (d.operandCount() > policyPosition) {
        d.operand(policyPosition);
    }
}

Slot readStored(Decoder& d, const ptx::Operand& value, int bytes) {
    std::optional<uint32_t>& stored = d.instruction().stored.emplace_back();
    if (value.kind == ptx::Operand::Kind::Register) {
        stored = d.context().storage.numberOf(value.index);
    }
    return readLaneWord(d, value, bytes);
}

void emitPoll(Decoder& d) {
    d.emit<Poll>({});
}

void emitLoad(Decoder& d, const Operation& operation, int bytes, bool isSigned) {
    if (loadsArgument(d, operation, bytes)) {
        withLaneWord(bytes, [&]<typename T>(T) {
            d.emit<LoadArgument<T>>({.slots = {operation.slots[1]},
                                     .meaning = Meaning::Pure,
                                     .resultBytes = sizeof(T),
                                     .offset = operation.offset});
        });
        return;
    }
    const Type type = ptx::integerType(bytes, isSigned && bytes < 4);
    withType<uint8_t, uint16_t, uint32_t, uint64_t, int8_t, int16_t>(
        d, type, [&]<typename T>(T) { emitAtNewSite<QuickLoad, T>(d, operation, Meaning::Load); });
}

void emitStore(Decoder& d, const Operation& operation, int bytes) {
    const Type type = ptx::integerType(bytes);
    withType<uint8_t, uint16_t, uint32_t, uint64_t>(
        d, type, [&]<typename T>(T) { emitAtNewSite<QuickStore, T>(d, operation, Meaning::Store); });
}

void memory::load(Decoder& d) {
    Operation operation = accessAt(d, 1);
    if (d.take("v8")) {
        loadEightWords(d, operation);
        return;
    }
    const Type type = takeElementType(d, operation);
    const auto results = d.parts(0, operation.elements);
    if (d.instruction().order != Instruction::Order::Plain) {
        emitPoll(d);
    }
    if (bytesOf(type) == 8) {
        loadIntoResults<uint64_t>(d, operation, type, results);
    } else if (isSigned(type)) {
        loadIntoResults<int32_t>(d, operation, type, results);
    } else {
        loadIntoResults<uint32_t>(d, operation, type, results);
    }
}

void memory::store(Decoder& d) {
    if (d.take("async")) {
        bulk_copy::storeRemotely(d);
        return;
    }
    if (d.take("bulk")) {
        bulk_copy::clearShared(d);
        return;
    }
    Operation operation = accessAt(d, 0);
    if (d.take("v8")) {
        storeEightWords(d, operation);
        return;
    }
    const int bytes = bytesOf(takeElementType(d, operation));
    const auto values = d.parts(1, operation.elements);
    for (size_t element = 0; element < values.size(); ++element) {
        operation.slots[element + 1] = readStored(d, values[element], bytes);
    }
    emitStore(d, operation, bytes);
}

void memory::fence(Decoder& d) {
    d.cost(Pipe::Control);
    const Strings modifiers = d.takeAll();
    if (d.instruction().form.kind == Form::Kind::ProxyFence) {
        if (d.operandCount() > 0) { // A tensor map, which is read afresh each time here.
            d.operand(d.operandCount() - 1);
        }
        if (contains(modifiers, "async") && !contains(modifiers, "global")) {
            d.emit<ProxyFence>({});
        }
    } else if (contains(modifiers, "cta")) {
        d.emit<Fence<true>>({});
    } else {
        d.emit<Fence<false>>({});
    }
}

void memory::stack(Decoder& d) {
    d.takeType();
    const Slot allocated = d.context().kernel.allocated;
    if (d.mnemonic() == "stacksave") {
        d.write<uint64_t>(0, allocated);
    } else if (d.mnemonic() == "stackrestore") {
        d.copy<uint64_t>(allocated, d.read<uint64_t>(0));
    } else {
        const Slot address = d.temporary();
        const Slot size = d.read<uint64_t>(1);
        Slot alignment = 0;
        if (d.operandCount() > 2) {
            alignment = d.read<uint64_t>(2);
        } else {
            alignment = d.constant<uint64_t>(8);
        }
        d.emit<Allocate>({.slots = {address, size, alignment}, .offset = d.context().storage.routine().frameBytes});
        d.write<uint64_t>(0, address);
    }
}

/// Prefetches, cache policies, sleeps and the like change no result.
void memory::hint(Decoder& d) {
    d.takeAll();
    d.cost(Pipe::Control);
    if (d.operandCount() > 0) {
        d.operand(d.operandCount() - 1);
    }
    if (d.mnemonic() == "nanosleep") {
        d.emit<Sleep>({.slots = {d.read<uint32_t>(0)}});
        emitPoll(d);
    }
}

} // namespace atlas::sim
