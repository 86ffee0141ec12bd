#include "lab/worker/client.h"

#include "lab/worker/protocol.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"

#include <QByteArray>
#include <QDeadlineTimer>
#include <QJsonDocument>
#include <QProcess>
#include <QRegularExpression>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <vector>

#if __has_include(<sys/prctl.h>)
#include <csignal>
#include <sys/prctl.h>
#include <sys/resource.h>
#endif

namespace atlas::lab {
namespace {

constexpr int workerPollMilliseconds = 20;
constexpr int exitMilliseconds = 2000;
constexpr std::chrono::seconds reminderInterval(10);

/// A worker in an endless kernel would otherwise outlive an app that was killed.
void endWithParent([[maybe_unused]] QProcess& process, [[maybe_unused]] bool gently) {
#ifdef PR_SET_PDEATHSIG
    process.setChildProcessModifier([gently] {
        prctl(PR_SET_PDEATHSIG, gently ? SIGTERM : SIGKILL);
        setpriority(PRIO_PROCESS, 0, 10); // Workers take every core, and the window must not wait behind them.
    });
#endif
}

/// A shell may keep ssh or srun as its child, and srun gives up its place in the queue only when asked nicely.
void terminateWithChildren(QProcess& process) {
#ifdef PR_SET_PDEATHSIG
    std::vector<qint64> family{process.processId()};
    for (size_t next = 0; next < family.size() && family[next] > 0; ++next) {
        std::ifstream children(QString("/proc/%1/task/%1/children").arg(family[next]).toStdString());
        family.insert(family.end(), std::istream_iterator<qint64>(children), {});
        kill(static_cast<pid_t>(family[next]), SIGTERM);
    }
#else
    process.terminate();
#endif
    process.waitForFinished(exitMilliseconds);
}

/// A message may follow a banner's unfinished line, or the label that srun puts before each.
QJsonObject messageIn(const QByteArray& line, bool isGreeting) {
    const qsizetype start = isGreeting ? line.lastIndexOf('{') : line.indexOf('{');
    const QJsonObject message = QJsonDocument::fromJson(line.mid(std::max<qsizetype>(start, 0))).object();
    const bool isMeant = isGreeting ? message.contains("protocol") && message["type"].toString("hello") == "hello"
                                    : contains(Strings{"ready", "result", "error"}, textOf(message["type"]));
    return isMeant ? message : QJsonObject();
}

std::string secondsIn(std::chrono::milliseconds time) {
    return formatNumber(std::chrono::duration<double>(time).count()) + " s";
}

void end(QProcess& process) {
    process.closeWriteChannel();
    if (!process.waitForFinished(exitMilliseconds)) {
        process.kill();
        process.waitForFinished(exitMilliseconds);
    }
}

} // namespace

WorkerClient::WorkerClient(WorkerOptions options, const hardware::Device& simulated)
    : options_(std::move(options)), process_(std::make_unique<QProcess>()), info_{simulated} {
    QStringList arguments = qtList(options_.via.empty() ? options_.command : Strings{"/bin/sh", "-c", options_.via});
    const QString program = arguments.takeFirst();
    endWithParent(*process_, !options_.via.empty());
    process_->setProcessChannelMode(options_.via.empty() ? QProcess::ForwardedErrorChannel
                                                         : QProcess::SeparateChannels);
    process_->start(program, arguments);
    if (!process_->waitForStarted()) {
        abandon(Failure::Kind::Failed, "The worker could not be started: " + process_->errorString().toStdString());
    }
    greet();
    try {
        const char* backend = backendNames.at(static_cast<size_t>(options_.backend));
        info_ = protocol::backendInfoFrom(ask("open", {{"backend", backend}, {"device", protocol::toJson(simulated)}}));
    } catch (...) {
        end(*process_);
        throw;
    }
}

WorkerClient::~WorkerClient() {
    end(*process_);
}

void WorkerClient::load(const cuda::Program& program) {
    info_ = protocol::backendInfoFrom(ask("load", protocol::toJson(program)));
}

LaunchResult WorkerClient::launch(const LaunchRequest& request) {
    return protocol::resultFrom(ask("launch", protocol::toJson(request)));
}

LaunchResult WorkerClient::launch(const SequenceRequest& request) {
    return protocol::resultFrom(ask("sequence", protocol::toJson(request)));
}

void WorkerClient::greet() {
    const QJsonObject hello = receive(true);
    version_ = textOf(hello["version"]).substr(0, 40);
    lastWords_.clear();
    if (hello["protocol"].toInt() != protocol::version) {
        abandon(Failure::Kind::Unavailable,
                "The worker speaks another version of the protocol: it is gpu-atlas " + version_ + " with protocol " +
                    std::to_string(hello["protocol"].toInt()) + ", and this is " ATLAS_VERSION " with protocol " +
                    std::to_string(protocol::version) + ". Install the same release at both ends.");
    }
}

QJsonObject WorkerClient::ask(const char* type, const QJsonObject& message) {
    process_->write(protocol::encode(type, message));
    const QJsonObject answer = receive(false);
    if (answer["type"] != "error") {
        return answer;
    }
    const Failure failure = protocol::failureFrom(answer);
    const std::string versions = " (The far end is gpu-atlas " + version_ + ", and this is " ATLAS_VERSION ".)";
    throw Failure(failure.kind(), failure.what() + (version_ == ATLAS_VERSION ? "" : versions));
}

QJsonObject WorkerClient::receive(bool isGreeting) {
    const bool isQueued = isGreeting && !options_.via.empty();
    const std::chrono::milliseconds patience = isQueued ? options_.queueWait : options_.patience;
    const QDeadlineTimer deadline(patience);
    for (int reminders = 1; !options_.stop.stop_requested();) {
        if (!options_.via.empty()) {
            overhear(process_->readAllStandardError(), isGreeting);
        }
        if (process_->canReadLine()) {
            const QByteArray line = process_->readLine();
            if (QJsonObject message = messageIn(line, isGreeting); !message.isEmpty()) {
                return message;
            }
            overhear(line, isGreeting); // A login or a driver may print on the same stream.
        } else if (process_->state() == QProcess::NotRunning) {
            reportEnd(isGreeting);
        } else {
            process_->waitForReadyRead(workerPollMilliseconds);
        }
        if (process_->bytesAvailable() > static_cast<qint64>(limits::messageBytes)) {
            abandon(Failure::Kind::Limit, "The worker sent a line longer than the limit of " +
                                              formatBytes(limits::messageBytes) + ", and was ended.");
        }
        if (deadline.hasExpired()) {
            abandon(Failure::Kind::Limit,
                    "The worker gave no answer within " + secondsIn(patience) + ", and was ended.");
        }
        if (isQueued && options_.waiting &&
            patience - deadline.remainingTimeAsDuration() > reminders * reminderInterval) {
            options_.waiting("Still waiting for the far end, after " + secondsIn(reminders++ * reminderInterval) +
                             ". " + lastWords_);
        }
    }
    abandon(Failure::Kind::Stopped, "Stopped.");
}

void WorkerClient::overhear(const QByteArray& text, bool isGreeting) {
    static const QRegularExpression unprintable(R"(\x1B\[[0-9;]*[a-zA-Z]|[\x00-\x08\x0B-\x1F\x7F-\x9F])");
    const QString last = QString::fromUtf8(text.trimmed().right(300)).remove(unprintable).section('\n', -1).trimmed();
    if (!last.isEmpty() && std::exchange(lastWords_, last.toStdString()) != last.toStdString() && isGreeting &&
        options_.waiting) {
        options_.waiting("The far end says: " + lastWords_);
    }
}

void WorkerClient::reportEnd(bool isGreeting) {
    const bool crashed = process_->exitStatus() == QProcess::CrashExit;
    const std::string status = "status " + std::to_string(process_->exitCode());
    if (options_.via.empty()) {
        abandon(Failure::Kind::Failed,
                crashed ? "The worker process crashed." : "The worker process ended early, with " + status + ".");
    }
    const std::string why = (crashed ? "" : " (" + status + ")") + (lastWords_.empty() ? "." : ": " + lastWords_);
    if (isGreeting) {
        abandon(Failure::Kind::Unavailable, "`" + options_.via + "` ended before a worker answered" + why);
    }
    abandon(Failure::Kind::Dropped, "The link to the worker dropped" + why);
}

void WorkerClient::abandon(Failure::Kind kind, const std::string& message) {
    if (!options_.via.empty()) {
        terminateWithChildren(*process_);
    }
    process_->kill();
    process_->waitForFinished(exitMilliseconds);
    throw Failure(kind, message);
}

} // namespace atlas::lab
