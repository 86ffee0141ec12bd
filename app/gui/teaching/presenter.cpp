#include "gui/teaching/presenter.h"

#include "gui/device_choice.h"
#include "gui/diagram/diagram_stage.h"
#include "gui/lab/lab_panel.h"
#include "gui/main_window.h"
#include "gui/teaching/veil.h"
#include "gui/widgets.h"
#include "support/qt_json.h"

#include <QAbstractButton>
#include <QApplication>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QComboBox>
#include <QEvent>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QObject>
#include <QPushButton>
#include <QSize>
#include <QSizeF>
#include <QString>
#include <QWindow>

#include <algorithm>
#include <cmath>
#include <utility>

namespace atlas::gui {
namespace {

using View = model::Playlist::View;

// The least room, before zooming, in which every control fits.
constexpr QSizeF roomForOne(680, 480);
constexpr QSizeF roomForStepper(800, 520);

/// A longer caption would take the stage's room.
std::string shortened(const std::string& caption) {
    constexpr qsizetype longest = 300;
    return qt(caption).size() > longest ? qt(caption).left(longest).toStdString() + "…" : caption;
}

bool isTyping() {
    const QWidget* focus = QApplication::focusWidget();
    return focus && (focus->inherits("QsciScintillaBase") || focus->inherits("QLineEdit") ||
                     focus->inherits("QAbstractSpinBox"));
}

bool focusTakesArrows(bool chartMay) {
    const QWidget* focus = QApplication::focusWidget();
    return isTyping() || (focus && (focus->inherits("QSlider") || (chartMay && focus->inherits("QGraphicsView"))));
}

} // namespace

Presenter::Presenter(MainWindow& window, const model::Content& content, ViewState& view)
    : window_(window), content_(content), view_(view), caption_(makeLabel("")),
      previous_(makeFlatButton("previousStep", "←", "Back (Page Up)")), count_(makeLabel("note", "", false)),
      next_(makeFlatButton("nextStep", "→", "Reveal, or go on (Page Down)")), views_(new QButtonGroup(this)),
      hide_(makeFlatButton("hideChart", "Hide chart", "Hide the chart until it is revealed, or show it all (H)")),
      spotlight_(makeFlatButton("spotlight", "Spotlight", "Dim all but the pointer (S)")), veil_(new Veil(window)) {
    setObjectName("presenter");
    setAttribute(Qt::WA_StyledBackground);
    caption_->setObjectName("caption");
    spotlight_->setCheckable(true);
    QPushButton* leave = makeFlatButton("leave", "Leave", "End the presentation (Esc)");
    auto* gap = new QWidget;
    QBoxLayout* row =
        arrange(QBoxLayout::LeftToRight,
                {previous_, count_, next_, gap, hide_, spotlight_, makeDeviceChoice(content, view), leave}, gap,
                {6, 3, 6, 3}, 4);
    for (const auto& [shown, title] :
         {std::pair(View::Page, "Page"), std::pair(View::Diagram, "Diagram"), std::pair(View::Lab, "Lab"),
          std::pair(View::Code, "Code"), std::pair(View::Stepper, "Stepper")}) {
        QPushButton* button = makeFlatButton(title, title, QString("Show the ") + QString(title).toLower());
        button->setCheckable(true);
        views_->addButton(button, static_cast<int>(shown));
        row->insertWidget(row->indexOf(gap), button);
    }
    setLayout(row);
    connect(previous_, &QPushButton::clicked, this, [this] { advance(-1); });
    connect(next_, &QPushButton::clicked, this, [this] { advance(1); });
    connect(views_, &QButtonGroup::idClicked, this, [this](int shown) {
        window_.showView(static_cast<View>(shown));
        setFocus(); // Or an editor would take the clicker's keys for text.
    });
    connect(hide_, &QPushButton::clicked, this, &Presenter::toggleHidden);
    connect(spotlight_, &QPushButton::toggled, this,
            [this](bool on) { veil_->setKind(on ? Veil::Kind::Spotlight : Veil::Kind::None); });
    connect(leave, &QPushButton::clicked, this, &Presenter::stop);
}

void Presenter::start(model::Playlist playlist, size_t position) {
    const bool hasSteps = !playlist.steps.empty();
    if (hasSteps || stepsPage_ != window_.place().page) {
        playlist_ = std::move(playlist);
        position_ = std::min(position, std::max<size_t>(playlist_.steps.size(), 1) - 1);
    }
    if (hasSteps) {
        window_.lab().unpinAll(); // Those of its preparation are no part of the lecture.
    }
    if (!view_.isPresenting()) {
        stateBefore_ = window_.windowState();
        window_.winId();
        window_.windowHandle()->installEventFilter(this);
        view_.presentAt(1);
        if (window_.minimumSize() != window_.maximumSize()) { // A screenshot's size is fixed.
            window_.setWindowState(stateBefore_ | Qt::WindowFullScreen);
        }
    }
    hasSteps ? showStep() : follow();
    fitZoom();
    next_->setFocus();
}

void Presenter::stop() {
    window_.windowHandle()->removeEventFilter(this);
    spotlight_->setChecked(false);
    veil_->setKind(Veil::Kind::None);
    window_.lab().hideSeries(false);
    view_.presentAt(0);
    window_.setWindowState(stateBefore_);
}

void Presenter::follow() {
    if (!view_.isPresenting()) {
        return;
    }
    const bool hasSteps = !playlist_.steps.empty();
    const bool hasCaption =
        hasSteps && stepsPage_ == window_.place().page && !playlist_.steps[position_].caption.empty();
    const View shown = window_.view();
    const bool marksPart = shown == View::Diagram && window_.place().marksPart && !contains(window_.place().page, "/");
    caption_->setText(qt(hasCaption  ? shortened(playlist_.steps[position_].caption)
                         : marksPart ? content_.titleOf(window_.place().page)
                                     : ""));
    caption_->setVisible(!caption_->text().isEmpty());
    const bool hides = shown == View::Lab && window_.lab().hidesSeries();
    count_->setText(hasSteps ? QString("%1 of %2").arg(position_ + 1).arg(playlist_.steps.size()) : "");
    previous_->setVisible(hasSteps);
    next_->setText(hides ? "Reveal" : "→");
    next_->setVisible(hasSteps || hides);
    hide_->setVisible(shown == View::Lab);
    hide_->setText(hides ? "Show all" : "Hide chart");
    if (QAbstractButton* button = views_->button(static_cast<int>(shown)); !button->isChecked()) {
        button->setChecked(true);
        fitZoom();
    }
}

void Presenter::fitZoom() {
    const QSizeF room = window_.view() == View::Stepper ? roomForStepper : roomForOne;
    const QSize screen = window_.windowHandle()->size();
    view_.presentAt(
        std::max(std::floor(20 * std::min(screen.width() / room.width(), screen.height() / room.height())) / 20, 1.0));
}

void Presenter::advance(int steps) {
    if (window_.view() == View::Diagram && window_.diagrams().stepTour(steps)) {
        return;
    }
    if (steps > 0 && window_.view() == View::Lab && window_.lab().hidesSeries()) {
        window_.lab().revealNext();
        follow();
    } else if (position_ + steps < playlist_.steps.size()) {
        position_ += steps;
        showStep();
    }
}

void Presenter::showStep() {
    // The same GPU, whichever way the step was reached.
    model::Playlist::Step step = playlist_.steps[position_];
    for (size_t earlier = position_; step.device.empty() && earlier-- > 0;) {
        step.device = content_.findDevice(playlist_.steps[earlier].device) ? playlist_.steps[earlier].device : "";
    }
    window_.showStep(step);
    stepsPage_ = window_.place().page;
    follow();
    setFocus();
}

void Presenter::toggleHidden() {
    window_.lab().hideSeries(!window_.lab().hidesSeries());
    follow();
}

/// Clickers send Page Up and Page Down, or arrows; and a full stop or B to blank the screen.
bool Presenter::takeKey(const QKeyEvent& key) {
    if (veil_->kind() == Veil::Kind::Blank) {
        veil_->setKind(spotlight_->isChecked() ? Veil::Kind::Spotlight : Veil::Kind::None);
        return true;
    }
    const int code = key.key();
    const bool steps = !playlist_.steps.empty() || window_.view() == View::Lab ||
                       (window_.view() == View::Diagram && !window_.diagrams().isPlain());
    const bool takesArrows = steps && !focusTakesArrows(playlist_.steps.empty());
    if ((steps && code == Qt::Key_PageDown) || (takesArrows && code == Qt::Key_Right)) {
        advance(1);
    } else if ((steps && code == Qt::Key_PageUp) || (takesArrows && code == Qt::Key_Left)) {
        advance(-1);
    } else if (code == Qt::Key_Escape) {
        stop();
    } else if (!isTyping() && (code == Qt::Key_Period || code == Qt::Key_B)) {
        veil_->setKind(Veil::Kind::Blank);
    } else if (!isTyping() && (code == Qt::Key_S || code == Qt::Key_H)) {
        code == Qt::Key_S ? spotlight_->toggle() : toggleHidden();
    } else {
        return false;
    }
    return true;
}

/// On the native window, which sees a key or the pointer before an editor or a web view can keep it.
bool Presenter::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        fitZoom();
        veil_->setGeometry({{}, window_.windowHandle()->size()});
    } else if (event->type() == QEvent::MouseMove) {
        veil_->pointAt(static_cast<QMouseEvent*>(event)->pos());
    } else if (event->type() == QEvent::KeyPress && !QApplication::activePopupWidget()) {
        const auto& key = *static_cast<QKeyEvent*>(event);
        return !key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier) && takeKey(key);
    }
    return false;
}

} // namespace atlas::gui
