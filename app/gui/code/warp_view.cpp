#include "gui/code/warp_view.h"

#include "diagram/svg.h"
#include "support/qt_json.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollArea>
#include <QSvgRenderer>
#include <QTableWidget>

#include <algorithm>
#include <utility>

namespace atlas::gui {
namespace {

constexpr size_t mostRegisters = 48;
constexpr int mostSharedRows = 128;
constexpr double smWidth = 430;

QTableWidget* makeLaneTable(const char* name) {
    auto* table = new QTableWidget(0, sim::warpSize);
    table->setObjectName(name);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->verticalHeader()->setDefaultSectionSize(20);
    for (int lane = 0; lane < sim::warpSize; ++lane) {
        table->setHorizontalHeaderItem(lane, new QTableWidgetItem(QString::number(lane)));
    }
    return table;
}

void setCell(QTableWidget& table, int row, int column, const std::string& text, const Palette& colours, bool isNew) {
    auto* item = new QTableWidgetItem(qt(text));
    item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    item->setBackground(QColor(qt(blend(colours.scheduling, colours.background, isNew ? 0.25 : 0))));
    table.setItem(row, column, item);
}

const char* termOf(const sim::WarpSteps::Step& step) {
    constexpr std::array terms{"register-file",         "cuda-core",   "cuda-core",       "floating-point-formats",
                               "special-function-unit", "tensor-core", "load-store-unit", "warp-scheduler"};
    return terms.at(static_cast<size_t>(step.pipe));
}

} // namespace

/// The SM's diagram, with one kind of part lit.
class SmPicture : public QWidget {
public:
    SmPicture(const ViewState& view, const diagram::Diagram* sm) : view_(view), sm_(sm) {}

    void light(const std::string& term) {
        const std::string key = term + view_.device().id() + view_.palette().background;
        if (sm_ && key != std::exchange(shown_, key)) {
            const diagram::Scene scene(*sm_, view_.device(), smWidth);
            svg_.load(QByteArray::fromStdString(
                diagram::toSvg({&scene, 1}, {.theme = view_.theme(), .titled = false, .markedTerm = term})));
            setFixedSize(svg_.defaultSize());
            update();
        }
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        svg_.render(&painter);
    }

private:
    const ViewState& view_;
    const diagram::Diagram* sm_;
    std::string shown_;
    QSvgRenderer svg_;
};

WarpView::WarpView(const ViewState& view, const diagram::Diagram* sm, const model::StepCursor& cursor,
                   const Strings& ptxLines)
    : view_(view), cursor_(cursor), ptxLines_(ptxLines), registers_(makeLaneTable("registers")),
      shared_(makeLaneTable("sharedMemory")), sm_(new SmPicture(view, sm)) {
    auto* scroller = new QScrollArea;
    scroller->setWidget(sm_);
    scroller->setAlignment(Qt::AlignHCenter);
    setObjectName("warpView");
    setDocumentMode(true);
    addTab(registers_, "Registers by lane");
    addTab(shared_, "Shared memory");
    addTab(scroller, "On the SM");
    connect(this, &QTabWidget::currentChanged, this, &WarpView::refresh);
    connect(&view, &ViewState::lookChanged, this, &WarpView::refresh);
}

void WarpView::refresh() {
    if (cursor_.record().empty()) {
        registers_->setRowCount(0);
        shared_->setRowCount(0);
    } else if (currentWidget() == registers_) {
        showRegisters();
    } else if (currentWidget() == shared_) {
        showShared();
    } else {
        sm_->light(termOf(cursor_.step()));
    }
}

/// PTX keeps no variable's name, so a register is known by where its value came from.
std::string WarpView::originOf(const sim::WarpSteps::Step& writer) const {
    const std::string text =
        static_cast<size_t>(writer.ptxLine - 1) < ptxLines_.size() ? ptxLines_[writer.ptxLine - 1] : "";
    for (const auto& [special, name] :
         {std::pair("%tid.", "threadIdx."), std::pair("%ntid.", "blockDim."), std::pair("%ctaid.", "blockIdx."),
          std::pair("%nctaid.", "gridDim."), std::pair("param_", "argument ")}) {
        if (const size_t at = text.find(special); at != std::string::npos) {
            const size_t start = at + std::string_view(special).size();
            return name + text.substr(start, text.find_first_of(";],+", start) - start);
        }
    }
    return "line " + std::to_string(writer.where.line);
}

/// The latest to be written come first.
void WarpView::showRegisters() {
    const sim::WarpSteps& record = cursor_.record();
    std::vector<uint32_t> order;
    Strings origins;
    for (size_t index = cursor_.position() + 1; index-- > 0 && order.size() < mostRegisters;) {
        for (const sim::WarpSteps::Write& write : record.steps[index].writes) {
            if (std::ranges::count(order, write.number) == 0) {
                order.push_back(write.number);
                origins.push_back(originOf(record.steps[index]));
            }
        }
    }
    const auto values = cursor_.registers();
    registers_->setRowCount(static_cast<int>(order.size()));
    for (int row = 0; row < registers_->rowCount(); ++row) {
        const sim::WarpSteps::Register& shown = record.registers[order[row]];
        registers_->setVerticalHeaderItem(row, new QTableWidgetItem(qt(shown.name + " · " + origins[row])));
        for (int lane = 0; lane < sim::warpSize; ++lane) {
            const std::optional<uint64_t> bits = values.at(order[row])[lane];
            setCell(*registers_, row, lane, bits ? model::printValue(*bits, shown.type) : "", view_.palette(),
                    std::cmp_less(row, cursor_.step().writes.size()) && (cursor_.step().lanes >> lane & 1) != 0);
        }
    }
    registers_->resizeColumnsToContents();
    if (const std::optional<int> lane = cursor_.step().faultyLane; lane && !order.empty()) {
        registers_->scrollToItem(registers_->item(0, *lane), QAbstractItemView::PositionAtCenter);
    }
}

void WarpView::showShared() {
    const std::map<uint32_t, uint32_t> words = cursor_.sharedWords();
    const std::map<uint32_t, uint32_t> changed(cursor_.step().sharedWords.begin(), cursor_.step().sharedWords.end());
    shared_->setRowCount(0);
    for (const sim::SharedVariable& variable : cursor_.record().sharedVariables) {
        for (uint64_t first = 0; first < variable.bytes / 4 && shared_->rowCount() < mostSharedRows;
             first += sim::warpSize) {
            const int row = shared_->rowCount();
            shared_->insertRow(row);
            shared_->setVerticalHeaderItem(row,
                                           new QTableWidgetItem(qt((variable.name.empty() ? "dynamic" : variable.name) +
                                                                   " +" + std::to_string(first))));
            for (int column = 0; column < sim::warpSize && first + column < variable.bytes / 4; ++column) {
                const auto word = static_cast<uint32_t>(variable.offset / 4 + first + column);
                setCell(*shared_, row, column,
                        words.contains(word) ? model::printValue(words.at(word), ptx::Type::B32) : "·", view_.palette(),
                        changed.contains(word));
            }
        }
    }
    shared_->resizeColumnsToContents();
}

} // namespace atlas::gui
