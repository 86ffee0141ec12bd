#include "gui/lab/lab_chart.h"

#include "gui/theme.h"
#include "support/number_format.h"
#include "support/qt_json.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QLegendMarker>
#include <QLineSeries>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace atlas::gui {
namespace {

constexpr int reach = 24; // How near the pointer must be to a point, in pixels.

constexpr double barsWidth = 0.72; // Of the room between two rungs.

using Style = Trace::Style;

std::string tickText(const lab::Sweep& sweep, double x) {
    return sweep.rungs.empty() && !sweep.xIsBytes ? formatShort(x) : sweep.print(x);
}

} // namespace

LabChart::LabChart(const ViewState& view, const lab::LabResult& result, const std::vector<lab::LabResult>& pinned)
    : view_(view), result_(result), pinned_(pinned) {
    setObjectName("chart");
    setAccessibleName("Chart. The arrow keys choose a point.");
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(FullViewportUpdate);
    setMinimumHeight(210);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::MinimumExpanding); // It takes the room that is left.
    setMouseTracking(true);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setMargins({0, 0, 6, 0});
    chart()->setBackgroundRoundness(0);
    chart()->legend()->hide(); // It cuts long names short, so the panel has one that wraps.
    connect(&view, &ViewState::lookChanged, this, &LabChart::refresh);
}

void LabChart::refresh() {
    chart()->removeAllSeries();
    for (QAbstractAxis* axis : chart()->axes()) {
        chart()->removeAxis(axis);
        delete axis;
    }
    chart()->setBackgroundBrush(QColor(view_.palette().background));
    data_ = result_.sweep ? ChartData(result_, pinned_) : ChartData();
    barCount_ = std::ranges::count(data_.traces, Style::Bars, &Trace::style);
    hidden_ = data_.traces.size() - std::min(revealed_, data_.traces.size());
    data_.traces.resize(data_.traces.size() - hidden_);
    if (result_.sweep) {
        addAxis(data_.x, Qt::AlignBottom, result_.sweep->xLabel);
        addAxis(data_.y, Qt::AlignLeft,
                result_.sweep->chart.label +
                    (result_.sweep->chart.unit.empty() ? "" : ", " + result_.sweep->chart.unit));
        addTraces();
    }
}

/// Every axis runs from 0 to 1, with its ticks as categories, so that bytes, powers and rungs are all labelled alike.
void LabChart::addAxis(const Axis& axis, Qt::Alignment side, const std::string& title) {
    auto* drawn = new QCategoryAxis;
    drawn->setRange(0, 1);
    drawn->setStartValue(-1);
    drawn->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    const bool isRungs = side == Qt::AlignBottom && !result_.sweep->rungs.empty();
    for (const double tick : axis.ticks) {
        const QString text =
            qt(side == Qt::AlignBottom ? tickText(*result_.sweep, tick) : formatShort(tick)).toHtmlEscaped();
        drawn->append(isRungs ? "<center>" +
                                    QString(text).replace(text.lastIndexOf(' '), text.contains(' ') ? 1 : 0,
                                                          text.contains(' ') ? "<br>" : "") +
                                    "</center>"
                              : text,
                      axis.shareAt(tick));
    }
    drawn->setTitleText(qt(title).toHtmlEscaped());
    drawn->setGridLineVisible(side == Qt::AlignLeft);
    drawn->setLineVisible(side == Qt::AlignBottom);
    drawn->setTruncateLabels(false);
    drawn->setLabelsFont(fontOf(view_, isRungs && width() < 80 * std::ssize(axis.ticks) * view_.zoom() ? 10 : 12));
    drawn->setTitleFont(fontOf(view_, 12));
    drawn->setLabelsColor(view_.palette().muted);
    drawn->setTitleBrush(QColor(view_.palette().muted));
    drawn->setGridLineColor(view_.palette().border);
    drawn->setLinePenColor(view_.palette().border);
    chart()->addAxis(drawn, side);
}

void LabChart::addTraces() {
    const auto add = [&](QAbstractSeries* series) {
        chart()->addSeries(series);
        for (QAbstractAxis* axis : chart()->axes()) {
            series->attachAxis(axis);
        }
    };
    add(new QLineSeries); // The axes need one, even before a run.
    for (const Trace& trace : data_.traces) {
        auto* line = new QLineSeries(chart());
        for (const auto& point : trace.points) {
            const QPointF place = placeIn(trace, point);
            if (trace.style == Style::Line) {
                line->append(place);
            } else if (trace.style == Style::Bars) {
                const double half = barsWidth / 2.2 / static_cast<double>(barCount_) / (data_.x.most - data_.x.least);
                line->append({{place.x() - half, 0},
                              {place.x() - half, place.y()},
                              {place.x() + half, place.y()},
                              {place.x() + half, 0}});
            }
        }
        if (trace.style == Style::Bars && line->count() > 0) {
            auto* area = new QAreaSeries(line);
            line->setParent(area);
            area->setPen(Qt::NoPen);
            area->setBrush(fillOf(trace));
            add(area);
        } else {
            const bool isPlain = !trace.isPinned && trace.source != lab::Source::Calculated;
            line->setPen(QPen(colourOf(trace), (isPlain ? 2.5 : 1.8) * view_.zoom(),
                              trace.isPinned ? Qt::DashLine : Qt::SolidLine));
            add(line);
        }
    }
}

/// In the axes' own units. The bars of one rung stand side by side.
QPointF LabChart::placeIn(const Trace& trace, std::pair<double, double> point) const {
    double shift = 0;
    if (trace.style == Style::Bars) {
        const auto before = std::ranges::count(data_.traces.data(), &trace, Style::Bars, &Trace::style);
        shift = barsWidth * ((static_cast<double>(before) + 0.5) / static_cast<double>(barCount_) - 0.5);
    }
    const auto within = [](double share) { return share > 0 ? std::min(share, 1.0) : 0; };
    return {within(data_.x.shareAt(point.first + shift)), within(data_.y.shareAt(point.second))};
}

QPointF LabChart::inScene(QPointF share) const {
    const QRectF plot = chart()->plotArea();
    return chart()->mapToScene({plot.left() + share.x() * plot.width(), plot.bottom() - share.y() * plot.height()});
}

QColor LabChart::colourOf(const Trace& trace) const {
    const Palette palette = view_.palette();
    if (trace.source == lab::Source::Published) {
        return palette.text;
    }
    const std::array colours{qt(palette.memory), qt(palette.compute), qt(palette.scheduling),
                             qt(blend(palette.memory, palette.fault, 0.5)),
                             qt(blend(palette.compute, palette.text, 0.4))};
    if (trace.source == lab::Source::Calculated) { // The first is grey, and the others tinted to be told from it.
        const size_t before = std::ranges::count(data_.traces.data(), &trace, trace.source, &Trace::source);
        return before == 0 ? palette.inactive
                           : qt(blend(colours.at((before + 1) % colours.size()).toStdString(), palette.inactive, 0.6));
    }
    const auto isColoured = [](const Trace& other) { return other.source <= lab::Source::Measured; };
    return colours.at(std::count_if(data_.traces.data(), &trace, isColoured) % colours.size());
}

QColor LabChart::fillOf(const Trace& trace) const {
    return qt(blend(colourOf(trace).name().toStdString(), view_.palette().background, trace.isPinned ? 0.45 : 0.8));
}

std::vector<LabChart::Key> LabChart::legend() const {
    std::vector<Key> keys;
    for (const Trace& trace :
         std::span(data_.traces).first(data_.traces.size() + hidden_ > 1 ? data_.traces.size() : 0)) {
        const char* symbol = trace.style == Style::Marks                     ? "◇"
                             : trace.style == Style::Bars                    ? "■"
                             : trace.isPinned || trace.style == Style::Level ? "╍"
                             : trace.source == lab::Source::Calculated       ? "━"
                             : trace.colour % 2 == 0                         ? "●"
                                                                             : "■";
        keys.push_back({symbol, trace.style == Style::Bars ? fillOf(trace) : colourOf(trace), qt(trace.name)});
    }
    return keys;
}

/// Markers are drawn here, since Qt Charts clips its own and gives a line no say in their shape.
void LabChart::drawForeground(QPainter* painter, const QRectF&) {
    if (!result_.sweep) {
        return;
    }
    if (const bool isHidden = hidden_ > 0 && data_.traces.empty();
        isHidden || (result_.pointCount() == 0 && !result_.backend)) {
        painter->setFont(fontOf(view_, isHidden ? 20 : 13));
        painter->setPen(view_.palette().muted);
        const QString prompt = isHidden ? "What will it look like?" : "Press Run to fill the chart";
        const QRectF box = painter->boundingRect(chart()->plotArea(), Qt::AlignCenter, prompt);
        painter->fillRect(box.adjusted(-8, 0, 8, 0), QColor(view_.palette().background));
        painter->drawText(box, prompt);
    }
    const lab::Chart& plan = result_.sweep->chart;
    if (result_.ceiling > 0) {
        drawLevel(*painter, result_.ceiling, view_.palette().inactive,
                  (pinned_.empty() || !result_.backend ? "" : result_.backend->device.name() + " ") +
                      plan.ceilingLabel + " (published): " + formatNumber(result_.ceiling) + " " + plan.unit,
                  barCount_ > 0 ? Qt::AlignLeft : Qt::AlignRight); // A ladder rises to the right.
    }
    for (Position at; at.series < data_.traces.size(); ++at.series) {
        const Trace& trace = data_.traces[at.series];
        for (at.point = 0; at.point < trace.points.size() && trace.source != lab::Source::Calculated; ++at.point) {
            if (trace.style == Style::Level) {
                drawLevel(*painter, trace.points[at.point].second, colourOf(trace), trace.name, Qt::AlignLeft);
            }
            drawMarker(*painter, at);
        }
    }
}

void LabChart::drawMarker(QPainter& painter, Position position) const {
    const Palette palette = view_.palette();
    const Trace& trace = data_.traces[position.series];
    const lab::Point* point = pointAt(position);
    const bool isChosen = marksChoice_ && point && point == chosenPoint();
    const QPointF centre = inScene(placeIn(trace, trace.points[position.point]));
    const double radius = (isChosen ? 6.5 : trace.isPinned && trace.style != Style::Marks ? 3 : 4.5) * view_.zoom();
    const QRectF box(centre - QPointF(radius, radius), centre + QPointF(radius, radius));
    painter.setPen(QPen(QColor(isChosen ? palette.text : palette.background), isChosen && hasFocus() ? 3 : 1.5));
    painter.setBrush(colourOf(trace));
    if (point && !point->verified()) {
        painter.setPen(QPen(QColor(palette.fault), 3));
        painter.drawLine(box.topLeft(), box.bottomRight());
        painter.drawLine(box.topRight(), box.bottomLeft());
    } else if (trace.style == Style::Marks) {
        painter.setPen(QPen(colourOf(trace), 1.8));
        painter.setBrush(QColor(palette.background));
        const QPointF across(1.2 * radius, 0);
        const QPointF down(0, 1.2 * radius);
        painter.drawPolygon(QPolygonF({centre - across, centre - down, centre + across, centre + down}));
    } else if (trace.style != Style::Bars || isChosen) {
        trace.colour % 2 == 0 ? painter.drawEllipse(box) : painter.drawRect(box.adjusted(0.5, 0.5, -0.5, -0.5));
    }
    if (trace.style == Style::Bars && barCount_ == 1) {
        painter.setFont(fontOf(view_, 11));
        painter.setPen(palette.text);
        const QString value = qt(formatNumber(trace.points[position.point].second));
        const QRectF label = painter.boundingRect(QRectF(centre.x() - 60, centre.y() - 7 * view_.zoom() - 30, 120, 29),
                                                  Qt::AlignHCenter | Qt::AlignBottom, value);
        painter.fillRect(label, QColor(palette.background));
        painter.drawText(label, value);
    }
}

void LabChart::drawLevel(QPainter& painter, double value, const QColor& colour, const std::string& label,
                         Qt::Alignment side) const {
    const QLineF line(inScene({0, data_.y.shareAt(value)}), inScene({1, data_.y.shareAt(value)}));
    painter.setPen(QPen(colour, 1.2, Qt::DashLine));
    painter.drawLine(line);
    painter.setFont(fontOf(view_, 11));
    const QRectF box = painter.boundingRect(QRectF(line.x1() + 4, line.y1() - 42, line.dx() - 4, 40),
                                            side | Qt::AlignBottom, qt(label));
    painter.fillRect(box, QColor(view_.palette().background));
    painter.setPen(view_.palette().muted);
    painter.drawText(box, qt(label));
}

/// Null for one that was not run here.
const lab::Point* LabChart::pointAt(Position position) const {
    const bool exists = position.series < result_.series.size() && result_.series[position.series].wasRun() &&
                        position.point < result_.series[position.series].points.size();
    return exists ? &result_.series[position.series].points[position.point] : nullptr;
}

LabChart::Position LabChart::current() const {
    if (chosen_ && pointAt(*chosen_)) {
        return *chosen_;
    }
    // The GPU's comes before a CPU's, which has no picture.
    auto series = std::ranges::find_if(result_.series, [](const lab::Series& one) {
        return one.wasRun() && one.credit.empty() && !one.points.empty();
    });
    series = series != result_.series.end() ? series : std::ranges::find_if(result_.series, &lab::Series::wasRun);
    const size_t count = series == result_.series.end() ? 0 : series->points.size();
    return {static_cast<size_t>(series - result_.series.begin()),
            std::min(result_.sweptValues.size() / 3, std::max<size_t>(count, 1) - 1)};
}

const lab::Point* LabChart::chosenPoint() const {
    return pointAt(current());
}

QPoint LabChart::placeOf(Position position) const {
    const Trace& trace = data_.traces[position.series];
    return mapFromScene(inScene(placeIn(trace, trace.points[position.point])));
}

std::optional<LabChart::Position> LabChart::nearest(QPoint place) const {
    std::optional<Position> best;
    int bestDistance = reach;
    for (Position at; at.series < data_.traces.size(); ++at.series) {
        const Trace& trace = data_.traces[at.series];
        for (at.point = 0; at.point < trace.points.size(); ++at.point) {
            const QPoint away = place - placeOf(at);
            if (const int distance =
                    trace.style == Style::Bars && away.y() > 0 ? std::abs(away.x()) : away.manhattanLength();
                distance < bestDistance) {
                best = at;
                bestDistance = distance;
            }
        }
    }
    return best;
}

void LabChart::choose(Position position) {
    if (pointAt(position)) {
        chosen_ = position;
        viewport()->update();
        Q_EMIT choiceChanged();
    }
}

void LabChart::mousePressEvent(QMouseEvent* event) {
    if (const auto position = nearest(event->pos())) {
        choose(*position);
    }
}

void LabChart::mouseMoveEvent(QMouseEvent* event) {
    const auto position = nearest(event->pos());
    viewport()->setCursor(position ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (!position) {
        QToolTip::hideText();
        return;
    }
    const Trace& trace = data_.traces[position->series];
    const auto [x, value] = trace.points[position->point];
    Strings lines{trace.name + ": " + formatNumber(value) + " " + result_.sweep->chart.unit,
                  result_.sweep->xLabel + ": " + result_.sweep->print(x)};
    if (const lab::Point* point = pointAt(*position)) {
        lines.push_back(formatNumber(point->large.microseconds()) + " µs, " +
                        lab::sourceNames.at(static_cast<size_t>(trace.source)));
        if (const auto& spread = point->large.measured) {
            lines.push_back("Median of " + std::to_string(spread->samples) + ", from " + formatNumber(spread->least) +
                            " to " + formatNumber(spread->most) + " µs");
        }
        lines.emplace_back(point->verified() ? "Click to see why" : "Wrong output");
    }
    QToolTip::showText(viewport()->mapToGlobal(placeOf(*position)),
                       "<p style='white-space:pre'>" + qt(escapedMarkup(join(lines, "\n"))), this);
}

void LabChart::keyPressEvent(QKeyEvent* event) {
    const auto [series, point] = current();
    const std::map<int, Position> moves{{Qt::Key_Left, {series, point - 1}},
                                        {Qt::Key_Right, {series, point + 1}},
                                        {Qt::Key_Up, {series - 1, point}},
                                        {Qt::Key_Down, {series + 1, point}}};
    if (const auto move = moves.find(event->key()); move != moves.end()) {
        choose(move->second);
    } else {
        event->ignore();
    }
}

} // namespace atlas::gui
