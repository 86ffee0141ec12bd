#include "runtime/runtime.h"

using namespace atlas;
using namespace atlas::runtime;

namespace {

device::Moment momentOf(Runtime& runtime, cudaEvent_t handle) {
    const device::Event& event = runtime.event(handle);
    require(!event.captured.capture, cudaErrorCapturedEvent);
    return event.recorded.value_or(device::Moment());
}

cudaError_t enqueueOnHost(cudaStream_t stream, const device::HostCommand& command) {
    return call([&](Runtime& runtime) { runtime.submit(stream, {command}); });
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter): NVIDIA's header
// declares them.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return call([&](Runtime& runtime) {
        require(stream != nullptr && flags <= cudaStreamNonBlocking);
        device::Stream& made = runtime.gpu.createStream(flags != cudaStreamNonBlocking);
        made.priority = std::clamp(priority, greatestPriority, 0);
        *stream = reinterpret_cast<cudaStream_t>(&made);
    });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return call([&](Runtime& runtime) {
        given(flags) = runtime.stream(stream).joinsDefault ? cudaStreamDefault : cudaStreamNonBlocking;
    });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return call([&](Runtime& runtime) { given(priority) = runtime.stream(stream).priority; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
    return call([&](Runtime& runtime) { given(id) = runtime.stream(stream).number + 1; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
    return call([&](Runtime& runtime) {
        runtime.stream(stream);
        given(device) = 0;
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call([&](Runtime& runtime) { runtime.gpu.streams().destroy(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call([&](Runtime& runtime) {
        runtime.gpu.synchronize(runtime.stream(stream));
        runtime.synchronised();
    });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return call([&](Runtime& runtime) {
        if (runtime.stream(stream).captured.capture) {
            runtime.gpu.refuseDuringCapture("cudaStreamQuery", true);
        }
        runtime.query(runtime.gpu.readyAt(runtime.stream(stream)));
    });
}

cudaError_t cudaDeviceSynchronize() {
    return call([](Runtime& runtime) {
        runtime.gpu.refuseDuringCapture("cudaDeviceSynchronize", true);
        runtime.gpu.await(runtime.gpu.endOfAllWork());
        runtime.synchronised();
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return call([&](Runtime& runtime) {
        runtime.submit(stream, {device::WaitCommand{&runtime.event(event), flags == cudaEventWaitExternal}});
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return enqueueOnHost(stream, {[=] { function(data); }, {function, data}});
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned) {
    return enqueueOnHost(stream, {[=] { function(stream, cudaSuccess, data); }});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return call([&](Runtime& runtime) {
        constexpr unsigned known = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
        require((flags & ~known) == 0 &&
                ((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0));
        given(event) = reinterpret_cast<cudaEvent_t>(
            &runtime.gpu.events().add(device::Event{(flags & cudaEventDisableTiming) == 0}));
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call([&](Runtime& runtime) { runtime.gpu.events().destroy(event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return call([&](Runtime& runtime) {
        runtime.submit(stream, {device::RecordCommand{&runtime.event(event), flags == cudaEventRecordExternal}});
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call([&](Runtime& runtime) {
        runtime.gpu.await(momentOf(runtime, event));
        runtime.synchronised();
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return call([&](Runtime& runtime) { runtime.query(momentOf(runtime, event)); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    return call([&](Runtime& runtime) {
        const device::Event& first = runtime.event(start);
        const device::Event& second = runtime.event(stop);
        require(milliseconds != nullptr && !first.captured.capture && !second.captured.capture);
        require(first.recorded && second.recorded && first.isTimed && second.isTimed, cudaErrorInvalidResourceHandle);
        const device::Moment from = momentOf(runtime, start);
        device::Moment both = momentOf(runtime, stop);
        const double microseconds = both.time - from.time;
        both.join(from);
        runtime.requireReached(both);
        *milliseconds = static_cast<float>(microseconds / 1000);
    });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
