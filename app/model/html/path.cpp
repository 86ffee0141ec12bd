#include "model/html/html.h"

#include <algorithm>

namespace atlas::model::html {
namespace {

using glossary::Page;
using glossary::Stage;

std::string duration(int minutes) {
    const std::string rest = minutes % 60 > 0 || minutes == 0 ? std::to_string(minutes % 60) + " min" : "";
    return std::string(trimmed((minutes >= 60 ? std::to_string(minutes / 60) + " h " : "") + rest));
}

std::string bullets(const Context& context, const char* heading, const Strings& texts) {
    std::string items;
    for (const std::string& text : texts) {
        items += tag("li", "", context.markdown(glossary::Markdown::parse(text)));
    }
    return items.empty() ? "" : tag("h3", "", heading) + tag("ul", "", items);
}

std::string overview(const Context& context, const Page& path) {
    int minutes = 0;
    int steps = 0;
    int read = 0;
    int questions = 0;
    int right = 0;
    std::string firstUnread;
    for (const Stage& stage : path.path.stages) {
        minutes += stage.minutes;
        for (const Stage::Step& step : stage.steps) {
            const bool done = context.progress.hasRead(path.id, step.page);
            ++steps;
            read += done ? 1 : 0;
            firstUnread = firstUnread.empty() && !done ? step.page : firstUnread;
        }
        for (const glossary::Question& question : stage.questions) {
            ++questions;
            right += context.progress.answerTo(path.id, question.ask) == question.choices[question.answer] ? 1 : 0;
        }
    }
    const std::string status = tag("b", "",
                                   "About " + duration(minutes) + ", in " + std::to_string(path.path.stages.size()) +
                                       (path.path.stages.size() == 1 ? " stage" : " stages")) +
                               R"(<progress aria-label="Progress" max=")" + std::to_string(steps + questions) +
                               "\" value=\"" + std::to_string(read + right) + "\"></progress>" +
                               tag("small", "",
                                   std::to_string(read) + " of " + std::to_string(steps) + " pages read · " +
                                       std::to_string(right) + " of " + std::to_string(questions) + " answers right");
    return tag(
        "section", "card lab",
        tag("div", "", status) +
            (firstUnread.empty() ? "" : button("open", firstUnread, read > 0 ? "Continue" : "Begin", "primary")));
}

std::string stepItem(const Context& context, const Page& path, const Stage::Step& step) {
    const std::string title = escapedMarkup(context.content.titleOf(step.page));
    const std::string box = R"(<input type="checkbox" data-action="read" data-value=")" + escapedMarkup(step.page) +
                            "\" aria-label=\"Read: " + title + "\"" +
                            (context.progress.hasRead(path.id, step.page) ? " checked>" : ">");
    const std::string returns =
        step.returnsIn == 0 ? ""
                            : tag("small", "",
                                  "Returns in stage " + std::to_string(step.returnsIn) +
                                      (step.returnsAs.empty() ? "" : " as " + escapedMarkup(step.returnsAs)) + ".");
    return tag("li", "",
               (context.isStatic() ? "" : box) +
                   tag("div", "", context.link(step.page) + ": " + escapedMarkup(step.why) + returns));
}

std::string questionCard(const Context& context, const Page& path, const glossary::Question& question,
                         const std::string& number) {
    if (context.isStatic()) {
        std::string choices;
        for (const std::string& choice : question.choices) {
            choices += tag("li", "", escapedMarkup(choice));
        }
        const std::string answer = tag("b", "", escapedMarkup(question.choices[question.answer])) + " · " +
                                   escapedMarkup(question.explanation);
        return tag("section", "card question",
                   tag("b", "", escapedMarkup(question.ask)) + tag("ul", "", choices) +
                       tag("details", "", tag("summary", "", "Answer") + answer));
    }
    const std::string given = context.progress.answerTo(path.id, question.ask);
    const bool answered = contains(question.choices, given);
    std::string html = tag("b", "", escapedMarkup(question.ask));
    for (size_t choice = 0; choice < question.choices.size(); ++choice) {
        const bool isRight = answered && choice == question.answer;
        const bool isWrong = !isRight && question.choices[choice] == given;
        html += button("answer", number + "/" + std::to_string(choice),
                       (isRight   ? "✓ "
                        : isWrong ? "✗ "
                                  : "") +
                           escapedMarkup(question.choices[choice]),
                       isRight   ? "choice right"
                       : isWrong ? "choice wrong"
                                 : "choice");
    }
    if (answered) {
        html += tag("p", "explanation",
                    tag("b", "", given == question.choices[question.answer] ? "Right. " : "Not quite. ") +
                        escapedMarkup(question.explanation));
    }
    return tag("section", "card question", html);
}

} // namespace

std::string pathOutline(const Context& context, const Page& path) {
    std::string html = (context.isStatic() ? "" : overview(context, path)) +
                       bullets(context, "By the end you can", path.path.goals) +
                       bullets(context, "Before you start", path.path.prerequisites);
    for (size_t index = 0; index < path.path.stages.size(); ++index) {
        const Stage& stage = path.path.stages[index];
        std::string steps;
        for (const Stage::Step& step : stage.steps) {
            steps += stepItem(context, path, step);
        }
        html += tag("h2", "",
                    std::to_string(index + 1) + ". " + escapedMarkup(stage.title) +
                        tag("small", "", duration(stage.minutes))) +
                tag("ul", "steps", steps) + "<h3 id=\"questions-" + std::to_string(index) + "\">Check yourself</h3>";
        for (size_t question = 0; question < stage.questions.size(); ++question) {
            html += questionCard(context, path, stage.questions[question],
                                 std::to_string(index) + "/" + std::to_string(question));
        }
        if (!context.isStatic() && index + 1 < path.path.stages.size() && !path.path.stages[index + 1].steps.empty()) {
            html += tag("p", "",
                        button("open", path.path.stages[index + 1].steps.front().page,
                               "On to stage " + std::to_string(index + 2)));
        }
    }
    return context.isStatic() ? html : html + tag("p", "", button("restart", "", "Forget my progress on this path"));
}

std::string pathBanner(const Context& context, const Page& path, const std::string& page) {
    for (size_t index = 0; index < path.path.stages.size(); ++index) {
        const std::vector<Stage::Step>& steps = path.path.stages[index].steps;
        const auto step = std::ranges::find(steps, page, &Stage::Step::page);
        if (step == steps.end()) {
            continue;
        }
        const std::string where = "Stage " + std::to_string(index + 1) + ", step " +
                                  std::to_string(step - steps.begin() + 1) + " of " + std::to_string(steps.size());
        const std::string onward = step + 1 == steps.end()
                                       ? button("questions", std::to_string(index), "Questions", "primary")
                                       : button("open", (step + 1)->page, "Next", "primary");
        return tag("section", "card lab banner",
                   tag("div", "", context.link(path.id) + tag("small", "", where + ": " + escapedMarkup(step->why))) +
                       onward);
    }
    return {};
}

} // namespace atlas::model::html
