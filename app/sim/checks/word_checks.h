#pragma once

#include "sim/checks/shadows.h"
#include "sim/checks/shared_shadow.h"
#include "sim/checks/spare_loads.h"

namespace atlas::sim {

/// Stamps each word that a lane uses, compares that with the stamps which were there, and reports the races.
class WordChecks {
public:
    WordChecks(const Kernel& kernel, HappensBefore& order, Shadows& shadows, SpareLoads& spareLoads)
        : kernel_(kernel), order_(order), shadows_(shadows), spareLoads_(spareLoads) {}

    void checkInBuffers(const Warp& warp, const Access& access, LaneMask lanes);
    void checkInShared(const Warp& warp, const Access& access, LaneMask lanes, SharedShadow& shadow);

private:
    /// The access that is being checked, at one lane.
    struct LaneAccess {
        const Warp& warp;
        const Access& access;
        int lane;
        Stamp stamp;
    };

    /// For a Shadow or a SharedShadow.
    template <typename AnyShadow>
    void checkEachLane(const Warp& warp, const Access& access, LaneMask lanes, AnyShadow& shadow);
    void checkForRace(const LaneAccess& later, Stamp earlier);
    bool isTolerated(const LaneAccess& later, const Instruction& earlier, bool wasWrite) const;
    void checkFences(const Race& race, Stamp earlier) const;

    const Kernel& kernel_;
    HappensBefore& order_;
    Shadows& shadows_;
    SpareLoads& spareLoads_;
};

} // namespace atlas::sim
