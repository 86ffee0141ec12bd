// cuBLAS's batches of LU factorizations, and the solutions and inverses that come of them. LAPACK computes them.

#include "libraries/blas_call.h"

#include <numeric>

// NOLINTBEGIN(readability-identifier-naming): the names are LAPACK's.
extern "C" {
void sgetrf_(const int* m, const int* n, float* a, const int* lda, int* pivots, int* info);
void dgetrf_(const int* m, const int* n, double* a, const int* lda, int* pivots, int* info);
void sgetrs_(const char* transposes, const int* n, const int* count, const float* a, const int* lda, const int* pivots,
             float* b, const int* ldb, int* info);
void dgetrs_(const char* transposes, const int* n, const int* count, const double* a, const int* lda, const int* pivots,
             double* b, const int* ldb, int* info);
}
// NOLINTEND(readability-identifier-naming)

using namespace atlas::libraries;

namespace {

/// Matrices of one shape, whose addresses are listed on the GPU.
template <typename T>
struct Batch {
    std::vector<BlasCall::Place<T>> members;
    int leading;

    Batch(BlasCall& call, const char* name, const T* const* list, int count, int rows, int columns, int leadingRows,
          BlasCall::Use use)
        : leading(leadingRows) {
        for (const void* start : call.pointersAt(static_cast<const void*>(list), count)) {
            members.push_back({call.bytes(name, start, sizeof(T), rows, columns, leading, use).number});
        }
    }
};

/// LAPACK's answer: the first zero on U's diagonal, counted from 1, or else 0.
template <typename T>
int firstZeroPivot(int n, const T* a, size_t leading) {
    for (int step = 0; step < n; ++step) {
        if (a[step * (leading + 1)] == 0) {
            return step + 1;
        }
    }
    return 0;
}

/// LAPACK always pivots.
template <typename T>
void factorWithoutPivots(int n, T* a, size_t leading) {
    for (int step = 0; step < n && a[step * (leading + 1)] != 0; ++step) {
        T* const factors = a + step * leading;
        for (int row = step + 1; row < n; ++row) {
            factors[row] /= factors[step];
            for (int column = step + 1; column < n; ++column) {
                a[column * leading + row] -= factors[row] * a[column * leading + step];
            }
        }
    }
}

template <auto Routine, typename T>
Status factorEach(BlasCall call, int n, T* const* list, int leading, int* pivots, int* infos, int count) {
    const Batch<T> a(call, "A", list, count, n, n, leading, BlasCall::Use::Update);
    const auto swaps = call.vector("the pivots", pivots, pivots ? n * count : 0, 1, BlasCall::Use::Write);
    const auto answers = call.vector("info", infos, count, 1, BlasCall::Use::Write);
    return call.submit<T>(2.0 / 3 * n * n * n * count, [=](BlasCall::Memory memory) {
        for (size_t number = 0; number < a.members.size(); ++number) {
            T* const matrix = a.members[number](memory);
            if (pivots) {
                Routine(&n, &n, matrix, &leading, swaps(memory) + number * n, answers(memory) + number);
            } else {
                factorWithoutPivots(n, matrix, leading);
                answers(memory)[number] = firstZeroPivot(n, matrix, leading);
            }
        }
    });
}

/// Solves with each of a batch of factors, in place of B. With `infos`, B is first made the identity.
template <auto Routine, typename T>
Status solveEach(BlasCall call, int transposes, int n, int columns, const T* const* factors, int lda, const int* pivots,
                 T* const* sides, int ldb, int* infos, int count) {
    const Batch<T> a(call, "A", factors, count, n, n, lda, BlasCall::Use::Read);
    const Batch<T> b(call, "B", sides, count, n, columns, ldb, infos ? BlasCall::Use::Write : BlasCall::Use::Update);
    const auto swaps = call.vector("the pivots", pivots, pivots ? n * count : 0, 1);
    const auto answers = call.vector("info", infos, infos ? count : 0, 1, BlasCall::Use::Write);
    return call.submit<T>(2.0 * n * n * columns * count, [=](BlasCall::Memory memory) {
        std::vector<int> rows(n);
        for (size_t number = 0; number < a.members.size(); ++number) {
            std::iota(rows.begin(), rows.end(), 1);
            for (int row = 0; pivots && row < n; ++row) { // LAPACK would follow a wrong one out of the matrix.
                rows[row] = std::clamp(swaps(memory)[number * n + row], 1, n);
            }
            const T* const matrix = a.members[number](memory);
            T* const solution = b.members[number](memory);
            for (int column = 0; infos && column < n; ++column) {
                T* const first = solution + static_cast<size_t>(column) * ldb;
                std::fill_n(first, n, 0);
                first[column] = 1;
            }
            int info = 0;
            Routine(transposes == 0 ? "N" : "T", &n, &columns, matrix, &lda, rows.data(), solution, &ldb, &info);
            if (infos) {
                answers(memory)[number] = firstZeroPivot(n, matrix, lda);
            }
        }
    });
}

Status withInfo(int* info, Status status) {
    if (info) {
        *info = status == Status::Success ? 0 : -1;
    }
    return status;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

Status cublasSgetrfBatched(const Handle* handle, int n, float* const* a, int lda, int* pivots, int* infos, int count) {
    return factorEach<sgetrf_>({handle, "cublasSgetrfBatched"}, n, a, lda, pivots, infos, count);
}

Status cublasSgetrsBatched(const Handle* handle, int transposes, int n, int columns, const float* const* a, int lda,
                           const int* pivots, float* const* b, int ldb, int* info, int count) {
    return withInfo(info, solveEach<sgetrs_>({handle, "cublasSgetrsBatched"}, transposes, n, columns, a, lda, pivots, b,
                                             ldb, nullptr, count));
}

Status cublasSgetriBatched(const Handle* handle, int n, const float* const* a, int lda, const int* pivots,
                           float* const* c, int ldc, int* infos, int count) {
    return infos ? solveEach<sgetrs_>({handle, "cublasSgetriBatched"}, 0, n, n, a, lda, pivots, c, ldc, infos, count)
                 : Status::InvalidValue;
}

Status cublasDgetrfBatched(const Handle* handle, int n, double* const* a, int lda, int* pivots, int* infos, int count) {
    return factorEach<dgetrf_>({handle, "cublasDgetrfBatched"}, n, a, lda, pivots, infos, count);
}

Status cublasDgetrsBatched(const Handle* handle, int transposes, int n, int columns, const double* const* a, int lda,
                           const int* pivots, double* const* b, int ldb, int* info, int count) {
    return withInfo(info, solveEach<dgetrs_>({handle, "cublasDgetrsBatched"}, transposes, n, columns, a, lda, pivots, b,
                                             ldb, nullptr, count));
}

Status cublasDgetriBatched(const Handle* handle, int n, const double* const* a, int lda, const int* pivots,
                           double* const* c, int ldc, int* infos, int count) {
    return infos ? solveEach<dgetrs_>({handle, "cublasDgetriBatched"}, 0, n, n, a, lda, pivots, c, ldc, infos, count)
                 : Status::InvalidValue;
}
}
// NOLINTEND(readability-identifier-naming)
