#pragma once

#include "launch/library_call.h"

#include <algorithm>
#include <complex>
#include <cstdlib>
#include <optional>

// cuBLAS, computed by a BLAS library on the host. The names and numbers are cuBLAS's, but its header is not needed.
namespace atlas::libraries {

enum class Status : int {
    Success = 0,
    NotInitialised = 1,
    InvalidValue = 7,
    MappingError = 11,
    ExecutionFailed = 13,
    NotSupported = 15
};

/// What cublasHandle_t points to.
struct Handle {
    void* stream = nullptr;
    int mathMode = 0;
    int scalarsAreOnGpu = 0;
    int atomicsMode = 0;
};

/// One call. It lists its operands, each of which gives a function that finds it in memory, and is then submitted:
///
///     BlasCall call(handle, "cublasSscal");
///     const auto factor = call.scalar("alpha", alpha);
///     const auto values = call.vector("x", x, n, step, Use::Update);
///     return call.submit<float>(n, [=](Memory memory) { cblas_sscal(n, factor(memory), values(memory), step); });
///
/// A graph may run the last function later, so it must capture by value.
class BlasCall {
public:
    using Use = launch::LibraryCall::Use;
    using Memory = launch::LibraryCall::Memory;

    template <typename T>
    struct Place {
        size_t number = 0;

        T* operator()(Memory memory) const { return reinterpret_cast<T*>(memory[number]); }
    };

    template <typename T>
    struct Scalar {
        std::optional<Place<const T>> onGpu;
        T value{};

        T operator()(Memory memory) const { return onGpu ? *(*onGpu)(memory) : value; }
        /// How an output that it scales is used. With a zero, that need not have been set.
        Use useOfScaled() const { return onGpu || value == T() ? Use::Write : Use::Update; }
    };

    BlasCall(const Handle* handle, const char* name);

    /// Stored by columns. Sizes are in elements.
    Place<std::byte> bytes(const char* name, const void* start, size_t elementBytes, int rows, int columns, int leading,
                           Use use);

    template <typename T>
    Place<T> matrix(const char* name, T* start, int rows, int columns, int leading, Use use = Use::Read) {
        return {bytes(name, start, sizeof(T), rows, columns, leading, use).number};
    }

    template <typename T>
    Place<T> vector(const char* name, T* start, int count, int step, Use use = Use::Read) {
        return matrix(name, start, 1, step == 0 ? std::min(count, 1) : std::max(count, 0), std::max(std::abs(step), 1),
                      use);
    }

    template <typename T>
    Scalar<T> scalar(const char* name, const T* pointer) {
        require(pointer != nullptr);
        if (scalarsAreOnGpu()) {
            return {vector(name, pointer, 1, 1)};
        }
        return {.value = status_ == Status::Success ? *pointer : T()};
    }

    /// Notes what decides the result, apart from the operands.
    template <typename... Values>
    void identifyBy(const Values&... values) {
        (call_.identity.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    }
    /// Says that all of that has been noted. With scalars on the GPU, it is not known whether the output is read.
    void allowReplay() { call_.mayReplay = !scalarsAreOnGpu(); }

    /// Reads an array of pointers on the GPU, at once.
    std::vector<const void*> pointersAt(const void* list, int count);

    void require(bool holds);
    /// With a finding.
    void refuse(Status status, const std::string& reason);
    bool scalarsAreOnGpu() const { return handle_ && handle_->scalarsAreOnGpu != 0; }

    Status submit(double flops, launch::LibraryCall::Arithmetic arithmetic, std::function<void(Memory)> compute);

    template <typename T>
    Status submit(double flops, std::function<void(Memory)> compute) {
        using enum launch::LibraryCall::Arithmetic;
        const bool isDouble = std::is_same_v<T, double> || std::is_same_v<T, std::complex<double>>;
        return submit(flops, isDouble ? Double : Single, std::move(compute));
    }

    /// For a call that gives one number. The host waits for it, unless scalars are on the GPU.
    template <typename T, typename Result, typename Compute>
    Status reduce(double flops, Result* result, Compute compute) {
        require(result != nullptr);
        if (scalarsAreOnGpu()) {
            const Place<Result> place = vector("result", result, 1, 1, Use::Write);
            return submit<T>(flops, [=](Memory memory) { *place(memory) = compute(memory); });
        }
        const Status status = submit<T>(flops, [=](Memory memory) { *result = compute(memory); });
        return status == Status::Success ? wait() : status;
    }

private:
    Status wait() const;

    const Handle* handle_;
    launch::LibraryCall call_;
    Status status_ = Status::Success;
};

} // namespace atlas::libraries
