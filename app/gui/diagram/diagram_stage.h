#pragma once

#include "gui/web/web_pane.h"
#include "model/content.h"

class QCheckBox;
class QComboBox;
class QPushButton;

namespace atlas::gui {

class ParameterBar;
class TourBar;

/// A launch, and the GPU that it was simulated on.
struct Overlay {
    diagram::Run run;
    hardware::Device device;
};

/// The Diagram tab: the drawing, and what chooses, compares, tours and exports it.
class DiagramStage : public QWidget {
    Q_OBJECT

public:
    DiagramStage(const model::Content& content, const ViewState& view, WebProfile& profile);

    void present(const std::string& diagram, const std::string& markedTerm);
    /// Of the diagram that is shown.
    const Settings& settings() const;
    void setSettings(const Settings& settings);
    void setOverlay(std::optional<Overlay> overlay);
    void showOverlay();
    void startTour(const diagram::Tour& tour);
    /// False where there is no tour, or no such step of it.
    bool stepTour(int steps);
    /// With no comparison, tour or run on it.
    bool isPlain() const;
    /// Null ends the comparison.
    void compareWith(const hardware::Device* other);
    /// Throws InputError.
    void save(const Path& file) const;
    WebPane& web() const { return *web_; }

Q_SIGNALS:
    void partChosen(const std::string& term);
    void targetChosen(const std::string& target);
    /// A tour has moved on to another diagram.
    void diagramNeeded(const std::string& diagram);
    void comparingChanged(bool comparing);
    void failed(const std::string& message);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    QPushButton* makeToursButton();

    QPushButton* makeExportButton();
    void listContent();
    void askToSave(const QString& extension);
    void followTour();
    void redraw();
    double layoutWidth() const;
    std::string svg(double width, bool forExport) const;

    const model::Content& content_;
    const ViewState& view_;
    const diagram::Diagram* diagram_ = nullptr;
    std::string markedTerm_;
    const hardware::Device* comparedWith_ = nullptr;
    std::optional<Overlay> overlay_;
    bool greyscale_ = false;
    double drawnWidth_ = 0;

    QComboBox* choice_;
    QPushButton* compare_;
    QPushButton* endComparison_;
    QCheckBox* overlaySwitch_;
    ParameterBar* parameters_;
    WebPane* web_;
    TourBar* tour_;
};

} // namespace atlas::gui
