// cuFFT, cuSPARSE and cuBLAS's LU factors, against plain loops.
#include <cublas_v2.h>
#include <cufft.h>
#include <cusparse.h>

#include <complex>
#include <cstdio>
#include <vector>

using Complex = std::complex<double>;
int failures = 0;

template <typename T>
T* managed(const std::vector<T>& values) {
    T* memory;
    cudaMallocManaged(&memory, values.size() * sizeof(T));
    std::copy(values.begin(), values.end(), memory);
    return memory;
}

template <typename T>
T* filled(int count) {
    std::vector<T> values;
    for (int i = 0; i < count; ++i) {
        values.push_back(i * i % 11 - 4);
    }
    return managed(values);
}

template <typename Error>
void expectSmall(const char* what, int count, Error errorAt) {
    cudaDeviceSynchronize();
    for (int i = 0; i < count; ++i) {
        if (!(std::abs(errorAt(i)) < 1e-2)) {
            printf("%s is wrong at %d\n", what, i);
            ++failures;
            return;
        }
    }
}

Complex turn(double share) {
    return std::polar(1.0, 2 * M_PI * share);
}

void checkComplexTransforms() {
    constexpr int n = 15, count = 3; // The three signals are interleaved, and their spectra are not.
    auto* signals = (Complex*)filled<double>(2 * n * count);
    auto* spectra = (Complex*)filled<double>(2 * n * count);
    int size = n;
    cufftHandle plan;
    cufftPlanMany(&plan, 1, &size, &size, count, 1, &size, 1, n, CUFFT_Z2Z, count);
    for (const int direction : {CUFFT_FORWARD, CUFFT_INVERSE}) {
        cufftExecZ2Z(plan, (cufftDoubleComplex*)signals, (cufftDoubleComplex*)spectra, direction);
        expectSmall("Z2Z", n * count, [&](int i) {
            Complex sum;
            for (int t = 0; t < n; ++t) {
                sum += signals[t * count + i / n] * turn(1.0 * direction * t * (i % n) / n);
            }
            return spectra[i] - sum;
        });
    }
    cufftDestroy(plan);
}

void checkRealTransforms(bool isInPlace) {
    constexpr int height = 6, width = 10, half = width / 2 + 1;
    const int pitch = isInPlace ? 2 * half : width;
    float *original = filled<float>(height * pitch), *image = filled<float>(height * pitch);
    auto* spectrum = (cufftComplex*)(isInPlace ? image : filled<float>(2 * height * half));
    cufftHandle there, back;
    cufftPlan2d(&there, height, width, CUFFT_R2C);
    cufftPlan2d(&back, height, width, CUFFT_C2R);
    cufftExecR2C(there, image, spectrum);
    expectSmall("R2C", height * half, [&](int i) {
        Complex sum;
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                sum += double(original[y * pitch + x]) *
                       turn(-1.0 * y * (i / half) / height - 1.0 * x * (i % half) / width);
            }
        }
        return Complex(spectrum[i].x, spectrum[i].y) - sum;
    });
    cufftExecC2R(back, spectrum, image);
    expectSmall("C2R", height * width, [&](int i) {
        const int at = i / width * pitch + i % width;
        return image[at] - height * width * original[at];
    });
}

void checkSparseProducts() {
    const float dense[3][4] = {{1, 0, 2, 0}, {0, 0, 0, 0}, {0, 3, 4, 5}};
    float* values = managed<float>({1, 2, 3, 4, 5});
    cusparseHandle_t handle;
    cusparseCreate(&handle);
    cusparseSpMatDescr_t csr, coo;
    cusparseCreateCsr(&csr, 3, 4, 5, managed<int>({1, 3, 3, 6}), managed<int>({1, 3, 2, 3, 4}), values,
                      CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F);
    cusparseCreateCoo(&coo, 3, 4, 5, managed<int64_t>({0, 0, 2, 2, 2}), managed<int64_t>({0, 2, 1, 2, 3}), values,
                      CUSPARSE_INDEX_64I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
    void* workspace;
    cudaMalloc(&workspace, 1 << 20);
    const float two = 2, minusOne = -1;
    for (const cusparseSpMatDescr_t matrix : {csr, coo}) {
        float *x = filled<float>(8), *y = filled<float>(4), *c = filled<float>(6);
        cusparseDnVecDescr_t ofX, ofY;
        cusparseCreateDnVec(&ofX, 3, x, CUDA_R_32F);
        cusparseCreateDnVec(&ofY, 4, y, CUDA_R_32F);
        cusparseSpMV(handle, CUSPARSE_OPERATION_TRANSPOSE, &two, matrix, ofX, &minusOne, ofY, CUDA_R_32F,
                     CUSPARSE_SPMV_ALG_DEFAULT, workspace);
        expectSmall("SpMV", 4, [&](int i) { return y[i] - (2 * (dense[0][i] * x[0] + dense[2][i] * x[2]) - x[i]); });

        cusparseDnMatDescr_t ofB, ofC;
        cusparseCreateDnMat(&ofB, 4, 2, 2, x, CUDA_R_32F, CUSPARSE_ORDER_ROW);
        cusparseCreateDnMat(&ofC, 3, 2, 2, c, CUDA_R_32F, CUSPARSE_ORDER_ROW);
        cusparseSpMM(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &two, matrix, ofB,
                     &minusOne, ofC, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, workspace);
        expectSmall("SpMM", 6, [&](int i) {
            float sum = -x[i];
            for (int inner = 0; inner < 4; ++inner) {
                sum += 2 * dense[i / 2][inner] * x[inner * 2 + i % 2];
            }
            return c[i] - sum;
        });
    }
}

void checkFactors(bool pivots) {
    constexpr int n = 3;
    const std::vector<double> matrix{1, 4, 2, 2, 1, 5, 3, 0, 1};
    double *factors = managed(matrix), *singular = managed<double>({1, 2, 4, 2, 4, 8, 0, 1, 0});
    double *inverse = filled<double>(n * n), *side = filled<double>(n), *solution = filled<double>(n);
    double** list = managed<double*>({factors, singular, inverse, solution});
    int *swaps = pivots ? filled<int>(2 * n) : nullptr, *infos = filled<int>(2), info;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasDgetrfBatched(handle, n, list, n, swaps, infos, 2);
    expectSmall("getrf's answer", 2, [&](int i) { return infos[i] - 2 * i; });
    cublasDgetriBatched(handle, n, list, n, swaps, list + 2, n, infos, 1);
    cublasDgetrsBatched(handle, CUBLAS_OP_N, n, 1, list, n, swaps, list + 3, n, &info, 1);
    const auto rowTimes = [&](int row, const double* x) {
        return matrix[row] * x[0] + matrix[n + row] * x[1] + matrix[2 * n + row] * x[2];
    };
    expectSmall("getri", n * n, [&](int i) { return rowTimes(i % n, inverse + i / n * n) - (i % n == i / n); });
    expectSmall("getrs", n, [&](int i) { return rowTimes(i, solution) - side[i]; });
}

int main() {
    checkComplexTransforms();
    checkSparseProducts();
    for (const bool choice : {false, true}) {
        checkRealTransforms(choice);
        checkFactors(choice);
    }
    puts(failures == 0 ? "PASS" : "FAIL");
}
