#pragma once

#include "support/text_file.h"

#include <QString>

class QWidget;

// Each starts in the folder of the last answer, and gives an empty path where the user cancels.
namespace atlas::gui {

/// The suggested name's extension is added to a name that has none.
Path askWhereToSave(QWidget* parent, const QString& title, const QString& suggestedName);
Path askWhatToOpen(QWidget* parent, const QString& title, const QString& filter);
Path askForFolder(QWidget* parent, const QString& title);

} // namespace atlas::gui
