// With nvcc's --default-stream per-thread, NVIDIA's header gives these functions other names. Each then takes the null
// stream to be its thread's own.

#include "runtime/runtime.h"

#include <utility>

namespace {

using AnyFunction = void (*)();

template <auto Function>
struct WithThreadsStream;

template <typename... Arguments, cudaError_t (*Function)(Arguments...)>
struct WithThreadsStream<Function> {
    static cudaError_t call(Arguments... arguments) {
        const bool before = std::exchange(atlas::runtime::defaultStreamIsThreadsOwn, true);
        const cudaError_t code = Function(arguments...);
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
// NOLINTEND(*-reserved-identifier, readability-identifier-naming)
