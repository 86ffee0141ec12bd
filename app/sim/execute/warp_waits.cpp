// How a warp's lanes wait, and go on: at barriers, at gates, and for each other.

#include "sim/execute/block.h"
#include "support/number_format.h"

namespace atlas::sim {

void Warp::resume(Path path) {
    const BasicBlock& code = blocks_[path.basicBlock];
    block_->setRunning(index_);
    if (!block_->watcher() || !runWatched(code, path.lanes, true)) {
        runOperations(code.resumeOperation, code.endOperation, path.lanes);
    }
    ready_.add({code.next, path.lanes});
}

LaneMask Warp::tryGate(Path path) {
    const Kernel& kernel = block_->kernel();
    const Operation& gate = kernel.operations[kernel.blocks[path.basicBlock].resumeOperation];
    block_->setRunning(index_);
    gate.run(*this, gate, path.lanes);
    const LaneMask passing = path.lanes & admitted_;
    if (passing != 0) {
        resume({path.basicBlock, passing});
    }
    return path.lanes & ~passing;
}

bool Warp::retryGates() {
    bool anyPassed = false;
    for (Path& path : atGates_) {
        const LaneMask waiting = tryGate(path);
        anyPassed = anyPassed || waiting != path.lanes;
        path.lanes = waiting;
    }
    atGates_.dropEmpty();
    return anyPassed;
}

bool Warp::timeOut() {
    const Kernel& kernel = block_->kernel();
    bool anyEnded = false;
    for (Path& path : atGates_) {
        const Instruction& wait = kernel.instructions[kernel.blocks[path.basicBlock].endInstruction - 1];
        if (wait.opcode.starts_with("mbarrier")) {
            resume(path);
            path.lanes = 0;
            anyEnded = true;
        }
    }
    atGates_.dropEmpty();
    return anyEnded;
}

void Warp::passBarrier(const Phase& phase, uint64_t time) {
    const uint32_t barrier = phase.place;
    furthestStore_ = {};
    barrier_ = barrier;
    // Nearly always the warp waits as one, and nothing is left to do at the barrier.
    if (atBarrier_.size() == 1 && atBarrier_[0].barrier == barrier) {
        const Path path = atBarrier_[0].path;
        const BasicBlock& code = blocks_[path.basicBlock];
        if (code.resumeOperation == code.endOperation && !block_->kernel().hasPhases && !block_->watcher()) {
            idleCycles_ += time - std::min(time, clock());
            block_->setRunning(index_);
            ready_.add({code.next, path.lanes});
            atBarrier_.clear();
            return;
        }
    }
    resumeFromBarrier(phase, time);
}

[[gnu::noinline]] void Warp::resumeFromBarrier(const Phase& phase, uint64_t time) {
    const uint32_t barrier = phase.place;
    for (const BarrierWait& wait : atBarrier_) {
        if (wait.barrier == barrier) {
            idleCycles_ += time - std::min(time, clock());
            if (block_->kernel().hasPhases) {
                const uint32_t instruction = block_->kernel().blocks[wait.path.basicBlock].endInstruction - 1;
                block_->tell(&Observer::passed, *this, Passage{instruction, wait.path.lanes, phase});
            }
            resume(wait.path);
        }
    }
    std::erase_if(atBarrier_, [barrier](const BarrierWait& wait) { return wait.barrier == barrier; });
}

void Warp::meet(Path arriving) {
    const BasicBlock& code = blocks_[arriving.basicBlock];
    const LaneMask* const named = values<LaneMask>(code.members);
    const LaneMask leftOut = lanesWhere([&](int lane) { return (named[lane] & laneBit[lane]) == 0; });
    forEachLane(arriving.lanes & leftOut, [&](int lane) {
        block_->report(FindingKind::BadWarpMask, locate(code.endInstruction - 1, lane), 0, [&] {
            return describe(lane) + " takes part in a warp operation whose mask, " + hexadecimal(named[lane]) +
                   ", leaves it out. The lanes that execute it are " + hexadecimal(arriving.lanes) +
                   ". A mask has one bit for each lane, so all 32 are 0xffffffff.";
        });
    });
    atSync_.add(arriving);
    if (arriving.lanes == live_) {
        release(live_);
        return;
    }
    forEachLane(arriving.lanes, [&](int lane) { awaited_[lane] = named[lane]; });
    releaseMet();
}

void Warp::releaseMet() {
    if (atSync_.empty()) {
        return;
    }
    LaneMask waiting = 0;
    for (const Path& path : atSync_) {
        waiting |= path.lanes;
    }
    const LaneMask absent = live_ & ~waiting;
    const LaneMask complete = waiting & lanesWhere([&](int lane) { return (awaited_[lane] & absent) == 0; });
    if (complete != 0) {
        release(complete);
    }
}

void Warp::release(LaneMask lanes) {
    const auto announce = [&](bool ordersMemory) {
        for (Observer* observer : block_->observers()) {
            observer->lanesMet(*this, lanes, ordersMemory);
        }
    };
    const Kernel& kernel = block_->kernel();
    bool ordersMemory = false;
    for (const Path& path : atSync_) {
        const Instruction& waitedAt = kernel.instructions[kernel.blocks[path.basicBlock].endInstruction - 1];
        // A __syncwarp does, and a matrix is loaded or stored by the warp as a whole.
        const bool orders = waitedAt.pipe == Pipe::Control || waitedAt.form.touchesMemory();
        ordersMemory = ordersMemory || (orders && (path.lanes & lanes) != 0);
    }

    met_ = lanes;
    announce(ordersMemory);
    for (Path& path : atSync_) {
        if ((path.lanes & lanes) != 0) {
            resume({path.basicBlock, path.lanes & lanes});
            path.lanes &= ~lanes;
        }
    }
    if (ordersMemory) {
        announce(true);
    }
    atSync_.dropEmpty();
}

bool Warp::abandonSync() {
    if (atSync_.empty()) {
        return false;
    }
    const Path path = atSync_.earliest();
    const int lane = std::countr_zero(path.lanes);
    block_->report(
        FindingKind::BadWarpMask, locate(block_->kernel().blocks[path.basicBlock].endInstruction - 1, lane), 0, [&] {
            return describe(lane) + " waits at a warp operation for the lanes " + hexadecimal(awaited_[lane]) +
                   ", but only " + hexadecimal(path.lanes) +
                   " execute it. Move it out of the branch, or make its mask with __ballot_sync before the branch.";
        });
    release(path.lanes);
    return true;
}

} // namespace atlas::sim
