#pragma once

#include "lab/lab_result.h"
#include "support/palette.h"
#include "support/qt_json.h"

#include <QPainter>

namespace atlas::gui {

/// Where a picture of why is drawn, in unzoomed units.
struct Canvas {
    static constexpr double height = 132;
    static constexpr double textHeight = 16;
    static constexpr double bottomLine = height - textHeight;

    QPainter& painter;
    Palette palette;
    double width;

    std::string tint(const char* colour, double share = 0.2) const { return blend(colour, palette.background, share); }

    void box(const QRectF& rect, const std::string& fill, const char* outline, double radius = 0) const {
        painter.setPen(QPen(QColor(outline), 1));
        painter.setBrush(QColor(qt(fill)));
        painter.drawRoundedRect(rect, radius, radius);
    }

    void write(const QRectF& rect, const std::string& text, Qt::Alignment alignment,
               const char* colour = nullptr) const {
        painter.setPen(colour ? colour : palette.muted);
        painter.drawText(rect, alignment | Qt::AlignVCenter, qt(text));
    }

    double widthOf(const std::string& text) const { return painter.fontMetrics().horizontalAdvance(qt(text)); }
};

// Of one warp.
void drawLanesOverTime(const Canvas& canvas, const sim::FirstWarp& warp);
void drawLanesOnSectors(const Canvas& canvas, const sim::Access& access);
void drawLanesOnBanks(const Canvas& canvas, const sim::Access& access);

// Of a whole run.
void drawWarpSlots(const Canvas& canvas, const hardware::Occupancy& occupancy);
void drawWaves(const Canvas& canvas, double waves, int blocksPerSm);
void drawTraffic(const Canvas& canvas, const lab::Point& point);
void drawStalls(const Canvas& canvas, const lab::Point& point);
void drawTimeline(const Canvas& canvas, const std::vector<sim::Event>& events);
void drawBars(const Canvas& canvas, const std::vector<lab::Bar>& bars);

} // namespace atlas::gui
