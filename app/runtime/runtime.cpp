#include "runtime/runtime.h"

#include "support/limits.h"

#include <utility>

namespace atlas::runtime {
namespace {

thread_local cudaError_t lastErrorOfThread = cudaSuccess;

device::Policy policyFor(const launch::RuntimeSettings& settings) {
    device::Policy policy{.options = settings.options,
                          .deadline = settings.deadline,
                          .checksOrder = settings.options.check,
                          .replays = true};
    policy.options.isOfProgram = true;
    if (std::getenv(launch::RuntimeSettings::progressVariable)) {
        policy.options.progress = Reporter::progress;
    }
    policy.options.defersUndefined = true;
    policy.options.mayRefill = false; // A program's memory holds its own data.
    return policy;
}

sim::Dim3 sizeOf(const dim3& size) {
    return {size.x, size.y, size.z};
}

} // namespace

Runtime& processRuntime() {
    // It is never destroyed, since a program's own static objects may still call it.
    static Runtime* const runtime = [] {
        std::setvbuf(stdout, nullptr, _IOLBF, 0); // It is a pipe, but should behave as a terminal does.
        std::atexit([] { processRuntime().finish(); });
        handleFaults();
        return new Runtime(launch::RuntimeSettings::fromEnvironment());
    }();
    return *runtime;
}

Runtime::Runtime(launch::RuntimeSettings given)
    : settings(std::move(given)), gpu(settings.device, policyFor(settings), std::bind_front(&Runtime::report, this)),
      symbols(gpu, settings) {}

cudaError_t Runtime::perform(const std::function<void(Runtime&)>& work, bool failsWhenPoisoned) {
    // Shorter work of the host's is left off the timeline, so that simulated times are the same in every run.
    constexpr double notableMicroseconds = 1000;
    const std::scoped_lock lock(mutex_);
    if (!isInDriverCall && !currentContext) {
        isInitialised = true;
        currentContext = this;
    }
    if (depth_ > 0) {
        return attempt(work, failsWhenPoisoned);
    }
    if (const double busy = clock.stop(); busy > notableMicroseconds || isPolling_) {
        gpu.timeline().spend(busy);
    }
    const double start = gpu.timeline().hostTime();
    ++depth_;
    const cudaError_t code = attempt(work, failsWhenPoisoned);
    --depth_;
    isPolling_ = code == cudaErrorNotReady;
    guard_.update();
    isGuarding_ = guard_.isGuarding();
    clock.resume(gpu.timeline().hostTime() - start);
    return code;
}

cudaError_t Runtime::attempt(const std::function<void(Runtime&)>& work, bool failsWhenPoisoned) {
    cudaError_t code = cudaSuccess;
    try {
        require(!isPoisoned_ || !failsWhenPoisoned, gpu.fault());
        work(*this);
    } catch (const device::Refusal& refusal) {
        if (refusal.finding) {
            reporter_.finding(*refusal.finding, callSiteHere());
        }
        code = refusal.code;
    } catch (const sim::Finding& finding) {
        reporter_.finding(finding, callSiteHere());
        gpu.noteFault(static_cast<cudaError_t>(traitsOf(finding.kind()).errorCode));
        code = gpu.fault();
    } catch (const std::bad_alloc&) {
        code = cudaErrorMemoryAllocation;
    }
    if (code != cudaSuccess && code != cudaErrorNotReady && !isInDriverCall) {
        lastErrorOfThread = code;
    }
    return code;
}

cudaError_t Runtime::lastError(bool clears) {
    const std::scoped_lock lock(mutex_);
    settleUnchecked(true);
    return clears ? std::exchange(lastErrorOfThread, cudaSuccess) : lastErrorOfThread;
}

/// A refused launch that the program noticed is the program's business, so it is only a warning.
void Runtime::settleUnchecked(bool wasChecked) {
    if (!unchecked_) {
        return;
    }
    const auto& [refusal, site] = *unchecked_;
    reporter_.finding({refusal.kind(), {}, refusal.message(), !wasChecked}, site);
    if (!wasChecked) {
        const auto code = static_cast<cudaError_t>(refusal.errorCode(settings.toolkitVersion));
        const std::string message = std::string("this launch failed with ") + cudaGetErrorName(code) + " (" +
                                    cudaGetErrorString(code) +
                                    "), and the program never asked. Call cudaGetLastError() after each launch: "
                                    "cudaDeviceSynchronize() does not report it.";
        reporter_.finding({sim::FindingKind::UncheckedError, {}, message}, site);
    }
    unchecked_.reset();
}

device::Stream& Runtime::stream(cudaStream_t handle) {
    if (handle == cudaStreamLegacy || (!handle && !defaultStreamIsThreadsOwn)) {
        return gpu.defaultStream();
    }
    if (handle && handle != cudaStreamPerThread) {
        if (!gpu.streams().contains(handle)) {
            throw device::Refusal(cudaErrorInvalidResourceHandle, sim::FindingKind::UseAfterFree,
                                  "the stream has been destroyed, or was never created, so this does nothing.");
        }
        return gpu.streams().at(handle);
    }
    device::Stream*& own = threadsStreams_[std::this_thread::get_id()];
    if (!own) {
        own = &gpu.createStream(true);
    }
    return *own;
}

device::Event& Runtime::event(cudaEvent_t handle) {
    if (!gpu.events().contains(handle)) {
        throw device::Refusal(cudaErrorInvalidResourceHandle, sim::FindingKind::UseAfterFree,
                              "the event has been destroyed, or was never created, so this does nothing.");
    }
    return gpu.events().at(handle);
}

void Runtime::submit(cudaStream_t handle, device::Command command) {
    if (command.site.empty()) {
        command.site = callSiteHere();
    }
    guard_.lift();
    gpu.submit(stream(handle), command);
}

void Runtime::launchGraph(cudaStream_t handle, const device::Graph& graph) {
    guard_.lift();
    gpu.launchGraph(stream(handle), graph);
}

device::KernelCommand Runtime::commandFor(const void* stub, const Configuration& configuration, void** arguments) {
    const device::Function& function = symbols.function(stub);
    if (configuration.isCooperative && workspace_ == 0) {
        constexpr size_t workspaceBytes = 64;
        workspace_ = gpu.allocations().memory().allocate(workspaceBytes).address();
    }
    const sim::Launch launch{.grid = sizeOf(configuration.grid),
                             .block = sizeOf(configuration.block),
                             .dynamicSharedBytes =
                                 static_cast<uint32_t>(std::min<size_t>(configuration.sharedBytes, INT32_MAX)),
                             .carveoutPercent = function.carveoutPercent,
                             .arguments = function.argumentsAt(arguments),
                             .workspace = configuration.isCooperative ? workspace_ : 0,
                             .cluster = configuration.cluster,
                             .isDependent = configuration.isDependent};
    function.admit(settings.device, launch);
    return {&function, launch};
}

void Runtime::launch(const void* stub, const Configuration& configuration, void** arguments) {
    try {
        submit(configuration.stream, {commandFor(stub, configuration, arguments), configuration.site});
    } catch (const sim::LaunchRefused& refusal) {
        settleUnchecked(false);
        unchecked_ = {refusal, configuration.site};
        if (isInDriverCall) { // Its result has told the program.
            settleUnchecked(true);
        }
        throw device::Refusal(static_cast<cudaError_t>(refusal.errorCode(settings.toolkitVersion)));
    } catch (const device::Refusal& refusal) {
        if (refusal.finding) {
            reporter_.finding(*refusal.finding, configuration.site);
        }
        throw device::Refusal(refusal.code);
    }
}

void Runtime::query(const device::Moment& moment) {
    if (!gpu.hasAwaited(moment) && moment.time > gpu.timeline().hostTime()) {
        gpu.timeline().spend(settings.device.number("host_call_us"));
        throw device::Refusal(cudaErrorNotReady);
    }
    gpu.learn(moment);
    synchronised();
}

void Runtime::requireReached(const device::Moment& moment) {
    if (gpu.hasAwaited(moment) && timedTooEarly_.empty()) {
        return;
    }
    const launch::CallSite site = callSiteHere();
    if (!gpu.hasAwaited(moment) && moment.time > gpu.timeline().hostTime()) {
        timedTooEarly_.insert(site);
    } else if (timedTooEarly_.erase(site) == 0 && !gpu.hasAwaited(moment) && settings.options.check) {
        reporter_.finding({sim::FindingKind::MissingWait,
                           {},
                           "nothing has waited for these events, so it is only by luck that they are reached. Call "
                           "cudaEventSynchronize on the second first.",
                           false},
                          site);
    }
    query(moment);
}

void Runtime::flushPrinted() {
    std::fwrite(printed_.data(), 1, printed_.size(), stdout);
    printed_.clear();
}

void Runtime::synchronised() {
    flushPrinted();
    isPoisoned_ = gpu.fault() != cudaSuccess;
    require(!isPoisoned_, gpu.fault());
}

void Runtime::finish() {
    const std::scoped_lock lock(mutex_);
    settleUnchecked(false);
    if (!printed_.empty()) {
        reporter_.finding({sim::FindingKind::MissingWait,
                           {},
                           "the program ends without waiting for this launch, so what it prints never appears. Call "
                           "cudaDeviceSynchronize() before the end."},
                          printedAt_);
    }
    for (const launch::CallSite& site : timedTooEarly_) {
        reporter_.finding({sim::FindingKind::MissingWait,
                           {},
                           "the GPU has not reached the event yet, so this gives cudaErrorNotReady and no time. Call "
                           "cudaEventSynchronize on the second event first."},
                          site);
    }
    for (const auto& entry : gpu.allocations().memory().buffers()) {
        warnOfUndefined(entry.second);
    }
    std::fflush(stdout);
}

void Runtime::refuseCall(const sim::Finding& finding) {
    const std::scoped_lock lock(mutex_);
    reporter_.finding(finding, callSiteHere());
    flushPrinted();
    std::fflush(stdout);
    std::_Exit(EXIT_FAILURE);
}

HostClock::Nanoseconds Runtime::readClock(clockid_t which) {
    if (!hasReadClock_.exchange(true)) {
        Reporter::readsClock();
    }
    return clock.read(which);
}

bool Runtime::survivesFault(uint64_t address, uint64_t instruction) {
    const std::scoped_lock lock(mutex_);
    const HostGuard::Verdict verdict = guard_.explainFault(address);
    if (verdict.finding) {
        reporter_.finding(*verdict.finding, callSiteAt(instruction));
    }
    return verdict.mayGoOn;
}

void Runtime::handToSystem(const void* memory, size_t bytes, bool isWritten) {
    if (!isGuarding_) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    if (const auto finding = guard_.admit(reinterpret_cast<uint64_t>(memory), bytes, isWritten)) {
        reporter_.finding(*finding, callSiteHere());
    }
}

} // namespace atlas::runtime
