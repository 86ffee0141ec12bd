#include "sim/decode/steering.h"

#include <utility>

namespace atlas::sim {
namespace {

/// Whether its inputs decide nothing but its results.
bool onlyComputes(const Instruction& instruction) {
    const std::string& opcode = instruction.opcode;
    const bool takesMask = contains(opcode, ".sync") && instruction.pipe != Pipe::Tensor;
    const bool hasHiddenResult = contains(opcode, ".cc") || opcode.starts_with("alloca");
    return !instruction.writes.empty() && instruction.pipe != Pipe::Memory && instruction.pipe != Pipe::Control &&
           !instruction.form.touchesMemory() && !takesMask && !hasHiddenResult;
}

/// Those that decide where it goes or who takes part, whatever becomes of its results.
std::vector<uint32_t> steeringInputsOf(const Instruction& instruction) {
    const Form& form = instruction.form;
    std::vector<uint32_t> inputs = instruction.reads;
    const auto dropOne = [&](std::optional<uint32_t> number) {
        if (const auto found = std::ranges::find(inputs, number); found != inputs.end()) {
            inputs.erase(found);
        }
    };
    if (onlyComputes(instruction) || form.kind == Form::Kind::Atomic) {
        inputs.resize(form.isGuarded && !inputs.empty() ? 1 : 0);
        if (const std::optional<uint32_t> base = form.sources[0].number; base && form.kind == Form::Kind::Atomic) {
            inputs.push_back(*base);
        }
    } else if (form.kind == Form::Kind::Shuffle) {
        dropOne(form.sources[0].number);
    } else {
        std::ranges::for_each(instruction.stored, dropOne);
    }
    return inputs;
}

bool mayReachOwnMemory(const Form& form) {
    return form.touchesMemory() &&
           (form.space == ptx::Space::Shared || form.space == ptx::Space::Local || form.space == ptx::Space::Generic);
}

/// Works back from what steers to all that it is computed from. A block's own memory counts as one value.
class Slice {
public:
    explicit Slice(const Kernel& kernel)
        : kernel_(kernel), registers_(kernel.registerCount),
          steering_{std::vector<bool>(kernel.instructions.size()), std::vector<bool>(kernel.parameterBytes)} {}

    std::optional<Steering> find() {
        for (const Instruction& instruction : kernel_.instructions) {
            add(steeringInputsOf(instruction));
        }
        while (std::exchange(hasGrown_, false)) {
            for (size_t number = kernel_.instructions.size(); number > 0; --number) {
                follow(number - 1);
            }
        }
        return isKnown_ ? std::optional(steering_) : std::nullopt;
    }

private:
    void add(const std::vector<uint32_t>& numbers) {
        for (const uint32_t number : numbers) {
            hasGrown_ = hasGrown_ || !registers_[number];
            registers_[number] = true;
        }
    }

    void follow(size_t number) {
        const Instruction& instruction = kernel_.instructions[number];
        const Form& form = instruction.form;
        if (std::ranges::any_of(instruction.writes, [&](uint32_t result) { return registers_[result]; })) {
            add(instruction.reads);
            if (form.touchesMemory()) {
                addLoad(number);
            }
        }
        if (ownMemory_ && form.kind == Form::Kind::AsyncCopy) {
            steering_.loads[number] = true;
        } else if (ownMemory_ && form.kind != Form::Kind::Load && mayReachOwnMemory(form)) {
            add(instruction.reads);
        }
    }

    void addLoad(size_t number) {
        const Form& form = kernel_.instructions[number].form;
        isKnown_ = isKnown_ && (form.bytes > 0 || form.kind == Form::Kind::Atomic);
        steering_.loads[number] = true;
        if (mayReachOwnMemory(form) && !ownMemory_) {
            ownMemory_ = true;
            hasGrown_ = true;
        }
        std::vector<bool>& parameterBytes = steering_.parameterBytes;
        if (form.space == ptx::Space::Param && !form.sources[0].number) {
            const uint64_t first = form.sources[0].bits + form.sources[1].bits;
            for (uint64_t byte = first; byte < std::min(first + form.bytes, parameterBytes.size()); ++byte) {
                parameterBytes[byte] = true;
            }
        } else if (form.space == ptx::Space::Param || form.space == ptx::Space::Generic) {
            parameterBytes.assign(parameterBytes.size(), true);
        }
    }

    const Kernel& kernel_;
    std::vector<bool> registers_;
    bool ownMemory_ = false;
    Steering steering_;
    bool hasGrown_ = false;
    bool isKnown_ = true;
};

} // namespace

std::optional<Steering> findSteering(const Kernel& kernel) {
    const auto calls = [](const Instruction& instruction) { return instruction.form.kind == Form::Kind::Call; };
    if (kernel.hasPhases || std::ranges::any_of(kernel.instructions, calls)) {
        return std::nullopt;
    }
    return Slice(kernel).find();
}

} // namespace atlas::sim
