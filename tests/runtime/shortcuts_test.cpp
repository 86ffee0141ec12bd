// Host threads and replayed launches must change nothing but the time that a program takes.

#include "helpers/program.h"

#include <QJsonArray>

namespace atlas::test::runtime_shortcuts {

class ShortcutsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void nothingDependsOnTheNumberOfJobs() {
        const Scratch folder;
        folder.write("a.cu", R"(#include <cstdio>
constexpr int n = 1 << 16;
#define I (blockIdx.x * 256 + threadIdx.x)
__global__ void apart(unsigned* p) { p[I] = 3 * p[I] + I; }
__global__ void racing(unsigned* p) { p[I] += p[(I + n - 256) % n]; }
__global__ void elsewhere(unsigned* p, unsigned* q) { p[I] += 1; if (I == n - 1) *q += p[I]; }
__global__ void undefined(unsigned* p, const unsigned* never, unsigned* out) { p[I] += 5; out[I] = I == n / 2 ? *never : 0; }
int main() {
    static unsigned host[n];
    for (int managed = 0; managed < 2; ++managed) {
        unsigned *p, *q, *never, *out;
        managed ? cudaMallocManaged(&p, 4 * n) : cudaMalloc(&p, 4 * n);
        cudaMallocManaged(&q, 4);
        cudaMalloc(&never, 4);
        cudaMalloc(&out, 4 * n);
        cudaMemset(p, 1, 4 * n);
        apart<<<n / 256, 256, 4 * managed>>>(p);
        racing<<<n / 256, 256, 4 * managed>>>(p);
        elsewhere<<<n / 256, 256, 4 * managed>>>(p, q);
        undefined<<<n / 256, 256, 4 * managed>>>(p, never, out);
        cudaMemcpy(host, out, 4 * n, cudaMemcpyDefault);
        cudaMemcpy(host, p, 4 * n, cudaMemcpyDefault);
        unsigned hash = *q;
        for (unsigned value : host) hash = hash * 31 + value;
        printf("%u\n", hash);
    }
})");
        const Output inOrder = gpuAtlas({"run", folder / "a.cu", "--jobs", "1"});
        VERIFY_CONTAINS(inOrder.err, "a.cu:5: error: race");
        VERIFY_CONTAINS(inOrder.err, "a.cu:7: error: uninitialized-read");
        const Output sideBySide = gpuAtlas({"run", folder / "a.cu", "--jobs", "5"});
        COMPARE_TEXT(sideBySide.out, inOrder.out);
        COMPARE_TEXT(sideBySide.err, inOrder.err);
    }

    void onlyALaunchOnTheSameBytesIsReplayed() {
        const Scratch folder;
        folder.write("a.cu", R"(#include <cstdio>
__constant__ int factor;
__global__ void sum(int** list, int* total) { atomicAdd(total, factor * (*list)[threadIdx.x]); }
int main() {
    int **list, *values, *total, seen = 0, wrong = 0;
    cudaMallocManaged(&list, sizeof values);
    cudaMallocManaged(&values, 4 * 32);
    cudaMalloc(&total, 4);
    *list = values;
    for (int i = 0; i < 32; ++i) values[i] = 1;
    for (int turn = 0; turn < 100; ++turn) {
        const int times = turn < 20 ? 1 : 2;
        values[31] = turn == 10 ? 5 : 1; // No argument points here.
        cudaMemcpyToSymbol(factor, &times, 4);
        if (turn != 50) cudaMemset(total, 0, 4);
        sum<<<1, 32>>>(list, total);
        cudaMemcpy(&seen, total, 4, cudaMemcpyDeviceToHost);
        wrong += seen != times * (31 + values[31]) * (turn == 50 ? 2 : 1);
    }
    printf("%d wrong", wrong);
})");
        const Output output = gpuAtlas({"run", folder / "a.cu"});
        COMPARE_TEXT(output.out, "0 wrong");
        VERIFY_CONTAINS(output.err, "100 launches");
        VERIFY_CONTAINS(output.err, "of the launches repeated an earlier one");
    }

    void workIsSkippedOnlyWhileItsBuffersAreAsItLeftThem() {
        const Scratch folder;
        // The GPU's steps are chosen at random, and the host does each too. Half of the turns repeat the one before.
        folder.write("a.cu", R"(#include <algorithm>
#include <cstdio>
#include <random>
constexpr int n = 4096;
__global__ void plus(const int* from, int* to, int count) { int i = blockIdx.x * 256 + threadIdx.x; if (i < count) to[i] = (from[i] + 1) % 3; }
int main() {
    static int host[3][n], seen[n];
    int *gpu[3], wrong = 0;
    for (int*& buffer : gpu) { cudaMalloc(&buffer, 4 * n); cudaMemset(buffer, 0, 4 * n); }
    std::mt19937 random(1);
    for (unsigned turn = 0, choice = 0; turn < 1500; ++turn) {
        choice = random() % 2 ? choice : random();
        const int from = choice % 3, to = choice / 3 % 3, count = choice / 9 % 4 ? n : 5, step = choice / 36 % 8;
        if (step == 0) {
            cudaMemset(gpu[to], 0, 4 * count);
            std::fill_n(host[to], count, 0);
        } else if (step == 1 && from != to) {
            cudaMemcpy(gpu[to], gpu[from], 4 * count, cudaMemcpyDefault);
            std::copy_n(host[from], count, host[to]);
        } else {
            plus<<<n / 256, 256>>>(gpu[from], gpu[to], count);
            for (int i = 0; i < count; ++i) host[to][i] = (host[from][i] + 1) % 3;
        }
        cudaMemcpy(seen, gpu[to], 4 * n, cudaMemcpyDefault);
        wrong += !std::equal(seen, seen + n, host[to]);
    }
    printf("%d wrong", wrong);
})");
        const Output output = gpuAtlas({"run", folder / "a.cu", "--no-timing"});
        COMPARE_TEXT(output.out, "0 wrong");
        VERIFY_CONTAINS(output.err, "of the launches repeated an earlier one");
    }

    void aLoopOnNewValuesComputesThemAll() {
        const Scratch folder;
        folder.write("a.cu", R"(#include <cstdio>
#include <vector>
constexpr int n = 1 << 17;
__global__ void step(const unsigned* from, unsigned* to, unsigned added, float* sum) {
    __shared__ unsigned tile[256];
    const int i = blockIdx.x * 256 + threadIdx.x;
    tile[threadIdx.x] = from[(i + 1000) % n];
    __syncthreads();
    to[i] = 3 * __shfl_xor_sync(~0u, tile[255 - threadIdx.x], 1) + added;
    atomicAdd(sum, to[i] * 1e-9f);
}
int main() {
    std::vector<unsigned> host(n), next(n);
    for (int i = 0; i < n; ++i) host[i] = i * i;
    unsigned *a, *b;
    float *sum, seen;
    cudaMalloc(&a, 4 * n); cudaMalloc(&b, 4 * n); cudaMalloc(&sum, 4);
    cudaMemset(sum, 0, 4);
    cudaMemcpy(a, host.data(), 4 * n, cudaMemcpyDefault);
    for (unsigned turn = 0; turn < 12; ++turn) {
        step<<<n / 256, 256>>>(a, b, turn, sum);
        for (int i = 0; i < n; ++i) next[i] = 3 * host[((i ^ 254) + 1000) % n] + turn;
        std::swap(a, b);
        host.swap(next);
    }
    cudaMemcpy(next.data(), a, 4 * n, cudaMemcpyDefault);
    cudaMemcpy(&seen, sum, 4, cudaMemcpyDefault);
    printf("%a", seen);
    return next != host;
})");
        const Output followed = gpuAtlas({"run", folder / "a.cu", "--jobs", "3"});
        QVERIFY2(followed.status == 0, followed.err.c_str());
        const Output simulated = gpuAtlas({"run", folder / "a.cu", "--jobs", "1", "--no-check"});
        COMPARE_TEXT(followed.out, simulated.out);
    }

    void aMistakeInALoopsLastTurnIsFound() {
        const Scratch folder;
        // Each kernel is right until `last` is 1, which reaches it by a way of its own.
        folder.write("a.cu", R"(#define I (blockIdx.x * 64 + threadIdx.x)
__constant__ int fixed;
struct Both { float unused; int last; };
__global__ void byArgument(int* p, Both both) { p[I >> both.last] += both.unused + I; }
__global__ void byConstant(int* p) { p[I >> fixed] += I; }
__global__ void byBuffer(int* p, const int* last) { p[I >> *last] += I; }
__global__ void byManaged(int* p, const int* last) { p[I >> *last] += I; }
__global__ void byShared(int* p, const int* last) { __shared__ int s; if (!threadIdx.x) s = *last; __syncthreads(); p[I >> s] += I; }
__global__ void byShuffle(int* p, const int* last) { p[I >> __shfl_sync(~0u, last[threadIdx.x], 0)] += I; }
__global__ void byBranch(int* p, const int* last) { p[I] += 1; if (*last) p[I + 1] = I; }
__global__ void byValue(int* p, const int* last) { p[threadIdx.x] = *last * I; p[64 + I] += 1; }
__global__ void byChoice(int* p, const int* last) { __shared__ int s[64]; if (!threadIdx.x) s[0] = 1; __syncthreads(); int x = ((volatile int*)s)[threadIdx.x]; p[I] += *last ? x : 1; }
__global__ void byUnwriting(int* p, const int* from) { p[I] += from[I]; }
__global__ void unwrite(int* to, const int* never) { to[I] = never[I]; }
int main() {
    int *p[9], *last, *managed, *never, *from, seen[512];
    for (int*& one : p) { cudaMalloc(&one, 2048); cudaMemset(one, 0, 2048); }
    cudaMalloc(&last, 256); cudaMemset(last, 0, 256);
    cudaMalloc(&from, 2048); cudaMemset(from, 1, 2048);
    cudaMalloc(&never, 2048);
    cudaMallocManaged(&managed, 4);
    for (int turn = 0; turn < 8; ++turn) {
        const int isLast = *managed = turn == 7;
        if (isLast) {
            cudaMemcpy(last, &isLast, 4, cudaMemcpyDefault);
            cudaMemcpyToSymbol(fixed, &isLast, 4);
            unwrite<<<4, 64>>>(from, never);
        }
        byArgument<<<4, 64>>>(p[0], {1.0f * turn, isLast});
        byConstant<<<4, 64>>>(p[1]);
        byBuffer<<<4, 64>>>(p[2], last);
        byManaged<<<4, 64>>>(p[3], managed);
        byShared<<<4, 64>>>(p[4], last);
        byShuffle<<<4, 64>>>(p[5], last);
        byBranch<<<4, 64>>>(p[6], last);
        byValue<<<4, 64>>>(p[7], last);
        byChoice<<<4, 64>>>(p[8], last);
        byUnwriting<<<4, 64>>>(p[0], from);
        cudaDeviceSynchronize();
    }
    cudaMemcpy(seen, p[8], 1024, cudaMemcpyDefault);
    cudaMemcpy(seen, p[0], 1024, cudaMemcpyDefault);
})");
        const Output output = gpuAtlas({"run", folder / "a.cu"});
        for (int line = 4; line <= 11; ++line) {
            VERIFY_CONTAINS(output.err, "a.cu:" + std::to_string(line) + ": error: race");
        }
        VERIFY_CONTAINS(output.err, "a.cu:12: error: uninitialized-read");
        VERIFY_CONTAINS(output.err, "a.cu:13: error: uninitialized-read");
    }

    void aLargeLaunchIsNotCalledEndless() {
        const Scratch folder;
        folder.write("a.cu", "__global__ void k(float* p) { p[threadIdx.x] = 1; }");
        const Output output = gpuAtlas({"launch", folder / "a.cu", "--grid", "2000000000", "--block", "256", "--arg",
                                        "f32[256]:zeros", "--no-check", "--timeout", "1", "--json"});
        QCOMPARE(output.status, 4);
        const QJsonValue finding = output.json()["findings"].toArray().at(0);
        QCOMPARE(finding["kind"], "time-limit");
        VERIFY_CONTAINS(textOf(finding["message"]), "of 2,000,000,000");
        QCOMPARE(gpuAtlas({"show", textOf(finding["term"])}).status, 0);
    }
};

ATLAS_TEST(ShortcutsTest)

} // namespace atlas::test::runtime_shortcuts

#include "runtime/shortcuts_test.moc"
