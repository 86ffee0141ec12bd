#include "lab/program/report.h"

#include "lab/worker/protocol.h"
#include "support/limits.h"
#include "support/qt_json.h"

#include <QJsonDocument>

#include <algorithm>
#include <fstream>
#include <functional>
#include <utility>

namespace atlas::lab {
namespace {

using std::chrono::milliseconds;

void merge(std::vector<sim::Finding>& all, const sim::Finding& finding) {
    const auto same = std::ranges::find_if(all, [&](const sim::Finding& other) {
        return other.kind() == finding.kind() && other.isError() == finding.isError() &&
               other.where().line == finding.where().line && other.where().file == finding.where().file;
    });
    if (same != all.end()) {
        same->repeats += finding.repeats;
    } else if (all.size() < limits::programFindings) {
        all.push_back(finding);
    }
}

} // namespace

void RuntimeSettings::save(const Path& file) const {
    const qint64 end = std::chrono::duration_cast<milliseconds>(deadline.time_since_epoch()).count();
    writeFileAtomically(file, protocol::encode("settings", {{"device", protocol::toJson(device)},
                                                            {"options", protocol::toJson(options)},
                                                            {"ptxas", qt(ptxasReport)},
                                                            {"report", qt(reportFile)},
                                                            {"deadline_ms", end}})
                                  .toStdString());
}

RuntimeSettings RuntimeSettings::fromEnvironment() {
    const QJsonObject json =
        QJsonDocument::fromJson(
            QByteArray::fromStdString(readBytes(qgetenv(variable).toStdString(), limits::messageBytes)))
            .object();
    return {protocol::backendInfoFrom(json).device, protocol::optionsFrom(json["options"]), textOf(json["ptxas"]),
            textOf(json["report"]),
            std::chrono::system_clock::time_point(milliseconds(json["deadline_ms"].toInteger()))};
}

bool ProgramReport::hasError() const {
    return std::ranges::any_of(findings, &sim::Finding::isError);
}

void ProgramReport::read(const Path& file, const std::function<Location(const std::vector<uint64_t>&)>& locate) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
        const QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(line)).object();
        if (json["type"] == "launch") {
            ++launchCount;
            if (json.contains("kernel")) {
                sim::WarpSteps& own = launches.emplace_back(protocol::resultFrom(json)).outcome.steps;
                if (!own.empty()) {
                    steps = std::exchange(own, {});
                }
            }
            continue;
        }
        std::vector<uint64_t> site;
        for (const QJsonValue offset : json["site"].toArray()) {
            site.push_back(offset.toInteger());
        }
        for (const sim::Finding& found : protocol::findingsFrom(json["findings"])) {
            merge(findings, found.where().file.empty() ? found.movedTo(locate(site)) : found);
            reachedLimit = reachedLimit || found.reachedLimit();
        }
    }
}

} // namespace atlas::lab
