#include "device/known_paths.h"

#include "device/allocations.h"
#include "device/launch_history.h"

#include <utility>

namespace atlas::device {
namespace {

constexpr size_t mostKnownLaunches = 256;
constexpr size_t mostKnownRanges = 1 << 14; // Of one launch's MemoryUse.
constexpr uint64_t largestCopiedVariable = 1 << 16;

/// Which stores change nothing depends on the values, and matters only to work that may run at the same time.
bool tellsRewrites(const sim::Options& options) {
    return options.noted == sim::Options::Noted::Everything;
}

} // namespace

std::string KnownPaths::steeringArgumentsOf(const sim::Kernel& kernel, const sim::Launch& launch) {
    std::string bytes;
    for (size_t number = 0; number < launch.arguments.size(); ++number) {
        const sim::Bytes& argument = launch.arguments[number];
        for (size_t at = 0; at < argument.size(); ++at) {
            if (!kernel.steering || kernel.steering->parameterBytes[kernel.parameters[number].offset + at]) {
                bytes += static_cast<char>(argument[at]);
            }
        }
    }
    return bytes;
}

void KnownPaths::learn(const std::string& key, const launch::LaunchResult& result, const sim::Options& options) {
    entries_.erase(key);
    if (!result.outcome.finished || !result.outcome.findings.empty() || result.outcome.hasExcused) {
        return;
    }
    Entry entry;
    for (const sim::BufferUse& use : memory_.uses()) {
        sim::Buffer& buffer = memory_.buffers().at(use.address);
        Operand& operand = entry.operands.emplace_back(Operand{use.address, buffer.era});
        if (!use.steers()) {
            continue;
        }
        const bool isCopied =
            sim::DeviceMemory::isVariableAddress(use.address) && buffer.size() <= largestCopiedVariable;
        if (use.writes() || (!isCopied && !hasVersions(buffer))) {
            return;
        }
        if (isCopied) {
            operand.contents.emplace(buffer.contents().begin(), buffer.contents().end());
        } else {
            operand.version = buffer.version;
        }
    }
    entry.result = result;
    entry.result.trace.reset();
    sim::MemoryUse& use = entry.result.outcome.memoryUse;
    std::ranges::copy(std::exchange(use.rewrites, {}), std::back_inserter(use.writes));
    use.writes = tellsRewrites(options) ? sim::ByteRanges() : sim::merged(std::move(use.writes));
    use.writes.shrink_to_fit();
    if (entries_.size() == mostKnownLaunches) {
        entries_.clear();
    }
    if (use.rangeCount() <= mostKnownRanges) {
        entries_[key] = std::move(entry);
    }
}

bool KnownPaths::isAsItWas(const Operand& operand) const {
    const auto found = memory_.buffers().find(operand.address);
    if (found == memory_.buffers().end() || found->second.era != operand.era) {
        return false;
    }
    sim::Buffer& buffer = found->second;
    return operand.contents ? std::ranges::equal(*operand.contents, buffer.contents())
                            : operand.version.value_or(buffer.version) == buffer.version;
}

std::optional<launch::LaunchResult> KnownPaths::follow(const std::string& key, const hardware::Device& device,
                                                       const Function& function, const sim::Launch& launch,
                                                       sim::Options options) {
    const auto found = entries_.find(key);
    if (found == entries_.end() ||
        !std::ranges::all_of(found->second.operands, std::bind_front(&KnownPaths::isAsItWas, this))) {
        return std::nullopt;
    }
    launch::LaunchResult result = found->second.result;
    sim::Outcome& known = result.outcome;
    const bool notesStores = tellsRewrites(options);
    options.noted = notesStores ? sim::Options::Noted::Writes : sim::Options::Noted::Nothing;
    options.check = false;
    options.timing = false;
    // Listed atomics can pass their limit in any run, so a launch that has them must be ready to start again.
    options.areBlocksApart = function.kernel().blockOrder == sim::BlockOrder::Free;
    const bool suitsThreads = options.areBlocksApart || known.jobsUsed > 1;
    if (!suitsThreads || LaunchHistory::isShort(known)) {
        options.jobs = 1;
    }
    launch::LaunchResult values = function.run(device, launch, memory_, options);
    if (!values.outcome.finished) {
        return values;
    }
    if (notesStores) {
        known.memoryUse.writes = std::move(values.outcome.memoryUse.writes);
        known.memoryUse.rewrites = std::move(values.outcome.memoryUse.rewrites);
    }
    return result;
}

} // namespace atlas::device
