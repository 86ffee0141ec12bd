#include "lab/worker/protocol.h"

#include "support/number_format.h"
#include "support/qt_json.h"
#include "support/suggestions.h"

#include <QJsonDocument>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace atlas::lab::protocol {

QString toBase64(const std::string& bytes) {
    return QString::fromLatin1(QByteArray::fromStdString(bytes).toBase64());
}

std::string fromBase64(const QJsonValue& text) {
    return QByteArray::fromBase64(text.toString().toLatin1()).toStdString();
}

QJsonObject toJson(const hardware::Device& device) {
    QJsonObject json{{"id", qt(device.id())}};
    for (const auto& [name, figure] : device.figures()) {
        const double* number = std::get_if<double>(&figure);
        json[qt(name)] = !number ? qt(std::get<std::string>(figure)) : std::isnan(*number) ? QJsonValue() : *number;
    }
    return json;
}

Figures figuresFrom(const QJsonObject& json) {
    Figures figures;
    for (auto field = json.begin(); field != json.end(); ++field) {
        if (field.key() != "id") {
            figures[field.key().toStdString()] =
                field->isString() ? Figure(textOf(*field)) : field->toDouble(unknownFigure);
        }
    }
    return figures;
}

QJsonObject toJson(const cuda::Program& program) {
    return {{"name", qt(program.name)},
            {"ptx", qt(program.ptx)},
            {"targets", jsonArray(program.targets, [](const auto& entry) {
                 return QJsonObject{
                     {"sm", entry.first}, {"cubin", toBase64(entry.second.cubin)}, {"report", qt(entry.second.report)}};
             })}};
}

cuda::Program programFrom(const QJsonObject& json) {
    cuda::Program program{textOf(json["name"]), textOf(json["ptx"])};
    for (const QJsonValue target : json["targets"].toArray()) {
        program.targets[target["sm"].toInt()] = {fromBase64(target["cubin"]), textOf(target["report"])};
    }
    return program;
}

BackendChoice backendChoiceFrom(const std::string& name) {
    return oneOf<BackendChoice>("back end", name, backendNames);
}

QJsonObject toJson(const BackendInfo& info) {
    return {{"backend", info.measures ? "cuda" : "sim"},
            {"device", toJson(info.device)},
            {"reason", qt(info.reason)},
            {"mend", qt(info.mend)},
            {"driver_version", info.driverVersion}};
}

BackendInfo backendInfoFrom(const QJsonObject& json) {
    return {{textOf(json["device"]["id"]), figuresFrom(json["device"].toObject())},
            json["backend"] == "cuda",
            textOf(json["reason"]),
            textOf(json["mend"]),
            json["driver_version"].toInt()};
}

QJsonObject toJson(const Failure& failure) {
    return {{"kind", Failure::kindNames.at(static_cast<size_t>(failure.kind()))}, {"message", qt(failure.what())}};
}

Failure failureFrom(const QJsonObject& json) {
    const auto* found = std::ranges::find(Failure::kindNames, textOf(json["kind"]));
    const auto kind = found == Failure::kindNames.end()
                          ? Failure::Kind::Failed
                          : static_cast<Failure::Kind>(found - Failure::kindNames.begin());
    return {kind, textOf(json["message"])};
}

QByteArray encode(const char* type, QJsonObject message) {
    message["type"] = type;
    return QJsonDocument(message).toJson(QJsonDocument::Compact) + '\n';
}

} // namespace atlas::lab::protocol
