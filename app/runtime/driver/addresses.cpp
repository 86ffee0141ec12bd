// Allocations, copies and sets.

#include "runtime/driver/driver.h"

using namespace atlas;
using namespace atlas::runtime;
using device::pointerTo;

namespace {

/// `pitch` is in bytes, and `width` in values.
template <typename Value>
CUresult setRectangle(CUdeviceptr start, size_t pitch, Value value, size_t width, size_t height,
                      std::optional<CUstream> stream = {}) {
    return callInContext([&](Runtime& runtime) {
        require(start % sizeof value == 0);
        const device::Rows rows{pointerTo(start), pitch, width * sizeof value, height};
        runtime.fill({rows, static_cast<int>(value), sizeof value}, stream);
    });
}

template <typename Value>
CUresult setValues(CUdeviceptr start, Value value, size_t count, std::optional<CUstream> stream = {}) {
    return setRectangle(start, count * sizeof value, value, count, 1, stream);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter): NVIDIA's header
// declares them.
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
    return callInContext([&](Runtime&) {
        require(bytes > 0);
        requireSuccess(cudaMalloc(asPointer(address), bytes));
    });
}

CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height, unsigned) {
    return asRuntime(cudaMallocPitch, asPointer(address), pitch, width, height);
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned flags) {
    return asRuntime(cudaMallocManaged, asPointer(address), bytes, flags);
}

CUresult cuMemAllocAsync(CUdeviceptr* address, size_t bytes, CUstream stream) {
    return asRuntime(cudaMallocAsync, asPointer(address), bytes, stream);
}

CUresult cuMemAllocHost(void** pointer, size_t bytes) {
    return asRuntime(cudaMallocHost, pointer, bytes);
}

CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    return asRuntime(cudaHostAlloc, pointer, bytes, flags);
}

CUresult cuMemFree(CUdeviceptr address) {
    return asRuntime(cudaFree, pointerTo(address));
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
    return asRuntime(cudaFreeAsync, pointerTo(address), stream);
}

CUresult cuMemFreeHost(void* pointer) {
    return asRuntime(cudaFreeHost, pointer);
}

CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned flags) {
    return asRuntime(cudaHostRegister, pointer, bytes, flags);
}

CUresult cuMemHostUnregister(void* pointer) {
    return asRuntime(cudaHostUnregister, pointer);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned flags) {
    return asRuntime(cudaHostGetDevicePointer, asPointer(address), pointer, flags);
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
    return asRuntime(cudaMemGetInfo, free, total);
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return asRuntime(cudaMemcpy, pointerTo(to), pointerTo(from), bytes, cudaMemcpyDefault);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return asRuntime(cudaMemcpyAsync, pointerTo(to), pointerTo(from), bytes, cudaMemcpyDefault, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
    return asRuntime(cudaMemcpy, pointerTo(to), from, bytes, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
    return asRuntime(cudaMemcpyAsync, pointerTo(to), from, bytes, cudaMemcpyHostToDevice, stream);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
    return asRuntime(cudaMemcpy, to, pointerTo(from), bytes, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return asRuntime(cudaMemcpyAsync, to, pointerTo(from), bytes, cudaMemcpyDeviceToHost, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return asRuntime(cudaMemcpy, pointerTo(to), pointerTo(from), bytes, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return asRuntime(cudaMemcpyAsync, pointerTo(to), pointerTo(from), bytes, cudaMemcpyDeviceToDevice, stream);
}

CUresult cuMemsetD8(CUdeviceptr start, unsigned char value, size_t count) {
    return setValues(start, value, count);
}

CUresult cuMemsetD8Async(CUdeviceptr start, unsigned char value, size_t count, CUstream stream) {
    return setValues(start, value, count, stream);
}

CUresult cuMemsetD2D8(CUdeviceptr start, size_t pitch, unsigned char value, size_t width, size_t height) {
    return setRectangle(start, pitch, value, width, height);
}

CUresult cuMemsetD16(CUdeviceptr start, unsigned short value, size_t count) {
    return setValues(start, value, count);
}

CUresult cuMemsetD16Async(CUdeviceptr start, unsigned short value, size_t count, CUstream stream) {
    return setValues(start, value, count, stream);
}

CUresult cuMemsetD2D16(CUdeviceptr start, size_t pitch, unsigned short value, size_t width, size_t height) {
    return setRectangle(start, pitch, value, width, height);
}

CUresult cuMemsetD32(CUdeviceptr start, unsigned value, size_t count) {
    return setValues(start, value, count);
}

CUresult cuMemsetD32Async(CUdeviceptr start, unsigned value, size_t count, CUstream stream) {
    return setValues(start, value, count, stream);
}

CUresult cuMemsetD2D32(CUdeviceptr start, size_t pitch, unsigned value, size_t width, size_t height) {
    return setRectangle(start, pitch, value, width, height);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
