#include "lab/lab_result.h"

#include "lab/worker/protocol.h"
#include "support/number_format.h"
#include "support/qt_json.h"

#include <algorithm>

namespace atlas::lab {
namespace {

QJsonValue settingToJson(const Parameter& parameter, double value) {
    const std::string text = parameter.print(value);
    const auto number = parseNumber(text);
    return number ? QJsonValue(*number) : qt(text);
}

QJsonObject pointToJson(const LabResult& result, const Point& point) {
    const sim::Outcome& outcome = point.large.outcome;
    QJsonObject json{{"x", point.x},
                     {"value", point.value},
                     {"time_us", point.large.microseconds()},
                     {"verified", point.verified()},
                     {"sampled", outcome.sampled && !point.large.measured},
                     {"kernel", qt(point.kernel)},
                     {"registers", point.large.registers},
                     {"occupancy", protocol::toJson(outcome.occupancy)},
                     {"counters", protocol::toJson(outcome.counters)},
                     {"counters_source", "simulated"},
                     {"error", point.figure("error")},
                     {"caption", qt(point.caption)}};
    if (!point.command.empty()) {
        json["command"] = jsonArray(point.command);
    }
    if (outcome.timing) {
        json["simulated"] = protocol::toJson(*outcome.timing);
    }
    if (!point.large.events.empty()) {
        json["timeline"] = protocol::toJson(point.large.events);
    }
    if (const Rung* rung = result.sweep->rungAt(point.swept)) {
        json["name"] = qt(rung->name);
        if (point.counter) {
            json["change"] = QJsonObject{{"counter", qt(rung->counterLabel)},
                                         {"before", point.counter->first},
                                         {"after", point.counter->second},
                                         {"diff", qt(point.diff)}};
        }
    }
    if (point.large.measured) {
        json["spread"] = protocol::toJson(*point.large.measured);
    }
    if (!point.verified()) {
        json["mismatch"] = qt(point.mismatch);
    }
    return json;
}

QJsonObject seriesToJson(const LabResult& result, const Series& series) {
    const auto convert = [&](const Point& point) {
        return series.wasRun() ? pointToJson(result, point) : QJsonObject{{"x", point.x}, {"value", point.value}};
    };
    QJsonObject json{{"name", qt(series.name)},
                     {"source", sourceNames.at(static_cast<size_t>(series.source))},
                     {"points", jsonArray(series.points, convert)}};
    if (!series.credit.empty()) {
        json[series.wasRun() ? "measured_on" : "credit"] = qt(series.credit);
    }
    return json;
}

std::string csvText(const std::string& text) {
    // A spreadsheet would run a cell that begins like a formula.
    const std::string start(trimmed(text).substr(0, 1));
    const std::string inert = !start.empty() && contains("=+-@", start) ? "'" + text : text;
    return inert.find_first_of(",;\t\"\n\r") == std::string::npos ? inert : '"' + replaced(inert, "\"", "\"\"") + '"';
}

} // namespace

double Point::figure(const std::string& name) const {
    return figures.contains(name) ? std::get<double>(figures.at(name)) : unknownFigure;
}

size_t LabResult::pointCount() const {
    size_t count = 0;
    for (const Series& one : series) {
        count += one.wasRun() ? one.points.size() : 0;
    }
    return count;
}

size_t LabResult::plannedCount() const {
    size_t count = 0;
    for (const Series& one : series) {
        count += !one.wasRun() ? 0 : one.isLevel() ? 1 : sweptValues.size();
    }
    return count;
}

std::string LabResult::changeAt(const Point& point) const {
    return point.counter ? sweep->rungAt(point.swept)->counterLabel + ": " + formatNumber(point.counter->first) +
                               " → " + formatNumber(point.counter->second)
                         : "";
}

const Point* LabResult::firstWrongPoint() const {
    for (const Series& one : series) {
        for (const Point& point : one.points) {
            if (!point.verified()) {
                return &point;
            }
        }
    }
    return nullptr;
}

std::string LabResult::provenance() const {
    return backend ? backend->provenance() : "";
}

Strings creditsOf(const LabResult& result) {
    Strings credits;
    for (const Series& series : result.series) {
        if (!series.credit.empty()) {
            appendOnce(credits, (series.wasRun() ? "Measured on the " : "Published by ") + series.credit + ".");
        }
    }
    return credits;
}

Strings assignmentsOf(const LabResult& result) {
    Strings assignments;
    for (const Parameter& parameter : result.lab->parameters.all()) {
        assignments.push_back(parameter.name + "=" + parameter.print(result.settings.at(parameter.name)));
    }
    return assignments;
}

QJsonObject toJson(const Parameter& parameter) {
    QJsonObject json{{"name", qt(parameter.name)},
                     {"label", qt(parameter.label)},
                     {"default", settingToJson(parameter, parameter.initial)}};
    if (parameter.choices.empty()) {
        json["min"] = parameter.least;
        json["max"] = parameter.most;
    } else {
        json["choices"] = jsonArray(
            parameter.choices, [&](const Parameter::Choice& choice) { return settingToJson(parameter, choice.value); });
    }
    return json;
}

QJsonObject toJson(const Parameters& parameters, const Settings& settings) {
    QJsonObject json;
    for (const Parameter& parameter : parameters.all()) {
        json[qt(parameter.name)] = settingToJson(parameter, settings.at(parameter.name));
    }
    return json;
}

QJsonObject toJson(const LabResult& result) {
    const Lab& lab = *result.lab;
    const BackendInfo& backend = result.backend.value();
    const Chart& chart = result.sweep->chart;
    QJsonObject json{
        {"format", resultFormat},
        {"lab", qt(lab.id)},
        {"title", qt(result.title)},
        {"source", backend.source()},
        {"device", qt(backend.device.id())},
        {"device_name", qt(backend.device.name())},
        {"parameters", toJson(lab.parameters, result.settings)},
        {"x_label", qt(result.sweep->xLabel)},
        {"y_label", qt(chart.label)},
        {"y_unit", qt(chart.unit)},
        {"series", jsonArray(result.series, [&](const Series& series) { return seriesToJson(result, series); })},
        {"notes", jsonArray(result.notes)},
        {"sentence", qt(result.sentence)},
        {"complete", !result.failure}};
    if (result.ceiling > 0) {
        json["ceiling"] =
            QJsonObject{{"name", qt(chart.ceilingLabel)}, {"source", "published"}, {"value", result.ceiling}};
    }
    if (result.failure) {
        json["error"] = protocol::toJson(*result.failure);
    }
    return json;
}

std::vector<Strings> toRows(const LabResult& result) {
    std::vector<Strings> rows{{"series", "x", "value", "unit", "time_us", "verified", "source", "device", "name"}};
    for (const Series& series : result.series) {
        for (const Point& point : series.points) {
            const Rung* rung = result.sweep->rungAt(series.wasRun() ? point.swept : point.x);
            rows.push_back({series.name, formatPlain(point.x), formatPlain(point.value), result.sweep->chart.unit,
                            series.wasRun() ? formatPlain(point.large.microseconds()) : "",
                            !series.wasRun()   ? ""
                            : point.verified() ? "true"
                                               : "false",
                            sourceNames.at(static_cast<size_t>(series.source)),
                            series.wasRun() && !series.credit.empty() ? series.credit : result.backend->device.id(),
                            rung ? rung->name : ""});
        }
    }
    return rows;
}

std::string toCsv(const LabResult& result) {
    std::string csv;
    for (Strings row : toRows(result)) {
        for (std::string& cell : row) {
            cell = parseNumber(cell) ? cell : csvText(cell);
        }
        csv += join(row, ",") + "\n";
    }
    return csv;
}

std::string shellCommand(const Strings& arguments) {
    std::string line = "gpu-atlas";
    for (const std::string& word : arguments) {
        const bool isPlain = !word.empty() && std::ranges::all_of(word, [](char c) {
            return isIdentifierCharacter(c) || contains("-+./:,=", {&c, 1});
        });
        line += " " + (isPlain ? word : "'" + replaced(word, "'", "'\\''") + "'");
    }
    return line;
}

} // namespace atlas::lab
