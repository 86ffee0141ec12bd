#include "runtime/runtime.h"

#include <algorithm>

using namespace atlas::runtime;

namespace {

struct ErrorText {
    cudaError_t code;
    const char* text;
};

constexpr auto errorNames = std::to_array<ErrorText>({
#include "error_names.inc"
});

// Programs print and compare these, so they are CUDA's own to the letter. They are those that this runtime gives.
constexpr auto errorTexts = std::to_array<ErrorText>({
    {cudaSuccess, "no error"},
    {cudaErrorInvalidValue, "invalid argument"},
    {cudaErrorMemoryAllocation, "out of memory"},
    {cudaErrorInitializationError, "initialization error"},
    {cudaErrorInvalidConfiguration, "invalid configuration argument"},
    {cudaErrorInvalidPitchValue, "invalid pitch argument"},
    {cudaErrorInvalidSymbol, "invalid device symbol"},
    {cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
    {cudaErrorMissingConfiguration, "__global__ function call is not configured"},
    {cudaErrorInvalidDeviceFunction, "invalid device function"},
    {cudaErrorNoDevice, "no CUDA-capable device is detected"},
    {cudaErrorInvalidDevice, "invalid device ordinal"},
    {cudaErrorInvalidKernelImage, "device kernel image is invalid"},
    {cudaErrorDeviceUninitialized, "invalid device context"},
    {cudaErrorFileNotFound, "file not found"},
    {cudaErrorSymbolNotFound, "named symbol not found"},
    {cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device"},
    {cudaErrorInvalidPtx, "a PTX JIT compilation failed"},
    {cudaErrorInvalidResourceHandle, "invalid resource handle"},
    {cudaErrorIllegalState, "the operation cannot be performed in the present state"},
    {cudaErrorNotReady, "device not ready"},
    {cudaErrorIllegalAddress, "an illegal memory access was encountered"},
    {cudaErrorLaunchOutOfResources, "too many resources requested for launch"},
    {cudaErrorAssert, "device-side assert triggered"},
    {cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"},
    {cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"},
    {cudaErrorMisalignedAddress, "misaligned address"},
    {cudaErrorLaunchFailure, "unspecified launch failure"},
    {cudaErrorNotSupported, "operation not supported"},
    {cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"},
    {cudaErrorLaunchTimeout, "the launch timed out and was terminated"},
    {cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"},
    {cudaErrorStreamCaptureInvalidated, "operation failed due to a previous error during capture"},
    {cudaErrorStreamCaptureMerge, "operation would result in a merge of separate capture sequences"},
    {cudaErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"},
    {cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"},
    {cudaErrorStreamCaptureIsolation, "dependency created on uncaptured work in another stream"},
    {cudaErrorStreamCaptureImplicit, "operation would make the legacy stream depend on a capturing blocking stream"},
    {cudaErrorCapturedEvent, "operation not permitted on an event last recorded in a capturing stream"},
    {cudaErrorGraphExecUpdateFailure, "the graph update was not performed because it included changes which violated "
                                      "constraints specific to instantiated graph update"},
    {cudaErrorUnknown, "unknown error"},
});

const char* lookUp(std::span<const ErrorText> table, cudaError_t code, const char* otherwise) {
    const auto found = std::ranges::find(table, code, &ErrorText::code);
    return found == table.end() ? otherwise : found->text;
}

} // namespace

cudaError_t cudaGetLastError() {
    return processRuntime().lastError(true);
}

cudaError_t cudaPeekAtLastError() {
    return processRuntime().lastError(false);
}

const char* cudaGetErrorName(cudaError_t error) {
    return lookUp(errorNames, error, "unrecognized error code");
}

const char* cudaGetErrorString(cudaError_t error) {
    return lookUp(errorTexts, error, cudaGetErrorName(error));
}
