#include "sim/timing/sm_model.h"

#include "sim/timing/memory_system.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

namespace atlas::sim {
namespace {

using OpKind = MachineOp::Kind;

constexpr double never = std::numeric_limits<double>::infinity();
constexpr size_t memoryQueueLength = 5; // Of each sub-partition.

/// When a register has its value, and what a warp that waits for it is said to wait for.
struct Score {
    double readyAt = 0;
    SmWork::Item reason = SmWork::DependencyStalls;
};

struct WarpState {
    const MachineOp* op = nullptr;
    const MachineOp* endOfBlock = nullptr;
    double readyAt = never;
    size_t pipe = 0;
    const WarpTrace::Visit* visit = nullptr;
    const WarpTrace::Visit* endOfVisits = nullptr;
    const Request* requests = nullptr;
    uint32_t firstRequest = 0;
    size_t block = 0;
    size_t index = 0; ///< Within its block.
    size_t partition = 0;
    double startedAt = 0;
    double lastStoreAt = 0;
    std::vector<double> copyGroups; ///< When each has arrived. The last is still open.
    std::vector<Score> scores;
};

struct BlockState {
    const BlockTrace* trace = nullptr;
    size_t running = 0;
    std::vector<std::pair<WarpState*, double>> atBarrier;
    double latest = 0;
    std::vector<std::vector<float>> fetchedAt; ///< By warp and request, from the block's start; 0 until it is made.
    double startedAt = 0;
};

/// A greedy-then-oldest scheduler and its pipes.
struct SubPartition {
    std::vector<WarpState*> warps; ///< The oldest first.
    WarpState* chosen = nullptr;
    double chosenAt = never;
    double issueFreeAt = 0;
    std::array<double, pipeCount> pipeFreeAt{};
    std::array<double, memoryQueueLength> leftQueueAt{};
    size_t memoryOps = 0;

    double earliestFor(const WarpState& warp) const {
        return std::max({warp.readyAt, pipeFreeAt[warp.pipe], issueFreeAt});
    }

    void choose() {
        chosenAt = chosen ? earliestFor(*chosen) : never;
        for (auto next = warps.begin(); next != warps.end() && chosenAt > issueFreeAt; ++next) {
            if (const double time = earliestFor(**next); time < chosenAt) {
                chosen = *next;
                chosenAt = time;
            }
        }
    }
};

class SmModel {
public:
    SmModel(const SmSetting& setting, uint64_t blocks)
        : setting_(setting), code_(setting.code), blocksToRun_(blocks),
          warpsPerBlock_(setting.excerpts.front().visits.size()),
          memory_(setting.device, setting.placement, setting.caches, work_),
          turnaround_(setting.device.number("block_turnaround_cycles") * setting.share),
          dispatchInterval_(setting.placement.busySms / setting.device.number("blocks_dispatched_per_cycle") *
                            setting.share),
          warpLaunchCycles_(setting.device.number("warp_launch_cycles") * setting.share),
          barrierCycles_(setting.device.number("barrier_cycles")), partitions_(setting.device.limits().subPartitions),
          blocks_(std::min(setting.placement.residentBlocks, blocks)), warps_(blocks_.size() * warpsPerBlock_) {}

    SmWork run() {
        for (size_t index = 0; index < warps_.size(); ++index) {
            warps_[index] = {.block = index / warpsPerBlock_,
                             .index = index % warpsPerBlock_,
                             .partition = index % partitions_.size(),
                             .scores = std::vector<Score>(code_.registerCount())};
        }
        for (size_t block = 0; block < blocks_.size(); ++block) {
            freeBlocks_.emplace_back(block, 0);
        }
        while (true) {
            while (!freeBlocks_.empty()) {
                const auto [block, time] = freeBlocks_.front();
                freeBlocks_.pop_front();
                startBlock(block, time);
            }
            if (std::exchange(othersWoke_, false)) {
                std::ranges::for_each(partitions_, &SubPartition::choose);
            }
            SubPartition& next = *std::ranges::min_element(partitions_, {}, &SubPartition::chosenAt);
            if (next.chosenAt == never) {
                break;
            }
            issue(next, *next.chosen, next.chosenAt);
            next.choose();
        }
        for (size_t item = SmWork::IssueCycles; item <= SmWork::TensorCycles; ++item) {
            work_[item] /= static_cast<double>(partitions_.size());
        }
        work_[SmWork::Cycles] = std::max(work_[SmWork::Cycles], memory_.drainedAt());
        return work_;
    }

private:
    void startBlock(size_t block, double now) {
        if (blocksStarted_ == blocksToRun_) {
            return;
        }
        const Excerpt& excerpt = setting_.excerpts[blocksStarted_++ % setting_.excerpts.size()];
        const double start = dispatcher_.join(now, dispatchInterval_);
        work_[SmWork::DispatchCycles] += dispatchInterval_;
        BlockState& state = blocks_[block] = {.trace = excerpt.trace,
                                              .running = warpsPerBlock_,
                                              .fetchedAt = std::move(blocks_[block].fetchedAt),
                                              .startedAt = start};
        state.fetchedAt.resize(warpsPerBlock_);
        for (size_t index = 0; index < warpsPerBlock_; ++index) {
            state.fetchedAt[index].assign(excerpt.trace->warps[index].requests.size(), 0);
        }
        for (size_t index = 0; index < warpsPerBlock_; ++index) {
            WarpState& warp = warps_[block * warpsPerBlock_ + index];
            warp.op = warp.endOfBlock = nullptr;
            warp.visit = excerpt.visits[index].data();
            warp.endOfVisits = warp.visit + excerpt.visits[index].size();
            warp.requests = excerpt.trace->warps[index].requests.data();
            warp.startedAt = start;
            warp.copyGroups.assign(1, 0);
            partitions_[warp.partition].warps.push_back(&warp);
            prepare(warp, start + static_cast<double>(index) * warpLaunchCycles_);
        }
        othersWoke_ = true;
    }

    /// Moves on to the warp's next real instruction, and works out when its operands are ready.
    void prepare(WarpState& warp, double earliest) {
        for (;; ++warp.op) {
            while (warp.op == warp.endOfBlock) {
                if (warp.visit == warp.endOfVisits) {
                    retire(warp, earliest);
                    return;
                }
                const std::vector<MachineOp>& block = code_.block(warp.visit->basicBlock);
                warp.op = block.data();
                warp.endOfBlock = warp.op + block.size();
                warp.firstRequest = warp.visit++->firstRequest;
            }
            const MachineOp& op = *warp.op;
            const uint32_t* const operands = code_.operandsOf(op);
            Score latest;
            for (const uint32_t number : std::span(operands, op.reads)) {
                latest = warp.scores[number].readyAt > latest.readyAt ? warp.scores[number] : latest;
            }
            if (op.pipe != Pipe::Folded) {
                work_[latest.reason] += std::max(latest.readyAt - earliest, 0.0);
                warp.readyAt = std::max(earliest, latest.readyAt);
                setting_.waits[op.instruction] += warp.readyAt - earliest;
                warp.pipe = static_cast<size_t>(op.pipe);
                return;
            }
            for (const uint32_t number : std::span(operands + op.reads, op.writes)) {
                warp.scores[number] = latest;
            }
        }
    }

    void issue(SubPartition& partition, WarpState& warp, double now) {
        const MachineOp& op = *warp.op++;
        const double pipeWait = std::max(std::min(partition.pipeFreeAt[warp.pipe], now) - warp.readyAt, 0.0);
        work_[SmWork::PipeStalls] += pipeWait;
        setting_.waits[op.instruction] += pipeWait;
        work_[SmWork::NotSelectedStalls] += now - warp.readyAt - pipeWait;
        work_[SmWork::IssueCycles] += op.issueCycles;
        if (op.pipe <= Pipe::Tensor) {
            work_[SmWork::IssueCycles + warp.pipe] += op.pipeCycles;
        }
        partition.issueFreeAt = now + op.issueCycles;
        partition.pipeFreeAt[warp.pipe] = now + op.pipeCycles;

        const Score result = op.pipe == Pipe::Memory ? access(partition, warp, op, now) : Score{now + op.latency};
        for (const uint32_t number : std::span(code_.operandsOf(op) + op.reads, op.writes)) {
            warp.scores[number] = result;
        }

        if (op.kind == OpKind::Barrier) {
            warp.readyAt = never;
            blocks_[warp.block].atBarrier.emplace_back(&warp, now);
            arrive(warp.block, now);
        } else {
            prepare(warp, op.kind == OpKind::Plain ? partition.issueFreeAt : holdUp(warp, op, partition.issueFreeAt));
        }
    }

    /// Some instructions hold the warp itself, and not only those that use their results.
    double holdUp(WarpState& warp, const MachineOp& op, double now) {
        double until = now;
        if (op.kind == OpKind::Branch) {
            work_[SmWork::BranchStalls] += op.latency;
            return now + op.latency;
        }
        if (op.kind == OpKind::AsyncCommit) {
            warp.copyGroups.push_back(0);
        } else if (op.kind == OpKind::AsyncWait) {
            const auto pending =
                warp.copyGroups.end() - std::min<ptrdiff_t>(op.detail + 1, std::ssize(warp.copyGroups));
            std::for_each(warp.copyGroups.begin(), pending + (op.detail == 0 ? 1 : 0),
                          [&](double arrival) { until = std::max(until, arrival); });
            warp.copyGroups.erase(warp.copyGroups.begin(), pending);
        } else if (op.kind == OpKind::Fence) {
            until = std::max(now + memory_.l2Latency(), warp.lastStoreAt);
        }
        work_[SmWork::MemoryStalls] += until - now;
        return until;
    }

    Request requestOf(const WarpState& warp, const MachineOp& op) const {
        constexpr uint16_t wholeLine = hardware::sectorsPerLine;
        switch (op.kind) {
        case OpKind::Access:
        case OpKind::AsyncCopy:
            return warp.requests[warp.firstRequest + op.detail];
        case OpKind::SpillLoad:
            return {1, wholeLine, Request::Kind::Load, false, setting_.spillsMissL1 ? wholeLine : uint16_t{0}};
        case OpKind::SpillStore:
            return {1, wholeLine, Request::Kind::Store, false, wholeLine};
        default:
            return {op.kind == OpKind::Shuffle ? 1.0F : 0.0F, 0, Request::Kind::None};
        }
    }

    Score access(SubPartition& partition, WarpState& warp, const MachineOp& op, double now) {
        const Request request = requestOf(warp, op);
        if (request.passes == 0) {
            return {now + 1};
        } // No lane passed its guard.
        const double entered = memory_.enter(request, now);
        partition.leftQueueAt[partition.memoryOps++ % memoryQueueLength] = entered;
        double& freeAt = partition.pipeFreeAt[warp.pipe];
        freeAt = std::max(freeAt, partition.leftQueueAt[partition.memoryOps % memoryQueueLength]);

        double doneAt = memory_.hitAt(request, entered);
        const bool descends = request.l2Sectors > 0 || request.dramReadBytes > 0;
        if (request.sharedWarp != Request::noWarp) {
            doneAt = std::max(doneAt, fetch(blocks_[warp.block], request.sharedWarp, request.sharedRequest, entered));
        } else if (descends && op.kind <= OpKind::AsyncCopy) {
            doneAt = std::max(doneAt, fetch(blocks_[warp.block], warp.index, warp.firstRequest + op.detail, entered));
        } else if (descends) {
            doneAt = memory_.descend(request, entered);
        }
        if (op.kind == OpKind::AsyncCopy) {
            warp.copyGroups.back() = std::max(warp.copyGroups.back(), doneAt);
        }
        warp.lastStoreAt = request.writes() ? doneAt : warp.lastStoreAt;
        return {doneAt, request.isOnChip() ? SmWork::SharedStalls : SmWork::MemoryStalls};
    }

    double fetch(BlockState& block, size_t warp, size_t request, double now) {
        float& arrival = block.fetchedAt[warp][request];
        if (arrival == 0) {
            arrival =
                static_cast<float>(memory_.descend(block.trace->warps[warp].requests[request], now) - block.startedAt);
        }
        return block.startedAt + arrival;
    }

    void retire(WarpState& warp, double now) {
        SubPartition& partition = partitions_[warp.partition];
        std::erase(partition.warps, &warp);
        partition.chosen = partition.chosen == &warp ? nullptr : partition.chosen;
        warp.readyAt = never;
        work_[SmWork::WarpCycles] += now - warp.startedAt;
        --blocks_[warp.block].running;
        arrive(warp.block, now);
    }

    /// A warp has reached the barrier or the end; it may have been the last to do so.
    void arrive(size_t block, double now) {
        BlockState& state = blocks_[block];
        state.latest = std::max(state.latest, now);
        if (state.running == 0) {
            work_[SmWork::Cycles] = std::max(work_[SmWork::Cycles], state.latest);
            freeBlocks_.emplace_back(block, state.latest + turnaround_);
        } else if (state.atBarrier.size() == state.running) {
            const double releasedAt = state.latest + barrierCycles_;
            for (const auto& [warp, since] : std::exchange(state.atBarrier, {})) {
                work_[SmWork::BarrierStalls] += releasedAt - since;
                setting_.waits[warp->op[-1].instruction] += releasedAt - since;
                prepare(*warp, releasedAt);
            }
            othersWoke_ = true;
        }
    }

    const SmSetting& setting_;
    MachineCode& code_;
    uint64_t blocksToRun_;
    uint64_t blocksStarted_ = 0;
    size_t warpsPerBlock_;
    SmWork work_;
    MemorySystem memory_;
    double turnaround_;
    double dispatchInterval_;
    double warpLaunchCycles_;
    double barrierCycles_;
    Queue dispatcher_;
    std::vector<SubPartition> partitions_;
    std::vector<BlockState> blocks_;
    std::vector<WarpState> warps_;
    std::deque<std::pair<size_t, double>> freeBlocks_;
    bool othersWoke_ = false;
};

} // namespace

SmWork replayOnSm(const SmSetting& setting, uint64_t blocks) {
    return SmModel(setting, blocks).run();
}

} // namespace atlas::sim
