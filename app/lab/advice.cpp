#include "lab/advice.h"

#include "support/number_format.h"

#include <algorithm>
#include <cmath>

namespace atlas::lab {
namespace {

using sim::Counters;

// A line is named where it needs this many times the least, and its waste is this share of all such work.
constexpr double notableRatio = 1.9;
constexpr double notableShare = 0.2;

double ratioOf(uint64_t total, uint64_t count) {
    return static_cast<double>(total) / static_cast<double>(count);
}

std::string each(uint64_t total, uint64_t count) {
    return formatNumber(std::round(10 * ratioOf(total, count)) / 10);
}

/// What some requests took, and the least that they could have.
struct Effort {
    uint64_t requests = 0;
    uint64_t taken = 0;
    uint64_t least = 0;

    uint64_t waste() const { return taken - std::min(taken, least); }
};

Effort loadSectorsOf(const Counters& counters) {
    return {counters.globalLoadRequests, counters.globalLoadSectors,
            std::max(counters.globalLoadRequests, counters.globalLoadBytes / hardware::sectorBytes)};
}

Effort storeSectorsOf(const Counters& counters) {
    return {counters.globalStoreRequests, counters.globalStoreSectors,
            std::max(counters.globalStoreRequests, counters.globalStoreBytes / hardware::sectorBytes)};
}

Effort loadPassesOf(const Counters& counters) {
    return {counters.sharedLoadRequests, counters.sharedLoadWavefronts,
            counters.sharedLoadWavefronts - counters.sharedLoadConflicts};
}

Effort storePassesOf(const Counters& counters) {
    return {counters.sharedStoreRequests, counters.sharedStoreWavefronts,
            counters.sharedStoreWavefronts - counters.sharedStoreConflicts};
}

Effort atomicTurnsOf(const Counters& counters) {
    // Four sectors hold a word for every lane.
    return {counters.sharedAtomicRequests + counters.globalAtomicRequests,
            counters.sharedAtomicWavefronts + counters.globalAtomicSectors,
            2 * counters.sharedAtomicRequests + 4 * counters.globalAtomicRequests};
}

Effort constantsOf(const Counters& counters) {
    return {counters.constantRequests, counters.constantAddresses, counters.constantRequests};
}

struct Cost {
    Effort (*of)(const Counters&);
    const char* note;
    const char* fault;
    const char* unit;
    const char* term;
};

constexpr auto costs = std::to_array<Cost>({
    {loadSectorsOf, "sect", "is not coalesced", "sectors a load", "memory-coalescing"},
    {storeSectorsOf, "sect", "is not coalesced", "sectors a store", "memory-coalescing"},
    {loadPassesOf, "pass", "has bank conflicts", "passes a load", "bank-conflict"},
    {storePassesOf, "pass", "has bank conflicts", "passes a store", "bank-conflict"},
    {atomicTurnsOf, "turns", "has atomics that are served one by one", "turns a request", "atomic-operation"},
    {constantsOf, "const", "reads constant memory by lane", "addresses a load", "constant-memory"},
});

std::optional<Advice> adviceOn(const sim::Outcome& outcome, const Cost& cost) {
    const auto worst =
        std::ranges::max_element(outcome.lines, {}, [&](const auto& line) { return cost.of(line.second).waste(); });
    if (worst == outcome.lines.end()) {
        return std::nullopt;
    }
    const Effort effort = cost.of(worst->second);
    // Waste that is small beside the launch's instructions cannot be why it is slow.
    const uint64_t all = std::max(cost.of(outcome.counters).taken, outcome.counters.warpInstructions / 4);
    if (effort.waste() == 0 || ratioOf(effort.taken, effort.least) < notableRatio ||
        ratioOf(effort.waste(), all) < notableShare) {
        return std::nullopt;
    }
    return Advice{Path(worst->first.first).filename().string() + ":" + std::to_string(worst->first.second) + " " +
                      cost.fault + ": " + each(effort.taken, effort.requests) + " " + cost.unit + ".",
                  cost.term};
}

} // namespace

std::vector<Advice> adviceOn(const LaunchResult& launch, int smCount) {
    const sim::Outcome& outcome = launch.outcome;
    const Counters& all = outcome.counters;
    std::vector<Advice> advice;
    if (outcome.timing && outcome.timing->activity.contains("waves") && outcome.timing->bottleneck != "overhead" &&
        outcome.timing->bottleneck != "latency") { // Their own sentences say it.
        const double blocks = std::round(outcome.timing->activity.at("waves") * outcome.occupancy.blocks * smCount);
        if (2 * blocks <= smCount) {
            advice.push_back({"Only " + formatNumber(blocks) + " of the " + formatNumber(smCount) +
                                  " SMs have a block, and the rest are idle.",
                              "streaming-multiprocessor-utilization"});
        }
    }
    if (launch.spillBytes > 0) {
        advice.push_back({"Each thread spills " + formatBytes(launch.spillBytes) +
                              " of registers to local memory, which no counter shows.",
                          "register-spilling"});
    }
    if (!launch.hasNoStack && 20 * all.localRequests > all.warpInstructions) {
        advice.push_back({formatPercent(ratioOf(all.localRequests, all.warpInstructions)) +
                              " of the instructions use local memory, as an array with a variable index does.",
                          "local-memory"});
    }
    for (const Cost& cost : costs) {
        if (const auto found = adviceOn(outcome, cost);
            found && (advice.empty() || advice.back().term != found->term)) {
            advice.push_back(*found);
        }
    }
    if (2 * all.threadInstructions < hardware::warpSize * all.warpInstructions) {
        advice.push_back({"On average only " + each(all.threadInstructions, all.warpInstructions) +
                              " of a warp’s 32 lanes are active.",
                          "warp-divergence"});
    }
    return advice;
}

std::string termOfBottleneck(const std::string& bottleneck) {
    static const std::map<std::string, std::string> terms{{"issue", "issue-efficiency"},
                                                          {"fp64", "floating-point-formats"},
                                                          {"sfu", "special-function-unit"},
                                                          {"lsu", "load-store-unit"},
                                                          {"l2", "l2-cache"},
                                                          {"dram", "memory-bound"},
                                                          {"dispatch", "block-size"},
                                                          {"atomic", "atomic-operation"},
                                                          {"latency", "latency-hiding"},
                                                          {"overhead", "overhead"}};
    return terms.contains(bottleneck) ? terms.at(bottleneck) : "compute-bound";
}

Strings costsOf(const sim::Outcome& outcome, const std::pair<std::string, int>& line) {
    const Counters& counters = outcome.lines.at(line);
    Strings notes;
    for (const Cost& cost : costs) {
        if (const Effort effort = cost.of(counters); effort.requests > 0) {
            const std::string unit = std::string(" ") + cost.note;
            const std::string note = each(effort.taken, effort.requests) + unit;
            if (notes.empty() || !notes.back().ends_with(unit)) {
                notes.push_back(note);
            } else if (notes.back() != note) { // The loads', and then the stores'.
                notes.back() = replaced(notes.back(), unit, "/") + note;
            }
        }
    }
    if (counters.threadInstructions < (hardware::warpSize - 1) * counters.warpInstructions) {
        notes.push_back(each(counters.threadInstructions, counters.warpInstructions) + " lanes");
    }
    // A line that has all the waiting, as in the smallest kernels, is compared with nothing.
    if (outcome.timing && outcome.timing->waitsByLine.contains(line)) {
        if (const long percent = std::lround(100 * outcome.timing->waitsByLine.at(line));
            percent >= 10 && percent < 100) {
            notes.push_back(std::to_string(percent) + "% stall");
        }
    }
    return notes;
}

} // namespace atlas::lab
