#include "runtime/runtime.h"

#include "support/limits.h"
#include <cmath>

using namespace atlas;
using namespace atlas::runtime;

namespace {

constexpr const char* busPlace = "0000:00:00.0";

/// The limits on textures and surfaces, as an H200 gives them. 0 for any other attribute.
double arrayLimitOf(cudaDeviceAttr attribute) {
    constexpr double longest = device::longestArraySide;
    static const std::map<double, std::set<cudaDeviceAttr>> byLimit{
        {1 << 28, {cudaDevAttrMaxTexture1DLinearWidth}},
        {2'097'120, {cudaDevAttrMaxTexture2DLinearPitch}},
        {longest,
         {cudaDevAttrMaxTexture1DWidth, cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DLinearWidth,
          cudaDevAttrMaxSurface2DWidth}},
        {longest / 2, {cudaDevAttrMaxTexture2DHeight, cudaDevAttrMaxSurface2DHeight}},
        {65'000, {cudaDevAttrMaxTexture2DLinearHeight}},
        {longest / 4,
         {cudaDevAttrMaxTexture1DLayeredWidth, cudaDevAttrMaxTexture2DLayeredWidth,
          cudaDevAttrMaxTexture2DLayeredHeight, cudaDevAttrMaxTexture1DMipmappedWidth,
          cudaDevAttrMaxTexture2DMipmappedWidth, cudaDevAttrMaxTexture2DMipmappedHeight,
          cudaDevAttrMaxTexture2DGatherWidth, cudaDevAttrMaxTexture2DGatherHeight, cudaDevAttrMaxTextureCubemapWidth,
          cudaDevAttrMaxTextureCubemapLayeredWidth, cudaDevAttrMaxSurface1DWidth, cudaDevAttrMaxSurface1DLayeredWidth,
          cudaDevAttrMaxSurface2DLayeredWidth, cudaDevAttrMaxSurface2DLayeredHeight, cudaDevAttrMaxSurfaceCubemapWidth,
          cudaDevAttrMaxSurfaceCubemapLayeredWidth}},
        {longest / 8,
         {cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight, cudaDevAttrMaxTexture3DDepth,
          cudaDevAttrMaxSurface3DWidth, cudaDevAttrMaxSurface3DHeight, cudaDevAttrMaxSurface3DDepth}},
        {2048,
         {cudaDevAttrMaxTexture1DLayeredLayers, cudaDevAttrMaxTexture2DLayeredLayers,
          cudaDevAttrMaxSurface1DLayeredLayers, cudaDevAttrMaxSurface2DLayeredLayers}},
        {2046, {cudaDevAttrMaxTextureCubemapLayeredLayers, cudaDevAttrMaxSurfaceCubemapLayeredLayers}},
        {512, {cudaDevAttrTextureAlignment, cudaDevAttrSurfaceAlignment}},
        {32, {cudaDevAttrTexturePitchAlignment}}};
    const auto found =
        std::ranges::find_if(byLimit, [&](const auto& entry) { return entry.second.contains(attribute); });
    return found == byLimit.end() ? 0 : found->first;
}

/// 0 for the features that the simulator lacks.
double attributeOf(const hardware::Device& device, cudaDeviceAttr attribute) {
    const hardware::SmLimits& sm = device.limits();
    constexpr double assumedBusBits = 4096; // For a device that does not state its own.
    const double statedBusBits = device.number("dram_bus_bits");
    const double busBits = statedBusBits > 0 ? statedBusBits : assumedBusBits;
    // GB/s over the bus's bytes, at two transfers a cycle.
    const double memoryKilohertz = 1000 * std::round(device.number("dram_gb_s") * 4e3 / busBits);
    const double l2Bytes = device.number("l2_mib") * (1 << 20);
    constexpr double persistingShare = 0.625;     // As on an H100.
    constexpr double accessWindowBytes = 1 << 27; // The same.
    const bool hasStackedMemory = busBits > 1024; // Which always corrects errors.
    const int major = device.capability() / 10;
    const std::map<cudaDeviceAttr, double> values{
        {cudaDevAttrMaxThreadsPerBlock, hardware::maxThreadsPerBlock},
        {cudaDevAttrMaxBlockDimX, hardware::maxThreadsPerBlock},
        {cudaDevAttrMaxBlockDimY, hardware::maxThreadsPerBlock},
        {cudaDevAttrMaxBlockDimZ, hardware::maxBlockZ},
        {cudaDevAttrMaxGridDimX, hardware::maxGridX},
        {cudaDevAttrMaxGridDimY, hardware::maxGridYZ},
        {cudaDevAttrMaxGridDimZ, hardware::maxGridYZ},
        {cudaDevAttrMaxSharedMemoryPerBlock, hardware::defaultSharedLimit},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, sm.maxSharedBytesPerBlock()},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, sm.maxSharedBytes()},
        {cudaDevAttrReservedSharedMemoryPerBlock, sm.reservedSharedBytes},
        {cudaDevAttrTotalConstantMemory, 65'536},
        {cudaDevAttrWarpSize, hardware::warpSize},
        {cudaDevAttrMaxPitch, INT32_MAX},
        {cudaDevAttrMaxRegistersPerBlock, sm.registers},
        {cudaDevAttrMaxRegistersPerMultiprocessor, sm.registers},
        {cudaDevAttrClockRate, device.number("boost_mhz") * 1000},
        {cudaDevAttrMemoryClockRate, memoryKilohertz},
        {cudaDevAttrGlobalMemoryBusWidth, busBits},
        {cudaDevAttrL2CacheSize, l2Bytes},
        {cudaDevAttrMaxPersistingL2CacheSize, major >= 8 ? persistingShare * l2Bytes : 0},
        {cudaDevAttrMaxAccessPolicyWindowSize, major >= 8 ? accessWindowBytes : 0},
        {cudaDevAttrEccEnabled, hasStackedMemory},
        {cudaDevAttrMultiProcessorCount, device.number("sms")},
        {cudaDevAttrMaxThreadsPerMultiProcessor, device.number("max_threads_per_sm")},
        {cudaDevAttrMaxBlocksPerMultiprocessor, sm.maxBlocks},
        {cudaDevAttrComputeCapabilityMajor, major},
        {cudaDevAttrComputeCapabilityMinor, device.capability() % 10},
        {cudaDevAttrSingleToDoublePrecisionPerfRatio, device.number("fp32_per_sm") / device.number("fp64_per_sm")},
        {cudaDevAttrAsyncEngineCount, hasStackedMemory ? 3 : 2},
        {cudaDevAttrCooperativeLaunch, 1},
        {cudaDevAttrClusterLaunch, major >= 9},
        {cudaDevAttrComputePreemptionSupported, 1},
        {cudaDevAttrCanUseHostPointerForRegisteredMem, 1},
        {cudaDevAttrGpuOverlap, 1},
        {cudaDevAttrConcurrentKernels, 1},
        {cudaDevAttrCanMapHostMemory, 1},
        {cudaDevAttrUnifiedAddressing, 1},
        {cudaDevAttrManagedMemory, 1},
        {cudaDevAttrConcurrentManagedAccess, 1},
        {cudaDevAttrHostRegisterSupported, 1},
        {cudaDevAttrMemoryPoolsSupported, 1},
        {cudaDevAttrStreamPrioritiesSupported, 1},
        {cudaDevAttrGlobalL1CacheSupported, 1},
        {cudaDevAttrLocalL1CacheSupported, 1}};
    return values.contains(attribute) ? values.at(attribute) : arrayLimitOf(attribute);
}

size_t defaultOf(cudaLimit limit) {
    // As an H100 gives them.
    static const std::map<cudaLimit, size_t> defaults{{cudaLimitStackSize, 1024},
                                                      {cudaLimitPrintfFifoSize, 8'650'752},
                                                      {cudaLimitMallocHeapSize, limits::deviceHeapBytes},
                                                      {cudaLimitMaxL2FetchGranularity, 64}};
    require(limit >= cudaLimitStackSize && limit <= cudaLimitPersistingL2CacheSize);
    return defaults.contains(limit) ? defaults.at(limit) : 0;
}

} // namespace

/// For resources/runtime/adapters.cpp, which fills in the structure of the user's own toolkit.
extern "C" const char* gpuAtlasDeviceName() {
    return processRuntime().settings.device.name().c_str();
}

extern "C" size_t gpuAtlasDeviceBytes() {
    return processRuntime().gpu.allocations().capacity();
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter): NVIDIA's header
// declares them.
cudaError_t cudaGetDeviceCount(int* count) {
    return ask([&](Runtime&) { given(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
    return ask([&](Runtime&) { given(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
    return ask([&](Runtime&) { require(device == 0, cudaErrorInvalidDevice); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
    return cudaGetDevice(device);
}

cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return ask([&](Runtime& runtime) {
        require(device == 0, cudaErrorInvalidDevice);
        constexpr int beyondAnyRelease = 512;
        require(attribute > 0 && static_cast<int>(attribute) < beyondAnyRelease);
        given(value) = static_cast<int>(attributeOf(runtime.settings.device, attribute));
    });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return ask([&](Runtime&) {
        giveIfWanted(least, 0);
        giveIfWanted(greatest, greatestPriority);
    });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return ask([&](Runtime& runtime) {
        const auto chosen = runtime.chosenLimits.find(limit);
        given(value) = chosen == runtime.chosenLimits.end() ? defaultOf(limit) : chosen->second;
    });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return call([&](Runtime& runtime) {
        defaultOf(limit);
        if (sim::DeviceMemory& memory = runtime.gpu.allocations().memory(); limit == cudaLimitMallocHeapSize) {
            require(!memory.hasHeap());
            require(value <= runtime.gpu.allocations().freeBytes(), cudaErrorMemoryAllocation);
            memory.heapSettings().capacity = value;
        }
        runtime.chosenLimits[limit] = value;
    });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return ask([&](Runtime& runtime) {
        require((flags & ~cudaDeviceMask) == 0);
        runtime.deviceFlags = flags;
    });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return ask([&](Runtime& runtime) { given(flags) = runtime.deviceFlags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    return ask([&](Runtime&) {
        require(device == 0 && peer == 0, cudaErrorInvalidDevice);
        given(can) = 0;
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
    return ask(
        [&](Runtime&) { throw device::Refusal(peer == 0 ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice); });
}

cudaError_t cudaSetValidDevices(int* devices, int count) {
    return cudaSetDevice(count > 0 && devices ? std::ranges::max(std::span(devices, count)) : 0);
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int device) {
    return ask([&](Runtime&) {
        require(device == 0, cudaErrorInvalidDevice);
        require(text != nullptr && room > 0);
        std::snprintf(text, room, "%s", busPlace);
    });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
    return ask([&](Runtime&) {
        require(text && std::string_view(text) == busPlace, cudaErrorInvalidDevice);
        given(device) = 0;
    });
}

cudaError_t cudaDeviceReset() {
    return ask([](Runtime& runtime) { runtime.reset(); });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return ask([&](Runtime& runtime) { given(version) = runtime.settings.toolkitVersion; });
}

cudaError_t cudaDriverGetVersion(int* version) {
    return cudaRuntimeGetVersion(version);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
