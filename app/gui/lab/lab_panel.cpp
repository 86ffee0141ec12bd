#include "gui/lab/lab_panel.h"

#include "cuda/driver.h"
#include "gui/lab/lab_chart.h"
#include "gui/lab/why_picture.h"
#include "gui/parameter_bar.h"
#include "gui/widgets.h"
#include "support/number_format.h"
#include "support/qt_json.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QProgressBar>
#include <QTableWidget>

#include <algorithm>
#include <utility>
#include <vector>

namespace atlas::gui {
namespace {

constexpr size_t mostPinned = 4;

void fillTable(QTableWidget& table, const lab::LabResult& result) {
    table.setRowCount(0);
    if (!result.sweep) {
        return;
    }
    const lab::Chart& chart = result.sweep->chart;
    table.setHorizontalHeaderLabels(
        {"Series", qt(result.sweep->xLabel), qt(chart.unit.empty() ? chart.label : chart.unit), "Time, µs", "Source"});
    for (const lab::Series& series : result.series) {
        for (const lab::Point& point : series.points) {
            const Strings cells{series.name, result.sweep->print(point.x), formatNumber(point.value),
                                series.wasRun() ? formatNumber(point.large.microseconds()) : "",
                                lab::sourceNames.at(static_cast<size_t>(series.source))};
            table.insertRow(table.rowCount());
            for (int column = 0; column < table.columnCount(); ++column) {
                table.setItem(table.rowCount() - 1, column, new QTableWidgetItem(qt(cells[column])));
            }
        }
    }
}

std::string originOf(const lab::LabResult& saved) {
    const int driver = saved.backend->measures ? saved.backend->driverVersion : 0;
    return "This is a saved run" + (saved.date.empty() ? "" : " of " + saved.date.substr(0, 10)) +
           (driver > 0 ? ", with a driver for CUDA " + cuda::versionText(driver) : "") +
           (saved.settings.empty() ? "" : ": ") + join(assignmentsOf(saved), ", ") + ".";
}

/// As many of them as the lab, which may have been edited since, still takes.
Settings settingsFrom(const lab::Lab& lab, const Strings& assignments) {
    Settings settings = lab.parameters.settings();
    std::vector<Problem> leftAtDefault;
    for (const std::string& assignment : assignments) {
        const std::string name = assignment.substr(0, assignment.find('='));
        collectProblems(leftAtDefault, [&] { settings[name] = lab.parameters.settings({assignment}).at(name); });
    }
    return settings;
}

std::string methodOf(const lab::BackendInfo& backend) {
    if (backend.measures) {
        return "Times are measured. Counts and pictures are simulated from PTX, which is not what the hardware runs.";
    }
    return backend.reason + (backend.reason.empty() ? "" : " ") +
           "Times come from a model. Counts are of PTX, not machine code.";
}

} // namespace

LabPanel::LabPanel(const ViewState& view, Strings workerCommand)
    : view_(view), workerCommand_(std::move(workerCommand)), run_(new QPushButton("Run")),
      parameters_(new ParameterBar(view, run_)), progress_(new QProgressBar), title_(makeLabel("heading")),
      pin_(makeFlatButton("pin", "Pin", "Keep this run on the chart, under the next")),
      more_(makeFlatButton("more", "More", "Table, command and export")),
      provenance_(makeFlatButton("provenance", "", "How these times were got, and how far to trust them")),
      chart_(new LabChart(view, result_, pinned_)), table_(new QTableWidget(0, 5)), legend_(makeLabel("note")),
      sentence_(makeLabel("")), pictureTitle_(makeLabel("subheading")), picture_(new WhyPicture(view)),
      caption_(makeLabel("note")), change_(makeFlatButton("change", "", "Show the change in the source")),
      verdict_(makeLabel("good")),
      onDiagram_(makeFlatButton("onDiagram", "On a diagram", "Draw this launch on the hardware")),
      note_(makeLabel("note")), goOn_(new QPushButton("Go on from here")),
      why_(makeFlatButton("why", "Why", "Show the picture of why, in place of the chart")) {
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setWidget(makeBody());
    connect(run_, &QPushButton::clicked, this, &LabPanel::runOrStop);
    connect(pin_, &QPushButton::clicked, this, &LabPanel::pin);
    connect(provenance_, &QPushButton::clicked, this, [this] {
        Q_EMIT targetChosen(result_.backend && result_.backend->measures ? "guide/simulator" : "guide/accuracy");
    });
    connect(change_, &QPushButton::clicked, this, [this] {
        const double swept = chosenPoint()->swept;
        Q_EMIT diffRequested("From " + result_.sweep->print(swept - 1) + " to " + result_.sweep->print(swept),
                             chosenPoint()->diff);
    });
    connect(goOn_, &QPushButton::clicked, this, [this] { start(result_); });
    connect(why_, &QPushButton::toggled, this, &LabPanel::showParts);
    connect(&runner_, &LabRunner::waiting, this, [this](const std::string& news) { sentence_->setText(qt(news)); });
    connect(&view, &ViewState::lookChanged, this, &LabPanel::showChart);
    connect(&runner_, &LabRunner::progressed, this, &LabPanel::showResult);
    connect(&runner_, &LabRunner::progressed, this, &LabPanel::runNextProgram);
    connect(chart_, &LabChart::choiceChanged, this, &LabPanel::showChoice);
    connect(parameters_, &ParameterBar::changed, this, &LabPanel::conditionsChanged);
    connect(&view, &ViewState::deviceChanged, this, &LabPanel::conditionsChanged);
    connect(&view, &ViewState::backendChanged, this, &LabPanel::conditionsChanged);
}

QWidget* LabPanel::makeBody() {
    run_->setObjectName("run");
    goOn_->setObjectName("goOn");
    why_->setCheckable(true);
    run_->setToolTip("Run or stop (Ctrl+R)");
    provenance_->setCursor(Qt::PointingHandCursor);
    legend_->setObjectName("legend");
    legend_->setTextFormat(Qt::RichText);
    legend_->setAlignment(Qt::AlignHCenter);
    table_->setObjectName("table");
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setTabKeyNavigation(false);
    table_->verticalHeader()->hide();
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->setMinimumHeight(chart_->minimumHeight());
    table_->hide();
    giveMenu(*more_);
    connect(more_->menu(), &QMenu::aboutToShow, this, [this] { fillMenu(*more_->menu()); });
    sentence_->setObjectName("sentence");
    pictureTitle_->setObjectName("pictureTitle");
    verdict_->setObjectName("verdict");
    progress_->setTextVisible(false);
    progress_->setAccessibleName("Progress");
    giveMenu(*onDiagram_);
    onDiagram_->menu()->addAction("The memory hierarchy", this,
                                  [this] { Q_EMIT overlayRequested("memory-hierarchy"); });
    onDiagram_->menu()->addAction("The SM", this, [this] { Q_EMIT overlayRequested("sm"); });

    QBoxLayout* heading = arrange(QBoxLayout::LeftToRight, {title_, provenance_}, title_, {}, 8);
    heading->setAlignment(provenance_, Qt::AlignVCenter);
    QBoxLayout* column =
        arrange(QBoxLayout::TopToBottom,
                {parameters_, progress_, chart_, table_, legend_, sentence_, pictureTitle_, picture_, caption_, note_},
                chart_, {14, 10, 14, 8}, 4);
    column->setStretchFactor(table_, 1);
    column->insertLayout(2, heading);
    column->insertWidget(column->indexOf(note_), change_, 0, Qt::AlignLeft);
    column->insertSpacing(column->indexOf(pictureTitle_), 8);
    column->insertStretch(column->indexOf(note_)); // For when there is no chart to take the room.
    column->insertLayout(column->indexOf(note_),
                         arrange(QBoxLayout::LeftToRight, {verdict_, goOn_, why_, onDiagram_, pin_, more_}, verdict_));
    auto* body = new QWidget;
    body->setLayout(column);
    return body;
}

void LabPanel::pin() {
    pin_->setEnabled(false);
    overlay(result_);
}

void LabPanel::overlay(lab::LabResult run) {
    if (run.saved && !pinned_.empty() && pinned_.back().saved == run.saved) {
        return;
    }
    if (pinned_.size() == mostPinned) {
        Q_EMIT failed("A chart keeps " + std::to_string(mostPinned) + " pinned runs, so the oldest has gone.");
        pinned_.erase(pinned_.begin());
    }
    pinned_.push_back(std::move(run));
    showChart();
}

void LabPanel::unpinAll() {
    pinned_.clear();
    showChart();
}

void LabPanel::hideSeries(bool hidden) {
    if (hidden) { // It is the chart that is to be revealed.
        why_->setChecked(false);
        showsTable_ = false;
    }
    chart_->reveal(hidden ? 0 : SIZE_MAX);
    showChart();
}

bool LabPanel::hidesSeries() const {
    return chart_->hiddenCount() > 0;
}

void LabPanel::revealNext() {
    chart_->reveal(chart_->hiddenCount() > 1 ? chart_->shownCount() + 1 : SIZE_MAX);
    showChart();
}

void LabPanel::useProgram(std::optional<cuda::Program> program) {
    if (program && !program_) {
        nextProgram_ = std::move(program);
        if (!isRunning()) {
            result_.sentence.empty() ? run() : runNextProgram();
        }
    } else if (program || program_) {
        program_ = std::move(program);
        run();
    } else {
        nextProgram_.reset();
    }
}

void LabPanel::runNextProgram() {
    if (nextProgram_ && !isRunning()) {
        pin();
        program_ = std::exchange(nextProgram_, std::nullopt);
        run();
    }
}

void LabPanel::present(const lab::Lab& lab) {
    if (&lab == lab_) {
        return;
    }
    const bool wasEdited = lab_ && lab_->id == lab.id && result_.backend && !result_.saved;
    if (lab_) {
        settingsOfLab_[lab_->id] = lab::assignmentsOf({.lab = lab_, .settings = settings()});
    }
    showsTable_ = showsTable_ && wasEdited;
    why_->setChecked(false);
    lab_ = &lab;
    program_.reset();
    nextProgram_.reset();
    chart_->forgetChoice();
    reset(settingsFrom(lab, settingsOfLab_[lab.id]));
    if (wasEdited && view_.connection().command.empty()) {
        run();
    }
}

void LabPanel::presentSaved(lab::LabResult run, const lab::Lab* lab) {
    static const Parameters none;
    runner_.abandon();
    lab_ = lab;
    program_.reset();
    nextProgram_.reset();
    parameters_->present(lab ? lab->parameters : none, lab ? settingsFrom(*lab, assignmentsOf(run)) : Settings());
    chart_->forgetChoice();
    chart_->reveal(SIZE_MAX);
    showResult(std::move(run));
}

void LabPanel::reset(const std::optional<Settings>& settings) {
    runner_.abandon();
    chart_->reveal(SIZE_MAX);
    if (settings) {
        parameters_->present(lab_->parameters, *settings);
    }
    if (lab_) {
        clearResult();
    }
}

const Settings& LabPanel::settings() const {
    return parameters_->settings();
}

void LabPanel::run() {
    if (lab_ && result_.saved) {
        pin();
    }
    start(std::nullopt);
}

void LabPanel::start(std::optional<lab::LabResult> earlier) {
    if (!lab_) {
        return;
    }
    const lab::WorkerOptions options{
        .command = workerCommand_, .backend = view_.backend(), .via = view_.connection().command};
    runner_.start(*lab_, settings(), earlier ? earlier->backend->device : view_.device(), options, {program_, earlier});
    if (earlier) {
        earlier->failure.reset();
    }
    earlier ? showResult(*earlier) : clearResult();
}

void LabPanel::runOrStop() {
    isRunning() ? runner_.stop() : run();
}

/// Points that no longer match the controls must not stay on the chart.
void LabPanel::conditionsChanged() {
    if (isRunning() || result_.backend) {
        run();
    } else if (lab_) {
        clearResult();
    }
}

void LabPanel::clearResult() {
    try {
        showResult(planLab(*lab_, parameters_->settings(), view_.device()));
    } catch (const InputError& error) {
        showResult({.lab = lab_, .failure = lab::Failure(lab::Failure::Kind::Refused, error.what())});
    }
}

void LabPanel::showResult(lab::LabResult result) {
    result_ = std::move(result);
    if (program_ && !result_.saved) {
        appendOnce(result_.notes, "The kernel was edited, and what is said of the lab’s own may not hold.");
    }
    run_->setEnabled(lab_ != nullptr);
    goOn_->setVisible(lab_ && !isRunning() && result_.canGoOn());
    run_->setText(isRunning() ? "Stop" : "Run");
    progress_->setMaximum(static_cast<int>(result_.plannedCount()) + 1);
    progress_->setValue(isRunning() ? static_cast<int>(result_.pointCount()) + 1 : 0);
    title_->setText(qt(result_.title));
    provenance_->setText(qt(result_.provenance() + (result_.saved ? " · saved"
                                                    : program_    ? " · edited"
                                                                  : ""))
                             .replace("&", "&&"));
    provenance_->setVisible(result_.backend.has_value());
    Strings notes = creditsOf(result_);
    notes.insert(notes.end(), result_.notes.begin(), result_.notes.end());
    if (result_.saved) {
        notes.insert(notes.begin(), originOf(result_));
    }
    notes.push_back(result_.backend ? methodOf(*result_.backend) : "");
    note_->setText(qt(join(notes, " ")));
    pin_->setVisible(result_.pointCount() > 0);
    pin_->setEnabled(!isRunning());
    showChart();
    showOutcome();
    showChoice();
}

void LabPanel::showChart() {
    chart_->refresh();
    QStringList keys;
    for (const LabChart::Key& key : chart_->legend()) {
        keys.append("<span style='color:" + key.colour.name() + "'>" + key.symbol + "</span>&nbsp;" +
                    key.name.toHtmlEscaped().replace(' ', key.name.size() < 50 ? "&nbsp;" : " "));
    }
    legend_->setText(keys.join("&nbsp;&nbsp;&nbsp;&nbsp; "));
    if (showsTable_) {
        fillTable(*table_, result_);
    }
    showParts();
}

/// A projector has room for the chart or the picture, and a hidden chart must not be given away.
void LabPanel::showParts() {
    const bool isPresenting = view_.isPresenting();
    const bool tells = !hidesSeries();
    const bool showsPicture = tells && (!isPresenting || why_->isChecked());
    const bool showsFigures = !isPresenting || !showsPicture;
    table_->setVisible(showsFigures && showsTable_ && tells);
    chart_->setVisible(showsFigures && table_->isHidden());
    legend_->setVisible(!chart_->isHidden() && !legend_->text().isEmpty());
    sentence_->setVisible(tells || isRunning() || result_.failure);
    for (QWidget* part : std::initializer_list<QWidget*>{pictureTitle_, picture_, caption_}) {
        part->setVisible(showsPicture);
    }
    change_->setVisible(showsPicture && chosenPoint() && chosenPoint()->counter);
    note_->setVisible(!isPresenting);
    why_->setVisible(isPresenting && tells && chosenPoint());
}

void LabPanel::showOutcome() {
    const std::string count =
        std::to_string(result_.pointCount()) + " of " + std::to_string(result_.plannedCount()) + " points";
    const lab::Point* wrong = result_.firstWrongPoint();
    const bool failed = result_.failure && result_.failure->kind() != lab::Failure::Kind::Stopped;
    setRole(*sentence_, failed || wrong ? "fault" : "");
    if (result_.failure) {
        sentence_->setText(
            qt(result_.failure->what() + (result_.pointCount() > 0 ? " The chart has " + count + "." : "")));
    } else if (wrong) {
        sentence_->setText(qt("The kernel’s output is wrong at the crossed points, so their times mean nothing: " +
                              wrong->mismatch + "."));
    } else {
        sentence_->setText(qt(!isRunning() ? result_.sentence
                              : result_.backend || view_.connection().name.empty()
                                  ? "Running: " + count
                                  : "Connecting to " + view_.connection().name + "…"));
    }
}

const lab::Point* LabPanel::chosenPoint() const {
    return chart_->chosenPoint();
}

void LabPanel::showChoice() {
    const lab::Point* point = chosenPoint();
    picture_->present(point);
    onDiagram_->setVisible(point && point->large.launches > 0 && point->large.outcome.timing);
    showParts();
    change_->setText(point ? qt(result_.changeAt(*point)).replace("&", "&&") + " · see the change" : "");
    const std::string series = point && std::ranges::count_if(result_.series, &lab::Series::wasRun) > 1 &&
                                       !contains(lowered(point->pictureTitle), lowered(chart_->chosenSeries().name))
                                   ? " (" + chart_->chosenSeries().name + ")"
                                   : "";
    pictureTitle_->setText(point ? qt("Why: " + point->pictureTitle + series) : "");
    caption_->setText(point ? qt(point->caption) : "");
    setRole(*verdict_, point && !point->verified() ? "fault" : "good");
    verdict_->setText(!point ? "" : point->verified() ? "✓ Output matches the reference" : "✗ Output is wrong");
    Q_EMIT choiceChanged();
}

} // namespace atlas::gui
