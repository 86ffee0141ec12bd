// How undefined values come out of memory, and go back into it.

#include "sim/checks/undefined_values.h"
#include "sim/execute/block.h"
#include "sim/memory/arrays.h"

namespace atlas::sim {

namespace {

uint64_t sharedWordOf(uint64_t address) {
    return address % sharedSpacing / 4;
}

void markUnwritten(uint8_t* bits, uint64_t offset, uint64_t bytes) {
    for (uint64_t byte = offset; byte < offset + bytes; ++byte) {
        bits[byte / 4] &= ~(1U << (byte % 4));
    }
}

/// How many registers, or words on their way to shared memory, a lane's access fills. 0 where it is not by lane.
size_t elementsLoadedBy(const Instruction& instruction, const Access& access) {
    if (instruction.form.kind == Form::Kind::AsyncCopy) {
        return access.bytes / 4;
    }
    const bool isPlainLoad = instruction.form.kind == Form::Kind::Load && instruction.form.bytes > 0;
    return isPlainLoad ? instruction.writes.size() : 0;
}

} // namespace

UndefinedLocals& UndefinedValues::localsOf(const Warp& warp, int lane) {
    return locals_[warp.index() * warpSize + lane];
}

bool UndefinedValues::isDefinedLocal(int warp, int lane, uint64_t address) const {
    return locals_[warp * warpSize + lane].at(address) == 0;
}

void UndefinedValues::markSharedWritten(uint64_t offset, uint32_t bytes) {
    if (bytes < 4) {
        sharedWritten_[offset / 4] |= ((1U << bytes) - 1) << (offset % 4);
    } else {
        std::fill_n(&sharedWritten_[offset / 4], bytes / 4, 0xF);
    }
}

bool UndefinedValues::isWritten(ptx::Space space, uint64_t address) const {
    if (space == ptx::Space::Shared) {
        return (sharedWritten_[sharedWordOf(address)] >> (address % 4) & 1) != 0;
    }
    const Buffer& buffer = *block_.memory().global().near(address);
    return buffer.isWritten(address - buffer.address());
}

/// UndefinedLocals::neverWritten where no undefined value was stored there either.
OriginNumber UndefinedValues::storedOriginAt(const At& at, ptx::Space space, uint64_t address) {
    if (space == ptx::Space::Local) {
        return localsOf(at.warp, at.lane).at(address);
    }
    if (isWritten(space, address)) {
        return 0;
    }
    const auto found = sharedOrigins_.find(sharedWordOf(address));
    return space == ptx::Space::Shared && found != sharedOrigins_.end() ? found->second : UndefinedLocals::neverWritten;
}

void UndefinedValues::readUnwritten(const Warp& warp, const Access& access) {
    const Instruction& instruction = block_.kernel().instructions[access.instruction];
    if (hasBeenReported_[access.instruction]) {
        return;
    }
    if (elementsLoadedBy(instruction, access) > 0) {
        readElements(warp, access);
        return;
    }
    // What an atomic, a matrix load or a bulk copy does with a value is not followed.
    forEachLane(access.lanes, [&](int lane) {
        const uint64_t address = access.addresses[lane];
        if (isWritten(access.space, address) || isWritten(access.space, address + access.bytes - 1)) {
            return;
        }
        const At at{warp, access.instruction, access.issuer.value_or(lane)};
        const char* effect = access.kind == Access::Kind::Atomic ? "is updated by an atomic operation" : "is used";
        report(at, add(at, {.space = access.space, .address = address, .bytes = access.bytes}), effect);
    });
}

void UndefinedValues::readElements(const Warp& warp, const Access& access) {
    const Kernel& kernel = block_.kernel();
    const Instruction& instruction = kernel.instructions[access.instruction];
    const size_t elements = elementsLoadedBy(instruction, access);
    const uint32_t bytes = access.bytes / std::max<size_t>(elements, 1);
    // Structures are copied with their padding, and an optimised kernel's local memory does not say what is one.
    const bool isLocal = access.space == ptx::Space::Local;
    const SourceVariable* const variable = instruction.variable ? &kernel.variables[*instruction.variable] : nullptr;
    const bool isOfNumbers = variable && variable->declaration.type->innermost().isScalar();

    forEachLane(access.lanes, [&](int lane) {
        const At at{warp, access.instruction, lane};
        const auto anyDefined = [&](uint64_t first, uint64_t count) {
            for (uint64_t address = first; address < first + count; ++address) {
                if (storedOriginAt(at, access.space, address) == 0) {
                    return true;
                }
            }
            return false;
        };
        const uint64_t start = access.addresses[lane];
        for (size_t element = 0; element < elements; ++element) {
            const uint64_t address = start + element * bytes;
            if (anyDefined(address, bytes)) {
                continue;
            }
            OriginNumber origin = storedOriginAt(at, access.space, address);
            if (origin == UndefinedLocals::neverWritten && variable && variable->declaration.type->isScalar()) {
                origin = add(at, {.cause = UndefinedOrigin::Cause::Variable, .variable = variable});
            } else if (origin == UndefinedLocals::neverWritten) {
                const bool isBesideDefined =
                    anyDefined(start, access.bytes) || (bytes == 1 && anyDefined(start / 8 * 8, start % 8));
                origin =
                    add(at, {.mayBePadding = instruction.movesPadding || (isLocal ? !isOfNumbers : isBesideDefined),
                             .space = access.space,
                             .address = address,
                             .bytes = bytes});
            }
            follow(warp);
            arriving_.resize(elements);
            arriving_[element][lane] = origin;
        }
    });
}

OriginNumber UndefinedValues::originOfStored(const At& at, size_t element) {
    const Instruction& instruction = instructionOf(at);
    if (instruction.stored.empty()) { // An asynchronous copy.
        return element < arriving_.size() ? arriving_[element][at.lane] : 0;
    }
    return originOf(at, instruction.stored[element]);
}

void UndefinedValues::accessedLocal(const Warp& warp, const Access& access) {
    if (access.kind == Access::Kind::Load) {
        readElements(warp, access);
        return;
    }
    forEachLane(access.lanes, [&](int lane) { localsOf(warp, lane).set(access.addresses[lane], access.bytes, 0); });
    if (warp.followsUndefined()) {
        stored(warp, access);
    }
}

void UndefinedValues::stored(const Warp& warp, const Access& access) {
    const Instruction& instruction = block_.kernel().instructions[access.instruction];
    const size_t elements = instruction.stored.empty() ? arriving_.size() : instruction.stored.size();
    for (size_t element = 0; element < elements; ++element) {
        const uint64_t bytes = access.bytes / elements;
        forEachLane(access.lanes, [&](int lane) {
            const At at{warp, access.instruction, lane};
            const OriginNumber origin = originOfStored(at, element);
            const uint64_t address = access.addresses[lane] + element * bytes;
            if (origin == 0) {
                return;
            }
            if (access.space == ptx::Space::Local) {
                localsOf(warp, lane).set(address, bytes, origin);
            } else if (access.space == ptx::Space::Shared) {
                markUnwritten(sharedWritten_.data(), address % sharedSpacing, bytes);
                sharedOrigins_[sharedWordOf(address)] = origin;
            } else if (!origins_[origin].mayBePadding) {
                storeInBuffer(at, access, address, bytes, origin);
            }
        });
    }
}

void UndefinedValues::storeInBuffer(const At& at, const Access& access, uint64_t address, uint64_t bytes,
                                    OriginNumber origin) {
    const UndefinedOrigin& known = origins_[origin];
    const Location& use = at.warp.locate(at.instruction, at.lane);
    const auto finding = [&] {
        return known.finding(block_, use, "reaches " + arrayAt(at.warp, access, at.lane).describe(address, bytes));
    };
    Buffer& buffer = *block_.memory().global().near(address);
    // Beside other host threads any finding starts the launch again, in order.
    if (!block_.options().defersUndefined || !buffer.writtenBits() || block_.footprint()) {
        hasBeenReported_[known.instruction] = true;
        block_.report(known.kind(), known.culprit(use), 0, finding);
        return;
    }
    const uint64_t offset = address - buffer.address();
    markUnwritten(buffer.writtenBits(), offset, bytes);
    buffer.era = Buffer::newEra();
    std::vector<Buffer::UndefinedStore>& stores = buffer.undefinedStores;
    const auto same = std::ranges::find(stores, at.instruction, &Buffer::UndefinedStore::instruction);
    if (same != stores.end()) {
        same->first = std::min(same->first, offset);
        same->end = std::max(same->end, offset + bytes);
    } else if (stores.size() < limits::launchFindings) {
        stores.push_back({finding(), at.instruction, instructionOf(at).isInLibrary, offset, offset + bytes});
    }
}

void UndefinedValues::printed(const Warp& warp, uint32_t instruction, int lane, uint64_t localAddress) {
    const OriginNumber origin = localsOf(warp, lane).at(localAddress);
    if (origin != UndefinedLocals::neverWritten) {
        report({warp, instruction, lane}, origin, "is printed");
    }
}

} // namespace atlas::sim
