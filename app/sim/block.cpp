#include "sim/block.h"

#include "support/limits.h"
#include "support/number_format.h"

#include <algorithm>

namespace atlas::sim {
namespace {

constexpr uint64_t instructionsBetweenLooks = 20'000;
constexpr int patientRounds = 4;
constexpr int longestTurn = 4096; // In rounds, for a block that polls and also keeps changing memory.

} // namespace

Block::Block(const Grid& grid, Remarks& remarks)
    : grid_(grid), kernel_(grid.kernel), remarks_(remarks), memory_(grid.kernel, grid.launch, grid.memory) {
    for (uint64_t first = 0; first < grid.launch.block.count(); first += warpSize) {
        warps_.emplace_back(*this, static_cast<int>(first / warpSize));
    }
}

void Block::start(uint64_t number, const std::vector<Observer*>& observers) {
    number_ = number;
    index_ = launch().grid.at(number);
    observers_ = observers;
    recorder_ = grid_.recorder && grid_.recorder->record().place.block == number ? grid_.recorder : nullptr;
    if (recorder_) {
        observers_.push_back(recorder_);
    }
    instructionsBefore_ = instructionsRun_;
    barriers_.clear();
    for (Observer* observer : observers_) {
        observer->blockStarted(*this);
    }
    for (Warp& warp : warps_) {
        warp.start();
    }
}

bool Block::run() {
    try {
        return runRounds();
    } catch (Finding& fatal) {
        fatal.warp = {0, number_, running_};
        markStep();
        throw;
    }
}

void Block::markStep() const {
    if (recorder_ && recorder_->record().place.warp == running_) {
        recorder_->noteFinding();
    }
}

bool Block::runRounds() {
    // Each round takes every warp as far as it can go.
    for (int idleRounds = 0, pollingRounds = 0; idleRounds < patientRounds && pollingRounds < longestTurn;) {
        changed_ = false;
        for (Warp& warp : warps_) {
            warp.run();
        }
        if (std::ranges::all_of(warps_, [](const Warp& warp) { return warp.live() == 0; })) {
            return true;
        }
        if (barriers_.release(warps_)) {
            idleRounds = 0;
        } else if (std::ranges::any_of(warps_, &Warp::isPolling)) {
            idleRounds = changed_ ? 0 : idleRounds + 1;
            ++pollingRounds;
        } else if (std::ranges::none_of(warps_, &Warp::abandonSync)) {
            barriers_.failDeadlocked(warps_);
        }
    }
    return false;
}

bool Block::isWithinLimits() {
    nextLook_ = instructionsRun_ + instructionsBetweenLooks;
    return instructionsRun() <= grid_.options.maxInstructionsPerBlock &&
           std::chrono::steady_clock::now() - grid_.started < grid_.options.timeout - grid_.options.spent;
}

std::string Block::limitReached() const {
    const Options& options = grid_.options;
    return instructionsRun() > options.maxInstructionsPerBlock
               ? "the limit of " + formatNumber(static_cast<double>(options.maxInstructionsPerBlock)) +
                     " warp instructions in one block"
               : "the limit of " + formatNumber(options.timeout.count()) + " s";
}

const char* Block::likelyCause() const {
    if (grid_.options.spent > 4 * (std::chrono::steady_clock::now() - grid_.started)) {
        return "Most of that time went before this launch, so the program may only be long: give it less work, or "
               "`run` a longer --timeout.";
    }
    return instructionsBefore_ > 4 * instructionsRun()
               ? "Earlier blocks did finish, so the launch may only be large: try a smaller one, or `launch --sample`."
               : "Does its loop ever end, and can the thread that it waits for run?";
}

void Block::print(const std::string& text) {
    if (remarks_.printed.size() < limits::printedBytes) {
        remarks_.printed += text;
    }
}

} // namespace atlas::sim
