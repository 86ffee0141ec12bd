#pragma once

#include "gui/lab/lab_runner.h"
#include "gui/view_state.h"

#include <QScrollArea>

class QLabel;
class QProgressBar;
class QPushButton;
class QMenu;
class QTableWidget;

namespace atlas::gui {

class LabChart;
class ParameterBar;
class WhyPicture;

/// The Lab tab: controls, the chart as it fills, the picture of why, and what the run shows.
class LabPanel : public QScrollArea {
    Q_OBJECT

public:
    LabPanel(const ViewState& view, Strings workerCommand);

    /// Another lab ends the run of this one.
    void present(const lab::Lab& lab);
    /// Shows a saved run. `lab` is the one that could repeat it, or null.
    void presentSaved(lab::LabResult run, const lab::Lab* lab);
    /// Ends any run, and empties the chart.
    void reset(const std::optional<Settings>& settings = {});
    const Settings& settings() const;
    void run();
    void runOrStop();

    bool isRunning() const { return runner_.isRunning(); }
    const lab::LabResult& result() const { return result_; }
    const lab::Point* chosenPoint() const;
    const std::vector<lab::LabResult>& pinned() const { return pinned_; }
    /// Keeps the run, to be drawn under later ones.
    void pin();
    void overlay(lab::LabResult run);
    void unpinAll();

    /// Hides every series, and what is said of them, until each is revealed; or shows them all.
    void hideSeries(bool hidden);
    bool hidesSeries() const;
    void revealNext();
    /// Runs this in place of the lab's own program, over the original's curve, until it is taken away or another lab is
    /// shown.
    void useProgram(std::optional<cuda::Program> program);

Q_SIGNALS:
    void choiceChanged();
    /// The reader wants the chosen point's launch drawn on that diagram.
    void overlayRequested(const std::string& diagram);
    void targetChosen(const std::string& target);
    /// The reader wants to see how the chosen rung's source differs from the one before.
    void diffRequested(const std::string& title, const std::string& diff);
    void failed(const std::string& message);
    void overlayFileRequested();

private:
    QWidget* makeBody();
    void fillMenu(QMenu& menu);
    void exportAs(const QString& title, const QString& extension);
    void start(std::optional<lab::LabResult> earlier);
    void showParts();
    void showChart();
    void conditionsChanged();
    void runNextProgram();
    void clearResult();
    void showResult(lab::LabResult result);
    void showChoice();
    void showOutcome();

    const ViewState& view_;
    Strings workerCommand_;
    const lab::Lab* lab_ = nullptr;
    std::map<std::string, Strings> settingsOfLab_; ///< As "name=value", which outlasts an edit of the lab.
    lab::LabResult result_;
    std::vector<lab::LabResult> pinned_;
    std::optional<cuda::Program> program_;
    std::optional<cuda::Program> nextProgram_; ///< It waits for the original's curve.
    bool showsTable_ = false;
    LabRunner runner_;

    QPushButton* run_;
    ParameterBar* parameters_;
    QProgressBar* progress_;
    QLabel* title_;
    QPushButton* pin_;
    QPushButton* more_;
    QPushButton* provenance_;
    LabChart* chart_;
    QTableWidget* table_;
    QLabel* legend_;
    QLabel* sentence_;
    QLabel* pictureTitle_;
    WhyPicture* picture_;
    QLabel* caption_;
    QPushButton* change_;
    QLabel* verdict_;
    QPushButton* onDiagram_;
    QLabel* note_;
    QPushButton* goOn_;
    QPushButton* why_;
};

} // namespace atlas::gui
