#pragma once

#include "lab/lab.h"
#include "lab/worker/client.h"

namespace atlas::lab {

/// A folder under content/exercises/, as docs/programs.md describes it.
struct Exercise {
    struct Case {
        std::string name;
        Definitions values;
    };

    struct Criterion {
        std::string text;
        Formula value;
        std::optional<Formula> least;
        std::optional<Formula> most;
    };

    std::string id;
    Path starter;
    Path solution;
    Path root; ///< Its sources include nothing from elsewhere, but the toolkit's headers.
    Strings hints;
    std::vector<Case> cases;
    Definitions values;
    LaunchPlan launch;
    ReferencePlan reference;
    std::vector<Criterion> criteria;
};

/// Its folder's name is its id. Throws InputError.
Exercise readExercise(const Path& file, const Path& root);
std::vector<Exercise> readExercises(const Path& data, std::vector<Problem>& problems);

struct Grade {
    struct Mark {
        std::string text;
        bool passed = true;
        std::string detail; ///< The first case in which it failed, and how.

        /// With a tick or a cross, and not as a claim that is false.
        std::string verdict() const;
    };

    std::vector<Mark> marks;
    LaunchResult shown; ///< Of the first case that failed, or else of the last.

    std::string shownCase;

    bool passed() const;
};

/// Runs every case on the program that the worker has loaded.
Grade grade(const Exercise& exercise, WorkerClient& worker, std::optional<sim::WarpPlace> watch = {});
/// Of an answer that did not compile.
Grade gradeOf(const std::vector<sim::Finding>& compileErrors);

} // namespace atlas::lab
