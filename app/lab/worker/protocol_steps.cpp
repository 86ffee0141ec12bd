// The parts of messages that follow one warp.
#include "lab/worker/protocol.h"

#include "support/qt_json.h"

#include <algorithm>
#include <cstring>

namespace atlas::lab::protocol {
namespace {

using Step = sim::WarpSteps::Step;

QJsonObject toJson(const Step& step, Strings& files) {
    appendOnce(files, step.where.file);
    QJsonObject json{{"file", std::ranges::find(files, step.where.file) - files.begin() + qint64{0}},
                     {"line", step.where.line},
                     {"ptx_line", step.ptxLine},
                     {"pipe", static_cast<int>(step.pipe)},
                     {"lanes", qint64{step.lanes}},
                     {"warps", qt(step.warps)},
                     {"finding", step.hasFinding}};
    json["writes"] = jsonArray(step.writes, [](const sim::WarpSteps::Write& write) {
        return QJsonValue(QJsonArray{
            qint64{write.number}, toBase64({reinterpret_cast<const char*>(write.values.data()), sizeof write.values})});
    });
    json["shared"] = jsonArray(step.sharedWords, [](const auto& word) {
        return QJsonValue(QJsonArray{qint64{word.first}, qint64{word.second}});
    });
    if (step.faultyLane) {
        json["faulty_lane"] = *step.faultyLane;
    }
    if (step.access) {
        json["access"] = protocol::toJson(*step.access);
    }
    return json;
}

Step stepFrom(const QJsonValue& json, const QJsonArray& files, size_t registers) {
    Step step{.where = {textOf(files.at(json["file"].toInt())), json["line"].toInt()},
              .ptxLine = json["ptx_line"].toInt(),
              .pipe = static_cast<sim::Pipe>(json["pipe"].toInteger() & (sim::pipeCount - 1)),
              .lanes = static_cast<sim::LaneMask>(json["lanes"].toInteger()),
              .warps = textOf(json["warps"]),
              .access = accessFrom(json["access"]),
              .hasFinding = json["finding"].toBool()};
    if (json["faulty_lane"].isDouble()) {
        step.faultyLane = std::clamp(json["faulty_lane"].toInt(), 0, sim::warpSize - 1);
    }
    for (const QJsonValue write : json["writes"].toArray()) {
        sim::WarpSteps::Write read{static_cast<uint32_t>(write[0].toInteger())};
        if (const std::string bytes = fromBase64(write[1]);
            bytes.size() == sizeof read.values && read.number < registers) {
            std::memcpy(read.values.data(), bytes.data(), bytes.size());
            step.writes.push_back(read);
        }
    }
    for (const QJsonValue word : json["shared"].toArray()) {
        step.sharedWords.emplace_back(word[0].toInteger(), word[1].toInteger());
    }
    return step;
}

} // namespace

QJsonObject toJson(const sim::Access& access) {
    return {{"lanes", qint64{access.lanes}},
            {"bytes", qint64{access.bytes}},
            {"stores", access.kind != sim::Access::Kind::Load},
            {"atomic", access.kind == sim::Access::Kind::Atomic},
            {"is_shared", access.space == ptx::Space::Shared},
            {"addresses", jsonArray(access.addresses, [](uint64_t address) { return static_cast<qint64>(address); })}};
}

std::optional<sim::Access> accessFrom(const QJsonValue& json) {
    if (!json.isObject()) {
        return std::nullopt;
    }
    sim::Access access{.lanes = static_cast<sim::LaneMask>(json["lanes"].toInteger()),
                       .kind = json["atomic"].toBool()   ? sim::Access::Kind::Atomic
                               : json["stores"].toBool() ? sim::Access::Kind::Store
                                                         : sim::Access::Kind::Load,
                       .space = json["is_shared"].toBool() ? ptx::Space::Shared : ptx::Space::Global,
                       .bytes = std::bit_floor(static_cast<uint32_t>(std::clamp(json["bytes"].toInt(), 1, 32)))};
    for (int lane = 0; lane < sim::warpSize; ++lane) {
        access.addresses[lane] = json["addresses"][lane].toInteger();
    }
    return access;
}

QJsonObject toJson(const sim::WarpPlace& place) {
    return {{"launch", static_cast<qint64>(place.launch)},
            {"block", static_cast<qint64>(place.block)},
            {"warp", place.warp}};
}

std::optional<sim::WarpPlace> placeFrom(const QJsonValue& json) {
    if (!json.isObject()) {
        return std::nullopt;
    }
    return sim::WarpPlace{static_cast<uint64_t>(json["launch"].toInteger()),
                          static_cast<uint64_t>(json["block"].toInteger()), json["warp"].toInt()};
}

QJsonObject toJson(const sim::WarpSteps& steps) {
    Strings files;
    QJsonObject json{{"place", toJson(steps.place)},
                     {"steps", jsonArray(steps.steps, [&](const Step& step) { return toJson(step, files); })}};
    json["files"] = jsonArray(files, [](const std::string& file) { return qt(file); });
    json["registers"] = jsonArray(steps.registers, [](const sim::WarpSteps::Register& one) {
        return QJsonObject{{"name", qt(one.name)}, {"type", qt(std::string(ptx::nameOf(one.type)))}};
    });
    json["shared_variables"] = jsonArray(steps.sharedVariables, [](const sim::SharedVariable& one) {
        return QJsonObject{{"name", qt(one.name)},
                           {"offset", static_cast<qint64>(one.offset)},
                           {"bytes", static_cast<qint64>(one.bytes)}};
    });
    return json;
}

sim::WarpSteps stepsFrom(const QJsonValue& json) {
    sim::WarpSteps steps{placeFrom(json["place"]).value_or(sim::WarpPlace())};
    for (const QJsonValue one : json["registers"].toArray()) {
        steps.registers.push_back({textOf(one["name"]), ptx::typeNamed(textOf(one["type"])).value_or(ptx::Type::B32)});
    }
    for (const QJsonValue one : json["shared_variables"].toArray()) {
        steps.sharedVariables.push_back({textOf(one["name"]), static_cast<uint64_t>(one["offset"].toInteger()),
                                         static_cast<uint64_t>(one["bytes"].toInteger())});
    }
    const QJsonArray files = json["files"].toArray();
    for (const QJsonValue step : json["steps"].toArray()) {
        steps.steps.push_back(stepFrom(step, files, steps.registers.size()));
    }
    return steps;
}

} // namespace atlas::lab::protocol
