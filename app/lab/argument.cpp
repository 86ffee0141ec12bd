#include "lab/argument.h"

#include "sim/narrow_float.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/suggestions.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace atlas::lab {
namespace {

template <typename T>
constexpr ElementType typeOf(const char* name) {
    return {name, sizeof(T), std::is_floating_point_v<T>,
            [](double value, std::byte* to) {
                // Integers wrap, as a counter of that width would.
                const T typed = std::is_floating_point_v<T>
                                    ? static_cast<T>(value)
                                    : static_cast<T>(static_cast<int64_t>(std::clamp(value, -9e18, 9e18)));
                std::memcpy(to, &typed, sizeof(T));
            },
            [](const std::byte* from) {
                T typed;
                std::memcpy(&typed, from, sizeof(T));
                return static_cast<double>(typed);
            }};
}

template <ptx::Type Narrow>
constexpr ElementType narrowType(const char* name) {
    return {name, 2, true,
            [](double value, std::byte* to) {
                const auto bits = static_cast<uint16_t>(sim::nearest16Bits<Narrow == ptx::Type::F16 ? 10 : 7>(value));
                std::memcpy(to, &bits, 2);
            },
            [](const std::byte* from) {
                return sim::widen(Narrow, static_cast<uint32_t>(from[0]) | static_cast<uint32_t>(from[1]) << 8);
            }};
}

constexpr std::array elementTypes{narrowType<ptx::Type::F16>("f16"),
                                  narrowType<ptx::Type::BF16>("bf16"),
                                  typeOf<int8_t>("i8"),
                                  typeOf<uint8_t>("u8"),
                                  typeOf<int16_t>("i16"),
                                  typeOf<uint16_t>("u16"),
                                  typeOf<int32_t>("i32"),
                                  typeOf<uint32_t>("u32"),
                                  typeOf<int64_t>("i64"),
                                  typeOf<uint64_t>("u64"),
                                  typeOf<float>("f32"),
                                  typeOf<double>("f64")};
constexpr auto fills = std::to_array<std::string_view>({"zeros", "ones", "iota", "random", "uninit", "file"});

/// 24 well-mixed bits, which every float type holds exactly.
uint32_t randomBits(uint64_t index) {
    uint64_t mixed = (index + 1) * 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 31)) * 0xD6E8FEB86659FD93;
    return mixed >> 40;
}

double filling(const ElementType& type, Fill fill, uint64_t index) {
    return fill == Fill::Ones   ? 1
           : fill == Fill::Iota ? static_cast<double>(index)
                                : randomBits(index) * (type.isFloat ? 0x1p-24 : 1);
}

std::optional<uint64_t> parseWhole(const std::string& text, const ElementType& type) {
    const bool negative = text.starts_with('-');
    const bool isHexadecimal = text.starts_with("0x");
    const char* const end = text.data() + text.size();
    uint64_t size = 0;
    const auto [stop, error] = std::from_chars(text.data() + (negative        ? 1
                                                              : isHexadecimal ? 2
                                                                              : 0),
                                               end, size, isHexadecimal ? 16 : 10);
    const uint64_t all = UINT64_MAX >> (64 - 8 * type.bytes);
    const bool isSigned = type.name[0] == 'i' && !isHexadecimal;
    const uint64_t most = !isSigned ? (negative ? 0 : all) : all / 2 + (negative ? 1 : 0);
    return error != std::errc() || stop != end || size > most ? std::nullopt : std::optional(negative ? -size : size);
}

} // namespace

const ElementType& ElementType::named(std::string_view name) {
    Strings names;
    for (const ElementType& type : elementTypes) {
        if (type.name == name) {
            return type;
        }
        names.emplace_back(type.name);
    }
    throw InputError("unknown type '" + std::string(name.substr(0, 200)) + "'; the types are " + listInWords(names));
}

double noise(uint64_t index) {
    return randomBits(index) * 0x1p-24;
}

Fill fillNamed(std::string_view name) {
    return oneOf<Fill>("fill", name, fills);
}

std::string nameOf(Fill fill) {
    return std::string(fills.at(static_cast<size_t>(fill)));
}

double Argument::initialValue(uint64_t index) const {
    if (!contents.empty()) {
        return type->load(reinterpret_cast<const std::byte*>(&contents[index * type->bytes]));
    }
    std::array<std::byte, 8> bytes{};
    if (fill == Fill::Ones || fill == Fill::Iota || fill == Fill::Random) {
        type->store(filling(*type, fill, index), bytes.data());
    }
    return type->load(bytes.data());
}

Argument Argument::parse(const std::string& text) {
    const size_t colon = text.find(':');
    const size_t bracket = std::min(text.find('['), colon);
    const auto refuse = [&](const std::string& why) {
        throw InputError("the argument '" + text.substr(0, 200) + "' " + why);
    };
    if (colon == std::string::npos || (bracket < colon && text[colon - 1] != ']')) {
        refuse("must be written TYPE:VALUE or TYPE[COUNT]:FILL, such as i32:7 or f32[1024]:iota");
    }
    Argument argument{&ElementType::named(text.substr(0, bracket))};
    const std::string rest = text.substr(colon + 1);
    if (bracket == colon) {
        argument.whole = argument.type->isFloat ? std::nullopt : parseWhole(rest, *argument.type);
        const char* const end = rest.data() + rest.size();
        const auto [stop, error] = std::from_chars(rest.data(), end, argument.value);
        if (argument.type->isFloat ? error != std::errc() || stop != end : !argument.whole) {
            refuse("needs a value that its type can hold");
        }
        return argument;
    }
    const double count = parseNumber(text.substr(bracket + 1, colon - bracket - 2)).value_or(-1);
    if (count < 0 || count > static_cast<double>(limits::bufferElements) || count != std::floor(count)) {
        refuse("needs a whole count of at most 2^34 elements");
    }
    argument.count = static_cast<uint64_t>(count);
    argument.fill = rest.starts_with('@') ? Fill::File : fillNamed(rest);
    argument.file = rest.starts_with('@') ? rest.substr(1) : "";
    return argument;
}

sim::Filler Argument::filler() const {
    if (!contents.empty()) {
        if (contents.size() != bufferBytes()) {
            throw InputError("a buffer's contents are not of its size");
        }
        return [bytes = contents](uint64_t offset, std::span<std::byte> part) {
            std::memcpy(part.data(), &bytes[offset], part.size());
        };
    }
    if (fill == Fill::Zeros) {
        return {};
    }
    if (fill == Fill::Uninitialised) {
        return [](uint64_t, std::span<std::byte> part) { std::ranges::fill(part, uninitialisedByte); };
    }
    if (fill == Fill::File) {
        std::error_code error;
        if (const uint64_t size = std::filesystem::file_size(file, error); error || size != bufferBytes()) {
            throw InputError({file}, error ? "cannot be read: " + error.message()
                                           : "has " + formatNumber(size) + " bytes, and its buffer " +
                                                 formatNumber(bufferBytes()));
        }
        return [stream = std::make_shared<std::ifstream>(file, std::ios::binary),
                name = file](uint64_t offset, std::span<std::byte> part) {
            if (!stream->seekg(static_cast<std::streamoff>(offset))
                     .read(reinterpret_cast<char*>(part.data()), std::ssize(part))) {
                throw InputError({name}, "cannot be read");
            }
        };
    }
    return [type = type, fill = fill](uint64_t offset, std::span<std::byte> part) {
        uint64_t index = offset / type->bytes;
        for (size_t at = 0; at < part.size(); at += type->bytes, ++index) {
            type->store(filling(*type, fill, index), &part[at]);
        }
    };
}

sim::Bytes Argument::passed(uint64_t bufferAddress) const {
    sim::Bytes bytes(count ? sizeof bufferAddress : type->bytes);
    if (count) {
        std::memcpy(bytes.data(), &bufferAddress, bytes.size());
    } else if (whole) {
        std::memcpy(bytes.data(), &*whole, bytes.size());
    } else {
        type->store(value, bytes.data());
    }
    return bytes;
}

sim::Dim3 parseShape(const std::string& text, const std::string& name) {
    const Strings parts = split(text, ',');
    const auto axis = [&](size_t index) -> uint32_t {
        const double size = index < parts.size() ? parseNumber(trimmed(parts[index])).value_or(-1) : 1;
        if (parts.size() > 3 || size < 0 || size > UINT32_MAX || size != std::floor(size)) {
            throw InputError(name + " must be written X[,Y[,Z]] in whole numbers, not '" + text + "'");
        }
        return static_cast<uint32_t>(size);
    };
    return {axis(0), axis(1), axis(2)};
}

} // namespace atlas::lab
