// cuBLAS's products and sums of matrices.

#include "libraries/matrices.h"

#include <bit>
#include <map>

using namespace atlas;
using namespace atlas::libraries;

namespace {

using Use = BlasCall::Use;
using Memory = BlasCall::Memory;
using Arithmetic = launch::LibraryCall::Arithmetic;

/// C = alpha A B + beta C, where A is m by k and B is k by n.
struct Product {
    int m;
    int n;
    int k;
    const void* alpha;
    const void* beta;
    Element scalars;
    Matrix a;
    Matrix b;
    Matrix c;
    int count = 1;
    bool listsPointers = false; ///< Each `start` is of an array of the matrices' addresses, on the GPU.
    bool allowsTensorCores = false;
};

std::vector<const void*> startsOf(const Matrix& matrix, const Product& product, BlasCall& call) {
    if (product.listsPointers) {
        return call.pointersAt(matrix.start, product.count);
    }
    std::vector<const void*> starts(std::max(product.count, 0));
    for (int number = 0; number < product.count; ++number) {
        starts[number] = matrix.startOf(number);
    }
    return starts;
}

Arithmetic arithmeticOf(const Product& product, const Handle* handle) {
    constexpr int tensorModes = 1; // Both that allow tensor cores have this bit.
    const bool isAllowed = product.allowsTensorCores || (handle && (handle->mathMode & tensorModes) != 0);
    return arithmeticFor(product.a.element, isAllowed);
}

/// cuBLAS loads bytes four at a time. These are the products that it refused on an H100.
template <typename Starts>
bool liesInWords(const Product& product, const Starts& ofA, const Starts& ofB) {
    const auto isAligned = [](const void* start) { return std::bit_cast<uintptr_t>(start) % 4 == 0; };
    int sizes = product.a.leading | product.b.leading;
    if (product.b.transposes != 0) {
        sizes |= product.m | (product.a.transposes != 0 ? product.n | product.k : 0);
    }
    return sizes % 4 == 0 && std::ranges::all_of(ofA, isAligned) && std::ranges::all_of(ofB, isAligned);
}

Status multiply(const Handle* handle, const char* name, Product product) {
    requireReal(name, {product.scalars, product.a.element, product.b.element, product.c.element});
    if (product.a.element != product.b.element || product.c.element == Element::Int8) {
        return Status::NotSupported;
    }
    BlasCall call(handle, name);
    call.require(product.count >= 0);
    product.a.setShape(product.m, product.k);
    product.b.setShape(product.k, product.n);
    product.c.setShape(product.m, product.n);
    const Factor alpha(call, "alpha", product.alpha, product.scalars);
    const Factor beta(call, "beta", product.beta, product.scalars);

    const std::array starts{startsOf(product.a, product, call), startsOf(product.b, product, call),
                            startsOf(product.c, product, call)};
    if (product.a.element == Element::Int8 && !liesInWords(product, starts[0], starts[1])) {
        return Status::NotSupported;
    }
    std::vector<size_t> firstOperands;
    for (int number = 0; number < product.count; ++number) {
        firstOperands.push_back(product.a.addTo(call, "A", starts[0][number], Use::Read).number);
        product.b.addTo(call, "B", starts[1][number], Use::Read);
        product.c.addTo(call, "C", starts[2][number], beta.value == 0 ? Use::Write : Use::Update);
    }

    call.allowReplay();
    const double flops = 2.0 * product.m * product.n * product.k * product.count;
    return call.submit(flops, arithmeticOf(product, handle), [=](Memory memory) {
        for (const size_t first : firstOperands) {
            multiplyOnHost(alpha(memory), {product.a, memory[first]}, {product.b, memory[first + 1]}, beta(memory),
                           {product.c, memory[first + 2]});
        }
    });
}

/// For the calls whose scalars and matrices are all of one type. `product` has the sizes and the scalars.
Status multiplyAlike(const Handle* handle, const char* name, Element element, Product product, const Matrix& a,
                     const Matrix& b, const Matrix& c, int count = 1, bool listsPointers = false) {
    product.scalars = element;
    product.a = a;
    product.b = b;
    product.c = c;
    for (Matrix* matrix : {&product.a, &product.b, &product.c}) {
        matrix->element = element;
    }
    product.count = count;
    product.listsPointers = listsPointers;
    return multiply(handle, name, product);
}

/// For the calls that take a cublasComputeType_t. Old programs give a cudaDataType there.
Status multiplyIn(int computation, const Handle* handle, const char* name, Product product) {
    static const std::map<int, Element> scalars{{64, Element::Half},   {65, Element::Half},   {68, Element::Single},
                                                {69, Element::Single}, {70, Element::Double}, {71, Element::Double},
                                                {72, Element::Int32},  {73, Element::Int32}};
    product.allowsTensorCores = isFastComputation(computation);
    if (scalars.contains(computation)) {
        product.scalars = scalars.at(computation);
    } else if (!product.allowsTensorCores) {
        product.scalars = static_cast<Element>(computation);
    }
    return multiply(handle, name, product);
}

/// C = alpha A + beta B, which BLAS does not have. An operand whose factor is 0 is not read.
Status addMatrices(BlasCall call, int m, int n, const void* alpha, Matrix a, const void* beta, Matrix b, Matrix c) {
    const Factor ofA(call, "alpha", alpha, c.element);
    const Factor ofB(call, "beta", beta, c.element);
    const auto add = [&](const char* letter, Matrix& matrix, bool isUsed, Use use) {
        matrix.setShape(isUsed ? m : 0, isUsed ? n : 0);
        return call.bytes(letter, matrix.start, bytesOf(c.element), matrix.rows, matrix.columns,
                          isUsed ? matrix.leading : 1, use);
    };
    const auto first = add("A", a, a.start && (ofA.onGpu || ofA.value != 0), Use::Read);
    const auto second = add("B", b, b.start && (ofB.onGpu || ofB.value != 0), Use::Read);
    const auto sum = add("C", c, true, Use::Write);
    const Arithmetic arithmetic = c.element == Element::Double ? Arithmetic::Double : Arithmetic::Single;
    return call.submit(3.0 * m * n, arithmetic, [=](Memory memory) {
        for (int column = 0; column < n; ++column) {
            for (int row = 0; row < m; ++row) {
                const auto term = [&](double factor, const std::byte* values, const Matrix& matrix) {
                    return values && factor != 0 ? factor * valueAt(values, c.element, matrix.indexOf(row, column)) : 0;
                };
                setValueAt(sum(memory), c.element, c.indexOf(row, column),
                           term(ofA(memory), first(memory), a) + term(ofB(memory), second(memory), b));
            }
        }
    });
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): the names and types are NVIDIA's.
extern "C" {

Status cublasSgemm_v2(const Handle* handle, int transposesA, int transposesB, int m, int n, int k, const float* alpha,
                      const float* a, int lda, const float* b, int ldb, const float* beta, float* c, int ldc) {
    return multiplyAlike(handle, "cublasSgemm", Element::Single, {m, n, k, alpha, beta}, {a, {}, lda, transposesA},
                         {b, {}, ldb, transposesB}, {c, {}, ldc});
}

Status cublasSgemmStridedBatched(const Handle* handle, int transposesA, int transposesB, int m, int n, int k,
                                 const float* alpha, const float* a, int lda, int64_t strideA, const float* b, int ldb,
                                 int64_t strideB, const float* beta, float* c, int ldc, int64_t strideC, int count) {
    return multiplyAlike(handle, "cublasSgemmStridedBatched", Element::Single, {m, n, k, alpha, beta},
                         {a, {}, lda, transposesA, strideA}, {b, {}, ldb, transposesB, strideB},
                         {c, {}, ldc, 0, strideC}, count);
}

Status cublasSgemmBatched(const Handle* handle, int transposesA, int transposesB, int m, int n, int k,
                          const float* alpha, const void* a, int lda, const void* b, int ldb, const float* beta,
                          void* c, int ldc, int count) {
    return multiplyAlike(handle, "cublasSgemmBatched", Element::Single, {m, n, k, alpha, beta},
                         {a, {}, lda, transposesA}, {b, {}, ldb, transposesB}, {c, {}, ldc}, count, true);
}

Status cublasDgemm_v2(const Handle* handle, int transposesA, int transposesB, int m, int n, int k, const double* alpha,
                      const double* a, int lda, const double* b, int ldb, const double* beta, double* c, int ldc) {
    return multiplyAlike(handle, "cublasDgemm", Element::Double, {m, n, k, alpha, beta}, {a, {}, lda, transposesA},
                         {b, {}, ldb, transposesB}, {c, {}, ldc});
}

Status cublasDgemmStridedBatched(const Handle* handle, int transposesA, int transposesB, int m, int n, int k,
                                 const double* alpha, const double* a, int lda, int64_t strideA, const double* b,
                                 int ldb, int64_t strideB, const double* beta, double* c, int ldc, int64_t strideC,
                                 int count) {
    return multiplyAlike(handle, "cublasDgemmStridedBatched", Element::Double, {m, n, k, alpha, beta},
                         {a, {}, lda, transposesA, strideA}, {b, {}, ldb, transposesB, strideB},
                         {c, {}, ldc, 0, strideC}, count);
}

Status cublasDgemmBatched(const Handle* handle, int transposesA, int transposesB, int m, int n, int k,
                          const double* alpha, const void* a, int lda, const void* b, int ldb, const double* beta,
                          void* c, int ldc, int count) {
    return multiplyAlike(handle, "cublasDgemmBatched", Element::Double, {m, n, k, alpha, beta},
                         {a, {}, lda, transposesA}, {b, {}, ldb, transposesB}, {c, {}, ldc}, count, true);
}

Status cublasHgemm(const Handle* handle, int transposesA, int transposesB, int m, int n, int k, const uint16_t* alpha,
                   const uint16_t* a, int lda, const uint16_t* b, int ldb, const uint16_t* beta, uint16_t* c, int ldc) {
    return multiplyAlike(handle, "cublasHgemm", Element::Half, {m, n, k, alpha, beta}, {a, {}, lda, transposesA},
                         {b, {}, ldb, transposesB}, {c, {}, ldc});
}

Status cublasHgemmStridedBatched(const Handle* handle, int transposesA, int transposesB, int m, int n, int k,
                                 const uint16_t* alpha, const uint16_t* a, int lda, int64_t strideA, const uint16_t* b,
                                 int ldb, int64_t strideB, const uint16_t* beta, uint16_t* c, int ldc, int64_t strideC,
                                 int count) {
    return multiplyAlike(handle, "cublasHgemmStridedBatched", Element::Half, {m, n, k, alpha, beta},
                         {a, {}, lda, transposesA, strideA}, {b, {}, ldb, transposesB, strideB},
                         {c, {}, ldc, 0, strideC}, count);
}

Status cublasHgemmBatched(const Handle* handle, int transposesA, int transposesB, int m, int n, int k,
                          const uint16_t* alpha, const void* a, int lda, const void* b, int ldb, const uint16_t* beta,
                          void* c, int ldc, int count) {
    return multiplyAlike(handle, "cublasHgemmBatched", Element::Half, {m, n, k, alpha, beta}, {a, {}, lda, transposesA},
                         {b, {}, ldb, transposesB}, {c, {}, ldc}, count, true);
}

Status cublasSgemmEx(const Handle* handle, int transposesA, int transposesB, int m, int n, int k, const float* alpha,
                     const void* a, Element typeA, int lda, const void* b, Element typeB, int ldb, const float* beta,
                     void* c, Element typeC, int ldc) {
    return multiply(handle, "cublasSgemmEx",
                    {m,
                     n,
                     k,
                     alpha,
                     beta,
                     Element::Single,
                     {a, typeA, lda, transposesA},
                     {b, typeB, ldb, transposesB},
                     {c, typeC, ldc}});
}

Status cublasGemmEx(const Handle* handle, int transposesA, int transposesB, int m, int n, int k, const void* alpha,
                    const void* a, Element typeA, int lda, const void* b, Element typeB, int ldb, const void* beta,
                    void* c, Element typeC, int ldc, int computation) {
    return multiplyIn(computation, handle, "cublasGemmEx",
                      {m,
                       n,
                       k,
                       alpha,
                       beta,
                       Element::Single,
                       {a, typeA, lda, transposesA},
                       {b, typeB, ldb, transposesB},
                       {c, typeC, ldc}});
}

Status cublasGemmStridedBatchedEx(const Handle* handle, int transposesA, int transposesB, int m, int n, int k,
                                  const void* alpha, const void* a, Element typeA, int lda, int64_t strideA,
                                  const void* b, Element typeB, int ldb, int64_t strideB, const void* beta, void* c,
                                  Element typeC, int ldc, int64_t strideC, int count, int computation) {
    return multiplyIn(computation, handle, "cublasGemmStridedBatchedEx",
                      {m,
                       n,
                       k,
                       alpha,
                       beta,
                       Element::Single,
                       {a, typeA, lda, transposesA, strideA},
                       {b, typeB, ldb, transposesB, strideB},
                       {c, typeC, ldc, 0, strideC},
                       count});
}

Status cublasGemmBatchedEx(const Handle* handle, int transposesA, int transposesB, int m, int n, int k,
                           const void* alpha, const void* a, Element typeA, int lda, const void* b, Element typeB,
                           int ldb, const void* beta, void* c, Element typeC, int ldc, int count, int computation) {
    return multiplyIn(computation, handle, "cublasGemmBatchedEx",
                      {m,
                       n,
                       k,
                       alpha,
                       beta,
                       Element::Single,
                       {a, typeA, lda, transposesA},
                       {b, typeB, ldb, transposesB},
                       {c, typeC, ldc},
                       count,
                       true});
}

Status cublasSgeam(const Handle* handle, int transposesA, int transposesB, int m, int n, const float* alpha,
                   const float* a, int lda, const float* beta, const float* b, int ldb, float* c, int ldc) {
    return addMatrices({handle, "cublasSgeam"}, m, n, alpha, {a, Element::Single, lda, transposesA}, beta,
                       {b, Element::Single, ldb, transposesB}, {c, Element::Single, ldc});
}

Status cublasDgeam(const Handle* handle, int transposesA, int transposesB, int m, int n, const double* alpha,
                   const double* a, int lda, const double* beta, const double* b, int ldb, double* c, int ldc) {
    return addMatrices({handle, "cublasDgeam"}, m, n, alpha, {a, Element::Double, lda, transposesA}, beta,
                       {b, Element::Double, ldb, transposesB}, {c, Element::Double, ldc});
}
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
