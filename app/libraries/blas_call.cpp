#include "libraries/blas_call.h"

#include <cuda_runtime_api.h>

namespace atlas::libraries {

BlasCall::BlasCall(const Handle* handle, const char* name) : handle_(handle), call_{.name = name} {
    if (handle) {
        call_.stream = handle->stream;
    } else {
        status_ = Status::NotInitialised;
    }
}

void BlasCall::require(bool holds) {
    if (!holds && status_ == Status::Success) {
        status_ = Status::InvalidValue;
    }
}

std::vector<const void*> BlasCall::pointersAt(const void* list, int count) {
    std::vector<const void*> pointers(std::max(count, 0));
    const size_t bytes = pointers.size() * sizeof(void*);
    require(count >= 0 &&
            cudaMemcpy(static_cast<void*>(pointers.data()), list, bytes, cudaMemcpyDeviceToHost) == cudaSuccess);
    return pointers;
}

void BlasCall::refuse(Status status, const std::string& reason) {
    if (status_ == Status::Success) {
        status_ = status;
        call_.refusal = call_.name + " did nothing: " + reason;
    }
}

BlasCall::Place<std::byte> BlasCall::bytes(const char* name, const void* start, size_t elementBytes, int rows,
                                           int columns, int leading, Use use) {
    require(rows >= 0 && columns >= 0);
    if (leading < std::max(rows, 1)) {
        refuse(Status::InvalidValue,
               name + (" has " + std::to_string(rows)) + " rows as it is stored, but a leading dimension of " +
                   std::to_string(leading) +
                   ". cuBLAS stores a matrix by columns, so that is the distance from one column to the next.");
    }
    identifyBy(start, rows, columns, leading);
    launch::LibraryCall::Operand operand{
        name, start, elementBytes * leading, elementBytes * rows, static_cast<size_t>(columns), use};
    if (leading == rows) {
        operand = {name, start, operand.width * columns, operand.width * columns, 1, use};
    }
    call_.operands.push_back(operand);
    return {call_.operands.size() - 1};
}

Status BlasCall::submit(double flops, launch::LibraryCall::Arithmetic arithmetic, std::function<void(Memory)> compute) {
    call_.flops = std::max(flops, 0.0);
    call_.arithmetic = arithmetic;
    call_.compute = std::move(compute);
    if (status_ == Status::Success) {
        return gpuAtlasCallLibrary(call_) == cudaSuccess ? Status::Success : Status::ExecutionFailed;
    }
    if (!call_.refusal.empty()) {
        gpuAtlasCallLibrary(call_);
    }
    return status_;
}

Status BlasCall::wait() const {
    const cudaError_t code = cudaStreamSynchronize(static_cast<cudaStream_t>(call_.stream));
    return code == cudaSuccess ? Status::Success : Status::ExecutionFailed;
}

} // namespace atlas::libraries
