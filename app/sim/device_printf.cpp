#include "sim/device_printf.h"

#include "sim/block.h"
#include "support/limits.h"
#include "support/number_format.h"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace atlas::sim {
namespace {

/// The host's printf sees only a specification that was rebuilt here, with a value of the matching type.
template <typename Value>
std::string hostPrint(const std::string& specification, Value value) {
    std::array<char, 2 * limits::printfTextBytes> buffer{};
    std::snprintf(buffer.data(), buffer.size(), specification.c_str(), value);
    return buffer.data();
}

class Formatter {
public:
    Formatter(const ThreadReader& memory, uint64_t format, uint64_t arguments)
        : memory_(memory), format_(memory.text(format)), next_(arguments) {}

    Printed run() {
        while (at_ < format_.size()) {
            const char c = format_[at_++];
            result_.text += c == '%' ? conversion() : std::string(1, c);
        }
        return result_;
    }

private:
    uint64_t argument(size_t bytes) {
        ++result_.arguments;
        next_ = (next_ + bytes - 1) / bytes * bytes + bytes;
        return memory_.number(next_ - bytes, bytes);
    }

    std::string takeAnyOf(const char* characters) {
        const size_t start = std::exchange(at_, std::min(format_.find_first_not_of(characters, at_), format_.size()));
        return format_.substr(start, at_ - start);
    }

    std::string width() {
        return takeAnyOf("*").empty() ? takeAnyOf("0123456789").substr(0, 3)
                                      : std::to_string(std::clamp(static_cast<int>(argument(4)), 0, 999));
    }

    std::string conversion() {
        const size_t start = at_ - 1;
        std::string specification = "%" + takeAnyOf("-+ #0");
        specification += width();
        if (!takeAnyOf(".").empty()) {
            specification += "." + width();
        }
        const std::string length = takeAnyOf("hlzjt");
        const char kind = at_ < format_.size() ? format_[at_++] : '?';
        if (contains("fFeEgGaA", {&kind, 1})) {
            return hostPrint(specification + kind, std::bit_cast<double>(argument(8)));
        }
        if (contains("diuoxXc", {&kind, 1})) {
            const bool isLong = kind != 'c' && length.find_first_not_of('h') != std::string::npos;
            return isLong ? hostPrint(specification + "ll" + kind, static_cast<long long>(argument(8)))
                          : hostPrint(specification + (kind == 'c' ? "" : length.substr(0, 2)) + kind,
                                      static_cast<int>(argument(4)));
        }
        if (kind == 's' || kind == 'p') {
            const uint64_t pointer = argument(8);
            return hostPrint(specification + 's', (kind == 'p'    ? hexadecimal(pointer)
                                                   : pointer == 0 ? "(null)"
                                                                  : memory_.text(pointer))
                                                      .c_str());
        }
        return kind == '%' ? "%" : format_.substr(start, at_ - start);
    }

    const ThreadReader& memory_;
    std::string format_;
    size_t at_ = 0;
    uint64_t next_;
    Printed result_;
};

} // namespace

uint64_t ThreadReader::number(uint64_t address, size_t bytes) const {
    uint64_t value = 0;
    for (size_t byte = 0; byte < bytes; ++byte) {
        value |= static_cast<uint64_t>(*warp_.block().memory().locate(warp_, instruction_, lane_, address + byte, 1))
                 << (8 * byte);
    }
    return value;
}

std::string ThreadReader::text(uint64_t address) const {
    std::string result;
    for (uint64_t c = number(address, 1); c != 0 && result.size() < limits::printfTextBytes; c = number(++address, 1)) {
        result += static_cast<char>(c);
    }
    return result;
}

Printed formatLikePrintf(const ThreadReader& memory, uint64_t format, uint64_t arguments) {
    return Formatter(memory, format, arguments).run();
}

} // namespace atlas::sim
