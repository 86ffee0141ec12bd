#include "runtime/runtime.h"

#include "support/limits.h"
#include "support/number_format.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <functional>
#include <utility>

namespace atlas::runtime {
namespace {

// Later launches of one shape take the time of the last that was timed: sooner where their arguments are the same.
constexpr int timedRepeats = 20;
constexpr int timedVariants = 300;
constexpr double unknownCapacityGb = 16;

uint64_t capacityOf(const hardware::Device& device) {
    return static_cast<uint64_t>((device.number("dram_gb") > 0 ? device.number("dram_gb") : unknownCapacityGb) *
                                 (1 << 30));
}

cudaError_t codeOfFault(const std::string& kind) {
    return kind == "misaligned"                                    ? cudaErrorMisalignedAddress
           : kind == "assert"                                      ? cudaErrorAssert
           : kind == "unsupported" || kind == "barrier-divergence" ? cudaErrorLaunchFailure
                                                                   : cudaErrorIllegalAddress;
}

sim::Dim3 sizeOf(const dim3& size) {
    return {size.x, size.y, size.z};
}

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

} // namespace

Runtime& processRuntime() {
    // It is never destroyed, since a program's own static objects may still call it.
    static Runtime* const runtime = [] {
        std::setvbuf(stdout, nullptr, _IOLBF, 0); // It is a pipe, but should behave as a terminal does.
        std::atexit([] { processRuntime().finish(); });
        return new Runtime(lab::RuntimeSettings::fromEnvironment());
    }();
    return *runtime;
}

Runtime::Runtime(lab::RuntimeSettings given)
    : settings(std::move(given)), allocations(capacityOf(settings.device), settings.options.check),
      modules(settings.device, settings.ptxasReport, allocations), queues(settings.device),
      reporter_(settings.reportFile) {}

cudaError_t Runtime::perform(const std::function<void(Runtime&)>& work, bool failsWhenPoisoned) {
    const std::scoped_lock lock(mutex_);
    try {
        require(!isPoisoned_ || !failsWhenPoisoned, fault_);
        work(*this);
        return cudaSuccess;
    } catch (const Refusal& refusal) {
        if (!refusal.kind.empty()) {
            reporter_.finding({refusal.kind, {}, refusal.message}, callSiteHere());
        }
        return last_ = refusal.code;
    } catch (const sim::Finding& finding) {
        reporter_.finding(finding, callSiteHere());
        return last_ = fault_ = codeOfFault(finding.kind());
    } catch (const std::bad_alloc&) {
        return last_ = cudaErrorMemoryAllocation;
    }
}

cudaError_t Runtime::lastError(bool clears) {
    const std::scoped_lock lock(mutex_);
    settleUnchecked(true);
    return isPoisoned_ ? fault_ : std::exchange(last_, clears ? cudaSuccess : last_);
}

/// A refused launch that the program noticed is the program's business, so it is only a warning.
void Runtime::settleUnchecked(bool wasChecked) {
    if (const auto refused = std::exchange(unchecked_, std::nullopt)) {
        reporter_.finding({refused->finding.kind(), {}, refused->finding.message(), !wasChecked}, refused->site);
        if (!wasChecked) {
            reporter_.finding({"unchecked-error",
                               {},
                               std::string("this launch failed with ") + cudaGetErrorName(refused->code) + " (" +
                                   cudaGetErrorString(refused->code) +
                                   "), and the program never asked. Call cudaGetLastError() after each launch: "
                                   "cudaDeviceSynchronize() does not report it."},
                              refused->site);
        }
    }
}

void Runtime::admit(Modules::Function& function, const sim::Launch& launch, const CallSite& site) {
    lab::SimLauncher& launcher = modules.launcherOf(*function.module);
    const sim::Kernel& kernel = launcher.decoded(function.name);
    sim::Launch sized = launch;
    sized.registersPerThread = launcher.program().usageOf(function.name, settings.device.capability()).registers;
    try {
        sim::admit(kernel, sized, settings.device);
        const uint64_t allowed =
            function.maxDynamicShared.value_or(hardware::defaultSharedLimit - kernel.staticSharedBytes);
        if (launch.dynamicSharedBytes > allowed) {
            throw sim::Finding(
                "invalid-launch", {},
                kernel.name + " was not launched, so nothing ran: it asks for " +
                    formatNumber(launch.dynamicSharedBytes) + " bytes of dynamic shared memory, and the limit is " +
                    formatNumber(allowed) + ". Opt in to as much as " +
                    formatNumber(settings.device.limits().maxSharedBytesPerBlock() - kernel.staticSharedBytes) +
                    " with cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize.");
        }
    } catch (const sim::Finding& refusal) {
        const std::string& why = refusal.message();
        const cudaError_t code = contains(why, "outside the limits") ? cudaErrorInvalidConfiguration
                                 : contains(why, " registers need ") ? cudaErrorLaunchOutOfResources
                                                                     : cudaErrorInvalidValue;
        settleUnchecked(false);
        unchecked_ = {refusal, site, code};
        throw Refusal{code};
    }
}

void Runtime::launch(const void* stub, const Configuration& configuration, void** arguments) {
    Modules::Function& function = modules.function(stub);
    sim::Launch launch{sizeOf(configuration.grid), sizeOf(configuration.block),
                       static_cast<uint32_t>(std::min<size_t>(configuration.sharedBytes, INT32_MAX)),
                       function.carveoutPercent};
    for (const sim::Parameter& parameter : modules.launcherOf(*function.module).decoded(function.name).parameters) {
        const auto* value = static_cast<const std::byte*>(*arguments++);
        launch.arguments.emplace_back(value, value + parameter.bytes);
    }
    admit(function, launch, configuration.site);
    queues.enqueue(configuration.stream, [this, &function, launch, site = configuration.site](int stream) {
        run(function, launch, site, stream);
    });
}

void Runtime::run(Modules::Function& function, const sim::Launch& launch, const CallSite& site, int stream) {
    if (fault_ != cudaSuccess) {
        return;
    }
    lab::SimLauncher& launcher = modules.launcherOf(*function.module);
    Timed& timed =
        timings_[function.name + launch.grid.text() + launch.block.text() + std::to_string(launch.dynamicSharedBytes)];
    sim::Timing& timing = timed.timing;
    ++timed.launches;
    const bool isRepeat = std::exchange(timed.arguments, launch.arguments) == launch.arguments;
    sim::Options options = settings.options;
    options.timing = options.timing && timed.launches <= (isRepeat ? timedRepeats : timedVariants);
    options.sample = options.sample && !launcher.decoded(function.name).dependsOnBlockOrder;
    options.workingSetBytes = allocations.use(wordsIn(launch.arguments));
    options.spent = options.timeout - (settings.deadline - std::chrono::system_clock::now());
    options.mayRefill = false;
    options.watch = options.watch && options.watch->launch == launches_ ? options.watch : std::nullopt;

    lab::LaunchResult result = launcher.launchIn(allocations.memory(), function.name, launch, options);
    sim::Outcome& outcome = result.outcome;
    if (settings.options.timing && outcome.finished) {
        const auto instructions = static_cast<double>(outcome.counters.warpInstructions);
        if (const double ratio = instructions / timed.instructions; !outcome.timing && (ratio > 2 || ratio < 0.5)) {
            // Its data has changed its work. This one is scaled, and the next is timed.
            const double overhead = settings.device.number("launch_overhead_us");
            timing.microseconds = overhead + (timing.microseconds - overhead) * ratio;
            timing.summary = "Scaled from an earlier launch, by its instructions.";
            timed.launches = 0;
        }
        timed.instructions = outcome.timing ? instructions : timed.instructions;
        outcome.timing = timing = outcome.timing.value_or(timing);
        queues.timeline.launch(stream, timing.microseconds, timing.activity.at("gpu_share"));
    }
    printed_ +=
        std::exchange(outcome.printed, {}).substr(0, printed_.size() < limits::printedBytes ? std::string::npos : 0);
    for (sim::Finding& finding : outcome.findings) {
        if (finding.warp) {
            finding.warp->launch = launches_;
        }
    }
    ++launches_;
    reporter_.launch(result);
    for (const sim::Finding& finding :
         std::span(outcome.findings).first(outcome.findings.size() - (outcome.finished ? 0 : 1))) {
        reporter_.finding(finding, site);
    }
    if (!outcome.finished) {
        noteFault(outcome.findings.back(), result, launch, site);
    }
}

void Runtime::noteFault(const sim::Finding& fault, const lab::LaunchResult& result, const sim::Launch& launch,
                        const CallSite& site) {
    fault_ = codeOfFault(fault.kind());
    const auto isHostPointer = [&](const sim::Bytes& argument) {
        void* pointer = nullptr;
        std::memcpy(static_cast<void*>(&pointer), argument.data(),
                    argument.size() == sizeof pointer ? sizeof pointer : 0);
        return sim::DeviceMemory::isHostAddress(reinterpret_cast<uint64_t>(pointer)) &&
               allocations.typeOf(pointer) == cudaMemoryTypeUnregistered;
    };
    if (const auto culprit = std::ranges::find_if(launch.arguments, isHostPointer);
        fault.kind() == "host-pointer" && culprit != launch.arguments.end()) {
        reporter_.finding({fault.kind(),
                           {},
                           "argument " + std::to_string(culprit - launch.arguments.begin()) + " of " + result.kernel +
                               ", counted from 0, points to the host's memory. On line " +
                               std::to_string(fault.where().line) + ", " + fault.message()},
                          site);
    } else {
        reporter_.finding(fault, site);
    }
    if (fault.reachedLimit()) {
        finish();
        std::_Exit(lab::ProgramReport::limitStatus);
    }
}

void Runtime::copy(const Rows& to, const Rows& from, cudaMemcpyKind kind, cudaStream_t stream, bool waits) {
    const cudaMemcpyKind direction = allocations.checkCopy(to, from, kind);
    const bool isPinned =
        allocations.typeOf(direction == cudaMemcpyHostToDevice ? from.start : to.start) != cudaMemoryTypeUnregistered;
    if (waits) {
        synchronised();
    }
    queues.enqueue(stream, [=, this](int number) {
        if (const auto warning = allocations.copy(to, from);
            warning && !unchecked_ && !settings.options.sample && fault_ == cudaSuccess) {
            reporter_.finding(*warning, callSiteHere());
        }
        allocations.use({to.address(), from.address()});
        using enum sim::Event::Kind;
        queues.timeline.copy(direction == cudaMemcpyHostToDevice   ? ToDevice
                             : direction == cudaMemcpyDeviceToHost ? ToHost
                                                                   : WithinDevice,
                             number, static_cast<double>(to.width * to.height), isPinned);
    });
    if (waits && direction != cudaMemcpyDeviceToDevice) {
        queues.wait(stream);
    }
}

void Runtime::fill(const Rows& to, int value, cudaStream_t stream) {
    allocations.checkFill(to);
    queues.enqueue(stream, [=, this](int number) {
        allocations.fill(to, value);
        allocations.use({to.address()});
        queues.timeline.copy(sim::Event::Kind::WithinDevice, number, static_cast<double>(to.width * to.height) / 2,
                             true); // It only writes.
    });
}

void Runtime::synchronised() {
    std::fwrite(printed_.data(), 1, printed_.size(), stdout);
    printed_.clear();
    isPoisoned_ = fault_ != cudaSuccess;
    require(!isPoisoned_, fault_);
}

void Runtime::finish() {
    ask([](Runtime& runtime) {
        runtime.settleUnchecked(false);
        runtime.synchronised();
    });
    std::fflush(stdout);
}

} // namespace atlas::runtime
