// Arrays, and texture and surface objects.

#include "runtime/runtime.h"

using namespace atlas;
using namespace atlas::runtime;

namespace {

using device::Rows;

std::string endedHere(const std::string& function) {
    return "by " + function + " on " + launch::mentionOf(callSiteHere());
}

/// Like cudaFree, this waits for the GPU.
void awaitBeforeFreeing(Runtime& runtime) {
    runtime.gpu.learn(runtime.gpu.endOfAllWork());
    runtime.synchronised();
}

enum class Way { ToArray, FromArray };

cudaError_t copyBox(Way way, cudaArray_const_t array, const cudaPos& corner, const Rows& memory, cudaMemcpyKind kind,
                    std::optional<cudaStream_t> stream = {}) {
    return call([&](Runtime& runtime) {
        const Rows box = runtime.gpu.arrays().at(array).rowsAt(corner, memory.width, memory.height);
        const bool isInward = way == Way::ToArray;
        runtime.copy(isInward ? box : memory, isInward ? memory : box, kind, stream.value_or(nullptr), !stream);
    });
}

/// The bytes go on from the end of one row to the start of the next.
cudaError_t copyRun(Way way, cudaArray_const_t array, const cudaPos& corner, const Rows& memory, cudaMemcpyKind kind,
                    std::optional<cudaStream_t> stream = {}) {
    return call([&](Runtime& runtime) {
        const Rows run = Rows::range(runtime.gpu.arrays().at(array).rowsAt(corner, 0, 1).start, memory.width);
        const bool isInward = way == Way::ToArray;
        runtime.copy(isInward ? run : memory, isInward ? memory : run, kind, stream.value_or(nullptr), !stream);
    });
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NVIDIA's header declares them.

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    return call([&](Runtime& runtime) {
        runtime.gpu.refuseDuringCapture("an allocation", false);
        given(array) = reinterpret_cast<cudaArray_t>(
            &runtime.gpu.arrays().allocate(given(format), extent, flags, madeHere("array")));
    });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
    return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    return call([&](Runtime& runtime) {
        if (array) {
            awaitBeforeFreeing(runtime);
            runtime.gpu.arrays().free(array, endedHere("cudaFreeArray"));
        }
    });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap, const cudaChannelFormatDesc* format,
                                     cudaExtent extent, unsigned levels, unsigned flags) {
    return call([&](Runtime& runtime) {
        given(mipmap) = reinterpret_cast<cudaMipmappedArray_t>(
            &runtime.gpu.arrays().allocateMipmap(given(format), extent, levels, flags, madeHere("mipmap")));
    });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap, unsigned level) {
    return call([&](Runtime& runtime) {
        const device::Mipmap& levels = runtime.gpu.arrays().mipmapAt(mipmap);
        require(level < levels.size());
        given(array) = reinterpret_cast<cudaArray_t>(levels[level]);
    });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
    return call([&](Runtime& runtime) {
        if (mipmap) {
            awaitBeforeFreeing(runtime);
            runtime.gpu.arrays().freeMipmap(mipmap, endedHere("cudaFreeMipmappedArray"));
        }
    });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
    return call([&](Runtime& runtime) {
        const device::Array& own = runtime.gpu.arrays().at(array);
        giveIfWanted(format, own.format);
        giveIfWanted(extent, own.extent);
        giveIfWanted(flags, own.flags);
    });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return call([&](Runtime& runtime) { given(format) = runtime.gpu.arrays().at(array).format; });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
    return copyBox(Way::ToArray, to, {x, y, 0}, {from, pitch, width, height}, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copyBox(Way::ToArray, to, {x, y, 0}, {from, pitch, width, height}, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
    return copyBox(Way::FromArray, from, {x, y, 0}, {to, pitch, width, height}, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copyBox(Way::FromArray, from, {x, y, 0}, {to, pitch, width, height}, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX,
                                     size_t fromY, size_t width, size_t height, cudaMemcpyKind kind) {
    return call([&](Runtime& runtime) {
        const device::Arrays& arrays = runtime.gpu.arrays();
        runtime.copy(arrays.at(to).rowsAt({toX, toY, 0}, width, height),
                     arrays.at(from).rowsAt({fromX, fromY, 0}, width, height), kind, nullptr, true);
    });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return copyRun(Way::ToArray, to, {x, y, 0}, Rows::range(from, bytes), kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
    return copyRun(Way::ToArray, to, {x, y, 0}, Rows::range(from, bytes), kind, stream);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
    return copyRun(Way::FromArray, from, {x, y, 0}, Rows::range(to, bytes), kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
    return copyRun(Way::FromArray, from, {x, y, 0}, Rows::range(to, bytes), kind, stream);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
    return call([&](Runtime& runtime) {
        if (view) {
            throw device::Refusal(cudaErrorNotSupported, sim::FindingKind::Unsupported,
                                  "the simulator has no views of a texture's resource.");
        }
        given(texture) = runtime.gpu.arrays().createObject(given(resource), given(sampling), madeHere("texture"));
    });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
    return call([&](Runtime& runtime) { given(resource) = runtime.gpu.arrays().descriptionOf(texture).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
    return call([&](Runtime& runtime) { given(sampling) = runtime.gpu.arrays().descriptionOf(texture).sampling; });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
    return cudaGetTextureObjectResourceDesc(resource, surface);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    return call(
        [&](Runtime& runtime) { runtime.gpu.arrays().destroyObject(texture, endedHere("cudaDestroyTextureObject")); });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
    return call([&](Runtime& runtime) {
        require(given(resource).resType == cudaResourceTypeArray);
        given(surface) = runtime.gpu.arrays().createObject(*resource, {}, madeHere("surface"));
    });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
    return call(
        [&](Runtime& runtime) { runtime.gpu.arrays().destroyObject(surface, endedHere("cudaDestroySurfaceObject")); });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
