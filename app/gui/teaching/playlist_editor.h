#pragma once

#include "model/content.h"

#include <QDialog>
#include <QString>
#include <QWidget>

#include <string>

class QCheckBox;
class QLineEdit;
class QListWidget;

namespace atlas::gui {

/// Builds a playlist from views of the window. Each change is kept in `draftFile`, so that none is lost unsaved.
class PlaylistEditor : public QDialog {
    Q_OBJECT

public:
    PlaylistEditor(QWidget& window, const model::Content& content, Path draftFile);

    const model::Playlist& playlist() const { return playlist_; }
    /// After the chosen step.
    void add(model::Playlist::Step step);
    void save(const Path& file);

Q_SIGNALS:
    void viewWanted();
    void playRequested(const atlas::model::Playlist& playlist, size_t position);
    void failed(const std::string& message);

private:
    void layOut();
    bool mayReplaceSteps();
    void startAnother();
    void askToOpen();
    void askToSave();
    void moveBy(int rows);
    void keep(int chosenRow);
    void showSteps(int chosenRow);
    void showChosen();
    QString describe(const model::Playlist::Step& step) const;

    const model::Content& content_;
    Path draftFile_;
    model::Playlist playlist_{.title = "My lecture"};
    bool isSaved_ = false;
    QLineEdit* title_;
    QListWidget* steps_;
    QLineEdit* caption_;
    QCheckBox* hidden_;
};

} // namespace atlas::gui
