#include "lab/run_plan.h"

#include "support/limits.h"
#include "support/number_format.h"
#include "support/suggestions.h"

#include <algorithm>
#include <cmath>

namespace atlas::lab {
namespace {

/// What is refused gets the place of that text.
template <typename Parse>
decltype(auto) parsed(const TextTemplate& text, const Scope& scope, Parse parse) {
    const std::string name = text.expand(scope);
    try {
        return parse(name);
    } catch (const InputError& error) {
        throw InputError(text.where, error.problem().message);
    }
}

Argument argumentFrom(const ArgumentPlan& plan, const Scope& scope, bool isSmall) {
    const ElementType* type =
        parsed(plan.type, scope, [](const std::string& name) { return &ElementType::named(name); });
    if (!plan.isBuffer) {
        return {type, plan.amount.evaluate(scope)};
    }
    Argument buffer{type, 0,
                    wholeNumber(plan.amount, scope, isSmall ? limits::smallBufferElements : limits::bufferElements),
                    plan.fill.empty() ? Fill::Zeros : parsed(plan.fill, scope, fillNamed)};
    if (buffer.fill == Fill::File) {
        throw InputError(plan.fill.where, "a lab's buffer cannot be filled from a file");
    }
    if (isSmall && plan.small) {
        CompiledFormula element(*plan.small, scope, {"i"});
        buffer.contents.resize(buffer.bufferBytes());
        for (uint64_t index = 0; index < *buffer.count; ++index) {
            type->store(element({static_cast<double>(index)}),
                        reinterpret_cast<std::byte*>(&buffer.contents[index * type->bytes]));
        }
    }
    return buffer;
}

sim::Dim3 sizeOf(const std::vector<Formula>& axes, const Scope& scope) {
    const auto axis = [&](size_t index) {
        return index < axes.size() ? static_cast<uint32_t>(wholeNumber(axes[index], scope, INT32_MAX)) : 1;
    };
    return {axis(0), axis(1), axis(2)};
}

std::optional<size_t> outputOf(const std::string& output, const Strings& names, const Location& where) {
    return output.empty() ? std::nullopt : std::optional(oneOf("output", output, names, where));
}

Step stepOf(const StepPlan& plan, const Scope& scope, const SequenceRequest& request, const Strings& names) {
    Step step{plan.kind,
              plan.name.expand(scope),
              plan.label.expand(scope),
              static_cast<int>(wholeNumber(plan.stream, scope, limits::streams - 1)),
              sizeOf(plan.shape.grid, scope),
              sizeOf(plan.shape.block, scope),
              static_cast<uint32_t>(wholeNumber(plan.shape.sharedBytes, scope, INT32_MAX))};
    for (const ArgumentPlan& argument : plan.arguments) {
        if (argument.buffer.empty()) {
            step.operands.push_back({.scalar = argumentFrom(argument, scope, false)});
            continue;
        }
        const size_t index =
            parsed(argument.buffer, scope, [&](const std::string& name) { return oneOf("buffer", name, names); });
        const Argument& buffer = request.buffers[index];
        step.operands.push_back(
            {index, wholeNumber(argument.offset, scope, limits::bufferElements) * buffer.type->bytes});
        step.bytes = plan.kind == Step::Kind::Copy
                         ? wholeNumber(plan.count, scope, limits::bufferElements) * buffer.type->bytes
                         : buffer.bufferBytes();
    }
    return step;
}

} // namespace

void defineNoise(Scope& scope) {
    scope.define("noise", {1, [](std::span<const double> index) {
                               return std::abs(index[0]) < 0x1p62 ? noise(static_cast<int64_t>(index[0]))
                                                                  : unknownFigure;
                           }});
}

uint64_t wholeNumber(const Formula& formula, const Scope& scope, uint64_t most) {
    const double value = formula.evaluate(scope);
    if (std::isnan(value) || value < 0 || value > static_cast<double>(most) || value != std::floor(value)) {
        throw InputError(formula.where, "'" + formula.text + "' gives " + formatNumber(value) +
                                            ", which is not a whole number up to " +
                                            formatNumber(static_cast<double>(most)));
    }
    return static_cast<uint64_t>(value);
}

const std::vector<Argument>& Job::arguments() const {
    const auto* launch = std::get_if<LaunchRequest>(&request);
    return launch ? launch->arguments : std::get<SequenceRequest>(request).buffers;
}

Job jobOf(const LaunchPlan& plan, const Scope& scope, const std::string& output) {
    LaunchRequest request{.kernel = plan.kernel.expand(scope),
                          .grid = sizeOf(plan.shape.grid, scope),
                          .block = sizeOf(plan.shape.block, scope),
                          .sharedBytes = static_cast<uint32_t>(wholeNumber(plan.shape.sharedBytes, scope, INT32_MAX)),
                          .cold = plan.cold.holds(scope)};
    Strings names;
    for (const ArgumentPlan& argument : plan.arguments) {
        request.arguments.push_back(argumentFrom(argument, scope, !output.empty()));
        names.push_back(argument.name);
    }
    request.output = outputOf(output, names, plan.kernel.where);
    return {request, names};
}

Job jobOf(const SequencePlan& plan, const Scope& scope, const std::string& output) {
    SequenceRequest request{.inGraph = plan.graph.holds(scope), .cold = plan.cold.holds(scope)};
    Strings names;
    for (const ArgumentPlan& buffer : plan.buffers) {
        if (buffer.when.holds(scope)) {
            request.buffers.push_back(argumentFrom(buffer, scope, !output.empty()));
            const auto placeNamed = [](const std::string& name) { return oneOf<Place>("place", name, placeNames); };
            request.places.push_back(buffer.host.empty() ? Place::Device : parsed(buffer.host, scope, placeNamed));
            names.push_back(buffer.name);
        }
    }
    for (const SequencePlan::Part& part : plan.parts) {
        const uint64_t repeats = part.when.holds(scope) ? wholeNumber(part.repeat, scope, limits::sequenceSteps) : 0;
        for (uint64_t turn = 0; turn < repeats && request.steps.size() <= limits::sequenceSteps; ++turn) {
            Scope inner(&scope);
            inner.set(part.variable, static_cast<double>(turn));
            part.values.addTo(inner);
            for (const StepPlan& step : part.steps) {
                if (step.when.holds(inner)) {
                    request.steps.push_back(stepOf(step, inner, request, names));
                }
            }
        }
    }
    request.output = outputOf(output, names, plan.graph.where);
    try {
        request.validate();
    } catch (const InputError& error) {
        throw InputError(plan.graph.where, error.problem().message);
    }
    return {request, names};
}

} // namespace atlas::lab
