#pragma once

#include "runtime/runtime.h"

#include <cuda.h>

// The driver API, as a front over the runtime's. The two share their streams, events, addresses and most error numbers.
namespace atlas::runtime {

enum class DriverNeed { Initialisation, Context };

/// The body of a function of the driver API. It leaves the runtime's last error as it is.
CUresult callDriver(DriverNeed need, const std::function<void(Runtime&)>& work);

inline CUresult callInContext(const std::function<void(Runtime&)>& work) {
    return callDriver(DriverNeed::Context, work);
}

/// For a function that does just what one of the runtime's does.
template <typename... Parameters>
CUresult asRuntime(cudaError_t (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) {
    return callInContext([&](Runtime&) { requireSuccess(function(arguments...)); });
}

inline void** asPointer(CUdeviceptr* address) {
    return reinterpret_cast<void**>(address);
}

} // namespace atlas::runtime
