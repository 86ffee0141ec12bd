#include "sim/observers/counters.h"

#include "sim/observers/access_cost.h"

#include <cmath>

namespace atlas::sim {
namespace {

/// Has the access's pattern remember what it costs.
void learnCost(const Access& access) {
    AddressPattern::Costs& costs = access.pattern->costs;
    if (access.space == ptx::Space::Global) {
        costs.sectors[access.addresses[0] % hardware::sectorBytes] = countSectors(access);
        return;
    }
    if (access.space == ptx::Space::Const) {
        costs.addresses = countAddresses(access);
        return;
    }
    const bool loads = access.kind == Access::Kind::Load;
    costs.wavefronts[loads][access.addresses[0] % 4] = countWavefronts(access);
    costs.idealWavefronts[loads] = countIdealWavefronts(access);
}

void countAtomic(Counters& counters, const Access& access) {
    if (access.space == ptx::Space::Global) {
        ++counters.globalAtomicRequests;
        counters.globalAtomicSectors += AtomicCost(access).sectors;
    } else {
        ++counters.sharedAtomicRequests;
        counters.sharedAtomicWavefronts += countAtomicWavefronts(access);
    }
}

} // namespace

void Counters::add(const Counters& other, double factor) {
    for (const auto& [name, member] : counterNames) {
        if (factor == 1) { // A double would round a large count.
            this->*member += other.*member;
        } else {
            this->*member += std::llround(static_cast<double>(other.*member) * factor);
        }
    }
}

InstructionCounters::InstructionCounters(const Kernel& kernel)
    : kernel_(kernel), visits_(kernel.blocks.size()), instructions_(kernel.instructions.size()),
      lanesSatOut_(kernel.instructions.size()) {}

void InstructionCounters::accessed(const Access& access) {
    Counters& counters = instructions_[access.instruction];
    const bool loads = access.kind == Access::Kind::Load;
    if (access.issuer) {
        (loads ? counters.bulkLoadBytes : counters.bulkStoreBytes) += access.pattern->movedBytes;
    } else if (access.space == ptx::Space::Global || access.space == ptx::Space::Shared ||
               access.space == ptx::Space::Const) {
        counters.remoteSharedRequests += access.remote ? 1 : 0;
        if (access.kind == Access::Kind::Atomic) {
            countAtomic(counters, access);
            return;
        }
        while (!countByPattern(counters, loads, access.space, *access.pattern, access.addresses[0])) {
            learnCost(access);
        }
    } else if (access.space == ptx::Space::Local && kernel_.instructions[access.instruction].pipe == Pipe::Memory) {
        ++counters.localRequests;
    }
}

void InstructionCounters::multiplied(const ProductWork& work) {
    instructions_[work.instruction].flops += work.flops;
    instructions_[work.instruction].productSharedBytes += work.sharedBytes;
}

void InstructionCounters::satOut(uint32_t instruction, LaneMask lanes) {
    lanesSatOut_[instruction] += std::popcount(lanes);
}

void InstructionCounters::addTo(CountersByLine& lines, double factor) const {
    for (size_t index = 0; index < visits_.size(); ++index) {
        const BasicBlock& block = kernel_.blocks[index];
        const Visits& visits = visits_[index];
        if (visits.warps == 0) {
            continue;
        }
        for (uint32_t at = block.firstInstruction; at < block.endInstruction; ++at) {
            const Instruction& instruction = kernel_.instructions[at];
            Counters counters = instructions_[at];
            counters.warpInstructions = visits.warps;
            counters.threadInstructions = visits.threads;
            const uint64_t guardedOff = std::min(visits.threads, lanesSatOut_[at]);
            counters.flops += instruction.flops * (visits.threads - guardedOff);
            if (block.ending == BasicBlock::Ending::Branch && at + 1 == block.endInstruction) {
                counters.branches = visits.warps;
                counters.divergentBranches = visits.divergent;
            }
            lines[{instruction.where.file, instruction.where.line}].add(counters, factor);
        }
    }
}

} // namespace atlas::sim
