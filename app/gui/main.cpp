#include "cli/diagram_export.h"
#include "cli/lab_run.h"
#include "cli/output.h"
#include "gui/diagram/image_export.h"
#include "gui/lab/chart_export.h"
#include "gui/lab/lab_panel.h"
#include "gui/main_window.h"
#include "gui/startup.h"
#include "gui/teaching/pdf_book.h"
#include "gui/teaching/presenter.h"
#include "gui/web/web_profile.h"
#include "lab/saved_run.h"
#include "model/check.h"
#include "support/qt_json.h"

#include <QApplication>
#include <QDeadlineTimer>
#include <QRegularExpression>
#include <QScreen>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTimer>

#include <filesystem>
#include <future>
#include <iostream>
#include <vector>

namespace atlas::gui {
namespace {

constexpr QSize defaultSize(1440, 900);
constexpr std::chrono::seconds patience{120};

QSize sizeFrom(const cli::Arguments& arguments) {
    const auto match = QRegularExpression(R"(^(\d+)[xX](\d+)$)").match(qt(arguments.text("--size")));
    const QSize size =
        arguments.has("--size") ? QSize(match.captured(1).toInt(), match.captured(2).toInt()) : defaultSize;
    if (size != size.expandedTo({800, 500}).boundedTo({7680, 4320})) {
        throw InputError("--size must be written WxH, from 800x500 to 7680x4320");
    }
    return size;
}

ViewState::Overrides overridesFrom(const cli::Arguments& arguments, const model::Content& content) {
    return {arguments.has("--device") ? std::optional(arguments.device(content.devices())) : std::nullopt,
            arguments.has("--theme") ? std::optional(arguments.theme()) : std::nullopt,
            arguments.has("--backend") ? std::optional(arguments.backend()) : std::nullopt, arguments.text("--via")};
}

/// Chromium's frames arrive a little after it has painted them, so the picture must also have stopped changing.
QImage settledPicture(MainWindow& window) {
    QImage previous;
    for (const QDeadlineTimer deadline(patience); !deadline.hasExpired();) {
        QEventLoop pause;
        QTimer::singleShot(150, &pause, &QEventLoop::quit);
        pause.exec();
        QImage picture = window.isSettled() ? window.grab().toImage() : QImage();
        if (!picture.isNull() && picture == previous) {
            return picture;
        }
        previous = picture;
    }
    throw std::runtime_error("the window did not finish drawing");
}

int takeScreenshot(MainWindow& window, const cli::Arguments& arguments) {
    if (window.place().tab == model::Tab::Lab && !window.lab().result().saved && !window.lab().isRunning()) {
        window.runLab(window.place().lab);
    }
    savePng(settledPicture(window), arguments.text("--out"));
    const lab::LabResult& result = window.lab().result();
    if (result.failure && !result.saved) {
        std::cerr << "gpu-atlas: " << result.failure->what() << '\n';
    }
    return result.saved ? cli::Done : cli::statusOf(result);
}

int exportPdf(const cli::Arguments& arguments, const model::Installation& installation) {
    const model::Content content = cli::contentOf(installation);
    const hardware::Device device = arguments.device(content.devices());
    Path out = arguments.text("--out");
    out = std::filesystem::is_directory(out) ? out / "gpu-atlas.pdf" : out;
    if (arguments.text("form") == "pdf") {
        saveBook({content, device}, out);
    } else if (arguments.has("--run")) {
        saveReport(lab::readRun(arguments.text("--run"), content.devices()), {}, out);
    } else {
        throw InputError("a report needs --run, with a file that `lab --save` wrote");
    }
    std::cerr << "Wrote " << out.string() << '\n';
    return cli::Done;
}

int drawLab(const cli::Arguments& arguments, const model::Installation& installation) {
    const hardware::DeviceTable devices = installation.devices();
    const ViewState view(devices, {}, arguments.theme(), {});
    return cli::runAndPrintLab(arguments, installation, [&](const lab::LabResult& result) {
        if (arguments.has("--chart")) {
            exportRun(view, result, {}, arguments.text("--chart"));
        }
        if (arguments.has("--report")) {
            saveReport(result, {}, arguments.text("--report"));
        }
    });
}

/// A remembered pack may be on a disk that is not there today.
model::Content contentWith(const model::Installation& installation, std::vector<Path> packs, const Path& cache,
                           Strings& notices) {
    try {
        if (!packs.empty()) {
            packs.insert(packs.end(), installation.packs.begin(), installation.packs.end());
            return model::Content(installation.data, packs, cache);
        }
    } catch (const InputError& error) {
        notices.emplace_back(error.what());
    }
    return model::Content(installation.data, installation.packs, cache);
}

void showAt(MainWindow& window, const model::Content& content, const std::string& target,
            const cli::Arguments& arguments) {
    if (arguments.command() == "screenshot") {
        window.setFixedSize(sizeFrom(arguments));
        window.show();
    } else {
        const QSize room = window.screen()->availableSize().shrunkBy({0, 40, 0, 0}); // Less a title bar.
        window.resize(defaultSize.boundedTo(room));
        window.size() == defaultSize ? window.show() : window.showMaximized();
    }
    const model::Playlist* playlist = content.findPlaylist(model::idWithin("playlist", target));
    if (playlist || model::kindOfFile(target) == model::FileKind::Playlist) {
        window.presenter().start(playlist ? *playlist : model::Playlist::read(target),
                                 arguments.number("--step", 1, 1, INT32_MAX) - 1);
    } else if (target.starts_with('/')) {
        window.openFile(target);
    }
    if (arguments.has("--present") && !window.presenter().isVisible()) {
        window.presenter().start();
    }
}

int showWindow(const cli::Arguments& arguments, const model::Installation& installation) {
    // A screenshot neither depends on the user's choices nor changes them.
    const bool interactive = arguments.command() == "open";
    const std::optional<QTemporaryDir> scratch =
        interactive ? std::nullopt : std::optional<QTemporaryDir>(std::in_place);
    const auto folder = [&](QStandardPaths::StandardLocation kind) {
        return Path((scratch ? scratch->path() : QStandardPaths::writableLocation(kind)).toStdString());
    };
    const Path settings = folder(QStandardPaths::AppConfigLocation) / "settings.json";
    Strings notices;
    const Path cache = interactive ? folder(QStandardPaths::CacheLocation) : Path();
    // Starting Chromium is mostly waiting for its other processes.
    auto reading = std::async(std::launch::async, [&] {
        return contentWith(installation, ViewState::rememberedPacks(settings), cache, notices);
    });
    WebProfile profile(installation.data);
    model::Content content = reading.get();
    const std::string target = resolveTargetOrFile(content, arguments.text("target", model::startPage));
    const bool desktopIsDark = interactive && QApplication::palette().window().color().lightness() < 128;
    QApplication::setStyle("Fusion");
    ViewState view(content.devices(), settings, desktopIsDark ? Theme::Dark : Theme::Light,
                   overridesFrom(arguments, content));
    model::Progress progress(folder(QStandardPaths::AppDataLocation) / "progress.json");
    const bool isFile = target.starts_with('/');
    MainWindow window({content, view, progress, profile, installation.workerCommand()},
                      isFile && model::kindOfFile(target) == model::FileKind::Source ? "guide/code"
                      : isFile || target.starts_with("playlist/")                    ? model::startPage
                                                                                     : target);
    window.notify(notices);
    QApplication::processEvents(); // Chromium lays the page out while the window is being shown.
    showAt(window, content, target, arguments);
    return interactive ? QApplication::exec() : takeScreenshot(window, arguments);
}

int run(const cli::Arguments& arguments, int argc, char** argv) {
    const std::string& command = arguments.command();
    prepareForWebEngine(command != "open", arguments.has("--software-rendering"));
    const QApplication application(argc, argv);
    const model::Installation installation = arguments.installation();
    if (command == "diagram") {
        saveDrawing(cli::svgFor(arguments, cli::contentOf(installation)), arguments.text("--out"));
        return cli::Done;
    }
    return (command == "export" ? exportPdf : command == "lab" ? drawLab : showWindow)(arguments, installation);
}

} // namespace
} // namespace atlas::gui

int main(int argc, char** argv) {
    // Qt and Chromium are given only the program's name, so that they take none of our options for theirs.
    return atlas::cli::runCommandLine({argv + 1, argv + argc}, [&](const atlas::cli::Arguments& arguments) {
        return atlas::gui::run(arguments, 1, argv);
    });
}
