#include "runtime/reporter.h"

#include "lab/program/report.h"
#include "lab/worker/protocol.h"
#include "support/limits.h"
#include "support/qt_json.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/auxv.h>

namespace atlas::runtime {

CallSite callSiteHere() {
    constexpr int mostFrames = 24;
    std::array<void*, mostFrames> frames{};
    Dl_info program{};
    dladdr(reinterpret_cast<void*>(getauxval(AT_ENTRY)), &program); // NOLINT(performance-no-int-to-ptr)
    CallSite site;
    for (void* frame : std::span(frames).first(backtrace(frames.data(), mostFrames))) {
        if (Dl_info owner{}; dladdr(frame, &owner) != 0 && owner.dli_fbase == program.dli_fbase) {
            site.push_back(static_cast<char*>(frame) - static_cast<char*>(owner.dli_fbase) -
                           1); // Within the call itself.
        }
    }
    return site;
}

void Reporter::launch(const lab::LaunchResult& result) {
    const QJsonObject json = ++launches_ <= limits::reportedLaunches || !result.outcome.steps.empty()
                                 ? lab::protocol::toJson(result)
                                 : QJsonObject();
    file_ << lab::protocol::encode("launch", json).constData() << std::flush;
}

void Reporter::finding(const sim::Finding& finding, const CallSite& site) {
    constexpr int mostRepeats = 1000;
    std::string key = finding.kind() + std::to_string(finding.where().line);
    for (const uint64_t offset : site) {
        key += " " + std::to_string(offset);
    }
    if (++timesSeen_[key] <= mostRepeats) {
        const QJsonObject json{{"findings", lab::protocol::toJson(std::vector{finding})},
                               {"site", jsonArray(site, [](uint64_t offset) { return static_cast<qint64>(offset); })}};
        file_ << lab::protocol::encode("finding", json).constData() << std::flush;
    }
}

} // namespace atlas::runtime
