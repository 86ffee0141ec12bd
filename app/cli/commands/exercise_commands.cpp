#include "cli/commands/commands.h"

#include "cli/launches.h"
#include "cli/output.h"
#include "lab/compiler.h"
#include "lab/exercise.h"
#include "lab/worker/protocol.h"
#include "model/content.h"
#include "support/qt_json.h"
#include "support/suggestions.h"

namespace atlas::cli {

int listExercises(const Arguments& arguments, const Installation& installation) {
    const model::Content content = contentOf(installation);
    QJsonArray json;
    std::vector<Strings> rows;
    for (const lab::Exercise& exercise : content.exercises()) {
        const std::string title = content.titleOf("exercise/" + exercise.id);
        json.append(QJsonObject{{"id", qt(exercise.id)},
                                {"title", qt(title)},
                                {"starter", qt(exercise.starter.string())},
                                {"solution", qt(exercise.solution.string())}});
        rows.push_back({exercise.id, title, exercise.starter.string()});
    }
    arguments.json() ? printJson(json) : printTable(rows);
    return Done;
}

int grade(const Arguments& arguments, const Installation& installation) {
    const model::Content content = contentOf(installation);
    const lab::Exercise& exercise = itemNamed(content.exercises(), "exercise", arguments.text("id"));
    lab::WorkerClient worker({installation.workerCommand(), lab::BackendChoice::Sim},
                             arguments.device(installation.devices()));
    const lab::Compilation compiled = lab::compile(arguments.text("file"), {worker.info().device.capability()});
    if (compiled.errors.empty()) {
        worker.load(compiled.program);
    }
    const lab::Grade grade = compiled.errors.empty() ? lab::grade(exercise, worker) : lab::gradeOf(compiled.errors);
    if (arguments.json()) {
        const auto markToJson = [](const lab::Grade::Mark& mark) {
            return QJsonObject{{"text", qt(mark.text)}, {"passed", mark.passed}, {"detail", qt(mark.detail)}};
        };
        printJson(QJsonObject{{"format", lab::resultFormat},
                              {"source", "simulated"},
                              {"passed", grade.passed()},
                              {"criteria", jsonArray(grade.marks, markToJson)},
                              {"findings", lab::protocol::toJson(grade.shown.outcome.findings)}});
    } else {
        for (const lab::Grade::Mark& mark : grade.marks) {
            printWrapped(mark.verdict() + " " + mark.detail);
        }
        Strings task{"show", "exercise/" + exercise.id};
        for (const Path& pack : installation.packs) {
            task.insert(task.end(), {"--pack", pack.string()});
        }
        printWrapped(grade.passed() ? "Passed." : "Not passed yet. The task: " + lab::shellCommand(task));
    }
    return grade.passed() ? Done : Failed;
}

} // namespace atlas::cli
