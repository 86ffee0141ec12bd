#include "lab/reference.h"

#include "support/limits.h"
#include "support/number_format.h"

#include <algorithm>
#include <cmath>

namespace atlas::lab {
namespace {

using Values = std::vector<double>;

const Argument& outputOf(const ReferencePlan& plan, const Job& job) {
    const Argument& output = job.arguments().at(std::ranges::find(job.names, plan.output.name) - job.names.begin());
    if (!output.count) {
        throw InputError(plan.output.expected.where, "the output must be a buffer");
    }
    return output;
}

Values valuesIn(const Argument& buffer, const std::string& bytes) {
    Values values(*buffer.count, unknownFigure);
    for (size_t index = 0; index < std::min<size_t>(values.size(), bytes.size() / buffer.type->bytes); ++index) {
        values[index] = buffer.type->load(reinterpret_cast<const std::byte*>(&bytes[index * buffer.type->bytes]));
    }
    return values;
}

Verdict compare(const ReferencePlan& plan, const Scope& scope, const Argument& buffer, const std::string& output,
                const Values& expected) {
    const Values found = valuesIn(buffer, output);
    const auto isUnwritten = [&](size_t index) {
        const size_t bytes = buffer.type->bytes;
        return buffer.fill == Fill::Uninitialised && bytes >= 4 && (index + 1) * bytes <= output.size() &&
               output.substr(index * bytes, bytes) == std::string(bytes, static_cast<char>(uninitialisedByte));
    };
    const double tolerance = plan.tolerance.evaluate(scope);
    const double absolute = plan.absolute.evaluate(scope);
    uint64_t wrong = 0;
    std::string first;
    double distances = 0;
    double sizes = 0;
    for (size_t index = 0; index < found.size(); ++index) {
        const double distance = std::abs(found[index] - expected[index]);
        distances += distance * distance;
        sizes += expected[index] * expected[index];
        if (const bool matches = distance <= tolerance * std::abs(expected[index]) + absolute;
            !matches && wrong++ == 0) {
            const int decimals = buffer.type->isFloat ? 6 : 0;
            const std::string wanted = formatDecimals(expected[index], decimals);
            const std::string given = formatDecimals(found[index], decimals);
            first =
                plan.output.name + "[" + std::to_string(index) + "] " +
                (isUnwritten(index) ? "was never written, and should be " + wanted
                 : given == wanted ? "differs from " + wanted + " only by rounding, but by more than `tolerance` allows"
                                   : "is " + given + ", not " + wanted);
        }
    }
    return {wrong == 0 ? ""
                       : formatNumber(static_cast<double>(wrong)) + " of " +
                             formatNumber(static_cast<double>(found.size())) + " values differ; " + first,
            sizes > 0 ? std::sqrt(distances / sizes) : 0};
}

void defineTable(Scope& scope, const std::string& name, Values table) {
    scope.define(name, {1, [values = std::move(table)](std::span<const double> index) {
                            return index[0] >= 0 && index[0] < static_cast<double>(values.size())
                                       ? values[static_cast<size_t>(index[0])]
                                       : unknownFigure;
                        }});
}

Values workOut(const TablePlan& table, const Scope& scope, uint64_t count) {
    const uint64_t terms = wholeNumber(table.terms, scope, limits::referenceTerms / std::max<uint64_t>(count, 1));
    CompiledFormula term(table.expected, scope, {"i", "k"});
    Values values(count, table.takesLargest ? -INFINITY : 0);
    for (uint64_t index = 0; index < count; ++index) {
        for (uint64_t k = 0; k < terms; ++k) {
            const double value = term({static_cast<double>(index), static_cast<double>(k)});
            values[index] = table.takesLargest ? std::max(value, values[index]) : values[index] + value;
        }
    }
    return values;
}

} // namespace

Verdict compareWithReference(const ReferencePlan& plan, const Scope& scope, const Job& job, const std::string& output) {
    Scope inputs(&scope);
    for (size_t position = 0; position < job.names.size(); ++position) {
        const Argument& buffer = job.arguments()[position];
        Values values(buffer.count.value_or(0));
        for (size_t index = 0; index < values.size(); ++index) {
            values[index] = buffer.initialValue(index);
        }
        defineTable(inputs, job.names[position], std::move(values));
    }
    for (const TablePlan& table : plan.tables) {
        defineTable(inputs, table.name,
                    workOut(table, inputs, wholeNumber(table.count, scope, limits::referenceTerms / 10)));
    }
    const Argument& buffer = outputOf(plan, job);
    return compare(plan, scope, buffer, output, workOut(plan.output, inputs, *buffer.count));
}

Verdict compareOutputs(const ReferencePlan& plan, const Scope& scope, const Job& job, const std::string& output,
                       const std::string& expected) {
    return compare(plan, scope, outputOf(plan, job), output, valuesIn(outputOf(plan, job), expected));
}

} // namespace atlas::lab
