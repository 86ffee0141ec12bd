#include "gui/lab/canvas.h"
#include "support/number_format.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace atlas::gui {
namespace {

/// A label, a bar and a text in each row. A value of 1 fills the bar, and those that `stands` out are coloured.
template <typename Stands>
void drawRows(const Canvas& canvas, const QRectF& area, const std::vector<lab::Bar>& rows, const char* colour,
              Stands stands) {
    double labels = 0;
    double texts = 0;
    for (const lab::Bar& row : rows) {
        labels = std::max(labels, canvas.widthOf(row.label) + 8);
        texts = std::max(texts, canvas.widthOf(row.text) + 10);
    }
    const double step = std::min(area.height() / static_cast<double>(rows.size()), 26.0);
    double y = area.top();
    for (const lab::Bar& row : rows) {
        const QRectF track(area.left() + labels, y + 2, std::max(area.width() - labels - texts, 20.0), 12);
        const char* ink = stands(row) ? canvas.palette.text : canvas.palette.muted;
        canvas.box(track, canvas.palette.panel, canvas.palette.border);
        canvas.painter.fillRect(
            QRectF(track.topLeft(),
                   QSizeF(track.width() * (row.value > 0 ? std::min(row.value, 1.0) : 0), track.height())),
            QColor(stands(row) ? colour : canvas.palette.inactive));
        canvas.write({area.left(), y, labels, Canvas::textHeight}, row.label, Qt::AlignLeft, ink);
        canvas.write({track.right() + 8, y, texts, Canvas::textHeight}, row.text, Qt::AlignLeft, ink);
        y += step;
    }
}

/// On a timeline.
int rowOf(sim::Event::Kind kind) {
    using EventKind = sim::Event::Kind;
    return kind == EventKind::ToDevice ? 0 : kind == EventKind::ToHost ? 2 : kind >= EventKind::Allocation ? 3 : 1;
}

/// The five largest.
void drawShares(const Canvas& canvas, const QRectF& area, const std::string& heading, std::vector<lab::Bar> rows,
                const char* colour) {
    std::ranges::stable_sort(rows, std::greater(), &lab::Bar::value);
    rows.resize(5);
    for (lab::Bar& row : rows) {
        row.text = formatDecimals(100 * row.value, 0) + "%";
    }
    canvas.write({area.left(), 0, area.width(), Canvas::textHeight}, heading, Qt::AlignLeft);
    drawRows(canvas, area, rows, colour, [&](const lab::Bar& row) { return &row == rows.data(); });
}

} // namespace

void drawWarpSlots(const Canvas& canvas, const hardware::Occupancy& occupancy) {
    static const std::map<std::string, std::string> labels{
        {"warps", "Warp slots"}, {"registers", "Registers"}, {"shared", "Shared memory"}, {"blocks", "Block slots"}};
    const hardware::Resource& slots = occupancy.resources.front();
    const int columns = std::max(1, slots.capacity > 32 ? slots.capacity / 2 : slots.capacity);
    const double cellWidth = canvas.width / columns;
    const double cellHeight = slots.capacity > 32 ? 20 : 40;
    for (int slot = 0; slot < slots.capacity; ++slot) {
        const int row = slot / columns;
        const QRectF cell(slot % columns * cellWidth + 1, 1 + row * cellHeight, cellWidth - 3, cellHeight - 3);
        const double shade = slot / std::max(slots.perBlock, 1) % 2 == 0 ? 0.85 : 0.35; // Neighbouring blocks differ.
        const bool filled = slot < occupancy.warps;
        canvas.box(cell, canvas.tint(canvas.palette.scheduling, filled ? shade : 0),
                   filled ? canvas.palette.scheduling : canvas.palette.border, 5);
    }
    std::vector<lab::Bar> rows;
    for (const hardware::Resource& resource : occupancy.resources) {
        const std::string room =
            resource.blocksAllowed == INT_MAX ? "not used" : "room for " + std::to_string(resource.blocksAllowed);
        rows.push_back({labels.contains(resource.name) ? labels.at(resource.name) : resource.name,
                        static_cast<double>(resource.perBlock) * occupancy.blocks / std::max(resource.capacity, 1),
                        room + (resource.blocksAllowed == occupancy.blocks ? ": the limit" : "")});
    }
    drawRows(canvas, {0, 50, canvas.width, Canvas::height - 50}, rows, canvas.palette.memory,
             [](const lab::Bar& row) { return row.text.ends_with("limit"); });
}

void drawWaves(const Canvas& canvas, double waves, int blocksPerSm) {
    constexpr int mostShown = 6;
    const auto count = static_cast<int>(std::fmax(std::fmin(std::ceil(waves - 1e-9), 1e9), 0));
    std::vector<lab::Bar> rows;
    for (int wave = std::max(count - mostShown, 0); wave < count; ++wave) {
        const double full = std::min(waves - wave, 1.0);
        rows.push_back({"Wave " + formatNumber(wave + 1), full, formatPercent(full) + " full"});
    }
    drawRows(canvas, {0, 2, canvas.width, Canvas::bottomLine - 4}, rows, canvas.palette.scheduling,
             [](const lab::Bar&) { return true; });
    canvas.write({0, Canvas::bottomLine, canvas.width, Canvas::textHeight},
                 "A full wave is " + std::to_string(blocksPerSm) + (blocksPerSm == 1 ? " block" : " blocks") +
                     " on every SM",
                 Qt::AlignLeft);
}

void drawBars(const Canvas& canvas, const std::vector<lab::Bar>& bars) {
    double most = 0;
    for (const lab::Bar& bar : bars) {
        most = std::fmax(most, bar.value);
    }
    std::vector<lab::Bar> rows = bars;
    for (lab::Bar& row : rows) {
        row.value /= most;
    }
    drawRows(canvas, {0, 6, canvas.width, Canvas::height - 6}, rows, canvas.palette.memory,
             [](const lab::Bar&) { return true; });
}

void drawTraffic(const Canvas& canvas, const lab::Point& point) {
    const auto row = [&](const char* label, const std::string& level) {
        const double bytes = point.large.outcome.timing->activity.contains(level + "_bytes")
                                 ? point.large.outcome.timing->activity.at(level + "_bytes")
                                 : 0;
        const double hits = point.figure(level + "_hit_rate");
        return lab::Bar{label, bytes,
                        formatBytes(bytes) + (hits >= 0.005 && point.large.launches == 1
                                                  ? ", " + formatDecimals(100 * hits, 0) + "% of loads hit"
                                                  : "")};
    };
    drawBars(canvas, {row("Shared memory", "shared"), row("L1", "l1"), row("L2", "l2"), row("DRAM", "dram")});
}

void drawStalls(const Canvas& canvas, const lab::Point& point) {
    std::vector<lab::Bar> stalls;
    stalls.reserve(sim::stallReasons.size());
    for (const sim::NamedPart& reason : sim::stallReasons) {
        stalls.push_back({reason.words, point.figure(std::string("stall_") + reason.name)});
    }
    std::vector<lab::Bar> units;
    units.reserve(sim::timedUnits.size());
    for (const sim::NamedPart& unit : sim::timedUnits) {
        units.push_back(
            {replaced(replaced(replaced(unit.words, "the ", ""), " bandwidth", ""), "special function units", "SFUs"),
             point.figure(unit.name + std::string("_busy"))});
    }
    const double half = canvas.width / 2;
    drawShares(canvas, {0, 20, half - 8, Canvas::height - 20}, "Warps waited for", stalls, canvas.palette.scheduling);
    drawShares(canvas, {half + 8, 20, half - 8, Canvas::height - 20}, "Busy", units, canvas.palette.compute);
}

void drawTimeline(const Canvas& canvas, const std::vector<sim::Event>& events) {
    using EventKind = sim::Event::Kind;
    constexpr double left = 58;
    constexpr std::array rowNames{"To GPU", "Kernels", "To host", "Host"};
    const Palette& palette = canvas.palette;
    const double end = std::max(std::ranges::max(events, {}, &sim::Event::end).end, 1e-9);
    const double rowHeight = Canvas::bottomLine / rowNames.size();
    for (size_t row = 0; row < rowNames.size(); ++row) {
        const QRectF track(left, static_cast<double>(row) * rowHeight + 2, canvas.width - left - 1, rowHeight - 5);
        canvas.box(track, palette.panel, palette.border);
        canvas.write({0, track.top(), left - 6, track.height()}, rowNames[row], Qt::AlignRight);
    }
    for (const sim::Event& event : events) {
        const int row = rowOf(event.kind);
        const char* colour = row == 1                        ? palette.compute
                             : event.kind == EventKind::Wait ? palette.inactive
                             : row == 3                      ? palette.scheduling
                                                             : palette.memory;
        const double scale = (canvas.width - left - 1) / end;
        const QRectF bar(left + event.start * scale, row * rowHeight + 2,
                         std::max((event.end - event.start) * scale, 0.6), rowHeight - 5);
        const std::string fill = canvas.tint(colour, event.stream % 2 == 0 ? 0.45 : 0.2);
        bar.width() < 3 ? canvas.painter.fillRect(bar, QColor(colour)) : canvas.box(bar, fill, colour);
        const std::string label = !event.label.empty() ? event.label
                                  : row == 3           ? sim::Event::kindNames.at(static_cast<size_t>(event.kind))
                                                       : "";
        if (canvas.widthOf(label) + 4 < bar.width()) {
            canvas.write(bar, label, Qt::AlignHCenter, palette.text);
        }
    }
    const QRectF axis(left, Canvas::bottomLine, canvas.width - left, Canvas::textHeight);
    canvas.write(axis, "time →", Qt::AlignLeft);
    canvas.write(axis, formatNumber(end) + " µs, simulated", Qt::AlignRight);
}

} // namespace atlas::gui
