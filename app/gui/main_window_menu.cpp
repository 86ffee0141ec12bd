// The window's menu and keys, and the dialogs behind them.

#include "gui/main_window.h"

#include "gui/code/code_panel.h"
#include "gui/diagram/diagram_stage.h"
#include "gui/file_dialogs.h"
#include "gui/lab/chart_data.h"
#include "gui/lab/lab_panel.h"
#include "gui/page_pane.h"
#include "gui/teaching/connections.h"
#include "gui/teaching/playlist_editor.h"
#include "gui/teaching/presenter.h"
#include "gui/top_bar.h"
#include "lab/saved_run.h"
#include "support/qt_json.h"

#include <QAction>
#include <QKeySequence>
#include <QList>
#include <QMenu>
#include <QProcess>
#include <QString>
#include <QStringList>
#include <QTabBar>

#include <string>
#include <utility>
#include <vector>

namespace atlas::gui {
namespace {

using model::Tab;
using View = model::Playlist::View;

} // namespace

void MainWindow::fillMenu() {
    QMenu& menu = topBar_->menu();
    // On the window too, so that the keys work while the menu is shut.
    const auto add = [&](const char* text, const QList<QKeySequence>& keys, auto act) {
        QAction* action = menu.addAction(text, this, act);
        action->setShortcuts(keys);
        addAction(action);
    };
    const auto addPage = [&](const char* text, const QKeySequence& key, const char* target) {
        add(text, {key}, [this, target] { open(target); });
    };
    const auto addNeighbour = [&](const char* text, const QKeySequence& key, int step) {
        add(text, {key}, [this, step] {
            const glossary::Page* page = content_.glossary().find(place().page);
            if (const glossary::Page* other = page ? content_.glossary().neighbour(*page, step) : nullptr) {
                open(other->id);
            }
        });
    };
    const auto addTab = [&](const char* text, const QKeySequence& key, Tab tab) {
        add(text, {key}, [this, tab] {
            presentsPage_ = false;
            showPanes();
            showTab(tab);
            presenter_->follow();
            tabs_->setFocus();
        });
    };
    const auto addSubmenu = [&](const char* title, auto fill) {
        QMenu* submenu = menu.addMenu(title);
        fill(*submenu);
        connect(submenu, &QMenu::aboutToShow, this, [submenu, fill] { fill(*submenu); });
    };
    add("Search", {{"Ctrl+K"}}, [this] { topBar_->search().setFocus(Qt::ShortcutFocusReason); });
    add("Find", {{"Ctrl+F"}}, [this] { code_->isAncestorOf(focusWidget()) ? code_->beginFind() : page_->beginFind(); });
    add("Bookmark this page", {{"Ctrl+D"}}, [this] { page_->toggleBookmark(); });
    addNeighbour("Previous page", {"Ctrl+["}, -1);
    addNeighbour("Next page", {"Ctrl+]"}, 1);
    addPage("A to Z", {"Ctrl+I"}, "app/index");
    addPage("Bookmarks", {"Ctrl+B"}, "app/bookmarks");
    addPage("History", {"Ctrl+H"}, "app/history");
    menu.addSeparator();
    addTab("Diagram", {"Ctrl+1"}, Tab::Diagram);
    addTab("Lab", {"Ctrl+2"}, Tab::Lab);
    addTab("Code", {"Ctrl+3"}, Tab::Code);
    add("Open code, a run or a playlist…", {{"Ctrl+O"}}, [this] { askToOpen(); });
    add("Save the code", {{"Ctrl+S"}}, [this] { code_->save(); });
    add("Run or stop", {{"Ctrl+R"}}, [this] {
        if (place().tab == Tab::Code) {
            code_->runOrStop();
            return;
        }
        showView(View::Lab);
        lab_->runOrStop();
    });
    addSubmenu("Run kernels on", [this](QMenu& submenu) { fillBackendMenu(submenu, view_, *this); });
    menu.addSeparator();
    // A clicker's own button sends one of these.
    add("Present", {{"F5"}, {"Shift+F5"}}, [this] { view_.isPresenting() ? presenter_->stop() : presenter_->start(); });
    add("Add this view to the playlist", {{"Ctrl+L"}}, [this] {
        playlistEditor().add(currentStep());
        if (view() == View::Lab && !lab_->pinned().empty()) {
            notify(
                {"A step does not keep pinned runs. To compare runs, give each a step, and press Pin in the lecture."});
        }
        if (view() == View::Diagram && !diagrams_->isPlain()) {
            notify(
                {"A step keeps the diagram and its parameters, but no comparison, tour or run that is drawn on it."});
        }
        playlistEditor().setVisible(!view_.isPresenting());
    });
    addSubmenu("Playlists, packs and exports", [this](QMenu& submenu) { fillTeachingMenu(submenu); });
    menu.addSeparator();
    add("Zoom in", {{"Ctrl++"}, {"Ctrl+="}}, [this] { view_.zoomBy(1); });
    add("Zoom out", {{"Ctrl+-"}}, [this] { view_.zoomBy(-1); });
    add("Actual size", {{"Ctrl+0"}}, [this] { view_.zoomBy(0); });
    menu.addSeparator();
    addPage("Using the app", {"F1"}, "guide/app");
    add("Quit", {{"Ctrl+Q"}}, [this] { close(); });
}

void MainWindow::fillTeachingMenu(QMenu& menu) {
    const auto add = [&](const std::string& text, const auto& act) {
        menu.addAction(qt(text).replace("&", "&&"), this, act);
    };
    menu.clear();
    add("Edit my playlist…", [this] { playlistEditor().show(); });
    for (const model::Playlist& playlist : content_.playlists()) {
        add("Play “" + playlist.title + "”", [this, id = playlist.id] { open("playlist/" + id); });
    }
    menu.addSeparator();
    add("Open a course pack…", [this] { askForPack(false); });
    add("Start a course pack…", [this] { askForPack(true); });
    for (const model::Pack& pack : content_.packs()) {
        add("Close “" + pack.title + "”", [this, closed = pack.folder] {
            std::vector<Path> folders = content_.packFolders();
            std::erase(folders, closed);
            loadPacks(folders);
            view_.rememberPacks(content_.packFolders());
        });
    }
    menu.addSeparator();
    for (const auto& [form, title] :
         {std::pair("html", "a site"), std::pair("pdf", "a PDF"), std::pair("markdown", "Markdown"),
          std::pair("docset", "a docset"), std::pair("anki", "Anki cards")}) {
        add(std::string("Export the glossary as ") + title + "…", [this, chosen = form] { askToExport(chosen); });
    }
}

PlaylistEditor& MainWindow::playlistEditor() {
    if (!playlistEditor_) {
        playlistEditor_ = new PlaylistEditor(*this, content_, progress_.store().file().parent_path() / "playlist.toml");
        connect(playlistEditor_, &PlaylistEditor::viewWanted, this, [this] { playlistEditor_->add(currentStep()); });
        connect(playlistEditor_, &PlaylistEditor::playRequested, presenter_, &Presenter::start);
        connect(playlistEditor_, &PlaylistEditor::failed, this,
                [this](const std::string& message) { notify({message}); });
    }
    return *playlistEditor_;
}

void MainWindow::askToOpen() {
    if (const Path file = askWhatToOpen(this, "Open", "Code, saved runs and playlists (*.cu *.ptx *.json *.toml)");
        !file.empty()) {
        openFile(file);
    }
}

void MainWindow::askToOverlay() {
    try {
        if (const Path file = askWhatToOpen(this, "Overlay a saved run", "Saved runs (*.json)"); !file.empty()) {
            lab::LabResult run = lab::readRun(file, content_.devices());
            if (!canOverlay(run, lab_->result())) {
                throw InputError({file.string()},
                                 "is a run of " + run.lab->title + ", whose axes are not this chart's");
            }
            lab_->overlay(std::move(run));
        }
    } catch (const InputError& error) {
        notify({error.what()});
    }
}

void MainWindow::askForPack(bool isNew) {
    const Path folder = askForFolder(this, isNew ? "Choose an empty folder for the pack" : "Open a course pack");
    try {
        if (!folder.empty()) {
            isNew ? model::startPack(content_.data(), folder) : void();
            openFile(folder);
        }
    } catch (const InputError& error) {
        notify({error.what()});
    }
}

/// In another process, so that the window goes on meanwhile.
void MainWindow::askToExport(const QString& form) {
    const Path out = form == "pdf" || form == "anki" ? askWhereToSave(this, "Export the glossary",
                                                                      form == "pdf" ? "gpu-atlas.pdf" : "gpu-atlas.txt")
                                                     : askForFolder(this, "Choose a folder for the export");
    if (out.empty()) {
        return;
    }
    QStringList arguments{"export", form, "--out", qt(out.string())};
    if (content_.findDevice(view_.device().id())) {
        arguments << "--device" << qt(view_.device().id());
    }
    for (const Path& pack : content_.packFolders()) {
        arguments << "--pack" << qt(pack.string());
    }
    auto* process = new QProcess(this);
    connect(process, &QProcess::finished, process, [this, process] {
        notice_->hide();
        notify({process->readAllStandardError().trimmed().split('\n').last().toStdString()});
        process->deleteLater();
    });
    notify({"Exporting…"});
    process->start(qt(workerCommand_.front()), arguments);
}

} // namespace atlas::gui
