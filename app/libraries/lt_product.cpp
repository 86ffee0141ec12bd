// cuBLASLt's product: D = epilogue(alpha A B + beta C).

#include "libraries/lt_descriptors.h"
#include "libraries/matrices.h"

#include <cmath>
#include <numbers>

using namespace atlas;
using namespace atlas::libraries;

namespace {

using Use = BlasCall::Use;
using Memory = BlasCall::Memory;
using Bytes = BlasCall::Place<std::byte>;

constexpr const char* matmulName = "cublasLtMatmul";

// GELU, by the approximation with tanh that cuBLASLt documents.
constexpr double geluCubic = 0.044715;
constexpr double geluScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;

double geluTanh(double x) {
    return std::tanh(geluScale * (x + geluCubic * x * x * x));
}

double gelu(double x) {
    return x * (1 + geluTanh(x)) / 2;
}

double geluSlope(double x) {
    const double t = geluTanh(x);
    return (1 + t + x * (1 - t * t) * geluScale * (1 + 3 * geluCubic * x * x)) / 2;
}

/// What is stored by rows is the transpose of what is stored by columns.
Matrix matrixOf(const void* start, const LtLayout& layout, int transposes) {
    if (layout.order > 1) {
        gpuAtlasLacks("cublasLtMatmul with a tiled order");
    }
    const bool isByRows = layout.order == 1;
    return {.start = start,
            .element = layout.element,
            .leading = static_cast<int>(layout.leading),
            .transposes = isByRows == (transposes != 0) ? 0 : 1,
            .stride = layout.batchStride,
            .rows = static_cast<int>(isByRows ? layout.columns : layout.rows),
            .columns = static_cast<int>(isByRows ? layout.rows : layout.columns)};
}

class FusedProduct {
public:
    FusedProduct(BlasCall& call, const LtOperation& operation, const void* alpha, const void* beta, const Matrix& a,
                 const Matrix& b, const Matrix& c, const Matrix& d)
        : operation_(operation), alpha_(call, "alpha", alpha, operation.scalars),
          beta_(call, "beta", beta, operation.scalars), a_(a), b_(b), c_(c), d_(d), m_(d.usedRows()),
          n_(d.usedColumns()), k_(a.usedColumns()), bias_(biasLayout()), auxiliary_(auxiliaryLayout()) {
        call.require(a.usedRows() == m_ && b.usedRows() == k_ && b.usedColumns() == n_);
        call.require(c.usedRows() == m_ && c.usedColumns() == n_);
        call.require((bias_.rows == 0 || bias_.start) && (auxiliary_.rows == 0 || auxiliary_.start));
        if (bias_.rows == 0 && operation.bias) {
            call.refuse(Status::InvalidValue, "it has a bias pointer, but its epilogue has no use for one.");
        } else if (operation.has(LtOperation::Relu | LtOperation::Gelu) && auxiliary_.rows == 0 &&
                   operation.auxiliary) {
            call.refuse(Status::NotSupported, "it has an auxiliary pointer, but its epilogue is not an AUX one.");
        }
        call.identifyBy(operation.epilogue);
        const auto addScale = [&](const float* scale, Use use = Use::Read) {
            return call.vector("a scale", scale, scale ? 1 : 0, 1, use);
        };
        scales_ = {addScale(operation.scaleOfA), addScale(operation.scaleOfB), addScale(operation.scaleOfC),
                   addScale(operation.scaleOfD)};
        largest_ = call.vector("amax", operation.largestOfD, operation.largestOfD ? 1 : 0, 1, Use::Write);
        if (!c.start || (!beta_.onGpu && beta_.value == 0)) {
            c_.setShape(0, 0);
        }
    }

    /// Lists the operands of one of the batch.
    void addMember(BlasCall& call, int number) {
        using enum LtOperation::Epilogue;
        const auto add = [&](const char* name, const Matrix& matrix, bool isRead) {
            return matrix.addTo(call, name, matrix.startOf(number), isRead ? Use::Read : Use::Write);
        };
        // Where beta is on the GPU it may be 0, and C then need not have been set.
        members_.push_back({add("A", a_, true), add("B", b_, true), add("C", c_, !beta_.onGpu), add("D", d_, false),
                            add("the bias", bias_, operation_.has(Bias)),
                            add("the auxiliary matrix", auxiliary_, operation_.has(ReluGradient | GeluGradient))});
    }

    double flops() const { return 2.0 * m_ * n_ * k_ * static_cast<double>(members_.size()); }

    void operator()(Memory memory) const {
        double largest = 0;
        for (const Member& member : members_) {
            largest = std::max(largest, compute(member, memory));
        }
        if (operation_.largestOfD) {
            *largest_(memory) = static_cast<float>(largest);
        }
    }

private:
    struct Member {
        Bytes a;
        Bytes b;
        Bytes c;
        Bytes d;
        Bytes bias;
        Bytes auxiliary;
    };

    /// With no rows where there is none, as for the next.
    Matrix biasLayout() const {
        using enum LtOperation::Epilogue;
        Element element = operation_.biasElement;
        if (element == LtOperation::unsetType && bytesOf(a_.element) > 1) {
            element = d_.element;
        } else if (element == LtOperation::unsetType && a_.element == Element::Int8) {
            element = operation_.scalars;
        } else if (element == LtOperation::unsetType) {
            element = c_.element == Element::Half ? Element::Half : Element::BrainFloat;
        }
        int length = operation_.has(Bias | BiasGradient | SumsOfA) ? m_ : 0;
        if (operation_.has(SumsOfB)) {
            length = n_;
        }
        return {operation_.bias, element, std::max(length, 1), 0, operation_.biasStride, length, 1};
    }

    /// ReLU's has a bit for each element, and is taken as bytes.
    Matrix auxiliaryLayout() const {
        using enum LtOperation::Epilogue;
        if (!operation_.has(Auxiliary)) {
            return {nullptr, d_.element, 1};
        }
        const auto leading = static_cast<int>(operation_.auxiliaryLeading);
        if (operation_.has(Relu | ReluGradient)) {
            return {operation_.auxiliary,           Element::Int8, leading / 8, 0,
                    operation_.auxiliaryStride / 8, (m_ + 7) / 8,  n_};
        }
        const bool hasOwnType = operation_.auxiliaryElement != LtOperation::unsetType;
        return {operation_.auxiliary,
                hasOwnType ? operation_.auxiliaryElement : d_.element,
                leading,
                0,
                operation_.auxiliaryStride,
                m_,
                n_};
    }

    double activated(double x, const HostMatrix& auxiliary, int row, int column) const {
        using enum LtOperation::Epilogue;
        const auto bit = static_cast<std::byte>(1 << (row % 8));
        const auto flags = [&]() -> std::byte& { return auxiliary.values[auxiliary_.indexOf(row / 8, column)]; };
        if (operation_.has(ReluGradient)) {
            return (flags() & bit) == bit ? x : 0;
        }
        if (operation_.has(GeluGradient)) {
            return x * geluSlope(auxiliary.at(row, column));
        }
        if (operation_.has(Relu)) {
            if (operation_.has(Auxiliary)) {
                flags() = x >= 0 ? flags() | bit : flags() & ~bit;
            }
            return std::max(x, 0.0);
        }
        if (operation_.has(Auxiliary)) {
            auxiliary.set(row, column, x);
        }
        return operation_.has(Gelu) ? gelu(x) : x;
    }

    /// Gives the largest magnitude in D, before its scale.
    double compute(const Member& member, Memory memory) const {
        using enum LtOperation::Epilogue;
        const auto scale = [&](size_t which) { return scales_[which](memory) ? *scales_[which](memory) : 1.0; };
        const HostMatrix a{a_, member.a(memory)};
        const HostMatrix b{b_, member.b(memory)};
        const HostMatrix c{c_, member.c(memory)};
        const HostMatrix d{d_, member.d(memory)};
        const HostMatrix bias{bias_, member.bias(memory)};
        const HostMatrix auxiliary{auxiliary_, member.auxiliary(memory)};

        const bool isWide = a_.element == Element::Double || a_.element == Element::Int8;
        const Matrix packed{
            .element = isWide ? Element::Double : Element::Single, .leading = m_, .rows = m_, .columns = n_};
        std::vector<std::byte> room(bytesOf(packed.element) * m_ * n_);
        const HostMatrix product{packed, room.data()};
        multiplyOnHost(alpha_(memory) * scale(0) * scale(1), a, b, 0, product);

        const double beta = c_.rows == 0 ? 0 : beta_(memory) * scale(2);
        const double scaleOfD = bytesOf(d_.element) == 1 ? scale(3) : 1;
        std::vector<double> sums(bias_.rows);
        double largest = 0;
        for (int column = 0; column < n_; ++column) {
            for (int row = 0; row < m_; ++row) {
                double x = product.at(row, column);
                x += beta == 0 ? 0 : beta * c.at(row, column);
                x += operation_.has(Bias) ? bias.at(row, 0) : 0;
                x = activated(x, auxiliary, row, column);
                if (operation_.has(BiasGradient)) {
                    sums[row] += x;
                }
                largest = std::max(largest, std::abs(x));
                d.set(row, column, x * scaleOfD);
            }
        }
        for (int at = 0; at < bias_.rows && !operation_.has(Bias); ++at) {
            for (int step = 0; step < k_ && operation_.has(SumsOfA | SumsOfB); ++step) {
                sums[at] += operation_.has(SumsOfA) ? a.at(at, step) : b.at(step, at);
            }
            bias.set(at, 0, sums[at]);
        }
        return largest;
    }

    LtOperation operation_;
    Factor alpha_;
    Factor beta_;
    Matrix a_;
    Matrix b_;
    Matrix c_;
    Matrix d_;
    int m_;
    int n_;
    int k_;
    Matrix bias_;
    Matrix auxiliary_;
    std::array<BlasCall::Place<const float>, 4> scales_; ///< Of A to D.
    BlasCall::Place<float> largest_;
    std::vector<Member> members_;
};

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is NVIDIA's.
extern "C" Status cublasLtMatmul(const Handle* handle, const LtOperation* operation, const void* alpha, const void* a,
                                 const LtLayout* ofA, const void* b, const LtLayout* ofB, const void* beta,
                                 const void* c, const LtLayout* ofC, const void* d, const LtLayout* ofD, const void*,
                                 void*, size_t, void* stream) {
    if (!handle) {
        return Status::NotInitialised;
    }
    if (!operation || !ofA || !ofB || !ofD || (c && !ofC)) {
        return Status::InvalidValue;
    }
    const LtLayout& layoutOfC = ofC ? *ofC : *ofD;
    requireReal(matmulName, {operation->scalars, ofA->element, ofB->element, layoutOfC.element, ofD->element});
    if (operation->pointerMode > 1) {
        gpuAtlasLacks("cublasLtMatmul with vectors of scalars");
    }
    const Handle settings{.stream = stream, .scalarsAreOnGpu = operation->pointerMode};
    BlasCall call(&settings, matmulName);
    FusedProduct product(call, *operation, alpha, beta, matrixOf(a, *ofA, operation->transposesA),
                         matrixOf(b, *ofB, operation->transposesB), matrixOf(c, layoutOfC, operation->transposesC),
                         matrixOf(d, *ofD, 0));
    for (int number = 0; number < ofD->batchCount; ++number) {
        product.addMember(call, number);
    }
    call.allowReplay();
    return call.submit(product.flops(), arithmeticFor(ofA->element, isFastComputation(operation->computation)),
                       product);
}
