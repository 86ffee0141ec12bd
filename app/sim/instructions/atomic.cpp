#include "sim/instructions/access.h"
#include "sim/instructions/table.h"
#include "sim/instructions/type_dispatch.h"
#include "sim/narrow_float.h"

#include <cmath>
#include <cstring>

namespace atlas::sim::memory {
namespace {

/// Slots 1 and 2 are the operands, and slot 3 gets the old value. Lanes take their turns in order.
template <typename T, typename Update>
struct Atomic {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        forEachAccess(warp, operation, lanes, Access::Kind::Atomic, sizeof(T), [&](Access& access, std::byte* origin) {
            if (operation.accumulates) {
                accumulate(warp, operation, access, origin);
            } else {
                update(warp, operation, access, origin);
            }
        });
    }

    /// No loop can be waiting for it, so it is no poll.
    static void accumulate(Warp& warp, const Operation& operation, Access& access, std::byte* origin) {
        const Input<T> first(warp, operation.slots[1]);
        const Input<T> second(warp, operation.slots[2]);
        const auto operandsOf = [&](int lane) {
            Operands operands{first[lane]};
            if constexpr (sizeof(T) < sizeof(uint64_t)) {
                operands[1] = second[lane];
            }
            return operands;
        };
        DeferredAtomics::Updates* const deferred = warp.block().deferred();
        if (deferred && access.space == ptx::Space::Global) {
            if (deferred->size() > DeferredAtomics::mostUpdates) {
                throw std::bad_alloc();
            }
            const auto applyPacked = [](std::byte* place, uint64_t operands) {
                apply(place, std::bit_cast<Operands>(operands));
            };
            forEachLane(access.lanes, [&](int lane) {
                deferred->push_back(
                    {applyPacked, bytesOfLane(warp, access, lane, origin), std::bit_cast<uint64_t>(operandsOf(lane))});
            });
        } else if (origin && access.lanes == allLanes) {
            const uint64_t* const offsets = access.pattern->offsets.data();
#pragma GCC unroll 4
            for (int lane = 0; lane < warpSize; ++lane) {
                apply(origin + static_cast<int64_t>(offsets[lane]), operandsOf(lane));
            }
        } else {
            forEachLane(access.lanes,
                        [&](int lane) { apply(bytesOfLane(warp, access, lane, origin), operandsOf(lane)); });
        }
        access.updated = access.lanes;
        warp.noteChange();
    }

    /// Of those that accumulate, only the narrow ones have a second.
    static constexpr size_t operandBytes = 8;
    using Operands = std::array<T, operandBytes / sizeof(T)>;

    static void apply(std::byte* place, Operands operands) {
        const T value = Update()(loadFrom<T>(place), operands[0], operands[1 % operands.size()]);
        std::memcpy(place, &value, sizeof value);
    }

    static void update(Warp& warp, const Operation& operation, Access& access, std::byte* origin) {
        const Input<T> first(warp, operation.slots[1]);
        const Input<T> second(warp, operation.slots[2]);
        auto* const results = warp.values<Stored<T>>(operation.slots[3]);
        Lanes<Stored<T>> updated;
        const auto updateAt = [&](std::byte* bytes, int lane) {
            const T old = loadFrom<T>(bytes);
            const T value = Update()(old, first[lane], second[lane]);
            std::memcpy(bytes, &value, sizeof(T));
            results[lane] = old;
            updated[lane] = value;
        };
        if (origin && access.lanes == allLanes) {
            const uint64_t* const offsets = access.pattern->offsets.data();
#pragma GCC unroll 2
            for (int lane = 0; lane < warpSize; ++lane) {
                updateAt(origin + static_cast<int64_t>(offsets[lane]), lane);
            }
        } else {
            updated = {};
            forEachLane(access.lanes, [&](int lane) { updateAt(bytesOfLane(warp, access, lane, origin), lane); });
        }
        access.updated = access.lanes & lanesWhere([&](int lane) { return updated[lane] != results[lane]; });
        warp.notePoll();
        if (access.updated != 0) {
            warp.noteChange();
        }
    }
};

/// Replaces what is at the operation's address by `Update(old, first, second)`, and gives the slot of the old value.
template <typename T, typename Update>
Slot emitUpdate(Decoder& d, Operation operation, Update, Slot first, Slot second) {
    operation.slots = {operation.slots[0], first, second, d.temporary()};
    operation.meaning = Meaning::Atomic;
    d.emit<Atomic<T, Update>>(operation);
    return operation.slots[3];
}

/// atom has a result before its address, and red has none.
size_t addressPosition(const Decoder& d) {
    return d.mnemonic() == "atom" ? 1 : 0;
}

/// A vector is as many atomics as it has elements.
template <typename T, typename Update>
void emitAtomic(Decoder& d, Operation operation, Update update, std::optional<Slot> second = {}) {
    const bool returns = d.mnemonic() == "atom";
    const size_t count = operation.elements;
    Instruction& instruction = d.instruction();
    instruction.accumulates = !instruction.toleratesPlain && !instruction.acquires; // Until its result is found in use.
    operation.elements = 1;
    for (size_t element = 0; element < count; ++element) {
        const Slot first = d.read<T>(d.parts(addressPosition(d) + 1, count)[element]);
        const Slot old = emitUpdate<T>(d, operation, update, first, second.value_or(first));
        if (returns) {
            d.write<T>(d.parts(0, count)[element], old);
        }
        operation.offset += sizeof(T);
    }
}

/// A 128-bit compare-and-swap or exchange. Slots 1 and 2 hold the halves to compare with and get the old ones, and
/// slots 3 and 4 hold the new ones.
template <bool Compares>
struct SwapWide {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        forEachAccess(warp, operation, lanes, Access::Kind::Atomic, 16, [&](const Access& access, std::byte* origin) {
            warp.notePoll();
            forEachLane(access.lanes, [&](int lane) {
                const auto half = [&](int slot) -> uint64_t& {
                    return warp.values<uint64_t>(operation.slots[slot])[lane];
                };
                std::byte* const bytes = bytesOfLane(warp, access, lane, origin);
                const auto old = loadFrom<std::array<uint64_t, 2>>(bytes);
                if (!Compares || old == std::array{half(1), half(2)}) {
                    std::memcpy(bytes, std::array{half(3), half(4)}.data(), sizeof old);
                    warp.noteChange();
                }
                half(1) = old[0];
                half(2) = old[1];
            });
        });
    }
};

void swapWide(Decoder& d, Operation operation) {
    enum class Swap { Exchange, CompareAndSwap };
    const bool compares = d.require<Swap>({"exch", "cas"}) == Swap::CompareAndSwap;
    const size_t newValueAt = compares ? 3 : 2;
    d.instruction().toleratesPlain = true;
    for (size_t half = 0; half < 2; ++half) {
        const Slot expected = d.read<uint64_t>(d.parts(2, 2)[half]);
        operation.slots[1 + half] = d.temporary();
        d.copy<uint64_t>(operation.slots[1 + half], expected);
        operation.slots[3 + half] = d.read<uint64_t>(d.parts(newValueAt, 2)[half]);
    }
    if (compares) {
        d.emit<SwapWide<true>>(operation);
    } else {
        d.emit<SwapWide<false>>(operation);
    }
    for (size_t half = 0; half < 2; ++half) {
        d.write<uint64_t>(d.parts(0, 2)[half], operation.slots[1 + half]);
    }
}

float flushed(float value) {
    if (std::abs(value) < std::numeric_limits<float>::min()) {
        return std::copysign(0.0F, value);
    }
    return value;
}

float addFlushing(float old, float value) {
    // Beside so large a value a subnormal number is lost in rounding, and no sum with it is subnormal.
    if (std::abs(value) >= 0x1p-100F) [[likely]] {
        return old + value;
    }
    return flushed(flushed(old) + flushed(value));
}

uint32_t addNarrow(uint32_t old, uint32_t value, uint32_t typeNumber) {
    const auto type = static_cast<Type>(typeNumber);
    const auto sum = [&](int shift) {
        return narrow(type, widen(type, old >> shift) + widen(type, value >> shift)) << shift;
    };
    if (isPair(type)) {
        return sum(0) | sum(16);
    }
    return sum(0);
}

void add(Decoder& d, const Operation& operation, Type type) {
    if (isNarrowFloat(type)) {
        withType<uint16_t, uint32_t>(d, asUnsigned(type), [&]<typename T>(T) {
            emitAtomic<T>(
                d, operation, [](T old, T b, T format) -> T { return addNarrow(old, b, format); },
                d.constant(static_cast<uint32_t>(type)));
        });
    } else if (type == Type::F32 && operation.space != ptx::Space::Shared) {
        emitAtomic<float>(d, operation, [](float old, float b, float) { return addFlushing(old, b); });
    } else {
        withType<uint32_t, uint64_t, float, double>(d, asFloatOrUnsigned(type), [&]<typename T>(T) {
            emitAtomic<T>(d, operation, [](T old, T b, T) -> T { return old + b; });
        });
    }
}

void bitwise(Decoder& d, const Operation& operation, Type type) {
    withType<uint32_t, uint64_t>(d, asUnsigned(type), [&]<typename T>(T) {
        enum class Update { And, Or, Xor, Exchange, Increment, Decrement };
        switch (d.require<Update>({"and", "or", "xor", "exch", "inc", "dec"})) {
        case Update::And:
            emitAtomic<T>(d, operation, [](T old, T b, T) -> T { return old & b; });
            break;
        case Update::Or:
            emitAtomic<T>(d, operation, [](T old, T b, T) -> T { return old | b; });
            break;
        case Update::Xor:
            emitAtomic<T>(d, operation, [](T old, T b, T) -> T { return old ^ b; });
            break;
        case Update::Exchange:
            d.instruction().toleratesPlain = true;
            emitAtomic<T>(d, operation, [](T, T b, T) { return b; });
            break;
        case Update::Increment:
            emitAtomic<T>(d, operation, [](T old, T b, T) -> T { return old >= b ? 0 : old + 1; });
            break;
        case Update::Decrement:
            emitAtomic<T>(d, operation, [](T old, T b, T) -> T { return old == 0 || old > b ? b : old - 1; });
            break;
        }
    });
}

} // namespace

void atomic(Decoder& d) {
    if (d.take("async")) {
        bulk_copy::storeRemotely(d);
        return;
    }
    d.cost(Pipe::Memory);
    Operation operation = d.addressed(addressPosition(d), d.takeSpace());
    takeOrdering(d, operation.space, true);
    d.take("noftz");
    if (d.take("L2::cache_hint")) {
        d.operand(d.operandCount() - 1);
    }
    if (d.take(ptx::widestTypeName)) {
        swapWide(d, operation);
        return;
    }
    operation.elements = 1 << d.takeOneOf({"v1", "v2", "v4", "v8"}).value_or(0);
    const Type type = d.takeType();
    if (d.take("add")) {
        add(d, operation, type);
    } else if (d.take("cas")) {
        d.instruction().toleratesPlain = true;
        withBits(d, type, [&]<typename T>(T) {
            emitAtomic<T>(d, operation, [](T old, T b, T c) { return old == b ? c : old; }, d.read<T>(3));
        });
    } else if (const auto largest = d.takeOneOf({"min", "max"})) {
        d.instruction().toleratesLook = true;
        withType<uint32_t, uint64_t, int32_t, int64_t>(d, type, [&]<typename T>(T) {
            if (*largest == 1) {
                emitAtomic<T>(d, operation, [](T old, T b, T) { return std::max(old, b); });
            } else {
                emitAtomic<T>(d, operation, [](T old, T b, T) { return std::min(old, b); });
            }
        });
    } else {
        bitwise(d, operation, type);
    }
}

} // namespace atlas::sim::memory
