#pragma once

#include "launch/launch_request.h"

namespace atlas::device {

/// Spares a benchmark's loop the simulation of a launch that it has made before, on the same memory.
///
/// The simulator is deterministic, so the same launch on the same bytes does the same. The second time that a launch is
/// seen, every buffer that it uses is copied before and after. A later one is replayed only if each of those buffers
/// equals its first copy, byte for byte. A launch whose memory keeps changing is copied ever more rarely.
class Replays {
public:
    explicit Replays(sim::DeviceMemory& memory) : memory_(memory) {}

    /// What came of a launch, or of a library's call.
    struct Run {
        bool isPlain = false; ///< It did nothing but change memory.
        uint64_t effort = 0;  ///< In simulated warp instructions.
        const launch::LaunchResult* result = nullptr;
    };

    /// `key` must hold all that decides the work, apart from memory. Where it has a result, memory is made as the work
    /// would leave it.
    const launch::LaunchResult* replay(const std::string& key);
    /// Does the work, and keeps what a replay would need.
    void record(const std::string& key, const std::function<Run()>& work);

private:
    /// A buffer's bytes, and then its written bits.
    using Contents = std::array<std::vector<std::byte>, 2>;

    struct Copy {
        uint64_t address = 0;
        Contents before;
        std::optional<Contents> after; ///< Where it differs.
    };

    struct Entry {
        uint64_t simulations = 0;
        uint64_t effort = 0;
        std::vector<uint64_t> buffers; ///< That it used last time.
        std::vector<Copy> copies;
        uint64_t keptBytes = 0;
        std::optional<launch::LaunchResult> result;
    };

    sim::Buffer* bufferAt(uint64_t address) const;
    /// These give false where the launch cannot be replayed.
    bool copyBefore(Entry& entry);
    bool copyAfter(Entry& entry);
    bool makeRoom(Entry& entry, uint64_t bytes);
    void dropCopies(Entry& entry);

    sim::DeviceMemory& memory_;
    std::map<std::string, Entry> entries_;
    uint64_t keptBytes_ = 0;
};

} // namespace atlas::device
