#include "lab/saved_run.h"

#include "lab/json_field.h"
#include "lab/worker/protocol.h"
#include "support/number_format.h"

#include <QByteArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QJsonParseError>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace atlas::lab {
namespace {

Source sourceFrom(const JsonField& field) {
    return static_cast<Source>(field.oneOf({sourceNames.begin(), sourceNames.end()}));
}

/// A point has its launch's fields under the names of the worker's protocol, but for a few.
LaunchResult launchFrom(const JsonField& json, Source source) {
    QJsonObject fields = json.raw().toObject();
    fields["events"] = json["timeline"].raw();
    fields["measured"] = json["spread"].raw();
    LaunchResult launch = protocol::resultFrom(fields);
    launch.launches = json["picture"]["figures"]["launches"].raw().toInt(1);
    const double time = json["time_us"].number(0);
    if (source == Source::Measured) {
        launch.measured = launch.measured.value_or(cuda::Measurement{time, time, time, 1});
    } else {
        launch.outcome.timing = launch.outcome.timing.value_or(sim::Timing{time});
    }
    json["spread"].require(source == Source::Measured || !launch.measured, "left out of a simulated point");
    return launch;
}

void readPicture(const JsonField& json, Point& point) {
    point.picture = json.isAbsent() ? Picture::Stalls : static_cast<Picture>(json["kind"].oneOf(pictureNames));
    point.pictureTitle = json["title"].text("the model’s account");
    point.swept = json["swept"].number(point.x);
    point.firstWarp = protocol::resultFrom({{"first_warp", json["first_warp"].raw()}}).outcome.firstWarp;
    for (const std::string& name : json["figures"].keys()) {
        point.figures[name] = json["figures"][name].number();
    }
    for (const JsonField& bar : json["bars"].items()) {
        point.bars.push_back({bar["label"].text(), bar["value"].number(), bar["text"].text()});
    }
}

Point pointFrom(const JsonField& json, const Series& series, Sweep& sweep) {
    Point point{json["x"].number(), json["value"].number()};
    json["x"].require(!std::isnan(point.x), "a number");
    if (!series.wasRun()) {
        return point;
    }
    point.kernel = json["kernel"].text("");
    point.mismatch = json["verified"].flag(true) ? "" : json["mismatch"].text("it did not match the reference");
    point.caption = json["caption"].text("");
    point.large = launchFrom(json, series.source);
    point.large.measuredOn = series.credit;
    if (point.large.outcome.timing) {
        point.figures.insert(point.large.outcome.timing->activity.begin(), point.large.outcome.timing->activity.end());
    }
    readPicture(json["picture"], point);
    for (const JsonField& word : json["command"].items()) {
        // The reader may copy it into a shell.
        word.require(point.command.empty() ? word.text() == "launch"
                                           : !word.text().starts_with("--via") && !word.text().starts_with("--dump"),
                     "part of a plain launch");
        point.command.push_back(word.text());
    }
    if (const JsonField change = json["change"]; !change.isAbsent() && sweep.rungAt(point.swept)) {
        sweep.rungs[static_cast<size_t>(point.swept)].counterLabel = change["counter"].text();
        point.counter = {change["before"].number(), change["after"].number()};
        point.diff = change["diff"].text();
    }
    return point;
}

Sweep sweepFrom(const JsonField& json) {
    const JsonField chart = json["chart"];
    Sweep sweep{.variable = "x",
                .x = {chart["x_is_swept"].flag() ? "x" : ""},
                .xLabel = json["x_label"].text(),
                .logarithmic = chart["x_logarithmic"].flag(),
                .xIsBytes = chart["x_bytes"].flag(),
                .chart = {.label = json["y_label"].text(),
                          .unit = json["y_unit"].text(),
                          .logarithmic = chart["y_logarithmic"].flag(),
                          .isRoofline = chart["roofline"].flag(),
                          .ceilingLabel = json["ceiling"]["name"].text("")}};
    for (const JsonField& rung : chart["rungs"].items()) {
        sweep.rungs.push_back({rung.text()});
    }
    for (const JsonField& value : chart["swept"].items()) {
        sweep.over.push_back(value.number());
    }
    return sweep;
}

/// Each has the one choice that was made.
Parameters parametersFrom(const JsonField& json) {
    std::vector<Parameter> all;
    for (const std::string& name : json["parameters"].keys()) {
        const JsonField value = json["parameters"][name];
        all.push_back({.name = name,
                       .label = json["chart"]["parameter_labels"][name].text(name),
                       .choices = {{value.raw().isDouble() ? formatPlain(value.number()) : value.text()}},
                       .when = {"1"}});
    }
    return Parameters(all);
}

BackendInfo backendFrom(const JsonField& json, const hardware::DeviceTable& table) {
    const std::string id = json["device"].text();
    const bool measures = json["source"].oneOf({"simulated", "measured"}) == 1;
    // A file from before runs kept their device has only its id, which must not be taken for a path.
    const auto known = std::ranges::find(table.devices(), id, &hardware::Device::id);
    Figures figures = !json["device_figures"].isAbsent()
                          ? protocol::figuresFrom(json["device_figures"].raw().toObject())
                      : known != table.devices().end() ? known->figures()
                                                       : table.devices().front().figures();
    if (json["device_figures"].isAbsent() && known == table.devices().end()) {
        figures["gpu"] = json["device_name"].text(id);
    }
    return {.device = table.describe(id, figures),
            .measures = measures,
            .driverVersion = json["driver_version"].raw().toInt()};
}

void readSeries(const JsonField& json, Lab& lab, LabResult& result) {
    const std::vector<JsonField> all = json["series"].items();
    json["series"].require(!all.empty(), "a list of one or more series");
    lab.series.reserve(all.size());
    for (const JsonField& one : all) {
        Series series{one["name"].text(), sourceFrom(one["source"]),
                      &lab.series.emplace_back(SeriesPlan{.isLevel = one["level"].flag()})};
        series.credit = one[series.wasRun() ? "measured_on" : "credit"].text("");
        one["source"].require(!series.wasRun() || !series.credit.empty() ||
                                  (series.source == Source::Measured) == result.backend->measures,
                              std::string(result.backend->source()) + ", as the run is");
        one["points"].require(!one["points"].isAbsent(), "a list");
        for (const JsonField& point : one["points"].items()) {
            series.points.push_back(pointFrom(point, series, lab.sweeps.front()));
        }
        result.series.push_back(std::move(series));
    }
}

LabResult resultFrom(const JsonField& json, const hardware::DeviceTable& table) {
    const auto lab = std::make_shared<Lab>(Lab{.id = json["lab"].text(),
                                               .title = json["chart"]["lab_title"].text(json["lab"].text()),
                                               .parameters = parametersFrom(json),
                                               .sweeps = {sweepFrom(json)}});
    LabResult result{.lab = lab.get(),
                     .settings = lab->parameters.settings(),
                     .sweep = lab->sweeps.data(),
                     .backend = backendFrom(json, table),
                     .title = json["title"].text(lab->title),
                     .ceiling = json["ceiling"]["value"].number(0),
                     .sweptValues = lab->sweeps.front().over,
                     .sentence = json["sentence"].text(""),
                     .date = json["date"].text(""),
                     .saved = lab};
    readSeries(json, *lab, result);
    for (const Point& point : result.series.front().points) {
        if (lab->sweeps.front().over.empty()) {
            result.sweptValues.push_back(point.x);
        }
    }
    for (const JsonField& note : json["notes"].items()) {
        result.notes.push_back(note.text());
    }
    for (const std::string& name : json["kernel_sources"].keys()) {
        result.sources[name] = json["kernel_sources"][name].text();
    }
    if (!json["error"].isAbsent()) {
        result.failure = protocol::failureFrom(json["error"].raw().toObject());
    }
    return result;
}

} // namespace

LabResult parseRun(const std::string& text, const std::string& fileName, const hardware::DeviceTable& table) {
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(text), &error);
    const auto lineAt = [&](size_t offset) { return Location{fileName, countLineBreaks(text.substr(0, offset)) + 1}; };
    if (error.error != QJsonParseError::NoError && !trimmed(text).empty() && !trimmed(text).starts_with('{') &&
        !lowered(fileName).ends_with(".json")) {
        throw InputError({fileName}, "is no .cu or .ptx file, saved run or playlist");
    }
    if (error.error != QJsonParseError::NoError) {
        throw InputError(lineAt(error.offset),
                         "this saved run is cut short or damaged: " + error.errorString().toStdString());
    }
    const JsonField json(document.object(), "");
    try {
        const double format = json["format"].number();
        if (format > resultFormat) {
            throw InputError("it has format " + formatPlain(format) +
                             ", from a newer version of GPU Atlas; this one reads up to " +
                             std::to_string(resultFormat));
        }
        if (json["lab"].isAbsent() && !(json["launches"].isAbsent() && json["kernel"].isAbsent())) {
            throw InputError("it is from `launch` or `run`, and only `lab --save` saves a run");
        }
        json["format"].require(format == resultFormat, std::to_string(resultFormat));
        return resultFrom(json, table);
    } catch (const InputError& refusal) {
        const auto* ofField = dynamic_cast<const JsonFieldError*>(&refusal);
        throw InputError({fileName, ofField ? ofField->lineIn(text) : 1},
                         "this cannot be read as a saved run: " + refusal.problem().message);
    }
}

LabResult readRun(const Path& file, const hardware::DeviceTable& table) {
    return parseRun(decodeText(readBytes(file, limits::savedRunBytes)), file.string(), table);
}

} // namespace atlas::lab
