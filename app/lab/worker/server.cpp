#include "lab/worker/server.h"

#include "lab/worker/backend.h"
#include "lab/worker/protocol.h"
#include "sim/finding.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"
#include "support/suggestions.h"

#include <QJsonDocument>

#include <istream>
#include <ostream>

namespace atlas::lab {
namespace {

using protocol::encode;
using protocol::toJson;

/// Keeps at most one byte past the limit, so that an endless line cannot fill memory.
bool readLine(std::istream& in, std::string& line) {
    line.clear();
    for (int c = in.rdbuf()->sbumpc(); c != '\n'; c = in.rdbuf()->sbumpc()) {
        if (c == EOF) {
            return !line.empty();
        }
        if (line.size() <= limits::messageBytes) {
            line += static_cast<char>(c);
        }
    }
    return true;
}

class Server {
public:
    explicit Server(const hardware::DeviceTable& devices) : devices_(devices) {}

    /// Whether the last request ran a kernel on a GPU that may have printed.
    bool leftLineOpen() const { return leftLineOpen_; }

    QByteArray answer(const std::string& line) {
        const auto error = [](Failure::Kind kind, const char* message) {
            return encode("error", toJson(Failure(kind, message)));
        };
        leftLineOpen_ = false;
        try {
            return handle(parse(line));
        } catch (const Failure& failure) {
            return error(failure.kind(), failure.what());
        } catch (const InputError& refusal) {
            return error(Failure::Kind::Refused, refusal.what());
        } catch (const sim::Finding& finding) {
            return error(finding.reachedLimit() ? Failure::Kind::Limit : Failure::Kind::Failed, finding.what());
        } catch (const std::bad_alloc&) {
            return error(Failure::Kind::TooLarge, "This machine has too little memory for the launch.");
        }
    }

private:
    static QJsonObject parse(const std::string& line) {
        if (line.size() > limits::messageBytes) {
            throw InputError("a message is longer than the limit of " + formatBytes(limits::messageBytes));
        }
        const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(line));
        if (!document.isObject()) {
            throw InputError("each line must be one JSON object");
        }
        return document.object();
    }

    QByteArray handle(const QJsonObject& message) {
        const std::string type = textOf(message["type"]);
        if (type == "open") {
            backend_.reset();
            backend_.emplace(protocol::backendChoiceFrom(message["backend"].toString("auto").toStdString()),
                             deviceOf(message["device"]), devices_);
            return encode("ready", toJson(backend_->info()));
        }
        if (type != "load" && type != "launch" && type != "sequence") {
            throw InputError(unknownName("message type", type, {"open", "load", "launch", "sequence"}));
        }
        if (!backend_) {
            throw InputError("'open' must come first");
        }
        if (type == "load") {
            backend_->load(protocol::programFrom(message));
            return encode("ready", toJson(backend_->info()));
        }
        const LaunchResult result = type == "launch" ? backend_->launch(protocol::requestFrom(message))
                                                     : backend_->run(protocol::sequenceFrom(message));
        leftLineOpen_ = backend_->info().measures && (!result.outcome.printed.empty() || !result.outcome.finished);
        return encode("result", toJson(result));
    }

    /// One from an earlier release lacks the newer figures, and takes its generation's.
    hardware::Device deviceOf(const QJsonValue& json) const {
        return json.isObject() ? devices_.describe(textOf(json["id"]), protocol::figuresFrom(json.toObject()))
                               : devices_.find(json.toString(hardware::DeviceTable::defaultId).toStdString());
    }

    const hardware::DeviceTable& devices_;
    std::optional<Backend> backend_;
    bool leftLineOpen_ = false;
};

} // namespace

void serve(std::istream& in, std::ostream& out, const hardware::DeviceTable& devices) {
    out << encode("hello", {{"protocol", protocol::version}, {"version", ATLAS_VERSION}}).constData() << std::flush;
    Server server(devices);
    for (std::string line; readLine(in, line);) {
        if (!trimmed(line).empty()) {
            const QByteArray answer = server.answer(line);
            // What a kernel printed through the driver may have left a line unfinished.
            std::fflush(stdout);
            out << (server.leftLineOpen() ? "\n" : "") << answer.constData() << std::flush;
        }
    }
}

} // namespace atlas::lab
