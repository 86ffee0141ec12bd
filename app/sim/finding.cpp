#include "sim/finding.h"

#include <array>
#include <charconv>
#include <map>

namespace atlas::sim {

std::string Finding::term() const {
    static const std::map<std::string, std::string> terms{
        {"compile-error", "nvcc"},           {"unsupported", "parallel-thread-execution"},
        {"invalid-launch", "kernel-launch"}, {"out-of-bounds", "bounds-check"},
        {"misaligned", "memory-alignment"},  {"uninitialized-read", "shared-memory"},
        {"race", "race-condition"},          {"barrier-divergence", "syncthreads"},
        {"bad-warp-mask", "active-mask"},    {"assert", "device-printf"},
        {"no-progress", "deadlock"},         {"unwritten-output", "thread-indexing"},
        {"use-after-free", "global-memory"}, {"host-pointer", "global-memory"}};
    const auto found = terms.find(kind_);
    return found == terms.end() ? "error-handling" : found->second;
}

Finding Finding::movedTo(const Location& place) const {
    Finding moved(kind_, place, message(), isError_);
    moved.repeats = repeats;
    moved.warp = warp;
    return moved;
}

} // namespace atlas::sim
