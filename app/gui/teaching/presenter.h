#pragma once

#include "gui/view_state.h"
#include "model/content.h"

#include <QEvent>
#include <QObject>
#include <QWidget>

#include <string>

class QButtonGroup;
class QKeyEvent;
class QLabel;
class QPushButton;

namespace atlas::gui {

class MainWindow;
class Veil;

/// The bar under a presentation. It steps a window through a playlist, by its buttons or a clicker's keys.
class Presenter : public QWidget {
    Q_OBJECT

public:
    Presenter(MainWindow& window, const model::Content& content, ViewState& view);

    /// With no steps, it presents whatever the window shows: the playlist that was left, if it is still at that step.
    void start(model::Playlist playlist = {}, size_t position = 0);
    void stop();
    size_t position() const { return position_; }

    /// It belongs above the stage.
    QLabel& caption() const { return *caption_; }
    /// After the window has gone somewhere.
    void follow();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool takeKey(const QKeyEvent& key);
    void advance(int steps);
    void showStep();
    void toggleHidden();
    void fitZoom();

    MainWindow& window_;
    const model::Content& content_;
    ViewState& view_;
    model::Playlist playlist_;
    size_t position_ = 0;
    std::string stepsPage_; ///< The step's caption stands while the window is at this page.
    Qt::WindowStates stateBefore_;
    QLabel* caption_;
    QPushButton* previous_;
    QLabel* count_;
    QPushButton* next_;
    QButtonGroup* views_;
    QPushButton* hide_;
    QPushButton* spotlight_;
    Veil* veil_;
};

} // namespace atlas::gui
