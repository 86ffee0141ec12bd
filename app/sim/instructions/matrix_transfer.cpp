// Matrices between memory and fragments. Each is ordinary accesses, as the hardware makes them, and a rearrangement.
#include "sim/instructions/access.h"
#include "sim/instructions/matrix.h"
#include "sim/instructions/table.h"
#include "sim/special_registers.h"

#include <algorithm>

namespace atlas::sim::matrix {
namespace {

using Role = Fragment::Role;

Slot laneNumber(Decoder& d) {
    return d.context().storage.special(*findSpecialRegister("%laneid"));
}

/// How a tile is cut into accesses. Each gives four neighbouring lanes a piece of each of eight lines, where lines are
/// long enough.
struct Tiling {
    uint32_t lines;
    uint32_t piecesInLine;

    uint32_t across() const { return std::min(piecesInLine, 4U); }

    /// The line, and the piece within it.
    std::pair<uint32_t, uint32_t> placeOf(uint32_t lane, uint32_t access) const {
        const uint32_t line = access * (warpSize / across()) + lane / across();
        return {line % lines, line / lines * across() + lane % across()};
    }
};

/// wmma.load and wmma.store.
void transferTile(Decoder& d, bool loads) {
    d.cost(Pipe::Memory);
    const auto role = static_cast<Role>(std::min<size_t>(d.takeOneOf({"a", "b", "c", "d"}).value_or(2), 2));
    const MatrixShape shape = takeShape(d);
    const bool byColumn = d.takeOneOf({"row", "col"}) == 1;
    Operation access = d.addressed(loads ? 1 : 0, d.takeSpace());
    gatherWarp(d);
    Fragment fragment = fragmentOf(d, join(d.takeAll(), "."), role, shape, loads ? 0 : 1);
    fragment.layOutAs(role);

    const uint32_t length = byColumn ? fragment.rows : fragment.columns;
    const uint32_t wordBytes = std::max(fragment.bits / 8, 4);
    access.elements = role == Role::Sum && fragment.bits == 32 ? 2 : 1;
    const uint32_t inPiece = access.elements * fragment.perRegister();
    const Tiling tiling{fragment.rows * fragment.columns / length, length / inPiece};
    const uint32_t accesses = tiling.lines * tiling.piecesInLine / warpSize;
    if (accesses == 0) {
        d.refuse("this shape is not supported");
    }

    Fragment inMemory = fragment;
    inMemory.registers.resize(size_t{accesses} * access.elements);
    inMemory.layOut([&](int lane, int element) {
        const auto [line, piece] = tiling.placeOf(lane, element / inPiece);
        const int along = static_cast<int>(piece * inPiece + element % inPiece);
        return byColumn ? std::pair<int, int>(along, line) : std::pair<int, int>(line, along);
    });
    if (loads) {
        std::ranges::generate(inMemory.registers, [&] { return d.temporary(); });
    } else {
        readRegisters(d, fragment, 1);
        rearrange(d, fragment, inMemory);
    }

    const Slot stride = d.operandCount() > 2 ? d.read<uint32_t>(2) : d.constant(length);
    const Slot lineBytes =
        d.apply([](uint32_t a, uint32_t bits) { return a * bits / 8; }, stride, d.constant<uint32_t>(fragment.bits));
    // An access has the pattern of the first, moved by whole lines and pieces.
    const auto offsetOf = [](uint32_t line, uint32_t along, uint32_t apart) { return uint64_t{line} * apart + along; };
    const auto sum = [](uint64_t a, uint64_t b) { return a + b; };
    const uint32_t pieceBytes = wordBytes * access.elements;
    const Slot shift = d.constant<uint32_t>(std::countr_zero(tiling.across()));
    const Slot group = d.apply([](uint32_t lane, uint32_t by) { return lane >> (by & 31); }, laneNumber(d), shift);
    const Slot lines = d.constant(tiling.lines);
    const Slot ownLine = d.apply([](uint32_t number, uint32_t count) { return number & (count - 1); }, group, lines);
    const Slot ownPiece =
        d.apply([](uint32_t lane, uint32_t number, uint32_t count,
                   uint32_t across) { return (lane & (across - 1)) + (number >= count ? across : 0); },
                laneNumber(d), group, lines, d.constant(tiling.across()));
    const Slot ownByte =
        d.apply([](uint32_t piece, uint32_t bytes) { return piece * bytes; }, ownPiece, d.constant(pieceBytes));
    const Slot own = d.apply(sum, wideBase(d, access), d.apply(offsetOf, ownLine, ownByte, lineBytes));
    access.wideAddress = true;
    for (uint32_t index = 0; index < accesses; ++index) {
        const auto [line, piece] = tiling.placeOf(0, index);
        access.slots[0] =
            d.apply(sum, own, d.apply(offsetOf, d.constant(line), d.constant(piece * pieceBytes), lineBytes));
        std::copy_n(&inMemory.registers[size_t{index} * access.elements], access.elements, &access.slots[1]);
        loads ? emitLoad(d, access, static_cast<int>(wordBytes)) : emitStore(d, access, static_cast<int>(wordBytes));
    }
    if (loads) {
        if (!std::equal(inMemory.positions.begin(), inMemory.positions.end(), fragment.positions.begin())) {
            rearrange(d, inMemory, fragment);
        } else {
            for (size_t index = 0; index < fragment.registers.size(); ++index) {
                fragment.registers[index] = inMemory.registers[index % inMemory.registers.size()];
            }
        }
        writeRegisters(d, fragment);
    }
}

/// Up to four 8×8 matrices of 16-bit elements, one below another and a register each.
Fragment squares(size_t count, bool transposed) {
    Fragment fragment{Type::B16, 16, warpSize, 8, std::vector<Slot>(count)};
    fragment.layOut([&](int lane, int element) {
        const int along = lane % 4 * 2 + element % 2;
        return transposed ? std::pair(element / 2 * 8 + along, lane / 4) : std::pair(element / 2 * 8 + lane / 4, along);
    });
    return fragment;
}

void takeSquareShape(Decoder& d) {
    if (!d.take("m8n8") || !d.take("b16")) {
        d.refuse();
    }
    gatherWarp(d);
}

} // namespace

void warpMatrix(Decoder& d) {
    enum class Act { Load, Store, Multiply };
    const auto act = d.require<Act>({"load", "store", "mma"});
    act == Act::Multiply ? multiply(d) : transferTile(d, act == Act::Load);
}

/// ldmatrix and stmatrix. Eight lanes give the addresses of each matrix's rows.
void moveRows(Decoder& d) {
    d.cost(Pipe::Memory);
    takeSquareShape(d);
    const bool loads = d.mnemonic() == "ldmatrix";
    Fragment held = squares(size_t{1} << d.takeOneOf({"x1", "x2", "x4"}).value_or(0), d.take("trans"));
    Fragment rows{Type::B16, 16, warpSize, 8, std::vector<Slot>(4)};
    rows.layOut([](int lane, int element) { return std::pair(lane, element); });
    if (loads) {
        std::ranges::generate(rows.registers, [&] { return d.temporary(); });
    } else {
        readRegisters(d, held, 1);
        rearrange(d, held, rows);
    }

    Operation access = d.addressed(loads ? 1 : 0, d.takeSpace());
    access.elements = 4;
    std::ranges::copy(rows.registers, &access.slots[1]);
    const Guard own = d.guard();
    d.setGuard({d.narrowedGuard(d.apply([](uint32_t a, uint32_t b) { return a < b; }, laneNumber(d),
                                        d.constant<uint32_t>(8 * held.registers.size())),
                                false)});
    loads ? emitLoad(d, access, 4) : emitStore(d, access, 4);
    d.setGuard(own);
    if (loads) {
        rearrange(d, rows, held);
        writeRegisters(d, held);
    }
}

void transpose(Decoder& d) {
    d.cost(Pipe::Sfu);
    takeSquareShape(d);
    Fragment from = squares(1, false);
    Fragment to = squares(1, d.take("trans"));
    readRegisters(d, from, 1);
    rearrange(d, from, to);
    writeRegisters(d, to);
}

} // namespace atlas::sim::matrix
