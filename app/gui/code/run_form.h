#pragma once

#include "lab/trial.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace atlas::gui {

/// What a run needs besides its source: a kernel's launch, or a program's arguments and input.
class RunForm : public QWidget {
    Q_OBJECT

public:
    RunForm();

    void showFor(lab::Trial::Kind kind);
    /// Keeps what the user has written, while their kernel is among these.
    void offer(const std::vector<lab::LaunchForm>& kernels);
    /// For the next run, and then for the fields, once its kernel has been offered.
    void want(lab::LaunchForm form) { wanted_ = std::move(form); }
    lab::LaunchForm written() const;
    void fill(lab::Trial& trial) const;
    bool isEdited() const { return !guess_.kernel.empty() && written() != guess_; }

Q_SIGNALS:
    void submitted();

private:
    QLineEdit* makeField(const char* name, const QString& description) const;
    void choose(int index);
    void write(const lab::LaunchForm& form);

    std::vector<lab::LaunchForm> offered_;
    std::optional<lab::LaunchForm> wanted_;
    lab::LaunchForm guess_; ///< For the kernel that the fields are of.
    /// What the user wrote, by a kernel's name and guessed arguments.
    std::map<std::pair<std::string, std::string>, lab::LaunchForm> kept_;
    QWidget* launch_;
    QWidget* program_;
    QComboBox* kernel_;
    QLineEdit* grid_;
    QLineEdit* block_;
    QLineEdit* shared_;
    QLineEdit* arguments_;
    QLineEdit* programArguments_;
    QLineEdit* input_;
};

} // namespace atlas::gui
