#include "gui/diagram/tour_bar.h"

#include "gui/widgets.h"
#include "support/qt_json.h"

namespace atlas::gui {
namespace {

// Playing gives each caption the time to be read.
constexpr int millisecondsPerStep = 1500;
constexpr int millisecondsPerCharacter = 45;

} // namespace

TourBar::TourBar(const ViewState& view)
    : view_(view), title_(makeLabel("subheading")), caption_(makeLabel("")),
      rewind_(makeFlatButton("tourRewind", "Rewind", "Go to the first step")),
      previous_(makeFlatButton("tourPrevious", "← Back", "Previous step")),
      play_(makeFlatButton("tourPlay", "Play", "Play or pause")),
      next_(makeFlatButton("tourNext", "Next →", "Next step")) {
    setObjectName("tourBar");
    setAttribute(Qt::WA_StyledBackground);
    hide();
    caption_->setObjectName("tourCaption");
    caption_->setAlignment(Qt::AlignTop);
    caption_->setMinimumHeight(52); // So that the drawing does not jump between steps.
    play_->setCheckable(true);
    QPushButton* close = makeFlatButton("tourEnd", "End", "End the tour");
    QBoxLayout* buttons = arrange(QBoxLayout::LeftToRight, {rewind_, previous_, play_, next_, close}, nullptr);
    buttons->insertStretch(4);
    QBoxLayout* column = arrange(QBoxLayout::TopToBottom, {title_, caption_}, nullptr, {12, 8, 8, 4}, 3);
    column->addLayout(buttons);
    setLayout(column);

    connect(rewind_, &QPushButton::clicked, this, [this] { goTo(0); });
    connect(previous_, &QPushButton::clicked, this, [this] { goTo(position_ - 1); });
    connect(next_, &QPushButton::clicked, this, [this] { goTo(position_ + 1); });
    connect(&timer_, &QTimer::timeout, this, [this] { isVisible() ? goTo(position_ + 1) : play_->setChecked(false); });
    connect(close, &QPushButton::clicked, this, &TourBar::end);
    connect(play_, &QPushButton::toggled, this,
            [this](bool playing) { playing && !next_->isEnabled() ? goTo(0) : describeStep(); });
    connect(&view, &ViewState::deviceChanged, this, &TourBar::describeStep);
}

void TourBar::start(const diagram::Tour& tour) {
    tour_ = &tour;
    show();
    goTo(0);
    next_->setFocus();
}

void TourBar::end() {
    if (std::exchange(tour_, nullptr)) {
        play_->setChecked(false);
        hide();
        Q_EMIT stepped();
    }
}

bool TourBar::advance(int steps) {
    const bool exists = tour_ && position_ + steps < tour_->steps.size();
    if (exists) {
        goTo(position_ + steps);
    }
    return exists;
}

void TourBar::goTo(size_t position) {
    position_ = position;
    const bool isLast = position_ + 1 == tour_->steps.size();
    play_->setChecked(play_->isChecked() && !isLast);
    rewind_->setEnabled(position_ > 0);
    previous_->setEnabled(position_ > 0);
    next_->setEnabled(!isLast);
    describeStep();
    Q_EMIT stepped();
}

void TourBar::describeStep() {
    timer_.stop();
    play_->setText(play_->isChecked() ? "Pause" : "Play");
    if (!tour_) {
        return;
    }
    title_->setText(
        qt(tour_->title + " · " + std::to_string(position_ + 1) + " of " + std::to_string(tour_->steps.size())));
    try {
        caption_->setText(qt(step()->caption.expand(view_.device().scope())).simplified());
    } catch (const InputError& error) {
        caption_->setText(error.what());
    }
    if (play_->isChecked()) {
        timer_.start(millisecondsPerStep + millisecondsPerCharacter * static_cast<int>(caption_->text().size()));
    }
}

} // namespace atlas::gui
