#include "sim/timing/memory_system.h"

#include <cmath>

namespace atlas::sim {
namespace {

using hardware::sectorBytes;
using RequestKind = Request::Kind;

constexpr double portBytesPerCycle = 64; // Between an SM and L2, each way.
constexpr double atomicCost = 2;         // A read and a write, in L2 or in shared memory.
constexpr double loadWindowCycles = 4000;
constexpr double highestLoad = 0.93; // Beyond it, the wait is in the share's own queue.

} // namespace

MemorySystem::MemorySystem(const hardware::Device& device, const Placement& placement, const CacheOutcome& caches,
                           SmWork& work)
    : work_(work), sharedLatency_(device.number("shared_latency_cycles")),
      l1Latency_(device.number("l1_latency_cycles")),
      l2Latency_(device.number("l2_latency_cycles") + caches.farShare * device.number("l2_crossing_cycles")),
      dramLatency_(device.number("dram_latency_cycles")),
      cyclesPerPass_(hardware::cacheLineBytes / device.number("l1_bytes_per_cycle")),
      issueInterval_(device.number("memory_issue_cycles")), partialWriteCost_(device.number("partial_write_cost")),
      queueCycles_(device.number("memory_queue_cycles")),
      l2_{placement.busySms / (device.number("l2_bytes_per_cycle_per_sm") * device.number("sms"))},
      dram_{placement.busySms * caches.dramWaste * device.number("clock_mhz") /
                (device.number("dram_gb_s") * device.number("dram_efficiency") * 1000),
            caches.dramMix * device.number("dram_turnaround_cycles")} {}

double MemorySystem::enter(const Request& request, double now) {
    const double passCycles =
        request.passes *
        (request.kind == RequestKind::SharedAtomic ? std::max(atomicCost, cyclesPerPass_) : cyclesPerPass_);
    const double cycles = std::max(passCycles, issueInterval_);
    work_[SmWork::MemoryCycles] += cycles;
    if (request.isShared()) {
        work_[SmWork::SharedBytes] += request.passes * hardware::cacheLineBytes;
    }
    work_[SmWork::L1Bytes] += request.l1Sectors * sectorBytes;
    work_[SmWork::LoadedL1Bytes] += request.kind == RequestKind::Load ? request.l1Sectors * sectorBytes : 0;
    return l1_.join(now, cycles) + passCycles - cyclesPerPass_;
}

double MemorySystem::hitAt(const Request& request, double entered) const {
    return entered + (request.isShared() ? sharedLatency_ : l1Latency_);
}

double MemorySystem::serve(Share& share, double now, double bytes, SmWork::Item busy) {
    const double cycles = bytes * share.cyclesPerByte;
    work_[busy] += cycles;
    share.busyUntil = std::max(share.busyUntil, now - dramLatency_) + cycles;
    share.load = share.load * std::max(0.0, 1 - std::max(now - share.loadAt, 0.0) / loadWindowCycles) +
                 cycles / loadWindowCycles;
    share.loadAt = now;

    // Other SMs' requests arrive at random, so the wait is exponential, with a mean that grows with the load.
    random_ = random_ * 6364136223846793005 + 1442695040888963407;
    const double load = std::min(share.load, highestLoad);
    const double wait = (queueCycles_ / (1 - load) + share.turnaround) * load *
                        -std::log(static_cast<float>((random_ >> 40) + 1) * 0x1p-24F);
    return std::max(now + wait, share.busyUntil);
}

double MemorySystem::descend(const Request& request, double entered) {
    const double bytes = request.l2Sectors * sectorBytes;
    const double dramBytes = request.dramReadBytes + request.dramWriteBytes;
    work_[SmWork::L2Bytes] += bytes;
    work_[SmWork::DramBytes] += dramBytes;
    if (request.kind == RequestKind::Load) {
        work_[SmWork::LoadedL2Bytes] += bytes;
        work_[SmWork::LoadedDramBytes] += std::min<double>(request.dramReadBytes, bytes);
    }

    const double portCycles = bytes / portBytesPerCycle;
    const double sent =
        (request.kind == RequestKind::Load ? fromL2_ : toL2_).join(entered, portCycles) + std::max(portCycles - 1, 0.0);
    const double effort = request.kind == RequestKind::Atomic
                              ? atomicCost * bytes
                              : bytes + (partialWriteCost_ - 1) * request.partialSectors * sectorBytes;
    double served = serve(l2_, sent, effort, SmWork::L2Cycles);
    double accepted = served;
    if (dramBytes > 0) {
        const double fetched = serve(dram_, sent, dramBytes, SmWork::DramCycles);
        served = request.waitsForDram ? std::max(served, fetched) : served;
        accepted = std::max(accepted, dram_.busyUntil);
    }
    // Nothing waits for a store, or for a fetch that another block makes, until the buffers on the way are full.
    if (!request.waitsForDram) {
        l1_.freeAt = std::max(l1_.freeAt, accepted - (request.kind == RequestKind::Load ? 8 : 2) * dramLatency_);
    }
    return served + (request.waitsForDram ? dramLatency_ : l2Latency_);
}

} // namespace atlas::sim
