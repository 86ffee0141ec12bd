#include "sim/observers/memory_checker.h"

#include <algorithm>

#include <cstring>
#include <utility>

namespace atlas::sim {
namespace {

using Order = Instruction::Order;
constexpr uint64_t wordBytes = 4;

} // namespace

void MemoryChecker::blockStarted(const Block& block) {
    BlockState& state = blocks_[&block];
    const size_t words = block.sharedBytes() / wordBytes + 1;
    state.stamps.assign(3 * words, {});
    state.written.assign(words, 0);
    std::fill_n(state.written.begin(), grid_.kernel.reservedSharedBytes / wordBytes, allBytes);

    const std::vector<Parameter>& locals = grid_.kernel.localVariables;
    checkedLocalBytes_ = locals.empty() ? 0 : locals.back().offset + locals.back().bytes;
    state.localUnwritten.assign(checkedLocalBytes_ * grid_.launch.block.count(), false);
    for (size_t start = 0; start < state.localUnwritten.size(); start += checkedLocalBytes_) {
        for (const Parameter& variable : locals) {
            std::fill_n(state.localUnwritten.begin() + static_cast<ptrdiff_t>(start + variable.offset), variable.bytes,
                        true);
        }
    }
    order_.start(state.knowledge, block.number(), block.warpCount() * warpSize);
    adopt(state);
}

void MemoryChecker::blockResumed(const Block& block) {
    order_.resume(blocks_[&block].knowledge);
    adopt(blocks_[&block]);
}

void MemoryChecker::fenced(const Warp&, bool withinBlock) {
    order_.signal();
    if (!withinBlock) {
        order_.fence();
    }
}

void MemoryChecker::adopt(BlockState& state) {
    current_ = &state;
    const size_t words = state.written.size();
    shared_ = {state.stamps.data(), state.stamps.data() + words, state.stamps.data() + 2 * words, state.written.data()};
}

void MemoryChecker::lanesMet(const Warp& warp, LaneMask lanes) {
    order_.meet(warp.index(), lanes, lanes == warp.live());
}

const MemoryChecker::Shadow& MemoryChecker::shadowOf(const Access& access, uint64_t address) {
    if (access.space == ptx::Space::Shared) {
        return shared_;
    }
    const Shadow*& recent = recent_[address / Buffer::spacing % recent_.size()];
    if (!recent || address - recent->address >= recent->bytes) {
        const Buffer& buffer = *grid_.memory.near(address);
        BufferState& state = buffers_[buffer.address()];
        if (!state.stamps) {
            const size_t words = buffer.size() / wordBytes + 1;
            state.stamps = std::make_unique<Reservation>(3 * words * sizeof(Stamp), Reservation::Use::Dense);
            auto* const stamps = reinterpret_cast<Stamp*>(state.stamps->data());
            state.shadow = {stamps,           stamps + words, stamps + 2 * words, buffer.writtenBits(),
                            buffer.address(), buffer.size()};
        }
        recent = &state.shadow;
    }
    return *recent;
}

/// Only values that are calculated with count, since a copy of a structure may take its padding along.
void MemoryChecker::checkLocal(const Warp& warp, const Access& access) {
    const Instruction& instruction = grid_.kernel.instructions[access.instruction];
    const bool loads = access.kind == Access::Kind::Load;
    if (loads && (!instruction.calculatesWithResult || instruction.isInLibrary)) {
        return;
    }
    forEachLane(access.lanes, [&](int lane) {
        if (access.addresses[lane] + access.bytes > checkedLocalBytes_) {
            return;
        }
        const auto first =
            current_->localUnwritten.begin() +
            static_cast<ptrdiff_t>((warp.index() * warpSize + lane) * checkedLocalBytes_ + access.addresses[lane]);
        if (!loads) {
            std::fill_n(first, access.bytes, false);
        } else if (std::all_of(first, first + access.bytes, std::identity())) {
            reportUninitialised({warp, access, lane, {}});
        }
    });
}

/// Each Standing that some lane's stamp has, towards that lane's thread.
inline uint32_t MemoryChecker::standingsOf(const Stamp* stamps, uint32_t firstThread) const {
    // Signed, and with no branch, so that it vectorises on any processor.
    const auto start = static_cast<int32_t>(order_.turnStart());
    const auto barrier = static_cast<int32_t>(order_.lastBarrier());
    uint32_t standings = 0;
#pragma omp simd reduction(| : standings)
    for (uint32_t lane = 0; lane < warpSize; ++lane) {
        const auto bits = std::bit_cast<uint64_t>(stamps[lane]);
        const auto time = static_cast<int32_t>(bits & HappensBefore::lastTime);
        const uint32_t thread = static_cast<uint32_t>(bits >> timeBits) % (1U << threadBits);
        const uint32_t inTurn =
            thread != firstThread + lane && time >= barrier ? uint32_t{Concurrent} : uint32_t{Ordered};
        standings |= time == 0 ? uint32_t{Ordered} : time < start ? uint32_t{OfAnotherTurn} : inTurn;
    }
    return standings;
}

/// What `read` and `write` would do, for a whole warp on neighbouring words that all stand alike and cannot race. False
/// where it is not that.
bool MemoryChecker::takeQuickly(const Warp& warp, const Access& access) {
    if (access.stride != wordBytes || access.bytes != wordBytes) {
        return false;
    }
    const Shadow& shadow = shadowOf(access, access.addresses[0]);
    const uint64_t first = (access.space == ptx::Space::Shared ? access.addresses[0] % sharedSpacing
                                                               : access.addresses[0] - shadow.address) /
                           wordBytes;
    const uint32_t firstThread = warp.index() * warpSize;
    const auto standingOf = [&](const Stamp* stamps) { return standingsOf(stamps + first, firstThread); };
    const bool loads = access.kind == Access::Kind::Load;
    const bool isDefined = !loads || !shadow.written || std::memchr(shadow.written + first, 0, warpSize) == nullptr;
    if (!isDefined || standingOf(shadow.writes) != Ordered) {
        return false;
    }
    const uint32_t reads = standingOf(shadow.reads);
    if (loads ? !std::has_single_bit(reads) : reads != Ordered || standingOf(shadow.otherReads) != Ordered) {
        return false;
    }
    if (reads == OfAnotherTurn) {
        return true;
    }

    Stamp* const stamps = (!loads ? shadow.writes : reads == Ordered ? shadow.reads : shadow.otherReads) + first;
    const auto stamp = std::bit_cast<uint64_t>(Stamp{order_.now(), firstThread, allBytes, access.instruction});
#pragma omp simd
    for (uint64_t lane = 0; lane < warpSize; ++lane) {
        stamps[lane] = std::bit_cast<Stamp>(stamp + (lane << timeBits));
    }
    if (!loads && shadow.written) {
        std::fill_n(shadow.written + first, warpSize, allBytes);
    }
    return true;
}

void MemoryChecker::accessed(const Warp& warp, const Access& access) {
    if (access.space == ptx::Space::Local && checkedLocalBytes_ > 0) {
        checkLocal(warp, access);
    }
    const bool isShared = access.space == ptx::Space::Shared;
    if ((!isShared && access.space != ptx::Space::Global) || !order_.isRunning()) {
        return;
    }
    const Instruction& instruction = grid_.kernel.instructions[access.instruction];
    const bool loads = access.kind == Access::Kind::Load;
    if (instruction.order == Order::Plain && takeQuickly(warp, access)) {
        return;
    }
    if (instruction.order != Order::Plain && !loads) {
        fenced(warp, !instruction.releases);
    }
    const bool acquires = instruction.usesResult &&
                          (instruction.order == Order::Signal || (instruction.order == Order::Volatile && !isShared));
    LaneMask lanes = access.lanes;
    if (loads && access.stride == 0U && !acquires) { // Two readers of one word stand for all.
        lanes = (lanes & -lanes) | std::bit_floor(lanes);
    }
    const uint64_t words = (access.bytes + wordBytes - 1) / wordBytes;
    forEachLane(lanes, [&](int lane) {
        const uint64_t address = access.addresses[lane];
        const Shadow& shadow = shadowOf(access, address);
        const uint64_t first = (isShared ? address % sharedSpacing : address - shadow.address) / wordBytes;
        const uint64_t bytes =
            access.bytes >= wordBytes ? allBytes : ((1U << access.bytes) - 1) << (address % wordBytes);
        const uint64_t thread = warp.index() * warpSize + lane;
        const Visit visit{warp, access, lane, {order_.now(), thread, bytes, access.instruction}};
        if (acquires) {
            order_.acquire(static_cast<int>(thread));
        }

        if (shadow.written && access.kind != Access::Kind::Store && instruction.order != Order::Volatile &&
            !(loads && acquires) && readsUnwritten(visit, shadow.written, first)) {
            reportUninitialised(visit);
        }
        for (uint64_t word = first; word < first + words; ++word) {
            loads ? read(visit, shadow, word) : write(visit, shadow, word);
        }
    });
}

/// A value that is partly written, or a copied byte beside a written one, is most often a structure with padding.
bool MemoryChecker::readsUnwritten(const Visit& visit, const uint8_t* written, uint64_t first) const {
    const uint64_t words = (visit.access.bytes + wordBytes - 1) / wordBytes;
    if (std::any_of(written + first, written + first + words,
                    [&](uint8_t set) { return (set & visit.stamp.bytes) != 0; })) {
        return false;
    }
    const Instruction& instruction = grid_.kernel.instructions[visit.access.instruction];
    const bool isPadding =
        visit.access.bytes == 1 && !instruction.calculatesWithResult && (written[first] | written[first / 2 * 2]) != 0;
    return !isPadding && !instruction.readsAhead;
}

inline void MemoryChecker::read(const Visit& visit, const Shadow& shadow, uint64_t word) {
    const Stamp now = visit.stamp;
    if (const Stamp written = shadow.writes[word];
        written.time != 0 && !order_.isPlainlyOrdered(written.time, written.thread, now.thread)) {
        compare(visit, written);
    }
    // A read by another block is kept: it conflicts with every later writer, as this one would.
    Stamp& kept = shadow.reads[word];
    if (kept.time == 0 || order_.isPlainlyOrdered(kept.time, kept.thread, now.thread)) {
        kept = now;
    } else if (order_.isInThisTurn(kept.time)) {
        shadow.otherReads[word] = now;
    }
}

void MemoryChecker::write(const Visit& visit, const Shadow& shadow, uint64_t word) {
    const Stamp now = visit.stamp;
    const auto check = [&](Stamp earlier) {
        if (earlier.time != 0 && !order_.isPlainlyOrdered(earlier.time, earlier.thread, now.thread)) {
            compare(visit, earlier);
        }
    };
    const Stamp replaced = std::exchange(shadow.writes[word], now);
    check(replaced);
    if (shadow.reads[word].time != 0) {
        check(shadow.reads[word]);
        check(shadow.otherReads[word]);
    }
    // Other threads' atomics must still be compared with the plain write that cleared their counter.
    if (visit.access.kind == Access::Kind::Atomic && replaced.time != 0 &&
        grid_.kernel.instructions[replaced.instruction].order == Order::Plain) {
        (shadow.reads[word].time == 0 ? shadow.reads : shadow.otherReads)[word] = replaced;
    }
    if (shadow.written) {
        shadow.written[word] |= now.bytes;
    }
}

bool MemoryChecker::mayMeet(const Visit& visit, const Instruction& earlier, bool wasWrite) const {
    const Instruction& later = grid_.kernel.instructions[visit.access.instruction];
    // Threads that all store the same value, such as a "found" flag, get the same result in any order.
    if (wasWrite && (visit.access.unchanged & laneBit[visit.lane]) != 0 && earlier.order == later.order) {
        return true;
    }
    if (earlier.order == Order::Plain || later.order == Order::Plain) {
        return earlier.toleratesPlain || later.toleratesPlain || (earlier.toleratesLook && later.decides) ||
               (later.toleratesLook && earlier.decides);
    }
    // Volatile shared memory does not make up for a __syncwarp.
    return visit.access.space != ptx::Space::Shared || earlier.order == Order::Signal || later.order == Order::Signal;
}

void MemoryChecker::compare(const Visit& visit, Stamp earlier) {
    const Instruction& instruction = grid_.kernel.instructions[earlier.instruction];
    const bool wasWrite = instruction.form.kind != Form::Kind::Load &&
                          (instruction.form.kind != Form::Kind::AsyncCopy || visit.access.space == ptx::Space::Shared);
    if ((earlier.bytes & visit.stamp.bytes) == 0 || mayMeet(visit, instruction, wasWrite)) {
        return;
    }
    if (order_.isOrdered(earlier.time, earlier.thread, visit.stamp.thread, instruction.order != Order::Plain)) {
        if (wasWrite && instruction.order == Order::Plain && !order_.isVisible(earlier.time)) {
            reportMissingFence(visit, earlier);
        }
        return;
    }
    visit.warp.block().report("race", visit.warp.locate(visit.access.instruction, visit.lane), instruction.where.line,
                              [&] { return describeRace(visit, earlier, wasWrite); });
}

std::string MemoryChecker::describeRace(const Visit& visit, Stamp earlier, bool wasWrite) const {
    Block& block = visit.warp.block();
    const uint64_t otherBlock = order_.blockAt(earlier.time);
    const int line = visit.warp.locate(visit.access.instruction, visit.lane).line;
    const int otherLine = grid_.kernel.instructions[earlier.instruction].where.line;
    std::string mend = "Put a __syncthreads() between them";
    if (otherBlock != block.number()) {
        mend = "Blocks run in no fixed order and no barrier joins them: write to a second buffer, or split the work "
               "into two launches";
    } else if (static_cast<int>(earlier.thread) / warpSize == visit.warp.index()) {
        mend = "The lanes of a warp do not run in lockstep: put a __syncthreads() between them, or within one warp use "
               "__syncwarp() or shuffles";
    }
    if (line == otherLine) {
        mend = "If many threads update one value, use an atomic such as atomicAdd; if they update neighbours in place, "
               "use two buffers. " +
               mend;
    }
    return visit.warp.describe(visit.lane) + (visit.access.kind == Access::Kind::Load ? " reads " : " writes ") +
           block.memory().describe(visit.access.space, visit.access.addresses[visit.lane]) + " on line " +
           std::to_string(line) + ", which thread " + grid_.launch.block.at(earlier.thread).text() + " of block " +
           grid_.launch.grid.at(otherBlock).text() + (wasWrite ? " writes" : " reads") + " on line " +
           std::to_string(otherLine) + " with nothing to order the two. " + mend + ".";
}

void MemoryChecker::reportMissingFence(const Visit& visit, Stamp earlier) const {
    Block& block = visit.warp.block();
    const int line = grid_.kernel.instructions[earlier.instruction].where.line;
    block.report("race", visit.warp.locate(visit.access.instruction, visit.lane), line, [&] {
        return visit.warp.describe(visit.lane) + " uses " +
               block.memory().describe(visit.access.space, visit.access.addresses[visit.lane]) + ", which block " +
               grid_.launch.grid.at(order_.blockAt(earlier.time)).text() + " writes on line " + std::to_string(line) +
               " with no fence after it. A flag or a lock can be seen before the data that it stands for: put a "
               "__threadfence() between the write and the flag.";
    });
}

void MemoryChecker::reportUninitialised(const Visit& visit) const {
    Block& block = visit.warp.block();
    block.report("uninitialized-read", visit.warp.locate(visit.access.instruction, visit.lane), 0, [&] {
        return visit.warp.describe(visit.lane) + " reads " +
               block.memory().describe(visit.access.space, visit.access.addresses[visit.lane]) +
               ", which nothing has written yet. Memory does not start as zeros: write it first" +
               (visit.access.space == ptx::Space::Local ? "." : ", with a barrier in between if another thread does.");
    });
}

} // namespace atlas::sim
