#include "cli/commands/commands.h"

#include "cli/lab_run.h"
#include "cli/launches.h"
#include "cli/output.h"
#include "lab/advice.h"
#include "lab/compiler.h"
#include "support/number_format.h"
#include "support/qt_json.h"

#include <cmath>
#include <iostream>
#include <map>
#include <utility>

namespace atlas::cli {
namespace {

constexpr size_t linesShown = 5;

sim::Dim3 shapeOf(const Arguments& arguments, const std::string& option) {
    return lab::parseShape(arguments.text(option, "1"), option);
}

lab::LaunchRequest requestFrom(const Arguments& arguments) {
    lab::LaunchRequest request{arguments.text("--kernel"), shapeOf(arguments, "--grid"), shapeOf(arguments, "--block"),
                               static_cast<uint32_t>(arguments.number("--shared", 0, 0, INT32_MAX))};
    for (const std::string& text : arguments.all("--arg")) {
        request.arguments.push_back(lab::Argument::parse(text));
    }
    request.cold = arguments.has("--cold");
    if (arguments.has("--carveout")) {
        request.carveoutPercent = arguments.number("--carveout", 0, 0, 100);
    }
    request.options = simulatorOptions(arguments);
    for (const std::string& dump : arguments.all("--dump")) {
        const size_t equals = dump.find('=');
        const double position = parseNumber(dump.substr(0, equals)).value_or(-1);
        if (equals == std::string::npos || position < 0 || position != std::floor(position) ||
            position >= static_cast<double>(request.arguments.size()) ||
            !request.arguments[static_cast<size_t>(position)].count) {
            throw InputError("--dump must be written N=FILE, where argument N, counted from 0, is a buffer; not '" +
                             dump + "'");
        }
        if (request.options->sample) {
            throw InputError("--sample runs only some blocks, so there is nothing to --dump");
        }
        request.arguments[static_cast<size_t>(position)].dumpTo = dump.substr(equals + 1);
    }
    return request;
}

/// A worker elsewhere has none of this machine's files, so buffers travel in the messages, and each dump takes a
/// launch.
lab::LaunchResult launchElsewhere(lab::WorkerClient& worker, lab::LaunchRequest request) {
    std::map<size_t, std::string> dumps;
    for (size_t position = 0; position < request.arguments.size(); ++position) {
        lab::Argument& argument = request.arguments[position];
        if (argument.fill == lab::Fill::File) {
            argument.filler(); // Refuses a file of the wrong size.
            argument.contents = readBytes(std::exchange(argument.file, {}), limits::messageBytes / 2);
            argument.fill = lab::Fill::Zeros;
        }
        if (!argument.dumpTo.empty()) {
            dumps[position] = std::exchange(argument.dumpTo, {});
        }
    }
    lab::LaunchResult result = worker.launch(request);
    request.options->timing = request.options->check = false;
    for (const auto& [position, file] : result.outcome.firstError() ? decltype(dumps)() : dumps) {
        request.output = position;
        writeFileAtomically(file, worker.launch(request).output);
    }
    return result;
}

void printCounters(const sim::Outcome& outcome) {
    std::vector<Strings> rows;
    for (const auto& [name, member] : sim::counterNames) {
        if (outcome.counters.*member > 0) {
            rows.push_back({name, formatNumber(static_cast<double>(outcome.counters.*member))});
        }
    }
    std::cout << "\nCounters, simulated from PTX:\n";
    printTable(rows);

    std::multimap<uint64_t, Strings, std::greater<>> busiest;
    for (const auto& [place, counters] : outcome.lines) {
        const auto number = [](uint64_t value) { return formatNumber(static_cast<double>(value)); };
        const uint64_t sectors =
            counters.globalLoadSectors + counters.globalStoreSectors + counters.globalAtomicSectors;
        const uint64_t wavefronts =
            counters.sharedLoadWavefronts + counters.sharedStoreWavefronts + counters.sharedAtomicWavefronts;
        busiest.emplace(counters.warpInstructions + sectors + wavefronts + counters.constantAddresses,
                        Strings{Path(place.first).filename().string() + ":" + std::to_string(place.second),
                                number(counters.warpInstructions), number(sectors), number(wavefronts),
                                join(lab::costsOf(outcome, place), ", ")});
    }
    rows = {{"Busiest lines", "instructions", "sectors", "wavefronts", "a request; share of stalls"}};
    for (auto line = busiest.begin(); line != busiest.end() && rows.size() <= linesShown; ++line) {
        rows.push_back(line->second);
    }
    std::cout << '\n';
    printTable(rows);
}

void printForPeople(const lab::LaunchResult& result, const hardware::Device& device, bool isCold) {
    const sim::Outcome& outcome = result.outcome;
    if (outcome.finished || result.measured) {
        const std::string time = result.measured || outcome.timing ? formatNumber(result.microseconds()) + " µs, " : "";
        std::cout << result.kernel << " on the " << device.name() << ": " << time
                  << (result.measured   ? "measured"
                      : outcome.sampled ? "simulated from an unchecked sample"
                                        : "simulated")
                  << (time.empty() ? " without a time"
                      : isCold     ? ", with L2 cold"
                                   : ", with L2 warm")
                  << ".\n"
                  << result.registers << (result.registersAssumed ? " registers (estimated)" : " registers") << " and "
                  << formatBytes(result.sharedBytes) << " of shared memory give "
                  << formatPercent(outcome.occupancy.fraction) << " occupancy, limited by "
                  << listInWords(outcome.occupancy.limiters()) << ".\n";
        if (outcome.timing) {
            printWrapped((result.measured ? "In the model: " : "") + outcome.timing->summary +
                         "\nMore: gpu-atlas show " + lab::termOfBottleneck(outcome.timing->bottleneck));
        }
        if (const std::string advice = adviceText(result, device); !advice.empty()) {
            printWrapped(std::string(trimmed(advice)));
        }
        if (const sim::SampleSpread& spread = outcome.spread; outcome.sampled && spread.most > 1.02 * spread.least) {
            printWrapped("The " + std::to_string(spread.blocks) + " sampled blocks ran from " +
                         formatNumber(spread.least) + " to " + formatNumber(spread.most) +
                         " warp instructions each, so the estimate is less sure.");
        }
        printCounters(outcome);
    }
    for (const sim::Finding& finding : outcome.findings) {
        printWrapped("\n" + textOf(finding));
    }
}

} // namespace

int launch(const Arguments& arguments, const Installation& installation) {
    const lab::LaunchRequest request = requestFrom(arguments);
    // The simulator stops itself at the timeout, and says where. The worker is ended only if it does not.
    lab::WorkerOptions options = workerOptions(arguments, installation);
    options.patience = std::chrono::duration_cast<std::chrono::milliseconds>(request.options->timeout * 1.5) +
                       std::chrono::seconds(10);
    lab::WorkerClient worker(options, arguments.device(installation.devices()));
    const lab::Compilation compiled = lab::compile(
        arguments.text("file"), {worker.info().device.capability(), request.kernel, buildFlags(arguments)});
    lab::LaunchResult result{.outcome = {.findings = compiled.errors}, .kernel = request.kernel};
    if (compiled.errors.empty()) {
        worker.load(compiled.program);
        if (!worker.info().reason.empty()) {
            std::cerr << "Using the simulator. " << worker.info().reason << '\n';
        }
        result = options.via.empty() ? worker.launch(request) : launchElsewhere(worker, request);
    }
    (arguments.json() ? std::cerr : std::cout) << result.outcome.printed;
    arguments.json() ? printJson(documentOf(result, worker.info().device))
                     : printForPeople(result, worker.info().device, request.cold);
    const std::vector<sim::Finding>& findings = result.outcome.findings;
    return !findings.empty() && findings.back().reachedLimit() ? LimitReached
           : result.outcome.firstError()                       ? Failed
                                                               : Done;
}

} // namespace atlas::cli
