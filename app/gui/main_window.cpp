#include "gui/main_window.h"

#include "gui/code/code_panel.h"
#include "gui/code/trial_panel.h"
#include "gui/contents_tree.h"
#include "gui/diagram/diagram_stage.h"
#include "gui/lab/diff_view.h"
#include "gui/lab/lab_panel.h"
#include "gui/page_pane.h"
#include "gui/teaching/presenter.h"
#include "gui/theme.h"
#include "gui/top_bar.h"
#include "gui/widgets.h"
#include "model/run_overlay.h"
#include "support/qt_json.h"

#include <QMimeData>
#include <QMouseEvent>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTimer>
#include <QWindow>

#include <QAction>
#include <QKeyEvent>
#include <algorithm>
#include <utility>

namespace atlas::gui {
namespace {

using model::Tab;
constexpr int narrowestStage = 458; // The narrowest diagram at full size, with its margins and a scroll bar.

} // namespace

MainWindow::MainWindow(const Services& services, const std::string& firstTarget)
    : content_(services.content), view_(services.view), progress_(services.progress), profile_(services.profile),
      workerCommand_(services.workerCommand), navigator_(content_), packWatcher_(content_),
      topBar_(new TopBar(content_, view_, *this)), notice_(new QWidget), noticeText_(makeLabel("")),
      panes_(new QSplitter), contents_(new ContentsTree(content_, view_)),
      page_(new PagePane(content_, view_, progress_, services.profile)), tabs_(new QTabBar), stage_(new QStackedWidget),
      presenter_(new Presenter(*this, content_, view_)) {
    setAcceptDrops(true);
    setWindowIcon(QIcon(qt((content_.data() / "resources" / "icons" / "gpu-atlas.svg").string())));
    applyLook(*this, view_, content_.data() / "resources");
    layOutPanes();
    connectPanes();
    connect(&page_->web(), &WebPane::painted, this, &MainWindow::finishStarting, Qt::QueuedConnection);
    QTimer::singleShot(1000, this, &MainWindow::finishStarting); // Should the page be hidden, or fail.

    const bool isTour = content_.findTour(model::idWithin("tour", firstTarget)) != nullptr;
    navigator_.startAt(isTour ? model::startPage : firstTarget, view_.device());
    isTour ? open(firstTarget) : arrive();
    for (const Problem& problem : content_.problems()) {
        notify({problem.text()});
    }
    page_->setFocus();
}

/// What can wait until the first page has been painted.
void MainWindow::finishStarting() {
    if (diagrams_) {
        return;
    }
    diagrams_ = new DiagramStage(content_, view_, profile_);
    diagrams_->web().start();
    lab_ = new LabPanel(view_, workerCommand_);
    code_ = new CodePanel(content_, view_, progress_, {Path(workerCommand_.front()).parent_path(), content_.data()});
    stage_->addWidget(diagrams_);
    stage_->addWidget(lab_);
    stage_->addWidget(code_);
    connectStage();
    connectCode();
    fillMenu();
    showPlace();
    packWatcher_.watch();
    // A page lists the diagrams that have it, which takes laying them out. One at a time, so that no click waits.
    auto* idle = new QTimer(this);
    connect(idle, &QTimer::timeout, this, [this, idle, next = size_t{0}]() mutable {
        if (next < content_.diagrams().size()) {
            content_.termsOn(content_.diagrams()[next++], view_.device());
        } else {
            idle->stop();
            next = 0;
        }
    });
    connect(&view_, &ViewState::deviceChanged, idle, qOverload<>(&QTimer::start));
    idle->start(100);
}

DiagramStage& MainWindow::diagrams() {
    finishStarting();
    return *diagrams_;
}

LabPanel& MainWindow::lab() {
    finishStarting();
    return *lab_;
}

CodePanel& MainWindow::code() {
    finishStarting();
    return *code_;
}

void MainWindow::layOutPanes() {
    QPushButton* dismiss = makeFlatButton("dismiss", "×", "Dismiss");
    connect(dismiss, &QPushButton::clicked, notice_, &QWidget::hide);
    notice_->setObjectName("notice");
    notice_->setLayout(arrange(QBoxLayout::LeftToRight, {noticeText_, dismiss}, noticeText_, {14, 4, 8, 4}));

    tabs_->setExpanding(false);
    tabs_->setAccessibleName("Stage");
    for (const char* title : {"Diagram", "Lab", "Code"}) {
        tabs_->addTab(title);
    }
    auto* stagePane = new QWidget;
    stagePane->setLayout(arrange(QBoxLayout::TopToBottom, {tabs_, stage_}, stage_));
    panes_->setHandleWidth(1);
    panes_->setChildrenCollapsible(false);
    for (QWidget* pane : std::initializer_list<QWidget*>{contents_, page_, stagePane}) {
        panes_->addWidget(pane);
        panes_->setStretchFactor(panes_->count() - 1, pane == contents_ ? 0 : 1);
    }
    setLayout(arrange(QBoxLayout::TopToBottom, {topBar_, &presenter_->caption(), notice_, panes_, presenter_}, panes_));
    notice_->hide();
    showPanes();
}

void MainWindow::connectPanes() {
    connect(&topBar_->search(), &SearchBox::targetChosen, this, &MainWindow::open);
    connect(&topBar_->search(), &SearchBox::dismissed, this, [this] { page_->setFocus(); });
    connect(topBar_, &TopBar::historyStepped, this, &MainWindow::go);
    connect(contents_, &ContentsTree::targetChosen, this, &MainWindow::open);
    connect(page_, &PagePane::targetChosen, this, &MainWindow::open);
    connect(page_, &PagePane::runRequested, this, &MainWindow::runLab);
    connect(tabs_, &QTabBar::currentChanged, this, [this](int index) { showTab(static_cast<Tab>(index)); });
    connect(&view_, &ViewState::lookChanged, this, [this] {
        showPanes();
        applyLook(*this, view_, content_.data() / "resources");
    });
}

void MainWindow::connectStage() {
    connect(diagrams_, &DiagramStage::targetChosen, this, &MainWindow::open);
    connect(diagrams_, &DiagramStage::failed, this, [this](const std::string& message) { notify({message}); });
    connect(diagrams_, &DiagramStage::partChosen, this, [this](const std::string& term) {
        navigator_.openPart(term);
        arrive();
    });
    connect(diagrams_, &DiagramStage::diagramNeeded, this, [this](const std::string& diagram) {
        navigator_.stage().diagram = diagram;
        navigator_.stage().tab = Tab::Diagram;
        showPlace();
    });
    connect(diagrams_, &DiagramStage::comparingChanged, this, &MainWindow::giveStageAll);
    connect(lab_, &LabPanel::choiceChanged, this, &MainWindow::passRunToDiagrams);
    connect(lab_, &LabPanel::choiceChanged, this, [this] {
        if (!lab_->hidesSeries() || lab_->result().sentence.empty()) { // Or the page would give the chart away.
            page_->showRun(lab_->result());
        }
    });
    connect(lab_, &LabPanel::targetChosen, this, &MainWindow::open);
    connect(lab_, &LabPanel::failed, this, [this](const std::string& message) { notify({message}); });
    connect(lab_, &LabPanel::diffRequested, this,
            [this](const std::string& title, const std::string& diff) { showDiff(*this, view_, title, diff); });
    connect(lab_, &LabPanel::overlayRequested, this, [this](const std::string& diagram) {
        diagrams_->showOverlay();
        Q_EMIT diagrams_->diagramNeeded(diagram);
    });
    connect(lab_, &LabPanel::overlayFileRequested, this, &MainWindow::askToOverlay);
    connect(lab_, &LabPanel::choiceChanged, presenter_, &Presenter::follow);
    connect(&packWatcher_, &PackWatcher::changed, this, [this] { loadPacks(content_.packFolders()); });
}

void MainWindow::connectCode() {
    connect(code_, &CodePanel::openRequested, this, [this](const std::string& file) { openFile(file); });
    connect(code_, &CodePanel::viewChanged, presenter_, &Presenter::follow);
    connect(code_, &CodePanel::fileWanted, this, &MainWindow::askToOpen);
    connect(code_, &CodePanel::targetChosen, this, &MainWindow::open);
    connect(code_, &CodePanel::explanationWanted, this, [this](const std::string& term) {
        code_->narrow();
        navigator_.openBeside(term);
        arrive();
    });
    connect(code_, &CodePanel::labEdited, lab_, &LabPanel::useProgram);
    connect(code_, &CodePanel::curveRequested, this, [this] { showTab(Tab::Lab); });
    connect(code_, &CodePanel::diffRequested, lab_, &LabPanel::diffRequested);
    connect(code_, &CodePanel::widened, this, &MainWindow::giveStageAll);
    connect(code_, &CodePanel::solved, page_, &PagePane::refresh);
    connect(code_, &CodePanel::noticed, this, [this](const std::string& message) { notify({message}); });
    connect(lab_, &LabPanel::choiceChanged, this, [this] { code_->setLabPoint(lab_->result(), lab_->chosenPoint()); });
}

void MainWindow::giveStageAll(bool all) {
    stageHasAll_ = all;
    showPanes();
}

void MainWindow::showPanes() {
    if (view_.isPresenting()) {
        finishStarting();
    }
    const bool isPresenting = view_.isPresenting();
    presentsPage_ = presentsPage_ && isPresenting;
    topBar_->setHidden(isPresenting);
    tabs_->setHidden(isPresenting);
    presenter_->setHidden(!isPresenting);
    presenter_->caption().setHidden(!isPresenting || presenter_->caption().text().isEmpty());
    contents_->setHidden(isPresenting || stageHasAll_);
    page_->setHidden(isPresenting ? !presentsPage_ : stageHasAll_);
    stage_->parentWidget()->setHidden(presentsPage_);
}

void MainWindow::open(const std::string& target) {
    finishStarting();
    if (const model::Playlist* playlist = content_.findPlaylist(model::idWithin("playlist", target))) {
        presenter_->start(*playlist);
        return;
    }
    if (const diagram::Tour* tour = content_.findTour(model::idWithin("tour", target))) {
        diagrams_->startTour(*tour);
        return;
    }
    if (model::idWithin("diagram", target).empty()) {
        diagrams_->compareWith(nullptr);
    }
    navigator_.open(target, view_.device());
    arrive();
}

void MainWindow::runLab(const std::string& lab) {
    navigator_.stage().lab = lab;
    navigator_.stage().tab = Tab::Lab;
    showPlace();
    this->lab().run();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const std::string file = event->mimeData()->urls().value(0).toLocalFile().toStdString();
    std::error_code ignored;
    event->setAccepted(model::kindOfFile(file) != model::FileKind::None ||
                       std::filesystem::is_directory(file, ignored));
}

void MainWindow::dropEvent(QDropEvent* event) {
    openFile(event->mimeData()->urls().value(0).toLocalFile().toStdString());
}

void MainWindow::go(int steps) {
    navigator_.go(steps);
    showPlace();
}

void MainWindow::showTab(Tab tab) {
    if (std::exchange(navigator_.stage().tab, tab) != tab) {
        showPlace();
    }
}

/// Records a new place, and shows it.
void MainWindow::arrive() {
    if (content_.glossary().find(place().page) && place().page != model::startPage) {
        progress_.noteVisit(place().page);
    }
    if (!place().path.empty() && place().path != place().page) {
        progress_.setRead(place().path, place().page, true);
    }
    showPlace();
}

void MainWindow::showPlace() {
    const model::Place shown = place();
    setWindowTitle(qt(content_.titleOf(shown.page)) + " – GPU Atlas");
    topBar_->setHistory(navigator_.canGo(-1), navigator_.canGo(1));
    contents_->showCurrent(shown.page);
    page_->present(shown, navigator_.position());
    if (!diagrams_) {
        return shown.tab == Tab::Diagram && !isVisible() ? void() : finishStarting();
    }
    if (shown.tab != Tab::Diagram) {
        diagrams_->compareWith(nullptr);
    }
    diagrams_->present(shown.diagram, shown.marksPart ? shown.page : "");
    // Out of view, another lab matters only because it ends this one's run.
    const lab::Lab* current = content_.findLab(shown.lab);
    if (current && (shown.tab != Tab::Diagram || lab_->isRunning() || lab_->result().backend)) {
        lab_->present(*current);
    }
    if ((current || !shown.code.empty()) && (shown.tab != Tab::Diagram || code_->trial().isRunning())) {
        code_->present(shown.code.empty() ? "lab/" + shown.lab : shown.code);
    }
    if (shown.tab != Tab::Code) {
        code_->narrow();
    }
    tabs_->setCurrentIndex(static_cast<int>(shown.tab));
    stage_->setCurrentIndex(static_cast<int>(shown.tab));
    presenter_->follow();
    notify(view_.store().takeNotices());
    notify(progress_.store().takeNotices());
}

void MainWindow::passRunToDiagrams() {
    const lab::Point* point = lab_->chosenPoint();
    if (!point || !point->large.outcome.timing || point->large.outcome.timing->activity.empty() ||
        point->large.launches == 0) {
        diagrams_->setOverlay(std::nullopt);
        return;
    }
    const lab::LabResult& result = lab_->result();
    const hardware::Device& device = result.backend->device;
    diagrams_->setOverlay(Overlay{model::runOf(result, *point), device});
}

void MainWindow::notify(const Strings& messages) {
    for (const std::string& message : messages) {
        const QStringList lines = (notice_->isHidden() ? QStringList() : noticeText_->text().split('\n'))
                                  << qt(message);
        noticeText_->setText(lines.mid(0, 4).join('\n').left(1000));
        notice_->show();
    }
}

bool MainWindow::isSettled() const {
    return diagrams_ && !lab_->isRunning() && !code_->trial().isRunning() &&
           (!page_->isVisible() || page_->web().isSettled()) &&
           (!diagrams_->isVisible() || diagrams_->web().isSettled());
}

void MainWindow::showEvent(QShowEvent*) {
    if (!std::exchange(wasShown_, true)) {
        const int contents = std::clamp(width() * 16 / 100, 176, 250);
        const int stage = std::max(narrowestStage, (width() - contents) * 54 / 100);
        panes_->setSizes({contents, width() - contents - stage - 2, stage});
        windowHandle()->installEventFilter(this);
    }
}

void MainWindow::changeEvent(QEvent* event) {
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) { // Another window may have saved meanwhile.
        progress_.store().reload();
        page_->refresh();
    }
}

/// The window's keys and a mouse's side buttons, before an editor or a web view takes them.
bool MainWindow::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        const QKeySequence keys(static_cast<QKeyEvent*>(event)->keyCombination());
        const auto hasKeys = [&](const QAction* action) { return action->shortcuts().contains(keys); };
        event->ignore();
        return std::ranges::any_of(actions(), hasKeys) || keys == QKeySequence(TopBar::themeKeys);
    }
    const Qt::MouseButton button =
        event->isSinglePointEvent() ? static_cast<QSinglePointEvent*>(event)->button() : Qt::NoButton;
    const bool isSideButton = button == Qt::BackButton || button == Qt::ForwardButton;
    if (isSideButton && event->type() == QEvent::MouseButtonRelease) {
        go(button == Qt::BackButton ? -1 : 1);
    }
    return isSideButton;
}

} // namespace atlas::gui
