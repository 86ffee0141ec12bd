#include "hardware/calculator.h"

#include "support/number_format.h"
#include "support/toml.h"

#include <algorithm>

namespace atlas::hardware {
namespace {

constexpr int calculatorFormat = 1;
constexpr size_t mostPoints = 1024;

std::string sentenceOf(const TextTemplate& text, const Scope& scope) {
    return oneLine(text.expand(scope));
}

} // namespace

Calculator::Calculator(const Path& file) : id(file.stem().string()) {
    const Toml table = Toml::read(file);
    table.requireFormat(calculatorFormat);
    table.allowOnly({"format", "title", "parameters", "steps", "verdicts", "charts"});
    title = table["title"].text();
    where = table.where();
    parameters = Parameters(table);
    Strings stepNames;
    for (const Toml& step : table["steps"].items()) {
        step.allowOnly({"name", "label", "formula", "when", "unit", "format", "result"});
        if (step.find("format")) {
            step["format"].oneOf({"bytes", "percent"});
        }
        steps_.push_back({step["name"].text(), step["label"].text(), Formula::from(step["formula"]),
                          Formula::from(step, "when", "1"), step.text("unit"), step.text("format"),
                          step.flag("result")});
        stepNames.push_back(steps_.back().name);
    }
    for (const Toml& verdict : table.items("verdicts")) {
        verdict.allowOnly({"name", "value", "text"});
        verdicts_.push_back(
            {verdict["name"].text(), TextTemplate::from(verdict["value"]), TextTemplate::from(verdict["text"])});
    }
    Strings inputs;
    std::ranges::transform(parameters.all(), std::back_inserter(inputs), &Parameter::name);
    for (const Toml& chart : table.items("charts")) {
        chart.allowOnly({"title", "variable", "from", "to", "step", "logarithmic", "y", "x_label", "y_label"});
        const size_t step = chart["y"].oneOf(stepNames);
        charts_.push_back({{chart["title"].text(), chart["x_label"].text(), chart["y_label"].text(),
                            chart.flag("logarithmic"), steps_[step].format == "percent"},
                           inputs[chart["variable"].oneOf(inputs)],
                           step,
                           Formula::from(chart["from"]),
                           Formula::from(chart["to"]),
                           Formula::from(chart["step"])});
    }
}

Scope Calculator::solve(const Device& device, const Settings& settings, std::vector<Calculation::Step>* working) const {
    Scope scope(&device.scope());
    parameters.addTo(scope, settings);
    for (const Step& step : steps_) {
        const bool applies = step.when.holds(scope);
        const double value = applies ? step.formula.evaluate(scope) : 0;
        if (applies && working) {
            const std::string printed = step.format == "bytes" ? formatBytes(value)
                                        : step.format == "percent"
                                            ? formatPercent(value)
                                            : formatNumber(value) + (step.unit.empty() ? "" : " " + step.unit);
            working->push_back({step.name, step.label, step.formula.text, step.formula.withNumbers(scope), value,
                                printed, step.format == "bytes" ? "bytes" : step.unit, step.isResult});
        }
        scope.set(step.name, value);
    }
    return scope;
}

Calculation::Curve Calculator::trace(const Chart& chart, const Device& device, Settings settings,
                                     const Scope& solved) const {
    const Formula y{steps_[chart.step].name};
    Calculation::Curve curve = chart.curve;
    curve.current = {Formula{chart.variable}.evaluate(solved), y.evaluate(solved)};
    const double last = chart.to.evaluate(solved) * (1 + 1e-9);
    const double by = chart.by.evaluate(solved);
    double x = chart.from.evaluate(solved);
    while (x <= last && curve.points.size() < mostPoints) {
        settings[chart.variable] = x;
        curve.points.emplace_back(x, y.evaluate(solve(device, settings)));
        x = curve.logarithmic ? x * by : x + by;
    }
    return curve;
}

Calculation Calculator::calculate(const Device& device, const Settings& settings) const {
    Calculation result;
    const Scope scope = solve(device, settings, &result.steps);
    for (const Verdict& verdict : verdicts_) {
        result.verdicts.push_back({verdict.name, sentenceOf(verdict.value, scope), sentenceOf(verdict.text, scope)});
    }
    for (const Chart& chart : charts_) {
        result.curves.push_back(trace(chart, device, settings, scope));
    }
    return result;
}

std::vector<Calculator> readCalculators(const Path& data, std::vector<Problem>& problems) {
    std::vector<Calculator> calculators;
    for (const Path& file : filesUnder(data / "content" / "calculators", ".toml")) {
        collectProblems(problems, [&] { calculators.emplace_back(file); });
    }
    return calculators;
}

} // namespace atlas::hardware
