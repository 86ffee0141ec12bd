// Streams, events, and the graphs that are captured from them.

#include "runtime/driver/driver.h"

using namespace atlas::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter): NVIDIA's header
// declares them.
CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
    return asRuntime(cudaStreamCreateWithFlags, stream, flags);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
    return asRuntime(cudaStreamCreateWithPriority, stream, flags, priority);
}

CUresult cuStreamDestroy(CUstream stream) {
    return asRuntime(cudaStreamDestroy, stream);
}

CUresult cuStreamSynchronize(CUstream stream) {
    return asRuntime(cudaStreamSynchronize, stream);
}

CUresult cuStreamQuery(CUstream stream) {
    return asRuntime(cudaStreamQuery, stream);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return asRuntime(cudaStreamWaitEvent, stream, event, flags);
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
    return asRuntime(cudaLaunchHostFunc, stream, function, data);
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
    return asRuntime(cudaEventCreateWithFlags, event, flags);
}

CUresult cuEventDestroy(CUevent event) {
    return asRuntime(cudaEventDestroy, event);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    return asRuntime(cudaEventRecord, event, stream);
}

CUresult cuEventSynchronize(CUevent event) {
    return asRuntime(cudaEventSynchronize, event);
}

CUresult cuEventQuery(CUevent event) {
    return asRuntime(cudaEventQuery, event);
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    return asRuntime(cudaStreamBeginCapture, stream, static_cast<cudaStreamCaptureMode>(mode));
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
    return asRuntime(cudaStreamEndCapture, stream, graph);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
    return asRuntime(cudaGraphInstantiateWithFlags, executable, graph, flags);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    return asRuntime(cudaGraphLaunch, executable, stream);
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    return asRuntime(cudaGraphExecDestroy, executable);
}

CUresult cuGraphDestroy(CUgraph graph) {
    return asRuntime(cudaGraphDestroy, graph);
}

CUresult cuEventElapsedTime_v2(float* milliseconds, CUevent start, CUevent stop) {
    return asRuntime(cudaEventElapsedTime, milliseconds, start, stop);
}

#undef cuEventElapsedTime // Programs for CUDA 12 call it by its own name.
extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent stop) {
    return cuEventElapsedTime_v2(milliseconds, start, stop);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
