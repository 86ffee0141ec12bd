// cuSPARSE's products of a sparse matrix, in CSR or COO, with a dense vector or matrix.

#include "libraries/matrices.h"
#include "sim/finding.h"

using namespace atlas;
using namespace atlas::libraries;

namespace {

enum class SparseStatus : int { Success = 0, NotInitialised = 1, InvalidValue = 3, ExecutionFailed = 6 };

/// As cusparseIndexType_t numbers them.
enum class IndexType : int { Narrow = 2, Wide = 3 };

struct SparseIndices {
    const void* start;
    IndexType type;

    size_t bytes() const { return type == IndexType::Wide ? sizeof(int64_t) : sizeof(int32_t); }
    int64_t at(const std::byte* indices, int64_t place) const {
        return type == IndexType::Wide ? reinterpret_cast<const int64_t*>(indices)[place]
                                       : reinterpret_cast<const int32_t*>(indices)[place];
    }
};

struct SparseMatrix {
    bool isCompressed; ///< CSR, whose `ofRows` are where each row starts.
    int64_t rows;
    int64_t columns;
    int64_t entries;
    SparseIndices ofRows;
    SparseIndices ofColumns;
    const void* values;
    int base;
    Element element;

    /// Calls `visit(entry, row, column)`. Throws a Finding at an index that is out of range.
    template <typename Visit>
    void forEachEntry(const std::byte* rowIndices, const std::byte* columnIndices, Visit visit) const {
        const auto within = [](int64_t index, int64_t count) {
            if (index < 0 || index >= count) {
                throw sim::Finding(sim::FindingKind::OutOfBounds, {},
                                   "the sparse matrix has an index of " + std::to_string(index) +
                                       " where the last is " + std::to_string(count - 1) +
                                       ". Is its index base right?");
            }
            return index;
        };
        const auto visitIn = [&](int64_t entry, int64_t row) {
            visit(entry, row, within(ofColumns.at(columnIndices, entry) - base, columns));
        };
        for (int64_t entry = 0; !isCompressed && entry < entries; ++entry) {
            visitIn(entry, within(ofRows.at(rowIndices, entry) - base, rows));
        }
        for (int64_t row = 0; isCompressed && row < rows; ++row) {
            for (int64_t entry = ofRows.at(rowIndices, row); entry < ofRows.at(rowIndices, row + 1); ++entry) {
                visitIn(within(entry - base, entries), row);
            }
        }
    }
};

template <typename Descriptor>
SparseStatus describe(Descriptor** handle, const Descriptor& value) {
    if (!handle) {
        return SparseStatus::InvalidValue;
    }
    *handle = new Descriptor(value);
    return SparseStatus::Success;
}

template <typename Descriptor>
SparseStatus discard(const Descriptor* descriptor) {
    delete descriptor;
    return SparseStatus::Success;
}

template <typename Descriptor, typename T>
SparseStatus change(Descriptor* descriptor, T Descriptor::* field, T value) {
    if (!descriptor) {
        return SparseStatus::NotInitialised;
    }
    descriptor->*field = value;
    return SparseStatus::Success;
}

/// A program may take no workspace for a failure.
SparseStatus smallWorkspace(size_t* bytes) {
    if (!bytes) {
        return SparseStatus::InvalidValue;
    }
    *bytes = sizeof(double);
    return SparseStatus::Success;
}

/// C = alpha A B + beta C
SparseStatus multiplySparse(const Handle* handle, const char* name, bool transposesA, bool transposesB,
                            const void* alpha, const SparseMatrix* sparse, const Matrix* dense, const void* beta,
                            const Matrix* result, Element scalars) {
    if (!handle || !sparse || !dense || !result) {
        return handle ? SparseStatus::InvalidValue : SparseStatus::NotInitialised;
    }
    const SparseMatrix a = *sparse;
    Matrix b = *dense;
    b.transposes ^= transposesB ? 1 : 0;
    const Matrix c = *result;
    requireReal(name, {scalars, a.element, b.element, c.element});
    BlasCall call(handle, name);
    const int m = c.usedRows();
    const int n = c.usedColumns();
    call.require(m == (transposesA ? a.columns : a.rows) && b.usedRows() == (transposesA ? a.rows : a.columns) &&
                 b.usedColumns() == n);
    const Factor factor(call, "alpha", alpha, scalars);
    const Factor kept(call, "beta", beta, scalars);
    const auto addList = [&](const char* part, const void* start, size_t bytes, int64_t count) {
        return call.bytes(part, start, bytes, 1, static_cast<int>(count), 1, BlasCall::Use::Read);
    };
    const auto rows = addList("A's rows", a.ofRows.start, a.ofRows.bytes(), a.isCompressed ? a.rows + 1 : a.entries);
    const auto columns = addList("A's columns", a.ofColumns.start, a.ofColumns.bytes(), a.entries);
    const auto values = addList("A's values", a.values, bytesOf(a.element), a.entries);
    const auto ofB = b.addTo(call, "B", b.start, BlasCall::Use::Read);
    const auto ofC = c.addTo(call, "C", c.start, kept.value == 0 ? BlasCall::Use::Write : BlasCall::Use::Update);

    const double flops = 2.0 * static_cast<double>(a.entries) * n;
    const Status status = call.submit(flops, arithmeticFor(scalars, false), [=](BlasCall::Memory memory) {
        const HostMatrix right{b, ofB(memory)};
        const HostMatrix sum{c, ofC(memory)};
        for (int column = 0; column < n; ++column) {
            std::vector<double> products(m);
            a.forEachEntry(rows(memory), columns(memory), [&](int64_t entry, int64_t row, int64_t inner) {
                if (transposesA) {
                    std::swap(row, inner);
                }
                products[row] += valueAt(values(memory), a.element, entry) * right.at(inner, column);
            });
            for (int row = 0; row < m; ++row) {
                const double old = kept(memory) == 0 ? 0 : kept(memory) * sum.at(row, column);
                sum.set(row, column, factor(memory) * products[row] + old);
            }
        }
    });
    if (status == Status::Success) {
        return SparseStatus::Success;
    }
    return status == Status::InvalidValue ? SparseStatus::InvalidValue : SparseStatus::ExecutionFailed;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

SparseStatus cusparseCreate(Handle** handle) {
    return describe(handle, {});
}

SparseStatus cusparseDestroy(const Handle* handle) {
    return discard(handle);
}

SparseStatus cusparseSetStream(Handle* handle, void* stream) {
    return change(handle, &Handle::stream, stream);
}

SparseStatus cusparseSetPointerMode(Handle* handle, int mode) {
    return change(handle, &Handle::scalarsAreOnGpu, mode);
}

const char* cusparseGetErrorString(SparseStatus status) {
    if (status == SparseStatus::Success) {
        return "success";
    }
    return status == SparseStatus::ExecutionFailed ? "the work could not be done" : "an argument is wrong";
}

SparseStatus cusparseCreateCsr(SparseMatrix** matrix, int64_t rows, int64_t columns, int64_t entries,
                               const void* starts, const void* ofColumns, const void* values, IndexType startType,
                               IndexType columnType, int base, Element element) {
    return describe(
        matrix, {true, rows, columns, entries, {starts, startType}, {ofColumns, columnType}, values, base, element});
}

SparseStatus cusparseCreateCoo(SparseMatrix** matrix, int64_t rows, int64_t columns, int64_t entries,
                               const void* ofRows, const void* ofColumns, const void* values, IndexType type, int base,
                               Element element) {
    return describe(matrix, {false, rows, columns, entries, {ofRows, type}, {ofColumns, type}, values, base, element});
}

SparseStatus cusparseDestroySpMat(const SparseMatrix* matrix) {
    return discard(matrix);
}

SparseStatus cusparseCreateDnMat(Matrix** matrix, int64_t rows, int64_t columns, int64_t leading, const void* values,
                                 Element element, int order) {
    constexpr int byRows = 2;
    Matrix made{values, element, static_cast<int>(leading), order == byRows ? 1 : 0};
    made.setShape(static_cast<int>(rows), static_cast<int>(columns));
    return describe(matrix, made);
}

SparseStatus cusparseCreateDnVec(Matrix** vector, int64_t size, const void* values, Element element) {
    return cusparseCreateDnMat(vector, size, 1, std::max<int64_t>(size, 1), values, element, 1);
}

SparseStatus cusparseDnVecSetValues(Matrix* vector, const void* values) {
    return change(vector, &Matrix::start, values);
}

SparseStatus cusparseDestroyDnMat(const Matrix* matrix) {
    return discard(matrix);
}

SparseStatus cusparseDestroyDnVec(const Matrix* vector) {
    return discard(vector);
}

SparseStatus cusparseSpMV_bufferSize(const Handle*, int, const void*, const SparseMatrix*, const Matrix*, const void*,
                                     const Matrix*, Element, int, size_t* bytes) {
    return smallWorkspace(bytes);
}

SparseStatus cusparseSpMM_bufferSize(const Handle*, int, int, const void*, const SparseMatrix*, const Matrix*,
                                     const void*, const Matrix*, Element, int, size_t* bytes) {
    return smallWorkspace(bytes);
}

SparseStatus cusparseSpMV_preprocess(const Handle* handle) {
    return handle ? SparseStatus::Success : SparseStatus::NotInitialised;
}

SparseStatus cusparseSpMM_preprocess(const Handle* handle) {
    return cusparseSpMV_preprocess(handle);
}

SparseStatus cusparseSpMV(const Handle* handle, int transposes, const void* alpha, const SparseMatrix* a,
                          const Matrix* x, const void* beta, const Matrix* y, Element scalars) {
    return multiplySparse(handle, "cusparseSpMV", transposes != 0, false, alpha, a, x, beta, y, scalars);
}

SparseStatus cusparseSpMM(const Handle* handle, int transposesA, int transposesB, const void* alpha,
                          const SparseMatrix* a, const Matrix* b, const void* beta, const Matrix* c, Element scalars) {
    return multiplySparse(handle, "cusparseSpMM", transposesA != 0, transposesB != 0, alpha, a, b, beta, c, scalars);
}
}
// NOLINTEND(readability-identifier-naming)
