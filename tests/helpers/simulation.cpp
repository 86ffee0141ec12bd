#include "helpers/simulation.h"

#include "ptx/parser.h"
#include "timing/launch_time.h"

namespace atlas::test {

const hardware::DeviceTable& deviceTable() {
    static const hardware::DeviceTable table(dataFolder / "resources");
    return table;
}

Simulation::Simulation(const std::string& ptx)
    : module_(ptx::parse(ptx.empty() ? readTextFile(buildFolder / "tests" / "kernels.ptx") : ptx, "test.ptx")) {}

TimedOutcome Simulation::run(const std::string& kernel, const sim::Launch& launch) {
    const sim::Kernel decoded = decode(module_, module_.kernel(kernel), isa);
    TimedOutcome outcome{simulate(device, decoded, launch, memory_, options)};
    if (!outcome.finished) {
        throw sim::Finding(outcome.findings.back());
    }
    if (outcome.recording) {
        outcome.timing = timing::timeLaunch(device, *outcome.recording);
        outcome.recording.reset();
    }
    return outcome;
}

std::vector<sim::HostIsa> hostIsas() {
    std::vector isas{sim::HostIsa::Portable, sim::HostIsa::Avx2, sim::HostIsa::Avx512};
    std::erase_if(isas, [](sim::HostIsa isa) { return isa > sim::bestHostIsa(); });
    return isas;
}

std::string kernelWith(const std::string& body) {
    // The body starts on line 4.
    return ".version 7.0\n.target sm_75\n.entry k(.param .u64 p) { .reg .b64 %out, %d<9>; .reg .b32 %t, %r<9>; "
           ".reg .b16 %h<9>; .reg .pred %p<9>; ld.param.u64 %out, [p]; mov.u32 %t, %tid.x;\n" +
           body + "\n}";
}

} // namespace atlas::test
