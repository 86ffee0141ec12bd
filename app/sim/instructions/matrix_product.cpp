// mma.sync, dense, sparse or scaled by blocks; and wmma.mma.
#include "sim/instructions/issuer.h"
#include "sim/instructions/matrix.h"
#include "sim/instructions/table.h"
#include "sim/narrow_float.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace atlas::sim::matrix {
namespace {

using Role = Fragment::Role;

/// Where the scales of A's rows or B's columns are: in some bytes of a register, in some lanes of each four.
struct ScaleOperand {
    Slot scales = 0;
    Slot firstByte = 0;
    Slot firstLane = 0;
};

/// d = a × b + c
struct WarpProduct {
    Fragment d;
    Fragment a;
    Fragment b;
    Fragment c;
    int products = 1; ///< Independent ones, whose matrices lie one below another.
    bool saturates = false;
    bool usesXor = false;
    std::optional<SparseIndices> sparsity;
    int scaleBlocks = 0;
    bool scalesArePowers = true;
    std::array<ScaleOperand, 2> scales;
    TensorProduct::Adder adder = TensorProduct::Adder::Full;
    HostIsa isa = HostIsa::Portable;
};

/// FP64 tensor cores give what a chain of fused multiply-adds does.
void multiplyDoubles(Warp& warp, const WarpProduct& operands) {
    const auto gather = [&](const Fragment& fragment) {
        std::vector<double> matrix(static_cast<size_t>(fragment.rows) * fragment.columns);
        for (size_t at = 0; at < fragment.positions.size(); ++at) {
            matrix[fragment.positions[at]] = warp.values<double>(fragment.registers[at / warpSize])[at % warpSize];
        }
        return matrix;
    };
    const std::vector<double> a = gather(operands.a);
    const std::vector<double> b = gather(operands.b);
    const std::vector<double> c = gather(operands.c);
    const int depth = operands.a.columns;
    const int columns = operands.b.columns;
    for (size_t at = 0; at < operands.d.positions.size(); ++at) {
        const int place = operands.d.positions[at];
        double sum = c[place];
        for (int k = 0; k < depth; ++k) {
            sum = std::fma(a[place / columns * depth + k], b[k * columns + place % columns], sum);
        }
        warp.values<double>(operands.d.registers[at / warpSize])[at % warpSize] = sum;
    }
}

std::vector<float> scalesOf(Warp& warp, const WarpProduct& operands, const ScaleOperand& operand, int lines) {
    const uint32_t firstByte = *warp.values<uint32_t>(operand.firstByte);
    const uint32_t firstLane = *warp.values<uint32_t>(operand.firstLane) * (lines / 8);
    std::vector<float> scales;
    for (int line = 0; line < lines; ++line) {
        const uint32_t word = warp.values<uint32_t>(operand.scales)[line % 8 * 4 + (firstLane + line / 8) % 4];
        for (int block = 0; block < operands.scaleBlocks; ++block) {
            scales.push_back(scaleOf(word >> ((firstByte + block) % 4 * 8), operands.scalesArePowers));
        }
    }
    return scales;
}

/// The sums may start in one format and end in the other.
void convertSums(std::vector<uint32_t>& sums, Type from, Type to) {
    for (uint32_t& sum : from == to ? std::span<uint32_t>() : sums) {
        sum = to == Type::F32 ? std::bit_cast<uint32_t>(widenHalf(sum)) : nearest16Bits<10>(std::bit_cast<float>(sum));
    }
}

void multiplyInTensorCore(Warp& warp, const WarpProduct& operands) {
    auto& product = threadsOwn<TensorProduct>();
    product.rows = operands.a.rows;
    product.columns = operands.b.columns;
    product.depth = operands.b.rows;
    product.a.format = operands.a.format;
    product.b.format = operands.b.format;
    product.sumType = operands.c.format.type == operands.d.format.type ? operands.d.format.type : Type::F32;
    product.adder = operands.adder;
    product.saturates = operands.saturates;
    product.usesXor = operands.usesXor;
    operands.a.gather(warp, product.a.elements);
    operands.b.gather(warp, product.b.elements);
    operands.c.gather(warp, product.sums);

    product.partners.clear();
    if (operands.sparsity) {
        operands.sparsity->gather(warp, product);
    }
    for (int at = 0; operands.products > 1 && std::cmp_less(at, product.a.elements.size()); ++at) {
        const int own = at / operands.a.columns * operands.products / product.rows;
        product.partners.push_back(own * operands.a.columns + at % operands.a.columns);
    }
    product.a.scales.clear();
    product.b.scales.clear();
    if (operands.scaleBlocks > 0) {
        product.a.scales = scalesOf(warp, operands, operands.scales[0], product.rows);
        product.b.scales = scalesOf(warp, operands, operands.scales[1], product.columns);
    }
    convertSums(product.sums, operands.c.format.type, product.sumType);
    product.accumulate(operands.isa);
    convertSums(product.sums, product.sumType, operands.d.format.type);
    operands.d.scatter(warp, product.sums);
}

/// mma.m8n8k4 on f16 is four products, each in eight lanes: 0 to 3 with 16 to 19, and so on.
void layOutInQuads(Fragment& fragment, Role role, bool byColumn) {
    const int height = fragment.rows;
    fragment.rows *= 4;
    fragment.layOut([&](int lane, int element) {
        const int upper = lane / 16 * 4;
        const int above = lane / 4 % 4 * height;
        if (role == Role::Sum && fragment.format.type == Type::F32) {
            return std::pair(above + upper + (lane & 1) + (element & 2), (element & 5) + (lane & 2));
        }
        const bool holdsRow = role == Role::Sum || !byColumn;
        int row = element;
        int column = lane % 4;
        if (holdsRow) {
            std::swap(row, column);
        }
        if (role == Role::B) {
            return std::pair(above + row, column + upper);
        }
        return std::pair(above + row + upper, column);
    });
}

/// Where FP64 has tensor cores, they double its rate. A sparse product takes the time of the elements that are kept.
void costOfProduct(Decoder& d, MatrixShape shape, const WarpProduct& operands) {
    shape.m *= operands.products;
    shape.k = operands.a.columns;
    const int work = shape.m * shape.n * shape.k;
    const int flops = isFloat(operands.a.format.type) ? 2 * work / warpSize : 0;
    if (operands.a.format.bits == 64) {
        d.cost(Pipe::Fp64, work / warpSize / 2, flops);
    } else {
        d.cost(Pipe::Tensor, std::max(static_cast<int>(issuesOfProduct(shape, operands.a.format.bits)), 1), flops);
    }
}

enum class ProductKind { Plain, AnyNarrow, ScaledNarrow, ScaledFp4, ScaledNvFp4 };

void takeScales(Decoder& d, ProductKind kind, WarpProduct& operands) {
    const size_t usual = kind == ProductKind::ScaledNarrow ? 0 : 1;
    operands.scaleBlocks = 1 << d.takeOneOf({"scale_vec::1X", "scale_vec::2X", "scale_vec::4X"}).value_or(usual);
    operands.scalesArePowers = d.require<size_t>({"ue8m0", "ue4m3"}) == 0;
    size_t position = operands.sparsity ? 6 : 4;
    for (ScaleOperand& operand : operands.scales) {
        const auto selectors = d.parts(position + 1, 2);
        operand = {d.read<uint32_t>(position), d.read<uint32_t>(selectors[0]), d.read<uint32_t>(selectors[1])};
        position += 2;
    }
}

void takeFragments(Decoder& d, MatrixShape shape, ProductKind kind, WarpProduct& operands) {
    const std::array byColumn{false, d.takeOneOf({"row", "col"}) == 1, d.takeOneOf({"row", "col"}) == 1, false};
    Strings types = d.takeAll();
    if (types.size() == 2) { // With f16 inputs, wmma names only the sums.
        types.insert(types.begin() + 1, 2, "f16");
    }
    if (types.size() != 4) {
        d.refuse();
    }
    if (shape.m == 8 && shape.k == 4 && types[1] == "f16") {
        operands.products = 4;
    }

    const std::array fragments{&operands.d, &operands.a, &operands.b, &operands.c};
    constexpr std::array roles{Role::Sum, Role::A, Role::B, Role::Sum};
    for (size_t position = 0; position < fragments.size(); ++position) {
        const Role role = roles[position];
        ElementFormat format = formatNamed(d, types[position], role);
        if (kind >= ProductKind::ScaledFp4 && role != Role::Sum) {
            format = {Type::E2M1x2, 4};
        }
        const int depth = role == Role::A && operands.sparsity ? shape.k / 2 : shape.k;
        Fragment& fragment = *fragments[position];
        fragment = fragmentOf(d, format, role, {shape.m, shape.n, depth}, position);
        if (operands.products > 1) {
            layOutInQuads(fragment, role, byColumn[position]);
        } else {
            fragment.layOutAs(role);
        }
        const bool agrees = (format.bits == 64) == (operands.d.format.bits == 64) &&
                            isFloat(format.type) == isFloat(operands.d.format.type);
        if (std::ssize(fragment.positions) < fragment.rows * fragment.columns || !agrees || shape.n % 8 != 0) {
            d.refuse("its shape, its types and its registers do not agree");
        }
        if (position > 0) {
            readRegisters(d, fragment, position);
        }
    }
}

} // namespace

void multiply(Decoder& d) {
    const MatrixShape shape = takeShape(d);
    gatherWarp(d);
    WarpProduct operands{
        .saturates = d.take("satfinite"), .usesXor = d.takeOneOf({"and", "xor"}) == 1, .isa = d.context().isa};
    d.takeOneOf({"rn", "popc"});
    if (d.takeOneOf({"sp", "sp::ordered_metadata"})) {
        operands.sparsity = SparseIndices::take(d, 4);
    }
    const auto named = d.takeOneOf({"kind::f8f6f4", "kind::mxf8f6f4", "kind::mxf4", "kind::mxf4nvf4"});
    const ProductKind kind = named ? static_cast<ProductKind>(*named + 1) : ProductKind::Plain;
    if (d.take("block_scale")) {
        takeScales(d, kind, operands);
    }
    takeFragments(d, shape, kind, operands);
    if (kind == ProductKind::Plain && isFloat(operands.a.format.type) && operands.a.format.bits == 8) {
        operands.adder = TensorProduct::Adder::ViaHalves;
    }
    std::ranges::generate(operands.d.registers, [&] { return d.temporary(); });
    costOfProduct(d, shape, operands);
    emitOnce(d, [operands](const Issuer& first) {
        if (operands.a.format.bits == 64) {
            multiplyDoubles(first.warp, operands);
        } else if (!skipsProducts(first.block())) {
            multiplyInTensorCore(first.warp, operands);
        }
    });
    writeRegisters(d, operands.d);
}

} // namespace atlas::sim::matrix
