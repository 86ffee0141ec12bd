#include "cli/commands/commands.h"

#include "cli/launches.h"
#include "lab/program/process.h"
#include "lab/worker/client.h"
#include "lab/worker/protocol.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"

#include <QJsonDocument>

#include <iostream>

namespace atlas::cli {
namespace {

constexpr size_t launchesShown = 20;
constexpr size_t longestName = 60;

void printSummary(const lab::ProgramReport& report, const lab::BackendInfo& backend) {
    std::cerr << "\n--- gpu-atlas: "
              << (backend.measures
                      ? "ran on the " + backend.device.name() + ". For findings and counters, add --backend sim"
                      : formatNumber(report.launchCount) + (report.launchCount == 1 ? " launch" : " launches") +
                            ", simulated on the " + backend.device.name())
              << ".\n";
    if (std::ranges::any_of(report.launches, [](const lab::LaunchResult& launch) { return launch.outcome.sampled; })) {
        std::cerr
            << "Only a sample of the blocks ran, so outputs are incomplete, and times may miss a few heavy blocks.\n";
    }
    // Repeats of one launch are told once.
    Strings lines;
    std::map<std::string, std::pair<int, const lab::LaunchResult*>> repeats;
    for (const lab::LaunchResult& launch : report.launches) {
        const sim::Outcome& outcome = launch.outcome;
        const std::string line =
            (launch.kernel.size() > longestName ? launch.kernel.substr(0, longestName) + "…" : launch.kernel) + ": " +
            (outcome.timing     ? formatNumber(launch.microseconds()) + " µs. " + outcome.timing->summary
             : outcome.finished ? "finished."
                                : "did not finish.");
        appendOnce(lines, line);
        ++repeats.try_emplace(line, 0, &launch).first->second.first;
    }
    size_t told = 0;
    for (const std::string& line : std::span(lines).first(std::min(lines.size(), launchesShown))) {
        const auto [count, launch] = repeats.at(line);
        std::cerr << line << (count > 1 ? " (" + std::to_string(count) + " times)" : "") << '\n'
                  << adviceText(*launch, backend.device);
        told += count;
    }
    if (report.launchCount > told) {
        std::cerr << "… and " << formatNumber(report.launchCount - told) << " more, which --report lists.\n";
    }
    for (const sim::Finding& finding : report.findings) {
        std::cerr << '\n' << textOf(finding) << '\n';
    }
    if (!report.ending.empty()) {
        std::cerr << report.ending << '\n';
    }
}

QJsonObject documentOf(const lab::ProgramReport& report, const lab::BackendInfo& backend) {
    return {{"format", lab::resultFormat},
            {"source", backend.source()},
            {"device", qt(backend.device.id())},
            {"exit_status", report.exitStatus},
            {"ending", qt(report.ending)},
            {"launch_count", static_cast<qint64>(report.launchCount)},
            {"launches",
             jsonArray(report.launches,
                       [&](const lab::LaunchResult& launch) { return cli::documentOf(launch, backend.device); })},
            {"findings", lab::protocol::toJson(report.findings)}};
}

} // namespace

int runProgram(const Arguments& arguments, const Installation& installation) {
    const lab::ProgramRun run{
        .arguments = arguments.all("--"),
        .options = simulatorOptions(arguments),
        .mostMemoryBytes = static_cast<uint64_t>(arguments.number("--memory", limits::programMebibytes, 64, 1 << 24))
                           << 20,
        .print = [](std::string_view text, bool isError) { (isError ? std::cerr : std::cout) << text << std::flush; }};
    const lab::BackendInfo backend =
        lab::WorkerClient({installation.workerCommand(), arguments.backend()}, arguments.device(installation.devices()))
            .info();
    const Strings files = arguments.all("files");
    const lab::ProgramBuild build({.files = {files.begin(), files.end()}, .flags = buildFlags(arguments)}, backend,
                                  {installation.runtimeFolder(), installation.runtimeSource()});
    const lab::ProgramReport report = lab::runProgram(build, run);
    printSummary(report, backend);
    if (arguments.has("--report")) {
        writeFileAtomically(arguments.text("--report"),
                            QJsonDocument(documentOf(report, backend)).toJson().toStdString());
    }
    return report.reachedLimit ? LimitReached : report.hasError() ? Failed : report.exitStatus;
}

} // namespace atlas::cli
