#include "sim/timing/machine_code.h"

#include "sim/timing/schedule.h"

#include <algorithm>

namespace atlas::sim {
namespace {

using OpKind = MachineOp::Kind;

constexpr int spillLoadLead = 12; // How many instructions before its use a spilled value is fetched.

/// For 1,024 multiply-adds in one sub-partition. Without a published rate it is taken as four times the FP32 rate.
double tensorInterval(const hardware::Device& device) {
    const double tensor = device.number("tensor_tflops");
    const double advantage = tensor > 0 ? tensor * device.number("mma_sync_share") / device.number("fp32_tflops") : 4;
    return 1024 * device.number("sub_partitions") / (device.number("fp32_per_sm") * advantage);
}

OpKind kindOf(const Form& form) {
    switch (form.kind) {
    case Form::Kind::Load:
    case Form::Kind::Store:
    case Form::Kind::Atomic:
        return OpKind::Access;
    case Form::Kind::Shuffle:
        return OpKind::Shuffle;
    case Form::Kind::AsyncCopy:
        return OpKind::AsyncCopy;
    case Form::Kind::AsyncCommit:
        return OpKind::AsyncCommit;
    case Form::Kind::AsyncWait:
        return OpKind::AsyncWait;
    case Form::Kind::Fence:
        return OpKind::Fence;
    default:
        return OpKind::Plain;
    }
}

} // namespace

MachineCode::MachineCode(const hardware::Device& device, const Kernel& kernel, const Lowering& lowering,
                         const Launch& launch)
    : kernel_(kernel), lowering_(lowering), registers_(launch.registersPerThread),
      readsPerCycle_(device.number("register_reads_per_cycle")),
      conflictCycles_(device.number("register_conflict_cycles")), blocks_(kernel.blocks.size()) {
    const double alu = device.number("alu_latency_cycles");
    const auto interval = [&](double lanesPerSm) {
        return std::max(1.0, warpSize * device.number("sub_partitions") / lanesPerSm);
    };
    const double int32Lanes = device.number("int32_per_sm");
    pipes_ = {{{},
               {interval(device.number("fp32_per_sm")), alu},
               {interval(int32Lanes > 0 ? int32Lanes : device.number("fp32_per_sm") / 2), alu},
               {interval(device.number("fp64_per_sm")), device.number("fp64_latency_cycles")},
               {interval(device.number("sfu_per_sm")), device.number("sfu_latency_cycles")},
               {tensorInterval(device), device.number("tensor_latency_cycles")},
               {interval(warpSize), 1},
               {1, device.number("branch_cycles")}}};

    // ptxas says only how much spill code there is. It is spread over the blocks that need the most registers.
    spillingPressure_ = std::ranges::max(lowering.blocks, {}, &LoweredBlock::mostLive).mostLive * 3 / 4;
    double length = 1;
    for (const LoweredBlock& block : lowering.blocks) {
        length += spillsIn(block) ? static_cast<double>(block.code.size()) : 0;
    }
    spillLoadsPerOp_ = launch.spillLoadBytes / 4.0 / length;
    spillStoresPerOp_ = launch.spillStoreBytes / 4.0 / length;
}

bool MachineCode::spillsIn(const LoweredBlock& block) const {
    return block.mostLive >= spillingPressure_;
}

MachineOp MachineCode::opFor(const Lowered& one, const std::vector<uint32_t>& readBefore, uint32_t basicBlock) const {
    if (one.pipe == Pipe::Folded) {
        return {};
    }
    const Form& form = kernel_.instructions[one.instruction].form;
    const PipeTiming& pipe = pipes_[static_cast<size_t>(one.pipe)];
    MachineOp op{kindOf(form), one.pipe, static_cast<float>(one.issues),
                 static_cast<float>(pipe.interval * one.issues)};
    op.detail = op.kind == OpKind::AsyncWait
                    ? (one.reads.empty() && form.sources[0].bits < 8 ? form.sources[0].bits : 0)
                    : lowering_.accesses[one.instruction].request;
    op.instruction = one.instruction;
    if (op.kind == OpKind::Access && op.detail == AccessPlan::none) {
        op.kind = OpKind::Plain;
    }

    // What stands for a routine is mostly one chain of dependent instructions.
    const double routine = one.pipe == Pipe::Tensor || one.issues <= 2 ? 0 : 0.6 * one.issues * pipe.latency;
    op.latency = static_cast<float>(std::max(routine, op.pipeCycles - pipe.interval + pipe.latency));
    if (one.pipe == Pipe::Tensor) {
        op.latency = static_cast<float>(op.pipeCycles + pipe.latency);
    } else if (one.pipe == Pipe::Fp32 && one.issues == 1) {
        // An operand of the instruction before is still at hand. The others queue for the register file's ports, and
        // now and then two want the same bank.
        const auto fresh = std::ranges::count_if(one.reads, [&](uint32_t number) {
            return lowering_.registers[number].words > 0 && std::ranges::find(readBefore, number) == readBefore.end();
        });
        op.issueCycles = static_cast<float>(
            std::max(fresh > 1 ? 1 + conflictCycles_ : 1, static_cast<double>(fresh) / readsPerCycle_));
    }

    const BasicBlock& block = kernel_.blocks[basicBlock];
    if (one.pipe == Pipe::Control && one.instruction + 1 == block.endInstruction && op.kind == OpKind::Plain) {
        op.kind = block.ending == BasicBlock::Ending::Barrier    ? OpKind::Barrier
                  : block.ending == BasicBlock::Ending::WarpSync ? OpKind::Plain
                                                                 : OpKind::Branch;
    }
    return op;
}

void MachineCode::append(std::vector<MachineOp>& code, MachineOp op, const std::vector<uint32_t>& reads,
                         const std::vector<uint32_t>& writes) {
    op.firstOperand = operands_.size() - 1;
    op.reads = reads.size();
    op.writes = writes.size();
    operands_.insert(operands_.end() - 1, reads.begin(), reads.end());
    operands_.insert(operands_.end() - 1, writes.begin(), writes.end());
    code.push_back(op);
}

const std::vector<MachineOp>& MachineCode::block(uint32_t basicBlock) {
    if (blocks_[basicBlock]) {
        return *blocks_[basicBlock];
    }
    std::vector<MachineOp>& code = blocks_[basicBlock].emplace();
    const LoweredBlock& lowered = lowering_.blocks[basicBlock];
    const uint32_t spilled = registerCount() - 1;
    const auto memoryCycles = static_cast<float>(pipes_[static_cast<size_t>(Pipe::Memory)].interval);
    std::vector<uint32_t> readBefore;
    double loadsDue = 0.5;
    double storesDue = 0.5;
    int untilUse = -1;
    for (const uint32_t position : schedule(kernel_, lowering_, basicBlock, registers_)) {
        const Lowered& one = lowered.code[position];
        const auto spill = [&](OpKind kind) {
            MachineOp op{kind, Pipe::Memory, 1, memoryCycles};
            op.instruction = one.instruction;
            return op;
        };
        loadsDue += spillsIn(lowered) ? spillLoadsPerOp_ : 0;
        while (loadsDue >= 1) {
            --loadsDue;
            append(code, spill(OpKind::SpillLoad), {}, untilUse < 0 ? std::vector{spilled} : std::vector<uint32_t>());
            untilUse = untilUse < 0 ? spillLoadLead : untilUse;
        }
        storesDue += spillsIn(lowered) ? spillStoresPerOp_ : 0;
        while (storesDue >= 1) {
            --storesDue;
            append(code, spill(OpKind::SpillStore), {}, {});
        }
        std::vector<uint32_t> reads = one.reads;
        if (one.pipe != Pipe::Folded && untilUse >= 0) {
            if (untilUse == 0) {
                reads.push_back(spilled);
            }
            --untilUse;
        }
        if (one.pipe != Pipe::Folded || !one.writes.empty()) {
            append(code, opFor(one, readBefore, basicBlock), reads, one.writes);
        }
        readBefore = one.pipe == Pipe::Fp32 ? one.reads : readBefore;
    }
    return code;
}

} // namespace atlas::sim
