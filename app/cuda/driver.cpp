#include "cuda/driver.h"

#include <dlfcn.h>

namespace atlas::cuda {
namespace {

constexpr int oldestVersion = 12'000;
constexpr const char* needsR525 = "Update the NVIDIA driver to R525 or later.";

// It is never closed: the driver leaves threads running.
void* openLibrary() {
    if (void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL)) {
        return library;
    }
    const std::string cause = dlerror();
    if (void* library = dlopen("/usr/lib/wsl/lib/libcuda.so.1", RTLD_NOW | RTLD_LOCAL)) {
        return library;
    }
    throw Error(
        cause.starts_with("libcuda.so.1: cannot open") ? "No NVIDIA driver is installed (libcuda.so.1 was not found)."
                                                       : "The NVIDIA driver cannot be loaded (" + cause + ").",
        "If this machine has an NVIDIA GPU, install its driver, R525 or later. If not, there is nothing to mend.");
}

} // namespace

void* findSymbol(void* library, const char* name) {
    void* symbol = dlsym(library, name);
    if (!symbol && std::string_view(name).starts_with("cublas")) {
        throw Error("cuBLAS lacks " + std::string(name) + ".", "Update the CUDA Toolkit.");
    }
    if (!symbol) {
        throw Error("The NVIDIA driver is too old: it lacks " + std::string(name) + ".", needsR525);
    }
    return symbol;
}

std::string versionText(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

Driver::Driver() : library_(openLibrary()) {
    getVersion(&version);
    if (version < oldestVersion) {
        throw Error("The NVIDIA driver is too old: it runs CUDA up to " + versionText(version) +
                        ", and 12.0 is needed.",
                    needsR525);
    }
}

} // namespace atlas::cuda
