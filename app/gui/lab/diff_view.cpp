#include "gui/lab/diff_view.h"

#include "gui/widgets.h"
#include "support/qt_json.h"

#include <QDialog>
#include <QPlainTextEdit>

namespace atlas::gui {

void showDiff(QWidget& parent, const ViewState& view, const std::string& title, const std::string& diff) {
    delete parent.findChild<QDialog*>("diff");
    auto* dialog = new QDialog(&parent);
    dialog->setObjectName("diff");
    dialog->setWindowTitle(qt(title));
    auto* text = new QPlainTextEdit;
    text->setReadOnly(true);

    const Palette palette = view.palette();
    QTextCursor cursor(text->document());
    for (const std::string& line :
         split(diff.empty() ? "The source is the same; only its parameters differ." : diff, '\n')) {
        QTextCharFormat format;
        format.setForeground(QColor(line.starts_with('+')   ? palette.good
                                    : line.starts_with('-') ? palette.fault
                                                            : palette.muted));
        cursor.insertText(qt(line + "\n"), format);
    }
    text->moveCursor(QTextCursor::Start);
    dialog->setLayout(arrange(QBoxLayout::TopToBottom, {text}, text));
    dialog->resize((QSize(560, 480) * view.zoom()).boundedTo(parent.size() * 0.8));
    dialog->show();
}

} // namespace atlas::gui
