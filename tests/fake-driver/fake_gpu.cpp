#include "fake-driver/fake_gpu.h"

#include "hardware/device_table.h"
#include "ptx/parser.h"
#include "sim/finding.h"

#include <elf.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <thread>
#include <utility>

namespace fake {
namespace {

using namespace atlas;

hardware::Device posedDevice() {
    const hardware::DeviceTable table(ATLAS_BUILD_DIR "/share/gpu-atlas/resources");
    if (behaves("t4")) {
        return table.find("t4");
    }
    return table.describe("fake", {{"name", "Stand-in GPU"},
                                   {"compute_capability", "8.6"},
                                   {"sms", 2.0},
                                   {"l2_mib", 0.25},
                                   {"dram_gb_s", 8.0},
                                   {"dram_bus_bits", 32.0},
                                   {"boost_mhz", 1000.0}});
}

/// A cubin that was assembled with line information carries its PTX, with zeros for line ends.
std::string ptxInside(const char* cubin) {
    const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(cubin);
    const std::span sections(reinterpret_cast<const Elf64_Shdr*>(cubin + header.e_shoff), header.e_shnum);
    for (const Elf64_Shdr& section : sections) {
        if (std::string_view(cubin + sections[header.e_shstrndx].sh_offset + section.sh_name) == ".nv_debug_ptx_txt") {
            return replaced({cubin + section.sh_offset, section.sh_size}, std::string(1, '\0'), "\n");
        }
    }
    throw Refusal{CUDA_ERROR_NO_BINARY_FOR_GPU};
}

} // namespace

void misuse(CUresult code, const std::string& what) {
    std::cerr << "fake libcuda: " << what << '\n';
    throw Refusal{code};
}

bool behaves(std::string_view behaviour) {
    const char* chosen = std::getenv("FAKE_CUDA");
    return chosen && chosen == behaviour;
}

void log(const std::string& line) {
    if (const char* file = std::getenv("FAKE_CUDA_LOG")) {
        std::ofstream(file, std::ios::app) << line << '\n';
    }
}

Gpu::Gpu() : device_(posedDevice()) {}

Gpu::~Gpu() {
    if (contextUsers > 0) {
        std::cerr << "fake libcuda: the context was never released\n";
    }
}

std::string Gpu::name() const {
    return behaves("t4") ? "Tesla T4" : device_.name();
}

int Gpu::attribute(CUdevice_attribute which) const {
    const int capability = behaves("pascal") ? 61 : device_.capability();
    const double busBytes = device_.number("dram_bus_bits") / 8;
    const std::map<CUdevice_attribute, double> values{
        {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, device_.number("boost_mhz") * 1000},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device_.number("sms")},
        {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, behaves("watchdog")},
        {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, device_.number("dram_gb_s") * 1e6 / 2 / busBytes},
        {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, busBytes * 8},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, device_.number("l2_mib") * (1 << 20)},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, device_.number("max_threads_per_sm")},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, capability / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, capability % 10},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, device_.limits().maxSharedBytes()},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device_.limits().maxSharedBytesPerBlock()},
        {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, device_.limits().registers},
        {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, device_.limits().maxBlocks},
        {CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, device_.limits().reservedSharedBytes}};
    if (!values.contains(which)) {
        misuse(CUDA_ERROR_INVALID_VALUE, "device attribute " + std::to_string(which));
    }
    return static_cast<int>(values.at(which));
}

size_t Gpu::totalBytes() const {
    return size_t{2} << 30;
}

size_t Gpu::freeBytes() const {
    size_t free = behaves("low-memory") ? size_t{2} << 20 : totalBytes();
    for (const auto& allocation : allocations_) {
        free -= allocation.second;
    }
    return free;
}

Module& Gpu::load(const char* image) {
    const bool isCubin = std::strncmp(image, ELFMAG, SELFMAG) == 0;
    log(isCubin ? "cubin" : "ptx");
    if (behaves("no-image") || (isCubin && behaves("no-cubin"))) {
        throw Refusal{isCubin ? CUDA_ERROR_INVALID_IMAGE : CUDA_ERROR_UNSUPPORTED_PTX_VERSION};
    }
    try {
        return modules.emplace_back(Module{ptx::parse(isCubin ? ptxInside(image) : image, "module")});
    } catch (const InputError&) {
        throw Refusal{CUDA_ERROR_INVALID_PTX};
    }
}

Function& Gpu::function(CUfunction handle) {
    for (Module& module : modules) {
        for (Function& function : module.functions) {
            if (static_cast<void*>(&function) == handle) {
                return function;
            }
        }
    }
    misuse(CUDA_ERROR_INVALID_HANDLE, "a function that is not live");
}

CUdeviceptr Gpu::allocate(size_t bytes) {
    if (bytes == 0) {
        misuse(CUDA_ERROR_INVALID_VALUE, "an allocation of no bytes");
    }
    if (bytes > freeBytes() || behaves("out-of-memory")) {
        throw Refusal{CUDA_ERROR_OUT_OF_MEMORY};
    }
    // New memory is not zero on a real GPU.
    const auto junk = [](uint64_t, std::span<std::byte> part) { std::memset(part.data(), 0xCD, part.size()); };
    return allocations_.emplace(memory_.allocate(bytes, junk).address(), bytes).first->first;
}

void Gpu::free(CUdeviceptr address) {
    if (allocations_.erase(address) == 0 || !memory_.free(address)) {
        misuse(CUDA_ERROR_INVALID_VALUE, "freeing what was not allocated");
    }
}

std::byte* Gpu::bytesAt(CUdeviceptr address, size_t size) {
    sim::Buffer* buffer = memory_.near(address);
    if (!buffer || address - buffer->address() + size > buffer->size()) {
        misuse(CUDA_ERROR_INVALID_VALUE, "a copy outside its allocation");
    }
    return buffer->contents().data() + (address - buffer->address());
}

Event& Gpu::createEvent() {
    timeOfLaunch_.clear();
    ++eventsCreated_;
    return events.emplace_back();
}

void Gpu::record(Event& event) {
    // A little jitter, so that there is a spread to report.
    clockMicroseconds_ += 0.1 * (++eventsRecorded_ % 7);
    event = {clockMicroseconds_};
}

void Gpu::launch(const Function& function, sim::Launch launch) {
    if (std::cmp_greater(launch.dynamicSharedBytes, function.maxDynamicShared)) {
        misuse(CUDA_ERROR_INVALID_VALUE, "more dynamic shared memory than was opted in to");
    }
    if (eventsCreated_ >= 6) {
        pendingError_ = behaves("sticky-fault") ? CUDA_ERROR_ILLEGAL_ADDRESS : pendingError_;
        while (behaves("hang")) {
            std::this_thread::sleep_for(std::chrono::seconds(1));
        }
        if (behaves("crash")) {
            std::raise(SIGKILL);
        }
    }

    launch.registersPerThread = registersPerThread;
    launch.carveoutPercent = function.carveout;
    log(eventsRecorded_ % 2 == 1 ? "timed" : function.kernel.parameters.empty() ? function.kernel.name : "launch");
    const bool isForTiming = !events.empty();
    std::string key =
        function.kernel.name + launch.grid.text() + launch.block.text() + std::to_string(launch.dynamicSharedBytes);
    for (const sim::Bytes& argument : launch.arguments) {
        key.append(reinterpret_cast<const char*>(argument.data()),
                   argument.size() == sizeof(void*) ? 0 : argument.size());
    }
    if (isForTiming && timeOfLaunch_.contains(key)) {
        clockMicroseconds_ += timeOfLaunch_[key];
        return;
    }
    const sim::Outcome outcome = simulate(device_, function.kernel, launch, memory_,
                                          {.sample = isForTiming, .timing = isForTiming, .cold = true});
    if (outcome.timing) {
        clockMicroseconds_ += timeOfLaunch_[key] = outcome.timing->microseconds;
    }
    if (const sim::Finding* finding = outcome.firstError()) {
        if (finding->kind() == "invalid-launch") {
            misuse(CUDA_ERROR_INVALID_VALUE, finding->what());
        }
        pendingError_ = CUDA_ERROR_ILLEGAL_ADDRESS;
    }
}

void Gpu::enqueue(CUstream stream, std::function<void()> work) {
    if (stream && live(streams, stream).capture) {
        live(streams, stream).capture->push_back(std::move(work));
    } else {
        work();
    }
}

void Gpu::copy(void* to, const void* from, size_t bytes) {
    if (events.empty()) {
        std::memcpy(to, from, bytes);
    }
    clockMicroseconds_ += 5 + static_cast<double>(bytes) / 10'000;
}

void Gpu::synchronize() {
    if (std::ranges::any_of(streams, [](const Stream& stream) { return stream.capture.has_value(); })) {
        misuse(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "waiting while a stream is captured");
    }
    stickyError = pendingError_;
    if (stickyError != CUDA_SUCCESS) {
        throw Refusal{stickyError};
    }
    for (Event& event : events) {
        event.awaited = true;
    }
}

void Gpu::reportLeaks() {
    const size_t leaks =
        allocations_.size() + modules.size() + events.size() + streams.size() + graphs.size() + pinned.size();
    if (leaks > 0 && stickyError == CUDA_SUCCESS) {
        misuse(CUDA_ERROR_INVALID_VALUE,
               std::to_string(leaks) + " allocations, modules, streams, graphs or events were leaked");
    }
}

} // namespace fake
