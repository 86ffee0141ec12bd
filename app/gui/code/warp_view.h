#pragma once

#include "gui/view_state.h"
#include "model/step_cursor.h"

#include <QTabWidget>

class QTableWidget;

namespace atlas::diagram {
struct Diagram;
}

namespace atlas::gui {

class SmPicture;

/// The state at a cursor: each lane's registers, shared memory, and the unit that is in use.
class WarpView : public QTabWidget {
public:
    WarpView(const ViewState& view, const diagram::Diagram* sm, const model::StepCursor& cursor,
             const Strings& ptxLines);

    void refresh();

private:
    void showRegisters();
    void showShared();
    std::string originOf(const sim::WarpSteps::Step& writer) const;

    const ViewState& view_;
    const model::StepCursor& cursor_;
    const Strings& ptxLines_;
    QTableWidget* registers_;
    QTableWidget* shared_;
    SmPicture* sm_;
};

} // namespace atlas::gui
