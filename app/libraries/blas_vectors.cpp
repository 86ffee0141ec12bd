// cuBLAS's calls on real vectors.

#include "libraries/blas_routines.h"

using namespace atlas::libraries;

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

Status cublasSscal_v2(const Handle* handle, int n, const float* alpha, float* x, int step) {
    return scale<cblas_sscal>({handle, "cublasSscal"}, n, alpha, x, step);
}

Status cublasDscal_v2(const Handle* handle, int n, const double* alpha, double* x, int step) {
    return scale<cblas_dscal>({handle, "cublasDscal"}, n, alpha, x, step);
}

Status cublasSaxpy_v2(const Handle* handle, int n, const float* alpha, const float* x, int xStep, float* y, int yStep) {
    return addScaled<cblas_saxpy>({handle, "cublasSaxpy"}, n, alpha, x, xStep, y, yStep);
}

Status cublasDaxpy_v2(const Handle* handle, int n, const double* alpha, const double* x, int xStep, double* y,
                      int yStep) {
    return addScaled<cblas_daxpy>({handle, "cublasDaxpy"}, n, alpha, x, xStep, y, yStep);
}

Status cublasScopy_v2(const Handle* handle, int n, const float* x, int xStep, float* y, int yStep) {
    return copyVector<cblas_scopy>({handle, "cublasScopy"}, n, x, xStep, y, yStep);
}

Status cublasDcopy_v2(const Handle* handle, int n, const double* x, int xStep, double* y, int yStep) {
    return copyVector<cblas_dcopy>({handle, "cublasDcopy"}, n, x, xStep, y, yStep);
}

Status cublasSswap_v2(const Handle* handle, int n, float* x, int xStep, float* y, int yStep) {
    return swapVectors<cblas_sswap>({handle, "cublasSswap"}, n, x, xStep, y, yStep);
}

Status cublasDswap_v2(const Handle* handle, int n, double* x, int xStep, double* y, int yStep) {
    return swapVectors<cblas_dswap>({handle, "cublasDswap"}, n, x, xStep, y, yStep);
}

Status cublasSrot_v2(const Handle* handle, int n, float* x, int xStep, float* y, int yStep, const float* c,
                     const float* s) {
    return rotate<cblas_srot>({handle, "cublasSrot"}, n, x, xStep, y, yStep, c, s);
}

Status cublasDrot_v2(const Handle* handle, int n, double* x, int xStep, double* y, int yStep, const double* c,
                     const double* s) {
    return rotate<cblas_drot>({handle, "cublasDrot"}, n, x, xStep, y, yStep, c, s);
}

Status cublasSdot_v2(const Handle* handle, int n, const float* x, int xStep, const float* y, int yStep, float* result) {
    return dot<cblas_sdot>({handle, "cublasSdot"}, n, x, xStep, y, yStep, result);
}

Status cublasDdot_v2(const Handle* handle, int n, const double* x, int xStep, const double* y, int yStep,
                     double* result) {
    return dot<cblas_ddot>({handle, "cublasDdot"}, n, x, xStep, y, yStep, result);
}

Status cublasSnrm2_v2(const Handle* handle, int n, const float* x, int step, float* result) {
    return norm<cblas_snrm2>({handle, "cublasSnrm2"}, n, x, step, result);
}

Status cublasDnrm2_v2(const Handle* handle, int n, const double* x, int step, double* result) {
    return norm<cblas_dnrm2>({handle, "cublasDnrm2"}, n, x, step, result);
}

Status cublasSasum_v2(const Handle* handle, int n, const float* x, int step, float* result) {
    return norm<cblas_sasum>({handle, "cublasSasum"}, n, x, step, result);
}

Status cublasDasum_v2(const Handle* handle, int n, const double* x, int step, double* result) {
    return norm<cblas_dasum>({handle, "cublasDasum"}, n, x, step, result);
}

Status cublasIsamax_v2(const Handle* handle, int n, const float* x, int step, int* result) {
    return findExtreme<cblas_isamax>({handle, "cublasIsamax"}, n, x, step, result);
}

Status cublasIdamax_v2(const Handle* handle, int n, const double* x, int step, int* result) {
    return findExtreme<cblas_idamax>({handle, "cublasIdamax"}, n, x, step, result);
}

Status cublasIsamin_v2(const Handle* handle, int n, const float* x, int step, int* result) {
    return findExtreme<cblas_isamin>({handle, "cublasIsamin"}, n, x, step, result);
}

Status cublasIdamin_v2(const Handle* handle, int n, const double* x, int step, int* result) {
    return findExtreme<cblas_idamin>({handle, "cublasIdamin"}, n, x, step, result);
}

Status cublasSgemv_v2(const Handle* handle, int transposes, int m, int n, const float* alpha, const float* a,
                      int leading, const float* x, int xStep, const float* beta, float* y, int yStep) {
    return multiplyVector<cblas_sgemv>({handle, "cublasSgemv"}, transposes, m, n, alpha, a, leading, x, xStep, beta, y,
                                       yStep);
}

Status cublasDgemv_v2(const Handle* handle, int transposes, int m, int n, const double* alpha, const double* a,
                      int leading, const double* x, int xStep, const double* beta, double* y, int yStep) {
    return multiplyVector<cblas_dgemv>({handle, "cublasDgemv"}, transposes, m, n, alpha, a, leading, x, xStep, beta, y,
                                       yStep);
}

Status cublasSger_v2(const Handle* handle, int m, int n, const float* alpha, const float* x, int xStep, const float* y,
                     int yStep, float* a, int leading) {
    return addOuterProduct<cblas_sger>({handle, "cublasSger"}, m, n, alpha, x, xStep, y, yStep, a, leading);
}

Status cublasDger_v2(const Handle* handle, int m, int n, const double* alpha, const double* x, int xStep,
                     const double* y, int yStep, double* a, int leading) {
    return addOuterProduct<cblas_dger>({handle, "cublasDger"}, m, n, alpha, x, xStep, y, yStep, a, leading);
}
}
// NOLINTEND(readability-identifier-naming)
