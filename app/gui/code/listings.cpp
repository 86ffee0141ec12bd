#include "gui/code/listings.h"

#include "gui/code/source_editor.h"
#include "gui/widgets.h"
#include "lab/advice.h"
#include "support/qt_json.h"

#include <QLineEdit>
#include <QShortcut>
#include <QSplitter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace atlas::gui {

Listings::Listings(const ViewState& view, const Path& resources)
    : ptxWords_(Toml::read(resources / "ptx.toml")), source_(new SourceEditor(view)), compiled_(new SourceEditor(view)),
      findText_(new QLineEdit) {
    source_->setObjectName("source");
    source_->setAccessibleName("Source");
    compiled_->setObjectName("compiled");
    compiled_->setAccessibleName("Compiled code");
    compiled_->setReadOnly(true);
    findText_->setObjectName("findInSource");
    findText_->setPlaceholderText("Find in the source");
    auto* sides = new QSplitter;
    sides->setHandleWidth(1);
    sides->addWidget(source_);
    sides->addWidget(compiled_);
    sides->setSizes({1000, 1000});
    setLayout(arrange(QBoxLayout::TopToBottom, {sides, findText_}, sides));
    compiled_->hide();
    findText_->hide();

    connect(findText_, &QLineEdit::textChanged, this, [this] { find(false); });
    connect(findText_, &QLineEdit::returnPressed, this, [this] { find(true); });
    new QShortcut(
        Qt::Key_Escape, findText_, this,
        [this] {
            findText_->hide();
            source_->setFocus();
        },
        Qt::WidgetShortcut);
    connect(source_, &SourceEditor::lineChosen, this, &Listings::lightPtxOf);
    connect(compiled_, &SourceEditor::lineChosen, this, [this](int line) {
        if (beside_ == Beside::Ptx && result_ && result_->sourceOfPtxLine.contains(line) &&
            isInSource(result_->sourceOfPtxLine.at(line))) {
            source_->light({result_->sourceOfPtxLine.at(line).line});
        }
    });
    for (SourceEditor* editor : {source_, compiled_}) {
        connect(editor, &SourceEditor::hovered, this, [this, editor](const QString& word, QPoint place) {
            QToolTip::showText(place, editor == compiled_ || file_.extension() == ".ptx" ? explain(word) : "");
        });
    }
}

void Listings::annotate(const Path& file, const lab::TrialResult& result, const lab::LaunchResult* launch) {
    file_ = file;
    result_ = &result;
    std::vector<sim::Finding> own;
    std::ranges::copy_if(result.report.findings, std::back_inserter(own),
                         [&](const sim::Finding& finding) { return isInSource(finding.where()); });
    source_->showFindings(own);
    std::map<int, Strings> costs;
    for (const auto& [place, counters] : launch ? launch->outcome.lines : sim::CountersByLine()) {
        if (Strings notes = lab::costsOf(launch->outcome, place); isInSource({place.first}) && !notes.empty()) {
            costs[place.second] = std::move(notes);
        }
    }
    source_->showCosts(costs);
    source_->light({});
    showBeside(beside_);
}

void Listings::showBeside(Beside beside) {
    beside_ = beside;
    compiled_->setVisible(beside != Beside::Nothing);
    if (result_ && beside != Beside::Nothing) {
        const std::string& text = beside == Beside::Ptx ? result_->ptx : result_->sass;
        compiled_->present(!text.empty() ? text
                           : beside == Beside::Ptx
                               ? "// Run it to see its PTX."
                               : "// SASS needs nvdisasm beside nvcc,\n// and a run of a kernel by itself.");
        int line = 0;
        int column = 0;
        source_->getCursorPosition(&line, &column);
        lightPtxOf(line + 1);
    }
}

void Listings::lightPtxOf(int line) {
    std::vector<int> lines;
    if (result_ && beside_ == Beside::Ptx) {
        for (const auto& [ptxLine, where] : result_->sourceOfPtxLine) {
            lines.insert(lines.end(), where.line == line && isInSource(where) ? 1 : 0, ptxLine);
        }
    }
    compiled_->light(lines);
}

void Listings::lightStep(const sim::WarpSteps::Step& step) {
    source_->light(isInSource(step.where) ? std::vector{step.where.line} : std::vector<int>());
    compiled_->light(beside_ == Beside::Ptx ? std::vector{step.ptxLine} : std::vector<int>());
}

QString Listings::explain(const QString& instruction) const {
    const Strings parts = split(instruction.toStdString(), '.');
    std::string text = parts.empty() ? "" : ptxWords_["opcodes"].text(replaced(parts.front(), ";", ""));
    for (const std::string& part : text.empty() ? Strings() : parts) {
        if (const Toml* meaning = ptxWords_["modifiers"].find(part)) {
            text += "\n." + part + ": " + meaning->text();
        }
    }
    return qt(text);
}

void Listings::beginFind() {
    findText_->show();
    findText_->selectAll();
    findText_->setFocus();
}

void Listings::find(bool again) {
    int line = 0;
    int column = 0;
    int endLine = 0;
    int endColumn = 0;
    source_->getSelection(&line, &column, &endLine, &endColumn);
    source_->findFirst(findText_->text(), false, false, false, true, true, again ? endLine : line,
                       again ? endColumn : column);
}

} // namespace atlas::gui
