#include "program/process.h"

#include "launch/json.h"
#include "launch/library_call.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"
#include "toolchain/child_process.h"

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>

namespace atlas::program {
namespace {

constexpr int pollMilliseconds = 10;
constexpr int signalStatusBase = 128;    // A shell adds the signal's number to this.
constexpr std::chrono::seconds grace(1); // A kernel stops itself at the deadline, and says where it was.

uint64_t residentBytes(qint64 process) {
    uint64_t size = 0;
    uint64_t resident = 0;
    std::ifstream("/proc/" + std::to_string(process) + "/statm") >> size >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}

void start(QProcess& process, const ProgramBuild& build, const ProgramRun& run, const Surroundings& surroundings) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& variables : {build.variables(), surroundings.variables}) {
        for (const auto& [name, value] : variables) {
            environment.insert(qt(name), qt(value));
        }
    }
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(qt(run.folder.string()));
    process.setInputChannelMode(run.input ? QProcess::ManagedInputChannel : QProcess::ForwardedInputChannel);
    process.start(qt(build.executable().string()), qtList(run.arguments));
    if (!process.waitForStarted()) {
        throw Failure(Failure::Kind::Failed,
                      "The program could not be started: " + process.errorString().toStdString());
    }
    if (run.input) {
        process.write(QByteArray::fromStdString(*run.input));
        process.closeWriteChannel();
    }
}

/// Names each file by the path that the user knows, since the build's folders are about to go. `ownFiles` keeps the
/// names that have been looked up.
template <typename LineMap>
void useOwnPlaces(LineMap& lines, const ProgramBuild& build, std::map<std::string, std::string>& ownFiles) {
    LineMap renamed;
    for (const auto& [place, value] : lines) {
        const auto& [file, line] = place;
        if (!ownFiles.contains(file)) {
            ownFiles[file] = build.ownPlace({file}).file;
        }
        renamed[{ownFiles.at(file), line}] = value;
    }
    lines = std::move(renamed);
}

void useOwnPlaces(std::vector<sim::Finding>& findings, const ProgramBuild& build) {
    for (sim::Finding& finding : findings) {
        const Location own = build.ownPlace(finding.where());
        const auto describe = [&](const launch::CallSite& site) {
            const Location where = build.locate(site);
            const std::string line = "line " + std::to_string(where.line);
            return where.file == own.file ? line : line + " of " + Path(where.file).filename().string();
        };
        finding = finding.movedTo(own).reworded(launch::withMentionsReplaced(finding.message(), describe));
    }
}

std::string endingBySignal(int signal, bool wasStopped) {
    if (wasStopped) {
        return "The program was stopped.";
    }
    return std::string("The program's host code crashed: ") + sigdescr_np(signal) + ".";
}

Path progressFileOf(const ProgramBuild& build) {
    return build.folder() / "progress.json";
}

/// Tells of what the runtime has written, where that is new and whole.
void passOnProgress(const Path& file, std::string& last, const sim::Options& options) {
    std::string line;
    std::getline(std::ifstream(file), line);
    if (line != last && line.ends_with('}')) {
        last = line;
        ignoreProblems([&] { options.progress(fromJson<sim::Progress>(parseJson(line))); });
    }
}

/// Passes the output on until the program ends. Gives the limit that it reached, if any.
std::string supervise(QProcess& process, const ProgramRun& run, const Path& progressFile,
                      std::chrono::system_clock::time_point deadline) {
    std::string progress;
    uint64_t printed = 0;
    const auto passOn = [&](const QByteArray& text, bool isError) {
        const uint64_t room = limits::programOutputBytes - std::min(printed, limits::programOutputBytes);
        if (!text.isEmpty()) {
            run.print({text.data(), std::min<uint64_t>(text.size(), room)}, isError);
        }
        printed += text.size();
    };
    while (true) {
        const bool ended = process.waitForFinished(pollMilliseconds) || process.state() == QProcess::NotRunning;
        passOn(process.readAllStandardOutput(), false);
        passOn(process.readAllStandardError(), true);
        if (run.options.progress) {
            passOnProgress(progressFile, progress, run.options);
        }
        if (printed > limits::programOutputBytes) {
            return formatBytes(limits::programOutputBytes) + " of output";
        }
        if (ended || run.stop.stop_requested()) {
            return {};
        }
        if (residentBytes(process.processId()) > run.mostMemoryBytes) {
            return formatBytes(static_cast<double>(run.mostMemoryBytes)) +
                   " of memory. Raise it with --memory, or leave out the checks' share with --no-check";
        }
        if (std::chrono::system_clock::now() > deadline + grace) {
            return formatNumber(run.options.timeout.count()) + " s. Give it less work, or a longer --timeout";
        }
    }
}

} // namespace

ProgramReport execute(const ProgramBuild& build, const ProgramRun& run, const Surroundings& surroundings) {
    const auto timeout = std::chrono::duration_cast<std::chrono::milliseconds>(run.options.timeout);
    toolchain::ChildProcess process([&] {
        if (surroundings.input >= 0) {
            dup2(surroundings.input, STDIN_FILENO);
        }
        constexpr int mostInherited = 1024;
        for (int file = STDERR_FILENO + 1; file < mostInherited && !surroundings.inheritsFiles; ++file) {
            fcntl(file, F_SETFD, FD_CLOEXEC);
        }
    });
    start(process, build, run, surroundings);
    const std::string limit =
        supervise(process, run, progressFileOf(build), std::chrono::system_clock::now() + timeout);
    process.killFamily();

    ProgramReport report{.exitStatus = process.exitCode(), .reachedLimit = !limit.empty()};
    if (process.exitStatus() == QProcess::CrashExit) {
        const int signal = process.exitCode();
        report.exitStatus = signalStatusBase + signal;
        report.ending = endingBySignal(signal, run.stop.stop_requested());
    }
    if (!limit.empty()) {
        report.ending = "The program was stopped at the limit of " + limit + ".";
    }
    return report;
}

ProgramReport simulate(const ProgramBuild& build, const ProgramRun& run, Surroundings surroundings,
                       const LaunchFilter& accepts) {
    const auto timeout = std::chrono::duration_cast<std::chrono::milliseconds>(run.options.timeout);
    launch::RuntimeSettings settings{.device = build.backend().device,
                                     .options = run.options,
                                     .ptxasReport = build.ptxasReport(),
                                     .systemHeaders = build.toolkit().systemHeaders(),
                                     .deadline = std::chrono::system_clock::now() + timeout,
                                     .toolkitVersion = build.toolkit().version(),
                                     .unoptimisedFiles = build.unoptimisedFiles(),
                                     .sources = build.sources()};
    const Path settingsFile = build.folder() / "settings.json";
    const Path reportFile = build.folder() / "report.jsonl";
    writeFileAtomically(settingsFile, settings.text());
    std::filesystem::remove(reportFile);
    surroundings.variables[launch::RuntimeSettings::variable] = settingsFile;
    surroundings.variables[launch::RuntimeSettings::reportVariable] = reportFile;
    if (const Path curand = build.toolkit().library("curand"); !curand.empty()) {
        surroundings.variables[launch::curandVariable] = curand;
    }
    if (run.options.progress && !run.options.isBudgeted) {
        surroundings.variables[launch::RuntimeSettings::progressVariable] = progressFileOf(build);
    }

    ProgramReport report = execute(build, run, surroundings);
    report.read(reportFile, [&](const std::vector<uint64_t>& site) { return build.locate(site); }, accepts);
    useOwnPlaces(report.findings, build);
    std::map<std::string, std::string> ownFiles;
    for (launch::LaunchResult& launch : report.launches) {
        useOwnPlaces(launch.outcome.findings, build);
        useOwnPlaces(launch.outcome.lines, build, ownFiles);
        if (launch.timing) {
            useOwnPlaces(launch.timing->waitsByLine, build, ownFiles);
        }
    }
    return report;
}

} // namespace atlas::program
