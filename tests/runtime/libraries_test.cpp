#include "helpers/program.h"
#include "toolchain/toolkit.h"

namespace atlas::test::runtime_libraries {

class LibrariesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        const toolchain::Toolkit toolkit = toolchain::Toolkit::require();
        if (toolkit.library("cublas").empty() || toolkit.library("curand").empty()) {
            QSKIP("The programs need the headers of cuBLAS and cuRAND.");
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
