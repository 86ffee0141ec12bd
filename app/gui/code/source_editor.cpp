#include "gui/code/source_editor.h"

#include "glossary/highlight.h"
#include "support/qt_json.h"

#include <QRegularExpression>

#include <algorithm>
#include <set>

namespace atlas::gui {
namespace {

enum Margin { Numbers, Marks, Costs };
enum Marker { Breakpoint, Lit };
constexpr int twinStyles = 16; // Each CodeStyle has a twin this far on, which looks the same.
enum NoteStyle { ErrorNote = 10, WarningNote, CostNote }; // After glossary::CodeStyle.
QString folded(const std::string& text, int columns) {
    const QRegularExpression line(QString(R"((.{1,%1})(\s+|$))").arg(std::clamp(columns, 20, 100)));
    return qt(text).replace(line, "\\1\n").trimmed();
}

} // namespace

SourceEditor::SourceEditor(const ViewState& view) : view_(view) {
    setUtf8(true);
    setEolMode(EolUnix);
    setFrameShape(NoFrame);
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setTabWidth(4);
    setWrapMode(WrapWhitespace);
    setWrapIndentMode(WrapIndentIndented);
    setAnnotationDisplay(AnnotationBoxed);
    setMarginType(Numbers, NumberMargin);
    setMarginType(Costs, TextMarginRightJustified);
    setMarginMarkerMask(Marks, 1 << Breakpoint);
    setMarginMarkerMask(Costs, 0);
    for (const Margin margin : {Numbers, Marks, Costs}) {
        setMarginSensitivity(margin, true);
    }
    markerDefine(Circle, Breakpoint);
    markerDefine(Background, Lit);
    setAcceptDrops(false); // A dropped file is opened by the window.
    SendScintilla(SCI_SETMOUSEDWELLTIME, 300);
    applyLook();

    connect(&view, &ViewState::lookChanged, this, &SourceEditor::applyLook);
    connect(this, &QsciScintillaBase::SCN_STYLENEEDED, this, &SourceEditor::colour);
    connect(this, &QsciScintilla::cursorPositionChanged, this, [this](int line) { Q_EMIT lineChosen(line + 1); });
    connect(this, &QsciScintilla::marginClicked, this, [this](int margin, int line) {
        margin == Costs ? setCursorPosition(line, 0) : toggleBreakpoint(line + 1);
    });
    connect(this, &QsciScintillaBase::SCN_DWELLSTART, this, [this](int position, int x, int y) {
        int line = 0;
        int column = 0;
        lineIndexFromPosition(std::max(position, 0), &line, &column);
        const QString whole = text(line).replace('\t', ' ');
        const qsizetype start = whole.lastIndexOf(' ', column) + 1;
        Q_EMIT hovered(position < 0 ? "" : whole.mid(start).section(' ', 0, 0).trimmed(), mapToGlobal(QPoint(x, y)));
    });
}

void SourceEditor::applyLook() {
    const Palette colours = view_.palette();
    const auto setStyle = [&](int style, const char* ink, const std::string& paper, double points) {
        SendScintilla(SCI_STYLESETFONT, style, "JetBrains Mono");
        SendScintilla(SCI_STYLESETSIZEFRACTIONAL, style, std::lround(100 * points * view_.zoom()));
        SendScintilla(SCI_STYLESETFORE, style, QColor(ink));
        SendScintilla(SCI_STYLESETBACK, style, QColor(qt(paper)));
    };
    SendScintilla(SCI_SETLEXER, SCLEX_CONTAINER);
    setStyle(STYLE_DEFAULT, colours.text, colours.background, 9);
    int style = 0;
    for (const char* ink : {colours.text, colours.muted, colours.memory, colours.good, colours.fault}) {
        setStyle(style + twinStyles, ink, colours.background, 9);
        setStyle(style++, ink, colours.background, 9);
    }
    setStyle(STYLE_LINENUMBER, colours.muted, colours.panel, 8);
    setStyle(CostNote, colours.muted, colours.panel, 7.5);
    setStyle(ErrorNote, colours.text, blend(colours.fault, colours.background, 0.16), 8);
    setStyle(WarningNote, colours.text, blend(colours.scheduling, colours.background, 0.2), 8);
    setCaretForegroundColor(colours.text);
    setSelectionBackgroundColor(qt(blend(colours.memory, colours.background, 0.3)));
    resetSelectionForegroundColor();
    setMarkerBackgroundColor(colours.fault, Breakpoint);
    setMarkerForegroundColor(colours.fault, Breakpoint);
    setMarkerBackgroundColor(qt(blend(colours.scheduling, colours.background, 0.25)), Lit);
    setMarginWidth(Numbers, "0000");
    setMarginWidth(Marks, static_cast<int>(12 * view_.zoom()));
}

void SourceEditor::colour() {
    const std::string source = text().toStdString();
    std::string styles;
    for (const glossary::CodeSpan& span :
         glossary::highlight(source, contains(source, "\n.target ") ? "ptx" : "cuda")) {
        styles.append(span.text.size(), static_cast<char>(span.style));
    }
    // The font would join <= or ++ into one sign, but not across a change of style.
    const auto isSign = [&](size_t at) {
        return source[at] > ' ' && source[at] <= '~' && !isIdentifierCharacter(source[at]);
    };
    for (size_t at = 1; at < std::min(styles.size(), source.size()); ++at) {
        if (styles[at] == styles[at - 1] && isSign(at) && isSign(at - 1)) {
            styles[at] += twinStyles;
        }
    }
    SendScintilla(SCI_STARTSTYLING, 0);
    SendScintilla(SCI_SETSTYLINGEX, styles.size(), styles.c_str());
}

void SourceEditor::present(const std::string& source, bool undoably) {
    if (text().toStdString() == source) {
        return;
    }
    const int top = firstVisibleLine();
    if (undoably) {
        selectAll();
        replaceSelectedText(qt(source));
        setFirstVisibleLine(top);
    } else {
        markerDeleteAll();
        setText(qt(source));
        SendScintilla(SCI_EMPTYUNDOBUFFER);
    }
}

void SourceEditor::showFindings(const std::vector<sim::Finding>& findings) {
    findings_ = findings;
    layOutNotes();
}

void SourceEditor::resizeEvent(QResizeEvent* event) {
    QsciScintilla::resizeEvent(event);
    if (!findings_.empty() || !costs_.empty()) {
        layOutCosts();
    }
}

void SourceEditor::layOutNotes() {
    const int room = viewport()->width() - marginWidth(Numbers) - marginWidth(Marks) - marginWidth(Costs);
    const auto columns =
        static_cast<int>(10L * room / std::max(SendScintilla(SCI_TEXTWIDTH, ErrorNote, "0123456789"), 1L));
    clearAnnotations();
    for (const sim::Finding& finding : findings_) {
        if (const int line = finding.where().line - 1; line >= 0 && line < lines()) {
            const QString before = annotation(line);
            // Its first sentence says what happened. The results below say how to mend it.
            const std::string summary = finding.message().substr(0, finding.message().find(". "));
            annotate(line,
                     before + (before.isEmpty() ? "" : "\n") +
                         folded(finding.kind() + ": " + summary, columns - indentation(line) - 5),
                     finding.isError() ? ErrorNote : WarningNote);
        }
    }
}

void SourceEditor::layOutCosts() {
    const auto widthOf = [this](const Strings& notes) {
        return SendScintilla(SCI_TEXTWIDTH, CostNote, (join(notes, " ") + "  ").c_str());
    };
    clearMarginText();
    long widest = 0;
    for (auto [line, notes] : costs_) {
        while (notes.size() > 1 && widthOf(notes) > width() / 4) {
            notes.pop_back();
        }
        setMarginText(line - 1, qt(join(notes, " ") + " "), CostNote);
        widest = std::max(widest, widthOf(notes));
    }
    setMarginWidth(Costs, widest > width() / 3 ? 0 : static_cast<int>(widest)); // The code comes first.
    layOutNotes();
}

void SourceEditor::showCosts(const std::map<int, Strings>& costs) {
    costs_ = costs;
    layOutCosts();

    // They may be of another kernel, further down.
    const auto lineAt = [this](long row) {
        return SendScintilla(SCI_DOCLINEFROMVISIBLE, firstVisibleLine() + row) + 1;
    };
    const auto next = costs.lower_bound(static_cast<int>(lineAt(0)));
    if (!hasFocus() && !costs.empty() &&
        (next == costs.end() || next->first > lineAt(SendScintilla(SCI_LINESONSCREEN)))) {
        setFirstVisibleLine(
            static_cast<int>(SendScintilla(SCI_VISIBLEFROMDOCLINE, std::max(costs.begin()->first - 4, 0))));
    }
}

void SourceEditor::light(const std::vector<int>& numbers) {
    markerDeleteAll(Lit);
    for (const int line : numbers) {
        markerAdd(line - 1, Lit);
    }
    if (!numbers.empty()) {
        ensureLineVisible(numbers.front() - 1);
        SendScintilla(SCI_SCROLLRANGE, positionFromLineIndex(std::min(numbers.front() + 2, lines() - 1), 0),
                      positionFromLineIndex(numbers.front() - 1, 0));
    }
}

std::set<int> SourceEditor::breakpoints() const {
    std::set<int> numbers;
    for (int line = markerFindNext(0, 1 << Breakpoint); line >= 0; line = markerFindNext(line + 1, 1 << Breakpoint)) {
        numbers.insert(line + 1);
    }
    return numbers;
}

void SourceEditor::toggleBreakpoint(int line) {
    if (breakpoints().contains(line)) {
        markerDelete(line - 1, Breakpoint);
    } else {
        markerAdd(line - 1, Breakpoint);
    }
}

} // namespace atlas::gui
