#include "sim/checks/read_only.h"

#include <cstring>

namespace atlas::sim {

namespace {

/// A bit for each parameter.
using Parameters = uint64_t;
constexpr Parameters anyParameter = UINT64_MAX;

Parameters parametersOfResult(const Kernel& kernel, const Instruction& instruction,
                              const std::vector<Parameters>& held) {
    const Form& form = instruction.form;
    if (form.kind == Form::Kind::Load && form.space == ptx::Space::Param && !form.sources[0].number) {
        const uint64_t offset = form.sources[0].bits + form.sources[1].bits;
        const auto after = std::ranges::upper_bound(kernel.parameters, offset, {}, &Parameter::offset);
        const auto number = static_cast<size_t>(after - kernel.parameters.begin() - 1);
        return number < sizeof(Parameters) * 8 ? Parameters{1} << number : anyParameter;
    }
    const ptx::Type type = kernel.registers[instruction.writes.front()].type;
    const bool fitsPointer = bytesOf(type) == 8 && !form.isFloat;
    if (form.touchesMemory()) {
        return fitsPointer ? anyParameter : 0;
    }
    const bool joinsHalves = instruction.opcode == "mov.b64" && instruction.reads.size() > 1;
    Parameters found = joinsHalves ? anyParameter : 0;
    for (const uint32_t number : instruction.reads) {
        found |= held[number];
    }
    return found;
}

} // namespace

Parameters findWrittenParameters(const Kernel& kernel) {
    if (kernel.routines.size() > 1) {
        return anyParameter;
    }
    std::vector<Parameters> held(kernel.registerCount);
    for (bool changed = true; changed;) {
        changed = false;
        for (const Instruction& instruction : kernel.instructions) {
            const Parameters found = instruction.writes.empty() ? 0 : parametersOfResult(kernel, instruction, held);
            for (const uint32_t number : instruction.writes) {
                changed = changed || (found & ~held[number]) != 0;
                held[number] |= found;
            }
        }
    }
    Parameters written = 0;
    for (const Instruction& instruction : kernel.instructions) {
        const Form& form = instruction.form;
        if (instruction.storesInBulk || instruction.opcode.starts_with("tensormap")) {
            return anyParameter;
        }
        const bool writes = form.kind == Form::Kind::Store || form.kind == Form::Kind::Atomic;
        if (const std::optional<uint32_t> base = form.sources[0].number; writes && base && form.reachesGlobalMemory()) {
            written |= held[*base];
        }
    }
    return written;
}

ReadOnlyBuffers::ReadOnlyBuffers(const Kernel& kernel, const Launch& launch, DeviceMemory& memory, bool checks)
    : kernel_(kernel) {
    // Looking takes about as long as checking this many threads, or a thread for this many bytes.
    constexpr uint64_t fewestThreads = 4096;
    constexpr uint64_t mostBytesForEachThread = 4096;
    const uint64_t threads = launch.grid.count() * launch.block.count();
    const Parameters written = threads < fewestThreads ? anyParameter : kernel.writtenParameters;
    if (written == anyParameter || launch.arguments.size() > sizeof(Parameters) * 8) {
        return;
    }
    std::map<const Buffer*, Parameters> reachedBy;
    for (size_t number = 0; number < launch.arguments.size(); ++number) {
        const Bytes& argument = launch.arguments[number];
        for (size_t at = 0; at + sizeof(uint64_t) <= argument.size(); at += sizeof(uint64_t)) {
            uint64_t address = 0;
            std::memcpy(&address, &argument[at], sizeof address);
            reachedBy[memory.near(address)] |= Parameters{1} << number;
        }
    }
    for (const auto& [buffer, parameters] : reachedBy) {
        const bool hasOtherNames = !buffer || buffer->texture || DeviceMemory::isVariableAddress(buffer->address()) ||
                                   buffer->address() == DeviceMemory::heapAddress;
        if (hasOtherNames || (parameters & written) != 0 || buffer->size() == 0) {
            continue;
        }
        if (!checks || (buffer->size() / mostBytesForEachThread < threads && buffer->isWritten(0, buffer->size()))) {
            buffers_.push_back(buffer);
        }
    }
}

bool ReadOnlyBuffers::holds(const Access& access) const {
    if (access.kind != Access::Kind::Load || access.space != ptx::Space::Global) {
        return access.space == ptx::Space::Const;
    }
    for (const Buffer* buffer : buffers_) {
        const uint64_t offset = access.lowestAddress() - buffer->address();
        if (offset < buffer->size()) {
            return offset + access.pattern->spannedBytes <= buffer->size() &&
                   kernel_.instructions[access.instruction].order == Instruction::Order::Plain;
        }
    }
    return false;
}

} // namespace atlas::sim
