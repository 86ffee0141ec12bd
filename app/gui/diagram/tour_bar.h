#pragma once

#include "diagram/tour.h"
#include "gui/view_state.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QPushButton;

namespace atlas::gui {

/// A tour's caption, and the buttons that step, play and rewind it. It is hidden between tours.
class TourBar : public QWidget {
    Q_OBJECT

public:
    explicit TourBar(const ViewState& view);

    void start(const diagram::Tour& tour);
    void end();
    /// False where there is no such step.
    bool advance(int steps);
    /// Null between tours.
    const diagram::Tour::Step* step() const { return tour_ ? &tour_->steps[position_] : nullptr; }

Q_SIGNALS:
    /// Also when the tour ends.
    void stepped();

private:
    void goTo(size_t position);
    void describeStep();

    const ViewState& view_;
    const diagram::Tour* tour_ = nullptr;
    size_t position_ = 0;
    QTimer timer_;
    QLabel* title_;
    QLabel* caption_;
    QPushButton* rewind_;
    QPushButton* previous_;
    QPushButton* play_;
    QPushButton* next_;
};

} // namespace atlas::gui
