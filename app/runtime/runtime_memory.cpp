// The calls of the runtime that move or free memory, and so may wait.

#include "runtime/runtime.h"

namespace atlas::runtime {

void Runtime::copy(const device::Rows& to, const device::Rows& from, cudaMemcpyKind kind, cudaStream_t handle,
                   bool waits) {
    const void* const namedAsOnGpu = kind == cudaMemcpyHostToDevice ? to.start : from.start;
    const std::string variable = symbols.variableNameAt(namedAsOnGpu);
    if (!variable.empty() && kind != cudaMemcpyHostToHost &&
        gpu.allocations().typeOf(namedAsOnGpu) == cudaMemoryTypeUnregistered) {
        throw device::Refusal(cudaErrorInvalidValue, sim::FindingKind::BadCopy,
                              "on the host, '" + variable +
                                  "' is only a stand-in for the GPU's variable, so nothing was copied. Use "
                                  "cudaMemcpyToSymbol or cudaMemcpyFromSymbol.");
    }
    const device::CopyCommand command = gpu.copyBetween(to, from, kind);
    if (waits) {
        synchronised();
    }
    submit(handle, {command});
    const cudaMemoryType toType = gpu.allocations().typeOf(to.start);
    const bool staysOnGpu =
        toType == cudaMemoryTypeDevice && gpu.allocations().typeOf(from.start) == cudaMemoryTypeDevice;
    const bool isMisnamed =
        staysOnGpu ? kind < cudaMemcpyDeviceToDevice : kind == cudaMemcpyHostToHost && toType == cudaMemoryTypeDevice;
    if (isMisnamed && to.span() > 0) {
        reporter_.finding({sim::FindingKind::BadCopy,
                           {},
                           "the direction names the host for memory that is on the GPU. The copy is made, but is that "
                           "the pointer that you meant?",
                           false},
                          callSiteHere());
    }
    // What comes back to ordinary memory is there when even an asynchronous call returns.
    const bool isStaged = toType == cudaMemoryTypeUnregistered;
    if (waits && !staysOnGpu) {
        gpu.synchronize(stream(handle));
    } else if (isStaged && !stream(handle).captured.capture) {
        gpu.learn(stream(handle).reached);
        flushPrinted();
    }
}

/// A place in an array is counted in texels, and so is the width where either end is an array.
std::pair<device::Rows, device::Rows> Runtime::sliceOf(const cudaMemcpy3DParms& copy, size_t slice) {
    const cudaArray_const_t either = copy.srcArray ? copy.srcArray : copy.dstArray;
    const size_t width = copy.extent.width * (either ? gpu.arrays().at(either).texelBytes() : 1);
    const auto rowsOf = [&](cudaArray_const_t array, const cudaPitchedPtr& memory, const cudaPos& corner) {
        require(!array != !memory.ptr);
        if (array) {
            const device::Array& own = gpu.arrays().at(array);
            return own.rowsAt({corner.x * own.texelBytes(), corner.y, corner.z + slice}, width, copy.extent.height);
        }
        const size_t offset = ((corner.z + slice) * memory.ysize + corner.y) * memory.pitch + corner.x;
        return device::Rows{static_cast<const char*>(memory.ptr) + offset, memory.pitch, width, copy.extent.height};
    };
    return {rowsOf(copy.dstArray, copy.dstPtr, copy.dstPos), rowsOf(copy.srcArray, copy.srcPtr, copy.srcPos)};
}

device::SlicesCommand Runtime::slicesOf(const cudaMemcpy3DParms& copy) {
    device::SlicesCommand command{.parameters = copy};
    for (size_t slice = 0; slice < copy.extent.depth; ++slice) {
        const auto [to, from] = sliceOf(copy, slice);
        command.slices.push_back(gpu.copyBetween(to, from, copy.kind));
    }
    return command;
}

void Runtime::free(void* pointer, bool isPinned) {
    const std::string call = isPinned ? "cudaFreeHost" : "cudaFree";
    if (pointer) {
        gpu.refuseDuringCapture(call, false);
        gpu.learn(gpu.endOfAllWork());
    }
    synchronised();
    guard_.lift();
    sim::DeviceMemory& memory = gpu.allocations().memory();
    const auto address = reinterpret_cast<uint64_t>(pointer);
    if (contains(memory.describeFreed(address), "cudaDeviceReset")) {
        const std::string message = "this frees " + memory.describeFreed(address) + ". Reset the device last.";
        reporter_.finding({sim::FindingKind::UseAfterFree, {}, message, false}, callSiteHere());
        throw device::Refusal(cudaErrorInvalidValue);
    }
    if (gpu.allocations().holds(address)) {
        warnOfUndefined(*memory.near(address));
    }
    const std::string how = "by " + call + " on " + launch::mentionOf(callSiteHere());
    if (isPinned) {
        gpu.allocations().free(pointer, true, how);
    } else {
        gpu.pools().free(pointer, how);
    }
    if (pointer) {
        gpu.timeline().free(0);
    }
}

void Runtime::fill(const device::FillCommand& command, std::optional<cudaStream_t> handle) {
    gpu.allocations().checkFill(command.to);
    submit(handle.value_or(nullptr), {command});
    // The call waits only for memory that the host can see.
    if (!handle && gpu.allocations().typeOf(command.to.start) != cudaMemoryTypeDevice) {
        gpu.synchronize(stream(nullptr));
    }
}

void Runtime::reset() {
    flushPrinted();
    guard_.lift();
    gpu.reset("by cudaDeviceReset on " + launch::mentionOf(callSiteHere()));
    symbols.forgetAttributes();
    threadsStreams_.clear();
    chosenLimits.clear();
    preferences = {};
    deviceFlags = 0;
    isPoisoned_ = false;
}

} // namespace atlas::runtime
