#include "cli/commands/commands.h"

#include "cli/output.h"
#include "hardware/calculator.h"
#include "lab/worker/protocol.h"
#include "support/number_format.h"
#include "support/qt_json.h"
#include "support/suggestions.h"

#include <iostream>

namespace atlas::cli {
namespace {

QJsonObject documentOf(const hardware::Calculator& calculator, const hardware::Device& device,
                       const Settings& settings) {
    const hardware::Calculation calculation = calculator.calculate(device, settings);
    QJsonObject results;
    QJsonArray working;
    for (const hardware::Calculation::Step& step : calculation.steps) {
        working.append(QJsonObject{{"name", qt(step.name)},
                                   {"label", qt(step.label)},
                                   {"formula", qt(step.formula)},
                                   {"with_numbers", qt(step.withNumbers)},
                                   {"value", step.value},
                                   {"unit", qt(step.unit)}});
        if (step.isResult) {
            results[qt(step.name)] = step.value;
        }
    }
    Strings sentences;
    for (const hardware::Calculation::Verdict& verdict : calculation.verdicts) {
        results[qt(verdict.name)] = qt(verdict.value);
        sentences.push_back(verdict.text);
    }
    const auto curveToJson = [](const hardware::Calculation::Curve& curve) {
        return QJsonObject{{"title", qt(curve.title)},
                           {"x_label", qt(curve.xLabel)},
                           {"y_label", qt(curve.yLabel)},
                           {"points", jsonArray(curve.points, [](const auto& point) {
                                return QJsonObject{{"x", point.first}, {"value", point.second}};
                            })}};
    };
    return {{"format", lab::resultFormat},
            {"calculator", qt(calculator.id)},
            {"source", "calculated"},
            {"device", qt(device.id())},
            {"inputs", lab::toJson(calculator.parameters, settings)},
            {"results", results},
            {"sentences", jsonArray(sentences)},
            {"working", working},
            {"sweeps", jsonArray(calculation.curves, curveToJson)}};
}

} // namespace

int calculate(const Arguments& arguments, const Installation& installation) {
    std::vector<Problem> problems;
    const std::vector<hardware::Calculator> calculators = hardware::readCalculators(installation.data, problems);
    for (const Problem& problem : problems) {
        std::cerr << problem.text() << '\n';
    }
    const std::string id = arguments.text("id");
    const hardware::Calculator& calculator = itemNamed(calculators, "calculator", id);
    const hardware::Device device = arguments.device(installation.devices());
    const Settings settings = calculator.parameters.settings(arguments.all("--set"));
    if (arguments.json()) {
        printJson(documentOf(calculator, device, settings));
        return Done;
    }

    std::cout << calculator.title << " (Calculated · " << device.name() << ")\n\nInputs, which --set changes:\n";
    std::vector<Strings> rows;
    for (const Parameter& parameter : calculator.parameters.all()) {
        rows.push_back({"  " + parameter.name + "=" + parameter.print(settings.at(parameter.name)), parameter.label});
    }
    printTable(rows);
    std::cout << "\nWorking:\n";
    const hardware::Calculation calculation = calculator.calculate(device, settings);
    rows.clear();
    for (const hardware::Calculation::Step& step : calculation.steps) {
        std::cout << "  " << step.label << ": " << step.printed << "\n      " << step.formula << " = "
                  << step.withNumbers << '\n';
        if (step.isResult) {
            rows.push_back({step.label, step.printed});
        }
    }
    std::cout << '\n';
    printTable(rows);
    for (const hardware::Calculation::Verdict& verdict : calculation.verdicts) {
        printWrapped("\n" + verdict.text);
    }
    return Done;
}

int listDevices(const Arguments& arguments, const Installation& installation) {
    const hardware::DeviceTable table = installation.devices();
    const std::vector<hardware::Device> devices =
        arguments.has("--device") ? std::vector{arguments.device(table)} : table.devices();
    if (arguments.json()) {
        printJson(jsonArray(devices, [](const hardware::Device& device) { return lab::protocol::toJson(device); }));
        return Done;
    }
    std::vector<Strings> rows{{"id", "name", "architecture", "capability", "SMs", "DRAM GB/s", "FP32 TFLOPS"}};
    for (const hardware::Device& device : devices) {
        rows.push_back({device.id(), device.name(), device.text("architecture"), device.text("compute_capability"),
                        formatNumber(device.number("sms")), formatNumber(device.number("dram_gb_s")),
                        formatNumber(device.number("fp32_tflops"))});
    }
    printTable(rows);
    std::cout << "\nPublished figures. The FP32 rate is calculated from the boost clock.\n";
    return Done;
}

int calculateOccupancy(const Arguments& arguments, const Installation& installation) {
    const hardware::Device device = arguments.device(installation.devices());
    hardware::BlockDemand block{arguments.number("--threads", 1, 1, hardware::maxThreadsPerBlock),
                                arguments.number("--registers", 32, 0, hardware::maxRegistersPerThread),
                                arguments.number("--shared", 0, 0, 1 << 30)};
    if (arguments.has("--carveout")) {
        block.carveoutPercent = arguments.number("--carveout", 0, 0, 100);
    }
    const hardware::Occupancy occupancy = occupancyOf(device.limits(), block);
    if (arguments.json()) {
        QJsonObject json = lab::protocol::toJson(occupancy);
        json["device"] = qt(device.id());
        json["source"] = "calculated";
        printJson(json);
        return Done;
    }
    std::cout << "Calculated for the " << device.name() << ": " << formatPercent(occupancy.fraction)
              << " occupancy.\nBlocks per SM: " << occupancy.blocks << ". Warps: " << occupancy.warps << " of "
              << device.limits().maxWarps << ". Limited by " << listInWords(occupancy.limiters()) << ".\n\n";
    std::vector<Strings> rows{{"resource", "per block", "per SM", "blocks allowed"}};
    for (const hardware::Resource& resource : occupancy.resources) {
        rows.push_back({resource.name, formatNumber(resource.perBlock), formatNumber(resource.capacity),
                        resource.blocksAllowed == INT_MAX ? "any" : formatNumber(resource.blocksAllowed)});
    }
    printTable(rows);
    return Done;
}

} // namespace atlas::cli
