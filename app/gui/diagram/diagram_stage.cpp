#include "gui/diagram/diagram_stage.h"

#include "gui/diagram/image_export.h"
#include "gui/diagram/tour_bar.h"
#include "gui/file_dialogs.h"
#include "gui/parameter_bar.h"
#include "gui/widgets.h"
#include "support/qt_json.h"

#include <QCheckBox>
#include <QComboBox>
#include <QMenu>
#include <QWidget>

namespace atlas::gui {
namespace {

// A wider layout is taken once it can be shown this much larger than full size.
constexpr double comfortableScale = 1.08;
constexpr size_t maxLevels = 16;

std::string crumb(const diagram::Diagram& diagram) {
    return R"(<a href="#" data-target="diagram/)" + escapedMarkup(diagram.id) + "\">" +
           escapedMarkup(diagram.shortTitle) + "</a>";
}

/// The levels around a diagram, and the next ones in.
std::string crumbsOf(const model::Content& content, const diagram::Diagram& diagram) {
    Strings trail{"<b>" + escapedMarkup(diagram.shortTitle) + "</b>"};
    for (const auto* outer = content.findDiagram(diagram.parent); outer && trail.size() < maxLevels;
         outer = content.findDiagram(outer->parent)) {
        trail.insert(trail.begin(), crumb(*outer));
    }
    Strings inner;
    for (const diagram::Diagram& other : content.diagrams()) {
        if (other.parent == diagram.id) {
            inner.push_back(crumb(other));
        }
    }
    return join(trail, " › ") + (inner.empty() ? "" : " › " + join(inner, " · "));
}

QComboBox* makeDiagramChoice() {
    auto* box = new QComboBox;
    box->setObjectName("diagramChoice");
    box->setAccessibleName("Diagram");
    box->setMaxVisibleItems(30);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMaximumWidth(300);
    return box;
}

QPushButton* makeMenuButton(const char* name, const QString& text, const QString& description) {
    QPushButton* button = makeFlatButton(name, text, description);
    giveMenu(*button);
    return button;
}

} // namespace

DiagramStage::DiagramStage(const model::Content& content, const ViewState& view, WebProfile& profile)
    : content_(content), view_(view), choice_(makeDiagramChoice()),
      compare_(makeMenuButton("compare", "Compare", "Draw another GPU beside this one")),
      endComparison_(new QPushButton("End comparison")), overlaySwitch_(new QCheckBox("Show the lab’s run on it")),
      parameters_(new ParameterBar(view, overlaySwitch_)), web_(new WebPane(profile, view, "stage")),
      tour_(new TourBar(view)) {
    endComparison_->setObjectName("endComparison");
    endComparison_->hide();
    overlaySwitch_->setObjectName("overlay");
    web_->setAccessibleName("Diagram");
    QBoxLayout* tools =
        arrange(QBoxLayout::LeftToRight, {choice_, endComparison_, makeToursButton(), compare_, makeExportButton()},
                choice_, {}, 2);
    tools->insertStretch(1);
    QBoxLayout* controls = arrange(QBoxLayout::TopToBottom, {parameters_}, nullptr, {12, 7, 8, 2}, 5);
    controls->insertLayout(0, tools);
    auto* bar = new QWidget;
    bar->setObjectName("diagramTools");
    bar->setLayout(controls);
    setLayout(arrange(QBoxLayout::TopToBottom, {bar, web_, tour_}, web_));

    connect(choice_, &QComboBox::activated, this,
            [this] { Q_EMIT targetChosen("diagram/" + choice_->currentData().toString().toStdString()); });
    connect(web_, &WebPane::acted, this, [this](const std::string& action, const std::string& value) {
        if (action == "part") {
            compareWith(nullptr); // Its page needs the room back.
            Q_EMIT partChosen(value);
        } else {
            Q_EMIT targetChosen(value);
        }
    });
    connect(endComparison_, &QPushButton::clicked, this, [this] { compareWith(nullptr); });
    connect(overlaySwitch_, &QCheckBox::toggled, this, &DiagramStage::redraw);
    connect(parameters_, &ParameterBar::changed, this, &DiagramStage::redraw);
    connect(tour_, &TourBar::stepped, this, &DiagramStage::followTour);
    connect(&view, &ViewState::deviceChanged, this, &DiagramStage::redraw);
    connect(&view, &ViewState::lookChanged, this, &DiagramStage::redraw);
    connect(&view, &ViewState::contentChanged, this, &DiagramStage::listContent);
    listContent();
}

QPushButton* DiagramStage::makeToursButton() {
    QPushButton* button = makeMenuButton("tours", "Tours", "Guided tours");
    for (const diagram::Tour& tour : content_.tours()) {
        button->menu()->addAction(qt(tour.title), this, [this, &tour] { Q_EMIT targetChosen("tour/" + tour.id); });
    }
    return button;
}

void DiagramStage::listContent() {
    choice_->clear();
    std::string group;
    for (const diagram::Diagram& diagram : content_.diagrams()) {
        if (diagram.group != std::exchange(group, diagram.group) && choice_->count() > 0) {
            choice_->insertSeparator(choice_->count());
        }
        choice_->addItem(qt(diagram.title), qt(diagram.id));
    }
    choice_->setCurrentIndex(diagram_ ? choice_->findData(qt(diagram_->id)) : 0);
    compare_->menu()->clear();
    for (const hardware::Device& device : content_.devices().devices()) {
        compare_->menu()->addAction(qt(device.name() + " · " + device.text("architecture")), this,
                                    [this, &device] { compareWith(&device); });
    }
}

const Settings& DiagramStage::settings() const {
    return parameters_->settings();
}

void DiagramStage::setSettings(const Settings& settings) {
    parameters_->present(diagram_->parameters, settings);
    redraw();
}

QPushButton* DiagramStage::makeExportButton() {
    QPushButton* button = makeMenuButton("export", "Export", "Save the drawing for slides");
    for (const QString& extension : QStringList{"svg", "png", "pdf"}) {
        button->menu()->addAction("Save as " + extension.toUpper() + "…", this,
                                  [this, extension] { askToSave(extension); });
    }
    button->menu()->addSeparator();
    QAction* greyscale = button->menu()->addAction("Greyscale", this, [this](bool on) {
        greyscale_ = on;
        redraw();
    });
    greyscale->setCheckable(true);
    return button;
}

void DiagramStage::askToSave(const QString& extension) {
    try {
        if (const Path file = askWhereToSave(this, "Export the diagram",
                                             qt(diagram_->id + "-" + view_.device().id() + ".") + extension);
            !file.empty()) {
            save(file);
        }
    } catch (const InputError& error) {
        Q_EMIT failed(error.what());
    }
}

void DiagramStage::save(const Path& file) const {
    saveDrawing(svg(comparedWith_ ? diagram::layoutWidths[1] : diagram::layoutWidths.back(), true), file);
}

void DiagramStage::present(const std::string& diagram, const std::string& markedTerm) {
    const diagram::Diagram* wanted = content_.findDiagram(diagram);
    markedTerm_ = markedTerm;
    if (wanted && wanted != std::exchange(diagram_, wanted)) {
        choice_->setCurrentIndex(choice_->findData(qt(diagram)));
        parameters_->present(wanted->parameters, wanted->parameters.settings());
    }
    if (tour_->step() && tour_->step()->diagram != diagram) {
        tour_->end();
    }
    redraw();
}

void DiagramStage::setOverlay(std::optional<Overlay> overlay) {
    overlay_ = std::move(overlay);
    redraw();
}

void DiagramStage::showOverlay() {
    overlaySwitch_->setChecked(true);
}

void DiagramStage::startTour(const diagram::Tour& tour) {
    compareWith(nullptr);
    overlaySwitch_->setChecked(false);
    tour_->start(tour);
}

bool DiagramStage::stepTour(int steps) {
    return tour_->advance(steps);
}

bool DiagramStage::isPlain() const {
    return !comparedWith_ && !tour_->step() && !(overlaySwitch_->isVisible() && overlaySwitch_->isChecked());
}

void DiagramStage::followTour() {
    if (const diagram::Tour::Step* step = tour_->step()) {
        Q_EMIT diagramNeeded(step->diagram);
        parameters_->present(diagram_->parameters, step->settings);
    }
    redraw();
}

void DiagramStage::compareWith(const hardware::Device* other) {
    if (other != std::exchange(comparedWith_, other)) {
        endComparison_->setVisible(other != nullptr);
        Q_EMIT comparingChanged(other != nullptr);
        redraw();
    }
}

double DiagramStage::layoutWidth() const {
    // A presentation may shrink a diagram, and the widest layout is the one that most nearly fits a screen's height.
    const double room = width() / view_.zoom() / (comparedWith_ ? 2 : 1) * (view_.isPresenting() ? 1.25 : 1);
    double chosen = diagram::layoutWidths.front();
    for (const double candidate : diagram::layoutWidths) {
        chosen = candidate * comfortableScale <= room ? candidate : chosen;
    }
    return chosen;
}

std::string DiagramStage::svg(double width, bool forExport) const {
    const bool overlaid = overlay_ && overlaySwitch_->isChecked() && diagram_->showsRuns() && !comparedWith_;
    std::vector<hardware::Device> devices{overlaid ? overlay_->device : view_.device()};
    if (comparedWith_) {
        devices.push_back(*comparedWith_);
    }
    diagram::SvgOptions options = content_.svgOptions(greyscale_ ? Theme::Greyscale : view_.theme());
    options.titled = forExport;
    // Marking the page's part would compete with what a comparison or a run marks.
    options.markedTerm = comparedWith_ || overlaid ? "" : markedTerm_;
    options.spotlight = tour_->step() ? tour_->step()->parts : Strings();
    return toSvg(scenesOf(*diagram_, devices, width, parameters_->settings(), overlaid ? &overlay_->run : nullptr),
                 options);
}

void DiagramStage::redraw() {
    if (!diagram_ || !isVisible()) {
        return;
    }
    const bool offersOverlay = overlay_ && diagram_->showsRuns() && !comparedWith_;
    overlaySwitch_->setVisible(offersOverlay);
    parameters_->setVisible(offersOverlay || !diagram_->parameters.all().empty());
    drawnWidth_ = layoutWidth();
    std::string drawing;
    try {
        drawing = svg(drawnWidth_, false);
    } catch (const InputError& error) {
        drawing = "<p class=\"fault\">" + escapedMarkup(error.what()) + "</p>";
    }
    web_->present({{"id", qt(diagram_->id)},
                   {"svg", qt(drawing)},
                   {"presenting", view_.isPresenting()},
                   {"crumbs", qt(crumbsOf(content_, *diagram_))}});
}

void DiagramStage::resizeEvent(QResizeEvent*) {
    if (layoutWidth() != drawnWidth_) {
        redraw();
    }
}

void DiagramStage::showEvent(QShowEvent*) {
    redraw();
}

} // namespace atlas::gui
