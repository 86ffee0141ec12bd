#include "cli/diagram_export.h"

#include "lab/worker/protocol.h"
#include "model/run_overlay.h"
#include "support/qt_json.h"
#include "support/suggestions.h"

#include <QJsonDocument>

namespace atlas::cli {
namespace {

diagram::Run runIn(const QJsonDocument& launch, const std::string& file, const hardware::Device& device) {
    const sim::Timing timing = lab::protocol::timingFrom(launch["simulated"]);
    if (timing.activity.empty()) {
        throw InputError({file}, "is not the result of a timed launch, as `launch --json` writes it");
    }
    if (const std::string ranOn = textOf(launch["device"]); !ranOn.empty() && ranOn != device.id()) {
        throw InputError({file}, "was run on " + ranOn + ", and cannot be drawn on " + device.id());
    }
    return model::runOf(timing, device, textOf(launch["kernel"]));
}

} // namespace

std::string svgFor(const Arguments& arguments, const model::Content& content) {
    const diagram::Diagram& diagram = itemNamed(content.diagrams(), "diagram", arguments.text("id"));
    const Settings settings = diagram.parameters.settings(arguments.all("--set"));
    const double width = arguments.number("--width", static_cast<int>(diagram::layoutWidths.back()),
                                          static_cast<int>(diagram::layoutWidths.front()), 2000);
    std::vector<hardware::Device> devices{arguments.device(content.devices())};
    std::optional<diagram::Run> run;
    if (arguments.has("--run")) {
        if (!diagram.showsRuns() || arguments.has("--compare")) {
            throw InputError("--run is for sm or memory-hierarchy, on one GPU");
        }
        const auto launch = QJsonDocument::fromJson(QByteArray::fromStdString(readTextFile(arguments.text("--run"))));
        devices = {content.devices().find(
            arguments.text("--device", launch["device"].toString(qt(devices[0].id())).toStdString()))};
        run = runIn(launch, arguments.text("--run"), devices[0]);
    }
    if (arguments.has("--compare")) {
        devices.push_back(content.devices().find(arguments.text("--compare")));
    }
    diagram::SvgOptions options = content.svgOptions(arguments.theme());
    options.markedTerm = arguments.has("--mark") ? content.resolve(arguments.text("--mark")) : "";
    return toSvg(diagram::scenesOf(diagram, devices, width, settings, run ? &*run : nullptr), options);
}

} // namespace atlas::cli
