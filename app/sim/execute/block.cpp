#include "sim/execute/block.h"

#include "sim/execute/lockstep.h"
#include "support/limits.h"
#include "support/number_format.h"

#include <algorithm>
#include <cmath>

namespace atlas::sim {
namespace {

constexpr uint64_t instructionsBetweenLimitChecks = 20'000;
// A block that polls gives way to others after this many rounds in which nothing changes, or this many in all.
constexpr int mostIdleRounds = 4;
constexpr int mostPollingRounds = 4096;

const OptimisedCode* optimisedCodeFor(const Grid& grid) {
    const bool followsEveryRegister = grid.watcher || (grid.options.check && grid.kernel.isUnoptimised);
    return followsEveryRegister ? nullptr : grid.kernel.optimised.get();
}

} // namespace

Block::Block(const Grid& grid, Job& job, Cluster& cluster, uint32_t rank)
    : grid_(grid), kernel_(grid.kernel), job_(job), cluster_(cluster), rank_(rank),
      hasNeighbours_(grid.kernel.packsShared && grid.launch.clusterShape().count() > 1),
      optimised_(optimisedCodeFor(grid)), sites_(grid.kernel.accessSites),
      memory_(grid.kernel, grid.launch, grid.memory) {
    const uint64_t warps = (grid.launch.block.count() + warpSize - 1) / warpSize;
    warps_.reserve(warps);
    while (warps_.size() < warps) {
        warps_.emplace_back(*this, static_cast<int>(warps_.size()));
    }
    if (optimised_) {
        bases_.emplace(*optimised_, warps_);
    }
}

void Block::start(uint64_t number, const std::vector<Observer*>& observers) {
    number_ = number;
    index_ = launch().grid.at(number);
    observers_ = observers;
    watcher_ = nullptr;
    if (grid_.watcher && grid_.watcher->place().block == number) {
        watcher_ = grid_.watcher;
        observers_.push_back(watcher_);
    }
    pathObservers_.clear();
    std::ranges::copy_if(observers_, std::back_inserter(pathObservers_), &Observer::followsPaths);
    isFiltered_ = observers_.size() == job_.filters.size();
    instructionsBefore_ = instructionsRun_;
    ++blocksStarted_;
    deviceRuntime_.lastErrors.clear();
    barriers_.clear();
    phases_.clear();
    tensorMemory_.reset();
    hasEnded_ = false;
    for (Warp& warp : warps_) {
        warp.start();
    }
    if (bases_ && !bases_->workOut(warps_.front())) {
        std::ranges::for_each(warps_, &Warp::leaveOptimisedCode);
    }
    if (checks()) {
        undefined_.start();
        pending_.clear();
    } else {
        memory_.clear(launch().block.count());
    }
    for (Observer* observer : observers_) {
        observer->blockStarted(*this);
    }
}

Block::Pause Block::run() {
    try {
        return runRounds();
    } catch (Finding& fatal) {
        place(fatal);
        throw;
    }
}

void Block::place(Finding& finding) const {
    if (!finding.warp) {
        finding.warp = {0, number_, running_};
    }
    if (watcher_ && watcher_->place().warp == finding.warp->warp) {
        watcher_->noteFinding(finding);
    }
}

void Block::runWarps() {
    const bool mayLockstep = optimised_ && isFiltered_;
    for (size_t first = 0; first < warps_.size(); first += Lockstep::mostWarps) {
        const std::span group = std::span(warps_).subspan(first, std::min(warps_.size() - first, Lockstep::mostWarps));
        if (mayLockstep && Lockstep::suits(group)) {
            Lockstep(group).run();
        }
        for (Warp& warp : group) {
            warp.run();
        }
    }
}

Block::Pause Block::runRounds() {
    int idleRounds = 0;
    int pollingRounds = 0;
    givesWay_ = false;
    while (idleRounds < mostIdleRounds && pollingRounds < mostPollingRounds && !givesWay_) {
        const uint64_t progressBefore = progress_;
        runWarps();
        if (std::ranges::all_of(warps_, [](const Warp& warp) { return warp.live() == 0; })) {
            end();
            return Pause::Ended;
        }
        const bool hasReleased = barriers_.release(warps_);
        const bool hasOpenedGates = kernel_.hasPhases && std::ranges::count_if(warps_, &Warp::retryGates) > 0;
        if (hasReleased || hasOpenedGates) {
            ++progress_;
            idleRounds = 0;
        } else if (std::ranges::any_of(warps_, &Warp::isPolling)) {
            idleRounds = progress_ == progressBefore ? idleRounds + 1 : 0;
            ++pollingRounds;
        } else if (std::ranges::any_of(warps_, [](const Warp& warp) { return !warp.atGates().empty(); })) {
            return Pause::AtGates;
        } else if (std::ranges::none_of(warps_, &Warp::abandonSync)) {
            barriers_.failDeadlocked(warps_);
        }
    }
    return Pause::Polling;
}

void Block::end() {
    hasEnded_ = true;
    if (const std::optional<uint32_t> allocation = tensorMemory_.leakedBy()) {
        Finding leak(FindingKind::IllegalInstruction, kernel_.instructions[*allocation].where,
                     "block " + index_.text() +
                         " ends without giving back the tensor memory that it allocates here. Call tcgen05.dealloc "
                         "once every warp has finished with it.");
        leak.ownTerm = "tensor-memory";
        throw Finding(leak);
    }
    if (kernel_.hasPhases) {
        tell(&Observer::blockEnded, *this);
    }
}

bool Block::isWithinLimits() {
    nextLimitCheck_ = instructionsRun_ + instructionsBetweenLimitChecks;
    return instructionsRun() <= grid_.options.maxInstructionsPerBlock &&
           std::chrono::steady_clock::now() - grid_.started < grid_.options.timeout - grid_.options.spent;
}

void Block::failAtLimit(const Warp& warp, uint32_t instruction, int lane) const {
    constexpr int farMore = 4; // Times as much.
    const Options& options = grid_.options;
    const std::string question = ". Does its loop ever end, and can the thread that it waits for run?";
    if (instructionsRun() > options.maxInstructionsPerBlock) {
        warp.fail(FindingKind::NoProgress, instruction, lane,
                  "was still running at the limit of " + formatNumber(options.maxInstructionsPerBlock) +
                      " warp instructions in one block" + question);
    }

    const std::string limit = "the limit of " + formatNumber(options.timeout.count()) + " s";
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - grid_.started;
    const Location& where = warp.locate(instruction, lane);
    if (options.spent > farMore * taken) {
        throw Finding(FindingKind::TimeLimit, where,
                      "the program reached " + limit +
                          ", most of it before this launch. Give it less work, or a longer --timeout.");
    }
    const uint64_t finished = blocksStarted_ - 1;
    const bool isLikeEarlierBlocks = finished > 0 && instructionsRun() / farMore <= instructionsBefore_ / finished;
    if (!isLikeEarlierBlocks && instructionsBefore_ <= farMore * instructionsRun()) {
        warp.fail(FindingKind::NoProgress, instruction, lane, "was still running at " + limit + question);
    }
    std::string message = "the launch was making progress when it reached " + limit;
    if (!options.sample && number_ > 0) {
        const auto blocks = static_cast<double>(launch().grid.count());
        const double seconds = std::ceil(taken.count() * blocks / static_cast<double>(number_));
        message += ", at block " + formatNumber(number_) + " of " + formatNumber(blocks) +
                   ". At that rate it takes about " + formatNumber(seconds) + " s on this simulator";
    }
    throw Finding(FindingKind::TimeLimit, where,
                  message + ". Give it a longer --timeout or a smaller size; or use --sample, for its time alone.");
}

void Block::print(const std::string& text) {
    if (job_.messages.printed.size() < limits::printedBytes) {
        job_.messages.printed += text;
    }
}

} // namespace atlas::sim
