#include "model/step_cursor.h"

#include "sim/finding.h"
#include "support/number_format.h"

#include <QString>

#include <set>

namespace atlas::model {

void StepCursor::seek(size_t position) {
    position_ = record_.empty() ? 0 : std::min(position, record_.steps.size() - 1);
}

bool StepCursor::endsLine(size_t position) const {
    const std::vector<Step>& steps = record_.steps;
    return position + 1 == steps.size() || steps[position].hasFinding ||
           steps[position].where.line != steps[position + 1].where.line ||
           steps[position].lanes != steps[position + 1].lanes;
}

bool StepCursor::move(int direction, Stride stride) {
    const size_t start = position_;
    while (position_ + direction < record_.steps.size()) {
        position_ += direction;
        if (stride == Stride::Instruction || endsLine(position_)) {
            break;
        }
    }
    return position_ != start;
}

void StepCursor::runTo(int direction, const std::set<int>& breakpoints) {
    while (move(direction, Stride::Line) && !stopsHere(breakpoints)) {
    }
}

std::map<uint32_t, sim::Lanes<std::optional<uint64_t>>> StepCursor::registers() const {
    std::map<uint32_t, sim::Lanes<std::optional<uint64_t>>> values;
    for (size_t index = 0; index <= position_ && !record_.empty(); ++index) {
        const Step& past = record_.steps[index];
        for (const sim::WarpSteps::Write& write : past.writes) {
            auto& lanes = values[write.number];
            sim::forEachLane(past.lanes, [&](int lane) { lanes[lane] = write.values[lane]; });
        }
    }
    return values;
}

std::map<uint32_t, uint32_t> StepCursor::sharedWords() const {
    std::map<uint32_t, uint32_t> words;
    for (size_t index = 0; index <= position_ && !record_.empty(); ++index) {
        for (const auto& [word, value] : record_.steps[index].sharedWords) {
            words[word] = value;
        }
    }
    return words;
}

std::string printValue(uint64_t bits, ptx::Type type) {
    const auto low = static_cast<uint32_t>(bits);
    const auto single = std::bit_cast<float>(low);
    // Untyped words hold floats as well as integers, and small integers make absurd floats.
    const bool looksFloat = type == ptx::Type::B32 && std::abs(single) > 1e-12F && std::abs(single) < 1e12F;
    if (type == ptx::Type::F32 || type == ptx::Type::F64 || looksFloat) {
        return QString::number(type == ptx::Type::F64 ? std::bit_cast<double>(bits) : single, 'g', 5).toStdString() +
               (looksFloat ? "f" : "");
    }
    if (bytesOf(type) == 8) {
        return bits >> 32 == 0 || static_cast<int64_t>(bits) >> 32 == -1 ? std::to_string(static_cast<int64_t>(bits))
                                                                         : hexadecimal(bits);
    }
    return std::to_string(static_cast<int32_t>(low));
}

} // namespace atlas::model
