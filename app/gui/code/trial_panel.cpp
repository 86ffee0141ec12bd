#include "gui/code/trial_panel.h"

#include "gui/code/listings.h"
#include "gui/code/source_editor.h"
#include "gui/code/stepper.h"
#include "gui/code/trial_html.h"
#include "gui/lab/why_picture.h"
#include "gui/widgets.h"
#include "sim/observers/access_cost.h"
#include "support/qt_json.h"

#include <QTextBrowser>

#include <QScrollBar>
#include <utility>

namespace atlas::gui {
namespace {

/// In sectors or in passes. An atomic's lanes take turns at one address.
uint32_t costOf(const sim::Access& access) {
    const bool isShared = access.space == ptx::Space::Shared;
    if (access.kind == sim::Access::Kind::Atomic) {
        return isShared ? countAtomicWavefronts(access) : sim::AtomicCost(access).sectors;
    }
    return isShared ? countWavefronts(access) : countSectors(access);
}

} // namespace

TrialPanel::TrialPanel(const ViewState& view, const model::Content& content, model::Installation installation,
                       Listings& listings)
    : view_(view), installation_(std::move(installation)), listings_(listings), text_(new QTextBrowser),
      lineTitle_(makeLabel("note")), picture_(new WhyPicture(view)),
      stepper_(new Stepper(view, content.findDiagram("sm"), [&listings] { return listings.source().breakpoints(); })) {
    setObjectName("trial");
    setDocumentMode(true);
    text_->setObjectName("results");
    text_->setAccessibleName("Results");
    text_->setOpenLinks(false);
    QFont plain = text_->font();
    plain.setStyleStrategy(QFont::PreferNoShaping); // Or 0x10 is drawn as a product.
    text_->setFont(plain);
    text_->document()->setDocumentMargin(10);
    lineTitle_->setObjectName("lineTitle");
    picture_->setObjectName("linePicture");
    auto* line = new QWidget;
    auto* gap = new QWidget;
    line->setLayout(arrange(QBoxLayout::TopToBottom, {lineTitle_, picture_, gap}, gap, {10, 8, 10, 0}, 4));
    addTab(text_, "Results");
    addTab(line, "This line’s lanes");
    addTab(stepper_, "Step through");

    connect(text_, &QTextBrowser::anchorClicked, this, &TrialPanel::follow);
    connect(&listings.source(), &SourceEditor::lineChosen, this, &TrialPanel::showLine);
    connect(stepper_, &Stepper::followRequested, this, &TrialPanel::runRequested);
    const auto lightStep = [this] {
        if (currentWidget() == stepper_ && !stepper_->walk().record().empty()) {
            listings_.lightStep(stepper_->walk().step());
        }
    };
    connect(stepper_, &Stepper::moved, this, lightStep);
    connect(this, &QTabWidget::currentChanged, this, lightStep);
    connect(&view, &ViewState::lookChanged, this, &TrialPanel::showResult);
    connect(&view, &ViewState::lookChanged, this, lightStep);
}

void TrialPanel::start(lab::Trial trial) {
    if (running_) {
        next_ = std::move(trial);
        stop();
        return;
    }
    running_ = true;
    kind_ = trial.kind;
    if (kind_ == lab::Trial::Kind::Program) { // It may take long, and the last run's output would pass for its own.
        text_->setPlainText("Building and running…");
    }
    trial.watch = stepper_->wanted();
    thread_ = std::jthread([this, trial = std::move(trial), device = view_.device(),
                            backend = view_.backend()](const std::stop_token& stop) {
        lab::TrialResult result =
            runTrial(trial, device, {.command = installation_.workerCommand(), .backend = backend, .stop = stop},
                     {installation_.runtimeFolder(), installation_.runtimeSource()});
        QMetaObject::invokeMethod(this, [this, result = std::move(result)] { finish(result); }, Qt::QueuedConnection);
    });
    Q_EMIT runningChanged();
}

void TrialPanel::finish(lab::TrialResult result) {
    running_ = false;
    const bool isWanted = !std::exchange(isStale_, false) && !next_;
    if (next_) {
        start(*std::exchange(next_, std::nullopt));
    }
    Q_EMIT runningChanged();
    if (!isWanted) {
        return;
    }
    result_ = std::move(result);
    shownLaunch_ = result_.report.steps.place.launch;
    showResult();
    stepper_->present(result_.report.steps, result_.ptx,
                      result_.report.launchCount > 1 || stepper_->wanted().launch > 0);
    if (const auto line = std::exchange(awaitedFinding_, std::nullopt)) {
        stepper_->goToFinding(*line);
    }
    Q_EMIT finished();
}

void TrialPanel::clear(const Path& file) {
    stop();
    isStale_ = running_;
    next_.reset();
    awaitedFinding_.reset();
    hints_.clear();
    setCurrentWidget(text_);
    file_ = file;
    result_ = {};
    stepper_->want({});
    stepper_->present({}, "", false);
    showResult();
}

void TrialPanel::showStepper(bool shown) {
    setCurrentIndex(shown ? indexOf(stepper_) : 0);
}

bool TrialPanel::showsStepper() const {
    return currentWidget() == stepper_;
}

void TrialPanel::addHint(const std::string& hint) {
    hints_.push_back(hint);
    setCurrentWidget(text_);
    showResult();
}

void TrialPanel::showResult() {
    text_->setHtml(qt(htmlOf(result_, kind_, shownLaunch_, hints_, view_.palette())));
    const std::vector<lab::LaunchResult>& launches = result_.report.launches;
    listings_.annotate(file_, result_,
                       launches.empty() ? nullptr : &launches[std::min(shownLaunch_, launches.size() - 1)]);
    int line = 0;
    int column = 0;
    listings_.source().getCursorPosition(&line, &column);
    showLine(line + 1);
}

void TrialPanel::showLine(int line) {
    sim::FirstWarp warp;
    int most = 0;
    bool isShared = false;
    for (const sim::WarpSteps::Step& step : result_.report.steps.steps) {
        if (step.access && step.where.line == line && listings_.isInSource(step.where)) {
            const bool inShared = step.access->space == ptx::Space::Shared;
            if (const int cost = static_cast<int>(costOf(*step.access)); cost > most) {
                most = cost;
                isShared = inShared;
                warp.costliestGlobal = warp.costliestShared = warp.firstGlobalLoad = step.access;
            }
        }
    }
    const lab::Point point{.firstWarp = warp, .picture = isShared ? lab::Picture::Banks : lab::Picture::Sectors};
    picture_->present(most > 0 ? &point : nullptr);
    const bool takesTurns = most > 1 && warp.costliestGlobal && warp.costliestGlobal->kind == sim::Access::Kind::Atomic;
    const char* unit = takesTurns  ? "turns"
                       : isShared  ? (most == 1 ? "pass through the banks" : "passes through the banks")
                       : most == 1 ? "sector"
                                   : "sectors";
    lineTitle_->setText(
        result_.report.steps.empty()
            ? QString("After a run, click a line that reads or writes memory to see where a warp’s lanes fall.")
        : most == 0 ? QString("The recorded warp used no memory on line %1. Click another line, or choose another %2 "
                              "under Step through.")
                          .arg(line)
                          .arg(result_.report.launchCount > 1 ? "launch or warp" : "warp")
                    : QString("Simulated: on line %1, the recorded warp’s costliest access takes %2 %3.")
                          .arg(line)
                          .arg(most)
                          .arg(unit));
}

void TrialPanel::follow(const QUrl& link) {
    if (link.scheme() == "page") {
        Q_EMIT targetChosen(link.path().toStdString());
    } else if (link.scheme() == "curve") {
        Q_EMIT curveRequested();
    } else if (link.scheme() == "launch") {
        const int scrolled = text_->verticalScrollBar()->value();
        shownLaunch_ = link.path().toUInt();
        showResult();
        text_->verticalScrollBar()->setValue(scrolled);
    } else {
        goTo(result_.report.findings.at(link.path().toUInt()));
    }
}

void TrialPanel::goTo(const sim::Finding& finding) {
    if (listings_.isInSource(finding.where())) {
        listings_.source().setCursorPosition(finding.where().line - 1, 0);
    }
    if (!finding.warp) {
        return;
    }
    setCurrentWidget(stepper_);
    if (!result_.report.steps.empty() && result_.report.steps.place == *finding.warp) {
        stepper_->goToFinding(finding.where().line);
    } else {
        awaitedFinding_ = finding.where().line;
        stepper_->want(*finding.warp);
        Q_EMIT runRequested();
    }
}

} // namespace atlas::gui
