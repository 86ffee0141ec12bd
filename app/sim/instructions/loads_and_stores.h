#pragma once

#include "sim/instructions/access.h"
#include "sim/vectors/routines.h"

// The operations that move values between memory and registers. Slot 0 is the address, and the others are the elements.
namespace atlas::sim {

/// Lanes move in groups of this many, which is one vector of words.
inline constexpr int groupLanes = 8;

/// Whether the mask has every lane of a group after its first.
constexpr bool coversGroup(LaneMask mask, int first) {
    constexpr LaneMask rest = (1U << groupLanes) - 2;
    return (mask >> first & rest) == rest;
}

/// The registers of an access's elements, which are words.
inline std::array<uint32_t*, 4> elementsOf(Warp& warp, const Operation& operation) {
    const auto at = [&](size_t element) { return warp.values<uint32_t>(operation.slots[element + 1]); };
    return {at(0), at(1), at(2), at(3)};
}

/// Calls `use` with the number of words in each lane, as a constant.
template <typename Use>
auto withVectorLength(const Operation& operation, Use use) {
    return operation.elements == 2 ? use(std::integral_constant<size_t, 2>())
                                   : use(std::integral_constant<size_t, 4>());
}

template <typename T>
struct Load {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        forEachAccess(warp, operation, lanes, Access::Kind::Load, sizeof(T),
                      [&](const Access& access, std::byte* origin) { move(warp, operation, access, origin); });
    }

    static void move(Warp& warp, const Operation& operation, const Access& access, const std::byte* origin) {
        if (!origin) {
            forEachLane(access.lanes, [&](int lane) {
                const std::byte* bytes = bytesOfLane(warp, access, lane, nullptr);
                for (size_t element = 0; element < operation.elements; ++element) {
                    warp.values<Stored<T>>(operation.slots[element + 1])[lane] =
                        loadFrom<T>(bytes + element * sizeof(T));
                }
            });
            return;
        }
        if (access.lanes == allLanes && operation.elements > 1) {
            gatherVectors(warp, operation, *access.pattern, origin);
            return;
        }
        for (size_t element = 0; element < operation.elements; ++element) {
            const Slot slot = operation.slots[element + 1];
            alignas(32) Lanes<Stored<T>> staged;
            Stored<T>* const values = access.lanes == allLanes ? warp.values<Stored<T>>(slot) : staged.data();
            gather(values, *access.pattern, origin + element * sizeof(T));
            if (access.lanes != allLanes) {
                writeLanes<Stored<T>>(warp, slot, access.lanes, [&](int lane) { return staged[lane]; });
            }
        }
    }

    static void gatherVectors(Warp& warp, const Operation& operation, const AddressPattern& pattern,
                              const std::byte* origin) {
        if (sizeof(T) != sizeof(uint32_t) || pattern.stride == 0U || operation.elements == 3) {
            for (size_t element = 0; element < operation.elements; ++element) {
                gather(warp.values<Stored<T>>(operation.slots[element + 1]), pattern, origin + element * sizeof(T));
            }
            return;
        }
        withVectorLength(operation, [&](auto length) {
            using Vector = std::array<uint32_t, length>;
            alignas(64) Lanes<Vector> staged;
            const auto* joined = reinterpret_cast<const uint32_t*>(origin);
            if (pattern.stride != sizeof(Vector)) {
#pragma GCC unroll 8
                for (int lane = 0; lane < warpSize; ++lane) {
                    std::memcpy(&staged[lane], origin + static_cast<int64_t>(pattern.offsets[lane]), sizeof(Vector));
                }
                joined = staged.front().data();
            }
            const std::array registers = elementsOf(warp, operation);
            routinesFor(warp.block().kernel().isa).splitWords(joined, std::span(registers).first(length));
        });
    }

    /// An idle lane reads what the first active one does.
    static void gather(Stored<T>* values, const AddressPattern& pattern, const std::byte* origin) {
        if (pattern.stride == sizeof(T)) {
#pragma omp simd
            for (int lane = 0; lane < warpSize; ++lane) {
                values[lane] = reinterpret_cast<const T*>(origin)[lane];
            }
            return;
        }
        if (pattern.stride == 0U) {
            const T value = loadFrom<T>(origin);
#pragma omp simd
            for (int lane = 0; lane < warpSize; ++lane) {
                values[lane] = value;
            }
            return;
        }
        const LaneMask follows = pattern.bytes == sizeof(T) ? pattern.follows : 0;
        const LaneMask repeats = pattern.repeats | ~(pattern.lanes | pattern.lanes << 1);
        for (int first = 0; first < warpSize; first += groupLanes) {
            const std::byte* const start = origin + static_cast<int64_t>(pattern.offsets[first]);
            if (coversGroup(follows, first)) {
#pragma omp simd
                for (int lane = 0; lane < groupLanes; ++lane) {
                    values[first + lane] = reinterpret_cast<const T*>(start)[lane];
                }
            } else if (coversGroup(repeats, first)) {
                const T value = loadFrom<T>(start);
#pragma omp simd
                for (int lane = 0; lane < groupLanes; ++lane) {
                    values[first + lane] = value;
                }
            } else {
                for (int lane = first; lane < first + groupLanes; ++lane) {
                    values[lane] = loadFrom<T>(origin + static_cast<int64_t>(pattern.offsets[lane]));
                }
            }
        }
    }
};

/// The same, with less to do for a repeat that nothing observes.
template <typename T, bool IsVector>
struct QuickLoad {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const uint32_t bytes = sizeof(T) * (IsVector ? operation.elements : 1);
        const bool writesAll = (lanes | operation.spareLanes) == allLanes;
        if (mayPassUnannounced(warp, operation) && (writesAll || !IsVector)) {
            if (const RepeatedAccess repeat = takeRepeat(warp, operation, lanes, bytes, true); repeat.origin) {
                if constexpr (IsVector) {
                    Load<T>::gatherVectors(warp, operation, *repeat.pattern, repeat.origin);
                } else if (writesAll) {
                    Load<T>::gather(warp.values<Stored<T>>(operation.slots[1]), *repeat.pattern, repeat.origin);
                } else {
                    forEachLane(lanes, [&](int lane) {
                        warp.values<Stored<T>>(operation.slots[1])[lane] =
                            loadFrom<T>(repeat.origin + static_cast<int64_t>(repeat.pattern->offsets[lane]));
                    });
                }
                return;
            }
        }
        if (!warp.leaveLockstep()) {
            handlerFor<Load<T>>(warp.block().kernel().isa)(warp, operation, lanes);
        }
    }
};

template <typename T>
struct Store {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        forEachAccess(warp, operation, lanes, Access::Kind::Store, sizeof(T),
                      [&](Access& access, std::byte* origin) { move(warp, operation, access, origin); });
    }

    static void move(Warp& warp, const Operation& operation, Access& access, std::byte* origin) {
        if (access.space != ptx::Space::Local) {
            warp.noteStore(access.lanes);
        }
        const auto placeOf = [&](int lane) { return bytesOfLane(warp, access, lane, origin); };
        const LaneMask follows = origin ? access.pattern->follows : 0;
        access.unchanged = access.lanes & ~scatter(warp, operation, operation.elements, access.lanes, follows, placeOf);
    }

    /// Gives the lanes that changed what was there.
    template <typename PlaceOf>
    static LaneMask scatter(Warp& warp, const Operation& operation, size_t elements, LaneMask lanes, LaneMask follows,
                            PlaceOf placeOf) {
        const Stored<T>* const values = warp.values<Stored<T>>(operation.slots[1]);
        if (elements == 1 && follows == allLanes - 1) {
            return storeRun<warpSize>(reinterpret_cast<T*>(placeOf(0)), values);
        }
        if (sizeof(T) == sizeof(uint32_t) && (elements == 2 || elements == 4) && lanes == allLanes) {
            return scatterVectors(warp, operation, placeOf);
        }
        LaneMask changed = 0;
        while (lanes != 0) {
            const int lane = std::countr_zero(lanes);
            std::byte* const bytes = placeOf(lane);
            if (elements == 1 && coversGroup(follows, lane)) {
                changed |= storeRun<groupLanes>(reinterpret_cast<T*>(bytes), values + lane) << lane;
                lanes &= ~(((1U << groupLanes) - 1) << lane);
                continue;
            }
            for (size_t element = 0; element < elements; ++element) {
                const T value = Input<T>(warp, operation.slots[element + 1])[lane];
                changed |= value == loadFrom<T>(bytes + element * sizeof(T)) ? 0 : laneBit[lane];
                std::memcpy(bytes + element * sizeof(T), &value, sizeof(T));
            }
            lanes &= lanes - 1;
        }
        return changed;
    }

    template <typename PlaceOf>
    static LaneMask scatterVectors(Warp& warp, const Operation& operation, PlaceOf placeOf) {
        return withVectorLength(operation, [&](auto length) {
            using Vector = std::array<uint64_t, length / 2>;
            alignas(64) Lanes<Vector> joined;
            const std::array registers = elementsOf(warp, operation);
            routinesFor(warp.block().kernel().isa)
                .joinWords(std::span(registers).first(length), reinterpret_cast<uint32_t*>(joined.data()));
            LaneMask changed = 0;
            for (int lane = 0; lane < warpSize; ++lane) {
                std::byte* const bytes = placeOf(lane);
                const auto old = loadFrom<Vector>(bytes);
                const uint64_t difference = (old.front() ^ joined[lane].front()) | (old.back() ^ joined[lane].back());
                changed |= static_cast<LaneMask>(difference != 0) << lane;
                std::memcpy(bytes, &joined[lane], sizeof(Vector));
            }
            return changed;
        });
    }

    template <int Count>
    static LaneMask storeRun(T* to, const Stored<T>* values) {
        LaneMask changed = 0;
        for (int lane = 0; lane < Count; ++lane) {
            changed |= laneBit[lane] & -static_cast<LaneMask>(to[lane] != static_cast<T>(values[lane]));
        }
#pragma omp simd
        for (int lane = 0; lane < Count; ++lane) {
            to[lane] = static_cast<T>(values[lane]);
        }
        return changed;
    }
};

template <typename T, bool IsVector>
struct QuickStore {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const size_t elements = IsVector ? operation.elements : 1;
        if (mayPassUnannounced(warp, operation)) {
            const RepeatedAccess repeat = takeRepeat(warp, operation, lanes, sizeof(T) * elements, false);
            if (repeat.origin) {
                warp.noteStore(lanes);
                Store<T>::scatter(warp, operation, elements, lanes, repeat.pattern->follows, [&](int lane) {
                    return repeat.origin + static_cast<int64_t>(repeat.pattern->offsets[lane]);
                });
                return;
            }
        }
        handlerFor<Store<T>>(warp.block().kernel().isa)(warp, operation, lanes);
    }
};

} // namespace atlas::sim
