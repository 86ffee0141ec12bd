#pragma once

#include "device/module.h"

namespace atlas::device {

/// Spares a loop the checks of a launch that computes with new values, but is proved to do all else as before.
///
/// If all that steers a kernel is the same, each thread runs the same instructions at the same addresses. Its counters
/// and its time are then the same, and the checks can find nothing new. So only its values are computed.
class KnownPaths {
public:
    explicit KnownPaths(sim::DeviceMemory& memory) : memory_(memory) {}

    /// The launch's arguments, less those that cannot steer it.
    static std::string steeringArgumentsOf(const sim::Kernel& kernel, const sim::Launch& launch);

    /// After a launch with checks, and before its uses of memory are taken. `key` must hold all that steers it, apart
    /// from memory.
    void learn(const std::string& key, const launch::LaunchResult& result, const sim::Options& options);
    /// Runs it, unless its paths are unknown.
    std::optional<launch::LaunchResult> follow(const std::string& key, const hardware::Device& device,
                                               const Function& function, const sim::Launch& launch,
                                               sim::Options options);

private:
    struct Operand {
        uint64_t address = 0;
        uint64_t era = 0;
        // Where it steers, it has one of these.
        std::optional<uint64_t> version;
        std::optional<sim::Bytes> contents;
    };

    struct Entry {
        std::vector<Operand> operands;
        launch::LaunchResult result;
    };

    bool isAsItWas(const Operand& operand) const;

    sim::DeviceMemory& memory_;
    std::map<std::string, Entry> entries_;
};

} // namespace atlas::device
