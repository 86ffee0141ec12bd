#include "runtime/runtime.h"

using namespace atlas;
using namespace atlas::runtime;

namespace {

using device::Rows;

constexpr size_t pitchAlignment = 512;

cudaError_t allocate(void** pointer, size_t bytes, cudaMemoryType type, bool areFlagsValid = true) {
    return call([&](Runtime& runtime) {
        given(pointer) = nullptr;
        require(areFlagsValid);
        runtime.gpu.refuseDuringCapture("an allocation", false);
        *pointer = runtime.gpu.allocations().allocate(bytes, type, {}, madeHere("allocation"));
        runtime.gpu.timeline().allocate(static_cast<double>(bytes));
    });
}

cudaError_t fill(const Rows& rows, int value, std::optional<cudaStream_t> stream = {}) {
    return call([&](Runtime& runtime) { runtime.fill({rows, value}, stream); });
}

cudaError_t fillSlices(const cudaPitchedPtr& memory, int value, const cudaExtent& extent,
                       std::optional<cudaStream_t> stream = {}) {
    cudaError_t code = cudaSuccess;
    for (size_t slice = 0; slice < extent.depth && code == cudaSuccess; ++slice) {
        const char* const start = static_cast<char*>(memory.ptr) + slice * memory.ysize * memory.pitch;
        code = fill({start, memory.pitch, extent.width, extent.height}, value, stream);
    }
    return code;
}

cudaError_t copy(const Rows& to, const Rows& from, cudaMemcpyKind kind, std::optional<cudaStream_t> stream = {}) {
    return call([&](Runtime& runtime) { runtime.copy(to, from, kind, stream.value_or(nullptr), !stream); });
}

cudaError_t copyBetweenDevices(const Rows& to, int toDevice, const Rows& from, int fromDevice,
                               std::optional<cudaStream_t> stream = {}) {
    return call([&](Runtime& runtime) {
        require(toDevice == 0 && fromDevice == 0, cudaErrorInvalidDevice);
        runtime.copy(to, from, cudaMemcpyDeviceToDevice, stream.value_or(nullptr), !stream);
    });
}

cudaError_t copySlices(const cudaMemcpy3DParms* parameters, std::optional<cudaStream_t> stream = {}) {
    return call([&](Runtime& runtime) {
        if (stream && runtime.stream(*stream).captured.capture) { // It is one node.
            runtime.submit(*stream, {runtime.slicesOf(given(parameters))});
            return;
        }
        for (size_t slice = 0; slice < given(parameters).extent.depth; ++slice) {
            const auto [to, from] = runtime.sliceOf(*parameters, slice);
            const bool isLast = slice + 1 == parameters->extent.depth;
            runtime.copy(to, from, parameters->kind, stream.value_or(nullptr), !stream && isLast);
        }
    });
}

cudaError_t copyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind,
                         std::optional<cudaStream_t> stream = {}) {
    return call([&](Runtime& runtime) {
        require(kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyHostToHost, cudaErrorInvalidMemcpyDirection);
        runtime.copy(Rows::range(runtime.symbols.addressOf(symbol, offset), bytes), Rows::range(from, bytes), kind,
                     stream.value_or(nullptr), !stream);
    });
}

cudaError_t copyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                           std::optional<cudaStream_t> stream = {}) {
    return call([&](Runtime& runtime) {
        require(kind != cudaMemcpyHostToDevice && kind != cudaMemcpyHostToHost, cudaErrorInvalidMemcpyDirection);
        runtime.copy(Rows::range(to, bytes), Rows::range(runtime.symbols.addressOf(symbol, offset), bytes), kind,
                     stream.value_or(nullptr), !stream);
    });
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter): NVIDIA's header
// declares them.
cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return allocate(pointer, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
    return allocate(pointer, bytes, cudaMemoryTypeManaged, flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return allocate(pointer, bytes, cudaMemoryTypeHost);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    constexpr unsigned known = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    return call([&](Runtime& runtime) {
        const cudaError_t code = allocate(pointer, bytes, cudaMemoryTypeHost, (flags & ~known) == 0);
        requireSuccess(code);
        runtime.preferences.hostFlags[*pointer] = flags;
    });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
    return call([&](Runtime& runtime) {
        require(runtime.gpu.allocations().typeOf(pointer) == cudaMemoryTypeHost);
        const uint64_t start = runtime.gpu.allocations().memory().near(reinterpret_cast<uint64_t>(pointer))->address();
        given(flags) = runtime.preferences.hostFlags[device::pointerTo(start)] | cudaHostAllocMapped;
    });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    const size_t row = (width + pitchAlignment - 1) / pitchAlignment * pitchAlignment;
    const cudaError_t code = call([&](Runtime&) { given(pitch) = row; });
    if (code != cudaSuccess) {
        return code;
    }
    const bool overflows = row < width || (row > 0 && height > SIZE_MAX / row);
    return cudaMalloc(pointer, overflows ? SIZE_MAX : row * height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
    const cudaError_t code = call([&](Runtime&) { given(memory) = {.xsize = extent.width, .ysize = extent.height}; });
    if (code != cudaSuccess) {
        return code;
    }
    const bool overflows = extent.depth > 0 && extent.height > SIZE_MAX / extent.depth;
    return cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width,
                           overflows ? SIZE_MAX : extent.height * extent.depth);
}

cudaError_t cudaFree(void* pointer) {
    return call([&](Runtime& runtime) { runtime.free(pointer, false); });
}

cudaError_t cudaFreeHost(void* pointer) {
    return call([&](Runtime& runtime) { runtime.free(pointer, true); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
    return call([&](Runtime& runtime) {
        runtime.gpu.allocations().registerHost(pointer, bytes, cudaMemoryTypeHost,
                                               "the memory that is registered on " + launch::mentionOf(callSiteHere()));
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return call([&](Runtime& runtime) {
        runtime.gpu.learn(runtime.gpu.endOfAllWork());
        runtime.gpu.allocations().unregisterHost(pointer);
    });
}

cudaError_t cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned) {
    return call([&](Runtime& runtime) {
        require(runtime.gpu.allocations().typeOf(onHost) == cudaMemoryTypeHost);
        given(onDevice) = onHost;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return call([&](Runtime& runtime) {
        const cudaMemoryType type = runtime.gpu.allocations().typeOf(pointer);
        given(attributes).type = type;
        attributes->device = 0;
        attributes->devicePointer = const_cast<void*>(pointer);
        attributes->hostPointer = const_cast<void*>(pointer);
        if (type == cudaMemoryTypeUnregistered) {
            attributes->device = cudaInvalidDeviceId;
            attributes->devicePointer = nullptr;
        } else if (type == cudaMemoryTypeDevice) {
            attributes->hostPointer = nullptr;
        }
    });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    return call([&](Runtime& runtime) {
        giveIfWanted(free, runtime.gpu.allocations().freeBytes());
        giveIfWanted(total, runtime.gpu.allocations().capacity());
    });
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return copy(Rows::range(to, bytes), Rows::range(from, bytes), kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy(Rows::range(to, bytes), Rows::range(from, bytes), kind, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
    return copyBetweenDevices(Rows::range(to, bytes), toDevice, Rows::range(from, bytes), fromDevice);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                                cudaStream_t stream) {
    return copyBetweenDevices(Rows::range(to, bytes), toDevice, Rows::range(from, bytes), fromDevice, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    const Rows target{.start = to, .pitch = toPitch, .width = width, .height = height};
    const Rows source{.start = from, .pitch = fromPitch, .width = width, .height = height};
    return copy(target, source, kind);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
    const Rows target{.start = to, .pitch = toPitch, .width = width, .height = height};
    const Rows source{.start = from, .pitch = fromPitch, .width = width, .height = height};
    return copy(target, source, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
    return copySlices(parameters);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
    return copySlices(parameters, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copyToSymbol(symbol, from, bytes, offset, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return copyToSymbol(symbol, from, bytes, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copyFromSymbol(to, symbol, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return copyFromSymbol(to, symbol, bytes, offset, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return call([&](Runtime& runtime) { given(pointer) = runtime.symbols.addressOf(symbol, 0); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return call([&](Runtime& runtime) { given(bytes) = runtime.symbols.variable(symbol).size(); });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
    return fill({.start = to, .pitch = pitch, .width = width, .height = height}, value, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return fill({.start = to, .pitch = pitch, .width = width, .height = height}, value);
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent extent) {
    return fillSlices(memory, value, extent);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr memory, int value, cudaExtent extent, cudaStream_t stream) {
    return fillSlices(memory, value, extent, stream);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return fill(Rows::range(to, bytes), value, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
    return fill(Rows::range(to, bytes), value);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
