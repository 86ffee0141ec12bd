#include "cli/command.h"

#include "lab/worker/protocol.h"
#include "support/number_format.h"
#include "support/suggestions.h"

#include <algorithm>
#include <cmath>

namespace atlas::cli {

std::string Arguments::text(const std::string& option, const std::string& otherwise) const {
    return has(option) ? given_.at(option).back() : otherwise;
}

int Arguments::number(const std::string& option, int otherwise, int least, int most) const {
    const auto value = has(option) ? parseNumber(text(option)) : otherwise;
    if (!value || *value < least || *value > most || *value != std::floor(*value)) {
        throw InputError(option + " must be a whole number from " + formatNumber(least) + " to " + formatNumber(most) +
                         ", not '" + text(option) + "'");
    }
    return static_cast<int>(*value);
}

hardware::Device Arguments::device(const hardware::DeviceTable& table) const {
    return table.find(text("--device", hardware::DeviceTable::defaultId));
}

lab::BackendChoice Arguments::backend() const {
    return lab::protocol::backendChoiceFrom(text("--backend", "auto"));
}

Theme Arguments::theme() const {
    return oneOf<Theme>("theme", replaced(text("--theme", "light"), "gray", "grey"), themeNames);
}

model::Installation Arguments::installation() const {
    model::Installation located = model::Installation::locate();
    for (const std::string& folder : all("--pack")) {
        located.packs.emplace_back(folder);
    }
    return located;
}

Status statusOf(const lab::LabResult& result) {
    if (!result.failure) {
        return result.firstWrongPoint() ? Failed : Done;
    }
    return statusOf(*result.failure);
}

Status statusOf(const lab::Failure& failure) {
    using Kind = lab::Failure::Kind;
    switch (failure.kind()) {
    case Kind::Refused:
        return BadUsage;
    case Kind::Unavailable:
        return Unavailable;
    case Kind::Limit:
        return LimitReached;
    default:
        return Failed;
    }
}

} // namespace atlas::cli
