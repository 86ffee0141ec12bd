#include "gui/code/trial_html.h"

#include "lab/advice.h"
#include "support/number_format.h"

#include <set>

namespace atlas::gui {
namespace {

using Kind = lab::Trial::Kind;
constexpr size_t launchesShown = 30;

class Writer {
public:
    Writer(Kind kind, const Palette& colours) : kind_(kind), colours_(colours) {}

    std::string html;

    void paragraph(const std::string& markup) { html += R"(<p style="margin: 0 0 6px">)" + markup + "</p>"; }
    static std::string inked(const char* colour, const std::string& text) {
        return std::string("<span style=\"color: ") + colour + "\">" + escapedMarkup(text) + "</span>";
    }
    std::string link(const std::string& target, const std::string& text) const {
        return "<a href=\"" + escapedMarkup(target) + "\">" + inked(colours_.memory, text) + "</a>";
    }

    void grade(const lab::Grade& grade) {
        paragraph("<b>" + (grade.passed() ? inked(colours_.good, "Solved") : "Not solved yet") + "</b>");
        for (const lab::Grade::Mark& mark : grade.marks) {
            paragraph(inked(mark.passed ? colours_.good : colours_.fault, mark.verdict() + " ") +
                      escapedMarkup(&mark == grade.marks.data() ? "" : mark.detail)); // The first's is a finding.
        }
    }

    void finding(const sim::Finding& finding, size_t number) {
        const std::string place = Path(finding.where().file).filename().string() +
                                  (finding.where().line > 0 ? ":" + std::to_string(finding.where().line) : "");
        const char* action = !finding.warp            ? "Go to the line"
                             : kind_ == Kind::Program ? "Run again, and step to it"
                                                      : "Step to it";
        paragraph("<b>" + inked(finding.isError() ? colours_.fault : colours_.text, finding.kind()) + "</b> " +
                  inked(colours_.muted, place) + "<br>" + escapedMarkup(finding.message()) + "<br>" +
                  (place.empty() ? "" : link("finding:" + std::to_string(number), action)) +
                  (finding.kind() == "compile-error" ? "" : " · " + link("page:" + finding.term(), "Read about it")));
    }

    /// Only the launch whose costs are in the margin is told in full.
    void launch(const lab::TrialResult& result, size_t number, bool isShown) {
        const lab::LaunchResult& launch = result.report.launches[number];
        const auto& timing = launch.outcome.timing;
        const std::string name = (kind_ == Kind::Program ? std::to_string(number) + ". " : "") + launch.kernel;
        const std::string size = kind_ == Kind::Lab ? ", at the lab’s small size"
                                 : result.grade     ? ", with " + result.grade->shownCase
                                                    : "";
        std::string text =
            "<b>" + (isShown ? escapedMarkup(name) : link("launch:" + std::to_string(number), name)) + "</b>" +
            escapedMarkup(size) +
            (timing ? ": " + formatNumber(launch.microseconds()) + " µs. " + escapedMarkup(timing->summary) : ".");
        if (isShown) {
            text += timing ? " " + link("page:" + lab::termOfBottleneck(timing->bottleneck), "More") : "";
            for (const lab::Advice& advice : lab::adviceOn(launch, result.smCount)) {
                text += "<br>• " + escapedMarkup(advice.text) + " " + link("page:" + advice.term, "More");
            }
            text += "<br>" + inked(colours_.muted,
                                   std::to_string(launch.registers) +
                                       (launch.registersAssumed ? " registers (estimated) and " : " registers and ") +
                                       formatBytes(launch.sharedBytes) + " of shared memory give " +
                                       formatPercent(launch.outcome.occupancy.fraction) + " occupancy.");
        }
        paragraph(text);
    }

private:
    Kind kind_;
    const Palette& colours_;
};

} // namespace

std::string htmlOf(const lab::TrialResult& result, Kind kind, size_t shownLaunch, const Strings& hints,
                   const Palette& colours) {
    const lab::ProgramReport& report = result.report;
    Writer out(kind, colours);
    for (const std::string& hint : hints) {
        out.paragraph("<b>Hint.</b> " + escapedMarkup(hint));
    }
    for (const std::string& trouble : {result.refusal, report.ending}) {
        if (!trouble.empty()) {
            out.paragraph(Writer::inked(colours.fault, trouble));
        }
    }
    if (result.grade) {
        out.grade(*result.grade);
    }
    if (result.wasGuessed && report.hasError()) {
        out.paragraph("<b>This launch is only a guess.</b> Before you blame the kernel, give it its own sizes and "
                      "arguments above, and press Enter.");
    }
    if (!result.mismatch.empty()) {
        out.paragraph(Writer::inked(colours.fault, "The output is wrong: " + result.mismatch + "."));
    }
    if (result.edited) {
        out.paragraph(out.link("curve:", "See the new curve over the original"));
    }
    for (size_t number = 0; number < report.findings.size(); ++number) {
        out.finding(report.findings[number], number);
    }
    if (!result.output.empty()) {
        out.html += R"(<pre style="font-family: 'JetBrains Mono'; white-space: pre-wrap">)" +
                    escapedMarkup(result.output) + "</pre>";
    }
    std::set<std::pair<std::string, std::string>> told; // A repeat would only push the others out of view.
    for (size_t number = 0; number < report.launches.size(); ++number) {
        const lab::LaunchResult& launch = report.launches[number];
        const bool isShown = number == std::min(shownLaunch, report.launches.size() - 1);
        const bool isNew =
            told.size() < launchesShown && told.emplace(launch.kernel, formatNumber(launch.microseconds())).second;
        if (launch.outcome.finished && (isNew || isShown)) {
            out.launch(result, number, isShown);
        }
    }
    if (kind == Kind::Program && report.launchCount > told.size()) {
        out.paragraph(Writer::inked(colours.muted, "Of " + formatNumber(report.launchCount) + " launches, the first " +
                                                       formatNumber(told.size()) + " that differ are listed."));
    }
    if (result.provenance.empty()) {
        out.paragraph(Writer::inked(colours.muted, "Press Run to see findings, each line’s cost, and a warp’s steps."));
    } else if (!result.ptx.empty()) {
        out.paragraph(
            Writer::inked(colours.muted,
                          result.provenance + "." +
                              (kind == Kind::Program ? " Exit status " + std::to_string(report.exitStatus) + "." : "") +
                              (report.launches.empty() || !report.launches.front().outcome.finished
                                   ? ""
                                   : " The margin gives active lanes, sectors and bank passes a "
                                     "request, and each line’s share of the stalls.")));
    }
    return out.html;
}

} // namespace atlas::gui
