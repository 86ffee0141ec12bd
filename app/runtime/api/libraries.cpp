// What stands in for NVIDIA's libraries comes in here.

#include "launch/lacking_call.h"
#include "runtime/runtime.h"

using namespace atlas;
using namespace atlas::runtime;

int gpuAtlasCallLibrary(const launch::LibraryCall& call) {
    return runtime::call([&](Runtime& runtime) {
        if (!call.refusal.empty()) { // The library's own status tells the program, and the last error stays as it is.
            runtime.note({sim::FindingKind::InvalidLaunch, {}, call.refusal});
            return;
        }
        for (const launch::LibraryCall::Operand& operand : call.operands) {
            runtime.gpu.allocations().reach(device::Rows::of(operand), "operand " + operand.name);
        }
        runtime.submit(static_cast<cudaStream_t>(call.stream), {device::LibraryCommand{call}});
    });
}

int gpuAtlasJobs() {
    return processRuntime().settings.options.jobs;
}

void gpuAtlasLacks(const char* symbol) {
    processRuntime().refuseCall(launch::findingOfLackingCall(symbol).value_or(sim::Finding()));
}
