#pragma once

#include "model/content.h"

namespace atlas::model {

enum class Tab { Diagram, Lab, Code };

/// What the window shows.
struct Place {
    std::string page;
    std::string diagram;
    std::string lab;
    Tab tab = Tab::Diagram;
    std::string path;      ///< The learning path that is being followed, while the page is one of its steps.
    bool marksPart = true; ///< False where the diagram itself was asked for.

    std::string
        code; ///< What the Code tab holds, if not the lab's source: an exercise's target, or the path of a file.

    bool operator==(const Place&) const = default;
};

/// The one history of the page and the stage, and the rules by which the stage follows the page.
class Navigator {
public:
    explicit Navigator(const Content& content);

    const Place& place() const { return history_[position_]; }
    size_t position() const { return position_; }

    /// Opens a page with the diagram that has it as a part, a lab with its page, or a diagram with its page.
    void open(const std::string& target, const hardware::Device& device);
    /// Opens a part's page and leaves the diagram in view.
    void openPart(const std::string& term);
    /// Opens a page and leaves the whole stage as it is.
    void openBeside(const std::string& page);
    /// The first place, with nothing to go back to.
    void startAt(const std::string& target, const hardware::Device& device);
    /// Changes the stage beside the same page, without a step in the history.
    Place& stage() { return history_[position_]; }

    bool canGo(int steps) const { return position_ + steps < history_.size(); }
    void go(int steps) { position_ += canGo(steps) ? steps : 0; }

private:
    void stageFor(const glossary::Page& page, const hardware::Device& device, Place& next) const;
    void push(Place next);

    const Content& content_;
    std::vector<Place> history_;
    size_t position_ = 0;
};

} // namespace atlas::model
