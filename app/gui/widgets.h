#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

// Small pieces that every panel is made of. resources/widgets.qss styles them by role and object name.
namespace atlas::gui {

/// Its text is never taken for HTML.
QLabel* makeLabel(const char* role, const QString& text = {}, bool wraps = true);
void setRole(QLabel& label, const char* role);

/// `description` is its tooltip and accessible name.
QPushButton* makeFlatButton(const char* name, const QString& text, const QString& description);

QMenu& giveMenu(QPushButton& button);

/// The widgets in a row or a column; `stretched` takes the spare room.
QBoxLayout* arrange(QBoxLayout::Direction direction, std::initializer_list<QWidget*> widgets, QWidget* stretched,
                    QMargins margins = {}, int spacing = 0);

} // namespace atlas::gui
