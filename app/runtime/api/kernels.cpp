#include "runtime/runtime.h"

#include <algorithm>
#include <ranges>
#include <utility>

using namespace atlas;
using namespace atlas::runtime;

namespace {

constexpr int mostClusteredBlocksPerSm = 8;

/// What <<<>>> has set up. Its arguments may launch kernels of their own before it is taken.
thread_local std::vector<Configuration> configurations;
thread_local launch::CallSite poppedSite;

Symbols::Unit& unitOf(void** handle) {
    return *reinterpret_cast<Symbols::Unit*>(handle);
}

cudaError_t launchWith(const void* stub, Configuration configuration, void** arguments) {
    return call([&](Runtime& runtime) {
        if (configuration.site.empty()) { // The program has made the call itself, with no <<<>>>.
            configuration.site = callSiteHere();
        }
        runtime.launch(stub, configuration, arguments);
    });
}

size_t constantBytesOf(const ptx::Module& module) {
    size_t bytes = 0;
    for (const ptx::Variable& variable : module.variables) {
        bytes += variable.space == ptx::Space::Const ? variable.bytes : 0;
    }
    return bytes;
}

hardware::BlockDemand demandOf(Runtime& runtime, const void* stub) {
    const device::Function& function = runtime.symbols.function(stub);
    const hardware::Device& device = runtime.settings.device;
    const int reported = function.usageOn(device).registers;
    return {.registersPerThread = reported > 0 ? reported : estimateRegisters(function.kernel(), {}, device),
            .sharedBytes = static_cast<int>(function.kernel().staticSharedBytes),
            .carveoutPercent = function.carveoutPercent,
            .barriers = function.kernel().barriers};
}

int blocksOnSm(Runtime& runtime, const void* stub, const Configuration& configuration) {
    hardware::BlockDemand demand = demandOf(runtime, stub);
    demand.threads = static_cast<int>(configuration.block.x * configuration.block.y * configuration.block.z);
    demand.sharedBytes += static_cast<int>(configuration.sharedBytes);
    require(demand.threads > 0);
    if (demand.threads > hardware::maxThreadsPerBlock ||
        std::cmp_greater(configuration.sharedBytes, runtime.symbols.function(stub).dynamicSharedLimit())) {
        return 0;
    }
    return occupancyOf(runtime.settings.device.limits(), demand).blocks;
}

Configuration configurationOf(const cudaLaunchConfig_t& config) {
    Configuration configuration{.grid = config.gridDim,
                                .block = config.blockDim,
                                .sharedBytes = config.dynamicSmemBytes,
                                .stream = config.stream};
    for (const auto& [id, padding, value] : std::span(config.attrs, config.numAttrs)) {
        if (id == cudaLaunchAttributeClusterDimension) {
            configuration.cluster = sim::Dim3{value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
        } else if (id == cudaLaunchAttributeCooperative) {
            configuration.isCooperative = value.cooperative != 0;
        } else if (id == cudaLaunchAttributeProgrammaticStreamSerialization) {
            configuration.isDependent = value.programmaticStreamSerializationAllowed != 0;
        }
    }
    return configuration;
}

} // namespace

// NOLINTBEGIN(*-reserved-identifier, readability-inconsistent-declaration-parameter-name,
// readability-non-const-parameter): the names are nvcc's.
extern "C" {

void** __cudaRegisterFatBinary(void* fatBinary) {
    return reinterpret_cast<void**>(&processRuntime().symbols.addUnit(fatBinary));
}

void __cudaRegisterFatBinaryEnd(void**) {}

void __cudaUnregisterFatBinary(void**) {}

char __cudaInitModule(void**) {
    return 1;
}

void __cudaRegisterFunction(void** module, const char* stub, char*, const char* name, int, uint3*, uint3*, dim3*, dim3*,
                            int*) {
    processRuntime().symbols.add(unitOf(module), stub, name, false);
}

void __cudaRegisterVar(void** module, char* shadow, char*, const char* name, int, size_t, int, int) {
    processRuntime().symbols.add(unitOf(module), shadow, name, true);
}

void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* name, int, size_t, int, int) {
    call([&](Runtime& runtime) {
        runtime.symbols.add(unitOf(module), static_cast<void*>(pointer), name, true);
        const std::span<std::byte> bytes = runtime.symbols.variable(static_cast<void*>(pointer)).contents();
        *pointer = bytes.data();
        runtime.symbols.add(unitOf(module), bytes.data(), name, true);
        runtime.gpu.allocations().registerHost(bytes.data(), bytes.size(), cudaMemoryTypeManaged,
                                               "'" + ptx::variableName(name) + "'");
    });
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
    return ask([&](Runtime&) {
        configurations.push_back(
            {.grid = grid, .block = block, .sharedBytes = sharedBytes, .stream = stream, .site = callSiteHere()});
    });
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, void* stream) {
    return ask([&](Runtime&) {
        require(!configurations.empty(), cudaErrorMissingConfiguration);
        const Configuration& last = configurations.back();
        *grid = last.grid;
        *block = last.block;
        *sharedBytes = last.sharedBytes;
        *static_cast<cudaStream_t*>(stream) = last.stream;
        poppedSite = last.site;
        configurations.pop_back();
    });
}

cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
    *kernel = stub;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                               cudaStream_t stream) {
    return cudaLaunchKernel(stub, grid, block, arguments, sharedBytes, stream);
}
}

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                             cudaStream_t stream) {
    Configuration configuration{.grid = grid, .block = block, .sharedBytes = sharedBytes, .stream = stream};
    configuration.site.swap(poppedSite);
    return launchWith(stub, configuration, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                                        cudaStream_t stream) {
    return launchWith(
        stub, {.grid = grid, .block = block, .sharedBytes = sharedBytes, .stream = stream, .isCooperative = true},
        arguments);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* stub, void** arguments) {
    return launchWith(stub, configurationOf(*config), arguments);
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* stub, const cudaLaunchConfig_t* config) {
    return call([&](Runtime& runtime) {
        const Configuration configuration = configurationOf(given(config));
        const device::Function& function = runtime.symbols.function(stub);
        const uint64_t blocks = clusterOf(function.kernel(), configuration.cluster).value_or(sim::Dim3{0}).count();
        require(blocks > 0 && blocks <= function.clusterLimit(), cudaErrorInvalidClusterSize);
        const int blocksPerSm = std::min(blocksOnSm(runtime, stub, configuration), mostClusteredBlocksPerSm);
        given(clusters) = blocksPerSm == 0
                              ? 0
                              : static_cast<int>(sim::residentClusters(runtime.settings.device, blocks, blocksPerSm));
    });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* stub, const cudaLaunchConfig_t* config) {
    return call([&](Runtime& runtime) {
        const device::Function& function = runtime.symbols.function(stub);
        const std::optional<sim::Dim3> own = clusterOf(function.kernel(), std::nullopt);
        const bool fits = runtime.settings.device.number("has_clusters") != 0 &&
                          blocksOnSm(runtime, stub, configurationOf(given(config))) > 0;
        given(blocks) = fits ? static_cast<int>(own ? own->count() : function.clusterLimit()) : 0;
    });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
    return call([&](Runtime& runtime) {
        device::Function& function = runtime.symbols.function(stub);
        require(attribute >= cudaFuncAttributeMaxDynamicSharedMemorySize && attribute < cudaFuncAttributeMax);
        if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
            require(value >= 0 && value <= runtime.settings.device.limits().maxSharedBytesPerBlock() -
                                               demandOf(runtime, stub).sharedBytes);
            function.maxDynamicSharedBytes = value;
        } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
            require(value >= -1 && value <= 100);
            if (value < 0) {
                function.carveoutPercent.reset();
            } else {
                function.carveoutPercent = value;
            }
        } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
            function.allowsLargeClusters = value != 0;
        }
    });
}

cudaError_t cudaFuncGetName(const char** name, const void* stub) {
    return call([&](Runtime& runtime) { given(name) = runtime.symbols.function(stub).name.c_str(); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
    return call([&](Runtime& runtime) {
        const device::Function& function = runtime.symbols.function(stub);
        const sim::Kernel& kernel = function.kernel();
        const hardware::BlockDemand demand = demandOf(runtime, stub);
        int largest = sim::largestBlock(runtime.settings.device, demand.registersPerThread);
        if (kernel.maxThreads > 0) {
            largest = std::min(largest, static_cast<int>(kernel.maxThreads));
        }
        // Field by field, since another toolkit's structure may be shorter.
        given(attributes).sharedSizeBytes = demand.sharedBytes;
        attributes->constSizeBytes = constantBytesOf(function.module->parsed());
        attributes->localSizeBytes = kernel.routines.back().frameBytes;
        attributes->maxThreadsPerBlock = largest;
        attributes->numRegs = demand.registersPerThread;
        attributes->ptxVersion = runtime.settings.device.capability();
        attributes->binaryVersion = runtime.settings.device.capability();
        attributes->cacheModeCA = 0;
        attributes->maxDynamicSharedSizeBytes = function.dynamicSharedLimit();
        attributes->preferredShmemCarveout = function.carveoutPercent.value_or(-1);
        const sim::Dim3 cluster = clusterOf(kernel, std::nullopt).value_or(sim::Dim3{0, 0, 0});
        attributes->clusterDimMustBeSet = kernel.needsClusters ? 1 : 0;
        attributes->requiredClusterWidth = static_cast<int>(cluster.x);
        attributes->requiredClusterHeight = static_cast<int>(cluster.y);
        attributes->requiredClusterDepth = static_cast<int>(cluster.z);
        attributes->nonPortableClusterSizeAllowed = function.allowsLargeClusters ? 1 : 0;
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub, int threads,
                                                                   size_t sharedBytes, unsigned) {
    return call([&](Runtime& runtime) {
        given(blocks) =
            blocksOnSm(runtime, stub, {.block = static_cast<unsigned>(threads), .sharedBytes = sharedBytes});
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub, int threads,
                                                          size_t sharedBytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, stub, threads, sharedBytes, 0);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* stub, int blocks, int threads) {
    return call([&](Runtime& runtime) {
        require(blocks > 0 && threads > 0);
        hardware::SmLimits limits = runtime.settings.device.limits();
        limits.reservedSharedBytes = 0; // NVIDIA's overlooks those, so that its answer may be too large.
        const auto fits = [&](int dynamicBytes) {
            hardware::BlockDemand demand = demandOf(runtime, stub);
            demand.threads = threads;
            demand.sharedBytes += dynamicBytes;
            return occupancyOf(limits, demand).blocks >= blocks;
        };
        const auto sizes = std::views::iota(1, runtime.symbols.function(stub).dynamicSharedLimit() + 1);
        given(bytes) = std::ranges::partition_point(sizes, fits) - sizes.begin();
    });
}
// NOLINTEND(*-reserved-identifier, readability-inconsistent-declaration-parameter-name,
// readability-non-const-parameter)
