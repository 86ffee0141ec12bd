// cuBLASLt, and cuBLAS's complex and typed calls, against plain loops.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include <cmath>
#include <complex>
#include <cstdio>

constexpr int m = 128, n = 48, k = 32;
int failures = 0;
cublasLtHandle_t light;

/// Quarters from -1 to 1, which every type holds exactly.
float valueAt(int i) {
    return (i * 7 % 9 - 4) / 4.0f;
}

template <typename T>
T* filled(int count, int first = 0) {
    T* values;
    cudaMallocManaged(&values, count * sizeof(T));
    for (int i = 0; i < count; ++i) {
        values[i] = T(valueAt(first + i + i / 5));
    }
    return values;
}

template <typename Got, typename Wanted>
void expectEach(const char* what, int count, Got got, Wanted wanted, double tolerance = 0.01) {
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int i = 0; i < count; ++i) {
        wrong += !(std::abs(got(i) - wanted(i)) <= tolerance * (1 + std::abs(wanted(i))));
    }
    if (wrong > 0) {
        printf("%s: %d are wrong\n", what, wrong);
        ++failures;
    }
}

double gelu(double x) {
    return x / 2 * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x)));
}

/// D = 2 A B + beta C, with A stored by rows.
template <typename In, typename Out>
struct Fused {
    cublasLtMatmulDesc_t operation;
    cublasLtMatrixLayout_t ofA, ofB, ofD;
    In* a = filled<In>(2 * m * k);
    In* b = filled<In>(2 * k * n, 3);
    Out* c = filled<Out>(2 * m * n, 5);
    Out* d = filled<Out>(2 * m * n);
    Out* bias = filled<Out>(m, 2);
    Out* auxiliary = filled<Out>(m * n, 1);
    float beta = 0;

    Fused(cudaDataType in, cudaDataType out, bool transposesA = true) {
        cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
        set(CUBLASLT_MATMUL_DESC_TRANSA, transposesA ? CUBLAS_OP_T : CUBLAS_OP_N);
        cublasLtMatrixLayoutCreate(&ofA, in, transposesA ? k : m, transposesA ? m : k, transposesA ? k : m);
        cublasLtMatrixLayoutCreate(&ofB, in, k, n, k);
        cublasLtMatrixLayoutCreate(&ofD, out, m, n, m);
    }

    template <typename T>
    void set(cublasLtMatmulDescAttributes_t attribute, T value) {
        cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof value);
    }

    template <typename T>
    static void set(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t attribute, T value) {
        cublasLtMatrixLayoutSetAttribute(layout, attribute, &value, sizeof value);
    }

    void run(cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT) {
        constexpr size_t room = 32 << 20;
        static void* workspace;
        if (!workspace) {
            cudaMalloc(&workspace, room);
        }
        set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        const bool hasBias = epilogue & (CUBLASLT_EPILOGUE_BIAS | CUBLASLT_EPILOGUE_BGRADA);
        const bool hasAuxiliary = epilogue & (CUBLASLT_EPILOGUE_GELU_AUX - CUBLASLT_EPILOGUE_GELU);
        set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, hasBias ? bias : nullptr);
        set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, hasAuxiliary ? auxiliary : nullptr);
        set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{hasAuxiliary ? m : 0});
        cublasLtMatmulPreference_t preference;
        cublasLtMatmulPreferenceCreate(&preference);
        cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &room, sizeof room);
        cublasLtMatmulHeuristicResult_t best;
        int found = 0;
        cublasLtMatmulAlgoGetHeuristic(light, operation, ofA, ofB, ofD, ofD, preference, 1, &best, &found);
        const float alpha = 2;
        if (found != 1 || cublasLtMatmul(light, operation, &alpha, a, ofA, b, ofB, &beta, c, ofD, d, ofD, &best.algo,
                                         workspace, room, nullptr) != CUBLAS_STATUS_SUCCESS) {
            printf("epilogue %d is refused\n", epilogue);
            ++failures;
        }
        cudaDeviceSynchronize();
    }

    double product(int i) const {
        const int member = i / (m * n), row = i % m, column = i / m % n;
        double sum = 0;
        for (int step = 0; step < k; ++step) {
            sum += float(a[(member * m + row) * k + step]) * float(b[(member * n + column) * k + step]);
        }
        return 2 * sum + beta * float(c[i]);
    }
    double biased(int i) const { return product(i) + float(bias[i % m]); }

    template <typename Wanted>
    void expect(const char* what, const Out* values, int count, Wanted wanted, double tolerance = 0.01) {
        expectEach(what, count, [=](int i) { return double(float(values[i])); }, wanted, tolerance);
    }
};

template <typename T>
void checkEpilogues(cudaDataType type) {
    Fused<T, T> f(type, type);
    f.beta = -1;
    f.run(CUBLASLT_EPILOGUE_RELU_BIAS);
    f.expect("ReLU", f.d, m * n, [&](int i) { return std::fmax(f.biased(i), 0); });
    f.beta = 0;
    f.run(CUBLASLT_EPILOGUE_GELU_AUX_BIAS);
    f.expect("GELU", f.d, m * n, [&](int i) { return gelu(f.biased(i)); });
    f.expect("GELU's input", f.auxiliary, m * n, [&](int i) { return f.biased(i); });
    f.run(CUBLASLT_EPILOGUE_DGELU);
    f.expect("GELU's gradient", f.d, m * n, [&](int i) {
        const double x = float(f.auxiliary[i]);
        return f.product(i) * (gelu(x + 1e-4) - gelu(x - 1e-4)) / 2e-4;
    });
    f.run(CUBLASLT_EPILOGUE_RELU_AUX_BIAS);
    f.run(CUBLASLT_EPILOGUE_DRELU);
    f.expect("ReLU's gradient", f.d, m * n, [&](int i) { return f.biased(i) >= 0 ? f.product(i) : 0; });

    Fused<T, T> g(type, type, false);
    g.run(CUBLASLT_EPILOGUE_BGRADA);
    g.expect("A's sums", g.bias, m, [&](int row) {
        double sum = 0;
        for (int step = 0; step < k; ++step) {
            sum += float(g.a[step * m + row]);
        }
        return sum;
    });
}

/// A product may be skipped while nothing has changed, but no longer.
void checkRepeats() {
    Fused<float, float> f(CUDA_R_32F, CUDA_R_32F);
    for (int turn = 0; turn < 12; ++turn) {
        f.a[0] = turn / 4;
        f.d[1] = turn == 6 ? 99 : f.d[1];
        f.beta = turn == 10;
        f.run();
        f.expect("a repeat", f.d, m * n, [&](int i) { return f.product(i); }, 0);
    }
}

void checkLayouts() {
    Fused<__half, float> f(CUDA_R_16F, CUDA_R_32F);
    for (auto [layout, stride] : {std::pair{f.ofA, m * k}, {f.ofB, k * n}, {f.ofD, m * n}}) {
        f.set(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2);
        f.set(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t{stride});
    }
    f.run();
    f.expect("a batch", f.d, 2 * m * n, [&](int i) { return f.product(i); }, 0);

    Fused<float, float> g(CUDA_R_32F, CUDA_R_32F, false);
    g.set(CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_T);
    cublasLtMatrixLayoutCreate(&g.ofB, CUDA_R_32F, n, k, k);
    for (auto [layout, leading] : {std::pair{g.ofA, k}, {g.ofB, k}, {g.ofD, n}}) {
        g.set(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW);
        g.set(layout, CUBLASLT_MATRIX_LAYOUT_LD, int64_t{leading});
    }
    g.run();
    g.expect("by rows", g.d, m * n, [&](int i) { return g.product(i % n * m + i / n); }, 0);

    Fused<__nv_fp8_e4m3, __nv_bfloat16> h(CUDA_R_8F_E4M3, CUDA_R_16BF);
    float* scale = filled<float>(1);
    *scale = 0.5f;
    h.set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scale);
    h.run();
    h.expect("fp8", h.d, m * n, [&](int i) { return h.product(i) / 2; });
}

void checkComplexAndTyped() {
    using Complex = std::complex<double>;
    cublasHandle_t handle;
    cublasCreate(&handle);
    auto *a = (cuComplex*)filled<float>(2 * m * k), *b = (cuComplex*)filled<float>(2 * k * n, 3);
    auto* c = (cuComplex*)filled<float>(2 * m * n);
    const auto wide = [](cuComplex z) { return Complex(z.x, z.y); };
    const cuComplex i{0, 1}, zero{};
    const auto innerProduct = [&](int at) {
        Complex sum;
        for (int step = 0; step < k; ++step) {
            sum += conj(wide(a[at % m * k + step])) * wide(b[at / m * k + step]);
        }
        return sum;
    };
    const auto ofC = [&](int at) { return wide(c[at]); };
    const auto rotated = [&](int at) { return Complex(0, 1) * innerProduct(at); };
    cublasCgemm(handle, CUBLAS_OP_C, CUBLAS_OP_N, m, n, k, &i, a, k, b, k, &zero, c, m);
    expectEach("Cgemm", m * n, ofC, rotated, 0);
    cublasCgemv(handle, CUBLAS_OP_C, k, m, &i, a, k, b, 1, &zero, c, 1);
    cublasCscal(handle, m, &i, c, 1);
    expectEach("Cgemv and Cscal", m, ofC, [&](int at) { return -innerProduct(at); }, 0);
    cuComplex dot;
    cublasCdotc(handle, k, a, 1, b, 1, &dot);
    expectEach("Cdotc", 1, [&](int) { return wide(dot); }, innerProduct, 0);

    __half *x = filled<__half>(8), *y = filled<__half>(8, 2), *before = filled<__half>(8, 2), sum;
    const float two = 2;
    cublasAxpyEx(handle, 8, &two, CUDA_R_32F, x, CUDA_R_16F, -1, y, CUDA_R_16F, 1, CUDA_R_32F);
    expectEach(
        "AxpyEx", 8, [&](int at) { return float(y[at]); },
        [&](int at) { return 2 * float(x[7 - at]) + float(before[at]); }, 0);
    cublasDotEx(handle, 2, x, CUDA_R_16F, 3, y, CUDA_R_16F, 1, &sum, CUDA_R_16F, CUDA_R_32F);
    expectEach("DotEx", 1, [&](int) { return float(sum); }, [&](int) { return float(x[0] * y[0] + x[3] * y[1]); }, 0);
}

int main() {
    cublasLtCreate(&light);
    checkEpilogues<float>(CUDA_R_32F);
    checkEpilogues<__nv_bfloat16>(CUDA_R_16BF);
    checkRepeats();
    checkLayouts();
    checkComplexAndTyped();
    puts(failures == 0 ? "PASS" : "FAIL");
}
