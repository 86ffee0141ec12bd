#include "sim/observers/warp_steps.h"

#include "sim/block.h"
#include "support/limits.h"

#include <cstring>
#include <utility>

namespace atlas::sim {
namespace {} // namespace

void StepRecorder::blockStarted(const Block& block) {
    for (const NamedRegister& one : block.kernel().registers) {
        record_.registers.push_back({one.name, one.type});
    }
    record_.sharedVariables = block.kernel().sharedVariables;
    record_.sharedVariables.back().bytes = block.launch().dynamicSharedBytes;
}

bool StepRecorder::follows(const Warp& warp) const {
    return warp.index() == record_.place.warp && record_.steps.size() < limits::steps &&
           sharedChanges_ < limits::steppedSharedChanges;
}

void StepRecorder::accessed(const Warp& warp, const Access& access) {
    if (access.space == ptx::Space::Shared && access.kind != Access::Kind::Load) {
        forEachLane(access.lanes, [&](int lane) {
            for (uint32_t byte = 0; byte < access.bytes; byte += 4) {
                storedWords_.insert((access.addresses[lane] % sharedSpacing + byte) / 4);
            }
        });
    }
    if (follows(warp) && !record_.empty() &&
        (access.space == ptx::Space::Global || access.space == ptx::Space::Shared)) {
        record_.steps.back().access = access;
    }
}

void StepRecorder::begin(const Warp& warp, uint32_t instruction, LaneMask lanes) {
    const Instruction& own = warp.block().kernel().instructions[instruction];
    record_.steps.push_back({warp.locate(instruction, std::countr_zero(lanes)), own.ptxLine, own.pipe, lanes});
    noteStates(warp.block());
}

void StepRecorder::end(Warp& warp, uint32_t instruction, bool waits) {
    WarpSteps::Step& step = record_.steps.back();
    const Kernel& kernel = warp.block().kernel();
    for (const uint32_t number : waits ? std::vector<uint32_t>() : kernel.instructions[instruction].writes) {
        const NamedRegister& written = kernel.registers[number];
        Lanes<uint64_t>& values = step.writes.emplace_back(WarpSteps::Write{number}).values;
        for (int lane = 0; lane < warpSize; ++lane) {
            values[lane] = written.type == ptx::Type::Pred ? warp.predicate(written.slot) >> lane & 1
                           : bytesOf(written.type) == 8    ? warp.values<uint64_t>(written.slot)[lane]
                                                           : warp.values<uint32_t>(written.slot)[lane];
        }
    }
    const AddressSpace& memory = warp.block().memory();
    for (const size_t word : std::exchange(storedWords_, {})) {
        uint32_t value = 0;
        std::memcpy(&value, memory.sharedData() + 4 * word, std::min<size_t>(4, memory.sharedBytes() - 4 * word));
        step.sharedWords.emplace_back(word, value);
    }
    sharedChanges_ += step.sharedWords.size();
}

void StepRecorder::noteStates(const Block& block) {
    if (record_.empty()) {
        return;
    }
    std::string& states = record_.steps.back().warps;
    states.clear();
    for (const Warp& warp : block.warps()) {
        states.push_back(warp.live() == 0     ? WarpSteps::Exited
                         : warp.isAtBarrier() ? WarpSteps::AtBarrier
                                              : WarpSteps::Running);
    }
}

void StepRecorder::noteFaultyLane(int lane) {
    if (!record_.empty()) {
        record_.steps.back().faultyLane = lane;
    }
}

void StepRecorder::noteFinding() {
    if (!record_.empty() && record_.steps.size() < limits::steps) {
        record_.steps.back().hasFinding = true;
    }
}

} // namespace atlas::sim
