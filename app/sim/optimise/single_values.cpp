#include "sim/optimise/single_values.h"

#include <ranges>

namespace atlas::sim {
namespace {

/// Among the kernel's own basic blocks: whether every way to one leads through another.
class Dominators {
public:
    explicit Dominators(const Kernel& kernel)
        : entry_(kernel.entry), parents_(kernel.blocks.size(), unknown), first_(kernel.blocks.size()),
          sizes_(kernel.blocks.size(), 1) {
        findParents(predecessorsIn(kernel));
        // A parent comes before its children. Each subtree gets a range of numbers.
        for (size_t block = parents_.size() - 1; block > entry_; --block) {
            sizes_[parents_[block]] += sizes_[block];
        }
        std::vector<uint32_t> taken(parents_.size(), 1);
        for (size_t block = entry_ + 1; block < parents_.size(); ++block) {
            const uint32_t parent = parents_[block];
            first_[block] = first_[parent] + taken[parent];
            taken[parent] += sizes_[block];
        }
    }

    bool dominates(uint32_t one, uint32_t other) const { return first_[other] - first_[one] < sizes_[one]; }

private:
    using Edges = std::vector<std::vector<uint32_t>>;
    static constexpr uint32_t unknown = UINT32_MAX;

    /// As in Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm".
    void findParents(const Edges& predecessors) {
        parents_[entry_] = entry_;
        for (bool changed = true; changed;) {
            changed = false;
            for (uint32_t block = entry_ + 1; block < parents_.size(); ++block) {
                uint32_t parent = unknown;
                for (const uint32_t from : predecessors[block] | std::views::reverse) {
                    if (parents_[from] != unknown) {
                        parent = parent == unknown ? from : commonAncestor(parent, from);
                    }
                }
                if (parent >= block) { // No edge leads forward to it, as in a tangle of loops.
                    parent = entry_;
                }
                if (parents_[block] != unknown) {
                    parent = commonAncestor(parent, parents_[block]);
                }
                changed = changed || parents_[block] != parent;
                parents_[block] = parent;
            }
        }
    }

    uint32_t commonAncestor(uint32_t one, uint32_t other) const {
        while (one != other) {
            uint32_t& later = one > other ? one : other;
            later = parents_[later];
        }
        return one;
    }

    uint32_t entry_;
    std::vector<uint32_t> parents_;
    std::vector<uint32_t> first_;
    std::vector<uint32_t> sizes_;
};

struct Definition {
    uint32_t basicBlock = 0;
    uint32_t instruction = 0;
    int count = 0;
};

std::unordered_map<Slot, Definition> definitionsIn(Draft& draft) {
    constexpr int unusable = 2;
    const Kernel& kernel = draft.kernel;
    std::unordered_map<Slot, Definition> definitions;
    for (uint32_t index = kernel.entry; index < kernel.blocks.size(); ++index) {
        for (Operation& operation : draft.operations[index]) {
            for (const Slot slot : draft.isOpaque(operation) ? std::span<Slot>() : resultsOf(operation)) {
                Definition& definition = definitions[slot];
                definition = {index, operation.instruction,
                              definition.count + (operation.guard == Guard() ? 1 : unusable)};
            }
        }
        for (uint32_t at = kernel.blocks[index].firstInstruction; at < kernel.blocks[index].endInstruction; ++at) {
            if (draft.isOpaque(at)) {
                for (const uint32_t number : kernel.instructions[at].writes) {
                    definitions[kernel.registers[number].slot].count += unusable;
                }
            }
        }
    }
    std::erase_if(definitions, [&](const auto& entry) {
        return entry.second.count != 1 || !draft.registerBytes.contains(entry.first);
    });
    return definitions;
}

} // namespace

std::unordered_set<Slot> findSingleValued(Draft& draft) {
    const Kernel& kernel = draft.kernel;
    const Dominators dominators(kernel);
    std::unordered_map<Slot, Definition> definitions = definitionsIn(draft);
    for (uint32_t index = kernel.entry; index < kernel.blocks.size(); ++index) {
        const auto use = [&](uint32_t instruction, Slot slot) {
            const auto found = definitions.find(slot);
            if (found == definitions.end()) {
                return;
            }
            const Definition& definition = found->second;
            const bool comesFirst = definition.basicBlock == index ? definition.instruction < instruction
                                                                   : dominators.dominates(definition.basicBlock, index);
            if (!comesFirst) {
                definitions.erase(found);
            }
        };
        const BasicBlock& block = kernel.blocks[index];
        for (Operation& operation : draft.operations[index]) {
            if (!draft.isOpaque(operation)) {
                forEachInput(operation, [&](Slot slot) { use(operation.instruction, slot); });
            }
        }
        draft.forEachOpaqueUse(block, use);
        use(block.endInstruction - 1, block.guard.slot);
    }
    std::unordered_set<Slot> found;
    for (const auto& entry : definitions) {
        found.insert(entry.first);
    }
    return found;
}

} // namespace atlas::sim
