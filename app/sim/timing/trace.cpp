#include "sim/timing/trace.h"

#include "sim/block.h"

#include <algorithm>
#include <ranges>

namespace atlas::sim {
namespace {

// These bound the memory of a trace. A launch of one block has no others to leave room for.
constexpr size_t requestsPerBlock = 600'000;
constexpr size_t requestsInLoneBlock = 4'000'000;
constexpr uint64_t linesPerBlock = 6'000'000;

constexpr uint64_t localBytesPerWarp = uint64_t{1} << 25;

Request::Kind kindOf(const Access& access) {
    using enum Request::Kind;
    if (access.space == ptx::Space::Shared) {
        return access.kind == Access::Kind::Atomic ? SharedAtomic : Shared;
    }
    if (access.space == ptx::Space::Const || access.space == ptx::Space::Param) {
        return Constant;
    }
    return access.kind == Access::Kind::Load ? Load : access.kind == Access::Kind::Store ? Store : Atomic;
}

/// Local memory is laid out so that the lanes' copies of one variable are neighbours.
Access interleaved(Access access, int warp) {
    const uint64_t unit = std::max(access.bytes, 4U);
    for (int lane = 0; lane < warpSize; ++lane) {
        const uint64_t offset = access.addresses[lane];
        access.addresses[lane] = warp * localBytesPerWarp + (offset / unit * warpSize + lane) * unit + offset % unit;
    }
    access.stride.reset();
    return access;
}

} // namespace

void TraceRecorder::blockStarted(const Block& block) {
    current_ = &blocks_.emplace_back(BlockTrace{block.number(), std::vector<WarpTrace>(block.warpCount())});
    room_ = (block.launch().grid.count() == 1 ? requestsInLoneBlock : requestsPerBlock) / block.warpCount();
}

void TraceRecorder::blockResumed(const Block& block) {
    current_ = &*std::ranges::find(blocks_, block.number(), &BlockTrace::number);
}

bool TraceRecorder::hasRoom(const WarpTrace& trace) const {
    return trace.requestsVisited < room_ && trace.visits.size() < 2 * room_;
}

/// Most accesses belong to the visit that is about to be recorded, but one that follows a wait to an earlier one.
uint32_t TraceRecorder::requestFor(WarpTrace& trace, const AccessPlan& plan) const {
    if (!plan.isAfterWait) {
        trace.requests.resize(trace.requestsVisited + lowering_.blocks[plan.basicBlock].requests);
        return trace.requestsVisited + plan.request;
    }
    const auto visit =
        std::ranges::find(trace.visits.rbegin(), trace.visits.rend(), plan.basicBlock, &WarpTrace::Visit::basicBlock);
    return visit->firstRequest + plan.request;
}

void TraceRecorder::accessed(const Warp& warp, const Access& access) {
    const AccessPlan& plan = lowering_.accesses[access.instruction];
    WarpTrace& trace = current_->warps[warp.index()];
    if (plan.request == AccessPlan::none || !hasRoom(trace)) {
        return;
    }
    const uint32_t index = requestFor(trace, plan);
    if (access.space == ptx::Space::Local) {
        if (!warp.block().launch().hasNoStack) {
            record(trace, index, interleaved(access, warp.index()));
        }
    } else if (plan.mergedBytes > 0 || plan.isAggregated) {
        Access changed = access;
        changed.bytes = std::max<uint32_t>(plan.mergedBytes, access.bytes);
        changed.lanes = plan.isAggregated ? std::bit_floor(access.lanes) : access.lanes;
        record(trace, index, changed);
    } else {
        record(trace, index, access);
    }
}

void TraceRecorder::record(WarpTrace& trace, uint32_t index, const Access& access) {
    const uint32_t number = shapes_.numberOf(access);
    const AccessShape& shape = shapes_[number];
    const Form& form = kernel_.instructions[access.instruction].form;
    Request& request = trace.requests[index];
    request.kind = std::max(request.kind, kindOf(access));
    // Shared memory has no floating-point atomics, so each turn is a load and a compare-and-swap.
    request.passes += request.kind == Request::Kind::SharedAtomic && form.isFloat ? 2 * shape.passes : shape.passes;
    if (shape.lineCount > 0 && current_->linesKept < linesPerBlock) {
        trace.accesses.push_back(
            {access.addresses[0] / hardware::cacheLineBytes, number, index, form.bypassesL1, form.isFloat});
        current_->linesKept += shape.lineCount;
    }
}

void TraceRecorder::executed(const Warp& warp, uint32_t basicBlock, LaneMask, LaneMask chosen) {
    const BasicBlock& code = kernel_.blocks[basicBlock];
    const uint32_t instructions = code.endInstruction - code.firstInstruction;
    WarpTrace& trace = current_->warps[warp.index()];
    current_->instructionsRun += instructions;
    if (!hasRoom(trace)) {
        return;
    }
    current_->instructionsKept += instructions;
    trace.visits.push_back({basicBlock, trace.requestsVisited});
    trace.requestsVisited += lowering_.blocks[basicBlock].requests;
    trace.requests.resize(trace.requestsVisited);
    if (code.ending == BasicBlock::Ending::Barrier && chosen != 0) {
        trace.accessesAtBarrier.push_back(trace.accesses.size());
    }
}

} // namespace atlas::sim
