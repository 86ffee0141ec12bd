// wgmma. Each warp calculates its own 16 rows at once; the groups and their waits matter to the checks and the timing.
#include "sim/instructions/matrix.h"
#include "sim/instructions/shared_matrix.h"
#include "sim/instructions/table.h"

namespace atlas::sim::warpgroup_product {
namespace {

using Role = Fragment::Role;

constexpr int groupWarps = 4;
constexpr int warpRows = 16;

struct WarpgroupProduct {
    MatrixShape shape;
    Fragment sums;
    std::optional<Fragment> heldA;
    std::array<Slot, 2> descriptors{};
    std::array<bool, 2> areTransposed{};
    std::optional<SparseIndices> sparsity;
    Slot accumulates = 0;
    TensorProduct settings; ///< With no matrices.
    HostIsa isa = HostIsa::Portable;

    int terms() const { return sparsity ? shape.k / 2 : shape.k; }
};

uint32_t& commitsOf(Block& block, int warp) {
    return block.phases().countOf(Phase::Kind::Products, warp);
}

Phase groupOf(const Warp& warp, uint32_t number) {
    return {Phase::Kind::Products, warp.block().rank(), static_cast<uint32_t>(warp.index() / groupWarps), number};
}

void readFactor(const Issuer& first, const WarpgroupProduct& operands, size_t which, const SharedMatrix::Part& part,
                std::vector<uint32_t>* elements) {
    SharedMatrix matrix = SharedMatrix::ofWarpgroup(first.value<uint64_t>(operands.descriptors[which]));
    matrix.elementBits = operands.settings.a.format.bits;
    matrix.elementsInChunk = 8 * AsyncAccess::chunkBytes / matrix.elementBits;
    matrix.isTransposed = operands.areTransposed[which];
    if (elements) {
        elements->resize(static_cast<size_t>(part.lines) * part.depth);
    }
    const Phase group = groupOf(first.warp, commitsOf(first.block(), first.warp.index()));
    matrix.read(first, first.block(), part, group, elements ? elements->data() : nullptr);
}

void tellOfWork(const Issuer& first, const WarpgroupProduct& operands) {
    const MatrixShape own{warpRows, operands.shape.n, operands.terms()};
    const ElementFormat& format = operands.settings.a.format;
    // The four warps read B once between them.
    const int elements = (operands.heldA ? 0 : own.m * own.k) + operands.shape.k * own.n / groupWarps;
    const ProductWork work{.instruction = first.instruction,
                           .flops = isFloat(format.type) ? uint64_t{2} * own.m * own.n * own.k : 0,
                           .issues = issuesOfProduct(own, format.bits),
                           .sharedBytes = static_cast<uint32_t>(elements * format.bits / 8)};
    first.block().counters().multiplied(work);
    first.block().tell(&Observer::multiplied, first.warp, work);
}

void multiply(const Issuer& first, const WarpgroupProduct& operands) {
    Warp& warp = first.warp;
    const bool calculates = !skipsProducts(first.block());
    const int terms = operands.terms();
    const int columns = operands.shape.n;
    auto& product = threadsOwn<TensorProduct>();
    product = operands.settings;
    if (!operands.heldA) {
        const SharedMatrix::Part rows{warp.index() % groupWarps * warpRows, warpRows, terms, terms, 1};
        readFactor(first, operands, 0, rows, calculates ? &product.a.elements : nullptr);
    }
    readFactor(first, operands, 1, {0, columns, operands.shape.k, 1, columns},
               calculates ? &product.b.elements : nullptr);
    tellOfWork(first, operands);
    if (!calculates) {
        return;
    }

    if (operands.heldA) {
        operands.heldA->gather(warp, product.a.elements);
    }
    if (operands.sparsity) {
        operands.sparsity->gather(warp, product);
    }
    if (first.value<bool>(operands.accumulates)) {
        operands.sums.gather(warp, product.sums);
    } else {
        product.sums.assign(static_cast<size_t>(warpRows) * columns, 0);
    }
    product.accumulate(operands.isa);
    operands.sums.scatter(warp, product.sums);
}

/// The sums stay where they are, in the registers that the instruction names.
Fragment takeSums(Decoder& d, ElementFormat format, int columns) {
    Fragment sums{.format = format, .rows = warpRows, .columns = columns};
    for (const ptx::Operand& part : d.parts(0, warpRows * columns / warpSize / sums.perRegister())) {
        d.read<uint32_t>(part);
        const std::optional<Slot> slot = d.destination<uint32_t>(part);
        if (!slot) {
            d.refuse("its sums must be in 32-bit registers");
        }
        sums.registers.push_back(*slot);
    }
    sums.layOutAs(Role::Sum);
    return sums;
}

TensorProduct takeSettings(Decoder& d, MatrixShape shape) {
    TensorProduct settings{.rows = warpRows, .columns = shape.n, .depth = shape.k, .saturates = d.take("satfinite")};
    d.take("and");
    d.take("popc");
    const Strings types = d.takeAll();
    if (types.size() != 3) {
        d.refuse();
    }
    settings.sumType = formatNamed(d, types[0], Role::Sum).type;
    settings.a.format = formatNamed(d, types[1], Role::A);
    settings.b.format = formatNamed(d, types[2], Role::B);
    if (isFloat(settings.a.format.type) && settings.a.format.bits == 8) {
        settings.adder = TensorProduct::Adder::Short;
    }
    return settings;
}

void decodeProduct(Decoder& d) {
    constexpr int termBits = 256;
    const bool isSparse = d.take("sp");
    const MatrixShape shape = takeShape(d);
    gatherWarp(d);
    WarpgroupProduct operands{.shape = shape, .settings = takeSettings(d, shape), .isa = d.context().isa};
    TensorProduct& settings = operands.settings;
    size_t position = 3;
    if (isSparse) {
        operands.sparsity = SparseIndices::take(d, position);
        position += 2;
    }
    const int bits = settings.a.format.bits;
    if (shape.m != groupWarps * warpRows || shape.n == 0 || shape.n % 8 != 0 || operands.terms() * bits != termBits ||
        settings.b.format.bits != bits || bits > 32 || settings.sumType == Type::F64) {
        d.refuse("its shape and its types do not agree");
    }
    operands.sums = takeSums(d, {settings.sumType, 8 * bytesOf(settings.sumType)}, shape.n);
    if (d.operand(1).kind == ptx::Operand::Kind::List) {
        operands.heldA = fragmentOf(d, settings.a.format, Role::A, {warpRows, 8, operands.terms()}, 1);
        operands.heldA->layOutAs(Role::A);
        readRegisters(d, *operands.heldA, 1);
    } else {
        operands.descriptors[0] = d.read<uint64_t>(1);
    }
    operands.descriptors[1] = d.read<uint64_t>(2);
    operands.accumulates = d.read<bool>(position++);
    if (isFloat(settings.a.format.type)) {
        settings.a.isNegated = d.operand(position++).bits != 1;
        settings.b.isNegated = d.operand(position++).bits != 1;
    }
    for (size_t which = operands.heldA ? 1 : 0; which < 2 && bits == 16; ++which) {
        operands.areTransposed[which] = d.operand(position++).bits != 0;
    }
    d.cost(Pipe::Tensor);
    emitOnce(d, [operands](const Issuer& first) { multiply(first, operands); });
}

void commit(const Issuer& first) {
    const Phase group = groupOf(first.warp, commitsOf(first.block(), first.warp.index())++);
    first.block().tell(&Observer::arrived, first.warp, Arrival{first.instruction, first.lane, group});
    first.warp.noteChange();
}

/// How many of the warp's groups must have ended.
uint32_t awaitedGroups(const Issuer& first, uint32_t allowed) {
    const uint32_t committed = commitsOf(first.block(), first.warp.index());
    return committed - std::min(committed, allowed);
}

/// A group ends only once all four warps have started it.
void decodeWait(Decoder& d) {
    const auto allowed = static_cast<uint32_t>(d.operand(0).bits);
    emitGate(d, [allowed](const Issuer& first) {
        const int leader = first.warp.index() / groupWarps * groupWarps;
        bool haveStarted = true;
        for (int warp = leader; warp < leader + groupWarps; ++warp) {
            haveStarted = haveStarted && commitsOf(first.block(), warp) >= awaitedGroups(first, allowed);
        }
        first.warp.letThrough(haveStarted ? allLanes : 0);
    });
    emitOnce(d, [allowed](const Issuer& first) {
        if (const uint32_t groups = awaitedGroups(first, allowed); groups > 0) {
            const Passage passage{first.instruction, first.lanes, groupOf(first.warp, groups - 1)};
            first.block().tell(&Observer::passed, first.warp, passage);
        }
    });
}

} // namespace

void decode(Decoder& d) {
    enum class Act { Multiply, Fence, Commit, Wait };
    const auto act = d.require<Act>({"mma_async", "fence", "commit_group", "wait_group"});
    if (act == Act::Multiply) {
        decodeProduct(d);
        return;
    }
    d.cost(Pipe::Control);
    if (act == Act::Wait) {
        d.takeAll();
        decodeWait(d);
        return;
    }
    gatherWarp(d);
    if (act == Act::Commit) {
        emitOnce(d, commit);
    }
}

} // namespace atlas::sim::warpgroup_product
