// Instructions in which lanes read each other's values. Each lane leaves its value in the kernel's exchange slot and
// waits; the lanes that have met then read, even where they came through different instructions.
#include "sim/decode/special_registers.h"
#include "sim/execute/block.h"
#include "sim/instructions/table.h"
#include "sim/instructions/type_dispatch.h"

#include <cmath>

namespace atlas::sim::collective {
namespace {

struct ActiveMask {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        writeLanes<uint32_t>(warp, operation.slots[0], lanes, [lanes](int) { return lanes; });
    }
};

enum class ShuffleMode { Up, Down, Butterfly, Index };

/// The slots are the value, whether its source was in range, then b and c.
template <ShuffleMode Mode>
struct Shuffle {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const uint32_t* const offered = warp.values<uint32_t>(warp.block().kernel().exchange);
        const Input<int32_t> operands(warp, operation.slots[2]);
        const Input<int32_t> clamps(warp, operation.slots[3]);
        alignas(32) Lanes<int> chosen;
        alignas(32) Lanes<int> isInRange;
#pragma omp simd
        for (int lane = 0; lane < warpSize; ++lane) {
            const int segment = (clamps[lane] >> 8) & 31;
            const int edge = (lane & segment) | (clamps[lane] & 31 & ~segment);
            const int source = sourceOf(lane, operands[lane] & 31, segment);
            isInRange[lane] = -static_cast<int>(Mode == ShuffleMode::Up ? source >= edge : source <= edge);
            chosen[lane] = (source & isInRange[lane]) | (lane & ~isInRange[lane]);
        }
        writeLanes<uint32_t>(warp, operation.slots[0], lanes, [&](int lane) { return offered[chosen[lane]]; });
        warp.predicate(operation.slots[1]) = lanes & lanesWhere([&](int lane) { return isInRange[lane] != 0; });
        const LaneMask met = warp.met();
        const LaneMask absent =
            met == allLanes ? 0 : lanes & lanesWhere([&](int lane) { return (met >> chosen[lane] & 1) == 0; });
        if ((absent != 0 && warp.block().checks()) || warp.followsUndefined()) {
            warp.block().undefined().shuffled(warp, operation.instruction, lanes, chosen, absent);
        }
    }

    static int sourceOf(int lane, int b, int segment) {
        switch (Mode) {
        case ShuffleMode::Up:
            return lane - b;
        case ShuffleMode::Down:
            return lane + b;
        case ShuffleMode::Butterfly:
            return lane ^ b;
        default:
            return (lane & segment) | (b & ~segment);
        }
    }
};

/// Gives each lane `Fold` over the values of its group, and the group. Slot 2 is each lane's mask. Unless the fold
/// uses the lane's own value, a whole group gets the same.
template <typename T, typename Fold, bool UsesOwn>
struct OverGroup {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const T* const offered = warp.values<T>(warp.block().kernel().exchange);
        const LaneMask* const masks = warp.values<LaneMask>(operation.slots[2]);
        if (!UsesOwn && lanes == allLanes &&
            lanesWhere([&](int lane) { return masks[lane] == allLanes; }) == allLanes) {
            uint32_t ofAll = Fold()(0, offered[0], 0, 0, true);
            for (int other = 1; other < warpSize; ++other) {
                ofAll = Fold()(ofAll, offered[other], 0, other, false);
            }
            writeLanes<uint32_t>(warp, operation.slots[0], allLanes, [ofAll](int) { return ofAll; });
            writeLanes<LaneMask>(warp, operation.slots[1], allLanes, [](int) { return allLanes; });
            return;
        }
        LaneMask lastGroup = 0;
        T lastOwn = 0;
        uint32_t result = 0;
        forEachLane(lanes, [&](int lane) {
            const LaneMask group = (masks[lane] & warp.met()) | laneBit[lane];
            if (group != lastGroup || (UsesOwn && offered[lane] != lastOwn)) {
                lastGroup = group;
                lastOwn = offered[lane];
                result = 0;
                forEachLane(group, [&](int other) {
                    result = Fold()(result, offered[other], lastOwn, other, other == std::countr_zero(group));
                });
            }
            warp.values<uint32_t>(operation.slots[0])[lane] = result;
            warp.values<LaneMask>(operation.slots[1])[lane] = group;
        });
    }
};

Pipe exchangePipe(const std::string& mnemonic) {
    if (mnemonic == "shfl") {
        return Pipe::Memory;
    }
    if (mnemonic == "match") {
        return Pipe::Sfu;
    }
    return Pipe::Int32;
}

/// Offers the value and waits. Without .sync, as in old PTX, the group is the lanes that are active.
template <typename T>
Slot meet(Decoder& d, Slot value) {
    d.cost(exchangePipe(d.mnemonic()));
    d.copy<T>(d.context().kernel.exchange, value);
    // A temporary would not outlast other lanes' instructions.
    Slot kept = d.context().storage.members();
    if (!d.take("sync")) {
        d.emit<ActiveMask>({.slots = {kept}});
    } else if (const Slot members = d.read<uint32_t>(d.operandCount() - 1);
               std::ranges::count(d.context().storage.temporaries(), members) > 0) {
        d.copy<uint32_t>(kept, members);
    } else {
        kept = members;
    }
    d.wait(BasicBlock::Ending::WarpSync, kept);
    return kept;
}

template <typename T, bool UsesOwn = false, typename Fold>
std::pair<Slot, Slot> overGroup(Decoder& d, Slot value, Fold) {
    const Slot members = meet<T>(d, value);
    const std::pair results(d.temporary(), d.temporary());
    d.emit<OverGroup<T, Fold, UsesOwn>>({.slots = {results.first, results.second, members}});
    return results;
}

/// Writes "d" or "d|p".
void writeWithFlag(Decoder& d, Slot value, Slot flag) {
    if (d.operand(0).kind != ptx::Operand::Kind::List) {
        d.write<uint32_t>(0, value);
        return;
    }
    const auto results = d.parts(0, 2);
    d.write<uint32_t>(results[0], value);
    d.write<bool>(results[1], flag);
}

template <typename T, typename Combine>
void reduceWith(Decoder& d, Combine) {
    const auto fold = [](uint32_t soFar, T value, T, int, bool isFirst) -> uint32_t {
        if (isFirst) {
            return value;
        }
        return Combine()(static_cast<T>(soFar), value);
    };
    d.write<uint32_t>(0, overGroup<T>(d, d.read<T>(1), fold).first);
}

/// The least or the greatest, found among integers that are in the same order as the floats.
void reduceFloats(Decoder& d) {
    const bool takesLargest = d.require<size_t>({"min", "max"}) == 1;
    const bool nanWins = d.take("NaN");
    const Slot keptBits = d.constant(d.take("abs") ? INT32_MAX : -1);
    const Slot nanKey = d.constant(takesLargest == nanWins ? INT32_MAX : INT32_MIN);
    const auto keyOf = [](int32_t bits, int32_t kept, int32_t ofNan) {
        const int32_t value = bits & kept;
        return std::isnan(std::bit_cast<float>(value)) ? ofNan : value ^ (value >> 31 & INT32_MAX);
    };
    const auto extreme = [&](auto choose) {
        using Choose = decltype(choose);
        const auto fold = [](uint32_t soFar, int32_t key, int32_t, int, bool isFirst) -> uint32_t {
            return isFirst ? key : Choose()(static_cast<int32_t>(soFar), key);
        };
        return overGroup<int32_t>(d, d.apply(keyOf, d.read<int32_t>(1), keptBits, nanKey), fold).first;
    };
    const Slot key = takesLargest ? extreme([](int32_t a, int32_t b) { return std::max(a, b); })
                                  : extreme([](int32_t a, int32_t b) { return std::min(a, b); });
    const auto bitsOf = [](int32_t a) { return a == INT32_MIN ? INT32_MAX : a ^ (a >> 31 & INT32_MAX); };
    d.write<uint32_t>(0, d.apply(bitsOf, key));
}

} // namespace

void activeMask(Decoder& d) {
    d.takeType();
    const Slot mask = d.temporary();
    d.emit<ActiveMask>({.slots = {mask}});
    d.write<uint32_t>(0, mask);
}

void shuffle(Decoder& d) {
    d.takeType();
    using enum ShuffleMode;
    const auto mode = d.require<ShuffleMode>({"up", "down", "bfly", "idx"});
    meet<uint32_t>(d, d.read<uint32_t>(1));
    const bool hasFlag = d.operand(0).kind == ptx::Operand::Kind::List;
    const ptx::Operand& result = d.parts(0, hasFlag ? 2 : 1).front();
    const std::optional<Slot> direct = d.destination<uint32_t>(result);
    const Operation operation{
        .slots = {direct ? *direct : d.temporary(), d.temporary(), d.read<uint32_t>(2), d.read<uint32_t>(3)}};
    switch (mode) {
    case Up:
        d.emit<Shuffle<Up>>(operation);
        break;
    case Down:
        d.emit<Shuffle<Down>>(operation);
        break;
    case Butterfly:
        d.emit<Shuffle<Butterfly>>(operation);
        break;
    case Index:
        d.emit<Shuffle<Index>>(operation);
        break;
    }
    if (!direct) {
        d.write<uint32_t>(result, operation.slots[0]);
    }
    if (hasFlag) {
        d.write<bool>(d.parts(0, 2).back(), operation.slots[1]);
    }
}

void vote(Decoder& d) {
    d.takeType();
    const Slot own = d.apply([](bool a) -> uint32_t { return a; }, d.read<bool>(1));
    const auto [ballot, group] = overGroup<uint32_t>(
        d, own, [](uint32_t soFar, uint32_t value, uint32_t, int lane, bool) { return soFar | (value << lane); });
    enum class Vote { Ballot, All, Any, Uniform };
    switch (d.require<Vote>({"ballot", "all", "any", "uni"})) {
    case Vote::Ballot:
        d.write<uint32_t>(0, ballot);
        break;
    case Vote::All:
        d.write<bool>(0, d.apply([](uint32_t a, uint32_t all) { return a == all; }, ballot, group));
        break;
    case Vote::Any:
        d.write<bool>(0, d.apply([](uint32_t a) { return a != 0; }, ballot));
        break;
    case Vote::Uniform:
        d.write<bool>(0, d.apply([](uint32_t a, uint32_t all) { return a == 0 || a == all; }, ballot, group));
        break;
    }
}

void elect(Decoder& d) {
    const auto firstLane = [](uint32_t soFar, uint32_t, uint32_t, int lane, bool isFirst) -> uint32_t {
        if (isFirst) {
            return lane;
        }
        return soFar;
    };
    const Slot leader = overGroup<uint32_t>(d, d.constant(0U), firstLane).first;
    const Slot own = d.context().storage.special(*findSpecialRegister("%laneid"));
    writeWithFlag(d, leader, d.apply([](uint32_t a, uint32_t b) { return a == b; }, leader, own));
}

void match(Decoder& d) {
    withType<uint32_t, uint64_t>(d, d.takeType(), [&]<typename T>(T) {
        const auto [same, group] =
            overGroup<T, true>(d, d.read<T>(1), [](uint32_t soFar, T value, T own, int lane, bool) {
                if (value == own) {
                    soFar |= laneBit[lane];
                }
                return soFar;
            });
        if (d.takeOneOf({"any", "all"}) == 0) {
            d.write<uint32_t>(0, same);
            return;
        }
        const Slot all = d.apply([](uint32_t a, uint32_t b) { return a == b; }, same, group);
        const auto maskOrZero = [](uint32_t mask, bool keeps) { return keeps ? mask : 0; };
        writeWithFlag(d, d.apply(maskOrZero, same, all), all);
    });
}

void reduce(Decoder& d) {
    if (d.take("f32")) {
        reduceFloats(d);
        return;
    }
    withType<uint32_t, int32_t>(d, d.takeType(), [&]<typename T>(T) {
        enum class Fold { Add, And, Or, Xor, Min, Max };
        switch (d.require<Fold>({"add", "and", "or", "xor", "min", "max"})) {
        case Fold::Add:
            reduceWith<uint32_t>(d, std::plus());
            break;
        case Fold::And:
            reduceWith<uint32_t>(d, std::bit_and());
            break;
        case Fold::Or:
            reduceWith<uint32_t>(d, std::bit_or());
            break;
        case Fold::Xor:
            reduceWith<uint32_t>(d, std::bit_xor());
            break;
        case Fold::Min:
            reduceWith<T>(d, [](T a, T b) { return std::min(a, b); });
            break;
        case Fold::Max:
            reduceWith<T>(d, [](T a, T b) { return std::max(a, b); });
            break;
        }
    });
}

} // namespace atlas::sim::collective
