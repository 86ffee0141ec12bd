#include "gui/lab/chart_data.h"

#include <algorithm>
#include <cmath>

namespace atlas::gui {
namespace {

using Style = Trace::Style;

Trace traceOf(const lab::LabResult& result, const lab::Series& series) {
    const bool hasRungs = !result.sweep->rungs.empty();
    Trace trace{series.name,
                series.source == lab::Source::Published ? Style::Marks
                : series.isLevel()                      ? Style::Level
                : hasRungs                              ? Style::Bars
                                                        : Style::Line,
                series.source};
    // The chart's own label covers only what its back end ran.
    if (!series.wasRun() || !series.credit.empty()) {
        const std::string source = lab::sourceNames.at(static_cast<size_t>(series.source));
        trace.name += contains(lowered(series.name), source) ? "" : " (" + source + ")";
    }
    for (const lab::Point& point : series.points) {
        trace.points.emplace_back(point.x, point.value);
    }
    return trace;
}

std::string labelOf(const lab::LabResult& pinned, const lab::LabResult& shown) {
    Strings parts{pinned.provenance()};
    const Strings theirs = assignmentsOf(shown);
    for (const Parameter& parameter : pinned.lab->parameters.all()) {
        if (const std::string value = parameter.print(pinned.settings.at(parameter.name));
            pinned.lab->id == shown.lab->id && !contains(theirs, parameter.name + "=" + value)) {
            parts.push_back(lowered(parameter.label) + " " + value);
        }
    }
    return (pinned.saved ? " (saved: " : " (pinned: ") + join(parts, ", ") + ")";
}

Trace onRoofline(const lab::LabResult& pinned) {
    Trace trace{pinned.lab->title, Style::Marks, lab::Source::Simulated};
    for (const lab::Series& series : pinned.series) {
        for (const lab::Point& point : series.points) {
            if (const double flops = point.figure("flops"); flops > 0 && point.figure("dram_bytes") > 0) {
                trace.points.emplace_back(flops / point.figure("dram_bytes"), flops / point.figure("time_us") / 1000);
            }
        }
    }
    return trace;
}

std::vector<Trace> pinnedTraces(const lab::LabResult& pinned, const lab::LabResult& shown) {
    std::vector<Trace> traces;
    if (pinned.lab->id != shown.lab->id) {
        traces.push_back(onRoofline(pinned));
    }
    for (const lab::Series& series : pinned.series) {
        if (pinned.lab->id == shown.lab->id && series.wasRun()) {
            traces.push_back(traceOf(pinned, series));
        }
    }
    for (Trace& trace : traces) {
        trace.name += labelOf(pinned, shown);
        trace.isPinned = true;
    }
    return traces;
}

struct Range {
    double least = INFINITY;
    double most = 0;

    void include(double value) {
        least = value > 0 ? std::min(least, value) : least;
        most = std::isfinite(value) ? std::max(most, value) : most;
    }
};

} // namespace

lab::LabResult asPinned(lab::LabResult pinned, const lab::LabResult& shown) {
    std::erase_if(pinned.series, [](const lab::Series& series) { return !series.wasRun(); });
    for (lab::Series& series : pinned.series) {
        series.name += labelOf(pinned, shown);
    }
    return pinned;
}

bool canOverlay(const lab::LabResult& pinned, const lab::LabResult& shown) {
    if (!shown.sweep) {
        return false;
    }
    if (pinned.lab->id != shown.lab->id) {
        return shown.sweep->chart.isRoofline && !onRoofline(pinned).points.empty();
    }
    return pinned.sweep->xLabel == shown.sweep->xLabel && pinned.sweep->chart.unit == shown.sweep->chart.unit &&
           pinned.sweep->rungs.size() == shown.sweep->rungs.size();
}

ChartData::ChartData(const lab::LabResult& result, const std::vector<lab::LabResult>& pinned) {
    for (const lab::Series& series : result.series) {
        traces.push_back(traceOf(result, series));
    }
    for (const lab::LabResult& other : pinned) {
        if (canOverlay(other, result)) {
            std::ranges::move(pinnedTraces(other, result), std::back_inserter(traces));
        }
    }
    Range xs;
    Range ys;
    ys.include(result.ceiling);
    for (size_t index = 0; index < traces.size(); ++index) {
        traces[index].colour = index;
        for (const auto& [at, value] : traces[index].points) {
            xs.include(at);
            ys.include(value);
        }
    }
    const lab::Sweep& sweep = *result.sweep;
    if (sweep.x.text == sweep.variable || xs.most == 0) {
        std::ranges::for_each(result.sweptValues, [&](double value) { xs.include(value); });
    }
    if (!sweep.rungs.empty()) {
        x = {-0.5, static_cast<double>(sweep.rungs.size()) - 0.5, false, result.sweptValues};
    } else if (sweep.logarithmic) {
        const double margin = std::pow(std::max(xs.most / xs.least, 2.0), 0.04);
        x = Axis::over(xs.least / margin, xs.most * margin, 2, sweep.xIsBytes ? 5 : 7);
    } else {
        x = Axis::over(0, xs.most * 1.04, 0, 6);
        x.least = -0.03 * xs.most;
    }
    y = sweep.chart.logarithmic && ys.most > 0
            ? Axis::over(std::pow(10, std::floor(std::log10(ys.least * 0.9))),
                         std::max({ys.most * 2, ys.most * std::pow(ys.most / ys.least, 0.16), ys.least * 10}), 10, 6)
            : Axis::over(0, ys.most > 0 ? ys.most * 1.14 : 114, 0, 5);
}

} // namespace atlas::gui
