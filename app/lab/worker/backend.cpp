#include "lab/worker/backend.h"

#include "cuda/gpu_description.h"
#include "lab/worker/cpu_filter.h"

namespace atlas::lab {
namespace {

template <typename Work>
LaunchResult withDriverErrors(Work work) {
    try {
        return work();
    } catch (const cuda::Error& error) {
        throw Failure(error.code() == cuda::Error::outOfMemory ? Failure::Kind::TooLarge : Failure::Kind::Failed,
                      error.withMend());
    }
}

} // namespace

Backend::Backend(BackendChoice choice, hardware::Device simulated, const hardware::DeviceTable& table)
    : choice_(choice), simulated_(std::move(simulated)), info_{simulated_} {
    if (choice == BackendChoice::Sim) {
        return;
    }
    try {
        gpu_ = std::make_unique<GpuLauncher>();
        info_ = {.device = cuda::describe(gpu_->gpu(), table),
                 .measures = true,
                 .driverVersion = gpu_->gpu().driver().version};
    } catch (const cuda::Error& error) {
        fallBack(error);
    }
}

void Backend::fallBack(const cuda::Error& error) {
    if (choice_ == BackendChoice::Cuda) {
        throw Failure(Failure::Kind::Unavailable, error.withMend());
    }
    gpu_.reset();
    info_ = {simulated_, false, error.what(), error.mend(), info_.driverVersion};
}

void Backend::load(cuda::Program program) {
    simulator_.load(std::move(program));
    try {
        if (gpu_) {
            gpu_->load(simulator_.program());
        }
    } catch (const cuda::Error& error) {
        fallBack(error);
    }
}

LaunchResult Backend::launch(const LaunchRequest& request) {
    return withDriverErrors([&] {
        LaunchResult result = simulator_.launch(request);
        const sim::Finding* error = result.outcome.firstError();
        if (error && !request.options) {
            throw sim::Finding(*error);
        }
        // A GPU can run what the simulator cannot, but a kernel that is known to be wrong is kept off it.
        if (gpu_ && (!error || error->kind() == "unsupported")) {
            if (error) {
                result.outcome.findings = {{error->kind(), error->where(),
                                            error->message() + " It ran on the GPU, with no checks or counters.",
                                            false}};
            }
            gpu_->launch(request, simulator_.mangledName(request.kernel), result);
        }
        return result;
    });
}

LaunchResult Backend::run(const SequenceRequest& request) {
    if (request.isRoutine(cpuFilterRoutine)) {
        return timeCpuFilter(request);
    }
    const bool usesCublas = request.isRoutine(cublasRoutine);
    if (usesCublas && !gpu_) {
        throw Failure(Failure::Kind::Unavailable, "cuBLAS runs only on a real GPU.");
    }
    return withDriverErrors([&] {
        LaunchResult result = usesCublas ? LaunchResult{.kernel = "cublasSgemm"} : simulator_.run(request);
        if (gpu_) {
            gpu_->run(request, [this](const std::string& kernel) { return simulator_.mangledName(kernel); }, result);
        }
        return result;
    });
}

} // namespace atlas::lab
