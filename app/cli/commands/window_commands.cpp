#include "cli/commands/commands.h"

#include "cli/diagram_export.h"
#include "cli/output.h"
#include "model/check.h"
#include "support/qt_json.h"

#include <QCoreApplication>
#include <QProcess>

#include <algorithm>
#include <iostream>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace atlas::cli {
namespace {

bool hasDisplay() {
#ifdef __linux__
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

} // namespace
int becomeWindow(const Installation& installation) {
    const std::string program = (installation.programs / "gpu-atlas-window").string();
    const QStringList arguments = QCoreApplication::arguments().mid(1);
#if __has_include(<unistd.h>)
    Strings words{program};
    for (const QString& argument : arguments) {
        words.push_back(argument.toStdString());
    }
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    execv(program.c_str(), pointers.data());
#else
    if (const int status = QProcess::execute(qt(program), arguments); status >= 0) {
        return status;
    }
#endif
    throw std::runtime_error(program + " could not be started");
}

int listDiagrams(const Arguments& arguments, const Installation& installation) {
    const model::Content content = contentOf(installation);
    QJsonArray diagrams;
    std::vector<Strings> rows;
    for (const diagram::Diagram& diagram : content.diagrams()) {
        diagrams.append(QJsonObject{{"id", qt(diagram.id)}, {"title", qt(diagram.title)}});
        rows.push_back({diagram.id, diagram.title});
    }

    arguments.json() ? printJson(diagrams) : printTable(rows);
    return Done;
}

int saveDiagram(const Arguments& arguments, const Installation& installation) {
    const Path file = arguments.text("--out");
    const std::string extension = lowered(file.extension().string());
    if (extension == ".png" || extension == ".pdf") {
        return becomeWindow(installation);
    }
    if (extension != ".svg") {
        throw InputError({file.string()}, "the name must end in .svg, .png or .pdf");
    }
    writeFileAtomically(file, svgFor(arguments, contentOf(installation)));
    return Done;
}

int showWindow(const Arguments& arguments, const Installation& installation) {
    if (arguments.command() == "open" && !hasDisplay()) {
        if (arguments.has("target")) {
            resolveTargetOrFile(contentOf(installation), arguments.text("target"));
        }
        throw InputError("there is no display, so the window cannot open. These work without one:\n"
                         "  gpu-atlas lab coalescing\n  gpu-atlas show warp\n  gpu-atlas screenshot warp-scheduler "
                         "--out window.png");
    }
    return becomeWindow(installation);
}

} // namespace atlas::cli
