#include "helpers/program.h"
#include "toolchain/toolkit.h"

namespace atlas::test::runtime_libraries {

class LibrariesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        const toolchain::Toolkit toolkit = toolchain::Toolkit::require();
        for (const char* library : {"cublas", "cufft", "curand", "cusparse", "nvrtc"}) {
            if (toolkit.library(library).empty()) {
                QSKIP("The programs need the headers of cuBLAS, cuFFT, cuRAND, cuSPARSE and NVRTC.");
            }
        }
    }

    void programsCheckThemselves_data() {
        QTest::addColumn<QString>("file");
        for (const Path& file : filesUnder(testsFolder / "runtime" / "libraries", ".cu")) {
            QTest::newRow(file.stem().c_str()) << qt(file.string());
        }
    }

    void programsCheckThemselves() {
        QFETCH(QString, file);
        const Output output = gpuAtlas({"run", file.toStdString(), "--nvcc=-lcublas", "--nvcc=-lcurand"});
        QVERIFY2(output.status == 0 && output.out == "PASS\n", (output.out + output.err).c_str());
        VERIFY_CONTAINS(output.err, "calculated from the GPU's peak rates");
    }

    void thrustsOwnUnsetVariablesAreNoFinding() {
        const Scratch folder;
        folder.write("a.cu", R"(#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
int main() {
    thrust::device_vector<unsigned char> keys(1000, 'a'), distinct(1);
    thrust::device_vector<int> ones(1000, 1), counts(1);
    keys[5] = ' ';
    keys.erase(thrust::remove(keys.begin(), keys.end(), ' '), keys.end());
    thrust::reduce_by_key(keys.begin(), keys.end(), ones.begin(), distinct.begin(), counts.begin());
    return counts[0] != 999;
})");
        const Output output = gpuAtlas({"run", folder / "a.cu"});
        QVERIFY2(output.status == 0, output.err.c_str());
    }

    void codeThatNvrtcCompilesIsCheckedOnItsLines() {
        const Scratch folder;
        folder.write("a.cpp", R"cpp(#include <cstdio>
#include <cuda.h>
#include <nvrtc.h>
#include <vector>
const char source[] = R"(extern "C" __global__ void square(int* out) {
    const int i = threadIdx.x;
    out[i] = i * i + EXTRA;
})";
int main() {
    const char* options[] = {"-arch=sm_80", "-DEXTRA=1"};
    nvrtcProgram program; nvrtcCreateProgram(&program, source, "square.cu", 0, 0, 0);
    nvrtcCompileProgram(program, 2, options);
    size_t bytes; nvrtcGetCUBINSize(program, &bytes);
    std::vector<char> image(bytes); nvrtcGetCUBIN(program, image.data());
    CUcontext context; cuInit(0); cuDevicePrimaryCtxRetain(&context, 0); cuCtxSetCurrent(context);
    CUmodule module; cuModuleLoadData(&module, image.data());
    CUfunction square; cuModuleGetFunction(&square, module, "square");
    CUdeviceptr out; cuMemAlloc(&out, 16);
    void* arguments[] = {&out};
    cuLaunchKernel(square, 1, 1, 1, 4, 1, 1, 0, 0, arguments, 0);
    int copy[4]; cuMemcpyDtoH(copy, out, 16);
    printf("%d %d %d %d\n", copy[0], copy[1], copy[2], copy[3]);
    cuLaunchKernel(square, 1, 1, 1, 5, 1, 1, 0, 0, arguments, 0);
    cuCtxSynchronize();
})cpp");
        const Output output = gpuAtlas({"run", folder / "a.cpp"});
        COMPARE_TEXT(output.out, "1 2 5 10\n");
        VERIFY_CONTAINS(output.err, "square.cu:3: error: out-of-bounds");
    }

    void mistakesAreNamedOnTheirLines() {
        const Scratch folder;
        folder.write("a.cu", R"(#include <cublasLt.h>
#include <cublas_v2.h>
int main() {
    cublasHandle_t handle; cublasCreate(&handle);
    float one = 1, onHost[4] = {}, *fresh, *managed;
    cudaMalloc(&fresh, 16);
    cudaMallocManaged(&managed, 16);
    cublasSscal(handle, 4, &one, onHost, 1);
    cublasSscal(handle, 5, &one, fresh, 1);
    cublasSaxpy(handle, 4, &one, fresh, 1, managed, 1);
    cublasSgemv(handle, CUBLAS_OP_N, 2, 2, &one, fresh, 1, fresh, 1, &one, fresh, 1);
    cublasLtMatmulDesc_t plain; cublasLtMatmulDescCreate(&plain, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatrixLayout_t cell; cublasLtMatrixLayoutCreate(&cell, CUDA_R_32F, 1, 1, 1);
    cublasLtMatmulDescSetAttribute(plain, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &fresh, sizeof fresh);
    cublasLtMatmul((cublasLtHandle_t)handle, plain, &one, fresh, cell, fresh, cell, &one, fresh, cell, fresh, cell, 0, 0, 0, 0);
    return managed[0];
})");
        const Output output = gpuAtlas({"run", folder / "a.cu"});
        QCOMPARE(output.status, 1);
        for (const char* finding :
             {"8: error: host-pointer", "9: error: bad-copy", "10: error: uninitialized-read",
              "11: error: invalid-launch", "15: error: invalid-launch", "16: error: missing-wait"}) {
            VERIFY_CONTAINS(output.err, std::string("a.cu:") + finding);
        }
    }
};

ATLAS_TEST(LibrariesTest)

} // namespace atlas::test::runtime_libraries

#include "runtime/libraries_test.moc"
