#include "lab/exercise.h"

#include "lab/reference.h"
#include "lab/toml_lists.h"
#include "support/folder.h"
#include "support/limits.h"
#include "support/number_format.h"

#include <algorithm>

namespace atlas::lab {
namespace {

constexpr int exerciseFormat = 1;
constexpr const char* compiles = "It compiles";
constexpr const char* hasNoErrors = "No errors are found";
constexpr const char* isRight = "The output is right";

Exercise::Case readCase(const Toml& table) {
    table.allowOnly({"name", "values"});
    return {table["name"].text(), Definitions(table, "values")};
}

Exercise::Criterion readCriterion(const Toml& table) {
    table.allowOnly({"text", "value", "least", "most"});
    const auto bound = [&](const char* key) {
        return table.find(key) ? std::optional(Formula::from(table[key])) : std::nullopt;
    };
    return {table["text"].text(), Formula::from(table["value"]), bound("least"), bound("most")};
}

/// What is wrong in one case: with the findings, with the output, and then by each criterion.
Strings faultsIn(const Exercise& exercise, Scope& scope, const Job& job, const LaunchResult& result) {
    const sim::Outcome& outcome = result.outcome;
    Strings faults{outcome.firstError() ? outcome.firstError()->what() : ""};
    if (!outcome.finished) {
        faults.resize(2 + exercise.criteria.size(), "the kernel did not finish");
        return faults;
    }
    faults.push_back(compareWithReference(exercise.reference, scope, job, result.output).mismatch);
    for (const auto& [name, member] : sim::counterNames) {
        scope.set(name, static_cast<double>(outcome.counters.*member));
    }
    for (const Exercise::Criterion& criterion : exercise.criteria) {
        const double value = criterion.value.evaluate(scope);
        const bool holds = (!criterion.least || value >= criterion.least->evaluate(scope)) &&
                           (!criterion.most || value <= criterion.most->evaluate(scope));
        faults.push_back(holds ? "" : "it is " + formatNumber(value));
    }
    return faults;
}

} // namespace

Exercise readExercise(const Path& file, const Path& root) {
    const Toml table = Toml::read(file);
    table.requireFormat(exerciseFormat);
    table.allowOnly({"format", "hints", "cases", "values", "launch", "reference", "criteria"});
    const Path folder = file.parent_path();
    return {slugOf(folder.filename().string()),
            fileWithin(root, folder, "starter.cu", table.where()),
            fileWithin(root, folder, "solution.cu", table.where()),
            root,
            table.texts("hints"),
            readEach(table["cases"], readCase),
            Definitions(table, "values"),
            LaunchPlan::from(table["launch"]),
            ReferencePlan::from(table["reference"]),
            readEach(table, "criteria", readCriterion)};
}

std::vector<Exercise> readExercises(const Path& data, std::vector<Problem>& problems) {
    std::vector<Exercise> exercises;
    for (const Path& file : filesUnder(data / "content" / "exercises", ".toml")) {
        collectProblems(problems, [&] { exercises.push_back(readExercise(file, data / "content")); });
    }
    return exercises;
}

std::string Grade::Mark::verdict() const {
    static const std::map<std::string, std::string> denials{
        {compiles, "It does not compile"}, {hasNoErrors, "An error was found"}, {isRight, "The output is wrong"}};
    return (passed ? "✓ " + text : "✗ " + (denials.contains(text) ? denials.at(text) : text)) + ".";
}

bool Grade::passed() const {
    return std::ranges::all_of(marks, &Mark::passed);
}

Grade gradeOf(const std::vector<sim::Finding>& compileErrors) {
    return {{{compiles, false, compileErrors.front().what()}}, {.outcome = {.findings = compileErrors}}};
}

Grade grade(const Exercise& exercise, WorkerClient& worker, std::optional<sim::WarpPlace> watch) {
    Grade grade{{{hasNoErrors}, {isRight}}};
    for (const Exercise::Criterion& criterion : exercise.criteria) {
        grade.marks.push_back({criterion.text});
    }
    for (const Exercise::Case& one : exercise.cases) {
        Scope scope(&worker.info().device.scope());
        defineNoise(scope);
        one.values.addTo(scope);
        exercise.values.addTo(scope);
        Job job = jobOf(exercise.launch, scope, exercise.reference.output.name);
        auto& request = std::get<LaunchRequest>(job.request);
        const bool isShown = grade.passed();
        request.options = {.timing = isShown,
                           .check = true,
                           .timeout = limits::exerciseCase,
                           .locatesCallers = watch.has_value(),
                           .watch = isShown ? watch : std::nullopt};
        LaunchResult result;
        try {
            result = worker.launch(request);
        } catch (const Failure& failure) {
            if (failure.kind() != Failure::Kind::Refused) {
                throw;
            }
            const bool isMissing = contains(failure.what(), "no kernel") || contains(failure.what(), "unknown kernel");
            return gradeOf({{"compile-error",
                             {},
                             isMissing ? "There must be a kernel named " + request.kernel + ", declared __global__."
                                       : failure.what()}});
        }
        const Strings faults = faultsIn(exercise, scope, job, result);
        for (size_t index = 0; index < faults.size(); ++index) {
            if (Grade::Mark& mark = grade.marks[index]; mark.passed && !faults[index].empty()) {
                mark = {mark.text, false, "With " + one.name + ": " + faults[index]};
            }
        }
        if (isShown) {
            grade.shown = result;
            grade.shownCase = one.name;
        }
        if (!result.outcome.finished) {
            break;
        }
    }
    return grade;
}

} // namespace atlas::lab
