#include "lab/program/process.h"

#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"

#include <QProcess>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

namespace atlas::lab {
namespace {

constexpr int pollMilliseconds = 10;
constexpr std::chrono::seconds grace(1); // A kernel stops itself at the deadline, and says where it was.

uint64_t residentBytes(qint64 process) {
    uint64_t size = 0;
    uint64_t resident = 0;
    std::ifstream("/proc/" + std::to_string(process) + "/statm") >> size >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}

void start(QProcess& process, const ProgramBuild& build, const ProgramRun& run, const Path& settings) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(RuntimeSettings::variable, qt(settings.string()));
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(qt(run.folder.string()));
    process.setInputChannelMode(run.input ? QProcess::ManagedInputChannel : QProcess::ForwardedInputChannel);
    process.setChildProcessModifier([] {
        const rlimit none{};
        setrlimit(RLIMIT_CORE, &none);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    });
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

/// The build's own folders are about to go.
template <typename ByLine>
void useOwnPlaces(ByLine& lines, const ProgramBuild& build, std::map<std::string, std::string>& known) {
    ByLine moved;
    for (const auto& [place, value] : lines) {
        const auto [entry, isNew] = known.try_emplace(place.first);
        moved[{isNew ? entry->second = build.ownPlace({place.first}).file : entry->second, place.second}] = value;
    }
    lines = std::move(moved);
}

/// Passes the output on until the program ends. Gives the limit that it reached, if any.
std::string supervise(QProcess& process, const ProgramRun& run, std::chrono::system_clock::time_point deadline) {
    for (uint64_t printed = 0;;) {
        const bool ended = process.waitForFinished(pollMilliseconds) || process.state() == QProcess::NotRunning;
        for (const bool isError : {false, true}) {
            const QByteArray text = isError ? process.readAllStandardError() : process.readAllStandardOutput();
            const uint64_t room = limits::programOutputBytes - std::min(printed, limits::programOutputBytes);
            if (!text.isEmpty()) {
                run.print({text.data(), std::min<uint64_t>(text.size(), room)}, isError);
            }
            printed += text.size();
        }
        if (printed > limits::programOutputBytes) {
            return formatBytes(limits::programOutputBytes) + " of output";
        }
        if (ended || run.stop.stop_requested()) {
            return {};
        }
        if (residentBytes(process.processId()) > run.mostMemoryBytes) {
            return formatBytes(static_cast<double>(run.mostMemoryBytes)) + " of memory";
        }
        if (std::chrono::system_clock::now() > deadline + grace) {
            return formatNumber(run.options.timeout.count()) + " s";
        }
    }
}

} // namespace

ProgramReport runProgram(const ProgramBuild& build, const ProgramRun& run) {
    if (!build.errors().empty()) {
        return {.exitStatus = 1, .findings = build.errors()};
    }
    RuntimeSettings settings{build.backend().device, run.options, build.ptxasReport(), build.folder() / "report.jsonl",
                             std::chrono::system_clock::now() +
                                 std::chrono::duration_cast<std::chrono::milliseconds>(run.options.timeout)};
    settings.options.jobs = 1; // Blocks that ran side by side may have to start again, and a program's memory cannot.
    settings.save(build.folder() / "settings.json");
    std::filesystem::remove(settings.reportFile);

    QProcess process;
    start(process, build, run, build.folder() / "settings.json");
    const std::string limit = supervise(process, run, settings.deadline);
    process.kill();
    process.waitForFinished();

    ProgramReport report{.exitStatus = process.exitCode(), .reachedLimit = !limit.empty()};
    if (process.exitStatus() == QProcess::CrashExit) {
        const int signal = process.exitCode();
        report.exitStatus = 128 + signal;
        report.ending =
            run.stop.stop_requested()
                ? "The program was stopped."
                : std::string("The program's host code crashed: ") + sigdescr_np(signal) + "." +
                      (signal == SIGSEGV
                           ? " Does it use a pointer from cudaMalloc, which only kernels and cudaMemcpy may?"
                           : "");
    }
    if (!limit.empty()) {
        report.ending = "The program was stopped at the limit of " + limit + ".";
    }
    report.read(settings.reportFile, [&](const std::vector<uint64_t>& site) { return build.locate(site); });
    for (sim::Finding& finding : report.findings) {
        finding = finding.movedTo(build.ownPlace(finding.where()));
    }
    std::map<std::string, std::string> ownFiles;
    for (LaunchResult& launch : report.launches) {
        useOwnPlaces(launch.outcome.lines, build, ownFiles);
        if (launch.outcome.timing) {
            useOwnPlaces(launch.outcome.timing->waitsByLine, build, ownFiles);
        }
    }
    return report;
}

} // namespace atlas::lab
