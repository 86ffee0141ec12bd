#include "gui/code/code_panel.h"

#include "gui/code/listings.h"
#include "gui/code/run_form.h"
#include "gui/code/source_editor.h"
#include "gui/code/trial_panel.h"
#include "gui/file_dialogs.h"
#include "gui/widgets.h"
#include "support/diff.h"
#include "support/qt_json.h"

#include <QMenu>
#include <QSplitter>
#include <QTabWidget>

#include <utility>

namespace atlas::gui {
namespace {

using Kind = lab::Trial::Kind;
constexpr std::chrono::milliseconds typingPause(350);

} // namespace

CodePanel::CodePanel(const model::Content& content, const ViewState& view, model::Progress& progress,
                     const model::Installation& installation)
    : content_(content), progress_(progress), document_(progress.store().file().parent_path() / "drafts.json"),
      name_(makeLabel("subheading", "", false)), hint_(makeFlatButton("hint", "Hint", "Show the next hint")),
      wide_(makeFlatButton("wide", "Wide", "Give the code the whole window")), run_(new QPushButton),
      form_(new RunForm), listings_(new Listings(view, content.data() / "resources")),
      trial_(new TrialPanel(view, content, installation, *listings_)) {
    layOut();
    connect(&view, &ViewState::contentChanged, this, &CodePanel::followContent);
    const auto arrangeHalves = [this, &view] { arrangeFor(view.isPresenting()); };
    connect(&view, &ViewState::lookChanged, this, arrangeHalves);
    connect(&view, &ViewState::deviceChanged, this, [this] {
        if (kind() != Kind::Program && !trial_->result().provenance.empty()) {
            run();
        }
    });
    connect(trial_, &QTabWidget::currentChanged, this, arrangeHalves);
    connect(trial_, &QTabWidget::currentChanged, this, &CodePanel::viewChanged);
    pause_.setSingleShot(true);
    pause_.setInterval(typingPause);
    connect(&pause_, &QTimer::timeout, this, &CodePanel::settleEdit);
    connect(&listings_->source(), &SourceEditor::textChanged, this, &CodePanel::takeEdit);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &CodePanel::noticeFile);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, &CodePanel::noticeFile);
    connect(run_, &QPushButton::clicked, this, &CodePanel::runOrStop);
    connect(form_, &RunForm::submitted, this, &CodePanel::run);
    connect(hint_, &QPushButton::clicked, this, [this] {
        trial_->addHint(exercise_->hints.at(trial_->hintsShown()));
        showHeading();
    });
    connect(trial_, &TrialPanel::runRequested, this, &CodePanel::run);
    connect(trial_, &TrialPanel::runningChanged, this, &CodePanel::showHeading);
    connect(trial_, &TrialPanel::finished, this, &CodePanel::takeResult);
    connect(trial_, &TrialPanel::targetChosen, this, &CodePanel::explanationWanted);
    connect(trial_, &TrialPanel::curveRequested, this, &CodePanel::curveRequested);
    showHeading();
}

void CodePanel::layOut() {
    run_->setObjectName("runCode");
    name_->setObjectName("fileName");
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QPushButton* file = makeFlatButton("file", "File", "Open, save and revert");
    giveMenu(*file);
    connect(file->menu(), &QMenu::aboutToShow, this, [this, file] { fillMenu(*file->menu()); });
    QPushButton* ptx = makeFlatButton("ptx", "PTX", "Show the PTX beside the source");
    QPushButton* sass = makeFlatButton("sass", "SASS", "Show the machine code beside the source");
    for (const auto& [button, other, beside] :
         {std::tuple(ptx, sass, Listings::Beside::Ptx), std::tuple(sass, ptx, Listings::Beside::Sass)}) {
        button->setCheckable(true);
        connect(button, &QPushButton::clicked, this, [this, rival = other, shown = beside](bool on) {
            rival->setChecked(false);
            listings_->showBeside(on ? shown : Listings::Beside::Nothing);
        });
    }
    wide_->setCheckable(true);
    connect(wide_, &QPushButton::toggled, this, &CodePanel::widened);

    auto* halves = new QSplitter(Qt::Vertical);
    halves->setHandleWidth(1);
    halves->setChildrenCollapsible(false);
    halves->addWidget(listings_);
    halves->addWidget(trial_);
    halves->setSizes({1100, 1000});
    QBoxLayout* column = arrange(QBoxLayout::TopToBottom, {form_, halves}, halves);
    column->insertLayout(
        0, arrange(QBoxLayout::LeftToRight, {run_, name_, hint_, file, ptx, sass, wide_}, name_, {8, 6, 4, 6}, 2));
    name_->setIndent(8);
    setLayout(column);
}

/// A projector has little height, so there the stepper goes beside the code.
void CodePanel::arrangeFor(bool isPresenting) {
    using enum Arrangement;
    const Arrangement wanted = !isPresenting ? Halves : trial_->showsStepper() ? SideBySide : MostlyCode;
    if (std::exchange(arrangement_, wanted) != wanted) {
        auto* halves = qobject_cast<QSplitter*>(trial_->parentWidget());
        halves->setOrientation(wanted == SideBySide ? Qt::Horizontal : Qt::Vertical);
        // Less than the stepper, which is not in view, asks for.
        trial_->setMinimumHeight(wanted == MostlyCode ? 100 : 0);
        halves->setSizes({wanted == MostlyCode ? 2400 : 1100, 1000});
    }
    wide_->setVisible(!isPresenting);
}

void CodePanel::fillMenu(QMenu& menu) {
    menu.clear();
    menu.addAction("Open…\tCtrl+O", this, &CodePanel::fileWanted);
    menu.addAction("Save\tCtrl+S", this, &CodePanel::save);
    menu.addAction("Save as…", this, [this] { saveAs({}); });
    menu.addAction(document_.isBuiltIn() ? "Back to the original" : "Back to the saved file", this,
                   [this] {
                       document_.revert();
                       listings_->source().present(std::string(document_.text()), true);
                   })
        ->setEnabled(document_.isEdited());
    if (std::error_code ignored; exercise_ && std::filesystem::exists(exercise_->solution, ignored)) {
        menu.addAction("Compare with the solution", this, [this] {
            try {
                Q_EMIT diffRequested("From your answer to the solution",
                                     diffOf(document_.text(), readTextFile(exercise_->solution)));
            } catch (const InputError& error) {
                Q_EMIT noticed(error.what());
            }
        });
    }
    menu.addSeparator();
    if (!lastOwnFile_.empty() && lastOwnFile_ != document_.key()) {
        menu.addAction("Back to " + qt(Path(lastOwnFile_).filename().string()).replace("&", "&&"), this,
                       [this] { Q_EMIT openRequested(std::string(lastOwnFile_)); });
    }
    for (const std::string& key : document_.drafts()) {
        const std::string title = content_.glossary().find(key) ? content_.titleOf(key) : key;
        menu.addAction("Draft: " + qt(title).replace("&", "&&"), this, [this, key] {
            content_.glossary().find(key) ? Q_EMIT targetChosen(key) : Q_EMIT openRequested(key);
        });
    }
}

bool CodePanel::present(const std::string& key) {
    return key == document_.key() || load(key);
}

void CodePanel::followContent() {
    const std::string key = document_.key();
    const lab::Lab* lab = content_.findLab(model::idWithin("lab", key));
    const lab::Exercise* exercise = content_.findExercise(model::idWithin("exercise", key));
    if ((lab && lab != lab_) || (exercise && exercise != exercise_)) {
        load(key);
    }
}

void CodePanel::showStepper(bool shown) {
    trial_->showStepper(shown);
    if (kind() != Kind::Program && !trial_->isRunning() && trial_->result().report.launches.empty()) {
        run();
    }
}

bool CodePanel::load(const std::string& key) {
    const lab::Lab* lab = content_.findLab(model::idWithin("lab", key));
    const lab::Exercise* exercise = content_.findExercise(model::idWithin("exercise", key));
    try {
        document_.open(key, lab ? lab->source : exercise ? exercise->starter : Path(key));
    } catch (const InputError& error) {
        Q_EMIT noticed(error.what());
        return false;
    }
    lab_ = lab;
    exercise_ = exercise;
    lastOwnFile_ = lab || exercise ? lastOwnFile_ : key;
    labSettings_ = lab ? lab->parameters.settings() : Settings();
    labPoint_.reset();
    listings_->source().present(std::string(document_.text()));
    pause_.stop();
    trial_->clear(document_.file());
    form_->offer({});
    noticeFile();
    showHeading();
    if (kind() == Kind::Kernel) {
        run();
    } // To list its kernels.
    return true;
}

void CodePanel::setLabPoint(const lab::LabResult& result, const lab::Point* point) {
    if (lab_ && result.lab == lab_) {
        labSettings_ = result.settings;
        labPoint_ = point ? std::optional(point->swept) : std::nullopt;
    }
}

Strings CodePanel::launch() const {
    return kind() == Kind::Kernel && !trial_->result().wasGuessed && !form_->written().kernel.empty()
               ? form_->written().settings()
               : Strings();
}

void CodePanel::setLaunch(const Strings& settings) {
    if (kind() == Kind::Kernel && !settings.empty()) {
        form_->want(lab::LaunchForm::from(settings));
        run();
    }
}

Kind CodePanel::kind() const {
    return lab_                                                                                         ? Kind::Lab
           : exercise_                                                                                  ? Kind::Exercise
           : lowered(document_.file().extension().string()) != ".ptx" && lab::hasMain(document_.text()) ? Kind::Program
                                                                                                        : Kind::Kernel;
}

void CodePanel::run() {
    pause_.stop();
    document_.keepDraft();
    lab::Trial trial{.kind = kind(),
                     .file = document_.file(),
                     .text = document_.text(),
                     .lab = lab_,
                     .settings = labSettings_,
                     .swept = labPoint_,
                     .exercise = exercise_};
    form_->fill(trial);
    if (const model::Pack* pack = content_.packHolding(document_.file())) {
        trial.root = pack->folder;
    }
    trial_->start(trial);
}

void CodePanel::runOrStop() {
    if (!trial_->isRunning()) {
        run();
    } else if (ownRunIsNew_.hasExpired()) {
        trial_->stop();
    }
}

void CodePanel::takeEdit() {
    document_.edit(listings_->source().text().toStdString());
    pause_.start();
}

/// A kernel is run again by itself. Host code never is.
void CodePanel::settleEdit() {
    document_.keepDraft();
    showHeading();
    for (const std::string& notice : document_.store().takeNotices()) {
        Q_EMIT noticed(notice);
    }
    if (kind() != Kind::Program) {
        ownRunIsNew_.setRemainingTime(std::chrono::seconds(2));
        run();
    }
}

void CodePanel::takeResult() {
    const lab::TrialResult& result = trial_->result();
    if (!result.kernels.empty()) {
        form_->offer(result.kernels);
    }
    if (result.wasGuessed && form_->isEdited()) { // A launch that was kept from before has come back.
        run();
    }
    if (lab_ && (result.edited || !document_.isEdited())) {
        Q_EMIT labEdited(result.edited);
    }
    if (result.grade && result.grade->passed()) {
        progress_.setSolved(document_.key());
        Q_EMIT solved();
    }
}

void CodePanel::noticeFile() {
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty()) {
        watcher_.removePaths(watched);
    }
    if (document_.isBuiltIn()) {
        return;
    }
    watcher_.addPaths({qt(document_.file().string()),
                       qt(document_.file().parent_path().string())}); // Many editors save by replacing the file.
    const model::Document::Change change = document_.noticeFile();
    if (change == model::Document::Change::Reloaded) {
        listings_->source().present(std::string(document_.text()), true);
    }
    if (change == model::Document::Change::Conflicts) {
        Q_EMIT noticed(document_.file().filename().string() +
                       " has changed on disk, and you have edits here. They are kept; File › Back to the saved file "
                       "takes the other version.");
    }
}

void CodePanel::save() {
    saveAs(document_.isBuiltIn() ? Path() : document_.file());
}

void CodePanel::saveAs(Path file) {
    file = file.empty() ? askWhereToSave(this, "Save as", qt(document_.file().filename().string())) : file;
    try {
        if (file.empty()) {
            return;
        }
        if (document_.isBuiltIn()) { // It stays a lab or an exercise, and the file is a copy.
            writeFileAtomically(file, document_.text());
            return;
        }
        const bool isRenamed = file != document_.file();
        document_.saveAs(file);
        if (isRenamed) {
            trial_->clear(file);
            noticeFile();
            Q_EMIT openRequested(file.string());
        }
    } catch (const std::exception& error) {
        Q_EMIT noticed(error.what());
    }
    showHeading();
}

void CodePanel::beginFind() {
    listings_->beginFind();
}

void CodePanel::narrow() {
    wide_->setChecked(false);
}

void CodePanel::showHeading() {
    name_->setText(qt(document_.file().filename().string()) + (document_.isEdited() ? " (edited)" : ""));
    run_->setText(trial_->isRunning() ? "Stop" : "Run");
    hint_->setVisible(exercise_ != nullptr);
    hint_->setEnabled(exercise_ && trial_->hintsShown() < exercise_->hints.size());
    form_->showFor(kind());
}

} // namespace atlas::gui
