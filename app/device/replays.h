#pragma once

#include "launch/launch_request.h"

namespace atlas::device {

/// Spares a benchmark's loop the simulation of a launch that it has made before, on the same memory.
///
/// The simulator is deterministic, so the same launch on the same bytes does the same. A buffer is proved to hold the
/// same bytes by its version, or else by comparing it with a copy.
///
/// Work that reads none of the buffers that it writes would change nothing if it ran again. So from its first run on it
/// is skipped, for as long as its buffers are as it left them. Other work, and work whose buffers change in between, is
/// replayed from copies of them before and after a later run. If those keep failing to match, they are made ever more
/// rarely.
class Replays {
public:
    /// What came of a launch, or of a library's call.
    struct Run {
        bool isPlain = false;          ///< It did nothing but change memory.
        bool dependsOnOutputs = false; ///< Its result tells which stores changed nothing.
        uint64_t effort = 0;           ///< In simulated warp instructions.
        const launch::LaunchResult* result = nullptr;
    };

    explicit Replays(sim::DeviceMemory& memory) : memory_(memory) {}

    /// `key` must hold all that decides the work, apart from memory. Where it has a result, memory is made as the work
    /// would leave it.
    const launch::LaunchResult* replay(const std::string& key);
    /// Does the work, and keeps what a replay would need.
    void record(const std::string& key, const std::function<Run()>& work);
    /// All other work must come through here, so that the versions follow it.
    void runUnrecorded(const std::function<Run()>& work);

private:
    /// What a buffer held at some time.
    struct State {
        uint64_t version = 0;
        /// Its bytes, and then its written bits.
        std::optional<std::array<std::vector<std::byte>, 2>> copy;
    };

    struct Operand {
        uint64_t address = 0;
        State before;
        std::optional<State> after; ///< Where it differs.
    };

    struct Entry {
        uint64_t runs = 0;
        uint64_t effort = 0;
        std::vector<sim::BufferUse> uses; ///< In the last run.
        std::vector<uint64_t> versions;   ///< That it left them with.
        std::vector<Operand> operands;
        uint64_t keptBytes = 0;
        std::optional<launch::LaunchResult> result;
    };

    sim::Buffer* bufferAt(uint64_t address) const;
    /// A match by its bytes gives the buffer that state's version.
    bool isIn(const State& state, uint64_t address) const;
    bool isAsLeft(const Entry& entry, size_t use) const;
    /// Notes the buffers of the last run as they are now, and copies those that `isCopied` chooses. This and the next
    /// give false where the work cannot be replayed.
    bool noteOperands(Entry& entry, const std::function<bool(size_t use)>& isCopied);
    bool noteChanges(Entry& entry);
    bool makeRoom(Entry& entry, uint64_t bytes);
    void forget(Entry& entry);

    sim::DeviceMemory& memory_;
    std::map<std::string, Entry> entries_;
    uint64_t keptBytes_ = 0;
};

} // namespace atlas::device
