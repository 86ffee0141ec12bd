// cuFFT's plans and transforms. FFTW computes them.

#include "libraries/blas_call.h"

#include <fftw3.h>

#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>

using namespace atlas::libraries;

namespace {

enum class FftResult : int { Success = 0, InvalidPlan = 1, InvalidValue = 4, ExecutionFailed = 6, InvalidSize = 8 };

/// As cufftType numbers them.
enum class Transform : int { R2C = 0x2a, C2R = 0x2c, C2C = 0x29, D2Z = 0x6a, Z2D = 0x6c, Z2Z = 0x69 };

/// Where the inputs or the outputs of a batch lie, in their own elements.
struct FftLayout {
    std::vector<int> room; ///< Along each axis. Empty for the basic layout.
    int stride = 1;
    int distance = 0;
};

struct FftPlan {
    std::vector<int> sizes;
    Transform transform = Transform::C2C;
    int count = 0;
    FftLayout input;
    FftLayout output;
    void* stream = nullptr;
};

/// A handle is only a number, so there is one table for the process.
struct FftPlans {
    std::mutex mutex;
    std::map<int, FftPlan> byHandle;
    int lastHandle = 0;
};

FftPlans& fftPlans() {
    static auto* const plans = new FftPlans; // A program's own static objects may still use it.
    return *plans;
}

template <typename Work>
FftResult withPlan(int handle, Work work) {
    const std::scoped_lock lock(fftPlans().mutex);
    const auto found = fftPlans().byHandle.find(handle);
    return found == fftPlans().byHandle.end() ? FftResult::InvalidPlan : work(found->second);
}

int64_t productOf(const std::vector<int>& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}

/// One side of a transform.
struct FftSide {
    FftLayout layout;
    int64_t span = 0; ///< From the first element of the batch to the last.
    bool isDense = false;

    /// The complex side of a real transform has only half of its last axis. In place, the real one is padded to that.
    FftSide(const FftPlan& plan, FftLayout given, bool isHalf, bool isPadded) : layout(std::move(given)) {
        std::vector<int> used = plan.sizes;
        const int half = used.back() / 2 + 1;
        used.back() = isHalf ? half : used.back();
        if (layout.room.empty()) {
            layout = {used};
            layout.room.back() = isPadded ? 2 * half : used.back();
            layout.distance = static_cast<int>(productOf(layout.room));
        }
        int64_t last = 0;
        for (size_t axis = 0; axis < used.size(); ++axis) {
            last = last * layout.room[axis] + used[axis] - 1;
        }
        span = last * layout.stride + int64_t{layout.distance} * (plan.count - 1) + 1;
        isDense = span == productOf(used) * plan.count;
    }
};

/// FFTW's planners, by the types of a transform's input and output.
template <typename In, typename Out>
constexpr auto planner = nullptr;
template <>
constexpr auto planner<std::complex<float>, std::complex<float>> = fftwf_plan_many_dft;
template <>
constexpr auto planner<float, std::complex<float>> = fftwf_plan_many_dft_r2c;
template <>
constexpr auto planner<std::complex<float>, float> = fftwf_plan_many_dft_c2r;
template <>
constexpr auto planner<std::complex<double>, std::complex<double>> = fftw_plan_many_dft;
template <>
constexpr auto planner<double, std::complex<double>> = fftw_plan_many_dft_r2c;
template <>
constexpr auto planner<std::complex<double>, double> = fftw_plan_many_dft_c2r;

template <typename Value>
auto* forFftw(Value* values) {
    if constexpr (std::is_floating_point_v<Value>) {
        return values;
    } else if constexpr (std::is_same_v<Value, std::complex<float>>) {
        return reinterpret_cast<fftwf_complex*>(values);
    } else {
        return reinterpret_cast<fftw_complex*>(values);
    }
}

void runOnce(fftwf_plan steps) {
    fftwf_execute(steps);
    fftwf_destroy_plan(steps);
}

void runOnce(fftw_plan steps) {
    fftw_execute(steps);
    fftw_destroy_plan(steps);
}

template <typename In, typename Out>
void transformOnHost(const FftPlan& plan, const FftSide& from, In* input, const FftSide& to, Out* output,
                     int direction) {
    const auto runWith = [&](auto... sign) {
        auto* const steps =
            planner<In, Out>(static_cast<int>(plan.sizes.size()), plan.sizes.data(), plan.count, forFftw(input),
                             from.layout.room.data(), from.layout.stride, from.layout.distance, forFftw(output),
                             to.layout.room.data(), to.layout.stride, to.layout.distance, sign..., FFTW_ESTIMATE);
        if (!steps) {
            gpuAtlasLacks("cufftPlanMany with that layout");
        }
        runOnce(steps);
    };
    if constexpr (std::is_same_v<In, Out>) {
        runWith(direction);
    } else {
        runWith();
    }
}

template <typename In, typename Out>
FftResult executePlan(int handle, const char* name, Transform transform, In* input, Out* output,
                      int direction = FFTW_FORWARD) {
    constexpr bool isFromReal = std::is_floating_point_v<In>;
    constexpr bool isToReal = std::is_floating_point_v<Out>;
    return withPlan(handle, [&](const FftPlan& plan) {
        if (plan.count == 0 || plan.transform != transform) {
            return FftResult::InvalidPlan;
        }
        if (!input || !output || std::abs(direction) != 1) {
            return FftResult::InvalidValue;
        }
        const bool isInPlace = static_cast<void*>(input) == static_cast<void*>(output);
        const FftSide from(plan, plan.input, isToReal, isFromReal && isInPlace);
        const FftSide to(plan, plan.output, isFromReal, isToReal && isInPlace);
        if (std::max(from.span, to.span) > INT32_MAX) {
            return FftResult::InvalidSize;
        }
        const Handle settings{.stream = plan.stream};
        BlasCall call(&settings, name);
        // The gaps of a layout need not have been set, so only its ends are checked.
        const auto source = call.vector("the input", input, from.isDense ? static_cast<int>(from.span) : 1, 1);
        call.vector("the input's end", input + from.span - 1, 1, 1);
        const auto target = call.vector("the output", output, static_cast<int>(to.span), 1, BlasCall::Use::Write);
        const auto points = static_cast<double>(productOf(plan.sizes));
        const double flops = (isFromReal || isToReal ? 2.5 : 5) * points * std::log2(points) * plan.count;
        const Status status = call.submit<In>(flops, [=](BlasCall::Memory memory) {
            std::vector<In> spare; // FFTW would overwrite the input of a transform to reals.
            if (isToReal && !isInPlace) {
                spare.assign(source(memory), source(memory) + from.span);
            }
            transformOnHost(plan, from, spare.empty() ? source(memory) : spare.data(), to, target(memory), direction);
        });
        return status == Status::Success ? FftResult::Success : FftResult::ExecutionFailed;
    });
}

FftResult needsNoWorkspace(int handle, size_t* bytes) {
    return withPlan(handle, [&](const FftPlan&) {
        if (bytes) {
            *bytes = 0;
        }
        return FftResult::Success;
    });
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

FftResult cufftCreate(int* handle) {
    if (!handle) {
        return FftResult::InvalidValue;
    }
    const std::scoped_lock lock(fftPlans().mutex);
    *handle = ++fftPlans().lastHandle;
    fftPlans().byHandle[*handle] = {};
    return FftResult::Success;
}

FftResult cufftDestroy(int handle) {
    const std::scoped_lock lock(fftPlans().mutex);
    return fftPlans().byHandle.erase(handle) > 0 ? FftResult::Success : FftResult::InvalidPlan;
}

FftResult cufftMakePlanMany(int handle, int rank, const int* sizes, const int* inputRoom, int inputStride,
                            int inputDistance, const int* outputRoom, int outputStride, int outputDistance,
                            Transform transform, int count, size_t* workspaceBytes) {
    if (rank < 1 || rank > 3 || !sizes || count < 1 || *std::min_element(sizes, sizes + rank) < 1) {
        return FftResult::InvalidSize;
    }
    const bool isBasic = !inputRoom || !outputRoom;
    const auto layoutOf = [&](const int* room, int stride, int distance) {
        return isBasic ? FftLayout() : FftLayout{{room, room + rank}, stride, distance};
    };
    if (!isBasic && (std::min(inputStride, outputStride) < 1 || std::min(inputDistance, outputDistance) < 0)) {
        return FftResult::InvalidValue;
    }
    needsNoWorkspace(handle, workspaceBytes);
    return withPlan(handle, [&](FftPlan& plan) {
        plan = {{sizes, sizes + rank},
                transform,
                count,
                layoutOf(inputRoom, inputStride, inputDistance),
                layoutOf(outputRoom, outputStride, outputDistance),
                plan.stream};
        return FftResult::Success;
    });
}

FftResult cufftPlanMany(int* handle, int rank, const int* sizes, const int* inputRoom, int inputStride,
                        int inputDistance, const int* outputRoom, int outputStride, int outputDistance,
                        Transform transform, int count) {
    if (const FftResult made = cufftCreate(handle); made != FftResult::Success) {
        return made;
    }
    return cufftMakePlanMany(*handle, rank, sizes, inputRoom, inputStride, inputDistance, outputRoom, outputStride,
                             outputDistance, transform, count, nullptr);
}

FftResult cufftPlan1d(int* handle, int x, Transform transform, int count) {
    return cufftPlanMany(handle, 1, std::array{x}.data(), nullptr, 1, 0, nullptr, 1, 0, transform, count);
}

FftResult cufftMakePlan1d(int handle, int x, Transform transform, int count, size_t* workspaceBytes) {
    return cufftMakePlanMany(handle, 1, std::array{x}.data(), nullptr, 1, 0, nullptr, 1, 0, transform, count,
                             workspaceBytes);
}

FftResult cufftPlan2d(int* handle, int x, int y, Transform transform) {
    return cufftPlanMany(handle, 2, std::array{x, y}.data(), nullptr, 1, 0, nullptr, 1, 0, transform, 1);
}

FftResult cufftMakePlan2d(int handle, int x, int y, Transform transform, size_t* workspaceBytes) {
    return cufftMakePlanMany(handle, 2, std::array{x, y}.data(), nullptr, 1, 0, nullptr, 1, 0, transform, 1,
                             workspaceBytes);
}

FftResult cufftPlan3d(int* handle, int x, int y, int z, Transform transform) {
    return cufftPlanMany(handle, 3, std::array{x, y, z}.data(), nullptr, 1, 0, nullptr, 1, 0, transform, 1);
}

FftResult cufftMakePlan3d(int handle, int x, int y, int z, Transform transform, size_t* workspaceBytes) {
    return cufftMakePlanMany(handle, 3, std::array{x, y, z}.data(), nullptr, 1, 0, nullptr, 1, 0, transform, 1,
                             workspaceBytes);
}

FftResult cufftGetSize(int handle, size_t* workspaceBytes) {
    return needsNoWorkspace(handle, workspaceBytes);
}

FftResult cufftSetAutoAllocation(int handle) {
    return needsNoWorkspace(handle, nullptr);
}

FftResult cufftSetWorkArea(int handle) {
    return needsNoWorkspace(handle, nullptr);
}

FftResult cufftSetStream(int handle, void* stream) {
    return withPlan(handle, [&](FftPlan& plan) {
        plan.stream = stream;
        return FftResult::Success;
    });
}

FftResult cufftExecC2C(int handle, std::complex<float>* input, std::complex<float>* output, int direction) {
    return executePlan(handle, "cufftExecC2C", Transform::C2C, input, output, direction);
}

FftResult cufftExecR2C(int handle, float* input, std::complex<float>* output) {
    return executePlan(handle, "cufftExecR2C", Transform::R2C, input, output);
}

FftResult cufftExecC2R(int handle, std::complex<float>* input, float* output) {
    return executePlan(handle, "cufftExecC2R", Transform::C2R, input, output);
}

FftResult cufftExecZ2Z(int handle, std::complex<double>* input, std::complex<double>* output, int direction) {
    return executePlan(handle, "cufftExecZ2Z", Transform::Z2Z, input, output, direction);
}

FftResult cufftExecD2Z(int handle, double* input, std::complex<double>* output) {
    return executePlan(handle, "cufftExecD2Z", Transform::D2Z, input, output);
}

FftResult cufftExecZ2D(int handle, std::complex<double>* input, double* output) {
    return executePlan(handle, "cufftExecZ2D", Transform::Z2D, input, output);
}
}
// NOLINTEND(readability-identifier-naming)
