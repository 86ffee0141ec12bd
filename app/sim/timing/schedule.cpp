#include "sim/timing/schedule.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

namespace atlas::sim {
namespace {

using Kind = Form::Kind;

constexpr uint32_t longestRise = 400; // In instructions.
constexpr size_t accessesCompared = 96;
constexpr int reservedRegisters = 2;

/// What a compiler would assume, knowing nothing of the caches.
int assumedLatency(const Lowered& one, const Form& form) {
    if (one.pipe == Pipe::Memory && !one.writes.empty()) {
        return form.space == ptx::Space::Shared || form.kind == Kind::Shuffle ? 30 : 300;
    }
    return one.pipe == Pipe::Folded ? 0 : one.pipe == Pipe::Fp32 || one.pipe == Pipe::Int32 ? 4 : 16;
}

bool isOrdered(const Form& form) {
    return form.kind >= Kind::Load && form.kind != Kind::Shuffle && form.space != ptx::Space::Param &&
           form.space != ptx::Space::Const;
}

bool mustFollow(const Form& earlier, const Form& later) {
    if (earlier.isReadOnly || later.isReadOnly || (earlier.kind == Kind::Load && later.kind == Kind::Load)) {
        return false;
    }
    if (!earlier.touchesMemory() || !later.touchesMemory() || earlier.kind == Kind::AsyncCopy ||
        later.kind == Kind::AsyncCopy) {
        return true;
    }
    if (earlier.space != later.space) {
        return earlier.space == ptx::Space::Generic || later.space == ptx::Space::Generic;
    }
    const bool shareBase = earlier.sources[0].number && earlier.sources[0].number == later.sources[0].number;
    return !shareBase || earlier.sources[1].bits == later.sources[1].bits || earlier.kind == later.kind;
}

class Scheduler {
public:
    Scheduler(const Kernel& kernel, const Lowering& lowering, uint32_t basicBlock, int registers)
        : kernel_(kernel), lowering_(lowering), basicBlock_(basicBlock), code_(lowering.blocks[basicBlock].code),
          nodes_(code_.size()), live_(lowering.blocks[basicBlock].liveAtStart), limit_(registers - reservedRegisters) {}

    std::vector<uint32_t> run() {
        // What ends the block stays last.
        const size_t movable = code_.size() - (kernel_.blocks[basicBlock_].ending == BasicBlock::Ending::None ? 0 : 1);
        link(movable);
        std::vector<uint32_t> order;
        while (!ready_.empty()) {
            place(order.emplace_back(choose()));
        }
        if (movable < code_.size()) {
            order.push_back(movable);
        }
        return order;
    }

private:
    struct Node {
        std::vector<std::pair<uint32_t, int>> successors; ///< With the delay until each may issue.
        int waitingFor = 0;
        int height = 0;
        int earliest = 0;
    };

    const Form& formAt(size_t position) const { return kernel_.instructions[code_[position].instruction].form; }

    void depend(uint32_t earlier, uint32_t later, int delay) {
        if (earlier != later) {
            nodes_[earlier].successors.emplace_back(later, delay);
            ++nodes_[later].waitingFor;
        }
    }

    void link(size_t movable) {
        std::unordered_map<uint32_t, uint32_t> writer;
        std::unordered_map<uint32_t, std::vector<uint32_t>> users;
        std::vector<uint32_t> accesses;
        for (uint32_t position = 0; position < movable; ++position) {
            for (const uint32_t number : code_[position].reads) {
                if (const auto found = writer.find(number); found != writer.end()) {
                    depend(found->second, position, assumedLatency(code_[found->second], formAt(found->second)));
                }
                users[number].push_back(position);
                ++readsLeft_[number];
            }
            for (const uint32_t number : code_[position].writes) {
                for (const uint32_t user : std::exchange(users[number], {position})) {
                    depend(user, position, 0);
                }
                writer[number] = position;
            }
            if (isOrdered(formAt(position))) {
                for (const uint32_t earlier : std::span(accesses).last(std::min(accesses.size(), accessesCompared))) {
                    if (mustFollow(formAt(earlier), formAt(position))) {
                        depend(earlier, position, 0);
                    }
                }
                accesses.push_back(position);
            }
        }
        for (size_t position = movable; position-- > 0;) {
            Node& node = nodes_[position];
            node.height = assumedLatency(code_[position], formAt(position));
            for (const auto& [successor, delay] : node.successors) {
                node.height = std::max(node.height, delay + nodes_[successor].height);
            }
            if (node.waitingFor == 0) {
                ready_.insert(position);
            }
        }
    }

    /// How many more registers are live after it.
    int growthAt(uint32_t position) const {
        int growth = 0;
        for (const uint32_t number : code_[position].writes) {
            growth += lowering_.registers[number].definitions == 1 ? lowering_.registers[number].words : 0;
        }
        for (const uint32_t number : code_[position].reads) {
            const bool dies = readsLeft_.at(number) == 1 && lowering_.lastBlockLive[number] == basicBlock_ &&
                              lowering_.registers[number].definitions == 1;
            growth -= dies ? lowering_.registers[number].words : 0;
        }
        return growth;
    }

    uint32_t choose() const {
        const uint32_t oldest = *ready_.begin();
        // Only loads and what they wait for are worth moving; other work keeps its order, which reuses operands.
        const auto rank = [&](uint32_t position) {
            return std::pair(std::max(nodes_[position].earliest, now_), -nodes_[position].height / 30);
        };
        uint32_t best = oldest;
        for (auto next = ready_.begin(); next != ready_.end() && *next < oldest + longestRise; ++next) {
            if (rank(*next) < rank(best) && live_ + growthAt(*next) <= std::max(limit_, live_)) {
                best = *next;
            }
        }
        return best;
    }

    void place(uint32_t position) {
        ready_.erase(position);
        live_ += growthAt(position);
        for (const uint32_t number : code_[position].reads) {
            --readsLeft_[number];
        }
        now_ = std::max(now_, nodes_[position].earliest);
        for (const auto& [successor, delay] : nodes_[position].successors) {
            nodes_[successor].earliest = std::max(nodes_[successor].earliest, now_ + delay);
            if (--nodes_[successor].waitingFor == 0) {
                ready_.insert(successor);
            }
        }
        now_ += code_[position].pipe == Pipe::Folded ? 0 : code_[position].issues;
    }

    const Kernel& kernel_;
    const Lowering& lowering_;
    uint32_t basicBlock_;
    const std::vector<Lowered>& code_;
    std::vector<Node> nodes_;
    std::set<uint32_t> ready_;
    std::unordered_map<uint32_t, int> readsLeft_;
    int now_ = 0;
    int live_;
    int limit_;
};

} // namespace

std::vector<uint32_t> schedule(const Kernel& kernel, const Lowering& lowering, uint32_t basicBlock, int registers) {
    return Scheduler(kernel, lowering, basicBlock, registers).run();
}

} // namespace atlas::sim
