#include "lab/worker/protocol.h"

#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"
#include "support/suggestions.h"

#include <QJsonDocument>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace atlas::lab::protocol {
namespace {

uint64_t wholeNumber(const QJsonValue& value, const std::string& name, uint64_t most) {
    const double number = value.toDouble(-1);
    if (number < 0 || number > static_cast<double>(most) || number != std::floor(number)) {
        throw InputError("'" + name + "' must be a whole number from 0 to " + formatNumber(static_cast<double>(most)));
    }
    return static_cast<uint64_t>(number);
}

QJsonArray shapeToJson(const sim::Dim3& shape) {
    return {qint64{shape.x}, qint64{shape.y}, qint64{shape.z}};
}

sim::Dim3 shapeFrom(const QJsonValue& json, const std::string& name) {
    const auto axis = [&](int index) -> uint32_t {
        return index > 0 && json[index].isUndefined() ? 1 : wholeNumber(json[index], name, UINT32_MAX);
    };
    return {axis(0), axis(1), axis(2)};
}

QJsonObject argumentToJson(const Argument& argument) {
    if (!argument.count) {
        // A JSON number holds neither every 64-bit integer nor an infinity.
        const sim::Bytes bytes = argument.passed(0);
        return {{"type", argument.type->name},
                {"bits", toBase64({reinterpret_cast<const char*>(bytes.data()), bytes.size()})}};
    }
    return {{"type", argument.type->name},       {"count", static_cast<qint64>(*argument.count)},
            {"fill", qt(nameOf(argument.fill))}, {"file", qt(argument.file)},
            {"dump", qt(argument.dumpTo)},       {"contents", toBase64(argument.contents)}};
}

Argument argumentFrom(const QJsonValue& json) {
    Argument argument{&ElementType::named(textOf(json["type"])), json["value"].toDouble()};
    if (!json["count"].isUndefined()) {
        argument.count = wholeNumber(json["count"], "count", limits::bufferElements);
        argument.fill = fillNamed(textOf(json["fill"]));
        argument.file = textOf(json["file"]);
        argument.dumpTo = textOf(json["dump"]);
        argument.contents = fromBase64(json["contents"]);
    } else if (const std::string bits = fromBase64(json["bits"]); bits.size() == argument.type->bytes) {
        std::memcpy(&argument.whole.emplace(), bits.data(), bits.size());
    }
    return argument;
}

std::optional<size_t> outputFrom(const QJsonObject& json, const std::vector<Argument>& buffers) {
    if (!json.contains("output")) {
        return std::nullopt;
    }
    const size_t output = wholeNumber(json["output"], "output", UINT16_MAX);
    if (output >= buffers.size() || !buffers[output].count ||
        buffers[output].bufferBytes() > limits::messageBytes / 2) {
        throw InputError("'output' must be the position of a buffer of at most 64 MiB");
    }
    return output;
}

QJsonObject stepToJson(const Step& step) {
    const auto operandToJson = [](const Step::Operand& operand) {
        return operand.buffer ? QJsonObject{{"buffer", static_cast<qint64>(*operand.buffer)},
                                            {"offset", static_cast<qint64>(operand.offset)}}
                              : argumentToJson(operand.scalar);
    };
    return {{"kind", Step::kindNames.at(static_cast<size_t>(step.kind))},
            {"name", qt(step.name)},
            {"label", qt(step.label)},
            {"stream", step.stream},
            {"grid", shapeToJson(step.grid)},
            {"block", shapeToJson(step.block)},
            {"shared_bytes", qint64{step.sharedBytes}},
            {"bytes", static_cast<qint64>(step.bytes)},
            {"arguments", jsonArray(step.operands, operandToJson)}};
}

Step stepFrom(const QJsonValue& json) {
    const auto number = [](const QJsonValue& object, const char* name, uint64_t most) {
        return object[name].isUndefined() ? 0 : wholeNumber(object[name], name, most);
    };
    constexpr uint64_t mostBytes = 8 * limits::bufferElements;
    Step step{oneOf<Step::Kind>("kind of step", textOf(json["kind"]), Step::kindNames), textOf(json["name"]),
              textOf(json["label"]), static_cast<int>(number(json, "stream", limits::streams - 1))};
    if (step.kind == Step::Kind::Launch) {
        step.grid = shapeFrom(json["grid"], "grid");
        step.block = shapeFrom(json["block"], "block");
    }
    step.sharedBytes = number(json, "shared_bytes", INT32_MAX);
    step.bytes = number(json, "bytes", mostBytes);
    for (const QJsonValue operand : json["arguments"].toArray()) {
        step.operands.push_back(operand["buffer"].isUndefined() ? Step::Operand{.scalar = argumentFrom(operand)}
                                                                : Step::Operand{number(operand, "buffer", UINT16_MAX),
                                                                                number(operand, "offset", mostBytes)});
    }
    return step;
}

} // namespace

QJsonObject toJson(const SequenceRequest& request) {
    QJsonArray buffers;
    for (size_t index = 0; index < request.buffers.size(); ++index) {
        QJsonObject buffer = argumentToJson(request.buffers[index]);
        buffer["place"] = placeNames.at(static_cast<size_t>(request.places[index]));
        buffers.append(buffer);
    }
    QJsonObject json{{"buffers", buffers},
                     {"steps", jsonArray(request.steps, stepToJson)},
                     {"graph", request.inGraph},
                     {"cold", request.cold},
                     {"watch", request.watch ? QJsonValue(toJson(*request.watch)) : QJsonValue()},
                     {"check", request.check}};
    if (request.output) {
        json["output"] = static_cast<qint64>(*request.output);
    }
    return json;
}

SequenceRequest sequenceFrom(const QJsonObject& json) {
    SequenceRequest request{.inGraph = json["graph"].toBool(),
                            .cold = json["cold"].toBool(),
                            .watch = placeFrom(json["watch"]),
                            .check = json["check"].toBool()};
    for (const QJsonValue buffer : json["buffers"].toArray()) {
        request.buffers.push_back(argumentFrom(buffer));
        request.places.push_back(oneOf<Place>("place", textOf(buffer["place"]), placeNames));
    }
    for (const QJsonValue step : json["steps"].toArray()) {
        request.steps.push_back(stepFrom(step));
    }
    request.output = outputFrom(json, request.buffers);
    request.validate();
    return request;
}

QJsonObject toJson(const sim::Options& options) {
    return {{"sample", options.sample},
            {"timing", options.timing},
            {"check", options.check},
            {"jobs", options.jobs},
            {"callers", options.locatesCallers},
            {"timeout_s", options.timeout.count()},
            {"watch", options.watch ? QJsonValue(toJson(*options.watch)) : QJsonValue()}};
}

sim::Options optionsFrom(const QJsonValue& json) {
    return {.sample = json["sample"].toBool(),
            .timing = json["timing"].toBool(true),
            .check = json["check"].toBool(true),
            .jobs = std::clamp(json["jobs"].toInt(), 1, limits::jobs),
            .timeout = std::chrono::duration<double>(json["timeout_s"].toDouble(limits::commandRun.count())),
            .locatesCallers = json["callers"].toBool(),
            .watch = placeFrom(json["watch"])};
}

QJsonObject toJson(const LaunchRequest& request) {
    QJsonObject json{{"kernel", qt(request.kernel)},
                     {"grid", shapeToJson(request.grid)},
                     {"block", shapeToJson(request.block)},
                     {"shared_bytes", qint64{request.sharedBytes}},
                     {"arguments", jsonArray(request.arguments, argumentToJson)},
                     {"cold", request.cold}};
    if (request.carveoutPercent) {
        json["carveout"] = *request.carveoutPercent;
    }
    if (const auto& options = request.options) {
        json["options"] = toJson(*options);
    }
    if (request.output) {
        json["output"] = static_cast<qint64>(*request.output);
    }
    return json;
}

LaunchRequest requestFrom(const QJsonObject& json) {
    LaunchRequest request{textOf(json["kernel"]), shapeFrom(json["grid"], "grid"), shapeFrom(json["block"], "block")};
    request.sharedBytes =
        json.contains("shared_bytes") ? wholeNumber(json["shared_bytes"], "shared_bytes", INT32_MAX) : 0;
    request.cold = json["cold"].toBool();
    for (const QJsonValue argument : json["arguments"].toArray()) {
        request.arguments.push_back(argumentFrom(argument));
    }
    if (json.contains("carveout")) {
        request.carveoutPercent = wholeNumber(json["carveout"], "carveout", 100);
    }
    if (const QJsonValue options = json["options"]; options.isObject()) {
        request.options = optionsFrom(options);
    }
    request.output = outputFrom(json, request.arguments);
    return request;
}

} // namespace atlas::lab::protocol
