#include "gui/lab/canvas.h"
#include "sim/observers/access_cost.h"
#include "support/number_format.h"

#include <algorithm>
#include <set>

namespace atlas::gui {
namespace {

using hardware::sectorBytes;
using sim::warpSize;

/// In address order, with a gap where sectors were skipped.
std::map<uint64_t, QRectF> placeSectors(const std::set<uint64_t>& sectors, double width) {
    constexpr double gap = 0.35;
    std::map<uint64_t, QRectF> places;
    double end = 0;
    for (const uint64_t sector : sectors) {
        end += places.empty() || places.contains(sector - 1) ? 0 : gap;
        places[sector] = {end++, Canvas::bottomLine - 28, 1, 26};
    }
    const double unit = (width - 2) / end;
    for (auto& [sector, place] : places) {
        place = {1 + place.left() * unit, place.top(), unit - (unit > 24 ? 3 : 0), place.height()};
    }
    return places;
}

QRectF drawLane(const Canvas& canvas, const sim::Access& access, int lane, double left, double top) {
    const Palette& palette = canvas.palette;
    const double laneWidth = (canvas.width - left) / warpSize;
    const QRectF cell(left + lane * laneWidth + 1, top, laneWidth - 2, 18);
    const bool active = (access.lanes & sim::laneBit[lane]) != 0;
    canvas.box(cell, active ? canvas.tint(palette.compute) : palette.background,
               active ? palette.compute : palette.inactive, 3);
    if (laneWidth > 17) {
        canvas.write(cell.adjusted(-4, 0, 4, 0), std::to_string(lane), Qt::AlignHCenter, palette.text);
    }
    return cell;
}

void drawLink(const Canvas& canvas, const QRectF& lane, QPointF to) {
    canvas.painter.setPen(QPen(QColor(qt(canvas.tint(canvas.palette.memory, 0.55))), 1));
    canvas.painter.drawLine(QPointF(lane.center().x(), lane.bottom()), to);
}

} // namespace

void drawLanesOverTime(const Canvas& canvas, const sim::FirstWarp& warp) {
    uint64_t total = 0;
    for (const sim::FirstWarp::Stretch& stretch : warp.activity) {
        total += stretch.instructions;
    }
    const QRectF plot(48, 2, canvas.width - 49, Canvas::bottomLine - 4);
    const double laneHeight = plot.height() / warpSize;
    canvas.box(plot, canvas.palette.panel, canvas.palette.border);
    double x = plot.left();
    for (const sim::FirstWarp::Stretch& stretch : warp.activity) {
        const double length = plot.width() * static_cast<double>(stretch.instructions) / static_cast<double>(total);
        sim::forEachLane(stretch.lanes, [&](int lane) {
            canvas.painter.fillRect(QRectF(x, plot.top() + lane * laneHeight, length, laneHeight - 0.6),
                                    QColor(canvas.palette.compute));
        });
        x += length;
    }
    canvas.write({0, 0, 44, Canvas::textHeight}, "lane 0", Qt::AlignRight);
    canvas.write({0, plot.bottom() - Canvas::textHeight + 3, 44, Canvas::textHeight}, "lane 31", Qt::AlignRight);
    const QRectF axis(plot.left(), plot.bottom() + 1, plot.width(), Canvas::textHeight);
    canvas.write(axis, "time →", Qt::AlignLeft);
    canvas.write(axis, formatNumber(static_cast<double>(total)) + " instructions; green is active", Qt::AlignRight);
}

void drawLanesOnSectors(const Canvas& canvas, const sim::Access& access) {
    std::set<uint64_t> sectors;
    sim::forEachLane(access.lanes, [&](int lane) { sectors.insert(access.addresses[lane] / sectorBytes); });
    const std::map<uint64_t, QRectF> places = placeSectors(sectors, canvas.width);
    for (const auto& entry : places) {
        canvas.box(entry.second, canvas.palette.panel, canvas.palette.inactive);
    }
    for (int lane = 0; lane < warpSize; ++lane) {
        const QRectF cell = drawLane(canvas, access, lane, 0, Canvas::textHeight + 2);
        if ((access.lanes & sim::laneBit[lane]) != 0) {
            const QRectF& sector = places.at(access.addresses[lane] / sectorBytes);
            const double perByte = sector.width() / sectorBytes;
            const QRectF used(sector.left() + static_cast<double>(access.addresses[lane] % sectorBytes) * perByte,
                              sector.top(), access.bytes * perByte, sector.height());
            canvas.painter.fillRect(used.adjusted(0, 0, used.width() > 4 ? -0.7 : 0, 0), QColor(canvas.palette.memory));
            drawLink(canvas, cell, {used.center().x(), used.top()});
        }
    }
    canvas.write({0, 0, canvas.width, Canvas::textHeight}, "32 lanes", Qt::AlignLeft);
    canvas.write({0, Canvas::bottomLine, canvas.width, Canvas::textHeight},
                 "32-byte sectors; the blue bytes are the ones used", Qt::AlignLeft);
}

void drawLanesOnBanks(const Canvas& canvas, const sim::Access& access) {
    constexpr double left = 48;
    constexpr int banks = 32;
    const sim::Lanes<uint32_t> passOf = passOfEachLane(access);
    const uint32_t passes = std::ranges::max(passOf) + 1;
    const QRectF grid(left, 44, canvas.width - left, std::min(Canvas::bottomLine - 46, 18.0 * passes));
    const QSizeF cell(grid.width() / banks, grid.height() / passes);
    for (int bank = 0; bank < banks; ++bank) {
        canvas.box({grid.left() + bank * cell.width() + 1, grid.top(), cell.width() - 2, grid.height()},
                   canvas.palette.panel, canvas.palette.border);
    }
    for (int lane = 0; lane < warpSize; ++lane) {
        const QRectF own = drawLane(canvas, access, lane, left, 1);
        for (uint32_t word = 0; (access.lanes & sim::laneBit[lane]) != 0 && word * 4 < access.bytes; ++word) {
            const auto bank = static_cast<double>((access.addresses[lane] / 4 + word) % banks);
            const QRectF used(grid.left() + bank * cell.width() + 1, grid.top() + passOf[lane] * cell.height(),
                              cell.width() - 2, cell.height() * 0.85);
            canvas.painter.fillRect(used, QColor(canvas.palette.memory));
            if (word == 0) {
                drawLink(canvas, own, {used.center().x(), grid.top()});
            }
        }
    }
    canvas.write({0, 2, left - 4, Canvas::textHeight}, "lanes", Qt::AlignRight);
    canvas.write({0, grid.top(), left - 4, Canvas::textHeight}, "pass 1", Qt::AlignRight);
    if (passes > 1) {
        canvas.write({0, grid.bottom() - Canvas::textHeight, left - 4, Canvas::textHeight},
                     "pass " + std::to_string(passes), Qt::AlignRight);
    }
    canvas.write({left, grid.bottom() + 2, grid.width(), Canvas::textHeight}, "32 banks; each gives one word in a pass",
                 Qt::AlignLeft);
}

} // namespace atlas::gui
