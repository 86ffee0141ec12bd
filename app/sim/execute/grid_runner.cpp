#include "sim/execute/grid_runner.h"
#include "support/number_format.h"

#include <algorithm>

namespace atlas::sim {

GridRunner::GridRunner(const Grid& grid, size_t resident)
    : grid_(grid), resident_(resident), job_{InstructionCounters(grid.kernel)}, checker_(grid),
      work_(grid.launch.clusters().count()) {
    if (grid.options.check) {
        job_.checker = &checker_;
        attachFirst(checker_, [this](const Access& access) {
            return (access.space == ptx::Space::Shared && access.kind == Access::Kind::Load) ||
                   grid_.readOnly.holds(access);
        });
    }
    if (grid.options.check && grid.kernel.hasPhases) {
        attach(asyncChecker_);
        attach(earlyResults_);
    }
    if (grid.options.check && !grid.options.unsettled.empty()) {
        attach(earlyStart_);
    }
}

void GridRunner::run(uint64_t number, const std::vector<Observer*>& extra) {
    while (waiting_.size() >= resident_) {
        giveTurns();
        refuseStuckGrid();
    }
    if (!spare_) {
        spare_ = std::make_unique<Cluster>(grid_, job_);
    }
    observers_.insert(observers_.end(), extra.begin(), extra.end());
    spare_->start(number, observers_);
    observers_.resize(observers_.size() - extra.size());
    if (spare_->run()) {
        noteFinished(*spare_);
    } else {
        hasWaited_ = true;
        waiting_.push_back(std::move(spare_));
    }
}

void GridRunner::noteFinished(const Cluster& cluster) {
    uint64_t instructions = 0;
    uint64_t longestWarp = 0;
    for (const Block& block : cluster.blocks()) {
        instructions += block.instructionsRun();
        const Warp& longest = *std::ranges::max_element(block.warps(), {}, &Warp::instructionsRun);
        longestWarp = std::max(longestWarp, longest.instructionsRun());
    }
    instructions /= cluster.blocks().size();
    work_.add(cluster.number(), instructions, longestWarp);
    ++blocksRun_;
    leastWork_ = std::min(leastWork_, instructions);
}

void GridRunner::finish() {
    while (!waiting_.empty()) {
        giveTurns();
    }
}

void GridRunner::giveTurns() {
    for (std::unique_ptr<Cluster>& cluster : waiting_) {
        if (cluster->run()) {
            noteFinished(*cluster);
            for (const Block& block : cluster->blocks()) {
                checker_.forget(block);
                earlyResults_.forget(block);
            }
            asyncChecker_.forget(*cluster);
            cluster.reset();
        }
    }
    std::erase(waiting_, nullptr);
}

void GridRunner::refuseStuckGrid() const {
    const auto spins = [this](const std::unique_ptr<Cluster>& cluster) {
        return checker_.spinOf(cluster->blocks().front()).has_value();
    };
    if (!grid_.options.check || waiting_.size() < resident_ || !std::ranges::all_of(waiting_, spins)) {
        return;
    }
    const uint32_t instruction = checker_.spinOf(waiting_.front()->blocks().front()).value_or(0);
    throw Finding(FindingKind::BarrierDivergence, grid_.kernel.instructions[instruction].where,
                  "all " + formatNumber(resident_ * grid_.launch.clusterShape().count()) +
                      " blocks that the GPU holds at once wait here, of a grid of " +
                      formatNumber(grid_.launch.grid.count()) +
                      ". The rest cannot start until one of those ends. A barrier over the grid needs every block to "
                      "be resident: launch no more than fit, or split the kernel in two.");
}

} // namespace atlas::sim
