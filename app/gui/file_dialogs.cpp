#include "gui/file_dialogs.h"

#include <QFileDialog>
#include <QFileInfo>

namespace atlas::gui {
namespace {

Path ask(QFileDialog& dialog, const QString& suggestedName = {}) {
    static QString lastFolder = QDir::currentPath();
    dialog.setDirectory(lastFolder);
    dialog.selectFile(suggestedName);
    if (dialog.exec() != QDialog::Accepted) {
        return {};
    }
    const QString chosen = dialog.selectedFiles().value(0);
    lastFolder = QFileInfo(chosen).absolutePath();
    return chosen.toStdString();
}

} // namespace

Path askWhereToSave(QWidget* parent, const QString& title, const QString& suggestedName) {
    const QString extension = QFileInfo(suggestedName).suffix();
    QFileDialog dialog(parent, title, {}, extension.toUpper() + " (*." + extension + ")");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(extension);
    return ask(dialog, suggestedName);
}

Path askWhatToOpen(QWidget* parent, const QString& title, const QString& filter) {
    QFileDialog dialog(parent, title, {}, filter);
    dialog.setFileMode(QFileDialog::ExistingFile);
    return ask(dialog);
}

Path askForFolder(QWidget* parent, const QString& title) {
    QFileDialog dialog(parent, title);
    dialog.setFileMode(QFileDialog::Directory);
    dialog.setOption(QFileDialog::ShowDirsOnly);
    return ask(dialog);
}

} // namespace atlas::gui
