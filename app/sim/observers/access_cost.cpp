#include "sim/observers/access_cost.h"

#include "sim/instructions/x86.h"

#include <algorithm>
#include <limits>

namespace atlas::sim {
namespace {

using hardware::sectorBytes;
constexpr uint32_t bankCount = 32;
constexpr uint32_t bankBytes = 4;

/// What a group of lanes needs with no conflict.
uint32_t fewestPassesFor(LaneMask lanes) {
    return lanes != 0 ? 1 : 0;
}

/// A key for each lane. No key that matters may be the largest.
template <typename Key>
class LaneKeys {
public:
    static constexpr Key largest = std::numeric_limits<Key>::max();

    template <typename KeyOf>
    explicit LaneKeys(KeyOf keyOf) {
        *reinterpret_cast<Vector*>(padded_.data()) = ~Vector();
#pragma omp simd
        for (int lane = 0; lane < warpSize; ++lane) {
            padded_[vectorLanes + lane] = keyOf(lane);
        }
    }

    Key operator[](int lane) const { return padded_[vectorLanes + lane]; }

    /// For each lane, how many of those before it have its key.
    void findRanks(Lanes<Key>& ranks) const {
#pragma GCC unroll 2
        for (int first = 0; first < warpSize; first += vectorLanes) {
            const Vector own = *reinterpret_cast<const Vector*>(&padded_[vectorLanes + first]);
            Vector rank{};
#pragma GCC unroll 32
            for (int distance = 1; distance < first + vectorLanes; ++distance) {
                const Vector before = *reinterpret_cast<const Vector*>(&padded_[vectorLanes + first - distance]);
                rank -= reinterpret_cast<Vector>(own == before); // True is all ones.
            }
            *reinterpret_cast<Vector*>(&ranks[first]) = rank;
        }
    }

    LaneMask firstOfEach() const {
        Lanes<Key> ranks;
        findRanks(ranks);
        return lanesWhere([&](int lane) { return ranks[lane] == 0; });
    }

private:
    using Vector [[gnu::vector_size(32), gnu::aligned(sizeof(Key))]] = Key;
    static constexpr int vectorLanes = 32 / sizeof(Key);
    static_assert(alignof(Vector) == sizeof(Key));

    alignas(32) std::array<Key, vectorLanes + warpSize> padded_;
};

template <typename Key>
LaneKeys<Key> keysOf(const Access& access, LaneMask lanes, uint32_t unit) {
    const Key kept = LaneKeys<Key>::largest / 2 & -uint64_t{unit};
    return LaneKeys<Key>([&](int lane) -> Key {
        const Key idle = -static_cast<Key>((lanes & laneBit[lane]) == 0);
        return (static_cast<Key>(access.addresses[lane]) & kept) | idle;
    });
}

/// Calls `use` with the lanes' addresses, rounded down to a unit, in as few bits as tell them apart. Other lanes get
/// the largest key.
template <typename Use>
void withKeys(const Access& access, LaneMask lanes, uint32_t unit, Use use) {
    workWith(bestHostIsa(), [&] {
        const uint64_t first = access.addresses[0];
        uint64_t differences = 0;
        for (int lane = 0; lane < warpSize; ++lane) {
            differences |= access.addresses[lane] ^ first;
        }
        if (differences <= INT16_MAX) {
            use(keysOf<uint16_t>(access, lanes, unit));
        } else if (differences <= INT32_MAX) {
            use(keysOf<uint32_t>(access, lanes, unit));
        } else {
            use(keysOf<uint64_t>(access, lanes, unit));
        }
    });
}

/// One of those lanes for each unit of memory that they start in.
LaneMask oneLaneForEach(uint32_t unit, const Access& access, LaneMask lanes) {
    LaneMask found = 0;
    withKeys(access, lanes, unit, [&](const auto& keys) { found = lanes & keys.firstOfEach(); });
    return found;
}

uint32_t mostLanesInABank(const Access& access, LaneMask lanes) {
    std::array<uint8_t, bankCount> counts{};
    uint8_t most = 0;
    forEachLane(lanes,
                [&](int lane) { most = std::max(most, ++counts[access.addresses[lane] / bankBytes % bankCount]); });
    return most;
}

/// The most different words that any one bank must deliver to these lanes.
uint32_t busiestBank(const Access& access, LaneMask lanes) {
    uint32_t banks = 0;
    forEachLane(lanes, [&](int lane) { banks |= 1U << (access.addresses[lane] / bankBytes % bankCount); });
    if (countLanes(banks) == countLanes(lanes)) {
        return fewestPassesFor(lanes);
    }
    // A wide access is aligned, so where two of them meet in any bank they meet in their first.
    return mostLanesInABank(access, oneLaneForEach(bankBytes, access, lanes));
}

/// As the bins of a histogram do.
bool spansFewSectors(const Access& access) {
    return access.lowestAddress() % sectorBytes + access.pattern->spannedBytes <= uint64_t{32} * sectorBytes;
}

/// For an atomic that does: each turn's sectors are then the bits of a word.
template <typename Key>
uint32_t countServingsNearby(const Access& access, const Lanes<Key>& turns, Key lastTurn) {
    const auto start = static_cast<uint32_t>(access.lowestAddress() % sectorBytes - access.pattern->lowestOffset);
    Lanes<uint32_t> sectorBits;
#pragma omp simd
    for (int lane = 0; lane < warpSize; ++lane) {
        sectorBits[lane] = 1U << (start + access.pattern->narrowOffsets[lane]) / sectorBytes;
    }
    uint32_t servings = 0;
    constexpr uint32_t usualTurns = 3; // Always to take so many spares the host a branch that it cannot predict.
    for (uint32_t turn = 0; turn < std::max<uint32_t>(lastTurn + 1, usualTurns); ++turn) {
        uint32_t taken = 0;
        for (int lane = 0; lane < warpSize; ++lane) {
            taken |= sectorBits[lane] & -static_cast<uint32_t>(turns[lane] == turn);
        }
        servings += std::popcount(taken);
    }
    return servings;
}

bool pairsShareAddresses(const Access& access, int distance) {
    bool shared = true;
    forEachLane(access.lanes, [&](int lane) {
        const int partner = lane ^ distance;
        shared =
            shared && ((access.lanes & laneBit[partner]) == 0 || access.addresses[lane] == access.addresses[partner]);
    });
    return shared;
}

/// 64-bit accesses are served by half-warps and 128-bit ones by quarter-warps. Loads merge those groups in pairs where
/// neighbouring lanes read the same address.
template <typename Cost>
uint32_t sumOverGroups(const Access& access, Cost cost) {
    uint32_t groups = std::max(access.bytes / bankBytes, 1U);
    if (groups > 1 && access.kind == Access::Kind::Load &&
        (pairsShareAddresses(access, 1) || pairsShareAddresses(access, 2))) {
        groups /= 2;
    }
    const uint32_t groupLanes = warpSize / groups;
    const LaneMask firstGroup = allLanes >> (warpSize - groupLanes);
    uint32_t total = 0;
    for (uint32_t first = 0; first < warpSize; first += groupLanes) {
        total += cost(access.lanes & (firstGroup << first));
    }
    return total;
}

} // namespace

uint32_t countSectors(const Access& access) {
    if (!access.stride) {
        return countLanes(oneLaneForEach(sectorBytes, access, allLanes));
    }
    if (*access.stride >= sectorBytes) {
        return warpSize;
    }
    return access.addresses.back() / sectorBytes - access.addresses.front() / sectorBytes + 1;
}

AtomicCost::AtomicCost(const Access& access) {
    if (access.stride == 0U) {
        repeats = std::popcount(access.lanes);
        sectors = repeats;
        return;
    }
    // A lane is served in the turn that is its rank at its address. Each turn takes each of its sectors once.
    withKeys(access, access.lanes, 1, [&]<typename Key>(const LaneKeys<Key>& addresses) {
        Lanes<Key> turns;
        addresses.findRanks(turns);
        const auto turnOf = [&](int lane) -> Key {
            return turns[lane] & -static_cast<Key>(addresses[lane] != LaneKeys<Key>::largest);
        };
        Key lastTurn = 0;
        for (int lane = 0; lane < warpSize; ++lane) {
            lastTurn = std::max(lastTurn, turnOf(lane));
        }
        repeats = lastTurn + 1;
        if (access.lanes == allLanes && spansFewSectors(access)) {
            sectors = countServingsNearby(access, turns, lastTurn);
            return;
        }
        const LaneKeys<Key> servings(
            [&](int lane) -> Key { return (addresses[lane] & -Key{sectorBytes}) | turnOf(lane); });
        sectors = countLanes(access.lanes & servings.firstOfEach());
    });
}

uint32_t countWavefronts(const Access& access) {
    if (access.bytes <= bankBytes && access.stride && *access.stride <= bankBytes) {
        return 1;
    }
    if (access.stride == access.bytes) {
        return access.bytes / bankBytes;
    }
    return sumOverGroups(access, [&](LaneMask lanes) { return busiestBank(access, lanes); });
}

uint32_t countAtomicWavefronts(const Access& access) {
    return sumOverGroups(access, [&](LaneMask lanes) { return mostLanesInABank(access, lanes); });
}

uint32_t countAddresses(const Access& access) {
    if (access.stride) {
        return *access.stride == 0 ? 1 : warpSize;
    }
    return countLanes(oneLaneForEach(1, access, allLanes));
}

Lanes<uint32_t> passOfEachLane(const Access& access) {
    const bool isAtomic = access.kind == Access::Kind::Atomic;
    Lanes<uint32_t> passes{};
    uint32_t earlier = 0;
    sumOverGroups(access, [&](LaneMask lanes) {
        std::array<std::vector<uint64_t>, bankCount> words;
        forEachLane(lanes, [&](int lane) {
            const uint64_t word = access.addresses[lane] / bankBytes;
            std::vector<uint64_t>& seen = words[word % bankCount];
            // Lanes that want the same word share a pass, except in an atomic.
            auto found = std::ranges::find(seen, word);
            if (isAtomic || found == seen.end()) {
                found = seen.insert(seen.end(), word);
            }
            passes[lane] = earlier + static_cast<uint32_t>(found - seen.begin());
        });
        const uint32_t ownPasses = isAtomic ? mostLanesInABank(access, lanes) : busiestBank(access, lanes);
        earlier += ownPasses;
        return ownPasses;
    });
    return passes;
}

uint32_t countIdealWavefronts(const Access& access) {
    if (access.bytes <= bankBytes) {
        return 1;
    }
    return sumOverGroups(access, [](LaneMask lanes) { return fewestPassesFor(lanes); });
}

} // namespace atlas::sim
