#include "sim/decode/unset_registers.h"

#include <utility>

namespace atlas::sim {
namespace {

/// The basic blocks that write one register in every lane, and those that read it before they do.
struct RegisterUses {
    std::vector<uint32_t> writers;
    std::vector<uint32_t> earlyReaders;
};

std::vector<RegisterUses> usesOfRegisters(const Kernel& kernel) {
    std::vector<RegisterUses> all(kernel.registerCount);
    for (uint32_t index = 0; index < kernel.blocks.size(); ++index) {
        const auto isLast = [index](const std::vector<uint32_t>& blocks) {
            return !blocks.empty() && blocks.back() == index;
        };
        for (uint32_t at = kernel.blocks[index].firstInstruction; at < kernel.blocks[index].endInstruction; ++at) {
            const Instruction& instruction = kernel.instructions[at];
            for (const uint32_t number : instruction.reads) {
                if (!isLast(all[number].writers) && !isLast(all[number].earlyReaders)) {
                    all[number].earlyReaders.push_back(index);
                }
            }
            for (const uint32_t number : instruction.writes) {
                if (instruction.guard == Guard() && !isLast(all[number].writers)) {
                    all[number].writers.push_back(index);
                }
            }
        }
    }
    return all;
}

} // namespace

std::vector<std::pair<Slot, uint32_t>> findUnsetRegisters(const Kernel& kernel) {
    const std::vector<std::vector<uint32_t>> predecessors = predecessorsIn(kernel);
    std::vector<bool> isEntry(kernel.blocks.size());
    for (const Routine& routine : kernel.routines) {
        isEntry[routine.entry] = true;
    }
    std::vector<RegisterUses> uses = usesOfRegisters(kernel);
    std::vector<uint32_t> closedFor(kernel.blocks.size(), UINT32_MAX); // A register's number.
    // Goes back from the readers, as far as the writers.
    const auto isUnset = [&](uint32_t number) {
        for (const uint32_t writer : uses[number].writers) {
            closedFor[writer] = number;
        }
        for (std::vector<uint32_t>& open = uses[number].earlyReaders; !open.empty();) {
            const uint32_t block = open.back();
            open.pop_back();
            if (isEntry[block]) {
                return true;
            }
            for (const uint32_t earlier : predecessors[block]) {
                if (std::exchange(closedFor[earlier], number) != number) {
                    open.push_back(earlier);
                }
            }
        }
        return false;
    };

    std::vector<std::pair<Slot, uint32_t>> unset;
    for (const Routine& routine : kernel.routines) {
        for (uint32_t own = 0; own < routine.registers.size(); ++own) {
            if (const auto [slot, laneBytes] = routine.registers[own]; isUnset(routine.firstRegister + own)) {
                unset.emplace_back(slot, laneBytes == 0 ? sizeof(LaneMask) : laneBytes * warpSize);
            }
        }
    }
    return unset;
}

} // namespace atlas::sim
