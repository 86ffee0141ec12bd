#include "sim/timing/launch_time.h"

#include "sim/timing/memory_system.h"
#include "sim/timing/sm_model.h"

#include <algorithm>
#include <numeric>

namespace atlas::sim {
namespace {

// Short blocks are replayed for enough waves to drift out of step, and long ones only in part.
constexpr uint64_t mostWaves = 48;
constexpr double plentyOfInstructions = 100'000;
constexpr double mostInstructions = 600'000;

constexpr double unevenWork = 1.15; // A block with this many times the mean may be the last to finish.

std::vector<const BlockTrace*> tracesToReplay(const Recording& recording) {
    std::vector<const BlockTrace*> traces;
    for (const BlockTrace& trace : recording.traces.blocks()) {
        if (std::ranges::binary_search(recording.typicalBlocks, trace.number)) {
            traces.push_back(&trace);
        }
    }
    // Blocks that are resident together should come from all over the sample.
    std::vector<const BlockTrace*> mixed;
    mixed.reserve(traces.size());
    for (size_t at = 0; at < traces.size(); ++at) {
        mixed.push_back(traces[at % 2 == 0 ? at / 2 : traces.size() - 1 - at / 2]);
    }
    return mixed;
}

class LaunchModel {
public:
    LaunchModel(const hardware::Device& device, Recording& recording)
        : device_(device), recording_(recording),
          placement_(device, recording.kernel, recording.launch, recording.occupancy),
          caches_(modelCaches(device, recording.launch.grid, placement_, recording.options, recording.traces)),
          code_(device, recording.kernel, recording.traces.lowering(), recording.launch),
          totalWork_(recording.work.total()), meanWork_(totalWork_ / static_cast<double>(placement_.gridBlocks)) {}

    Timing run() {
        const std::vector<const BlockTrace*> traces = tracesToReplay(recording_);
        double meanLength = 0;
        for (const BlockTrace* trace : traces) {
            meanLength += static_cast<double>(trace->instructionsKept) / static_cast<double>(traces.size());
        }
        const uint64_t wave = placement_.residentBlocks;
        const double waveLength = meanLength * static_cast<double>(wave);
        const uint64_t waves =
            std::clamp<uint64_t>(static_cast<uint64_t>(plentyOfInstructions / waveLength), 2, mostWaves);
        share_ = std::min(1.0, mostInstructions /
                                   (meanLength * static_cast<double>(std::min(placement_.blocksPerSm, 2 * wave))));
        for (const BlockTrace* trace : traces) {
            excerpts_.push_back(excerptOf(recording_.kernel, *trace, share_));
        }

        SmWork work = busiestSm(waves);
        if (share_ < 1) {
            takeTrafficFrom(traces, work);
        }
        const double evenCycles =
            *std::max_element(work.items.begin(), work.items.begin() + SmWork::DispatchCycles + 1);
        const double atomicCycles =
            caches_.atomicCycles > 0 ? caches_.atomicCycles + device_.number("dram_latency_cycles") : 0;
        work[SmWork::Cycles] = std::max({evenCycles, lastFinish(evenCycles), atomicCycles});
        Timing timing = explain(device_, placement_, work, caches_.atomicCycles, recording_.flops);
        if (atomicCycles > evenCycles) {
            chargeAtomics(atomicCycles / evenCycles - 1);
        }
        const double allWaits = std::reduce(waits_.begin(), waits_.end());
        for (size_t index = 0; index < waits_.size(); ++index) {
            if (const Location& where = recording_.kernel.instructions[index].where; waits_[index] > 0) {
                timing.waitsByLine[{where.file, where.line}] += waits_[index] / allWaits;
            }
        }
        return timing;
    }

private:
    SmWork replay(std::span<const Excerpt> excerpts, uint64_t blocks) {
        const Launch& launch = recording_.launch;
        const auto spilled =
            static_cast<double>(launch.spillStoreBytes * launch.block.count() * placement_.residentBlocks);
        return replayOnSm({device_, code_, placement_, caches_, excerpts, share_, spilled > placement_.l1Bytes, waits_},
                          blocks);
    }

    /// The queue at a contended address is not replayed. Its waits are that many times all the others.
    void chargeAtomics(double multiple) {
        std::vector<size_t> atomics;
        for (size_t index = 0; index < waits_.size(); ++index) {
            const Form& form = recording_.kernel.instructions[index].form;
            if (form.kind == Form::Kind::Atomic && form.space != ptx::Space::Shared) {
                atomics.push_back(index);
            }
        }
        const double extra = multiple * std::max(std::reduce(waits_.begin(), waits_.end()), 1.0);
        for (const size_t index : atomics) {
            waits_[index] += extra / static_cast<double>(atomics.size());
        }
    }

    /// Excerpts miss a block's first loads and last stores, which may be all that reach DRAM.
    void takeTrafficFrom(const std::vector<const BlockTrace*>& traces, SmWork& work) const {
        SmWork whole;
        MemorySystem memory(device_, placement_, caches_, whole);
        double instructions = 0;
        for (const BlockTrace* trace : traces) {
            instructions += static_cast<double>(trace->instructionsKept);
            for (const WarpTrace& warp : trace->warps) {
                for (const Request& request : warp.requests) {
                    if (request.sharedWarp == Request::noWarp && (request.l2Sectors > 0 || request.dramReadBytes > 0)) {
                        memory.descend(request, 0);
                    }
                }
            }
        }
        const double scale = meanWork_ * static_cast<double>(placement_.blocksPerSm) / instructions;
        for (const size_t item : {SmWork::DramCycles, SmWork::DramBytes, SmWork::LoadedDramBytes}) {
            work[item] = whole[item] * scale;
        }
        for (const size_t item : {SmWork::L2Cycles, SmWork::L2Bytes, SmWork::LoadedL2Bytes}) {
            work[item] = std::max(work[item], whole[item] * scale);
        } // Spills are not in a trace.
    }

    double workOf(uint64_t blocks) const {
        double total = 0;
        for (uint64_t block = 0; block < blocks; ++block) {
            total += excerpts_[block % excerpts_.size()].instructions;
        }
        return total;
    }

    /// A long run is a short one with the same last wave, plus more blocks at the rate that it settled to. That is then
    /// scaled from the excerpts' work to the grid's.
    SmWork busiestSm(uint64_t waves) {
        const uint64_t wave = placement_.residentBlocks;
        const uint64_t all = placement_.blocksPerSm;
        const uint64_t longer = std::min(all, waves * wave + all % wave);
        const double wanted = meanWork_ * static_cast<double>(all);
        SmWork work = replay(excerpts_, longer);
        double done = workOf(longer);
        if (longer < all) {
            const uint64_t shorter = longer - (waves + 1) / 2 * wave;
            const SmWork start = replay(excerpts_, shorter);
            const double extension = static_cast<double>(all - longer) / static_cast<double>(longer - shorter);
            for (size_t item = 0; item < SmWork::ItemCount; ++item) {
                work[item] += std::max(work[item] - start[item], 0.0) * extension;
            }
            done += (done - workOf(shorter)) * extension;
        }
        for (double& item : work.items) {
            item *= wanted / done;
        }
        return work;
    }

    /// Where work is uneven, a heavy block that starts late runs on alone.
    double lastFinish(double evenCycles) {
        const std::vector<GridWork::Part>& parts = recording_.work.parts();
        if (recording_.work.heaviest() < unevenWork * meanWork_) {
            return 0;
        }
        const BlockTrace& heaviest =
            *std::ranges::max_element(recording_.traces.blocks(), {}, &BlockTrace::instructionsRun);
        const Excerpt alone =
            excerptOf(recording_.kernel, heaviest,
                      std::min(1.0, mostInstructions / static_cast<double>(heaviest.instructionsKept)));
        // A block lasts as long as its longest warp, whether or not the others keep it company.
        double longestWarp = 1;
        for (const std::vector<WarpTrace::Visit>& visits : alone.visits) {
            double length = 0;
            for (const WarpTrace::Visit& visit : visits) {
                const BasicBlock& code = recording_.kernel.blocks[visit.basicBlock];
                length += code.endInstruction - code.firstInstruction;
            }
            longestWarp = std::max(longestWarp, length);
        }
        const double cyclesPerInstruction = replay({&alone, 1}, 1)[SmWork::Cycles] / longestWarp;

        // A block starts once all but a wave of those before it are done.
        std::vector<double> before(parts.size() + 1);
        std::transform_inclusive_scan(parts.begin(), parts.end(), before.begin() + 1, std::plus(),
                                      [](const GridWork::Part& part) { return part.instructions; });
        const auto waveParts = static_cast<size_t>(static_cast<double>(parts.size()) / placement_.waves);
        double last = 0;
        for (size_t index = 0; index < parts.size(); ++index) {
            const double start = before[index - std::min(index, waveParts)] / totalWork_ * evenCycles;
            last = std::max(last, start + parts[index].longestWarp * cyclesPerInstruction);
        }
        return last;
    }

    const hardware::Device& device_;
    Recording& recording_;
    Placement placement_;
    CacheOutcome caches_;
    MachineCode code_;
    std::vector<Excerpt> excerpts_;
    std::vector<double> waits_ = std::vector<double>(recording_.kernel.instructions.size());
    double share_ = 1;
    double totalWork_;
    double meanWork_;
};

} // namespace

Timing timeLaunch(const hardware::Device& device, Recording& recording) {
    return LaunchModel(device, recording).run();
}

} // namespace atlas::sim
