// cuBLAS's calls on vectors that are told their types, which may be 16-bit floats. BLAS does not have those.

#include "libraries/matrices.h"

#include <cmath>

using namespace atlas::libraries;

namespace {

class TypedVector {
public:
    TypedVector(BlasCall& call, const char* name, const void* start, Element element, int count, int step,
                BlasCall::Use use = BlasCall::Use::Read)
        : place_(call.bytes(name, start, bytesOf(element), 1, step == 0 ? std::clamp(count, 0, 1) : std::max(count, 0),
                            std::max(std::abs(step), 1), use)),
          element_(element), step_(step), first_(step < 0 ? (1 - count) * step_ : 0) {}

    double at(BlasCall::Memory memory, int index) const {
        return valueAt(place_(memory), element_, first_ + index * step_);
    }
    void set(BlasCall::Memory memory, int index, double value) const {
        setValueAt(place_(memory), element_, first_ + index * step_, value);
    }

private:
    BlasCall::Place<std::byte> place_;
    Element element_;
    int64_t step_;
    int64_t first_;
};

double typedDot(BlasCall::Memory memory, int n, const TypedVector& x, const TypedVector& y) {
    double sum = 0;
    for (int index = 0; index < n; ++index) {
        sum += x.at(memory, index) * y.at(memory, index);
    }
    return sum;
}

template <typename Compute>
Status reduceTo(Element element, BlasCall& call, int n, void* result, Compute compute) {
    const auto as = [&]<typename Bits>(Bits) {
        return call.reduce<float>(2.0 * n, static_cast<Bits*>(result), [=](BlasCall::Memory memory) {
            Bits bits = 0;
            setValueAt(reinterpret_cast<std::byte*>(&bits), element, 0, compute(memory));
            return bits;
        });
    };
    switch (bytesOf(element)) {
    case sizeof(uint16_t): // NOLINT(bugprone-branch-clone): the types differ.
        return as(uint16_t());
    case sizeof(uint32_t):
        return as(uint32_t());
    case sizeof(uint64_t):
        return as(uint64_t());
    default:
        return Status::NotSupported;
    }
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

Status cublasScalEx(const Handle* handle, int n, const void* alpha, Element ofAlpha, void* x, Element ofX, int step) {
    requireReal("cublasScalEx", {ofAlpha, ofX});
    BlasCall call(handle, "cublasScalEx");
    const int count = step > 0 ? n : 0;
    const Factor factor(call, "alpha", alpha, ofAlpha);
    const TypedVector values(call, "x", x, ofX, count, step, BlasCall::Use::Update);
    return call.submit<float>(count, [=](BlasCall::Memory memory) {
        for (int index = 0; index < count; ++index) {
            values.set(memory, index, factor(memory) * values.at(memory, index));
        }
    });
}

Status cublasAxpyEx(const Handle* handle, int n, const void* alpha, Element ofAlpha, const void* x, Element ofX,
                    int xStep, void* y, Element ofY, int yStep) {
    requireReal("cublasAxpyEx", {ofAlpha, ofX, ofY});
    BlasCall call(handle, "cublasAxpyEx");
    const Factor factor(call, "alpha", alpha, ofAlpha);
    const TypedVector from(call, "x", x, ofX, n, xStep);
    const TypedVector to(call, "y", y, ofY, n, yStep, BlasCall::Use::Update);
    return call.submit<float>(2.0 * n, [=](BlasCall::Memory memory) {
        for (int index = 0; index < n; ++index) {
            to.set(memory, index, factor(memory) * from.at(memory, index) + to.at(memory, index));
        }
    });
}

Status cublasDotEx(const Handle* handle, int n, const void* x, Element ofX, int xStep, const void* y, Element ofY,
                   int yStep, void* result, Element ofResult) {
    requireReal("cublasDotEx", {ofX, ofY, ofResult});
    BlasCall call(handle, "cublasDotEx");
    const TypedVector one(call, "x", x, ofX, n, xStep);
    const TypedVector other(call, "y", y, ofY, n, yStep);
    return reduceTo(ofResult, call, n, result,
                    [=](BlasCall::Memory memory) { return typedDot(memory, n, one, other); });
}

Status cublasNrm2Ex(const Handle* handle, int n, const void* x, Element ofX, int step, void* result, Element ofResult) {
    requireReal("cublasNrm2Ex", {ofX, ofResult});
    BlasCall call(handle, "cublasNrm2Ex");
    const int count = step > 0 ? n : 0;
    const TypedVector values(call, "x", x, ofX, count, step);
    return reduceTo(ofResult, call, count, result,
                    [=](BlasCall::Memory memory) { return std::sqrt(typedDot(memory, count, values, values)); });
}
}
// NOLINTEND(readability-identifier-naming)
