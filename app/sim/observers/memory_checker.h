#pragma once

#include "sim/block.h"
#include "sim/observers/happens_before.h"

namespace atlas::sim {

/// Finds races in shared and global memory, and reads of what was never written. For each word it remembers the last
/// write and two reads, so it finds a race whether or not this run's order gave a wrong answer.
class MemoryChecker : public Observer {
public:
    explicit MemoryChecker(const Grid& grid) : grid_(grid) {}

    void blockStarted(const Block& block) override;
    void blockResumed(const Block& block) override;
    void barrierPassed(const Block&) override { order_.passBarrier(); }
    void lanesMet(const Warp& warp, LaneMask lanes) override;
    void fenced(const Warp&, bool withinBlock) override;
    void accessed(const Warp& warp, const Access& access) override;
    void forget(const Block& block) { blocks_.erase(&block); }

private:
    static constexpr int timeBits = std::bit_width(HappensBefore::lastTime);
    static constexpr int threadBits = 10;
    static constexpr uint8_t allBytes = 0xF; ///< Of a word.

    /// One access to one word. A time of 0 means none.
    struct Stamp {
        uint64_t time : timeBits;
        uint64_t thread : threadBits;
        uint64_t bytes : 4;
        uint64_t instruction : 20;
    };
    /// In separate arrays, so that memory which is only read, or only written, pays for one.
    struct Shadow {
        Stamp* writes = nullptr;
        Stamp* reads = nullptr;
        Stamp* otherReads = nullptr;
        uint8_t* written = nullptr;
        // Of a global buffer.
        uint64_t address = 0;
        uint64_t bytes = 0;
    };
    struct BlockState {
        HappensBefore::Knowledge knowledge;
        std::vector<Stamp> stamps;
        std::vector<uint8_t> written;
        std::vector<bool> localUnwritten; ///< By thread and then by byte.
    };
    struct BufferState {
        std::unique_ptr<Reservation> stamps;
        Shadow shadow;
    };
    /// The access that is being checked, at one lane.
    struct Visit {
        const Warp& warp;
        const Access& access;
        int lane;
        Stamp stamp;
    };

    enum Standing : uint32_t { Ordered = 1, Concurrent = 2, OfAnotherTurn = 4 };

    uint32_t standingsOf(const Stamp* stamps, uint32_t firstThread) const;
    const Shadow& shadowOf(const Access& access, uint64_t address);
    void adopt(BlockState& state);
    bool takeQuickly(const Warp& warp, const Access& access);
    void checkLocal(const Warp& warp, const Access& access);
    void reportMissingFence(const Visit& visit, Stamp earlier) const;
    void read(const Visit& visit, const Shadow& shadow, uint64_t word);
    void write(const Visit& visit, const Shadow& shadow, uint64_t word);
    void compare(const Visit& visit, Stamp earlier);
    bool readsUnwritten(const Visit& visit, const uint8_t* written, uint64_t first) const;
    bool mayMeet(const Visit& visit, const Instruction& earlier, bool wasWrite) const;
    std::string describeRace(const Visit& visit, Stamp earlier, bool wasWrite) const;
    void reportUninitialised(const Visit& visit) const;

    const Grid& grid_;
    HappensBefore order_;
    std::map<const Block*, BlockState> blocks_;
    Shadow shared_;
    BlockState* current_ = nullptr;
    size_t checkedLocalBytes_ = 0;
    std::map<uint64_t, BufferState> buffers_;
    std::array<const Shadow*, 16> recent_{};
};

} // namespace atlas::sim
