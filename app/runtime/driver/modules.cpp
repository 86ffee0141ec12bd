// Code that a program loads while it runs. The simulator needs its PTX.

#include "runtime/driver/driver.h"
#include "support/text_file.h"

using namespace atlas;
using namespace atlas::runtime;

/// Linking leaves the modules' texts one after another, as the parser takes them.
struct CUlinkState_st { // NOLINT(readability-identifier-naming): the name is NVIDIA's.
    std::string ptx;
};

namespace {

/// There is no compiler here to write a log, so each is left empty.
void answerOptions(unsigned count, const CUjit_option* options, void** values) {
    for (unsigned index = 0; index < count; ++index) {
        const bool isLog = options[index] == CU_JIT_INFO_LOG_BUFFER || options[index] == CU_JIT_ERROR_LOG_BUFFER;
        if (isLog && values[index]) {
            *static_cast<char*>(values[index]) = '\0';
        } else if (options[index] == CU_JIT_WALL_TIME) {
            values[index] = nullptr;
        }
    }
}

std::string imageInFile(const char* path) {
    require(path != nullptr);
    try {
        return readBytes(path, limits::ptxBytes);
    } catch (const InputError&) {
        throw device::Refusal(cudaErrorFileNotFound);
    }
}

template <typename Handle>
void loadImage(Runtime& runtime, Handle* module, const void* image) {
    require(module != nullptr && image != nullptr);
    *module = reinterpret_cast<Handle>(&runtime.symbols.load(image));
}

/// A library needs no context, and is a module in each.
CUresult withLibrary(const std::function<void(Runtime&)>& work) {
    return callDriver(DriverNeed::Initialisation, work);
}

void findVariable(Runtime& runtime, CUdeviceptr* address, size_t* bytes, const void* module, const char* name) {
    const sim::Buffer& buffer = runtime.symbols.variable(runtime.symbols.find(module, name, true));
    giveIfWanted(address, buffer.address());
    giveIfWanted(bytes, buffer.size());
}

template <typename Handle>
void findKernel(Runtime& runtime, Handle* function, const void* module, const char* name) {
    given(function) = static_cast<Handle>(const_cast<void*>(runtime.symbols.find(module, name, false)));
}

void addToLink(Runtime& runtime, CUlinkState link, CUjitInputType type, const std::string& image) {
    if (type != CU_JIT_INPUT_LIBRARY) { // That is the device runtime, which the simulator has built in.
        given(link).ptx += runtime.symbols.ptxInImage(image.c_str()) + "\n";
    }
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter): NVIDIA's header
// declares them.
CUresult cuModuleLoad(CUmodule* module, const char* path) {
    return callInContext([&](Runtime& runtime) { loadImage(runtime, module, imageInFile(path).c_str()); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
    return callInContext([&](Runtime& runtime) {
        answerOptions(count, options, values);
        loadImage(runtime, module, image);
    });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
    return cuModuleLoadData(module, image);
}

CUresult cuModuleUnload(CUmodule module) {
    return callInContext([&](Runtime& runtime) { runtime.symbols.unload(module); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    return callInContext([&](Runtime& runtime) { findKernel(runtime, function, module, name); });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
    return callInContext([&](Runtime& runtime) { findVariable(runtime, address, bytes, module, name); });
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options, void** values, unsigned count,
                           CUlibraryOption*, void**, unsigned) {
    return withLibrary([&](Runtime& runtime) {
        answerOptions(count, options, values);
        loadImage(runtime, library, image);
    });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options, void** values,
                               unsigned count, CUlibraryOption*, void**, unsigned) {
    return withLibrary([&](Runtime& runtime) {
        answerOptions(count, options, values);
        loadImage(runtime, library, imageInFile(path).c_str());
    });
}

CUresult cuLibraryUnload(CUlibrary library) {
    return withLibrary([&](Runtime& runtime) { runtime.symbols.unload(library); });
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
    return withLibrary([&](Runtime& runtime) { findKernel(runtime, kernel, library, name); });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* bytes, CUlibrary library, const char* name) {
    return callInContext([&](Runtime& runtime) { findVariable(runtime, address, bytes, library, name); });
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
    return callInContext([&](Runtime&) { given(function) = reinterpret_cast<CUfunction>(kernel); });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* stub) {
    return call([&](Runtime& runtime) {
        runtime.symbols.function(stub);
        given(function) = static_cast<cudaFunction_t>(const_cast<void*>(stub));
    });
}

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* link) {
    return callInContext([&](Runtime&) {
        answerOptions(count, options, values);
        given(link) = new CUlinkState_st;
    });
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void* image, size_t bytes, const char*, unsigned,
                       CUjit_option*, void**) {
    return callInContext([&](Runtime& runtime) {
        require(image != nullptr);
        addToLink(runtime, link, type, std::string(static_cast<const char*>(image), bytes));
    });
}

CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char* path, unsigned, CUjit_option*, void**) {
    return callInContext([&](Runtime& runtime) { addToLink(runtime, link, type, imageInFile(path)); });
}

CUresult cuLinkComplete(CUlinkState link, void** image, size_t* bytes) {
    return callInContext([&](Runtime&) {
        given(image) = given(link).ptx.data();
        giveIfWanted(bytes, link->ptx.size() + 1);
    });
}

CUresult cuLinkDestroy(CUlinkState link) {
    return callInContext([&](Runtime&) { delete &given(link); });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
