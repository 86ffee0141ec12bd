// Initialisation, devices, contexts and errors. Every context stands for the one GPU, and they share its memory.

#include "runtime/driver/driver.h"

#include <dlfcn.h>

#include <utility>

using namespace atlas;
using namespace atlas::runtime;

struct CUctx_st {}; // NOLINT(readability-identifier-naming): the name is NVIDIA's.

namespace {

thread_local std::vector<void*> contextsBelow; ///< The current one, on the thread's stack.

void pushContext(CUcontext context) {
    contextsBelow.push_back(std::exchange(currentContext, context));
}

void popContext() {
    currentContext = nullptr;
    if (!contextsBelow.empty()) {
        currentContext = contextsBelow.back();
        contextsBelow.pop_back();
    }
}

CUresult resultOf(cudaError_t code) {
    switch (code) {
    case cudaErrorInvalidConfiguration:
    case cudaErrorInvalidPitchValue:
    case cudaErrorInvalidMemcpyDirection:
        return CUDA_ERROR_INVALID_VALUE;
    case cudaErrorInvalidDeviceFunction:
        return CUDA_ERROR_INVALID_HANDLE;
    default:
        return static_cast<CUresult>(code);
    }
}

CUresult askOfDevice(CUdevice device, const std::function<void(Runtime&)>& work) {
    return callDriver(DriverNeed::Initialisation, [&](Runtime& runtime) {
        require(device == 0, cudaErrorInvalidDevice);
        work(runtime);
    });
}

void requireLive(Runtime& runtime, const void* context) {
    require(context == &runtime || runtime.contexts.contains(context), cudaErrorDeviceUninitialized);
}

CUresult createContext(CUcontext* context, CUdevice device) {
    return askOfDevice(device, [&](Runtime& runtime) {
        given(context) = new CUctx_st; // It is never freed, so that a destroyed one is not taken for a later one.
        runtime.contexts.insert(*context);
        pushContext(*context);
    });
}

/// The newest function of that name that a program for that version of CUDA expects. Null where there is none.
void* driverFunction(const std::string& name, unsigned version) {
    constexpr unsigned firstWithFourthCreate = 12'050;
    const std::string newest = name + (name == "cuCtxCreate" && version >= firstWithFourthCreate ? "_v4" : "_v2");
    void* const function = dlsym(RTLD_DEFAULT, newest.c_str());
    return function ? function : dlsym(RTLD_DEFAULT, name.c_str());
}

} // namespace

CUresult atlas::runtime::callDriver(DriverNeed need, const std::function<void(Runtime&)>& work) {
    if (!processRuntime().isInitialised) {
        return CUDA_ERROR_NOT_INITIALIZED;
    }
    if (need == DriverNeed::Context && !currentContext) {
        return CUDA_ERROR_INVALID_CONTEXT;
    }
    const bool before = std::exchange(isInDriverCall, true);
    const cudaError_t code = processRuntime().perform(work, need == DriverNeed::Context);
    isInDriverCall = before;
    return resultOf(code);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter): NVIDIA's header
// declares them.
CUresult cuInit(unsigned flags) {
    if (flags != 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    processRuntime().isInitialised = true;
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
    giveIfWanted(version, processRuntime().settings.toolkitVersion);
    return version ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
    static const std::map<CUresult, const char*> names{
#include "driver_error_names.inc"
    };
    giveIfWanted(name, names.contains(error) ? names.at(error) : nullptr);
    return name && *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
    const CUresult result = cuGetErrorName(error, text);
    if (result == CUDA_SUCCESS) {
        *text = cudaGetErrorString(static_cast<cudaError_t>(error));
    }
    return result;
}

CUresult cuDeviceGetCount(int* count) {
    return askOfDevice(0, [&](Runtime&) { given(count) = 1; });
}

CUresult cuDeviceGet(CUdevice* device, int number) {
    return askOfDevice(number, [&](Runtime&) { given(device) = 0; });
}

CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
    return askOfDevice(device, [&](Runtime& runtime) {
        require(name != nullptr && room > 0);
        std::snprintf(name, room, "%s", runtime.settings.device.name().c_str());
    });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
    return askOfDevice(device, [&](Runtime& runtime) { given(bytes) = runtime.gpu.allocations().capacity(); });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    return askOfDevice(device, [&](Runtime&) {
        requireSuccess(cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device));
    });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
    return askOfDevice(device, [&](Runtime& runtime) {
        given(major) = runtime.settings.device.capability() / 10;
        given(minor) = runtime.settings.device.capability() % 10;
    });
}

CUresult cuDeviceGetPCIBusId(char* text, int room, CUdevice device) {
    return askOfDevice(device, [&](Runtime&) { requireSuccess(cudaDeviceGetPCIBusId(text, room, device)); });
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
    return askOfDevice(device, [&](Runtime&) { requireSuccess(cudaDeviceCanAccessPeer(can, device, peer)); });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    return askOfDevice(device, [&](Runtime& runtime) { given(context) = reinterpret_cast<CUcontext>(&runtime); });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    return askOfDevice(device, [](Runtime&) {});
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
    return askOfDevice(device, [](Runtime& runtime) { runtime.reset(); });
}

CUresult cuCtxDestroy(CUcontext context) {
    return callDriver(DriverNeed::Initialisation, [&](Runtime& runtime) {
        require(context != nullptr);
        require(runtime.contexts.erase(context) > 0, cudaErrorDeviceUninitialized);
        if (currentContext == context) {
            popContext();
        }
        runtime.gpu.learn(runtime.gpu.endOfAllWork());
    });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
    return callDriver(DriverNeed::Initialisation,
                      [&](Runtime&) { given(context) = static_cast<CUcontext>(currentContext); });
}

CUresult cuCtxSetCurrent(CUcontext context) {
    return callDriver(DriverNeed::Initialisation, [&](Runtime& runtime) {
        if (context) {
            requireLive(runtime, context);
            currentContext = context;
        } else {
            popContext();
        }
    });
}

CUresult cuCtxPushCurrent(CUcontext context) {
    return callDriver(DriverNeed::Initialisation, [&](Runtime& runtime) {
        require(context != nullptr);
        requireLive(runtime, context);
        pushContext(context);
    });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
    return callDriver(DriverNeed::Initialisation, [&](Runtime&) {
        require(currentContext != nullptr, cudaErrorDeviceUninitialized);
        giveIfWanted(context, static_cast<CUcontext>(currentContext));
        popContext();
    });
}

CUresult cuCtxGetDevice(CUdevice* device) {
    return asRuntime(cudaGetDevice, device);
}

CUresult cuCtxSynchronize() {
    return asRuntime(cudaDeviceSynchronize);
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
    return asRuntime(cudaDeviceGetLimit, value, static_cast<cudaLimit>(limit));
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    return asRuntime(cudaDeviceSetLimit, static_cast<cudaLimit>(limit), value);
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
    return asRuntime(cudaDeviceGetStreamPriorityRange, least, greatest);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function, unsigned version, unsigned long long,
                                             cudaDriverEntryPointQueryResult* status) {
    return call([&](Runtime& runtime) {
        require(symbol != nullptr);
        given(function) = std::string_view(symbol).starts_with("cu") ? driverFunction(symbol, version) : nullptr;
        giveIfWanted(status, *function ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound);
        if (!*function) {
            runtime.note({sim::FindingKind::Unsupported,
                          {},
                          "the program asks for " + std::string(symbol) +
                              ", a part of the driver API that the simulator does not have.",
                          false});
        }
    });
}

// Which of these a header declares depends on its release.
// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
    return cudaGetDriverEntryPointByVersion(symbol, function, processRuntime().settings.toolkitVersion, flags, status);
}

CUresult cuCtxCreate_v2(CUcontext* context, unsigned, CUdevice device) {
    return createContext(context, device);
}

CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams*, unsigned, CUdevice device) {
    return createContext(context, device);
}
}
// NOLINTEND(readability-identifier-naming)
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
