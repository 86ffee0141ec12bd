#include "helpers/program.h"
#include "helpers/program_bundle.h"
#include "helpers/simulation.h"
#include "toolchain/toolkit.h"

#include <QJsonArray>

namespace atlas::test::runtime_programs {

namespace {

Output run(const std::string& source, Strings more = {}, const std::string& input = {}) {
    const Scratch folder;
    writeFileAtomically(folder / "it's mine.cu", source);
    more.insert(more.begin(), {"run", folder / "it's mine.cu"});
    return gpuAtlas(more, {}, input);
}

} // namespace

class RuntimeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void programsCheckThemselves() {
        std::map<Strings, std::vector<BundledProgram>> byFlags;
        for (const Path& file : filesUnder(testsFolder / "runtime" / "programs", ".cu")) {
            const std::string code = readTextFile(file);
            Strings flags;
            if (contains(code, "--default-stream per-thread")) {
                flags = {"--default-stream=per-thread"};
            } else if (file.stem() == "child_launches" || contains(code, "main(int") ||
                       contains(code, "cudaDeviceReset")) {
                flags = {"-DALONE_" + file.stem().string()}; // It would disturb the others.
            }
            byFlags[flags].push_back({code, {file, 1}});
        }
        for (const auto& [flags, programs] : byFlags) {
            const ProgramBundle bundle(programs, deviceTable().find("a100-80"), flags);
            QVERIFY2(bundle.errors().empty(), bundle.errors().empty() ? "" : bundle.errors().front().what());
            for (size_t index = 0; index < programs.size(); ++index) {
                const std::string& file = programs[index].where.file;
                std::string output;
                const program::ProgramReport report = bundle.run(index, std::chrono::seconds(200), output);
                const bool isQuiet = report.findings.empty() || (contains(file, "bad_launch") && !report.hasError());
                QVERIFY2(
                    report.exitStatus == 0 && contains(output, "PASS") && isQuiet,
                    (file + ": " + output + (report.findings.empty() ? "" : report.findings.front().what())).c_str());
            }
        }
    }

    void programsPrintWhatTheyDidOnAnH200_data() {
        QTest::addColumn<QString>("file");
        for (const Path& file : filesUnder(testsFolder / "runtime" / "recorded", ".cu")) {
            QTest::newRow(file.stem().c_str()) << qt(file.string());
        }
    }

    void programsPrintWhatTheyDidOnAnH200() {
        QFETCH(QString, file);
        Path source = file.toStdString();
        const Output output = gpuAtlas({"run", source, "--device", "h200", "--nvcc=--extended-lambda"});
        COMPARE_TEXT(output.out, readTextFile(source.replace_extension(".txt")));
        QVERIFY2(!contains(output.err, "[race]") && !contains(output.err, "[missing-wait]"), output.err.c_str());
    }

    void callsAtTheirEdgesAnswerAsAnH100Did() {
        const Path folder = testsFolder / "runtime" / "edges";
        const auto linesOf = [](const std::string& text) {
            Strings lines = split(text, '\n');
            std::erase_if(lines, [](const std::string& line) { return line.starts_with("info."); });
            return lines;
        };
        const Strings recorded = linesOf(readTextFile(folder / "h100.txt"));
        if (toolchain::Toolkit::require().version() < 13'000) {
            QSKIP("The program and its recording are for CUDA 13.");
        }
        const Strings simulated = linesOf(gpuAtlas({"run", folder / "calls.cu", "--device", "h100-sxm"}).out);
        QCOMPARE(simulated.size(), recorded.size());
        for (size_t line = 0; line < recorded.size(); ++line) {
            QCOMPARE(qt(simulated[line]), qt(recorded[line]));
        }
    }

    void findingsUseTheSourcesNames() {
        const Output output = run(R"(struct Point { float x, y; };
__global__ void k(Point* points, int n) {
    __shared__ float tile[4][8];
    const int i = threadIdx.x;
    if (i < 9) tile[i / 8][i % 8] = 1;
    __syncthreads();
    if (i <= n) points[i].y = tile[1][i == 3];
}
int main() {
    Point* points;
    cudaMallocManaged(&points, 31 * sizeof(Point));
    k<<<1, 32>>>(points, 30);
    k<<<1, 32>>>(points, 31);
})");
        VERIFY_CONTAINS(output.err, "reads tile[1][1] (as tile[1][i == 3]), which nothing has written");
        VERIFY_CONTAINS(output.err, "runs from tile[0][0] to tile[1][0]");
        VERIFY_CONTAINS(output.err, "writes points[31].y");
        VERIFY_CONTAINS(output.err, "points has 31 elements: 248 bytes of the allocation from line 11.");
        QVERIFY(!contains(output.err, "if (i < n)"));
    }

    void aSavedNotebookCellRunsAndEverythingPassesThrough() {
        const Output output = run("\xEF\xBB\xBF%%cuda\r\n#include <cstdio> // caf\xE9\r\n__global__ void k(int n) { "
                                  "printf(\"%d \", n * SCALE); }\r\n"
                                  "int main(int, char** words) { int n; scanf(\"%d\", &n); k<< <1, 1>> >(n); "
                                  "cudaDeviceSynchronize(); puts(words[1]); return 7; }\r\n",
                                  {"-D", "SCALE=(1 + 2)", "--", "--a $b"}, "14\n");
        COMPARE_TEXT(output.out, "42 --a $b\n");
        QCOMPARE(output.status, 7);
        VERIFY_CONTAINS(output.err, "1 launch, simulated");
    }

    void filesMayShareDeviceCode() {
        const Scratch folder;
        const std::string both = "template <int N> __device__ __noinline__ int times(int x) { return N * x; }\n"
                                 "static __device__ __noinline__ int own() { return OWN; }\n";
        writeFileAtomically(folder / "twice.cu", replaced(both, "OWN", "100") +
                                                     "__constant__ int added = 3;\n"
                                                     "__device__ int twice(int x) { return times<2>(x) + own(); }");
        writeFileAtomically(folder / "host.cpp", "int seven() { return 7; }");
        const Output output = run(replaced(both, "OWN", "1000") + R"(#include <cstdio>
extern __constant__ int added;
__device__ int twice(int);
int seven();
__global__ void k(int x) { printf("%d", times<2>(twice(x)) + own() + added); }
int main() { k<<<1, 1>>>(seven()); cudaDeviceSynchronize(); })",
                                  {folder / "twice.cu", folder / "host.cpp"});
        COMPARE_TEXT(output.out, "1231");
    }

    void onlyWhatWasAllocatedIsFreed() {
        const Output output = run(R"(#include <cstdio>
__device__ int variable;
int main() {
    void* address;
    cudaGetSymbolAddress(&address, variable);
    char* own = (char*)aligned_alloc(4096, 4096);
    own[0] = 7;
    cudaHostRegister(own, 4096, 0);
    printf("%d %d ", cudaFree(address), cudaFreeHost(own));
    printf("%d", own[0]);
})");
        COMPARE_TEXT(output.out, "1 1 7");
    }

    void aSampleThatCannotFinishLosesNoMemory() {
        const Output output = run(R"(#include <cstdio>
__global__ void doze() { for (int i = 0; i < 200; ++i) __nanosleep(100); }
int main() {
    int* value;
    cudaMallocManaged(&value, 4);
    *value = 7;
    doze<<<5000, 32>>>();
    cudaDeviceSynchronize();
    printf("%d", *value);
})",
                                  {"--sample"});
        COMPARE_TEXT(output.out, "7");
    }

    void aHeadersFindingsKeepTheirOwnFile() {
        const Scratch folder;
        folder.write("include/put.cuh", "\n__device__ void put(int* p) { p[1] = threadIdx.x; }");
        const Output output = run("#include <put.cuh>\n__global__ void k(int* p) { put(p); p[0] = threadIdx.x; }\n"
                                  "int main() { int* p; cudaMalloc(&p, 8); k<<<1, 64>>>(p); }",
                                  {"-I", folder / "include"});
        VERIFY_CONTAINS(output.err, "put.cuh:2: error");
        VERIFY_CONTAINS(output.err, "mine.cu:2: error");
    }

    void onlyMemoryThatIsUsedCoolsTheCache() {
        const Output output = run(
            R"(__global__ void copy(float4* to, float4* from) { int i = blockIdx.x * 256 + threadIdx.x; to[i] = from[i]; }
int main() {
    float4 *a, *b, *other;
    cudaMalloc(&a, 1 << 23), cudaMalloc(&b, 1 << 23), cudaMalloc(&other, 1 << 27);
    cudaMemset(b, 0, 1 << 23);
    copy<<<2048, 256>>>(a, b);
    cudaMemset(other, 0, 1 << 27);
    copy<<<2048, 256>>>(a, b);
})",
            {"--device", "h100-sxm", "--no-check"});
        QCOMPARE(qt(output.err).count("\ncopy: "), 2);
        QVERIFY2(output.err.find("DRAM") > output.err.rfind("\ncopy: ") && contains(output.err, "DRAM"),
                 output.err.c_str());
    }

    void whatIsMissingIsNamed() {
        const Output output = run("int main() {\ncudaMemPoolImportPointer(0, 0, 0); }");
        QCOMPARE(output.status, 1);
        VERIFY_CONTAINS(output.err, "mine.cu:2: error: unsupported\nthe program calls cudaMemPoolImportPointer");
        VERIFY_CONTAINS(output.err, "show memory-pool");
        QVERIFY(!contains(output.err, "undefined reference"));
    }

    void nvidiasLibrariesAreNeverLinkedForTheSimulator() {
        const Output output =
            run("#include <cstdio>\nextern \"C\" { int cublasCreate_v2(void**), cublasStrsm_v2(void*); }\n"
                "int main() {\nvoid* handle;\nprintf(\"opened %d\\n\", cublasCreate_v2(&handle));\n"
                "cublasStrsm_v2(handle);\nputs(\"went on\"); }",
                {"--nvcc=-lcublas"});
        QCOMPARE(output.status, 1);
        COMPARE_TEXT(output.out, "opened 0\n");
        VERIFY_CONTAINS(output.err, "mine.cu:6: error: unsupported\nthe program calls cublasStrsm");
    }

    void aLongProgramsLastKernelIsNotCalledEndless() {
        const Output output = run("__global__ void k(volatile int* p) { for (int i = 0; i < 5000; ++i) *p = i; }\n"
                                  "int main() { int* p; cudaMalloc(&p, 4); for (;;) { k<<<1, 1>>>(p); "
                                  "if (cudaDeviceSynchronize()) return 1; } }",
                                  {"--timeout", "3"});
        QCOMPARE(output.status, 4);
        VERIFY_CONTAINS(output.err, "limit of 3 s");
        QVERIFY2(!contains(output.err, "Does its loop ever end"), output.err.c_str());
    }

    void runawaysAreStopped_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("loop") << "for (volatile int i = 0;;) i = i;" << 4 << "limit of 8 s";
        QTest::newRow("flood") << R"(for (;;) printf("%9999d", 1);)" << 4 << "32 MiB of output";
        QTest::newRow("hoard") << "for (;;) { void* volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }" << 4
                               << "200 MiB of memory";
        QTest::newRow("crash") << "*(volatile int*)8 = 1;" << 139 << "crashed";
    }

    void runawaysAreStopped() {
        QFETCH(QString, body);
        QFETCH(QString, message);
        const Output output =
            run("#include <cstdio>\nint main() {" + body.toStdString() + "}", {"--timeout", "8", "--memory", "200"});
        QTEST(output.status, "status");
        VERIFY_CONTAINS(output.err, message.toStdString());
    }
};

ATLAS_TEST(RuntimeTest)

} // namespace atlas::test::runtime_programs

#include "runtime/programs_test.moc"
