// Launches, and what a kernel says of itself.

#include "runtime/driver/driver.h"

using namespace atlas;
using namespace atlas::runtime;

namespace {

/// Where each argument is, for a launch that gives them packed in one buffer.
std::vector<void*> packedArguments(const sim::Kernel& kernel, void** extra) {
    std::byte* buffer = nullptr;
    size_t bytes = 0;
    for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
            buffer = static_cast<std::byte*>(extra[1]);
        } else {
            require(extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
            bytes = given(static_cast<size_t*>(extra[1]));
        }
    }
    std::vector<void*> arguments;
    for (const sim::Parameter& parameter : kernel.parameters) {
        require(buffer != nullptr && parameter.offset + parameter.bytes <= bytes);
        arguments.push_back(buffer + parameter.offset);
    }
    return arguments;
}

int attributeOf(const cudaFuncAttributes& all, CUfunction_attribute attribute) {
    const std::map<CUfunction_attribute, int64_t> values{
        {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, all.maxThreadsPerBlock},
        {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, all.sharedSizeBytes},
        {CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, all.constSizeBytes},
        {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, all.localSizeBytes},
        {CU_FUNC_ATTRIBUTE_NUM_REGS, all.numRegs},
        {CU_FUNC_ATTRIBUTE_PTX_VERSION, all.ptxVersion},
        {CU_FUNC_ATTRIBUTE_BINARY_VERSION, all.binaryVersion},
        {CU_FUNC_ATTRIBUTE_CACHE_MODE_CA, all.cacheModeCA},
        {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, all.maxDynamicSharedSizeBytes},
        {CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, all.preferredShmemCarveout},
        {CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET, all.clusterDimMustBeSet},
        {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, all.requiredClusterWidth},
        {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT, all.requiredClusterHeight},
        {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH, all.requiredClusterDepth},
        {CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, all.nonPortableClusterSizeAllowed}};
    require(values.contains(attribute));
    return static_cast<int>(values.at(attribute));
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter): NVIDIA's header
// declares them.
CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
    return callInContext([&](Runtime& runtime) {
        require(config != nullptr && !(arguments && extra));
        std::vector<void*> packed;
        if (!arguments) {
            packed = packedArguments(runtime.symbols.function(function).kernel(), extra);
        }
        static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));
        const cudaLaunchConfig_t same{.gridDim = {config->gridDimX, config->gridDimY, config->gridDimZ},
                                      .blockDim = {config->blockDimX, config->blockDimY, config->blockDimZ},
                                      .dynamicSmemBytes = config->sharedMemBytes,
                                      .stream = config->hStream,
                                      .attrs = reinterpret_cast<cudaLaunchAttribute*>(config->attrs),
                                      .numAttrs = config->numAttrs};
        requireSuccess(cudaLaunchKernelExC(&same, function, arguments ? arguments : packed.data()));
    });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void** arguments,
                        void** extra) {
    const CUlaunchConfig config{gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, nullptr, 0};
    return cuLaunchKernelEx(&config, function, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                                   unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                   void** arguments) {
    return asRuntime(cudaLaunchCooperativeKernel, function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, arguments,
                     sharedBytes, stream);
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
    return callInContext([&](Runtime&) {
        cudaFuncAttributes all{};
        requireSuccess(cudaFuncGetAttributes(&all, function));
        given(value) = attributeOf(all, attribute);
    });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    return asRuntime(cudaFuncSetAttribute, function, static_cast<cudaFuncAttribute>(attribute), value);
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache preference) {
    return asRuntime(cudaFuncSetCacheConfig, function, static_cast<cudaFuncCache>(preference));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads,
                                                     size_t sharedBytes) {
    return asRuntime(cudaOccupancyMaxActiveBlocksPerMultiprocessor, blocks, function, threads, sharedBytes);
}

CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction function, CUoccupancyB2DSize sharedBytesOf,
                                          size_t sharedBytes, int mostThreads) {
    return callInContext([&](Runtime& runtime) {
        cudaFuncAttributes all{};
        requireSuccess(cudaFuncGetAttributes(&all, function));
        const int largest = mostThreads > 0 ? std::min(mostThreads, all.maxThreadsPerBlock) : all.maxThreadsPerBlock;
        int bestBlocks = 0;
        int bestThreads = 0;
        for (int warps = (largest + hardware::warpSize - 1) / hardware::warpSize; warps > 0; --warps) {
            const int threads = std::min(warps * hardware::warpSize, largest);
            int blocks = 0;
            requireSuccess(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                &blocks, function, threads, sharedBytesOf ? sharedBytesOf(threads) : sharedBytes));
            if (blocks * threads > bestBlocks * bestThreads) {
                bestBlocks = blocks;
                bestThreads = threads;
            }
        }
        given(grid) = bestBlocks * static_cast<int>(runtime.settings.device.number("sms"));
        given(block) = bestThreads;
    });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
