#include "sim/execute/block.h"
#include "sim/instructions/matrix.h"
#include "sim/instructions/type_dispatch.h"

#include <algorithm>

namespace atlas::sim {
namespace {

struct Rearrange {
    static void run(Warp& warp, const Operation& operation, LaneMask) {
        const auto& [from, to] = payloadOf<std::pair<Fragment, Fragment>>(warp, operation);
        if (from.format.bits == 64) {
            move<uint64_t>(warp, from, to);
        } else {
            move<uint32_t>(warp, from, to);
        }
    }

    template <typename Word>
    static void move(Warp& warp, const Fragment& from, const Fragment& to) {
        std::array<Word, Fragment::mostElements> matrix;
        std::fill_n(matrix.begin(), from.rows * from.columns, 0);
        const Word mask = std::numeric_limits<Word>::max() >> (8 * sizeof(Word) - from.format.bits);
        const int packed = from.perRegister();
        for (int element = 0; element < from.perLane(); ++element) {
            const Word* const words = warp.values<Word>(from.registers[element / packed]);
            const int shift = element % packed * from.format.bits;
            const uint16_t* const places = &from.positions[static_cast<size_t>(element) * warpSize];
#pragma GCC unroll 8
            for (int lane = 0; lane < warpSize; ++lane) {
                matrix[places[lane]] = words[lane] >> shift & mask;
            }
        }
        for (int element = 0; element < to.perLane(); ++element) {
            Word* const words = warp.values<Word>(to.registers[element / packed]);
            const int shift = element % packed * from.format.bits;
            const uint16_t* const places = &to.positions[static_cast<size_t>(element) * warpSize];
            const Word kept = shift == 0 ? 0 : std::numeric_limits<Word>::max();
#pragma GCC unroll 8
            for (int lane = 0; lane < warpSize; ++lane) {
                words[lane] = (words[lane] & kept) | matrix[places[lane]] << shift;
            }
        }
    }
};

bool shapeFitsRegisters(const Fragment& fragment, MatrixShape shape) {
    constexpr size_t mostRegisters = 8;
    constexpr int fewestBitsInLane = 16;
    if (shape.m < 8 || shape.n < 8 || shape.m * shape.n > 256) {
        return false;
    }
    const int size = fragment.rows * fragment.columns;
    if (!std::has_single_bit(static_cast<unsigned>(size)) || size > Fragment::mostElements) {
        return false;
    }
    return fragment.registers.size() <= mostRegisters && fragment.perLane() * warpSize >= size &&
           size * fragment.format.bits >= fewestBitsInLane * warpSize;
}

} // namespace

void Fragment::layOutAs(Role role) {
    const int packed = role == Role::Sum ? 2 : perRegister();
    const bool linesAreColumns = role == Role::B;
    const int lines = linesAreColumns ? columns : rows;
    const int groups = std::max(lines / 8, 1);
    layOut([&](int lane, int element) {
        const int line = lane / 4 + 8 * (element / packed % groups);
        const int along = (element / packed / groups * 4 + lane % 4) * packed + element % packed;
        if (linesAreColumns) {
            return std::pair(along, line);
        }
        return std::pair(line, along);
    });
}

void Fragment::gather(Warp& warp, std::vector<uint32_t>& matrix) const {
    matrix.resize(static_cast<size_t>(rows) * columns);
    uint32_t* const elements = matrix.data();
    const uint16_t* places = positions.data();
    const int bits = format.bits;
    for (const Slot slot : registers) {
        const uint32_t* const words = warp.values<uint32_t>(slot);
        for (int shift = 0; shift < 32; shift += bits, places += warpSize) {
#pragma GCC unroll 8
            for (int lane = 0; lane < warpSize; ++lane) {
                elements[places[lane]] = words[lane] >> shift;
            }
        }
    }
}

void Fragment::scatter(Warp& warp, std::span<const uint32_t> matrix) const {
    const uint16_t* places = positions.data();
    const int bits = format.bits;
    for (const Slot slot : registers) {
        auto* const words = warp.values<uint32_t>(slot);
#pragma GCC unroll 8
        for (int lane = 0; lane < warpSize; ++lane) {
            words[lane] = matrix[places[lane]];
        }
        places += warpSize;
        for (int shift = bits; shift < 32; shift += bits, places += warpSize) {
#pragma GCC unroll 8
            for (int lane = 0; lane < warpSize; ++lane) {
                words[lane] |= matrix[places[lane]] << shift;
            }
        }
    }
}

SparseIndices SparseIndices::take(Decoder& d, size_t position) {
    return {d.read<uint32_t>(position), static_cast<uint32_t>(d.operand(position + 1).bits)};
}

/// A row is cut into groups of four units, and two bits name each of the two that are kept. A unit is an element, but
/// half of one in tf32 and two in 4 bits.
void SparseIndices::gather(Warp& warp, TensorProduct& product) const {
    const int bits = product.a.format.bits;
    const int unitBits = std::clamp(bits, 8, 16);
    const int terms = product.depth / 2;
    const int unitsInRow = terms * bits / unitBits;
    product.partners.clear();
    for (int row = 0; row < product.rows; ++row) {
        const int half = row / 8;
        for (int term = 0; term < terms; ++term) {
            const int unit = term * bits / unitBits;
            const int holder = unitBits == 16 ? unit / 8 : unit / 16 * 2 + half;
            const int place = unitBits == 16 ? unit % 8 + 8 * half : unit % 16;
            const uint32_t lane = row % 8 * 4 + (selector * unitsInRow / 8 + holder) % 4;
            const uint32_t index = warp.values<uint32_t>(indices)[lane] >> (2 * place) & 3;
            product.partners.push_back(((unit / 2 * 4 + index) * unitBits + term * bits % unitBits) / bits);
        }
    }
}

MatrixShape takeShape(Decoder& d) {
    const Strings sizes = words(replaced(replaced(replaced(d.takeStartingWith("m"), "m", " "), "n", " "), "k", " "));
    const auto size = [&](size_t axis) {
        if (axis >= sizes.size()) {
            return 0;
        }
        return static_cast<int>(std::clamp(parseNumber(sizes[axis]).value_or(0), 0.0, 256.0));
    };
    return {size(0), size(1), size(2)};
}

void gatherWarp(Decoder& d) {
    d.take("sync");
    d.take("aligned");
    d.wait(BasicBlock::Ending::WarpSync, d.constant(allLanes));
}

ElementFormat formatNamed(Decoder& d, const std::string& name, Fragment::Role role) {
    const std::optional<ElementFormat> format = ElementFormat::named(name);
    const bool isOfSum = contains(Strings{"f32", "s32"}, name);
    const bool isOfBoth = contains(Strings{"f16", "f64"}, name);
    if (!format || (!isOfBoth && isOfSum != (role == Fragment::Role::Sum))) {
        d.refuse();
    }
    return *format;
}

double issuesOfProduct(MatrixShape shape, int elementBits) {
    return 1.0 * shape.m * shape.n * shape.k * elementBits / 16 / 1024;
}

bool skipsProducts(const Block& block) {
    return block.options().sample && !block.options().isOfProgram && !block.kernel().productsSteer;
}

Fragment fragmentOf(Decoder& d, ElementFormat format, Fragment::Role role, MatrixShape shape, size_t position) {
    using enum Fragment::Role;
    // A is m × k, B is k × n, and the sums are m × n.
    Fragment fragment{.format = format, .rows = shape.m, .columns = shape.n};
    if (role == A) {
        fragment.columns = shape.k;
    } else if (role == B) {
        fragment.rows = shape.k;
    }
    fragment.registers.resize(std::max<size_t>(d.operand(position).parts.size(), 1));
    if (!shapeFitsRegisters(fragment, shape)) {
        d.refuse("its shape and its registers do not agree");
    }
    return fragment;
}

void readRegisters(Decoder& d, Fragment& fragment, size_t position) {
    const auto parts = d.parts(position, fragment.registers.size());
    for (size_t index = 0; index < parts.size(); ++index) {
        fragment.registers[index] = readLaneWord(d, parts[index], fragment.format.bits / 8);
    }
}

void writeRegisters(Decoder& d, const Fragment& fragment) {
    const auto results = d.parts(0, fragment.registers.size());
    for (size_t index = 0; index < results.size(); ++index) {
        writeLaneWord(d, results[index], fragment.format.bits / 8, fragment.registers[index]);
    }
}

void rearrange(Decoder& d, const Fragment& from, Fragment& to) {
    std::ranges::generate(to.registers, [&] { return d.temporary(); });
    d.emitWith<Rearrange>(std::pair(from, to));
}

} // namespace atlas::sim
