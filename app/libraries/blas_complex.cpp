// cuBLAS's calls on complex vectors and matrices.

#include "libraries/blas_routines.h"

using namespace atlas::libraries;

namespace {

using ComplexSingle = std::complex<float>;
using ComplexDouble = std::complex<double>;

template <auto Routine, typename T>
T complexDot(int n, const T* x, int xStep, const T* y, int yStep) {
    T sum;
    Routine(n, x, xStep, y, yStep, &sum);
    return sum;
}

template <typename T>
struct ComplexOperand {
    T* start;
    int leading;
    int operation = 0;
    int64_t stride = 0;

    BlasCall::Place<T> addTo(BlasCall& call, const char* name, int number, int rows, int columns, Use use) const {
        call.require(operation >= 0 && operation <= 2);
        if (operation != 0) {
            std::swap(rows, columns);
        }
        return call.matrix(name, start + number * stride, rows, columns, leading, use);
    }
};

template <auto Routine, typename T>
Status multiplyComplex(BlasCall call, int m, int n, int k, const T* alpha, ComplexOperand<const T> a,
                       ComplexOperand<const T> b, const T* beta, ComplexOperand<T> c, int count = 1) {
    const auto factor = call.scalar("alpha", alpha);
    const auto kept = call.scalar("beta", beta);
    std::vector<std::tuple<BlasCall::Place<const T>, BlasCall::Place<const T>, BlasCall::Place<T>>> members;
    for (int number = 0; number < count; ++number) {
        const auto left = a.addTo(call, "A", number, m, k, Use::Read);
        const auto right = b.addTo(call, "B", number, k, n, Use::Read);
        members.emplace_back(left, right, c.addTo(call, "C", number, m, n, kept.useOfScaled()));
    }
    return call.submit<T>(8.0 * m * n * k * count, [=](Memory memory) {
        for (const auto& [left, right, result] : members) {
            Routine(CblasColMajor, transpositionOf(a.operation), transpositionOf(b.operation), m, n, k,
                    asArgument(factor(memory)), left(memory), a.leading, right(memory), b.leading,
                    asArgument(kept(memory)), result(memory), c.leading);
        }
    });
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): the names and types are NVIDIA's.
extern "C" {

Status cublasCscal_v2(const Handle* handle, int n, const ComplexSingle* alpha, ComplexSingle* x, int step) {
    return scale<cblas_cscal>({handle, "cublasCscal"}, n, alpha, x, step);
}

Status cublasCsscal_v2(const Handle* handle, int n, const float* alpha, ComplexSingle* x, int step) {
    return scale<cblas_csscal>({handle, "cublasCsscal"}, n, alpha, x, step);
}

Status cublasCaxpy_v2(const Handle* handle, int n, const ComplexSingle* alpha, const ComplexSingle* x, int xStep,
                      ComplexSingle* y, int yStep) {
    return addScaled<cblas_caxpy>({handle, "cublasCaxpy"}, n, alpha, x, xStep, y, yStep);
}

Status cublasCcopy_v2(const Handle* handle, int n, const ComplexSingle* x, int xStep, ComplexSingle* y, int yStep) {
    return copyVector<cblas_ccopy>({handle, "cublasCcopy"}, n, x, xStep, y, yStep);
}

Status cublasCswap_v2(const Handle* handle, int n, ComplexSingle* x, int xStep, ComplexSingle* y, int yStep) {
    return swapVectors<cblas_cswap>({handle, "cublasCswap"}, n, x, xStep, y, yStep);
}

Status cublasCdotu_v2(const Handle* handle, int n, const ComplexSingle* x, int xStep, const ComplexSingle* y, int yStep,
                      ComplexSingle* result) {
    return dot<complexDot<cblas_cdotu_sub, ComplexSingle>>({handle, "cublasCdotu"}, n, x, xStep, y, yStep, result);
}

Status cublasCdotc_v2(const Handle* handle, int n, const ComplexSingle* x, int xStep, const ComplexSingle* y, int yStep,
                      ComplexSingle* result) {
    return dot<complexDot<cblas_cdotc_sub, ComplexSingle>>({handle, "cublasCdotc"}, n, x, xStep, y, yStep, result);
}

Status cublasScnrm2_v2(const Handle* handle, int n, const ComplexSingle* x, int step, float* result) {
    return norm<cblas_scnrm2>({handle, "cublasScnrm2"}, n, x, step, result);
}

Status cublasScasum_v2(const Handle* handle, int n, const ComplexSingle* x, int step, float* result) {
    return norm<cblas_scasum>({handle, "cublasScasum"}, n, x, step, result);
}

Status cublasIcamax_v2(const Handle* handle, int n, const ComplexSingle* x, int step, int* result) {
    return findExtreme<cblas_icamax>({handle, "cublasIcamax"}, n, x, step, result);
}

Status cublasIcamin_v2(const Handle* handle, int n, const ComplexSingle* x, int step, int* result) {
    return findExtreme<cblas_icamin>({handle, "cublasIcamin"}, n, x, step, result);
}

Status cublasCgemv_v2(const Handle* handle, int operation, int m, int n, const ComplexSingle* alpha,
                      const ComplexSingle* a, int leading, const ComplexSingle* x, int xStep, const ComplexSingle* beta,
                      ComplexSingle* y, int yStep) {
    return multiplyVector<cblas_cgemv>({handle, "cublasCgemv"}, operation, m, n, alpha, a, leading, x, xStep, beta, y,
                                       yStep);
}

Status cublasCgemm_v2(const Handle* handle, int ofA, int ofB, int m, int n, int k, const ComplexSingle* alpha,
                      const ComplexSingle* a, int lda, const ComplexSingle* b, int ldb, const ComplexSingle* beta,
                      ComplexSingle* c, int ldc) {
    return multiplyComplex<cblas_cgemm>({handle, "cublasCgemm"}, m, n, k, alpha, {a, lda, ofA}, {b, ldb, ofB}, beta,
                                        {c, ldc});
}

Status cublasCgemmStridedBatched(const Handle* handle, int ofA, int ofB, int m, int n, int k,
                                 const ComplexSingle* alpha, const ComplexSingle* a, int lda, int64_t strideA,
                                 const ComplexSingle* b, int ldb, int64_t strideB, const ComplexSingle* beta,
                                 ComplexSingle* c, int ldc, int64_t strideC, int count) {
    return multiplyComplex<cblas_cgemm>({handle, "cublasCgemmStridedBatched"}, m, n, k, alpha, {a, lda, ofA, strideA},
                                        {b, ldb, ofB, strideB}, beta, {c, ldc, 0, strideC}, count);
}

Status cublasZscal_v2(const Handle* handle, int n, const ComplexDouble* alpha, ComplexDouble* x, int step) {
    return scale<cblas_zscal>({handle, "cublasZscal"}, n, alpha, x, step);
}

Status cublasZdscal_v2(const Handle* handle, int n, const double* alpha, ComplexDouble* x, int step) {
    return scale<cblas_zdscal>({handle, "cublasZdscal"}, n, alpha, x, step);
}

Status cublasZaxpy_v2(const Handle* handle, int n, const ComplexDouble* alpha, const ComplexDouble* x, int xStep,
                      ComplexDouble* y, int yStep) {
    return addScaled<cblas_zaxpy>({handle, "cublasZaxpy"}, n, alpha, x, xStep, y, yStep);
}

Status cublasZcopy_v2(const Handle* handle, int n, const ComplexDouble* x, int xStep, ComplexDouble* y, int yStep) {
    return copyVector<cblas_zcopy>({handle, "cublasZcopy"}, n, x, xStep, y, yStep);
}

Status cublasZswap_v2(const Handle* handle, int n, ComplexDouble* x, int xStep, ComplexDouble* y, int yStep) {
    return swapVectors<cblas_zswap>({handle, "cublasZswap"}, n, x, xStep, y, yStep);
}

Status cublasZdotu_v2(const Handle* handle, int n, const ComplexDouble* x, int xStep, const ComplexDouble* y, int yStep,
                      ComplexDouble* result) {
    return dot<complexDot<cblas_zdotu_sub, ComplexDouble>>({handle, "cublasZdotu"}, n, x, xStep, y, yStep, result);
}

Status cublasZdotc_v2(const Handle* handle, int n, const ComplexDouble* x, int xStep, const ComplexDouble* y, int yStep,
                      ComplexDouble* result) {
    return dot<complexDot<cblas_zdotc_sub, ComplexDouble>>({handle, "cublasZdotc"}, n, x, xStep, y, yStep, result);
}

Status cublasDznrm2_v2(const Handle* handle, int n, const ComplexDouble* x, int step, double* result) {
    return norm<cblas_dznrm2>({handle, "cublasDznrm2"}, n, x, step, result);
}

Status cublasDzasum_v2(const Handle* handle, int n, const ComplexDouble* x, int step, double* result) {
    return norm<cblas_dzasum>({handle, "cublasDzasum"}, n, x, step, result);
}

Status cublasIzamax_v2(const Handle* handle, int n, const ComplexDouble* x, int step, int* result) {
    return findExtreme<cblas_izamax>({handle, "cublasIzamax"}, n, x, step, result);
}

Status cublasIzamin_v2(const Handle* handle, int n, const ComplexDouble* x, int step, int* result) {
    return findExtreme<cblas_izamin>({handle, "cublasIzamin"}, n, x, step, result);
}

Status cublasZgemv_v2(const Handle* handle, int operation, int m, int n, const ComplexDouble* alpha,
                      const ComplexDouble* a, int leading, const ComplexDouble* x, int xStep, const ComplexDouble* beta,
                      ComplexDouble* y, int yStep) {
    return multiplyVector<cblas_zgemv>({handle, "cublasZgemv"}, operation, m, n, alpha, a, leading, x, xStep, beta, y,
                                       yStep);
}

Status cublasZgemm_v2(const Handle* handle, int ofA, int ofB, int m, int n, int k, const ComplexDouble* alpha,
                      const ComplexDouble* a, int lda, const ComplexDouble* b, int ldb, const ComplexDouble* beta,
                      ComplexDouble* c, int ldc) {
    return multiplyComplex<cblas_zgemm>({handle, "cublasZgemm"}, m, n, k, alpha, {a, lda, ofA}, {b, ldb, ofB}, beta,
                                        {c, ldc});
}

Status cublasZgemmStridedBatched(const Handle* handle, int ofA, int ofB, int m, int n, int k,
                                 const ComplexDouble* alpha, const ComplexDouble* a, int lda, int64_t strideA,
                                 const ComplexDouble* b, int ldb, int64_t strideB, const ComplexDouble* beta,
                                 ComplexDouble* c, int ldc, int64_t strideC, int count) {
    return multiplyComplex<cblas_zgemm>({handle, "cublasZgemmStridedBatched"}, m, n, k, alpha, {a, lda, ofA, strideA},
                                        {b, ldb, ofB, strideB}, beta, {c, ldc, 0, strideC}, count);
}
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
