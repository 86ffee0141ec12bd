// What happens to undefined values in registers. undefined_in_memory.cpp has the rest.

#include "sim/checks/undefined_values.h"

#include "sim/execute/block.h"

namespace atlas::sim {

namespace {

const SourceVariable* variableHeldIn(const Kernel& kernel, uint32_t number) {
    const auto found = std::ranges::find_if(kernel.variables, [number](const SourceVariable& variable) {
        return std::ranges::count(variable.holders, number, &SourceVariable::Holder::number) > 0;
    });
    return found == kernel.variables.end() ? nullptr : &*found;
}

bool doesArithmetic(const Instruction& instruction) {
    const Form::Kind kind = instruction.form.kind;
    return kind == Form::Kind::Add || kind == Form::Kind::Multiply || kind == Form::Kind::MultiplyAdd ||
           instruction.compares || instruction.flops > 0;
}

/// Without its guard.
std::span<const uint32_t> inputsOf(const Instruction& instruction) {
    const bool readsGuard = instruction.form.isGuarded && !instruction.reads.empty();
    return std::span(instruction.reads).subspan(readsGuard ? 1 : 0);
}

} // namespace

void UndefinedValues::start() {
    const Kernel& kernel = block_.kernel();
    warps_.assign(block_.warpCount(), {});
    origins_.assign(1, {});
    arriving_.clear();
    hasBeenReported_.resize(kernel.instructions.size());
    threadsAbsentAtBarrier = 0;

    sharedOrigins_.clear();
    sharedWritten_.assign(block_.sharedBytes() / 4 + 1, 0);
    std::fill_n(sharedWritten_.begin(), kernel.reservedSharedBytes / 4, 0xF);
    locals_.resize(kernel.localBytes > 0 ? block_.launch().block.count() : 0);
    for (UndefinedLocals& locals : locals_) {
        locals.enter(kernel.routines.back(), 0);
    }
    if (kernel.isUnoptimised) {
        for (const Warp& warp : block_.warps()) {
            std::ranges::fill(follow(warp).undefined, allLanes);
        }
    }
}

const Instruction& UndefinedValues::instructionOf(const At& at) const {
    return block_.kernel().instructions[at.instruction];
}

UndefinedValues::Registers& UndefinedValues::follow(const Warp& warp) {
    Registers& registers = warps_[warp.index()];
    registers.undefined.resize(block_.kernel().registerCount);
    block_.warp(warp.index()).followUndefined();
    return registers;
}

LaneMask UndefinedValues::lanesOf(int warp, uint32_t number) const {
    const std::vector<LaneMask>& undefined = warps_[warp].undefined;
    return undefined.empty() ? 0 : undefined[number];
}

OriginNumber UndefinedValues::add(const At& at, UndefinedOrigin origin) {
    constexpr size_t mostOrigins = 1 << 20;
    if (origins_.size() == mostOrigins || hasBeenReported_[at.instruction]) {
        return 0;
    }
    origin.instruction = at.instruction;
    origin.where = &at.warp.locate(at.instruction, at.lane);
    origin.warp = at.warp.index();
    origin.lane = at.lane;
    origins_.push_back(origin);
    return origins_.size() - 1;
}

OriginNumber UndefinedValues::originOf(const At& at, std::optional<uint32_t> number) {
    if (!number || (lanesOf(at.warp.index(), *number) & laneBit[at.lane]) == 0) {
        return 0;
    }
    OriginNumber origin = warps_[at.warp.index()].origins[*number][at.lane];
    if (origin == 0 && !instructionOf(at).isInLibrary) { // The toolkit's own variables are not the user's to set.
        origin = add(at, {.cause = UndefinedOrigin::Cause::Variable});
    }
    set(at, *number, origin);
    return origin;
}

void UndefinedValues::set(const At& at, uint32_t number, OriginNumber origin) {
    Registers& registers = warps_[at.warp.index()];
    if (origin == 0) {
        registers.undefined[number] &= ~laneBit[at.lane];
        return;
    }
    registers.undefined[number] |= laneBit[at.lane];
    registers.origins[number][at.lane] = origin;
    UndefinedOrigin& known = origins_[origin];
    if (known.cause == UndefinedOrigin::Cause::Variable && !known.variable && !known.firstUse) {
        known.variable = variableHeldIn(block_.kernel(), number);
    }
}

void UndefinedValues::shuffled(const Warp& warp, uint32_t instruction, LaneMask lanes, const Lanes<int>& sources,
                               LaneMask absent) {
    follow(warp);
    arriving_.assign(1, {});
    const std::optional<uint32_t> offered = block_.kernel().instructions[instruction].form.sources[0].number;
    forEachLane(lanes, [&](int lane) {
        const int source = sources[lane];
        if ((absent & laneBit[lane]) != 0) {
            arriving_[0][lane] =
                add({warp, instruction, lane}, {.cause = UndefinedOrigin::Cause::AbsentLane, .absentLane = source});
        } else if ((lanes & laneBit[source]) != 0) {
            arriving_[0][lane] = originOf({warp, instruction, source}, offered);
        }
    });
}

void UndefinedValues::entered(const Warp& warp, int lane, const Routine& routine, uint64_t frame) {
    localsOf(warp, lane).enter(routine, frame);
    const Kernel& kernel = block_.kernel();
    if (!kernel.isUnoptimised || kernel.instructions[kernel.blocks[routine.entry].firstInstruction].isInLibrary) {
        return;
    }
    Registers& registers = warps_[warp.index()];
    for (uint32_t number = routine.firstRegister; number < routine.firstRegister + routine.registers.size(); ++number) {
        registers.undefined[number] |= laneBit[lane];
        if (const auto found = registers.origins.find(number); found != registers.origins.end()) {
            found->second[lane] = 0;
        }
    }
}

void UndefinedValues::returnedInto(const Warp& warp, int lane, const Routine& routine) {
    std::vector<LaneMask>& undefined = warps_[warp.index()].undefined;
    for (size_t index = 0; index < routine.registers.size() && !undefined.empty(); ++index) {
        undefined[routine.firstRegister + index] &= ~laneBit[lane];
    }
}

void UndefinedValues::executed(Warp& warp, uint32_t instruction, LaneMask lanes) {
    const Instruction& own = block_.kernel().instructions[instruction];
    std::vector<LaneMask>& undefined = warps_[warp.index()].undefined;
    const LaneMask enabled = lanes & warp.chosenBy(own.guard);
    LaneMask affected = arriving_.empty() ? 0 : allLanes;
    for (const uint32_t number : own.reads) {
        affected |= undefined[number];
    }
    if (own.form.isAsynchronous()) { // A product may be told to ignore the sums that it starts from.
        affected = 0;
    }
    forEachLane(lanes & affected,
                [&](int lane) { executeIn({warp, instruction, lane}, (enabled & laneBit[lane]) != 0); });
    for (const uint32_t number : own.writes) {
        undefined[number] &= ~(enabled & ~affected);
    }
    arriving_.clear();
}

void UndefinedValues::executeIn(const At& at, bool isEnabled) {
    const Instruction& instruction = instructionOf(at);
    const Form& form = instruction.form;
    OriginNumber result = 0;
    if (inputsOf(instruction).size() < instruction.reads.size()) {
        result = originOf(at, instruction.reads.front());
    }
    if (result != 0 && (instruction.writes.empty() || form.touchesMemory())) {
        report(at, result, "decides a branch");
    }
    if (!isEnabled && result == 0) {
        return;
    }

    if (form.touchesMemory()) {
        report(at, originOf(at, form.sources[0].number), "is used in an address");
    }
    if (form.kind == Form::Kind::Atomic) {
        report(at, originOfResult(at), "goes into an atomic operation");
    } else if (!form.touchesMemory() && instruction.writes.empty()) {
        report(at, originOfResult(at), "decides a branch");
    } else if (!form.touchesMemory() && form.kind != Form::Kind::Shuffle && result == 0) {
        result = calculatedWith(at, originOfResult(at));
    }
    for (size_t element = 0; element < instruction.writes.size(); ++element) {
        set(at, instruction.writes[element], element < arriving_.size() ? arriving_[element][at.lane] : result);
    }
}

/// Whether an input is defined, and is zero or not as asked.
bool UndefinedValues::holds(const At& at, const Form::Source& source, bool isNonZero) {
    if (!source.number) {
        return (source.bits != 0) == isNonZero;
    }
    const uint64_t value = block_.warp(at.warp.index()).valueOf(block_.kernel().registers[*source.number], at.lane);
    return originOf(at, source.number) == 0 && (value != 0) == isNonZero;
}

OriginNumber UndefinedValues::originOfResult(const At& at) {
    using Spread = Instruction::Spread;
    const Instruction& instruction = instructionOf(at);
    const auto& [first, second, third] = instruction.form.sources;
    const Spread spread = instruction.spread;
    if (spread == Spread::Chosen && originOf(at, third.number) == 0) {
        return originOf(at, holds(at, third, true) ? first.number : second.number);
    }
    if (spread == Spread::UnlessZero || spread == Spread::UnlessTrue) {
        const bool isNonZero = spread == Spread::UnlessTrue;
        if (holds(at, first, isNonZero) || holds(at, second, isNonZero)) {
            return 0;
        }
    }
    OriginNumber found = 0;
    for (const uint32_t number : inputsOf(instruction)) {
        const OriginNumber origin = originOf(at, number);
        if (origin == 0 && spread == Spread::All) {
            return 0;
        }
        if (found == 0) {
            found = origin;
        }
    }
    return found;
}

/// Notes the first use of a value. One that is calculated with was no padding.
OriginNumber UndefinedValues::calculatedWith(const At& at, OriginNumber origin) {
    const Instruction& instruction = instructionOf(at);
    if (origin == 0 || instruction.form.kind == Form::Kind::Move || instruction.spread == Instruction::Spread::Chosen) {
        return origin;
    }
    UndefinedOrigin& known = origins_[origin];
    if (!known.firstUse) {
        known.firstUse = &at.warp.locate(at.instruction, at.lane);
    }
    known.mayBePadding = known.mayBePadding && !doesArithmetic(instruction);
    return origin;
}

void UndefinedValues::report(const At& at, OriginNumber origin, const std::string& effect) {
    if (origin == 0) {
        return;
    }
    const UndefinedOrigin& known = origins_[origin];
    // CUB computes with local variables that it has not set, and then drops the result.
    const bool isOfLibrary =
        known.space == ptx::Space::Local && block_.kernel().instructions[known.instruction].isInLibrary;
    if (isOfLibrary && instructionOf(at).isInLibrary) {
        return;
    }
    const Location& use = at.warp.locate(at.instruction, at.lane);
    hasBeenReported_[known.instruction] = true;
    block_.report(known.kind(), known.culprit(use), 0, [&] { return known.finding(block_, use, effect); });
}

} // namespace atlas::sim
