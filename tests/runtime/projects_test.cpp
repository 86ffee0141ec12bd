#include "helpers/program.h"

namespace atlas::test::runtime_projects {

namespace {

/// A project in a folder whose name a shell would choke on, with a header outside it.
Path writeProject(const Scratch& scratch) {
    Path project = scratch / "Doe, `Jane`'s";
    std::filesystem::create_directories(project);
    std::filesystem::create_directories(scratch / "common");
    scratch.write("common/answer.h", "constexpr int answer = 21;\n");
    writeFileAtomically(project / "twice.cu", "__device__ int twice(int x) { return 2 * x; }\n");
    writeFileAtomically(project / "main.cu", R"(#include "answer.h"
#include <cstdio>
__device__ int twice(int);
__global__ void k(int* p, int at) { p[at] = twice(answer); }
int main(int count, char**) {
    int* p;
    cudaMallocManaged(&p, 4);
    k<<<1, 1>>>(p, count - 1);
    cudaDeviceSynchronize();
    printf("%d", *p);
    return count > 9 ? cudaIpcCloseMemHandle(0) : 0;
}
)");
    return project;
}

} // namespace

class ProjectsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aMakefileBuildsInACopy() {
        const Scratch scratch;
        const Path project = writeProject(scratch);
        writeFileAtomically(project / "Makefile", "run: one two\n\t./one\n"
                                                  "one: main.o twice.o\n\tnvcc -arch=sm_80 $^ -o $@\n"
                                                  "two: one\n\tnvcc -arch=sm_80 main.o twice.o -o $@\n"
                                                  "%.o: %.cu\n\tnvcc -arch=sm_80 -O2 -I../common -dc $< -o $@\n");
        writeFileAtomically(project / "one", "built for a GPU");

        const Output output = gpuAtlas({"run", project, "--program", "one", "--", "overrun"});
        QCOMPARE(output.status, 1);
        VERIFY_CONTAINS(output.err, (project / "main.cu:4: error: out-of-bounds").string());
        VERIFY_CONTAINS(output.err, "the allocation from line 7");
        COMPARE_TEXT(readTextFile(project / "one"), "built for a GPU");
        QVERIFY(!std::filesystem::exists(project / "main.o"));

        const Output undecided = gpuAtlas({"run", project / "Makefile"});
        QCOMPARE(undecided.status, 2);
        VERIFY_CONTAINS(undecided.err, "builds one and two; choose one with --program");
    }

    void cmakeBuildsAndLinksAsItLikes() {
        const Scratch scratch;
        const Path project = writeProject(scratch);
        writeFileAtomically(project / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(answer CXX CUDA)
add_executable(answer main.cu twice.cu)
target_include_directories(answer PRIVATE ../common)
set_target_properties(answer PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
)");
        const Output output = gpuAtlas({"run", project});
        QVERIFY2(output.status == 0 && output.out == "42", (output.out + output.err).c_str());
    }

    void aRuleMayMakeCodeForTheProgramToLoad() {
        const Scratch scratch;
        const Path project = scratch / "project";
        scratch.write("project/say.cu",
                      "#include <cstdio>\nextern \"C\" __global__ void say(int n) { printf(\"%d\", n); }\n");
        scratch.write("project/main.cu", R"(#include <cuda.h>
#include <fstream>
#include <iostream>
int main(int count, char** names) {
    cudaFree(0);
    std::cout << std::ifstream(names[1]).rdbuf() << std::flush;
    for (int number = 2; number < count; ++number) {
        if (!std::ifstream(names[number])) return 7;
        CUmodule module; cuModuleLoad(&module, names[number]);
        CUfunction say; cuModuleGetFunction(&say, module, "say");
        void* arguments[] = {&number};
        cuLaunchKernel(say, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
    }
    return cuCtxSynchronize();
})");
        scratch.write("project/Makefile", "all: say.ptx say.fatbin app\n"
                                          "say.ptx say.fatbin: say.%: say.cu\n\tnvcc -arch=sm_75 -$* $<\n"
                                          "app: main.cu\n\tnvcc $< -lcuda -o $@\n");
        scratch.write("project/say.ptx", "left by an earlier build");
        scratch.write("say.ptx", "another's ");
        const Output output =
            gpuAtlas({"run", project, "--", scratch / "say.ptx", "say.ptx", "./say.fatbin", project / "say.ptx"});
        QVERIFY2(output.status == 0 && output.out == "another's 234", (output.out + output.err).c_str());
        COMPARE_TEXT(readTextFile(project / "say.ptx"), "left by an earlier build");
    }

    void aLackingCallInHostCodeIsAtItsLine() {
        const Scratch project;
        project.write("main.cpp", "extern \"C\" int cudaIpcCloseMemHandle(void*);\nint main() {\n    return "
                                  "cudaIpcCloseMemHandle(nullptr);\n}\n");
        project.write("Makefile", "app:\n\tg++ -O2 -c main.cpp\n\tnvcc main.o -o app\n");
        VERIFY_CONTAINS(gpuAtlas({"run", project / "Makefile"}).err, "main.cpp:3: error: unsupported");
    }

    void anErrorIsAtTheUsersOwnLine() {
        const Scratch scratch;
        const Path project = writeProject(scratch);
        QCOMPARE(gpuAtlas({"run", project}).status, 2);
        writeFileAtomically(project / "Makefile", "all:\n\tnvcc twice.cu\n");
        writeFileAtomically(project / "twice.cu", "\nint main() { return missing; }\n");
        const Output output = gpuAtlas({"run", project});
        QCOMPARE(output.status, 1);
        VERIFY_CONTAINS(output.err, (project / "twice.cu:2: error: compile-error").string());
    }
};

ATLAS_TEST(ProjectsTest)

} // namespace atlas::test::runtime_projects

#include "runtime/projects_test.moc"
