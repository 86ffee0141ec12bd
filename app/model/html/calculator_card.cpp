#include "model/html/html.h"
#include "support/axis.h"
#include "support/number_format.h"

#include <algorithm>
#include <cmath>

namespace atlas::model::html {
namespace {

using hardware::Calculation;

std::string control(const std::string& calculator, const Parameter& parameter, double value) {
    const std::string key = " data-set=\"" + escapedMarkup(calculator + " " + parameter.name) + "\"";
    std::string options;
    for (const Parameter::Choice& choice : parameter.choices) {
        options +=
            (choice.value == value ? "<option selected>" : "<option>") + escapedMarkup(choice.name) + "</option>";
    }
    const std::string field =
        !options.empty() ? "<select" + key + ">" + options + "</select>"
                         : "<input type=\"number\"" + key + " min=\"" + formatPlain(parameter.least) + "\" max=\"" +
                               formatPlain(parameter.most) + "\" step=\"" + (parameter.takesFractions ? "any" : "1") +
                               "\" value=\"" + formatPlain(value) + "\">";
    return tag("label", "", tag("span", "", escapedMarkup(parameter.label)) + field);
}

std::string plot(Calculation::Curve curve) {
    constexpr double left = 44;
    constexpr double width = 300;
    constexpr double top = 22;
    constexpr double height = 120;
    const auto isOff = [&](const auto& point) {
        return !std::isfinite(point.second) || (curve.logarithmic && (point.first <= 0 || point.second <= 0));
    };
    std::erase_if(curve.points, isOff);
    if (curve.points.size() < 2) {
        return {};
    }
    const auto [low, high] = std::ranges::minmax(curve.points, {}, &std::pair<double, double>::second);
    const Axis xs = Axis::over(curve.points.front().first, curve.points.back().first, curve.logarithmic ? 10 : 0, 4);
    Axis ys = Axis::over(low.second, curve.isShare ? 1 : high.second, curve.logarithmic ? 10 : 0, 4);
    if (ys.ticks.size() < 2) { // Too short a range for powers of ten.
        ys = Axis::over(0, high.second, 0, 4);
    }
    const auto x = [&](double value) { return formatDecimals(left + width * xs.shareAt(value), 1); };
    const auto y = [&](double value) { return formatDecimals(top + height * (1 - ys.shareAt(value)), 1); };

    std::string svg = R"(<text x="0" y="10">)" + escapedMarkup(curve.yLabel) +
                      R"(</text><text x="194" y="174" text-anchor="middle">)" + escapedMarkup(curve.xLabel) + "</text>";
    for (const double tick : ys.ticks) {
        svg += R"(<path class="grid" d="M44 )" + y(tick) + R"(h300"/><text x="39" dy="4" text-anchor="end" y=")" +
               y(tick) + "\">" + (curve.isShare ? formatPercent(tick) : formatShort(tick)) + "</text>";
    }
    for (const double tick : xs.ticks) {
        svg += R"(<text y="157" text-anchor="middle" x=")" + x(tick) + "\">" + formatShort(tick) + "</text>";
    }
    std::string path;
    for (const auto& [at, value] : curve.points) {
        path += (path.empty() ? "M" : "L") + x(at) + " " + y(value);
    }
    svg += R"(<path class="curve" d=")" + path + "\"/>";
    if (!isOff(curve.current) && curve.current.first >= xs.least && curve.current.first <= xs.most) {
        svg += R"(<circle r="4.5" cx=")" + x(curve.current.first) + "\" cy=\"" + y(curve.current.second) + "\"/>";
    }
    return tag("figure", "",
               tag("figcaption", "", escapedMarkup(curve.title)) + R"(<svg viewBox="0 0 360 180" role="img">)" + svg +
                   "</svg>");
}

std::string working(const Calculation& calculation) {
    std::string rows;
    for (const Calculation::Step& step : calculation.steps) {
        const std::string numbers =
            step.withNumbers == step.formula || parseNumber(replaced(step.withNumbers, "\u202F", ""))
                ? ""
                : "<br>= " + escapedMarkup(step.withNumbers);
        rows += tag("tr", "",
                    tag("td", "", escapedMarkup(step.label) + tag("small", "", escapedMarkup(step.formula) + numbers)) +
                        tag("td", "", escapedMarkup(step.printed)));
    }
    return tag("h2", "", "Working") + tag("table", "working", rows);
}

} // namespace

std::string calculatorCard(const Context& context, const std::string& id) {
    const hardware::Calculator* calculator = context.content.findCalculator(id);
    if (!calculator) {
        throw InputError("There is no calculator '" + id + "'.");
    }
    const Parameters& parameters = calculator->parameters;
    const Settings settings =
        context.session.calculators.contains(id) ? context.session.calculators.at(id) : parameters.settings();
    const std::vector<bool> matters = parameters.relevance(context.device.scope(), settings);
    std::string controls;
    for (size_t index = 0; index < matters.size(); ++index) {
        controls +=
            matters[index] ? control(id, parameters.all()[index], settings.at(parameters.all()[index].name)) : "";
    }

    const Calculation calculation = calculator->calculate(context.device, settings);
    std::string results;
    for (const Calculation::Step& step : calculation.steps) {
        results +=
            step.isResult ? tag("div", "", tag("b", "", escapedMarkup(step.printed)) + escapedMarkup(step.label)) : "";
    }
    std::string verdicts;
    for (const Calculation::Verdict& verdict : calculation.verdicts) {
        verdicts += verdict.text.empty() ? "" : tag("p", "", escapedMarkup(verdict.text));
    }
    std::string plots;
    for (const Calculation::Curve& curve : calculation.curves) {
        plots += plot(curve);
    }
    const std::string elsewhere = "These are its defaults. Change them in the app, or with " +
                                  tag("code", "", "gpu-atlas calc " + escapedMarkup(id)) + ".";
    return (context.isStatic()
                ? tag("p", "", elsewhere) + R"(<fieldset disabled class="controls">)" + controls + "</fieldset>"
                : tag("div", "controls", controls)) +
           (context.session.refusal.empty() ? "" : tag("p", "fault", escapedMarkup(context.session.refusal))) +
           tag("section", "card results",
               tag("header", "", "On the " + escapedMarkup(context.device.name()) + tag("small", "", "calculated")) +
                   tag("div", "figures", results) + verdicts) +
           tag("div", "plots", plots) + working(calculation);
}

} // namespace atlas::model::html
