#include "cuda/gpu.h"

#include "support/text.h"

#include <algorithm>
#include <chrono>
#include <functional>

namespace atlas::cuda {
namespace {

constexpr size_t fewestSamples = 5;
constexpr size_t mostSamples = 31;
constexpr std::chrono::milliseconds samplingTime{100};
constexpr int noDevice = 100;

// Holds the stream for some 200 µs. One sleep may be cut short, so there are several.
constexpr const char* pausePtx = R"(.version 6.3
.target sm_70
.address_size 64
.visible .entry pause() {
    nanosleep.u32 50000;
    nanosleep.u32 50000;
    nanosleep.u32 50000;
    nanosleep.u32 50000;
    ret;
})";

} // namespace

Measurement Measurement::of(const std::function<double()>& timeOnce) {
    std::vector<double> times;
    const auto deadline = std::chrono::steady_clock::now() + samplingTime;
    while (times.size() < fewestSamples ||
           (times.size() < mostSamples && std::chrono::steady_clock::now() < deadline)) {
        times.push_back(timeOnce());
    }
    std::ranges::sort(times);
    const double median = (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
    return {median, times.front(), times.back(), static_cast<int>(times.size())};
}

Gpu::Gpu() : device_(openDevice()) {}

Owned<int> Gpu::openDevice() const {
    driver_.init(0);
    int count = 0;
    driver_.deviceCount(&count);
    check(count > 0 ? 0 : noDevice, "cuDeviceGetCount");
    int device = 0;
    driver_.device(&device, 0);
    Handle context = nullptr;
    driver_.retainContext(&context, device);
    Owned<int> retained(device, driver_.releaseContext);
    driver_.setContext(context);
    return retained;
}

std::string Gpu::name() const {
    std::array<char, 256> text{};
    driver_.deviceName(text.data(), text.size() - 1, device_.get());
    return text.data();
}

int Gpu::attribute(DeviceAttribute which) const {
    int value = 0;
    driver_.deviceAttribute(&value, which, device_.get());
    return value;
}

int Gpu::capability() const {
    return attribute(DeviceAttribute::CapabilityMajor) * 10 + attribute(DeviceAttribute::CapabilityMinor);
}

size_t Gpu::totalBytes() const {
    size_t total = 0;
    driver_.totalMemory(&total, device_.get());
    return total;
}

size_t Gpu::freeBytes() const {
    size_t free = 0;
    size_t total = 0;
    driver_.memoryInfo(&free, &total);
    return free;
}

Owned<Handle> Gpu::load(const Program& program) const {
    Handle module = nullptr;
    const std::string* cubin = program.cubinFor(capability());
    if (cubin && driver_.loadModule.attempt(&module, cubin->data(), 0, nullptr, nullptr) == 0) {
        return {module, driver_.unloadModule};
    }
    std::array<char, 4096> log{};
    std::array options{JitOption::ErrorLog, JitOption::ErrorLogBytes};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the size in the place of a pointer.
    std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
    const int code =
        driver_.loadModule.attempt(&module, program.ptx.c_str(), options.size(), options.data(), values.data());
    if (code != 0) {
        const Error error(code, "cuModuleLoadDataEx");
        throw Error(std::string(trimmed(error.what() + (" " + std::string(log.data())))), error.mend());
    }
    return {module, driver_.unloadModule};
}

Owned<Address> Gpu::allocate(size_t bytes) const {
    Address address = 0;
    driver_.allocate(&address, bytes);
    return {address, driver_.free};
}

Owned<Handle> Gpu::createEvent() const {
    Handle event = nullptr;
    driver_.createEvent(&event, 0);
    return {event, driver_.destroyEvent};
}

Owned<Handle> Gpu::allocatePinned(size_t bytes) const {
    Handle memory = nullptr;
    driver_.allocatePinned(&memory, bytes);
    return {memory, driver_.freePinned};
}

Owned<Handle> Gpu::createStream() const {
    Handle stream = nullptr;
    driver_.createStream(&stream, 0); // It waits for the default stream and is waited for, which events there rely on.
    return {stream, driver_.destroyStream};
}

void Gpu::enqueue(KernelCall& call, Handle stream) const {
    driver_.launch(call.function, call.grid[0], call.grid[1], call.grid[2], call.block[0], call.block[1], call.block[2],
                   call.dynamicSharedBytes, stream, call.arguments.data(), nullptr);
}

void Gpu::run(KernelCall call) const {
    enqueue(call);
    driver_.synchronize();
}

/// Keeps the GPU busy while the host queues what follows. Does nothing where the driver cannot compile PTX.
void Gpu::enqueuePause() const {
    if (!pause_) {
        pause_.emplace();
        Handle module = nullptr;
        if (driver_.loadModule.attempt(&module, pausePtx, 0, nullptr, nullptr) == 0) {
            pauseModule_.emplace(module, driver_.unloadModule);
            driver_.function(&*pause_, module, "pause");
        }
    }
    if (*pause_) {
        KernelCall call{*pause_, {1, 1, 1}, {1, 1, 1}};
        enqueue(call);
    }
}

Measurement Gpu::measure(KernelCall call, bool cold, const std::function<void()>& restore) const {
    return time([&] { enqueue(call); }, cold, true, restore);
}

Measurement Gpu::measureWithHost(const std::function<void()>& work, bool cold) const {
    return time(work, cold, false, {});
}

Measurement Gpu::time(const std::function<void()>& work, bool cold, bool hidesHost,
                      const std::function<void()>& restore) const {
    const size_t flushBytes = std::max(cold ? attribute(DeviceAttribute::L2Bytes) : 0, 4);
    const Owned<Address> flush = allocate(flushBytes);
    const Owned<Handle> start = createEvent();
    const Owned<Handle> stop = createEvent();
    if (restore) {
        restore();
    }
    work();
    driver_.synchronize();
    return Measurement::of([&] {
        if (restore) {
            restore();
        }
        if (cold) {
            driver_.fillWords(flush.get(), 0, flushBytes / 4);
        }
        hidesHost ? enqueuePause() : driver_.synchronize();
        driver_.recordEvent(start.get(), nullptr);
        work();
        driver_.recordEvent(stop.get(), nullptr);
        driver_.awaitEvent(stop.get());
        float milliseconds = 0;
        driver_.elapsedMilliseconds(&milliseconds, start.get(), stop.get());
        return milliseconds * 1000.0;
    });
}

} // namespace atlas::cuda
