// cuBLAS's handles, and its copies.

#include "libraries/blas_call.h"

#include <cuda_runtime_api.h>

#include <array>
#include <map>

using namespace atlas::libraries;

namespace {

template <typename T>
Status setIn(Handle* handle, T Handle::* setting, T value) {
    if (!handle) {
        return Status::NotInitialised;
    }
    handle->*setting = value;
    return Status::Success;
}

template <typename T>
Status getFrom(const Handle* handle, T Handle::* setting, T* value) {
    if (!handle || !value) {
        return handle ? Status::InvalidValue : Status::NotInitialised;
    }
    *value = handle->*setting;
    return Status::Success;
}

Status copyColumns(int rows, int columns, size_t elementBytes, const void* from, int fromLeading, void* to,
                   int toLeading, cudaMemcpyKind kind, std::optional<cudaStream_t> stream = {}) {
    if (rows < 0 || columns < 0 || std::min(fromLeading, toLeading) < std::max(rows, 1)) {
        return Status::InvalidValue;
    }
    size_t width = elementBytes * rows;
    size_t toPitch = elementBytes * toLeading;
    size_t fromPitch = elementBytes * fromLeading;
    if (toPitch == width && fromPitch == width) { // One long row is quicker.
        width *= columns;
        toPitch = width;
        fromPitch = width;
        columns = 1;
    }
    const cudaError_t code = stream ? cudaMemcpy2DAsync(to, toPitch, from, fromPitch, width, columns, kind, *stream)
                                    : cudaMemcpy2D(to, toPitch, from, fromPitch, width, columns, kind);
    return code == cudaSuccess ? Status::Success : Status::MappingError;
}

/// Its name, and its meaning.
std::pair<const char*, const char*> wordsFor(Status status) {
    static const std::map<Status, std::pair<const char*, const char*>> words{
        {Status::Success, {"CUBLAS_STATUS_SUCCESS", "success"}},
        {Status::NotInitialised, {"CUBLAS_STATUS_NOT_INITIALIZED", "there is no such handle"}},
        {Status::InvalidValue, {"CUBLAS_STATUS_INVALID_VALUE", "an argument is out of its range"}},
        {Status::MappingError, {"CUBLAS_STATUS_MAPPING_ERROR", "a copy failed"}},
        {Status::ExecutionFailed, {"CUBLAS_STATUS_EXECUTION_FAILED", "the work could not be done"}},
        {Status::NotSupported, {"CUBLAS_STATUS_NOT_SUPPORTED", "those types do not go together"}}};
    const auto found = words.find(status);
    return found == words.end() ? std::pair("<unknown>", "<unknown>") : found->second;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

Status cublasCreate_v2(Handle** handle) {
    if (!handle) {
        return Status::InvalidValue;
    }
    *handle = new Handle;
    return Status::Success;
}

Status cublasDestroy_v2(const Handle* handle) {
    const Status status = handle ? Status::Success : Status::NotInitialised;
    delete handle;
    return status;
}

Status cublasLtCreate(Handle** handle) {
    return cublasCreate_v2(handle);
}

Status cublasLtDestroy(const Handle* handle) {
    return cublasDestroy_v2(handle);
}

Status cublasSetStream_v2(Handle* handle, void* stream) {
    return setIn(handle, &Handle::stream, stream);
}

Status cublasGetStream_v2(const Handle* handle, void** stream) {
    return getFrom(handle, &Handle::stream, stream);
}

Status cublasSetMathMode(Handle* handle, int mode) {
    return setIn(handle, &Handle::mathMode, mode);
}

Status cublasGetMathMode(const Handle* handle, int* mode) {
    return getFrom(handle, &Handle::mathMode, mode);
}

Status cublasSetPointerMode_v2(Handle* handle, int mode) {
    return setIn(handle, &Handle::scalarsAreOnGpu, mode);
}

Status cublasGetPointerMode_v2(const Handle* handle, int* mode) {
    return getFrom(handle, &Handle::scalarsAreOnGpu, mode);
}

Status cublasSetAtomicsMode(Handle* handle, int mode) {
    return setIn(handle, &Handle::atomicsMode, mode);
}

Status cublasGetAtomicsMode(const Handle* handle, int* mode) {
    return getFrom(handle, &Handle::atomicsMode, mode);
}

/// The toolkit's own, as major * 10000 + minor * 100.
size_t cublasLtGetVersion() {
    int runtime = 0;
    cudaRuntimeGetVersion(&runtime);
    return static_cast<size_t>(runtime) * 10;
}

Status cublasGetVersion_v2(const Handle*, int* version) {
    if (!version) {
        return Status::InvalidValue;
    }
    *version = static_cast<int>(cublasLtGetVersion());
    return Status::Success;
}

Status cublasGetProperty(int part, int* value) {
    const auto version = static_cast<int>(cublasLtGetVersion());
    const std::array parts{version / 10'000, version / 100 % 100, version % 100};
    if (!value || part < 0 || part > 2) {
        return Status::InvalidValue;
    }
    *value = parts[part];
    return Status::Success;
}

/// The host needs none.
Status cublasSetWorkspace_v2(const Handle* handle) {
    return handle ? Status::Success : Status::NotInitialised;
}

const char* cublasGetStatusName(Status status) {
    return wordsFor(status).first;
}

const char* cublasGetStatusString(Status status) {
    return wordsFor(status).second;
}

const char* cublasLtGetStatusName(Status status) {
    return cublasGetStatusName(status);
}

const char* cublasLtGetStatusString(Status status) {
    return cublasGetStatusString(status);
}

Status cublasSetVector(int count, int bytes, const void* from, int fromStep, void* to, int toStep) {
    return copyColumns(1, count, bytes, from, fromStep, to, toStep, cudaMemcpyHostToDevice);
}

Status cublasGetVector(int count, int bytes, const void* from, int fromStep, void* to, int toStep) {
    return copyColumns(1, count, bytes, from, fromStep, to, toStep, cudaMemcpyDeviceToHost);
}

Status cublasSetVectorAsync(int count, int bytes, const void* from, int fromStep, void* to, int toStep,
                            cudaStream_t stream) {
    return copyColumns(1, count, bytes, from, fromStep, to, toStep, cudaMemcpyHostToDevice, stream);
}

Status cublasGetVectorAsync(int count, int bytes, const void* from, int fromStep, void* to, int toStep,
                            cudaStream_t stream) {
    return copyColumns(1, count, bytes, from, fromStep, to, toStep, cudaMemcpyDeviceToHost, stream);
}

Status cublasSetMatrix(int rows, int columns, int bytes, const void* from, int fromLeading, void* to, int toLeading) {
    return copyColumns(rows, columns, bytes, from, fromLeading, to, toLeading, cudaMemcpyHostToDevice);
}

Status cublasGetMatrix(int rows, int columns, int bytes, const void* from, int fromLeading, void* to, int toLeading) {
    return copyColumns(rows, columns, bytes, from, fromLeading, to, toLeading, cudaMemcpyDeviceToHost);
}

Status cublasSetMatrixAsync(int rows, int columns, int bytes, const void* from, int fromLeading, void* to,
                            int toLeading, cudaStream_t stream) {
    return copyColumns(rows, columns, bytes, from, fromLeading, to, toLeading, cudaMemcpyHostToDevice, stream);
}

Status cublasGetMatrixAsync(int rows, int columns, int bytes, const void* from, int fromLeading, void* to,
                            int toLeading, cudaStream_t stream) {
    return copyColumns(rows, columns, bytes, from, fromLeading, to, toLeading, cudaMemcpyDeviceToHost, stream);
}
}
// NOLINTEND(readability-identifier-naming)
