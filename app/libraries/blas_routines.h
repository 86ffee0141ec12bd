#pragma once

#include "libraries/blas_call.h"

#include <cblas.h>

// cuBLAS's calls on vectors, and on a matrix with vectors, for real and complex types alike.
namespace atlas::libraries {

using Use = BlasCall::Use;
using Memory = BlasCall::Memory;

/// The BLAS library takes a real scalar by value, and a complex one by its address.
template <typename T>
auto asArgument(const T& scalar) {
    if constexpr (std::is_floating_point_v<T>) {
        return scalar;
    } else {
        return &scalar;
    }
}

/// Of a cublasOperation_t.
inline CBLAS_TRANSPOSE transpositionOf(int operation) {
    return static_cast<CBLAS_TRANSPOSE>(CblasNoTrans + operation);
}

// `Routine` is the BLAS library's own.

template <auto Routine, typename Scalar, typename T>
Status scale(BlasCall call, int n, const Scalar* alpha, T* x, int step) {
    const auto factor = call.scalar("alpha", alpha);
    const auto values = call.vector("x", x, step > 0 ? n : 0, step, Use::Update);
    return call.submit<T>(n, [=](Memory memory) { Routine(n, asArgument(factor(memory)), values(memory), step); });
}

template <auto Routine, typename T>
Status addScaled(BlasCall call, int n, const T* alpha, const T* x, int xStep, T* y, int yStep) {
    const auto factor = call.scalar("alpha", alpha);
    const auto from = call.vector("x", x, n, xStep);
    const auto to = call.vector("y", y, n, yStep, Use::Update);
    return call.submit<T>(2.0 * n, [=](Memory memory) {
        Routine(n, asArgument(factor(memory)), from(memory), xStep, to(memory), yStep);
    });
}

template <auto Routine, typename T>
Status copyVector(BlasCall call, int n, const T* x, int xStep, T* y, int yStep) {
    const auto from = call.vector("x", x, n, xStep);
    const auto to = call.vector("y", y, n, yStep, Use::Write);
    return call.submit<T>(0, [=](Memory memory) { Routine(n, from(memory), xStep, to(memory), yStep); });
}

template <auto Routine, typename T>
Status swapVectors(BlasCall call, int n, T* x, int xStep, T* y, int yStep) {
    const auto one = call.vector("x", x, n, xStep, Use::Update);
    const auto other = call.vector("y", y, n, yStep, Use::Update);
    return call.submit<T>(0, [=](Memory memory) { Routine(n, one(memory), xStep, other(memory), yStep); });
}

template <auto Routine, typename T>
Status rotate(BlasCall call, int n, T* x, int xStep, T* y, int yStep, const T* c, const T* s) {
    const auto one = call.vector("x", x, n, xStep, Use::Update);
    const auto other = call.vector("y", y, n, yStep, Use::Update);
    const auto cosine = call.scalar("c", c);
    const auto sine = call.scalar("s", s);
    return call.submit<T>(6.0 * n, [=](Memory memory) {
        Routine(n, one(memory), xStep, other(memory), yStep, cosine(memory), sine(memory));
    });
}

template <auto Routine, typename T>
Status dot(BlasCall call, int n, const T* x, int xStep, const T* y, int yStep, T* result) {
    const auto one = call.vector("x", x, n, xStep);
    const auto other = call.vector("y", y, n, yStep);
    return call.reduce<T>(2.0 * n, result,
                          [=](Memory memory) { return Routine(n, one(memory), xStep, other(memory), yStep); });
}

template <auto Routine, typename T, typename Real>
Status norm(BlasCall call, int n, const T* x, int step, Real* result) {
    const auto values = call.vector("x", x, step > 0 ? n : 0, step);
    return call.reduce<T>(2.0 * n, result,
                          [=](Memory memory) { return step > 0 ? Routine(n, values(memory), step) : 0; });
}

/// cuBLAS counts from 1, and gives 0 for an empty vector.
template <auto Routine, typename T>
Status findExtreme(BlasCall call, int n, const T* x, int step, int* result) {
    const auto values = call.vector("x", x, step > 0 ? n : 0, step);
    return call.reduce<T>(n, result, [=](Memory memory) {
        return n > 0 && step > 0 ? static_cast<int>(Routine(n, values(memory), step)) + 1 : 0;
    });
}

template <auto Routine, typename T>
Status multiplyVector(BlasCall call, int transposes, int m, int n, const T* alpha, const T* a, int leading, const T* x,
                      int xStep, const T* beta, T* y, int yStep) {
    call.require(xStep != 0 && yStep != 0 && transposes >= 0 && transposes <= 2);
    const auto factor = call.scalar("alpha", alpha);
    const auto kept = call.scalar("beta", beta);
    const auto matrix = call.matrix("A", a, m, n, leading);
    const auto from = call.vector("x", x, transposes == 0 ? n : m, xStep);
    const int length = transposes == 0 ? m : n;
    const auto to = call.vector("y", y, length, yStep, kept.useOfScaled());
    return call.submit<T>(2.0 * m * n, [=](Memory memory) {
        Routine(CblasColMajor, transpositionOf(transposes), m, n, asArgument(factor(memory)), matrix(memory), leading,
                from(memory), xStep, asArgument(kept(memory)), to(memory), yStep);
    });
}

template <auto Routine, typename T>
Status addOuterProduct(BlasCall call, int m, int n, const T* alpha, const T* x, int xStep, const T* y, int yStep, T* a,
                       int leading) {
    call.require(xStep != 0 && yStep != 0);
    const auto factor = call.scalar("alpha", alpha);
    const auto column = call.vector("x", x, m, xStep);
    const auto row = call.vector("y", y, n, yStep);
    const auto matrix = call.matrix("A", a, m, n, leading, Use::Update);
    return call.submit<T>(2.0 * m * n, [=](Memory memory) {
        Routine(CblasColMajor, m, n, asArgument(factor(memory)), column(memory), xStep, row(memory), yStep,
                matrix(memory), leading);
    });
}

} // namespace atlas::libraries
