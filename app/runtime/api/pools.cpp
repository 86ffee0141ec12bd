// Allocation in a stream's order, and the pools that it draws on.

#include "runtime/runtime.h"

using namespace atlas;
using namespace atlas::runtime;

namespace {

using device::MemoryPool;

cudaMemPool_t handleOfPool(MemoryPool& pool) {
    return reinterpret_cast<cudaMemPool_t>(&pool);
}

bool isReusePolicy(cudaMemPoolAttr attribute) {
    return attribute >= cudaMemPoolReuseFollowEventDependencies &&
           attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

cudaMemPoolAttr asPoolAttribute(cudaGraphMemAttributeType attribute) {
    static const std::map<cudaGraphMemAttributeType, cudaMemPoolAttr> equals{
        {cudaGraphMemAttrUsedMemCurrent, cudaMemPoolAttrUsedMemCurrent},
        {cudaGraphMemAttrUsedMemHigh, cudaMemPoolAttrUsedMemHigh},
        {cudaGraphMemAttrReservedMemCurrent, cudaMemPoolAttrReservedMemCurrent},
        {cudaGraphMemAttrReservedMemHigh, cudaMemPoolAttrReservedMemHigh}};
    require(equals.contains(attribute));
    return equals.at(attribute);
}

uint64_t figureOf(const MemoryPool& pool, cudaMemPoolAttr attribute) {
    const std::map<cudaMemPoolAttr, uint64_t> figures{{cudaMemPoolAttrReleaseThreshold, pool.releaseThreshold},
                                                      {cudaMemPoolAttrReservedMemCurrent, pool.reserved},
                                                      {cudaMemPoolAttrReservedMemHigh, pool.mostReserved},
                                                      {cudaMemPoolAttrUsedMemCurrent, pool.used},
                                                      {cudaMemPoolAttrUsedMemHigh, pool.mostUsed}};
    require(figures.contains(attribute));
    return figures.at(attribute);
}

/// A high-water mark can only be reset, with a zero.
void setFigure(MemoryPool& pool, cudaMemPoolAttr attribute, uint64_t value) {
    if (attribute == cudaMemPoolAttrReleaseThreshold) {
        pool.releaseThreshold = value;
    } else if (attribute == cudaMemPoolAttrReservedMemHigh && value == 0) {
        pool.mostReserved = pool.reserved;
    } else {
        require(attribute == cudaMemPoolAttrUsedMemHigh && value == 0);
        pool.mostUsed = pool.used;
    }
}

cudaError_t onDevice(int device, const std::function<void(device::MemoryPools&)>& work) {
    return call([&](Runtime& runtime) {
        require(device == 0, cudaErrorInvalidDevice);
        work(runtime.gpu.pools());
    });
}

cudaError_t onPool(cudaMemPool_t pool, const std::function<void(MemoryPool&)>& work) {
    return call([&](Runtime& runtime) { work(runtime.gpu.pools().all().at(pool)); });
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NVIDIA's header declares them.

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    return call([&](Runtime& runtime) {
        device::MemoryPools& pools = runtime.gpu.pools();
        given(pointer) = nullptr;
        if (!runtime.stream(stream).captured.capture) {
            *pointer = pools.allocate(pools.all().at(pool), bytes, madeHere("allocation"));
            return;
        }
        const device::AllocateCommand command = pools.allocateForGraph(bytes, madeHere("allocation"));
        runtime.submit(stream, {command});
        *pointer = command.memory.get();
    });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
    cudaMemPool_t pool = nullptr;
    const cudaError_t code = cudaDeviceGetMemPool(&pool, 0);
    return code == cudaSuccess ? cudaMallocFromPoolAsync(pointer, bytes, pool, stream) : code;
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
    return call([&](Runtime& runtime) { runtime.submit(stream, {device::FreeCommand{pointer}}); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return onDevice(device, [&](device::MemoryPools& pools) { given(pool) = handleOfPool(pools.defaultPool()); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
    return onDevice(device, [&](device::MemoryPools& pools) { given(pool) = handleOfPool(pools.current()); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    return onDevice(device, [&](device::MemoryPools& pools) { pools.setCurrent(pools.all().at(pool)); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
    return call([&](Runtime& runtime) {
        if (given(properties).location.type != cudaMemLocationTypeDevice) {
            runtime.refuseCall({sim::FindingKind::Unsupported, {}, "the simulator has no pools of the host's memory."});
        }
        given(pool) = handleOfPool(runtime.gpu.pools().all().add({}));
    });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    return call([&](Runtime& runtime) { runtime.gpu.pools().destroy(pool); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept) {
    return onPool(pool, [&](MemoryPool& own) { own.trim(kept); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return onPool(pool, [&](const MemoryPool& own) {
        if (isReusePolicy(attribute)) {
            given(static_cast<int*>(value)) = own.forbiddenReuses.contains(attribute) ? 0 : 1;
        } else {
            given(static_cast<uint64_t*>(value)) = figureOf(own, attribute);
        }
    });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return onPool(pool, [&](MemoryPool& own) {
        if (!isReusePolicy(attribute)) {
            setFigure(own, attribute, given(static_cast<uint64_t*>(value)));
        } else if (given(static_cast<int*>(value)) == 0) {
            own.forbiddenReuses.insert(attribute);
        } else {
            own.forbiddenReuses.erase(attribute);
        }
    });
}

/// The one GPU always reaches its own pools.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc*, size_t) {
    return onPool(pool, [](MemoryPool&) {});
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation*) {
    return onPool(pool, [&](MemoryPool&) { given(flags) = cudaMemAccessFlagsProtReadWrite; });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
    return onDevice(device, [&](device::MemoryPools& pools) {
        given(static_cast<uint64_t*>(value)) = figureOf(pools.ofGraphs(), asPoolAttribute(attribute));
    });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
    return onDevice(device, [&](device::MemoryPools& pools) {
        setFigure(pools.ofGraphs(), asPoolAttribute(attribute), given(static_cast<uint64_t*>(value)));
    });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
    return onDevice(device, [](device::MemoryPools& pools) { pools.ofGraphs().trim(0); });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
