#include "gui/teaching/playlist_editor.h"

#include "gui/file_dialogs.h"
#include "gui/widgets.h"
#include "support/limits.h"
#include "support/qt_json.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QMetaObject>
#include <QPushButton>
#include <QSignalBlocker>
#include <QString>
#include <QWidget>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>

namespace atlas::gui {
namespace {

namespace fs = std::filesystem;
using model::Playlist;

constexpr const char* fileFilter = "Playlists (*.toml)";

} // namespace

PlaylistEditor::PlaylistEditor(QWidget& window, const model::Content& content, Path draftFile)
    : QDialog(&window), content_(content), draftFile_(std::move(draftFile)), title_(new QLineEdit),
      steps_(new QListWidget), caption_(new QLineEdit), hidden_(new QCheckBox("Hide its chart until it is revealed")) {
    setObjectName("playlistEditor");
    setWindowTitle("Playlist");
    try {
        playlist_ = fs::exists(draftFile_) ? Playlist::read(draftFile_) : playlist_;
    } catch (const InputError& error) {
        const std::string message =
            error.what() + std::string(". It is left as it is; save this playlist under a name of its own.");
        QMetaObject::invokeMethod(this, [this, message] { Q_EMIT failed(message); }, Qt::QueuedConnection);
        draftFile_.clear();
    }
    layOut();
    showSteps(static_cast<int>(playlist_.steps.size()) - 1);
    const auto takeFields = [this] {
        playlist_.title = title_->text().toStdString();
        if (const int row = steps_->currentRow(); row >= 0) {
            playlist_.steps[row].caption = caption_->text().toStdString();
            playlist_.steps[row].hidesChart = hidden_->isChecked();
        }
        keep(steps_->currentRow());
    };
    connect(title_, &QLineEdit::textEdited, this, takeFields);
    connect(caption_, &QLineEdit::textEdited, this, takeFields);
    connect(hidden_, &QCheckBox::clicked, this, takeFields);
    connect(steps_, &QListWidget::currentRowChanged, this, &PlaylistEditor::showChosen);
}

void PlaylistEditor::layOut() {
    const auto button = [this](const char* name, const char* text, auto act) {
        auto* made = new QPushButton(text);
        made->setObjectName(name);
        made->setAutoDefault(false);
        connect(made, &QPushButton::clicked, this, act);
        return made;
    };
    const auto remove = [this] {
        if (const int row = steps_->currentRow(); row >= 0) {
            playlist_.steps.erase(playlist_.steps.begin() + row);
            keep(row);
        }
    };
    const auto play = [this](int row) {
        hide();
        Q_EMIT playRequested(playlist_, std::max(row, 0));
    };
    title_->setAccessibleName("Title");
    steps_->setAccessibleName("Steps");
    caption_->setObjectName("stepCaption");
    caption_->setPlaceholderText("A caption for this step");
    QBoxLayout* column = arrange(
        QBoxLayout::TopToBottom,
        {title_,
         makeLabel("note",
                   "Set up the window as the class should see it, and add that view. Its GPU and parameters are kept."),
         steps_, caption_, hidden_},
        steps_, {12, 12, 12, 12}, 8);
    column->insertLayout(
        3, arrange(QBoxLayout::LeftToRight,
                   {button("addStep", "Add this view", [this] { Q_EMIT viewWanted(); }),
                    button("stepUp", "Up", [this] { moveBy(-1); }), button("stepDown", "Down", [this] { moveBy(1); }),
                    button("removeStep", "Remove", remove)},
                   nullptr, {}, 6));
    column->addLayout(arrange(QBoxLayout::LeftToRight,
                              {button("newPlaylist", "New", [this] { startAnother(); }),
                               button("openPlaylist", "Open…", [this] { askToOpen(); }),
                               button("savePlaylist", "Save as…", [this] { askToSave(); }),
                               button("playFromHere", "Play from here", [this, play] { play(steps_->currentRow()); }),
                               button("playAll", "Play", [play] { play(0); })},
                              nullptr, {}, 6));
    setLayout(column);
    resize(520, 480);
}

void PlaylistEditor::add(Playlist::Step step) {
    if (playlist_.steps.size() == limits::listItems) {
        Q_EMIT failed("A playlist may have at most " + std::to_string(limits::listItems) + " steps.");
        return;
    }
    const int row = isVisible() ? steps_->currentRow() + 1 : steps_->count();
    playlist_.steps.insert(playlist_.steps.begin() + row, std::move(step));
    keep(row);
    caption_->setFocus();
}

void PlaylistEditor::moveBy(int rows) {
    if (const int row = steps_->currentRow(); row >= 0 && row + rows >= 0 && row + rows < steps_->count()) {
        std::swap(playlist_.steps[row], playlist_.steps[row + rows]);
        keep(row + rows);
    }
}

void PlaylistEditor::keep(int chosenRow) {
    if (std::error_code ignored; !draftFile_.empty()) {
        fs::create_directories(draftFile_.parent_path(), ignored);
        save(draftFile_);
    }
    isSaved_ = false;
    showSteps(chosenRow);
}

void PlaylistEditor::save(const Path& file) {
    try {
        playlist_.save(file);
        isSaved_ = true;
    } catch (const InputError& error) {
        Q_EMIT failed(error.what());
    }
}

void PlaylistEditor::askToSave() {
    const std::string name = replaced(slugOf(playlist_.title), "/", "-");
    if (const Path file = askWhereToSave(this, "Save the playlist", qt((name.empty() ? "lecture" : name) + ".toml"));
        !file.empty()) {
        save(file);
    }
}

bool PlaylistEditor::mayReplaceSteps() {
    return isSaved_ || playlist_.steps.empty() ||
           QMessageBox::question(this, "Playlist", "These steps are in no file of their own. Replace them?") ==
               QMessageBox::Yes;
}

void PlaylistEditor::startAnother() {
    if (mayReplaceSteps()) {
        playlist_ = {};
        keep(-1);
    }
}

void PlaylistEditor::askToOpen() {
    if (!mayReplaceSteps()) {
        return;
    }
    try {
        if (const Path file = askWhatToOpen(this, "Open a playlist", fileFilter); !file.empty()) {
            const model::Pack* pack = content_.packHolding(file);
            playlist_ = Playlist::read(file, pack ? pack->folder : Path());
            keep(0);
            isSaved_ = true;
        }
    } catch (const InputError& error) {
        Q_EMIT failed(error.what());
    }
}

QString PlaylistEditor::describe(const Playlist::Step& step) const {
    const bool isFile = model::kindOfFile(step.target) != model::FileKind::None;
    Strings parts{isFile ? Path(step.target).filename().string() : content_.titleOf(step.target),
                  step.view == Playlist::View::Usual ? "" : Playlist::viewNames.at(static_cast<size_t>(step.view)),
                  content_.findDevice(step.device) ? content_.findDevice(step.device)->name() : step.device,
                  join(step.settings, " "), step.hidesChart ? "hidden" : ""};
    std::erase(parts, "");
    return qt(join(parts, " · ") + (step.caption.empty() ? "" : "\n    " + step.caption));
}

void PlaylistEditor::showSteps(int chosenRow) {
    const QSignalBlocker quiet(steps_);
    steps_->clear();
    for (const Playlist::Step& step : playlist_.steps) {
        steps_->addItem(QString::number(steps_->count() + 1) + ". " + describe(step));
    }
    steps_->setCurrentRow(std::min(chosenRow, steps_->count() - 1));
    showChosen();
}

void PlaylistEditor::showChosen() {
    const int row = steps_->currentRow();
    for (const auto& [field, text] :
         {std::pair(title_, playlist_.title), std::pair(caption_, row < 0 ? "" : playlist_.steps[row].caption)}) {
        if (field->text() != qt(text)) { // Setting it moves the cursor.
            field->setText(qt(text));
        }
    }
    hidden_->setChecked(row >= 0 && playlist_.steps[row].hidesChart);
    caption_->setEnabled(row >= 0);
    hidden_->setEnabled(row >= 0);
}

} // namespace atlas::gui
