// Times the simulator, with counters, beside the same work as scalar native code.
#include "benchmarks/report.h"
#include "helpers/simulation.h"
#include "sim/both_sides.h"

#include <fstream>
#include <malloc.h>
#include <numeric>
#include <random>

namespace atlas::test {
namespace {

struct Workload {
    const char* kernel;
    int n;
    size_t elements;
    sim::Dim3 grid;
    sim::Dim3 block;
    void (*native)(const float* a, const float* b, float* c, int n);
};

void sgemm(const float* a, const float* b, float* c, int n) {
    for (int row = 0; row < n; ++row) {
        for (int column = 0; column < n; ++column) {
            float sum = 0;
            for (int k = 0; k < n; ++k) {
                sum += a[row * n + k] * b[k * n + column];
            }
            c[row * n + column] = sum;
        }
    }
}

template <void (*Step)(const float*, const float*, float*, int)>
void forEachElement(const float* a, const float* b, float* c, int n) {
    for (int i = 0; i < n; ++i) {
        Step(a, b, c, i);
    }
}

void addOne(const float* a, const float* b, float* c, int i) {
    c[i] = a[i] + b[i];
}

void reduceOne(const float* a, const float*, float* c, int i) {
    c[i / 256] += a[i];
}

void countOne(const float* a, const float*, float* c, int i) {
    c[static_cast<int>(a[i])] += 1;
}

void wanderOne(const float*, const float*, float* c, int i) {
    c[i] = static_cast<float>(wander(i));
}

constexpr int many = 1 << 22;
constexpr int side = 384;
const std::array workloads{
    Workload{"naiveSgemm", side, size_t{side} * side, {side / 32, side / 8}, {32, 8}, sgemm},
    Workload{"tiledSgemm", side, size_t{side} * side, {side / 32, side / 32}, {32, 32}, sgemm},
    Workload{"vectorAdd", many, many, {many / 256}, {256}, forEachElement<addOne>},
    Workload{"reduction", many, many, {many / 256}, {256}, forEachElement<reduceOne>},
    Workload{"histogram", many, many, {many / 256}, {256}, forEachElement<countOne>},
    Workload{"divergentLoop", many / 64, many / 64, {many / 64 / 256}, {256}, forEachElement<wanderOne>}};

/// The quickest of three, in milliseconds: natively without `options`. The inputs are small whole numbers, so that
/// the two must agree exactly.
double timeOf(const Workload& work, const std::optional<sim::Options>& options, std::vector<float>& result,
              sim::HostIsa isa = sim::bestHostIsa()) {
    double best = INFINITY;
    for (int trial = 0; trial < 3; ++trial) {
        Simulation gpu(readTextFile(buildFolder / "tests" / "workloads.ptx"));
        std::mt19937 random(1);
        const std::array buffers{gpu.zeros<float>(work.elements), gpu.zeros<float>(work.elements),
                                 gpu.zeros<float>(work.elements)};
        for (size_t i = 0; i < work.elements; ++i) {
            buffers[0][i] = static_cast<float>(random() % 256);
            buffers[1][i] = static_cast<float>(random() % 16);
            buffers[2][i] = 0;
        }
        const Stopwatch watch;
        if (options) {
            gpu.options = *options;
            gpu.isa = isa;
            gpu.launch(work.kernel, work.grid, work.block, buffers[0], buffers[1], buffers[2], work.n);
        } else {
            work.native(buffers[0].data(), buffers[1].data(), buffers[2].data(), work.n);
        }
        best = std::min(best, watch.milliseconds());
        if (!result.empty() && !std::ranges::equal(result, buffers[2])) {
            throw std::runtime_error(std::string(work.kernel) + " gave a wrong result");
        }
        result.assign(buffers[2].begin(), buffers[2].end());
    }
    return best;
}

void compareInstructionSets(Report& report) {
    for (const Workload& work :
         {Workload{"tensorProducts", 0, 1 << 16, {256}, {32}}, {"softplus", many, many, {many / 256}, {256}}}) {
        std::vector<float> result;
        const sim::Options options{.timing = false};
        const double narrow = timeOf(work, options, result, sim::HostIsa::Avx2);
        const double wide = timeOf(work, options, result, sim::HostIsa::Avx512);
        report.ratio(std::string(work.kernel) + ": AVX2 over AVX-512", narrow / wide, 1, INFINITY);
    }
}

/// The most memory that this process has held since the last call, in bytes.
double takePeakMemory() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    double kibibytes = 0;
    status >> kibibytes;
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5"; // It resets the peak.
    return kibibytes * 1024;
}

/// What a checked launch adds to the 256 MiB that it updates. Its blocks take tiles of 32 by 8 words, along the rows or
/// down the columns.
void measureMemory(Report& report) {
    constexpr size_t rowWords = 8192;
    Simulation gpu(kernelWith("mov.u32 %r0, %nctaid.x; setp.eq.u32 %p0, %r0, 256; mov.u32 %r1, %ctaid.x;"
                              "mov.u32 %r2, %ctaid.y; selp.u32 %r3, %r1, %r2, %p0; selp.u32 %r4, %r2, %r1, %p0;"
                              "mov.u32 %r5, %tid.y; mad.lo.u32 %r3, %r3, 32, %t; mad.lo.u32 %r4, %r4, 8, %r5;"
                              "mad.lo.u32 %r6, %r4, 8192, %r3; mad.wide.u32 %d0, %r6, 4, %out;"
                              "ld.global.u32 %r7, [%d0]; add.u32 %r8, %r7, 1; st.global.u32 [%d0], %r8;"));
    const std::span data = gpu.zeros<uint32_t>(rowWords * rowWords);
    std::iota(data.begin(), data.end(), 0);
    takePeakMemory();
    const double before = takePeakMemory(); // Once for all, since the allocator keeps some of what a launch frees.
    for (const int jobs : {1, 16}) {
        for (const auto& [order, grid] : {std::pair{"rows", sim::Dim3{256, 1024}}, {"columns", {1024, 256}}}) {
            gpu.options = {.timing = false, .check = true, .jobs = jobs, .noted = sim::Options::Noted::Everything};
            gpu.launch("k", grid, {32, 8}, data);
            report.ratio("memory with --jobs " + std::to_string(jobs) + ", by " + order,
                         (takePeakMemory() - before) / static_cast<double>(data.size_bytes()), 0, 2);
        }
    }
}

} // namespace

void timeSimulator(Report& report) {
    double product = 1;
    for (const Workload& work : workloads) {
        std::vector<float> result;
        const std::string name = work.kernel;
        const bool isFirst = &work == workloads.data();
        const double native = timeOf(work, std::nullopt, result);
        const double simulated = timeOf(work, sim::Options{.timing = false}, result);
        product *= simulated / native;
        report.ratio(name + ": over native", simulated / native, 0, isFirst ? 3 : 8);
        report.ratio(name + ": checks over none",
                     timeOf(work, sim::Options{.timing = false, .check = true}, result) / simulated, 0, 8);
        if (isFirst) {
            report.ratio(name + ": one job over two",
                         simulated / timeOf(work, sim::Options{.timing = false, .jobs = 2}, result), 1.7, INFINITY);
        }
    }
    report.ratio("geometric mean over native", std::pow(product, 1.0 / workloads.size()), 0, 4);

    for (const sim::Dim3& block : {sim::Dim3{16, 16}, {32, 8}, {8, 8}, {4, 32}, {1, 128}}) {
        Workload work = workloads.front();
        work.block = block;
        work.grid = {side / block.x, side / block.y};
        std::vector<float> result;
        const double native = timeOf(work, std::nullopt, result);
        const double checked = timeOf(work, sim::Options{.timing = false, .check = true}, result);
        report.ratio("checked product in " + block.text(), checked / native, 0, 5);
    }
    if (sim::bestHostIsa() == sim::HostIsa::Avx512) {
        compareInstructionSets(report);
    }
    measureMemory(report);
}

} // namespace atlas::test
