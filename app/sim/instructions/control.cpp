#include "sim/decode/decoder.h"
#include "sim/execute/block.h"
#include "sim/execute/device_printf.h"
#include "sim/instructions/table.h"
#include "support/number_format.h"

#include <algorithm>
#include <cstring>

namespace atlas::sim::control {
namespace {

using Ending = BasicBlock::Ending;
using OperandKind = ptx::Operand::Kind;

template <bool InGridSync>
struct Trap {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const int lane = std::countr_zero(lanes);
        if constexpr (InGridSync) {
            warp.fail(FindingKind::InvalidLaunch, operation.instruction, lane,
                      "synchronizes the whole grid, but its launch was not cooperative. Launch it with "
                      "cudaLaunchCooperativeKernel, or split the kernel in two there.");
        } else {
            warp.fail(FindingKind::Assert, operation.instruction, lane, "reached a trap.");
        }
    }
};

/// Slot 0 is the function's address, and the offset is the call site's number.
struct Call {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const Kernel& kernel = warp.block().kernel();
        forEachLane(lanes, [&](int lane) {
            const uint64_t address = warp.values<uint64_t>(operation.slots[0])[lane];
            const auto routine = std::ranges::find(kernel.routines, address, &Routine::address);
            if (routine >= kernel.routines.end() - 1) {
                warp.fail(FindingKind::OutOfBounds, operation.instruction, lane,
                          "calls the address " + hexadecimal(address) + ", which is not a device function's.");
            }
            warp.callStack(lane).call(warp, lane,
                                      {.instruction = operation.instruction,
                                       .returnAddress = warp.returnAddress(),
                                       .site = &kernel.callSites[operation.offset],
                                       .routine = &*routine});
        });
    }
};

struct CallLacking {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        warp.fail(FindingKind::Unsupported, operation.instruction, std::countr_zero(lanes),
                  "calls " + warp.block().kernel().callSites[operation.offset].lacking +
                      ", which neither the code that was given nor the simulator has.");
    }
};

struct Return {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        forEachLane(lanes, [&](int lane) { warp.callStack(lane).leave(warp, lane, operation.instruction); });
    }
};

struct Jump {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const std::vector<uint32_t>& table = warp.block().kernel().jumpTables[operation.offset];
        forEachLane(lanes, [&](int lane) {
            const uint32_t index = warp.values<uint32_t>(operation.slots[0])[lane];
            if (index >= table.size()) {
                warp.fail(FindingKind::OutOfBounds, operation.instruction, lane,
                          "jumps past the end of its table of targets.");
            }
            warp.dispatch(lane, table[index]);
        });
    }
};

/// The functions that the driver provides.
enum class BuiltIn { Printf, AssertionFailed, Malloc, Free };

template <BuiltIn Function>
struct CallBuiltIn {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const Kernel& kernel = warp.block().kernel();
        const CallSite& site = kernel.callSites[operation.offset];
        forEachLane(lanes, [&](int lane) {
            const ThreadReader memory(warp, lane, operation.instruction);
            const uint64_t frame = windowOf(ptx::Space::Local) + warp.values<uint64_t>(kernel.framePointer)[lane];
            const auto argument = [&](size_t n) { return memory.number(frame + site.arguments[n].offset, 8); };
            uint64_t value = 0;
            if constexpr (Function == BuiltIn::Printf) {
                const Printed printed = formatLikePrintf(memory, argument(0), argument(1));
                warp.block().print(printed.text);
                value = printed.arguments;
            } else if constexpr (Function == BuiltIn::AssertionFailed) {
                warp.fail(FindingKind::Assert, operation.instruction, lane,
                          "failed the assertion '" + memory.text(argument(0)) + "'.");
            } else if constexpr (Function == BuiltIn::Malloc) {
                const uint64_t offset = warp.block().memory().global().heap().allocate(argument(0));
                if (offset != 0) {
                    value = DeviceMemory::heapAddress + offset;
                }
            } else if (argument(0) != 0 &&
                       !warp.block().memory().global().heap().free(argument(0) - DeviceMemory::heapAddress)) {
                warp.fail(FindingKind::UseAfterFree, operation.instruction, lane,
                          "frees the address " + hexadecimal(argument(0)) +
                              ", which malloc did not give or which is free already. Let one thread free it, once.");
            }
            for (const Parameter& result : site.results) {
                const size_t bytes = std::min<size_t>(result.bytes, sizeof value);
                std::memcpy(
                    warp.block().memory().locate(warp, operation.instruction, lane, frame + result.offset, bytes),
                    &value, bytes);
            }
        });
    }
};

[[noreturn, gnu::noinline]] void refuseBarrier(const Warp& warp, uint32_t instruction, int lane, uint32_t barrier,
                                               uint32_t threads) {
    warp.fail(FindingKind::BarrierDivergence, instruction, lane,
              "uses barrier " + std::to_string(barrier) + " for " + std::to_string(threads) +
                  " threads. Barriers are numbered 0 to 15, and count whole warps.");
}

/// The slots are the barrier's number, its count of threads, and each lane's vote.
template <bool IsAligned>
struct Arrive {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const int lane = std::countr_zero(lanes);
        const uint32_t barrier = warp.values<uint32_t>(operation.slots[0])[lane];
        const uint32_t threads = warp.values<uint32_t>(operation.slots[1])[lane];
        if (barrier >= Barriers::count || threads % warpSize != 0) {
            refuseBarrier(warp, operation.instruction, lane, barrier, threads);
        }
        warp.setBarrier(barrier);
        const Barriers::Arrival arrival{.barrier = barrier,
                                        .threads = threads,
                                        .lanes = lanes,
                                        .votes = warp.predicate(operation.slots[2]),
                                        .instruction = operation.instruction,
                                        .basicBlock = warp.basicBlock(),
                                        .isAligned = IsAligned};
        warp.block().barriers().arrive(warp, arrival);
    }
};

struct ReadTally {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const Barriers::Tally tally = warp.block().barriers().tallyOf(warp.barrier());
        writeLanes<uint32_t>(warp, operation.slots[0], lanes, [&](int) { return tally.votes; });
        writeLanes<uint32_t>(warp, operation.slots[1], lanes, [&](int) { return tally.threads; });
    }
};

std::vector<Parameter> placesOf(Decoder& d, size_t position) {
    std::vector<Parameter> places;
    for (const ptx::Operand& value : d.operand(position).parts) {
        if (value.kind != OperandKind::Variable ||
            d.context().storage.placeOf(value.index).space != ptx::Space::Local) {
            d.refuse("its arguments must be declared beside it");
        }
        places.push_back(
            {d.context().storage.placeOf(value.index).address, d.context().module.variables[value.index].bytes});
    }
    return places;
}

void reserveBarriersUpTo(Kernel& kernel, const ptx::Operand& number) {
    // A number in a register could be any, so ptxas reserves them all.
    uint64_t highest = Barriers::count - 1;
    if (number.kind == OperandKind::Integer) {
        highest = std::min(highest, number.bits);
    }
    kernel.barriers = std::max(kernel.barriers, static_cast<int>(highest) + 1);
}

/// The operands are "number {, threads}", and with .red "result, number {, threads}, vote".
void emitArrival(Decoder& d, bool reduces, bool isAligned) {
    const size_t numberAt = reduces ? 1 : 0;
    const bool hasThreadCount = d.operandCount() > 2 * numberAt + 1;
    reserveBarriersUpTo(d.context().kernel, d.operand(numberAt));
    Operation arrival{.slots = {d.read<uint32_t>(numberAt)}};
    if (hasThreadCount) {
        d.context().kernel.hasPhases = true;
        arrival.slots[1] = d.read<uint32_t>(numberAt + 1);
    } else {
        arrival.slots[1] = d.constant(0U);
    }
    if (reduces) {
        arrival.slots[2] = d.read<bool>(d.operandCount() - 1);
    }
    if (isAligned) {
        d.emit<Arrive<true>>(arrival);
    } else {
        d.emit<Arrive<false>>(arrival);
    }
}

} // namespace

void branch(Decoder& d) {
    d.take("uni");
    d.end(Ending::Branch, d.operand(0).name);
}

void jump(Decoder& d) {
    d.take("uni");
    const ptx::Function& function = d.context().function;
    const auto targets = function.branchTargets.find(d.operand(1).name);
    if (!d.take("idx") || targets == function.branchTargets.end()) {
        d.refuse("it needs a table of .branchtargets");
    }
    std::vector<uint32_t> table;
    for (const std::string& label : targets->second) {
        if (!function.labels.contains(label)) {
            d.refuse("there is no label '" + label + "'");
        }
        table.push_back(function.labels.at(label));
    }
    d.emit<Jump>({.slots = {d.read<uint32_t>(0)}, .offset = d.context().kernel.jumpTables.size()});
    d.context().kernel.jumpTables.push_back(std::move(table));
    d.end(Ending::Dispatch);
}

void call(Decoder& d) {
    d.take("uni");
    Kernel& kernel = d.context().kernel;
    CallSite site{d.context().storage.routine().frameBytes};
    size_t calleeAt = 0;
    if (d.operand(0).kind == OperandKind::List) {
        site.results = placesOf(d, 0);
        calleeAt = 1;
    }
    if (d.operandCount() > calleeAt + 1) {
        site.arguments = placesOf(d, calleeAt + 1);
    }
    d.operand(d.operandCount() - 1); // A prototype says nothing that the callee does not.
    const ptx::Operand& callee = d.operand(calleeAt);
    Operation operation{.offset = kernel.callSites.size()};
    kernel.callSites.push_back(site);
    d.cost(Pipe::Control);
    if (callee.name == "vprintf" && site.arguments.size() == 2) {
        kernel.blockOrder = BlockOrder::Matters;
        d.emit<CallBuiltIn<BuiltIn::Printf>>(operation);
    } else if (callee.name == "malloc" && site.arguments.size() == 1) {
        kernel.blockOrder = BlockOrder::Matters;
        d.emit<CallBuiltIn<BuiltIn::Malloc>>(operation);
    } else if (callee.name == "free" && site.arguments.size() == 1) {
        kernel.blockOrder = BlockOrder::Matters;
        d.emit<CallBuiltIn<BuiltIn::Free>>(operation);
    } else if (callee.name == "__assertfail" && !site.arguments.empty()) {
        d.emit<CallBuiltIn<BuiltIn::AssertionFailed>>(operation);
    } else if (callee.kind == OperandKind::Name && !d.context().storage.addressOfFunction(callee.name)) {
        if (!device_runtime::decodeCall(d, callee.name, operation)) {
            kernel.callSites.back().lacking = replaced(ptx::sourceName(callee.name), "__cudaCDP2", "cuda");
            d.emit<CallLacking>(operation);
        }
    } else {
        operation.slots[0] = d.read<uint64_t>(callee);
        d.emit<Call>(operation);
        d.end(Ending::Dispatch);
    }
}

void exit(Decoder& d) {
    d.take("uni");
    const bool returns = d.mnemonic() == "ret" && !d.context().function.isKernel;
    if (returns) {
        d.emit<Return>({});
        d.end(Ending::Dispatch);
    } else {
        d.end(Ending::Exit);
    }
}

void barrier(Decoder& d) {
    d.cost(Pipe::Control);
    if (d.take("warp")) {
        d.take("sync");
        d.wait(Ending::WarpSync, d.read<uint32_t>(0));
        return;
    }
    if (d.take("cluster")) {
        cluster_control::barrier(d);
        return;
    }
    d.take("cta");
    const bool isAligned = d.take("aligned") || d.mnemonic() == "bar";
    enum class Part { Sync, Arrive, Reduce };
    const auto part = d.require<Part>({"sync", "arrive", "red"});
    emitArrival(d, part == Part::Reduce, isAligned);
    if (part != Part::Arrive) {
        d.wait(Ending::Barrier);
    }
    if (part == Part::Reduce) {
        const Slot votes = d.temporary();
        const Slot threads = d.temporary();
        d.emit<ReadTally>({.slots = {votes, threads}});
        d.takeType();
        if (d.take("popc")) {
            d.write<uint32_t>(0, votes);
        } else if (d.takeOneOf({"and", "or"}) == 0) {
            d.write<bool>(0, d.apply([](uint32_t a, uint32_t b) { return a == b; }, votes, threads));
        } else {
            d.write<bool>(0, d.apply([](uint32_t a) { return a != 0; }, votes));
        }
    }
}

/// Warps trade registers within their block, which changes no result.
void setRegisterCount(Decoder& d) {
    d.cost(Pipe::Control);
    d.takeAll();
    if (const uint64_t count = d.operand(0).bits; count < 24 || count > 256 || count % 8 != 0) {
        d.refuse("the count must be a multiple of 8, from 24 to 256");
    }
}

void trap(Decoder& d) {
    if (d.comesFrom("/cooperative_groups")) {
        d.emit<Trap<true>>({});
    } else {
        d.emit<Trap<false>>({});
    }
    d.end(Ending::Exit);
}

} // namespace atlas::sim::control
