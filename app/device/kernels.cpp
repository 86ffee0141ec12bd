// How a simulated GPU runs kernels, and the work that they queue.

#include "device/simulated_gpu.h"
#include "timing/explanation.h"

#include <cstring>
#include <ranges>

namespace atlas::device {
namespace {

/// Any of them may be a pointer, also inside a structure.
std::vector<uint64_t> wordsIn(const std::vector<sim::Bytes>& arguments) {
    std::vector<uint64_t> all;
    for (const sim::Bytes& argument : arguments) {
        for (size_t at = 0; at + sizeof(uint64_t) <= argument.size(); at += sizeof(uint64_t)) {
            std::memcpy(&all.emplace_back(), &argument[at], sizeof(uint64_t));
        }
    }
    return all;
}

/// Of the buffers that have few bytes for each thread. The host's large pages are quicker to fill and to find.
void adviseOfArguments(const sim::Launch& launch, sim::DeviceMemory& memory) {
    constexpr uint64_t mostBytesForThread = 64;
    const uint64_t threads = launch.grid.count() * launch.block.count();
    for (const uint64_t word : wordsIn(launch.arguments)) {
        const sim::Buffer* const buffer = memory.near(word);
        if (buffer && hasVersions(*buffer) && buffer->size() / mostBytesForThread <= threads) {
            sim::adviseDenseUse({buffer->data(), buffer->size()});
        }
    }
}

std::string kernelAndShapeOf(const KernelCommand& command) {
    const sim::Launch& launch = command.launch;
    return command.function->name + launch.grid.text() + launch.block.text() + launch.clusterShape().text() +
           std::to_string(launch.dynamicSharedBytes);
}

/// All that decides what a launch does, but for its arguments and memory.
std::string settingOf(const KernelCommand& command, const sim::Options& options) {
    const sim::Launch& launch = command.launch;
    std::string key = kernelAndShapeOf(command);
    for (const uint64_t number : {reinterpret_cast<uint64_t>(command.function->module.get()), launch.workspace,
                                  static_cast<uint64_t>(launch.carveoutPercent.value_or(-1)), options.workingSetBytes,
                                  static_cast<uint64_t>(options.noted)}) {
        key += " " + std::to_string(number);
    }
    key.append(reinterpret_cast<const char*>(options.unsettled.data()), std::span(options.unsettled).size_bytes());
    return key;
}

std::string replayKeyOf(const KernelCommand& command, const sim::Options& options) {
    std::string key = settingOf(command, options);
    for (const sim::Bytes& argument : command.launch.arguments) {
        key.append(reinterpret_cast<const char*>(argument.data()), argument.size());
    }
    return key;
}

} // namespace

sim::Options SimulatedGpu::optionsFor(const KernelCommand& command) {
    sim::Options options = policy_.options;
    const uint64_t recentlyUsed = allocations_.use(wordsIn(command.launch.arguments));
    options.workingSetBytes = policy_.workingSetBytes.value_or(recentlyUsed);
    // A sample whose blocks wait for others starts again, which needs the buffers as they were.
    if (options.sample && !options.mayRefill) {
        options.sample = command.function->kernel().blockOrder == sim::BlockOrder::Free;
    }
    if (policy_.deadline) {
        options.spent = options.timeout - (*policy_.deadline - std::chrono::system_clock::now());
    }
    if (options.watch && options.watch->launch != launches_) {
        options.watch.reset();
    }
    constexpr int mostRehearsals = 3;
    options.rehearses = options.check && !options.sample && rehearsals_[command.function->name]++ < mostRehearsals;
    if (policy_.checksOrder) { // Reads cost the most to note, and can hardly conflict in a program of one stream.
        const bool mayConflict = streamsMade_ > 0 || allocations_.sharesHostMemory();
        options.noted = mayConflict ? sim::Options::Noted::Everything : sim::Options::Noted::Writes;
    }
    return options;
}

std::string SimulatedGpu::argumentsWithoutBuffers(const sim::Launch& launch) {
    std::string bytes;
    for (const sim::Bytes& argument : launch.arguments) {
        const bool isBuffer = argument.size() == sizeof(uint64_t) && allocations_.holds(wordsIn({argument}).front());
        if (!isBuffer) {
            bytes.append(reinterpret_cast<const char*>(argument.data()), argument.size());
        }
    }
    return bytes;
}

Completion SimulatedGpu::runKernel(const Stream& stream, const KernelCommand& command) {
    sim::Options options = optionsFor(command);
    if (command.launch.isDependent) {
        options.unsettled = stream.unsettled;
    }
    if (policy_.timesOnly) {
        const std::string key = kernelAndShapeOf(command) + argumentsWithoutBuffers(command.launch);
        if (!results_.contains(key)) {
            results_[key] = command.function->run(device_, command.launch, allocations_.memory(), options);
        }
        return {.result = &results_.at(key)};
    }
    const auto work = [&] {
        const sim::Outcome& outcome = followOrSimulate(command, options).outcome;
        return Replays::Run{.isPlain = outcome.finished && outcome.findings.empty() && outcome.children.empty(),
                            .dependsOnOutputs = options.noted == sim::Options::Noted::Everything,
                            .effort = outcome.counters.warpInstructions,
                            .result = &lastResult_};
    };
    if (!policy_.replays || options.watch || options.sample) {
        replays_.runUnrecorded(work);
        return {.result = &lastResult_};
    }
    const std::string key = replayKeyOf(command, options);
    if (const launch::LaunchResult* const earlier = replays_.replay(key)) {
        return {.result = earlier, .isReplayed = true};
    }
    replays_.record(key, work);
    return {.result = &lastResult_};
}

const launch::LaunchResult& SimulatedGpu::followOrSimulate(const KernelCommand& command, const sim::Options& options) {
    const Function& function = *command.function;
    const bool isWholeAndChecked = options.check && !options.watch && !options.sample && !options.isBudgeted;
    if (!policy_.replays || !isWholeAndChecked || !function.kernel().steering) {
        return simulate(command, options);
    }
    const std::string key =
        settingOf(command, options) + KnownPaths::steeringArgumentsOf(function.kernel(), command.launch);
    // The unoptimised build has branches of its own.
    if (auto result =
            options.rehearses ? std::nullopt : knownPaths_.follow(key, device_, function, command.launch, options)) {
        lastResult_ = std::move(*result);
    } else {
        knownPaths_.learn(key, simulate(command, options), options);
    }
    return lastResult_;
}

const launch::LaunchResult& SimulatedGpu::simulate(const KernelCommand& command, sim::Options options) {
    LaunchHistory& history = histories_[kernelAndShapeOf(command)];
    if (history.isRepeat(command.launch) || traces_ == limits::tracedLaunches) {
        options.traceSpans = 0;
    }
    options.timing = history.begin(command.launch) && options.timing;
    if (!history.suitsThreads()) {
        options.jobs = 1;
    }
    if (!options.sample) {
        adviseOfArguments(command.launch, allocations_.memory());
    }
    lastResult_ = command.function->run(device_, command.launch, allocations_.memory(), options);
    history.noteJobs(options.jobs, lastResult_.outcome);
    if (lastResult_.trace) {
        ++traces_;
    }
    if (policy_.options.timing && lastResult_.outcome.finished) {
        history.finish(lastResult_, timing::overheadOf(device_));
    }
    for (sim::Finding& finding : lastResult_.outcome.findings) {
        if (finding.warp) {
            finding.warp->launch = launches_;
        }
    }
    return lastResult_;
}

Completion SimulatedGpu::execute(Stream& stream, const KernelCommand& command) {
    if (fault_ != cudaSuccess) {
        return {};
    }
    Completion completion = runKernel(stream, command);
    const launch::LaunchResult& result = *completion.result;
    const sim::MemoryUse& use = result.outcome.memoryUse;
    stream.unsettled = use.writes;
    std::ranges::copy(use.atomics, std::back_inserter(stream.unsettled));
    stream.unsettled = sim::merged(std::move(stream.unsettled));
    ++launches_;
    if (!result.outcome.finished && !result.outcome.firstError()) { // Its budget ran out.
        fault_ = cudaErrorLaunchTimeout;
    } else if (!result.outcome.finished) {
        fault_ = static_cast<cudaError_t>(traitsOf(result.outcome.findings.back().kind()).errorCode);
    } else if (result.timing) {
        completion.entry = timeline_.launch(stream.number, result.timing->microseconds,
                                            result.timing->activity.at("gpu_share"), command.launch.isDependent);
    }
    return completion;
}

Command SimulatedGpu::commandFor(const sim::ChildWork& child, const Command& parent) {
    const Rows to = Rows::range(pointerTo(child.to), child.bytes);
    if (child.kind == sim::ChildWork::Kind::Set) {
        allocations_.checkFill(to);
        return {FillCommand{to, static_cast<int>(child.from)}, parent.site};
    }
    if (child.kind == sim::ChildWork::Kind::Copy) {
        const Rows from = Rows::range(pointerTo(child.from), child.bytes);
        return {copyBetween(to, from, cudaMemcpyDeviceToDevice), parent.site};
    }
    const std::shared_ptr<Module>& module = std::get<KernelCommand>(parent.work).function->module;
    const Function& function =
        childFunctions_.try_emplace({module.get(), child.kernel}, module, child.kernel).first->second;
    function.admit(device_, child.launch);
    return {KernelCommand{&function, child.launch}, parent.site};
}

/// Each child ends, with all of its own, before the next starts. Like a graph's nodes, they cost the host nothing.
void SimulatedGpu::runChildren(Stream& stream, const Command& parent, std::vector<sim::ChildWork> children) {
    const bool wasInGraph = timeline_.isInGraph();
    timeline_.setInGraph(true);
    std::vector<sim::ChildWork> waiting; // The next is last.
    while (fault_ == cudaSuccess) {
        std::ranges::stable_partition(children, [](const sim::ChildWork& child) { return !child.isTail; });
        std::ranges::move(std::views::reverse(children), std::back_inserter(waiting));
        children.clear();
        if (waiting.empty()) {
            break;
        }
        const sim::ChildWork child = std::move(waiting.back());
        waiting.pop_back();
        Completion refused;
        try {
            children = perform(stream, commandFor(child, parent));
        } catch (const sim::LaunchRefused& refusal) { // Its parent may have asked for the error.
            refused.mistake = refusal.movedTo(child.where).asWarning();
        } catch (const Refusal& refusal) {
            refused.mistake = refusal.finding.value_or(sim::Finding()).movedTo(child.where);
        }
        if (refused.mistake && listener_) {
            listener_(parent, refused);
        }
    }
    timeline_.setInGraph(wasInGraph);
}

} // namespace atlas::device
