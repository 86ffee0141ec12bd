#include "lab/trial.h"

#include "lab/compiler.h"
#include "lab/lab_program.h"
#include "lab/point.h"
#include "lab/reference.h"
#include "lab/sweep.h"
#include "ptx/parser.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <utility>

namespace atlas::lab {
namespace {

class TrialRun {
public:
    TrialRun(const Trial& trial, const hardware::Device& device, const WorkerOptions& options, TrialResult& result)
        : trial_(trial), worker_(options, device), result_(result) {
        result.provenance = worker_.info().provenance();
        result.smCount = worker_.info().device.count("sms");
    }

    void program(const RuntimeFiles& runtime, const std::stop_token& stop) {
        const ProgramBuild build({{trial_.file}, trial_.text}, worker_.info(), runtime);
        const auto print = [&](std::string_view text, bool) {
            result_.output += text.substr(0, limits::shownOutputBytes - result_.output.size());
        };
        result_.report = runProgram(build, {.arguments = trial_.programArguments,
                                            .options = {.check = true,
                                                        .timeout = limits::editedProgramRun,
                                                        .locatesCallers = true,
                                                        .watch = trial_.watch},
                                            .folder = trial_.file.parent_path(),
                                            .input = trial_.input,
                                            .print = print,
                                            .stop = stop});
        if (const Strings texts = build.ptx(); !texts.empty()) {
            describe({trial_.file.string(), texts.front()});
        }
    }

    void kernel() {
        const bool isBuiltIn = trial_.lab && trial_.text == readTextFile(trial_.lab->source);
        const int capability = worker_.info().device.capability();
        const Path root = trial_.lab ? trial_.lab->root : trial_.exercise ? trial_.exercise->root : trial_.root;
        const auto sources =
            root.empty() ? std::map<std::string, std::string>() : sourcesOf(trial_.file, trial_.text, root);
        Compilation compiled = isBuiltIn ? Compilation{programOf(*trial_.lab, capability)}
                                         : compile(trial_.file, {capability, trial_.form.kernel, {}, textToCompile()});
        compiled.program.sources = sources;
        if (!compiled.errors.empty()) {
            result_.report.findings = compiled.errors;
            return;
        }
        describe(compiled.program);
        result_.sass = disassemble(compiled.program, capability);
        worker_.load(compiled.program);
        if (trial_.exercise) {
            result_.grade = grade(*trial_.exercise, worker_, trial_.watch);
            keep(result_.grade->shown);
        } else if (trial_.lab) {
            keep(runLabPoint());
            result_.edited = isBuiltIn || result_.report.hasError() ? std::nullopt : std::optional(compiled.program);
        } else {
            keep(worker_.launch(requestFromForm()));
        }
    }

private:
    sim::Options options() const {
        return {.check = true, .timeout = limits::editedKernelRun, .locatesCallers = true, .watch = trial_.watch};
    }

    /// The editor shows a PTX file's own lines, and not those of the source that it came from.
    std::string textToCompile() const {
        static const QRegularExpression sourceLine(R"(^[ \t]*\.loc\s.*$)", QRegularExpression::MultilineOption);
        return lowered(trial_.file.extension().string()) == ".ptx" ? qt(trial_.text).remove(sourceLine).toStdString()
                                                                   : trial_.text;
    }

    void describe(const cuda::Program& program) {
        result_.ptx = program.ptx;
        ptx::Module module = ptx::parse(program.ptx, program.name);
        module.locatesCallers = true;
        for (const ptx::Function& function : module.functions) {
            for (const ptx::Statement& statement : function.body) {
                result_.sourceOfPtxLine[statement.line] = module.locate(statement);
            }
            if (function.isOwnKernel()) {
                result_.kernels.push_back(suggestLaunch(module, function));
            }
        }
    }

    LaunchRequest requestFromForm() {
        if (result_.kernels.empty()) {
            throw InputError("There is no kernel here, and no main(). A kernel is declared __global__, and a template "
                             "must be instantiated.");
        }
        const bool isKnown = std::ranges::count(result_.kernels, trial_.form.kernel, &LaunchForm::kernel) > 0;
        const LaunchForm& form = isKnown ? trial_.form : result_.kernels.front();
        result_.wasGuessed = std::ranges::count(result_.kernels, form) > 0;
        LaunchRequest request{form.kernel, parseShape(form.grid, "The grid"), parseShape(form.block, "The block"),
                              parseShape(form.sharedBytes, "Shared memory").x};
        std::ranges::transform(words(form.arguments), std::back_inserter(request.arguments), Argument::parse);
        request.options = options();
        return request;
    }

    LaunchResult runLabPoint() {
        const hardware::Device& device = worker_.info().device;
        const LabResult plan = planLab(*trial_.lab, trial_.settings, device);
        for (const Series& series : plan.series) {
            if (!series.plan || series.plan->calculated) {
                continue;
            }
            PointScope point(plan, device, *series.plan, trial_.swept.value_or(plan.sweptValues.front()),
                             PointScope::smallRun);
            Job job = point.job();
            const auto compared = [&](LaunchResult run) {
                if (run.outcome.finished) {
                    result_.mismatch =
                        compareWithReference(trial_.lab->reference, point.scope(), job, run.output).mismatch;
                }
                return run;
            };
            if (auto* launch = std::get_if<LaunchRequest>(&job.request)) {
                launch->options = options();
                return compared(worker_.launch(*launch));
            }
            auto& sequence = std::get<SequenceRequest>(job.request);
            if (std::ranges::count(sequence.steps, Step::Kind::Launch, &Step::kind) > 0) {
                sequence.check = true;
                sequence.watch = trial_.watch;
                return compared(worker_.launch(sequence));
            }
        }
        throw InputError("This lab launches no kernel with those settings.");
    }

    void keep(LaunchResult launch) {
        ProgramReport& report = result_.report;
        report.findings = launch.outcome.findings;
        report.steps = std::exchange(launch.outcome.steps, {});
        report.launchCount = launch.launches;
        result_.output = launch.outcome.printed.substr(0, limits::shownOutputBytes);
        report.launches.push_back(std::move(launch));
    }

    const Trial& trial_;
    WorkerClient worker_;
    TrialResult& result_;
};

} // namespace

TrialResult runTrial(const Trial& trial, const hardware::Device& device, WorkerOptions options,
                     const RuntimeFiles& runtime) {
    TrialResult result;
    options.backend = trial.lab || trial.exercise ? BackendChoice::Sim : options.backend;
    try {
        TrialRun run(trial, device, options, result);
        trial.kind == Trial::Kind::Program ? run.program(runtime, options.stop) : run.kernel();
    } catch (const std::exception& failure) {
        result.refusal = failure.what();
    }
    return result;
}

} // namespace atlas::lab
