#include "libraries/matrices.h"

#include <cblas.h>

#include <atomic>
#include <thread>

namespace atlas::libraries {
namespace {

/// A matrix as T: where it lies if it is one already, and otherwise a copy.
template <typename T>
class Converted {
public:
    explicit Converted(const HostMatrix& matrix) : memory_(matrix.values), matrix_(matrix.layout) {
        if (matrix_.element == (std::is_same_v<T, float> ? Element::Single : Element::Double)) {
            return;
        }
        copy_.resize(static_cast<size_t>(matrix_.rows) * matrix_.columns);
        forEachElement(
            [&](size_t own, size_t stored) { copy_[own] = static_cast<T>(valueAt(memory_, matrix_.element, stored)); });
    }

    T* data() { return copy_.empty() ? reinterpret_cast<T*>(memory_) : copy_.data(); }
    int leading() const { return copy_.empty() ? matrix_.leading : matrix_.rows; }
    CBLAS_TRANSPOSE operation() const { return matrix_.transposes == 0 ? CblasNoTrans : CblasTrans; }
    void store() const {
        forEachElement([&](size_t own, size_t stored) { setValueAt(memory_, matrix_.element, stored, copy_[own]); });
    }

private:
    template <typename Visit>
    void forEachElement(Visit visit) const {
        for (size_t column = 0, own = 0; own < copy_.size(); ++column) {
            for (int row = 0; row < matrix_.rows; ++row) {
                visit(own++, column * matrix_.leading + row);
            }
        }
    }

    std::byte* memory_;
    const Matrix& matrix_;
    std::vector<T> copy_;
};

/// Host threads share out panels of C's columns. Those are the same for any number of threads, and so are the sums.
template <typename T, auto Routine>
void multiplyAs(T alpha, const HostMatrix& left, const HostMatrix& right, T beta, const HostMatrix& result) {
    constexpr int panelColumns = 256;
    Converted<T> a(left);
    Converted<T> b(right);
    Converted<T> c(result);
    const int m = result.layout.rows;
    const int n = result.layout.columns;
    const int k = left.layout.usedColumns();
    const size_t columnStepOfB = right.layout.transposes == 0 ? b.leading() : 1;
    std::atomic<int> next = 0;
    const auto takePanels = [&] {
        for (int first = next.fetch_add(panelColumns); first < n; first = next.fetch_add(panelColumns)) {
            Routine(CblasColMajor, a.operation(), b.operation(), m, std::min(panelColumns, n - first), k, alpha,
                    a.data(), a.leading(), b.data() + first * columnStepOfB, b.leading(), beta,
                    c.data() + static_cast<size_t>(first) * c.leading(), c.leading());
        }
    };
    {
        constexpr int mostThreads = 32; // The BLAS library has buffers for a limited number.
        std::vector<std::jthread> helpers(std::clamp(n / panelColumns, 1, std::min(gpuAtlasJobs(), mostThreads)) - 1);
        std::ranges::generate(helpers, [&] { return std::jthread(takePanels); });
        takePanels();
    }
    c.store();
}

} // namespace

void multiplyOnHost(double alpha, const HostMatrix& a, const HostMatrix& b, double beta, const HostMatrix& c) {
    // A double holds any sum of products of 8-bit integers exactly.
    if (a.layout.element == Element::Double || a.layout.element == Element::Int8) {
        multiplyAs<double, cblas_dgemm>(alpha, a, b, beta, c);
    } else {
        multiplyAs<float, cblas_sgemm>(static_cast<float>(alpha), a, b, static_cast<float>(beta), c);
    }
}

launch::LibraryCall::Arithmetic arithmeticFor(Element inputs, bool allowsTensorCores) {
    using Arithmetic = launch::LibraryCall::Arithmetic;
    if (inputs == Element::Double) {
        return Arithmetic::Double;
    }
    if (inputs != Element::Single) {
        return Arithmetic::Tensor;
    }
    return allowsTensorCores ? Arithmetic::TensorOfSingles : Arithmetic::Single;
}

} // namespace atlas::libraries
