#include "lab/worker/protocol.h"

#include "support/number_format.h"
#include "support/qt_json.h"
#include "support/suggestions.h"

#include <QJsonDocument>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>

namespace atlas::lab::protocol {
namespace {

hardware::Occupancy occupancyFrom(const QJsonValue& json) {
    hardware::Occupancy occupancy{json["blocks_per_sm"].toInt(), json["warps_per_sm"].toInt(),
                                  json["occupancy"].toDouble()};
    for (const QJsonValue resource : json["resources"].toArray()) {
        const std::string name = textOf(resource["name"]);
        const int most = occupancy.resources.empty() ? 1024 : INT_MAX; // Each of the first, the warp slots, is drawn.
        occupancy.resources.push_back({name, resource["blocks_allowed"].toInt(INT_MAX), resource["per_block"].toInt(),
                                       std::clamp(resource["capacity"].toInt(), 0, most)});
    }
    return occupancy;
}

const auto accessesOfWarp = std::to_array<std::pair<const char*, std::optional<sim::Access> sim::FirstWarp::*>>(
    {{"load", &sim::FirstWarp::firstGlobalLoad},
     {"global", &sim::FirstWarp::costliestGlobal},
     {"shared", &sim::FirstWarp::costliestShared}});

sim::FirstWarp firstWarpFrom(const QJsonValue& json) {
    sim::FirstWarp warp;
    for (const QJsonValue stretch : json["activity"].toArray()) {
        warp.activity.push_back(
            {static_cast<sim::LaneMask>(stretch[0].toInteger()), static_cast<uint64_t>(stretch[1].toInteger())});
    }
    for (const auto& [name, member] : accessesOfWarp) {
        warp.*member = accessFrom(json[name]);
    }
    return warp;
}

sim::Counters countersFrom(const QJsonValue& json) {
    sim::Counters counters;
    for (const auto& [name, member] : sim::counterNames) {
        counters.*member = json[name].toInteger();
    }
    return counters;
}

} // namespace

sim::Timing timingFrom(const QJsonValue& json) {
    sim::Timing timing{json["time_us"].toDouble(), {}, textOf(json["bottleneck"]), textOf(json["summary"])};
    const QJsonObject activity = json["activity"].toObject();
    for (auto item = activity.begin(); item != activity.end(); ++item) {
        timing.activity[item.key().toStdString()] = item->toDouble();
    }
    for (const QJsonValue line : json["waits"].toArray()) {
        timing.waitsByLine[{textOf(line["file"]), line["line"].toInt()}] = line["share"].toDouble();
    }
    return timing;
}

QJsonObject toJson(const hardware::Occupancy& occupancy) {
    const auto resourceToJson = [](const hardware::Resource& resource) {
        return QJsonObject{
            {"name", qt(resource.name)},
            {"blocks_allowed", resource.blocksAllowed == INT_MAX ? QJsonValue() : resource.blocksAllowed},
            {"per_block", resource.perBlock},
            {"capacity", resource.capacity}};
    };
    return {{"blocks_per_sm", occupancy.blocks},
            {"warps_per_sm", occupancy.warps},
            {"occupancy", occupancy.fraction},
            {"limiters", jsonArray(occupancy.limiters())},
            {"resources", jsonArray(occupancy.resources, resourceToJson)}};
}

QJsonObject toJson(const sim::Counters& counters) {
    QJsonObject json;
    for (const auto& [name, member] : sim::counterNames) {
        json[name] = static_cast<qint64>(counters.*member);
    }
    return json;
}

QJsonObject toJson(const sim::Timing& timing) {
    QJsonObject activity;
    for (const auto& [name, value] : timing.activity) {
        activity[qt(name)] = value;
    }
    return {{"time_us", timing.microseconds},
            {"bottleneck", qt(timing.bottleneck)},
            {"summary", qt(timing.summary)},
            {"activity", activity},
            {"waits", jsonArray(timing.waitsByLine, [](const auto& line) {
                 return QJsonObject{
                     {"file", qt(line.first.first)}, {"line", line.first.second}, {"share", line.second}};
             })}};
}

QJsonObject toJson(const sim::FirstWarp& warp) {
    const auto stretchToJson = [](const sim::FirstWarp::Stretch& stretch) {
        return QJsonValue(QJsonArray{qint64{stretch.lanes}, static_cast<qint64>(stretch.instructions)});
    };
    QJsonObject json{{"activity", jsonArray(warp.activity, stretchToJson)}};
    for (const auto& [name, member] : accessesOfWarp) {
        if (const auto& access = warp.*member) {
            json[name] = toJson(*access);
        }
    }
    return json;
}

QJsonObject toJson(const sim::SampleSpread& spread) {
    return {{"blocks", static_cast<qint64>(spread.blocks)},
            {"min_instructions", spread.least},
            {"mean_instructions", spread.mean},
            {"max_instructions", spread.most}};
}

QJsonArray toJson(const std::vector<sim::Event>& events) {
    return jsonArray(events, [](const sim::Event& event) {
        return QJsonObject{{"kind", sim::Event::kindNames.at(static_cast<size_t>(event.kind))},
                           {"stream", event.stream},
                           {"start_us", event.start},
                           {"end_us", event.end},
                           {"label", qt(event.label)}};
    });
}

std::vector<sim::Finding> findingsFrom(const QJsonValue& json) {
    std::vector<sim::Finding> findings;
    for (const QJsonValue finding : json.toArray()) {
        const Location where{textOf(finding["file"]), finding["line"].toInt()};
        findings
            .emplace_back(textOf(finding["kind"]), where, textOf(finding["message"]), finding["severity"] == "error")
            .repeats = finding["repeats"].toInteger();
        findings.back().warp = placeFrom(finding["warp"]);
    }
    return findings;
}

QJsonArray toJson(const sim::CountersByLine& lines) {
    return jsonArray(lines, [](const auto& line) {
        return QJsonObject{
            {"file", qt(line.first.first)}, {"line", line.first.second}, {"counters", toJson(line.second)}};
    });
}

QJsonArray toJson(const std::vector<sim::Finding>& findings) {
    return jsonArray(findings, [](const sim::Finding& finding) {
        return QJsonObject{{"kind", qt(finding.kind())},
                           {"severity", finding.isError() ? "error" : "warning"},
                           {"file", qt(finding.where().file)},
                           {"line", finding.where().line},
                           {"message", qt(finding.message())},
                           {"term", qt(finding.term())},
                           {"repeats", static_cast<qint64>(finding.repeats)},
                           {"warp", finding.warp ? QJsonValue(toJson(*finding.warp)) : QJsonValue()}};
    });
}

QJsonObject toJson(const cuda::Measurement& measurement) {
    return {{"median_us", measurement.median},
            {"min_us", measurement.least},
            {"max_us", measurement.most},
            {"samples", measurement.samples}};
}

QJsonObject toJson(const LaunchResult& result) {
    const sim::Outcome& outcome = result.outcome;
    QJsonObject json{{"registers", result.registers},
                     {"occupancy", toJson(outcome.occupancy)},
                     {"counters", toJson(outcome.counters)},
                     {"sampled", outcome.sampled},
                     {"first_warp", toJson(outcome.firstWarp)},
                     {"sample", toJson(outcome.spread)},
                     {"spill_bytes", result.spillBytes},
                     {"no_stack", result.hasNoStack},
                     {"events", toJson(result.events)},
                     {"launches", result.launches},
                     {"measured_on", qt(result.measuredOn)},
                     {"output", toBase64(result.output)},
                     {"kernel", qt(result.kernel)},
                     {"registers_assumed", result.registersAssumed},
                     {"shared_bytes", result.sharedBytes},
                     {"lines", toJson(outcome.lines)},
                     {"findings", toJson(outcome.findings)},
                     {"finished", outcome.finished},
                     {"printed", qt(outcome.printed)}};
    if (outcome.timing) {
        json["simulated"] = toJson(*outcome.timing);
    }
    if (!outcome.steps.empty()) {
        json["steps"] = toJson(outcome.steps);
    }
    if (result.measured) {
        json["measured"] = toJson(*result.measured);
    }
    return json;
}

LaunchResult resultFrom(const QJsonObject& json) {
    LaunchResult result{.registers = json["registers"].toInt(),
                        .output = fromBase64(json["output"]),
                        .kernel = textOf(json["kernel"]),
                        .registersAssumed = json["registers_assumed"].toBool(),
                        .sharedBytes = json["shared_bytes"].toInt(),
                        .spillBytes = json["spill_bytes"].toInt(),
                        .hasNoStack = json["no_stack"].toBool(),
                        .launches = json["launches"].toInt(1),
                        .measuredOn = textOf(json["measured_on"])};
    const QJsonValue sample = json["sample"];
    result.outcome = {.occupancy = occupancyFrom(json["occupancy"]),
                      .counters = countersFrom(json["counters"]),
                      .sampled = json["sampled"].toBool(),
                      .spread = {static_cast<uint64_t>(sample["blocks"].toInteger()),
                                 sample["min_instructions"].toDouble(), sample["mean_instructions"].toDouble(),
                                 sample["max_instructions"].toDouble()},
                      .firstWarp = firstWarpFrom(json["first_warp"]),
                      .findings = findingsFrom(json["findings"]),
                      .finished = json["finished"].toBool(),
                      .printed = textOf(json["printed"]),
                      .steps = stepsFrom(json["steps"])};
    for (const QJsonValue line : json["lines"].toArray()) {
        result.outcome.lines[{textOf(line["file"]), line["line"].toInt()}] = countersFrom(line["counters"]);
    }
    for (const QJsonValue event : json["events"].toArray()) {
        const auto& names = sim::Event::kindNames;
        const auto kind = static_cast<sim::Event::Kind>(
            std::find(names.begin(), names.end() - 1, textOf(event["kind"])) - names.begin());
        result.events.push_back({kind, event["stream"].toInt(), event["start_us"].toDouble(),
                                 event["end_us"].toDouble(), textOf(event["label"])});
    }
    if (json.contains("simulated")) {
        result.outcome.timing = timingFrom(json["simulated"]);
    }
    if (const QJsonValue measured = json["measured"]; measured.isObject()) {
        result.measured = {measured["median_us"].toDouble(), measured["min_us"].toDouble(),
                           measured["max_us"].toDouble(), measured["samples"].toInt()};
    }
    return result;
}

} // namespace atlas::lab::protocol
