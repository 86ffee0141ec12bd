#pragma once

#include "lab/launch_request.h"

// A launch's counters, put into words.
namespace atlas::lab {

struct Advice {
    std::string text;
    std::string term; ///< The page that says more.
};

/// What wastes the most, by the counters. It is empty for a launch with nothing amiss.
std::vector<Advice> adviceOn(const LaunchResult& launch, int smCount);

/// The page about a Timing's bottleneck.
std::string termOfBottleneck(const std::string& bottleneck);

/// "32 sect", "16 lanes" and the like, the most telling first. A full warp and a short wait go unsaid.
Strings costsOf(const sim::Outcome& outcome, const std::pair<std::string, int>& line);

} // namespace atlas::lab
