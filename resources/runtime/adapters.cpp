// Compiled with each program, since these differ from one release of the toolkit to the next.
#include <alloca.h>
#include <cuda_runtime_api.h>
#include <initializer_list>
#include <string.h>

extern "C" {
const char* gpuAtlasDeviceName();
size_t gpuAtlasDeviceBytes();
cudaError_t gpuAtlasPrefetch(const void*, size_t, int);
cudaError_t gpuAtlasAdvise(const void*, size_t, cudaMemoryAdvise, int);
cudaError_t gpuAtlasAddNode(cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, cudaGraphNodeParams*);
cudaError_t gpuAtlasSetEdges(cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*, size_t, bool);
cudaError_t gpuAtlasGetEdges(cudaGraph_t, cudaGraphNode_t*, cudaGraphNode_t*, size_t*);
cudaError_t gpuAtlasGetDependencies(cudaGraphNode_t, cudaGraphNode_t*, size_t*);
cudaError_t gpuAtlasGetDependents(cudaGraphNode_t, cudaGraphNode_t*, size_t*);
cudaError_t gpuAtlasGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus*, unsigned long long*, cudaGraph_t*,
                                   const cudaGraphNode_t**, size_t*);
cudaError_t gpuAtlasSetCaptureEnds(cudaStream_t, const cudaGraphNode_t*, size_t, unsigned);
}

static int attribute(cudaDeviceAttr which) {
    int value = 0;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* p, int device) {
    int ignored = 0;
    if (const cudaError_t code = cudaDeviceGetAttribute(p ? &ignored : nullptr, cudaDevAttrWarpSize, device)) {
        return code;
    }
    memset(p, 0, sizeof *p);
    strncpy(p->name, gpuAtlasDeviceName(), sizeof p->name - 1);
    p->totalGlobalMem = gpuAtlasDeviceBytes();
    for (int axis = 0; axis < 3; ++axis) {
        p->maxThreadsDim[axis] = attribute(cudaDeviceAttr(cudaDevAttrMaxBlockDimX + axis));
        p->maxGridSize[axis] = attribute(cudaDeviceAttr(cudaDevAttrMaxGridDimX + axis));
        p->maxTexture3D[axis] = attribute(cudaDeviceAttr(cudaDevAttrMaxTexture3DWidth + axis));
        p->maxTexture2DLayered[axis] = attribute(cudaDeviceAttr(cudaDevAttrMaxTexture2DLayeredWidth + axis));
        p->maxTexture2DLinear[axis] = attribute(cudaDeviceAttr(cudaDevAttrMaxTexture2DLinearWidth + axis));
        p->maxSurface3D[axis] = attribute(cudaDeviceAttr(cudaDevAttrMaxSurface3DWidth + axis));
    }
    for (int axis = 0; axis < 2; ++axis) {
        p->maxTexture2D[axis] = attribute(cudaDeviceAttr(cudaDevAttrMaxTexture2DWidth + axis));
        p->maxTexture1DLayered[axis] = attribute(cudaDeviceAttr(cudaDevAttrMaxTexture1DLayeredWidth + axis));
        p->maxSurface2D[axis] = attribute(cudaDeviceAttr(cudaDevAttrMaxSurface2DWidth + axis));
    }
    p->maxTextureCubemap = attribute(cudaDevAttrMaxTextureCubemapWidth);
    p->maxSurface1D = attribute(cudaDevAttrMaxSurface1DWidth);
    p->surfaceAlignment = attribute(cudaDevAttrSurfaceAlignment);
    p->accessPolicyMaxWindowSize = attribute(cudaDevAttrMaxAccessPolicyWindowSize);
    p->maxTexture1D = attribute(cudaDevAttrMaxTexture1DWidth);
    p->major = attribute(cudaDevAttrComputeCapabilityMajor);
    p->minor = attribute(cudaDevAttrComputeCapabilityMinor);
    p->warpSize = attribute(cudaDevAttrWarpSize);
    p->multiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
    p->maxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
    p->maxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    p->maxBlocksPerMultiProcessor = attribute(cudaDevAttrMaxBlocksPerMultiprocessor);
    p->regsPerBlock = attribute(cudaDevAttrMaxRegistersPerBlock);
    p->regsPerMultiprocessor = attribute(cudaDevAttrMaxRegistersPerMultiprocessor);
    p->sharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
    p->sharedMemPerBlockOptin = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    p->sharedMemPerMultiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    p->reservedSharedMemPerBlock = attribute(cudaDevAttrReservedSharedMemoryPerBlock);
    p->totalConstMem = attribute(cudaDevAttrTotalConstantMemory);
    p->memPitch = attribute(cudaDevAttrMaxPitch);
    p->textureAlignment = attribute(cudaDevAttrTextureAlignment);
    p->memoryBusWidth = attribute(cudaDevAttrGlobalMemoryBusWidth);
    p->l2CacheSize = attribute(cudaDevAttrL2CacheSize);
    p->asyncEngineCount = attribute(cudaDevAttrAsyncEngineCount);
    p->concurrentKernels = attribute(cudaDevAttrConcurrentKernels);
    p->canMapHostMemory = attribute(cudaDevAttrCanMapHostMemory);
    p->unifiedAddressing = attribute(cudaDevAttrUnifiedAddressing);
    p->managedMemory = attribute(cudaDevAttrManagedMemory);
    p->concurrentManagedAccess = attribute(cudaDevAttrConcurrentManagedAccess);
    p->hostRegisterSupported = attribute(cudaDevAttrHostRegisterSupported);
    p->memoryPoolsSupported = attribute(cudaDevAttrMemoryPoolsSupported);
    p->streamPrioritiesSupported = attribute(cudaDevAttrStreamPrioritiesSupported);
    p->globalL1CacheSupported = attribute(cudaDevAttrGlobalL1CacheSupported);
    p->localL1CacheSupported = attribute(cudaDevAttrLocalL1CacheSupported);
    p->texturePitchAlignment = attribute(cudaDevAttrTexturePitchAlignment);
    p->ECCEnabled = attribute(cudaDevAttrEccEnabled);
    p->cooperativeLaunch = attribute(cudaDevAttrCooperativeLaunch);
    p->clusterLaunch = attribute(cudaDevAttrClusterLaunch);
    p->persistingL2CacheMaxSize = attribute(cudaDevAttrMaxPersistingL2CacheSize);
    p->computePreemptionSupported = attribute(cudaDevAttrComputePreemptionSupported);
    p->canUseHostPointerForRegisteredMem = attribute(cudaDevAttrCanUseHostPointerForRegisteredMem);
#if CUDART_VERSION < 13000
    p->clockRate = attribute(cudaDevAttrClockRate);
    p->memoryClockRate = attribute(cudaDevAttrMemoryClockRate);
    p->deviceOverlap = attribute(cudaDevAttrGpuOverlap);
#endif
    return cudaSuccess;
}

static int placeOf(cudaMemLocation location) {
    return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

// CUDA 13 gave the plain names to what had been the second versions, which take a location, or data for each edge.
#if CUDART_VERSION >= 13000
#define LATEST(name) name
#define EDGE_DATA(type) type edges,
#define EDGES edges
#else
#define LATEST(name) name##_v2
#define EDGE_DATA(type)
#define EDGES nullptr

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t) {
    return gpuAtlasPrefetch(pointer, bytes, device);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
    return gpuAtlasAdvise(pointer, bytes, advice, device);
}
#endif

cudaError_t LATEST(cudaMemPrefetchAsync)(const void* pointer, size_t bytes, cudaMemLocation location, unsigned,
                                         cudaStream_t) {
    return gpuAtlasPrefetch(pointer, bytes, placeOf(location));
}

cudaError_t LATEST(cudaMemAdvise)(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
    return gpuAtlasAdvise(pointer, bytes, advice, placeOf(location));
}

// Every edge here is of the default kind, which is all zeros.
static cudaError_t withPlainEdges(cudaGraphEdgeData* edges, const size_t* count, cudaError_t code) {
    if (edges && code == cudaSuccess) {
        memset(edges, 0, *count * sizeof *edges);
    }
    return code;
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             EDGE_DATA(const cudaGraphEdgeData*) size_t count, cudaGraphNodeParams* parameters) {
    return gpuAtlasAddNode(node, graph, after, count, parameters);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     EDGE_DATA(const cudaGraphEdgeData*) size_t count) {
    return gpuAtlasSetEdges(graph, from, to, count, true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        EDGE_DATA(const cudaGraphEdgeData*) size_t count) {
    return gpuAtlasSetEdges(graph, from, to, count, false);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              EDGE_DATA(cudaGraphEdgeData*) size_t* count) {
    return withPlainEdges(EDGES, count, gpuAtlasGetEdges(graph, from, to, count));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         EDGE_DATA(cudaGraphEdgeData*) size_t* count) {
    return withPlainEdges(EDGES, count, gpuAtlasGetDependencies(node, nodes, count));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           EDGE_DATA(cudaGraphEdgeData*) size_t* count) {
    return withPlainEdges(EDGES, count, gpuAtlasGetDependents(node, nodes, count));
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** ends,
                                     EDGE_DATA(const cudaGraphEdgeData**) size_t* count) {
    if (const cudaGraphEdgeData** const wanted = EDGES) {
        *wanted = nullptr;
    }
    return gpuAtlasGetCaptureInfo(stream, status, id, graph, ends, count);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* ends,
                                                EDGE_DATA(const cudaGraphEdgeData*) size_t count, unsigned flags) {
    return gpuAtlasSetCaptureEnds(stream, ends, count, flags);
}

// NVRTC is NVIDIA's own, if the program has it. The simulator needs lines for its findings, and PTX for machine code.
extern "C" {
__attribute__((weak)) int __real_nvrtcCompileProgram(void*, int, const char* const*);
__attribute__((weak)) int nvrtcGetPTX(void*, char*);
__attribute__((weak)) int nvrtcGetPTXSize(void*, size_t*);

int __wrap_nvrtcCompileProgram(void* program, int count, const char* const* options) {
    if (count < 0 || (count > 0 && !options)) {
        return __real_nvrtcCompileProgram(program, count, options);
    }
    const char** const all = static_cast<const char**>(alloca((count + 1) * sizeof *all));
    bool hasLines = false;
    for (int index = 0; index < count; ++index) {
        all[index] = options[index];
        for (const char* giver : {"-G", "--device-debug", "-lineinfo", "--generate-line-info"}) {
            hasLines = hasLines || strcmp(options[index], giver) == 0;
        }
    }
    all[count] = "-lineinfo";
    return __real_nvrtcCompileProgram(program, hasLines ? count : count + 1, all);
}

int __wrap_nvrtcGetCUBIN(void* program, char* image) {
    return nvrtcGetPTX(program, image);
}

int __wrap_nvrtcGetCUBINSize(void* program, size_t* bytes) {
    return nvrtcGetPTXSize(program, bytes);
}
}

// A project may ask for a default stream in each thread, and does not compile this file itself.
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
extern "C" decltype(cudaMemPrefetchAsync) cudaMemPrefetchAsync_ptsz __attribute__((alias("cudaMemPrefetchAsync")));
#if CUDART_VERSION < 13000
extern "C" decltype(cudaMemPrefetchAsync_v2) cudaMemPrefetchAsync_v2_ptsz
    __attribute__((alias("cudaMemPrefetchAsync_v2")));
#endif
#endif
