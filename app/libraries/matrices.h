#pragma once

#include "libraries/elements.h"

namespace atlas::libraries {

/// A matrix that is stored by columns, or a batch of them.
struct Matrix {
    const void* start;
    Element element;
    int leading;
    int transposes = 0;
    int64_t stride = 0; ///< From one of a batch to the next.
    int rows = 0;       ///< As it is stored.
    int columns = 0;

    void setShape(int usedRows, int usedColumns) {
        rows = transposes == 0 ? usedRows : usedColumns;
        columns = transposes == 0 ? usedColumns : usedRows;
    }
    int usedRows() const { return transposes == 0 ? rows : columns; }
    int usedColumns() const { return transposes == 0 ? columns : rows; }
    /// The start of that one of the batch.
    const void* startOf(int number) const {
        return static_cast<const std::byte*>(start) + number * stride * static_cast<int64_t>(bytesOf(element));
    }
    /// Makes the one that starts there an operand of the call.
    BlasCall::Place<std::byte> addTo(BlasCall& call, const char* name, const void* at, BlasCall::Use use) const {
        call.identifyBy(element, transposes);
        return call.bytes(name, at, bytesOf(element), rows, columns, leading, use);
    }
    size_t indexOf(size_t row, size_t column) const {
        return transposes == 0 ? column * leading + row : row * leading + column;
    }
};

/// One of those, where the host can reach it.
struct HostMatrix {
    const Matrix& layout;
    std::byte* values;

    double at(size_t row, size_t column) const { return valueAt(values, layout.element, layout.indexOf(row, column)); }
    void set(size_t row, size_t column, double value) const {
        setValueAt(values, layout.element, layout.indexOf(row, column), value);
    }
};

/// C = alpha A B + beta C, for real types. C must not be transposed. Sums are in `float`, or in `double` where A has
/// doubles or integers.
void multiplyOnHost(double alpha, const HostMatrix& a, const HostMatrix& b, double beta, const HostMatrix& c);

launch::LibraryCall::Arithmetic arithmeticFor(Element inputs, bool allowsTensorCores);

/// Of a cublasComputeType_t: whether it lets `float` be rounded for the tensor cores.
inline bool isFastComputation(int computation) {
    constexpr int firstFastSingle = 74;
    return computation >= firstFastSingle;
}

} // namespace atlas::libraries
