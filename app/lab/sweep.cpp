#include "lab/sweep.h"

#include "lab/lab_program.h"
#include "lab/questions.h"

#include <QDateTime>

#include <algorithm>
#include <functional>
#include <mutex>
#include <thread>

namespace atlas::lab {
namespace {

void addSeries(LabResult& plan, const hardware::Device& device, const Scope& scope) {
    for (const SeriesPlan& one : plan.lab->series) {
        if (!one.when.holds(scope)) {
            continue;
        }
        Series& series = plan.series.emplace_back(
            Series{one.name.expand(scope), one.calculated ? Source::Calculated : Source::Simulated, &one});
        for (size_t index = 0; one.calculated && index < plan.sweptValues.size(); ++index) {
            PointScope point(plan, device, one, plan.sweptValues[index], PointScope::largeRun);
            double x = plan.sweptValues[index];
            std::vector<Problem> needsARun;
            collectProblems(needsARun, [&] { x = plan.sweep->x.evaluate(point.scope()); });
            series.points.push_back({x, one.calculated->evaluate(point.scope())});
        }
    }
    if (plan.series.empty()) {
        throw InputError(plan.lab->where, "no series applies to these parameters");
    }
    for (const PublishedPlan& one : plan.lab->published) {
        if (one.device == device.id() && one.when.holds(scope)) {
            Series& series = plan.series.emplace_back(Series{one.name, Source::Published, nullptr, one.credit});
            for (const auto& [x, value] : one.points) {
                series.points.push_back({x, value});
            }
        }
    }
}

/// Throws InputError unless the two runs' points belong on one curve.
void requireSameConditions(const LabResult& earlier, const LabResult& now) {
    if (earlier.provenance() != now.provenance()) {
        throw InputError("The points so far are " + earlier.provenance() + ", and the rest would be " +
                         now.provenance() + ". Run the lab afresh.");
    }
    if (earlier.sources != now.sources) {
        throw InputError("The kernel has changed since the points so far were run. Run the lab afresh.");
    }
}

std::optional<Point> pointOf(const std::optional<LabResult>& run, const std::string& name, double swept) {
    for (const Series& series : run ? std::span(run->series) : std::span<const Series>()) {
        if (const auto point = std::ranges::find(series.points, swept, &Point::swept);
            series.name == name && point != series.points.end()) {
            return *point;
        }
    }
    return std::nullopt;
}

/// Hands a sweep's points to its workers, and puts them into the result in order.
class Sweeper {
public:
    Sweeper(LabResult& result, const std::optional<LabResult>& earlier,
            const std::function<void(const LabResult&)>& progress)
        : plan_(result), result_(result), progress_(progress) {
        for (size_t series = 0; series < plan_.series.size(); ++series) {
            const std::span swept = std::span(plan_.sweptValues)
                                        .last(!plan_.series[series].wasRun()   ? 0
                                              : plan_.series[series].isLevel() ? 1
                                                                               : plan_.sweptValues.size());
            for (const double value : swept) {
                tasks_.push_back({series, value, pointOf(earlier, plan_.series[series].name, value)});
            }
        }
    }

    void work(WorkerClient& worker) {
        for (size_t index = next_++; index < tasks_.size(); index = next_++) {
            Task& task = tasks_[index];
            try {
                if (!task.point) {
                    task.point = runPoint(worker, plan_, *plan_.series[task.series].plan, task.swept);
                }
            } catch (const Failure& failure) {
                task.failure = failure;
            } catch (const InputError& error) {
                task.failure = Failure(Failure::Kind::Refused, error.what());
            }
            const std::scoped_lock lock(mutex_);
            task.isDone = true;
            if (task.failure && !isOnlyMissing(task)) {
                next_ = tasks_.size();
            }
            publish();
        }
    }

private:
    struct Task {
        size_t series = 0;
        double swept = 0;
        std::optional<Point> point;
        std::optional<Failure> failure;
        bool isDone = false;
    };

    static bool isOnlyMissing(const Task& task) { return task.failure->kind() == Failure::Kind::Unavailable; }

    void publish() {
        for (; published_ < tasks_.size() && tasks_[published_].isDone && !result_.failure; ++published_) {
            Task& task = tasks_[published_];
            Series& series = result_.series[task.series];
            if (task.point) {
                add(series, std::move(*task.point));
            } else if (isOnlyMissing(task)) {
                appendOnce(result_.notes, task.failure->what());
            } else {
                result_.failure = task.failure;
            }
        }
    }

    void add(Series& series, Point point) {
        const Rung* rung = result_.sweep->rungAt(point.swept);
        try {
            if (rung && !rung->counterLabel.empty() && !series.points.empty()) {
                point.counter = {counterAt(result_, series, series.points.back(), *rung),
                                 counterAt(result_, series, point, *rung)};
                point.diff = result_.lab->diffAt(*result_.sweep, point.swept);
            }
        } catch (const InputError& error) {
            result_.failure = Failure(Failure::Kind::Refused, error.what());
        }
        series.source = point.large.measured ? Source::Measured : Source::Simulated;
        series.credit = point.large.measuredOn;
        series.points.push_back(std::move(point));
        if (progress_) {
            progress_(result_);
        }
    }

    const LabResult plan_;
    LabResult& result_;
    const std::function<void(const LabResult&)>& progress_;
    std::vector<Task> tasks_;
    std::atomic<size_t> next_ = 0;
    size_t published_ = 0;
    std::mutex mutex_;
};

void sweep(Sweeper sweeper, WorkerClient& first, WorkerOptions options, const cuda::Program& program) {
    const hardware::Device device = first.info().device;
    options.backend = BackendChoice::Sim;
    std::vector<std::jthread> helpers;
    for (int copy = 1; copy < options.copies && !first.info().measures && options.via.empty(); ++copy) {
        helpers.emplace_back([&] {
            try {
                WorkerClient worker(options, device);
                worker.load(program);
                sweeper.work(worker);
            } catch (const Failure&) {
                return;
            } // It has taken no point, and the first worker does them all.
        });
    }
    sweeper.work(first);
}

} // namespace

std::string refusalOf(const Lab& lab, const Settings& settings, const hardware::Device& device) {
    Scope scope(&device.scope());
    lab.parameters.addTo(scope, settings);
    const auto unmet = std::ranges::find_if(
        lab.requirements, [&](const Requirement& requirement) { return !requirement.holds.holds(scope); });
    return unmet == lab.requirements.end() ? "" : oneLine(unmet->why.expand(scope));
}

LabResult planLab(const Lab& lab, const Settings& settings, const hardware::Device& device) {
    if (const std::string why = refusalOf(lab, settings, device); !why.empty()) {
        throw InputError(why);
    }
    Scope scope(&device.scope());
    lab.parameters.addTo(scope, settings);
    const Sweep& sweep = lab.sweepFor(scope);
    LabResult plan{.lab = &lab, .settings = settings, .sweep = &sweep, .title = sweep.title.expand(scope)};
    Scope swept(&scope);
    for (const double value : sweep.over) {
        swept.set(sweep.variable, value);
        if (sweep.where.holds(swept)) {
            plan.sweptValues.push_back(value);
        }
    }
    if (plan.sweptValues.empty()) {
        throw InputError(sweep.where.where, "the sweep has no points on the " + device.name());
    }
    addSeries(plan, device, scope);
    const double ceiling = sweep.chart.ceiling.evaluate(
        PointScope(plan, device, *plan.series.front().plan, plan.sweptValues.front(), PointScope::largeRun).scope());
    plan.ceiling = ceiling > 0 ? ceiling : 0;
    return plan;
}

LabResult runLab(const Lab& lab, const Settings& settings, const hardware::Device& device, const WorkerOptions& options,
                 const std::function<void(const LabResult&)>& progress, const RunChanges& changes) {
    LabResult result{.lab = &lab, .settings = settings, .sweep = &lab.sweeps.front()};
    try {
        WorkerClient worker(options, device);
        const cuda::Program loaded =
            changes.program ? *changes.program : programOf(lab, worker.info().device.capability());
        worker.load(loaded);
        result = planLab(lab, settings, worker.info().device);
        result.backend = worker.info();
        result.sources = loaded.sources;
        result.date = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
        if (changes.earlier) {
            requireSameConditions(*changes.earlier, result);
        }
        for (Series& series : result.series) {
            series.source = series.wasRun() && worker.info().measures ? Source::Measured : series.source;
        }
        if (progress) {
            progress(result);
        }
        sweep({result, changes.earlier, progress}, worker, options, loaded);
        if (!result.failure && !result.firstWrongPoint()) {
            result.sentence = oneLine(result.sweep->sentence.expand(questionsAbout(result)));
        }
        std::erase_if(result.series, [&](const Series& series) { return series.points.empty() && !result.failure; });
    } catch (const Failure& failure) {
        result.failure = failure;
    } catch (const InputError& error) {
        result.failure = Failure(Failure::Kind::Refused, error.what());
    } catch (const sim::Finding& compileError) {
        result.failure = Failure(Failure::Kind::Failed, compileError.what());
    }
    if (changes.earlier && result.pointCount() < changes.earlier->pointCount()) {
        const std::optional<Failure> failure = result.failure;
        result = *changes.earlier;
        result.failure = failure;
    }
    return result;
}

} // namespace atlas::lab
