#include "cli/launches.h"

#include "lab/advice.h"
#include "lab/worker/protocol.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"

#include <QThread>

namespace atlas::cli {

using lab::protocol::toJson;

sim::Options simulatorOptions(const Arguments& arguments) {
    const auto timeout = parseNumber(arguments.text("--timeout", std::to_string(limits::commandRun.count())));
    if (!timeout || *timeout <= 0 || *timeout > 1e6) {
        throw InputError("--timeout must be a number of seconds above 0");
    }
    return {.sample = arguments.has("--sample"),
            .timing = !arguments.has("--no-timing"),
            .check = !arguments.has("--no-check") && !arguments.has("--sample"),
            .jobs = arguments.number("--jobs", std::min(QThread::idealThreadCount(), limits::jobs), 1, limits::jobs),
            .timeout = std::chrono::duration<double>(*timeout)};
}

QJsonObject documentOf(const lab::LaunchResult& result, const hardware::Device& device) {
    const sim::Outcome& outcome = result.outcome;
    QJsonObject json{{"format", lab::resultFormat},
                     {"source", result.measured ? "measured" : "simulated"},
                     {"device", qt(device.id())},
                     {"kernel", qt(result.kernel)},
                     {"time_us", result.measured || outcome.timing ? QJsonValue(result.microseconds()) : QJsonValue()},
                     {"sampled", outcome.sampled && !result.measured},
                     {"resources", QJsonObject{{"registers", result.registers},
                                               {"registers_source", result.registersAssumed ? "estimated" : "ptxas"},
                                               {"spill_bytes", result.spillBytes},
                                               {"shared_bytes", result.sharedBytes}}},
                     {"occupancy", toJson(outcome.occupancy)},
                     {"counters", toJson(outcome.counters)},
                     {"counters_source", "simulated"},
                     {"lines", toJson(outcome.lines)},
                     {"printed", qt(outcome.printed)},
                     {"advice", jsonArray(lab::adviceOn(result, device.count("sms")),
                                          [](const lab::Advice& advice) {
                                              return QJsonObject{{"text", qt(advice.text)}, {"term", qt(advice.term)}};
                                          })},
                     {"findings", toJson(outcome.findings)}};
    if (outcome.timing) {
        json["simulated"] = toJson(*outcome.timing);
    }
    if (!outcome.steps.empty()) {
        json["steps"] = toJson(outcome.steps);
    }
    if (outcome.sampled) {
        json["sample"] = toJson(outcome.spread);
    }
    if (result.measured) {
        json["spread"] = toJson(*result.measured);
    }
    return json;
}

lab::BuildFlags buildFlags(const Arguments& arguments) {
    return {arguments.all("-I"), arguments.all("-D"), arguments.all("--nvcc"), arguments.has("--debug")};
}

std::string adviceText(const lab::LaunchResult& result, const hardware::Device& device) {
    std::string text;
    for (const lab::Advice& advice : lab::adviceOn(result, device.count("sms"))) {
        text += "- " + advice.text + " (show " + advice.term + ")\n";
    }
    return text;
}

std::string textOf(const sim::Finding& finding) {
    return Problem{finding.where(), (finding.isError() ? "error: " : "warning: ") + finding.kind()}.text() + "\n" +
           finding.message() +
           (finding.repeats > 1 ? " (Seen " + formatNumber(static_cast<double>(finding.repeats)) + " times.)" : "") +
           "\nMore: gpu-atlas show " + finding.term();
}

} // namespace atlas::cli
