#include "lab/point.h"

#include "lab/reference.h"
#include "support/number_format.h"
#include "support/suggestions.h"

#include <algorithm>

namespace atlas::lab {
namespace {

constexpr double smallestScale = 1.0 / 1024;

Figures figuresOf(const LaunchResult& result, double error) {
    const sim::Outcome& outcome = result.outcome;
    Figures figures;
    const auto set = [&](const std::string& name, auto value) { figures[name] = static_cast<double>(value); };
    for (const std::string& name : sim::activityNames()) {
        const bool isKnown = outcome.timing && outcome.timing->activity.contains(name);
        set(name, isKnown ? outcome.timing->activity.at(name) : name.ends_with("_bytes") ? 0 : unknownFigure);
    }
    // Where a counter and the model share a name, formulas see the counter.
    for (const auto& [name, member] : sim::counterNames) {
        set(name, outcome.counters.*member);
    }
    set("time_us", result.microseconds());
    set("registers", result.registers);
    set("spill_bytes", result.spillBytes);
    set("resident_blocks", outcome.occupancy.blocks);
    set("resident_warps", outcome.occupancy.warps);
    set("launches", result.launches);
    set("error", error);
    return figures;
}

void addTo(Scope& scope, const Figures& figures) {
    for (const auto& [name, value] : figures) {
        scope.set(name, value);
    }
}

std::string sizeText(const sim::Dim3& size) {
    return std::to_string(size.x) + (size.count() > size.x ? "," + std::to_string(size.y) : "") +
           (size.z > 1 ? "," + std::to_string(size.z) : "");
}

Strings commandFor(const Lab& lab, const LaunchRequest& request, const BackendInfo& backend) {
    Strings command{"launch",   lab.source.string(),
                    "--kernel", request.kernel,
                    "--grid",   sizeText(request.grid),
                    "--block",  sizeText(request.block),
                    "--shared", std::to_string(request.sharedBytes)};
    for (const Argument& argument : request.arguments) {
        const std::string value =
            argument.type->isFloat
                ? formatPlain(argument.value)
                : std::to_string(static_cast<int64_t>(argument.type->load(argument.passed(0).data())));
        command.insert(command.end(),
                       {"--arg", argument.type->name + (argument.count ? "[" + std::to_string(*argument.count) +
                                                                             "]:" + nameOf(argument.fill)
                                                                       : ":" + value)});
    }
    if (!backend.measures) {
        command.insert(command.end(), {"--backend", "sim", "--device", backend.device.id()});
    }
    if (request.cold) {
        command.emplace_back("--cold");
    }
    command.emplace_back("--sample");
    return command;
}

void describe(Point& point, const LabResult& plan, const Scope& scope) {
    const PicturePlan& picture = plan.lab->picture;
    point.x = plan.sweep->x.evaluate(scope);
    point.value = plan.sweep->chart.value.evaluate(scope);
    point.picture = oneOf<Picture>("picture", trimmed(picture.kind.expand(scope)), pictureNames, picture.kind.where);
    point.pictureTitle = picture.title.expand(scope);
    point.caption = oneLine(picture.caption.expand(scope));
    for (const PicturePlan::Bar& bar : picture.bars) {
        point.bars.push_back({bar.label.expand(scope), bar.value.evaluate(scope), bar.text.expand(scope)});
    }
}

} // namespace

PointScope::PointScope(const LabResult& plan, const hardware::Device& device, const SeriesPlan& series, double swept,
                       double scale, bool awkward)
    : lab_(*plan.lab), series_(series), scope_(&device.scope()), small_(scale == 0) {
    lab_.parameters.addTo(scope_, plan.settings);
    defineNoise(scope_);
    scope_.set(plan.sweep->variable, swept);
    scope_.set("large", small_ ? 0.0 : 1.0);
    scope_.set("scale", scale);
    scope_.set("awkward", awkward ? 1.0 : 0.0);
    if (const Rung* rung = plan.sweep->rungAt(swept)) {
        scope_.set("rung_name", rung->name);
        scope_.set("rung_kernel", rung->kernel);
        rung->values.addTo(scope_);
    }
    series.values.addTo(scope_);
    lab_.values.addTo(scope_);
}

Job PointScope::job() const {
    const std::string output = small_ ? lab_.reference.output.name : "";
    return series_.usesSequence ? jobOf(*lab_.sequence, scope_, output) : jobOf(*lab_.launch, scope_, output);
}

LaunchResult runJob(WorkerClient& worker, const Job& job) {
    return std::visit([&](const auto& request) { return worker.launch(request); }, job.request);
}

Point runPoint(WorkerClient& worker, const LabResult& plan, const SeriesPlan& series, double swept) {
    const hardware::Device& device = worker.info().device;
    PointScope small(plan, device, series, swept, PointScope::smallRun);
    const Job smallJob = small.job();
    const LaunchResult checked = runJob(worker, smallJob);
    const Verdict verdict = compareWithReference(plan.lab->reference, small.scope(), smallJob, checked.output);
    Point point{.swept = swept, .mismatch = verdict.mismatch, .firstWarp = checked.outcome.firstWarp};

    for (double scale = 1;; scale /= 2) {
        PointScope large(plan, device, series, swept, scale);
        const Job job = large.job();
        try {
            point.large = runJob(worker, job);
        } catch (const Failure& failure) {
            if (failure.kind() != Failure::Kind::TooLarge || scale <= smallestScale) {
                throw;
            }
            continue;
        }
        const auto* launch = std::get_if<LaunchRequest>(&job.request);
        point.kernel = launch ? launch->kernel : point.large.kernel;
        point.command = launch ? commandFor(*plan.lab, *launch, worker.info()) : Strings();
        point.figures = figuresOf(point.large, verdict.error);
        addTo(large.scope(), point.figures);
        point.figures["scale"] = scale;
        describe(point, plan, large.scope());
        return point;
    }
}

double counterAt(const LabResult& result, const Series& series, const Point& point, const Rung& rung) {
    PointScope there(result, result.backend->device, *series.plan, point.swept, point.figure("scale"));
    addTo(there.scope(), point.figures);
    return rung.counter.evaluate(there.scope());
}

Strings figureNames() {
    Strings names;
    for (const auto& entry : figuresOf({}, 0)) {
        names.push_back(entry.first);
    }
    return names;
}

} // namespace atlas::lab
