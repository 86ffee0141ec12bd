#include "sim/observers/counters.h"

#include "sim/observers/access_cost.h"

#include <cmath>

namespace atlas::sim {

void Counters::add(const Counters& other, double factor) {
    for (const auto& [name, member] : counterNames) {
        this->*member += factor == 1 ? other.*member : std::llround(static_cast<double>(other.*member) * factor);
    }
}

CountingObserver::CountingObserver(const Kernel& kernel)
    : kernel_(kernel), visits_(kernel.blocks.size()), instructions_(kernel.instructions.size()),
      lanesSatOut_(kernel.instructions.size()) {}

void CountingObserver::accessed(const Warp&, const Access& access) {
    Counters& counters = instructions_[access.instruction];
    const bool loads = access.kind == Access::Kind::Load;
    const uint64_t bytes = access.bytes * (access.lanes == allLanes ? warpSize : std::popcount(access.lanes));
    if (access.space == ptx::Space::Global && access.kind == Access::Kind::Atomic) {
        ++counters.globalAtomicRequests;
        counters.globalAtomicSectors += AtomicCost(access).sectors;
    } else if (access.space == ptx::Space::Global) {
        ++(loads ? counters.globalLoadRequests : counters.globalStoreRequests);
        (loads ? counters.globalLoadSectors : counters.globalStoreSectors) += countSectors(access);
        (loads ? counters.globalLoadBytes : counters.globalStoreBytes) += bytes;
    } else if (access.space == ptx::Space::Shared && access.kind != Access::Kind::Atomic) {
        const uint32_t wavefronts = countWavefronts(access);
        ++(loads ? counters.sharedLoadRequests : counters.sharedStoreRequests);
        (loads ? counters.sharedLoadWavefronts : counters.sharedStoreWavefronts) += wavefronts;
        (loads ? counters.sharedLoadConflicts : counters.sharedStoreConflicts) +=
            wavefronts - countIdealWavefronts(access);
        counters.sharedBytes += bytes;
    } else if (access.space == ptx::Space::Shared) {
        ++counters.sharedAtomicRequests;
        counters.sharedAtomicWavefronts += countAtomicWavefronts(access);
    } else if (access.space == ptx::Space::Const) {
        ++counters.constantRequests;
        counters.constantAddresses += countAddresses(access);
    } else if (access.space == ptx::Space::Local && kernel_.instructions[access.instruction].pipe == Pipe::Memory) {
        ++counters.localRequests;
    }
}

void CountingObserver::executed(const Warp&, uint32_t basicBlock, LaneMask lanes, LaneMask chosen) {
    Visits& visits = visits_[basicBlock];
    ++visits.warps;
    visits.threads += lanes == allLanes ? warpSize : std::popcount(lanes);
    visits.divergent += chosen != 0 && chosen != lanes ? 1 : 0;
}

void CountingObserver::satOut(uint32_t instruction, LaneMask lanes) {
    lanesSatOut_[instruction] += std::popcount(lanes);
}

void CountingObserver::addTo(CountersByLine& lines, double factor) const {
    for (size_t index = 0; index < visits_.size(); ++index) {
        const BasicBlock& block = kernel_.blocks[index];
        const Visits& visits = visits_[index];
        for (uint32_t at = block.firstInstruction; at < block.endInstruction && visits.warps > 0; ++at) {
            const Instruction& instruction = kernel_.instructions[at];
            Counters counters = instructions_[at];
            counters.warpInstructions = visits.warps;
            counters.threadInstructions = visits.threads;
            counters.flops = instruction.flops * (visits.threads - std::min(visits.threads, lanesSatOut_[at]));
            if (block.ending == BasicBlock::Ending::Branch && at + 1 == block.endInstruction) {
                counters.branches = visits.warps;
                counters.divergentBranches = visits.divergent;
            }
            lines[{instruction.where.file, instruction.where.line}].add(counters, factor);
        }
    }
}

} // namespace atlas::sim
