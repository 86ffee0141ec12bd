#include "doctor/doctor.h"

#include "lab/lab_code.h"
#include "lab/reference.h"
#include "lab/sweep.h"
#include "toolchain/clang.h"
#include "toolchain/compiler.h"
#include "toolchain/toolkit.h"

namespace atlas::doctor {
namespace {

using enum Check::Status;

Check checkToolkit(int driverVersion) {
    const std::optional<toolchain::Toolkit> toolkit = toolchain::Toolkit::find();
    if (!toolkit || toolkit->version() == 0) {
        const char* mend =
            "Whole programs, SASS and exact register counts need it, and clang does for the rest. It comes under "
            "NVIDIA's own licence: install the CUDA Toolkit, or set CUDA_HOME.";
        return {.name = "toolkit", .status = Absent, .detail = "nvcc was not found.", .mend = mend};
    }
    std::string detail =
        "nvcc " + hardware::cudaVersionText(toolkit->version()) + " is at " + toolkit->nvcc.string() + ".";
    if (const std::string why = toolkit->whyTooNewFor(driverVersion); !why.empty()) {
        return {.name = "toolkit", .status = Failed, .detail = detail + " It is too new for the driver.", .mend = why};
    }
    if (toolkit->program("nvdisasm").empty()) {
        detail += " There is no nvdisasm beside it, so no SASS can be shown.";
    }
    return {"toolkit", Ok, detail};
}

/// Tries it, since a clang may have been built without PTX, or lack the C++ library's headers.
Check checkClang() {
    const std::optional<toolchain::Clang> clang = toolchain::Clang::find();
    if (!clang) {
        return {.name = "clang",
                .status = Absent,
                .detail =
                    "No clang++ of release " + std::to_string(toolchain::Clang::oldestMajor) + " or later is on PATH.",
                .mend =
                    "Without nvcc, your own kernels, exercises and edited labs need it: install the package `clang`."};
    }
    const std::string place = "clang " + clang->version + " is at " + clang->program.string();
    const toolchain::Compilation tried = toolchain::compile("idle.cu", {.capability = 75,
                                                                        .flags = {.withUnoptimised = false},
                                                                        .text = "__global__ void idle() {}",
                                                                        .compiler = toolchain::CompilerChoice::Clang});
    if (!tried.errors.empty()) {
        return {.name = "clang",
                .status = Absent,
                .detail = place + ", but it cannot compile a kernel: " + oneLine(tried.errors.front().message()),
                .mend = "Install your distribution's own package `clang`."};
    }
    if (toolchain::Toolkit::isInstalled()) {
        return {"clang", Ok, place + ". It compiles kernels with --compiler clang."};
    }
    return {"clang", Ok, place + ". It compiles your kernels, exercises and edited labs, since there is no nvcc."};
}

/// Tries them on a kernel that does nothing.
Check checkCounters(client::WorkerClient& gpu) {
    try {
        gpu.load({"idle.ptx", ".version 6.3\n.target sm_75\n.address_size 64\n.visible .entry idle() { ret; }\n"});
        const launch::Counted counted = gpu.count({.launches = {{.kernel = "idle"}}, .onlyTraffic = true});
        if (!counted.counters.empty()) {
            return {"counters", Ok, "The GPU's counters can be read, so sectors, hit rates and stalls are measured."};
        }
        return {.name = "counters",
                .status = Absent,
                .detail = "Times are still measured, and the simulator gives the counts.",
                .mend = counted.whyNot};
    } catch (const Failure& failure) {
        return {"counters", Absent, failure.what()};
    }
}

Check checkSimulator() {
    switch (sim::bestHostIsa()) {
    case sim::HostIsa::Avx512:
        return {"simulator", Ok, "It uses this processor's AVX2 and AVX-512."};
    case sim::HostIsa::Avx2:
        return {"simulator", Ok, "It uses this processor's AVX2."};
    default:
        return {"simulator", Ok, "It uses portable code."};
    }
}

/// Leaves `worker` open where it could be started.
void checkGpu(std::optional<client::WorkerClient>& worker, const std::vector<lab::Lab>& labs,
              const hardware::Device& simulated, const client::WorkerOptions& options, Diagnosis& diagnosis) {
    try {
        worker.emplace(options, simulated);
        for (const lab::Lab& lab : labs) {
            if (!lab.compiled.empty()) {
                worker->load(lab::deviceCodeOf(lab, worker->info().device.capability()));
            }
        }
    } catch (const Failure& failure) {
        diagnosis.checks.push_back({.name = "gpu",
                                    .status = Failed,
                                    .detail = failure.what(),
                                    .mend = "Check that nvidia-smi works. --backend sim needs no driver."});
        worker.reset();
        return;
    }
    const launch::BackendInfo& info = worker->info();
    diagnosis.usesGpu = info.measures;
    if (info.driverVersion > 0) {
        diagnosis.checks.push_back(
            {"driver", Ok, "It runs CUDA up to " + hardware::cudaVersionText(info.driverVersion) + "."});
    }
    if (info.measures) {
        diagnosis.checks.push_back(
            {"gpu", Ok,
             info.device.name() + ": compute capability " + info.device.text("compute_capability") + ", " +
                 std::to_string(info.device.count("sms")) + " SMs. It loads every built-in kernel."});
    } else {
        std::string reason = info.reason;
        if (reason.empty()) {
            reason = "The simulator was asked for.";
        }
        diagnosis.checks.push_back({.name = "gpu", .status = Absent, .detail = reason, .mend = info.mend});
    }
}

Check testKernel(const lab::Lab& lab, lab::PointScope& point, client::WorkerClient& simulator,
                 client::WorkerClient* gpu) {
    const lab::Job job = point.job();
    const launch::LaunchResult result = lab::runJob(simulator, job);
    std::string kernel = result.kernel;
    if (kernel.empty()) {
        kernel = "copies";
    }
    const std::string name = lab.id + ": " + kernel;
    const std::string wrong = lab::compareWithReference(lab.reference, point.scope(), job, result.output).mismatch;
    if (!wrong.empty()) {
        return {name, Failed, "The simulator's output is wrong: " + wrong + "."};
    }
    if (!gpu) {
        return {name, Ok, "The simulator matches the reference. There is no GPU to compare it with."};
    }
    const std::string gpuOutput = lab::runJob(*gpu, job).output;
    const std::string difference =
        lab::compareOutputs(lab.reference, point.scope(), job, gpuOutput, result.output).mismatch;
    if (!difference.empty()) {
        return {name, Failed, "The GPU and the simulator disagree: " + difference + "."};
    }
    return {name, Ok, "The GPU, the simulator and the reference agree."};
}

std::string kernelsOf(const lab::Job& job) {
    if (const auto* launch = std::get_if<launch::LaunchRequest>(&job.request)) {
        return launch->kernel;
    }
    Strings names;
    for (const launch::Step& step : std::get<launch::SequenceRequest>(job.request).steps) {
        if (step.kind == launch::Step::Kind::Launch) {
            appendOnce(names, step.name);
        }
    }
    return join(names, "");
}

void testLab(const lab::Lab& lab, client::WorkerClient& simulator, client::WorkerClient* gpu,
             std::vector<Check>& checks) {
    const ptx::DeviceCode code = lab::deviceCodeOf(lab, simulator.info().device.capability());
    simulator.load(code);
    if (gpu) {
        gpu->load(code);
    }
    const hardware::Device& device = simulator.info().device;
    const auto shared = std::make_shared<const lab::Lab>(lab);
    Strings tested;
    for (const Settings& settings : lab.parameters.variations()) {
        const lab::LabResult plan = lab::planLab(shared, settings, device);
        for (const lab::Series& series : plan.series) {
            if (!series.wasRun()) {
                continue;
            }
            for (const double swept : plan.sweptValues) {
                // The large job names the same kernels, and is quicker to make.
                const lab::PointScope large(plan, device, *series.plan, swept, lab::PointScope::largeRun);
                const std::string kernels = kernelsOf(large.job());
                if (!kernels.empty() && !contains(tested, kernels)) {
                    tested.push_back(kernels);
                    lab::PointScope point(plan, device, *series.plan, swept, lab::PointScope::smallRun);
                    checks.push_back(testKernel(lab, point, simulator, gpu));
                }
            }
        }
    }
}

} // namespace

Diagnosis diagnose(const std::vector<lab::Lab>& labs, const hardware::Device& simulated, client::WorkerOptions options,
                   bool selfTest) {
    Diagnosis diagnosis;
    std::optional<client::WorkerClient> worker;
    if (options.backend == launch::BackendChoice::Cuda) { // A missing GPU is to be explained, and not refused.
        options.backend = launch::BackendChoice::Auto;
    }
    checkGpu(worker, labs, simulated, options, diagnosis);
    diagnosis.checks.push_back(checkSimulator());
    const bool hasDriverHere = worker && options.via.empty();
    diagnosis.checks.push_back(checkToolkit(hasDriverHere ? worker->info().driverVersion : 0));
    diagnosis.checks.push_back(checkClang());
    if (diagnosis.usesGpu) {
        diagnosis.checks.push_back(checkCounters(*worker));
    }
    if (selfTest) {
        try {
            options.backend = launch::BackendChoice::Sim;
            options.via.clear();
            const hardware::Device& device = worker ? worker->info().device : simulated;
            client::WorkerClient simulator(options, device);
            client::WorkerClient* gpu = nullptr;
            if (diagnosis.usesGpu) {
                gpu = &*worker;
            }
            for (const lab::Lab& lab : labs) {
                testLab(lab, simulator, gpu, diagnosis.checks);
            }
        } catch (const Failure& failure) {
            diagnosis.checks.push_back({"self-test", Failed, failure.what()});
        }
    }
    return diagnosis;
}

Check checkTriton(const triton::Python& python) {
    try {
        return {"triton", Ok, python.describe()};
    } catch (const std::runtime_error& error) {
        return {.name = "triton",
                .status = Absent,
                .detail = std::string(trimmed(replaced(error.what(), triton::howToInstall, ""))),
                .mend = std::string("Only your own .py files need Triton. ") + triton::howToInstall};
    }
}

} // namespace atlas::doctor
