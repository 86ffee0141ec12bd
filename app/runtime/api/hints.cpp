// Calls that change no result.

#include "runtime/runtime.h"

#include <ranges>

using namespace atlas;
using namespace atlas::runtime;

namespace {

using Advice = Preferences::Advice;
using Topic = Advice::Topic;

/// Advice holds for whole pages.
Advice pagesOf(Runtime& runtime, const void* pointer, size_t bytes, Topic topic) {
    constexpr uint64_t pageBytes = 4096;
    require(runtime.gpu.allocations().typeOf(pointer) == cudaMemoryTypeManaged);
    const auto address = reinterpret_cast<uint64_t>(pointer);
    return {address / pageBytes * pageBytes, (address + bytes + pageBytes - 1) / pageBytes * pageBytes, topic};
}

cudaError_t advise(const void* pointer, size_t bytes, Topic topic, int value) {
    return call([&](Runtime& runtime) {
        Advice fresh = pagesOf(runtime, pointer, bytes, topic);
        fresh.value = value;
        std::erase_if(runtime.preferences.advice, [&](const Advice& old) {
            return old.topic == topic && fresh.first <= old.first && old.end <= fresh.end;
        });
        runtime.preferences.advice.push_back(fresh);
    });
}

/// `unset` where the pages have had none, or differ.
int adviceOn(Runtime& runtime, const void* pointer, size_t bytes, Topic topic, int unset) {
    const Advice asked = pagesOf(runtime, pointer, bytes, topic);
    std::set<int> values;
    for (uint64_t at = asked.first; at < asked.end;) {
        uint64_t next = asked.end;
        int value = unset;
        for (const Advice& one : runtime.preferences.advice) {
            if (one.topic == topic && one.first <= at && at < one.end) {
                value = one.value;
                next = std::min(next, one.end);
            } else if (one.topic == topic && one.first > at) {
                next = std::min(next, one.first);
            }
        }
        values.insert(value);
        at = next;
    }
    return values.size() == 1 ? *values.begin() : unset;
}

} // namespace

// These two are for resources/runtime/adapters.cpp. A place is a device's number, or cudaCpuDeviceId.
extern "C" cudaError_t gpuAtlasPrefetch(const void* pointer, size_t bytes, int place) {
    return advise(pointer, bytes, Topic::LastPrefetch, place);
}

extern "C" cudaError_t gpuAtlasAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int place) {
    switch (advice) {
    case cudaMemAdviseSetReadMostly:
    case cudaMemAdviseUnsetReadMostly:
        return advise(pointer, bytes, Topic::ReadMostly, advice == cudaMemAdviseSetReadMostly ? 1 : 0);
    case cudaMemAdviseSetPreferredLocation:
        return advise(pointer, bytes, Topic::PreferredLocation, place);
    case cudaMemAdviseUnsetPreferredLocation:
        return advise(pointer, bytes, Topic::PreferredLocation, cudaInvalidDeviceId);
    default:
        return advise(pointer, bytes, place == cudaCpuDeviceId ? Topic::AccessedByHost : Topic::AccessedByGpu,
                      advice == cudaMemAdviseSetAccessedBy ? 1 : 0);
    }
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NVIDIA's header declares them.

cudaError_t cudaMemRangeGetAttribute(void* data, size_t dataBytes, cudaMemRangeAttribute attribute, const void* pointer,
                                     size_t bytes) {
    return call([&](Runtime& runtime) {
        require(data != nullptr && dataBytes >= sizeof(int));
        const std::span answers(static_cast<int*>(data), dataBytes / sizeof(int));
        const auto lookUp = [&](Topic topic, int unset) { return adviceOn(runtime, pointer, bytes, topic, unset); };
        const bool isOfPrefetch = attribute == cudaMemRangeAttributeLastPrefetchLocation ||
                                  attribute >= cudaMemRangeAttributeLastPrefetchLocationType;
        const int place = lookUp(isOfPrefetch ? Topic::LastPrefetch : Topic::PreferredLocation, cudaInvalidDeviceId);
        switch (attribute) {
        case cudaMemRangeAttributeReadMostly:
            answers[0] = lookUp(Topic::ReadMostly, 0);
            break;
        case cudaMemRangeAttributeAccessedBy: {
            std::vector<int> places;
            for (const auto& [topic, id] :
                 {std::pair(Topic::AccessedByGpu, 0), {Topic::AccessedByHost, cudaCpuDeviceId}}) {
                if (lookUp(topic, 0) != 0) {
                    places.push_back(id);
                }
            }
            places.resize(answers.size(), cudaInvalidDeviceId);
            std::ranges::copy(places, answers.begin());
            break;
        }
        case cudaMemRangeAttributePreferredLocationType:
        case cudaMemRangeAttributeLastPrefetchLocationType:
            answers[0] = place == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
            if (place == cudaInvalidDeviceId) {
                answers[0] = cudaMemLocationTypeInvalid;
            }
            break;
        default:
            answers[0] = place;
        }
    });
}

cudaError_t cudaMemRangeGetAttributes(void** data, size_t* dataBytes, cudaMemRangeAttribute* attributes, size_t count,
                                      const void* pointer, size_t bytes) {
    cudaError_t code = cudaSuccess;
    for (size_t index = 0; index < count && code == cudaSuccess; ++index) {
        code = cudaMemRangeGetAttribute(data[index], dataBytes[index], attributes[index], pointer, bytes);
    }
    return code;
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void*, size_t, unsigned) {
    return call([&](Runtime& runtime) { runtime.stream(stream); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value) {
    return call([&](Runtime& runtime) {
        runtime.preferences.ofStreams[{runtime.stream(stream).number, attribute}] = given(value);
    });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, cudaStreamAttrValue* value) {
    return call([&](Runtime& runtime) {
        given(value) = runtime.preferences.ofStreams[{runtime.stream(stream).number, attribute}];
        if (attribute == cudaLaunchAttributePriority) {
            value->priority = runtime.stream(stream).priority;
        }
    });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
    return call([&](Runtime& runtime) {
        auto& all = runtime.preferences.ofStreams;
        for (const cudaStreamAttrID attribute :
             {cudaLaunchAttributeAccessPolicyWindow, cudaLaunchAttributeSynchronizationPolicy}) {
            all[{runtime.stream(to).number, attribute}] = all[{runtime.stream(from).number, attribute}];
        }
    });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
    return ask([&](Runtime& runtime) { runtime.preferences.cacheConfig = config; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
    return ask([&](Runtime& runtime) { given(config) = runtime.preferences.cacheConfig; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
    return ask([&](Runtime&) { given(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaFuncSetCacheConfig(const void*, cudaFuncCache) {
    return cudaSuccess;
}

cudaError_t cudaFuncSetSharedMemConfig(const void*, cudaSharedMemConfig) {
    return cudaSuccess;
}

cudaError_t cudaCtxResetPersistingL2Cache() {
    return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t, cudaStream_t) {
    return cudaSuccess;
}

extern "C" cudaError_t cudaProfilerStart() {
    return cudaSuccess;
}

extern "C" cudaError_t cudaProfilerStop() {
    return cudaSuccess;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
