// With nvcc's --default-stream per-thread, NVIDIA's header gives these functions other names. Each then takes the null
// stream to be its thread's own.

#include "runtime/runtime.h"

#include <cuda.h>

#include <utility>

namespace {

using AnyFunction = void (*)();

template <auto Function>
struct WithThreadsStream;

template <typename Result, typename... Arguments, Result (*Function)(Arguments...)>
struct WithThreadsStream<Function> {
    static Result call(Arguments... arguments) {
        const bool before = std::exchange(atlas::runtime::defaultStreamIsThreadsOwn, true);
        const Result code = Function(arguments...);
        atlas::runtime::defaultStreamIsThreadsOwn = before;
        return code;
    }
};

} // namespace

// The loader asks the first function for the second, so no signature is written out again.
#define ATLAS_PER_THREAD(name, suffix)                                                                                 \
    extern "C" AnyFunction resolve##name() {                                                                           \
        return reinterpret_cast<AnyFunction>(&WithThreadsStream<name>::call);                                          \
    }                                                                                                                  \
    extern "C" [[gnu::ifunc("resolve" #name)]] void name##suffix()

// NOLINTBEGIN(*-reserved-identifier, readability-identifier-naming): the names are NVIDIA's.
extern "C" cudaError_t __cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t);

ATLAS_PER_THREAD(cudaGetDriverEntryPointByVersion, _ptsz);
ATLAS_PER_THREAD(cudaMemcpy, _ptds);
ATLAS_PER_THREAD(cudaMemcpy2D, _ptds);
ATLAS_PER_THREAD(cudaMemcpy2DFromArray, _ptds);
ATLAS_PER_THREAD(cudaMemcpy2DToArray, _ptds);
ATLAS_PER_THREAD(cudaMemcpy3D, _ptds);
ATLAS_PER_THREAD(cudaMemcpyFromSymbol, _ptds);
ATLAS_PER_THREAD(cudaMemcpyToSymbol, _ptds);
ATLAS_PER_THREAD(cudaMemset, _ptds);
ATLAS_PER_THREAD(cudaMemset2D, _ptds);
ATLAS_PER_THREAD(cudaMemset3D, _ptds);

ATLAS_PER_THREAD(__cudaLaunchKernel, _ptsz);
ATLAS_PER_THREAD(cudaEventRecord, _ptsz);
ATLAS_PER_THREAD(cudaEventRecordWithFlags, _ptsz);
ATLAS_PER_THREAD(cudaFreeAsync, _ptsz);
ATLAS_PER_THREAD(cudaGraphLaunch, _ptsz);
ATLAS_PER_THREAD(cudaLaunchCooperativeKernel, _ptsz);
ATLAS_PER_THREAD(cudaLaunchHostFunc, _ptsz);
ATLAS_PER_THREAD(cudaLaunchKernel, _ptsz);
ATLAS_PER_THREAD(cudaLaunchKernelExC, _ptsz);
ATLAS_PER_THREAD(cudaMallocAsync, _ptsz);
ATLAS_PER_THREAD(cudaMallocFromPoolAsync, _ptsz);
ATLAS_PER_THREAD(cudaMemcpy2DAsync, _ptsz);
ATLAS_PER_THREAD(cudaMemcpy2DFromArrayAsync, _ptsz);
ATLAS_PER_THREAD(cudaMemcpy2DToArrayAsync, _ptsz);
ATLAS_PER_THREAD(cudaMemcpy3DAsync, _ptsz);
ATLAS_PER_THREAD(cudaMemcpyAsync, _ptsz);
ATLAS_PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz);
ATLAS_PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz);
ATLAS_PER_THREAD(cudaMemset2DAsync, _ptsz);
ATLAS_PER_THREAD(cudaMemset3DAsync, _ptsz);
ATLAS_PER_THREAD(cudaMemsetAsync, _ptsz);
ATLAS_PER_THREAD(cudaStreamAddCallback, _ptsz);
ATLAS_PER_THREAD(cudaStreamBeginCapture, _ptsz);
ATLAS_PER_THREAD(cudaStreamBeginCaptureToGraph, _ptsz);
ATLAS_PER_THREAD(cudaStreamCopyAttributes, _ptsz);
ATLAS_PER_THREAD(cudaStreamEndCapture, _ptsz);
ATLAS_PER_THREAD(cudaStreamGetAttribute, _ptsz);
ATLAS_PER_THREAD(cudaStreamGetDevice, _ptsz);
ATLAS_PER_THREAD(cudaStreamGetId, _ptsz);
ATLAS_PER_THREAD(cudaStreamSetAttribute, _ptsz);
ATLAS_PER_THREAD(cudaStreamAttachMemAsync, _ptsz);
ATLAS_PER_THREAD(cudaGraphUpload, _ptsz);
ATLAS_PER_THREAD(cudaGraphInstantiateWithParams, _ptsz);
ATLAS_PER_THREAD(cudaStreamGetFlags, _ptsz);
ATLAS_PER_THREAD(cudaStreamGetPriority, _ptsz);
ATLAS_PER_THREAD(cudaStreamIsCapturing, _ptsz);
ATLAS_PER_THREAD(cudaStreamQuery, _ptsz);
ATLAS_PER_THREAD(cudaStreamSynchronize, _ptsz);
ATLAS_PER_THREAD(cudaStreamWaitEvent, _ptsz);

ATLAS_PER_THREAD(cuMemcpy, _ptds);
ATLAS_PER_THREAD(cuMemcpy2D_v2, _ptds);
ATLAS_PER_THREAD(cuMemcpy2DUnaligned_v2, _ptds);
ATLAS_PER_THREAD(cuMemcpy3D_v2, _ptds);
ATLAS_PER_THREAD(cuMemcpyDtoD_v2, _ptds);
ATLAS_PER_THREAD(cuMemcpyDtoH_v2, _ptds);
ATLAS_PER_THREAD(cuMemcpyHtoD_v2, _ptds);
ATLAS_PER_THREAD(cuMemsetD8_v2, _ptds);
ATLAS_PER_THREAD(cuMemsetD16_v2, _ptds);
ATLAS_PER_THREAD(cuMemsetD32_v2, _ptds);
ATLAS_PER_THREAD(cuMemsetD2D8_v2, _ptds);
ATLAS_PER_THREAD(cuMemsetD2D16_v2, _ptds);
ATLAS_PER_THREAD(cuMemsetD2D32_v2, _ptds);
ATLAS_PER_THREAD(cuEventRecord, _ptsz);
ATLAS_PER_THREAD(cuGraphLaunch, _ptsz);
ATLAS_PER_THREAD(cuLaunchCooperativeKernel, _ptsz);
ATLAS_PER_THREAD(cuLaunchHostFunc, _ptsz);
ATLAS_PER_THREAD(cuLaunchKernel, _ptsz);
ATLAS_PER_THREAD(cuLaunchKernelEx, _ptsz);
ATLAS_PER_THREAD(cuMemAllocAsync, _ptsz);
ATLAS_PER_THREAD(cuMemFreeAsync, _ptsz);
ATLAS_PER_THREAD(cuMemcpyAsync, _ptsz);
ATLAS_PER_THREAD(cuMemcpy2DAsync_v2, _ptsz);
ATLAS_PER_THREAD(cuMemcpy3DAsync_v2, _ptsz);
ATLAS_PER_THREAD(cuMemcpyDtoDAsync_v2, _ptsz);
ATLAS_PER_THREAD(cuMemcpyDtoHAsync_v2, _ptsz);
ATLAS_PER_THREAD(cuMemcpyHtoDAsync_v2, _ptsz);
ATLAS_PER_THREAD(cuMemsetD8Async, _ptsz);
ATLAS_PER_THREAD(cuMemsetD16Async, _ptsz);
ATLAS_PER_THREAD(cuMemsetD32Async, _ptsz);
ATLAS_PER_THREAD(cuStreamBeginCapture_v2, _ptsz);
ATLAS_PER_THREAD(cuStreamEndCapture, _ptsz);
ATLAS_PER_THREAD(cuStreamQuery, _ptsz);
ATLAS_PER_THREAD(cuStreamSynchronize, _ptsz);
ATLAS_PER_THREAD(cuStreamWaitEvent, _ptsz);
// NOLINTEND(*-reserved-identifier, readability-identifier-naming)
