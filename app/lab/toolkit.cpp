#include "lab/toolkit.h"

#include "lab/launch_request.h"
#include "support/limits.h"
#include "support/qt_json.h"

#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>

namespace atlas::lab {

Path findNvcc() {
    QString nvcc = QStandardPaths::findExecutable("nvcc");
    if (nvcc.isEmpty()) {
        nvcc = QStandardPaths::findExecutable("nvcc", {qEnvironmentVariable("CUDA_HOME", "/usr/local/cuda") + "/bin",
                                                       "/usr/local/cuda/bin", "/opt/cuda/bin", ATLAS_NVCC_FOLDER});
    }
    return nvcc.toStdString();
}

Path requireNvcc() {
    Path nvcc = findNvcc();
    if (nvcc.empty()) {
        throw Failure(Failure::Kind::Unavailable,
                      "Compiling a .cu file needs nvcc, from the CUDA Toolkit (no GPU or driver is needed): install "
                      "it, and put it on PATH or set CUDA_HOME. A .ptx file needs no toolkit.");
    }
    return nvcc;
}

std::string BuildFlags::defines() const {
    std::string text;
    for (const std::string& definition : definitions) {
        const size_t equals = definition.find('=');
        text += "#define " + definition.substr(0, equals) + " " +
                (equals == std::string::npos ? "1" : definition.substr(equals + 1)) + "\n";
    }
    return text;
}

ToolOutput runTool(const Path& tool, const Strings& arguments, std::chrono::seconds patience) {
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(qt(tool.string()), qtList(arguments));
    if (!process.waitForStarted()) {
        return {false, tool.string() + " could not be started: " + process.errorString().toStdString()};
    }
    if (!process.waitForFinished(static_cast<int>(std::chrono::milliseconds(patience).count()))) {
        process.kill();
        process.waitForFinished();
        return {false, tool.string() + " was stopped at the limit of " + std::to_string(patience.count()) + " s."};
    }
    return {process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0, process.readAll().toStdString()};
}

std::vector<sim::Finding> errorsIn(const std::string& output, const Path& file) {
    // The front end writes "file(12): error: …", and the preprocessor "file:12:3: fatal error: …".
    static const QRegularExpression located(R"(^(.+?)(?:\((\d+)\)|:(\d+)(?::\d+)?): (?:\w+ )?error[^:]*: (.*)$)",
                                            QRegularExpression::MultilineOption);
    std::vector<sim::Finding> errors;
    for (auto matches = located.globalMatch(qt(output)); matches.hasNext() && errors.size() < limits::launchFindings;) {
        const QRegularExpressionMatch match = matches.next();
        errors.emplace_back("compile-error",
                            Location{match.captured(1).toStdString(), (match.captured(2) + match.captured(3)).toInt()},
                            match.captured(4).toStdString());
    }
    static const QRegularExpression atEnd("^At end of source: error: (.*)$", QRegularExpression::MultilineOption);
    if (const QRegularExpressionMatch match = atEnd.match(qt(output)); errors.empty() && match.hasMatch()) {
        errors.emplace_back("compile-error", Location{file.string()},
                            match.captured(1).toStdString() + " at the end of the file");
    }
    if (errors.empty()) {
        errors.emplace_back("compile-error", Location{file.string()}, std::string(trimmed(output).substr(0, 2000)));
    }
    return errors;
}

std::string sourceFor(const Path& file, std::string text, const std::string& kernel) {
    if (const size_t start = text.find_first_not_of(" \n");
        start != std::string::npos && text.compare(start, 2, "%%") == 0) {
        text.insert(start, "//"); // A notebook's cell magic.
    }
    const std::string name = replaced(replaced(file.string(), "\\", "\\\\"), "\"", "\\\"");
    const std::string instantiation = contains(kernel, "<") ? "\n\nauto* gpuAtlasKernel = &" + kernel + ";" : "";
    return "#line 1 \"" + name + "\"\n" + text + instantiation + "\n";
}

} // namespace atlas::lab
