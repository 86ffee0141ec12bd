#pragma once

#include "sim/address_space.h"
#include "sim/barriers.h"
#include "sim/finding.h"
#include "sim/observers/warp_steps.h"
#include "sim/options.h"

namespace atlas::sim {

/// What all the blocks of a launch have in common.
struct Grid {
    const hardware::Device& device;
    const Kernel& kernel;
    const Launch& launch;
    DeviceMemory& memory;
    const Options& options;
    StepRecorder* recorder = nullptr; ///< For Options::watch.
    std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};

/// What blocks have to say, apart from their results.
struct Remarks {

    Findings findings;
    std::string printed;
};

/// Runs thread blocks, one after another, in the same storage.
class Block {
public:
    Block(const Grid& grid, Remarks& remarks);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    /// `number` counts through the grid.
    void start(uint64_t number, const std::vector<Observer*>& observers);
    /// False where it stops because it is waiting for another block. Throws a Finding.
    bool run();

    const hardware::Device& device() const { return grid_.device; }
    const Kernel& kernel() const { return kernel_; }
    const Launch& launch() const { return grid_.launch; }
    bool checks() const { return grid_.options.check; }
    uint64_t number() const { return number_; }
    const Dim3& index() const { return index_; }
    const std::vector<Warp>& warps() const { return warps_; }
    /// Null unless one of this block's warps is watched.
    StepRecorder* recorder() const { return recorder_; }
    size_t warpCount() const { return warps_.size(); }
    size_t sharedBytes() const { return memory_.sharedBytes(); }
    AddressSpace& memory() { return memory_; }
    Barriers& barriers() { return barriers_; }
    const std::vector<Observer*>& observers() const { return observers_; }

    /// False once the block has used up its instructions or the launch its time.
    bool spend(uint32_t instructions) { return (instructionsRun_ += instructions) < nextLook_ || isWithinLimits(); }
    uint64_t instructionsRun() const { return instructionsRun_ - instructionsBefore_; }
    std::string limitReached() const;
    /// A sentence on whether that looks like an endless loop, or only like much work.
    const char* likelyCause() const;
    void noteChange() { changed_ = true; }

    void print(const std::string& text);
    /// Notes a finding that does not end the launch, if checks are on.
    template <typename Describe>
    void report(const char* kind, const Location& where, int otherLine, Describe describe) {
        if (checks() && remarks_.findings.add(kind, where, otherLine, {0, number_, running_}, describe)) {
            markStep();
        }
    }
    void setRunning(int warp) { running_ = warp; }

private:
    bool runRounds();
    bool isWithinLimits();
    void markStep() const;

    const Grid& grid_;
    const Kernel& kernel_;
    Remarks& remarks_;
    std::vector<Observer*> observers_;
    AddressSpace memory_;
    Barriers barriers_;
    std::vector<Warp> warps_;
    uint64_t number_ = 0;
    Dim3 index_;
    uint64_t instructionsRun_ = 0;
    uint64_t instructionsBefore_ = 0;
    uint64_t nextLook_ = 0;
    bool changed_ = false;
    int running_ = 0;
    StepRecorder* recorder_ = nullptr;
};

} // namespace atlas::sim
