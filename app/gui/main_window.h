#pragma once

#include "gui/teaching/pack_watcher.h"
#include "gui/view_state.h"
#include "model/navigator.h"
#include "model/progress.h"

#include <QString>
#include <QWidget>

#include <vector>

class QLabel;
class QMenu;
class QSplitter;
class QStackedWidget;
class QTabBar;

namespace atlas::gui {

class CodePanel;
class ContentsTree;
class DiagramStage;
class LabPanel;
class PagePane;
class PlaylistEditor;
class Presenter;
class TopBar;
class WebProfile;

/// Contents, page and stage, kept in step with one Navigator.
class MainWindow : public QWidget {
    Q_OBJECT

public:
    /// All of these must outlive the window.
    struct Services {
        model::Content& content;
        ViewState& view;
        model::Progress& progress;
        WebProfile& profile;
        Strings workerCommand;
    };

    MainWindow(const Services& services, const std::string& firstTarget);

    void open(const std::string& target);
    void runLab(const std::string& lab);
    /// A source file, a saved run, a playlist, or the folder of a course pack.
    void openFile(const Path& file);
    void loadPacks(const std::vector<Path>& folders);
    void notify(const Strings& messages);

    model::Playlist::View view() const;
    void showView(model::Playlist::View view);
    /// One that cannot be shown leaves a notice.
    void showStep(const model::Playlist::Step& step);
    model::Playlist::Step currentStep() const;

    const model::Place& place() const { return navigator_.place(); }
    PagePane& page() const { return *page_; }
    DiagramStage& diagrams();
    LabPanel& lab();
    CodePanel& code();
    Presenter& presenter() const { return *presenter_; }
    PlaylistEditor& playlistEditor();
    /// Whether everything in view is drawn and no lab is running.
    bool isSettled() const;

protected:
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void layOutPanes();
    void finishStarting();
    void connectPanes();
    void connectStage();
    void connectCode();
    void giveStageAll(bool all);
    void showPanes();
    void fillMenu();
    void fillTeachingMenu(QMenu& menu);
    void askToOpen();
    void askToOverlay();
    void askForPack(bool isNew);
    void askToExport(const QString& form);
    void openRun(const Path& file);
    void go(int steps);
    void showTab(model::Tab tab);
    void arrive();
    void showPlace();
    void passRunToDiagrams();

    model::Content& content_;
    ViewState& view_;
    model::Progress& progress_;
    WebProfile& profile_;
    Strings workerCommand_;
    model::Navigator navigator_;
    PackWatcher packWatcher_;
    Path runFile_; ///< The saved run that was opened last.
    bool wasShown_ = false;
    bool stageHasAll_ = false;
    bool presentsPage_ = false;

    TopBar* topBar_;
    QWidget* notice_;
    QLabel* noticeText_;
    QSplitter* panes_;
    ContentsTree* contents_;
    PagePane* page_;
    QTabBar* tabs_;
    QStackedWidget* stage_;
    Presenter* presenter_;
    // Null until the first page has been painted, or one of them is needed.
    DiagramStage* diagrams_ = nullptr;
    LabPanel* lab_ = nullptr;
    CodePanel* code_ = nullptr;
    PlaylistEditor* playlistEditor_ = nullptr;
};

} // namespace atlas::gui
