#include "sim/checks/signals.h"

#include <algorithm>
#include <set>

namespace atlas::sim {
namespace {

/// A flag for each register, by its number among all of the kernel's.
using RegisterFlags = std::vector<bool>;

bool writesAnyFlagged(const Instruction& instruction, const RegisterFlags& flags) {
    return std::ranges::any_of(instruction.writes, [&](uint32_t number) { return flags[number]; });
}

void flagInputs(const Instruction& instruction, RegisterFlags& flags) {
    for (const uint32_t number : instruction.reads) {
        flags[number] = true;
    }
}

bool storesParameter(const Instruction& instruction) {
    return instruction.form.kind == Form::Kind::Store && instruction.form.space == ptx::Space::Param;
}

/// Arguments and results are both stored as parameters. Those that a call follows are arguments.
bool storesCallArgument(const std::vector<Instruction>& all, size_t at) {
    while (at < all.size() && storesParameter(all[at])) {
        ++at;
    }
    return at < all.size() && all[at].form.kind == Form::Kind::Call;
}

/// Whether that instruction stores its function's result, straight after an atomic or a load.
bool returnsAccessResult(const std::vector<Instruction>& all, size_t at) {
    if (at == 0 || !storesParameter(all[at])) {
        return false;
    }
    const Form::Kind before = all[at - 1].form.kind;
    const bool followsAccess = before == Form::Kind::Atomic || before == Form::Kind::Load;
    return followsAccess && !storesCallArgument(all, at);
}

bool usesAnyCallResult(const std::vector<Instruction>& all, const RegisterFlags& used) {
    for (size_t at = 1; at < all.size(); ++at) {
        const bool loadsResult = all[at - 1].form.kind == Form::Kind::Call && all[at].form.space == ptx::Space::Param;
        if (loadsResult && writesAnyFlagged(all[at], used)) {
            return true;
        }
    }
    return false;
}

/// An atomic whose result is ignored learns nothing from other threads, so it must not order its own after them.
/// With -G every atomic is a function that returns its result. That counts as a use only if some call's result is used.
RegisterFlags findUsedRegisters(const Kernel& kernel) {
    const std::vector<Instruction>& all = kernel.instructions;
    RegisterFlags used(kernel.registerCount);
    std::vector<size_t> returns;
    for (size_t at = 0; at < all.size(); ++at) {
        if (returnsAccessResult(all, at)) {
            returns.push_back(at);
        } else {
            flagInputs(all[at], used);
        }
    }
    if (usesAnyCallResult(all, used)) {
        for (const size_t at : returns) {
            flagInputs(all[at], used);
        }
    }
    return used;
}

Instruction::Spread spreadOf(const Instruction& instruction) {
    using Spread = Instruction::Spread;
    const std::string& opcode = instruction.opcode;
    const std::string mnemonic = opcode.substr(0, opcode.find('.'));
    if (mnemonic == "selp") {
        return Spread::Chosen;
    }
    if (mnemonic == "and" || instruction.form.kind == Form::Kind::Multiply) {
        return Spread::UnlessZero;
    }
    if (opcode == "or.pred") {
        return Spread::UnlessTrue;
    }
    if (contains(Strings{"or", "mov", "prmt", "bfi", "shf", "lop3"}, mnemonic)) {
        return Spread::All;
    }
    return Spread::Any;
}

/// Looks a few instructions back from a store for a load from the same address, on which its value depends.
void findUpdate(std::vector<Instruction>& all, size_t storeAt) {
    constexpr size_t reach = 64;
    Instruction& store = all[storeAt];
    const auto addressOf = [](const Form& form) {
        return std::tuple(form.sources[0].number, form.sources[0].bits, form.sources[1].bits);
    };
    std::set<std::optional<uint32_t>> needed(store.stored.begin(), store.stored.end());
    for (size_t back = 1; back <= std::min(reach, storeAt); ++back) {
        Instruction& earlier = all[storeAt - back];
        if (std::ranges::none_of(earlier.writes, [&](uint32_t number) { return needed.contains(number); })) {
            continue;
        }
        if (earlier.form.kind != Form::Kind::Load) {
            needed.insert(earlier.reads.begin(), earlier.reads.end());
        } else if (addressOf(earlier.form) == addressOf(store.form)) {
            earlier.updates = true;
            store.updates = true;
            return;
        }
    }
}

/// Those that soon reach a comparison, as a flag does that is masked or converted and then tested.
/// Each pass goes back at least one instruction from the comparisons. It stops at memory, whose inputs are addresses.
RegisterFlags findDecidingRegisters(const Kernel& kernel) {
    constexpr int passes = 4;
    RegisterFlags deciding(kernel.registerCount);
    for (int pass = 0; pass < passes; ++pass) {
        for (const Instruction& instruction : kernel.instructions) {
            if (instruction.compares || (instruction.pipe != Pipe::Memory && writesAnyFlagged(instruction, deciding))) {
                flagInputs(instruction, deciding);
            }
        }
    }
    return deciding;
}

} // namespace

void findSignals(Kernel& kernel) {
    const RegisterFlags used = findUsedRegisters(kernel);
    const RegisterFlags deciding = findDecidingRegisters(kernel);
    for (Instruction& instruction : kernel.instructions) {
        instruction.usesResult = writesAnyFlagged(instruction, used);
        instruction.spread = spreadOf(instruction);
        instruction.decides = writesAnyFlagged(instruction, deciding);
        if (instruction.order == Instruction::Order::Volatile && instruction.decides) {
            instruction.order = Instruction::Order::Signal;
        }
        instruction.accumulates = instruction.accumulates && !instruction.usesResult;
        if (instruction.reachesOtherBlocks) {
            const BlockOrder own = instruction.accumulates ? BlockOrder::Accumulates : BlockOrder::Matters;
            kernel.blockOrder = std::max(kernel.blockOrder, own);
        }
    }
    for (Operation& operation : kernel.operations) {
        operation.accumulates = kernel.instructions[operation.instruction].accumulates;
    }
    for (size_t index = 0; index < kernel.instructions.size(); ++index) {
        if (!kernel.instructions[index].stored.empty()) {
            findUpdate(kernel.instructions, index);
        }
    }
}

} // namespace atlas::sim
