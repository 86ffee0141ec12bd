#include "lab/doctor.h"

#include "lab/compiler.h"
#include "lab/lab_program.h"
#include "lab/reference.h"
#include "lab/sweep.h"
#include "support/qt_json.h"

#include <QRegularExpression>

namespace atlas::lab {
namespace {

using enum Check::Status;

Check checkToolkit() {
    const QString nvcc = qt(findNvcc().string());
    const QString release =
        QRegularExpression(R"(release (\d+\.\d+))").match(qt(runTool(findNvcc(), {"--version"}).text)).captured(1);
    if (release.isEmpty()) {
        return {"toolkit", Absent, "nvcc was not found.",
                "Only your own code, exercises and edited labs need it: install the CUDA Toolkit, or set CUDA_HOME."};
    }
    const bool disassembles = std::filesystem::exists(findNvcc().parent_path() / "nvdisasm");
    return {"toolkit", Ok,
            ("nvcc " + release + " is at " + nvcc + ".").toStdString() +
                (disassembles ? "" : " There is no nvdisasm beside it, so no SASS can be shown.")};
}

/// Leaves `worker` open where it could be started.
void checkGpu(std::optional<WorkerClient>& worker, const std::vector<Lab>& labs, const hardware::Device& simulated,
              const WorkerOptions& options, Diagnosis& diagnosis) {
    try {
        worker.emplace(options, simulated);
        for (const Lab& lab : labs) {
            if (!lab.compiled.empty()) {
                worker->load(cuda::Program::read(lab.compiled));
            }
        }
    } catch (const Failure& failure) {
        diagnosis.checks.push_back(
            {"gpu", Failed, failure.what(), "Check that nvidia-smi works. --backend sim needs no driver."});
        worker.reset();
        return;
    }
    const BackendInfo& info = worker->info();
    diagnosis.usesGpu = info.measures;
    if (info.driverVersion > 0) {
        diagnosis.checks.push_back({"driver", Ok, "It runs CUDA up to " + cuda::versionText(info.driverVersion) + "."});
    }
    if (info.measures) {
        diagnosis.checks.push_back(
            {"gpu", Ok,
             info.device.name() + ": compute capability " + info.device.text("compute_capability") + ", " +
                 std::to_string(info.device.count("sms")) + " SMs. It loads every built-in kernel."});
    } else {
        diagnosis.checks.push_back(
            {"gpu", Absent, info.reason.empty() ? "The simulator was asked for." : info.reason, info.mend});
    }
}

Check testKernel(const Lab& lab, PointScope& point, WorkerClient& simulator, WorkerClient* gpu) {
    const Job job = point.job();
    const LaunchResult result = runJob(simulator, job);
    const std::string name = lab.id + ": " + (result.kernel.empty() ? "copies" : result.kernel);
    if (const std::string wrong = compareWithReference(lab.reference, point.scope(), job, result.output).mismatch;
        !wrong.empty()) {
        return {name, Failed, "The simulator's output is wrong: " + wrong + "."};
    }
    if (!gpu) {
        return {name, Ok, "The simulator matches the reference. There is no GPU to compare it with."};
    }
    if (const std::string wrong =
            compareOutputs(lab.reference, point.scope(), job, runJob(*gpu, job).output, result.output).mismatch;
        !wrong.empty()) {
        return {name, Failed, "The GPU and the simulator disagree: " + wrong + "."};
    }
    return {name, Ok, "The GPU, the simulator and the reference agree."};
}

std::string kernelsOf(const Job& job) {
    if (const auto* launch = std::get_if<LaunchRequest>(&job.request)) {
        return launch->kernel;
    }
    Strings names;
    for (const Step& step : std::get<SequenceRequest>(job.request).steps) {
        appendOnce(names, step.kind == Step::Kind::Launch ? step.name : "");
    }
    return join(names, "");
}

void testLab(const Lab& lab, WorkerClient& simulator, WorkerClient* gpu, std::vector<Check>& checks) {
    const cuda::Program program = programOf(lab, simulator.info().device.capability());
    simulator.load(program);
    if (gpu) {
        gpu->load(program);
    }
    const hardware::Device& device = simulator.info().device;
    Strings tested;
    for (const Settings& settings : lab.parameters.variations()) {
        const LabResult plan = planLab(lab, settings, device);
        for (const Series& series : plan.series) {
            for (const double swept :
                 std::span(plan.sweptValues).first(series.wasRun() ? plan.sweptValues.size() : 0)) {
                // The large job names the same kernels, and is quicker to make.
                if (const std::string kernels =
                        kernelsOf(PointScope(plan, device, *series.plan, swept, PointScope::largeRun).job());
                    !kernels.empty() && !contains(tested, kernels)) {
                    tested.push_back(kernels);
                    PointScope point(plan, device, *series.plan, swept, PointScope::smallRun);
                    checks.push_back(testKernel(lab, point, simulator, gpu));
                }
            }
        }
    }
}

} // namespace

Diagnosis diagnose(const std::vector<Lab>& labs, const hardware::Device& simulated, WorkerOptions options,
                   bool selfTest) {
    Diagnosis diagnosis;
    std::optional<WorkerClient> worker;
    options.backend = options.backend == BackendChoice::Sim ? BackendChoice::Sim : BackendChoice::Auto;
    checkGpu(worker, labs, simulated, options, diagnosis);
    diagnosis.checks.push_back(
        {"simulator", Ok,
         sim::bestHostIsa() == sim::HostIsa::Avx2 ? "It uses this processor's AVX2." : "It uses portable code."});
    diagnosis.checks.push_back(checkToolkit());
    if (selfTest) {
        try {
            options.backend = BackendChoice::Sim;
            options.via.clear();
            WorkerClient simulator(options, worker ? worker->info().device : simulated);
            for (const Lab& lab : labs) {
                testLab(lab, simulator, diagnosis.usesGpu ? &*worker : nullptr, diagnosis.checks);
            }
        } catch (const Failure& failure) {
            diagnosis.checks.push_back({"self-test", Failed, failure.what()});
        }
    }
    return diagnosis;
}

} // namespace atlas::lab
