#include "lab/worker/gpu_launcher.h"

#include "support/number_format.h"

namespace atlas::lab {
namespace {

// A display's watchdog allows about two seconds, and the estimate may be low.
constexpr double watchdogBudgetMicroseconds = 100'000;
constexpr double usableShareOfMemory = 0.75;
constexpr int noPreference = -1;
constexpr uint64_t uploadBytes = uint64_t{16} << 20;

} // namespace

void GpuLauncher::load(const cuda::Program& program) {
    module_.emplace(gpu_.load(program));
}

cuda::Handle GpuLauncher::functionNamed(const std::string& mangledKernel) const {
    cuda::Handle function = nullptr;
    gpu_.driver().function(&function, module_.value().get(), mangledKernel.c_str());
    return function;
}

int GpuLauncher::registersOf(const std::string& mangledKernel) const {
    int registers = 0;
    gpu_.driver().functionAttribute(&registers, cuda::FunctionAttribute::Registers, functionNamed(mangledKernel));
    return registers;
}

void GpuLauncher::requireRoom(const std::vector<Argument>& buffers, double expectedMicroseconds) const {
    double bytes = 0;
    for (const Argument& argument : buffers) {
        bytes += static_cast<double>(argument.bufferBytes());
    }
    const auto free = static_cast<double>(gpu_.freeBytes());
    if (bytes > free * usableShareOfMemory) {
        throw Failure(Failure::Kind::TooLarge, "The GPU is short of memory: the launch needs " + formatBytes(bytes) +
                                                   ", and " + formatBytes(free) + " is free.");
    }
    if (expectedMicroseconds > watchdogBudgetMicroseconds && gpu_.attribute(cuda::DeviceAttribute::HasWatchdog) != 0) {
        throw Failure(Failure::Kind::TooLarge, "The launch would run too long for a GPU that drives a display.");
    }
}

void GpuLauncher::fill(cuda::Address address, const Argument& buffer) const {
    const sim::Filler filler = buffer.filler();
    const uint64_t size = buffer.bufferBytes();
    if ((buffer.fill == Fill::Zeros || (buffer.fill == Fill::Ones && buffer.type->bytes <= 4)) && size % 4 == 0 &&
        buffer.contents.empty()) {
        uint32_t word = 0;
        if (filler) {
            filler(0, std::as_writable_bytes(std::span(&word, 1)));
        }
        gpu_.driver().fillWords(address, word, size / 4);
        return;
    }
    sim::Bytes part;
    for (uint64_t offset = 0; offset < size; offset += part.size()) {
        part.resize(std::min(uploadBytes, size - offset));
        if (filler) {
            filler(offset, part);
        }
        gpu_.driver().copyToDevice(address + offset, part.data(), part.size());
    }
}

/// The call points into the launch's arguments.
cuda::KernelCall GpuLauncher::callOf(const std::string& mangledKernel, const sim::Launch& launch) const {
    cuda::KernelCall call{functionNamed(mangledKernel),
                          {launch.grid.x, launch.grid.y, launch.grid.z},
                          {launch.block.x, launch.block.y, launch.block.z},
                          launch.dynamicSharedBytes};
    for (const sim::Bytes& value : launch.arguments) {
        call.arguments.push_back(const_cast<std::byte*>(value.data()));
    }
    // Both last beyond this launch. The limit is only ever raised, since a sequence's earlier steps are yet to run.
    const cuda::Driver& driver = gpu_.driver();
    int allowed = 0;
    driver.functionAttribute(&allowed, cuda::FunctionAttribute::MaxDynamicSharedBytes, call.function);
    if (std::cmp_greater(launch.dynamicSharedBytes, allowed)) {
        driver.setFunctionAttribute(call.function, cuda::FunctionAttribute::MaxDynamicSharedBytes,
                                    static_cast<int>(launch.dynamicSharedBytes));
    }
    driver.setFunctionAttribute(call.function, cuda::FunctionAttribute::CarveoutPercent,
                                launch.carveoutPercent.value_or(noPreference));
    return call;
}

void GpuLauncher::launch(const LaunchRequest& request, const std::string& mangledKernel, LaunchResult& result) const {
    requireRoom(request.arguments, result.microseconds());
    std::vector<cuda::Owned<cuda::Address>> buffers;
    sim::Launch launch{request.grid, request.block, request.sharedBytes, request.carveoutPercent};
    std::vector<cuda::Address> addresses;
    for (const Argument& argument : request.arguments) {
        cuda::Address address = 0;
        if (argument.bufferBytes() > 0) {
            address = buffers.emplace_back(gpu_.allocate(argument.bufferBytes())).get();
            fill(address, argument);
        }
        addresses.push_back(address);
        launch.arguments.push_back(argument.passed(address));
    }
    const cuda::KernelCall call = callOf(mangledKernel, launch);
    // Outputs are those of the first launch; the timed ones that follow may change them.
    if (request.output || request.options) {
        gpu_.run(call);
    }
    for (size_t position = 0; position < addresses.size(); ++position) {
        const Argument& argument = request.arguments[position];
        if (request.output == position) {
            result.output = download(addresses[position], argument);
        }
        if (!argument.dumpTo.empty()) {
            writeFileAtomically(argument.dumpTo, download(addresses[position], argument));
        }
    }
    if (request.options ? request.options->timing : !request.output) {
        // A user's kernel may take a counter in one buffer for an index into another.
        const auto refill = [&] {
            for (size_t position = 0; position < addresses.size(); ++position) {
                if (addresses[position] != 0) {
                    fill(addresses[position], request.arguments[position]);
                }
            }
        };
        result.measured = gpu_.measure(call, request.cold, request.options ? std::function(refill) : nullptr);
    }
}

std::string GpuLauncher::download(cuda::Address address, const Argument& buffer) const {
    std::string bytes(buffer.bufferBytes(), '\0');
    if (!bytes.empty()) {
        gpu_.driver().copyToHost(bytes.data(), address, bytes.size());
    }
    return bytes;
}

} // namespace atlas::lab
