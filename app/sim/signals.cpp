#include "sim/signals.h"

#include <algorithm>

namespace atlas::sim {
namespace {

/// The registers whose values are used. With -G an atomic is a function, whose result counts only if some call's does.
std::vector<bool> findUsed(const Kernel& kernel) {
    const std::vector<Instruction>& all = kernel.instructions;
    const auto precedesCall = [&](size_t at) {
        while (at < all.size() && all[at].form.kind == Form::Kind::Store && all[at].form.space == ptx::Space::Param) {
            ++at;
        }
        return at < all.size() && all[at].form.kind == Form::Kind::Call;
    };
    std::vector<bool> isUsed(kernel.registerCount);
    std::vector<uint32_t> returned;
    for (size_t at = 0; at < all.size(); ++at) {
        const Form& form = all[at].form;
        const bool returns =
            form.kind == Form::Kind::Store && form.space == ptx::Space::Param && at > 0 &&
            (all[at - 1].form.kind == Form::Kind::Atomic || all[at - 1].form.kind == Form::Kind::Load) &&
            !precedesCall(at);
        for (const uint32_t number : all[at].reads) {
            returns ? returned.push_back(number) : void(isUsed[number] = true);
        }
    }
    bool usesSomeResult = false;
    for (size_t at = 1; at < all.size(); ++at) {
        usesSomeResult =
            usesSomeResult ||
            (all[at - 1].form.kind == Form::Kind::Call &&
             std::ranges::any_of(all[at].writes, [&](uint32_t number) -> bool { return isUsed[number]; }) &&
             all[at].form.space == ptx::Space::Param);
    }
    for (const uint32_t number : returned) {
        isUsed[number] = isUsed[number] || usesSomeResult;
    }
    return isUsed;
}

} // namespace

void findSignals(Kernel& kernel) {
    constexpr int stepsToComparison = 4;
    const std::vector<bool> isRead = findUsed(kernel);
    std::vector<bool> decides(kernel.registerCount);
    std::vector<bool> isOperand(kernel.registerCount);
    const auto writesAny = [](const Instruction& instruction, const std::vector<bool>& set) {
        return std::ranges::any_of(instruction.writes, [&](uint32_t number) { return set[number]; });
    };
    for (int step = 0; step < stepsToComparison; ++step) {
        for (const Instruction& instruction : kernel.instructions) {
            const bool passesOn =
                instruction.compares || (instruction.pipe != Pipe::Memory && writesAny(instruction, decides));
            for (const uint32_t number : instruction.reads) {
                isOperand[number] = isOperand[number] || instruction.compares || instruction.flops > 0 ||
                                    instruction.form.kind == Form::Kind::Add ||
                                    instruction.form.kind == Form::Kind::Multiply ||
                                    instruction.form.kind == Form::Kind::MultiplyAdd;
                decides[number] = decides[number] || passesOn;
            }
        }
    }
    for (Instruction& instruction : kernel.instructions) {
        instruction.usesResult = writesAny(instruction, isRead);
        instruction.calculatesWithResult = writesAny(instruction, isOperand);
        instruction.decides = writesAny(instruction, decides);
        if (instruction.order == Instruction::Order::Volatile && instruction.decides) {
            instruction.order = Instruction::Order::Signal;
        }
    }
}

} // namespace atlas::sim
