#include "helpers/simulation.h"
#include "sim/both_sides.h"

#include <cmath>
#include <numeric>

namespace atlas::test::sim_execution {

class ExecutionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void divergentLoopsGiveEachThreadItsOwnAnswer() {
        std::vector<unsigned> values(600);
        std::iota(values.begin(), values.end(), 0);
        Simulation gpu;
        const auto buffer = gpu.buffer(values);
        const TimedOutcome outcome = gpu.launch("wandering", {6}, {100}, buffer);
        QVERIFY(std::ranges::equal(buffer, values, {}, {}, wander));
        QCOMPARE(outcome.counters.globalStoreRequests, 6U * 4); // Every warp came together again for its one store.
    }

    void indicesCoverThreeDimensions() {
        Simulation gpu;
        const auto out = gpu.zeros<unsigned>(24 * 105);
        gpu.launch("coordinates", {2, 3, 4}, {7, 5, 3}, out);
        for (unsigned i = 0; i < out.size(); ++i) {
            QCOMPARE(out[i], i / 105 * 1000 + i % 105);
        }
    }

    void barriersOrderSharedMemory() {
        std::vector<int> values(512);
        std::iota(values.begin(), values.end(), 1);
        Simulation gpu;
        gpu.dynamicSharedBytes = 256 * 4;
        const auto sums = gpu.zeros<int>(2);
        gpu.launch("blockSums", {2}, {256}, gpu.buffer(values), sums);
        QCOMPARE(sums[0], 256 * 257 / 2);
        QCOMPARE(sums[1], 512 * 513 / 2 - sums[0]);
    }

    void oneGenericLoadReachesThreeSpaces() {
        Simulation gpu;
        const auto data = gpu.buffer(std::vector(33, 42));
        gpu.launch("threeSpaces", {1}, {32}, data, 5);
        for (int lane = 0; lane < 32; ++lane) {
            QCOMPARE(data[lane], lane % 3 == 0 ? 42 : lane % 3 == 1 ? -lane : 500 + lane);
        }
    }

    void aFaultNamesItsThreadAndSourceLine() {
        Simulation gpu;
        const std::string error =
            errorOf([&] { gpu.launch("stridedRead", {2}, {32}, gpu.zeros<float>(63), gpu.zeros<float>(64), 1); });
        const std::string source = readTextFile(testsFolder / "sim" / "kernels.cu");
        const int line = countLineBreaks(source.substr(0, source.find("* stride]"))) + 1;
        VERIFY_CONTAINS(error,
                        "kernels.cu:" + std::to_string(line) + ": thread (31, 0, 0) of block (1, 0, 0) reads byte 252");
        VERIFY_CONTAINS(error, "ends 4 bytes past the end. There are 252 bytes");
    }

    void badCodeIsRefusedByNameAndLine_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* code, const char* message) { QTest::newRow(code) << code << message; };
        row("st.global.u32 [%out+2], 0;", "must be a multiple of 4");
        row("st.global.u32 [%out+-4], 0;", "before its start");
        row("ld.u32 %r0, [0];", "through a null pointer");
        row("ld.u32 %r0, [0x7000000];", "lies in no allocation");
        row(".shared .b32 s[4]; st.shared.u32 [s+16], 0;", "byte 16 of the shared variable 's'");
        row("again: bra again;", "Does its loop ever end");
        row("trap;", "reached a trap");
        row("tex.1d.v4.f32.s32 {%r0, %r1, %r2, %r3}, [%d0, {%t}];", "only a whole program can create");
        row("add.odd.f32 %r0, %r0, %r0;", "'.odd' is not understood");
        row("bar.sync 16;", "numbered 0 to 15");
        row("tcgen05.shift.cta_group::1.down [%t];", "cannot run 'tcgen05.shift.cta_group::1.down'");
        row("add.s64 %d0, %r0, 1;", "does not have the instruction's type");
        row("mov.u32 %r0, %nothing;", "'%nothing' is not declared");
        row("bra nowhere;", "there is no label 'nowhere'");
    }

    void badCodeIsRefusedByNameAndLine() {
        QFETCH(QString, code);
        QFETCH(QString, message);
        Simulation gpu(kernelWith(code.toStdString()));
        gpu.options.maxInstructionsPerBlock = 1000;
        const std::string error = errorOf([&] { gpu.launch("k", {1}, {32}, gpu.zeros<int>(4)); });
        VERIFY_CONTAINS(error, "test.ptx:4: ");
        VERIFY_CONTAINS(error, message.toStdString());
    }

    void handWrittenCallsPassRegisters() {
        Simulation gpu(replaced(
            kernelWith("call (%r0), twice, (%t); call (%r1), twice, (20); add.s32 %r0, %r0, %r1; st.u32 [%out], %r0;"),
            ".entry", ".func (.reg .u32 result) twice(.reg .u32 a) { add.u32 result, a, a; ret; }\n.entry"));
        const auto out = gpu.zeros<int>(1);
        gpu.launch("k", {1}, {2}, out);
        QCOMPARE(out[0], 42);
    }

    void nothingDependsOnTheNumberOfJobs() {
        // Each block reads its own word, and writes either that or the next block's.
        for (const char* neighbour : {"0", "4"}) {
            const auto runWith = [&](int jobs) {
                Simulation gpu(
                    kernelWith(std::string("mov.u32 %r0, %ctaid.x; mad.wide.u32 %d0, %r0, 4, %out; ld.global.u32 %r1, "
                                           "[%d0]; mad.lo.s32 %r1, %r1, 3, %r0; st.global.u32 [%d0+") +
                               neighbour + "], %r1;"));
                gpu.options = {.check = true, .jobs = jobs};
                const auto data = gpu.zeros<int>(2001);
                const TimedOutcome outcome = gpu.launch("k", {2000}, {1}, data);
                return std::pair(outcome.jobsUsed,
                                 std::tuple(std::vector(data.begin(), data.end()), outcome.counters.warpInstructions,
                                            outcome.timing->microseconds,
                                            outcome.findings.empty() ? 0 : outcome.findings[0].repeats));
            };
            QVERIFY(runWith(1).second == runWith(4).second);
            QCOMPARE(runWith(4).first, *neighbour == '0' ? 4 : 1);
        }
    }

    void jobsAddFloatsInTheBlocksOrder() {
        constexpr uint32_t blocks = 3000;
        const std::string add = "mov.u32 %r0, %ctaid.x; mad.lo.u32 %r1, %r0, 32, %t; cvt.rn.f32.u32 %r2, %r1;"
                                "sqrt.rn.f32 %r2, %r2; red.global.add.f32 [%out], %r2;";
        float sum = 0;
        float halfway = 0;
        for (uint32_t thread = 0; thread < blocks * 32; ++thread) {
            sum += std::sqrt(static_cast<float>(thread));
            halfway = thread < 1501 * 32 ? sum : halfway;
        }
        // A look at the sum must see all that came before it, so that launch runs in order.
        const std::string look =
            "setp.eq.u32 %p0, %r1, 48000; @%p0 ld.global.f32 %r3, [%out]; @%p0 st.global.f32 [%out+4], %r3;";
        for (const bool looks : {false, true}) {
            Simulation gpu(kernelWith(add + (looks ? look : "")));
            gpu.options = {.jobs = 4};
            const auto out = gpu.zeros<float>(2);
            QCOMPARE(gpu.launch("k", {blocks}, {32}, out).jobsUsed, looks ? 1 : 4);
            QVERIFY(out[0] == sum);
            QVERIFY(out[1] == (looks ? halfway : 0));
        }
    }

    void whatABlockNeverSetIsNotLeftFromAnother() {
        Simulation gpu(
            kernelWith(".shared .b32 word; mov.u32 %r0, %ctaid.x; and.b32 %r1, %r0, 1; setp.eq.u32 %p0, %r1, 0;"
                       "@%p0 mov.u32 %r2, 7; @%p0 st.shared.u32 [word], 100; ld.shared.u32 %r3, [word];"
                       "add.u32 %r4, %r2, %r3; mad.wide.u32 %d0, %r0, 4, %out; st.global.u32 [%d0], %r4;"));
        gpu.options = {.timing = false, .jobs = 3};
        const auto out = gpu.zeros<uint32_t>(500);
        gpu.launch("k", {500}, {1}, out);
        for (uint32_t block = 0; block < out.size(); ++block) {
            QCOMPARE(out[block], block % 2 == 0 ? 107 : 0);
        }
    }

    void jobsMeetInMemoryWithoutChecksToo() {
        // Each block of the second half reads what one of the first has written.
        constexpr uint32_t half = 2000;
        Simulation gpu(kernelWith("mov.u32 %r0, %ctaid.x; mad.wide.u32 %d0, %r0, 4, %out; ld.global.u32 %r1, [%d0];"
                                  "add.u32 %r2, %r1, 1; st.global.u32 [%d0+8000], %r2;"));
        gpu.options = {.timing = false, .jobs = 4};
        const auto data = gpu.zeros<uint32_t>(size_t{3} * half);
        QCOMPARE(gpu.launch("k", {2 * half}, {32}, data).jobsUsed, 1);
        for (uint32_t word = 0; word < data.size(); ++word) {
            QCOMPARE(data[word], word / half);
        }
    }

    void aLongLaunchTellsItsProgress() {
        Simulation gpu(kernelWith("st.global.u32 [%out], 0;"));
        std::vector<double> shares;
        gpu.options = {.timing = false,
                       .timeout = std::chrono::seconds(2),
                       .progress = [&](const sim::Progress& progress) { shares.push_back(progress.share); }};
        QVERIFY_THROWS_EXCEPTION(sim::Finding, gpu.launch("k", {2'000'000'000}, {1}, gpu.zeros<int>(1)));
        QVERIFY(!shares.empty() && std::ranges::is_sorted(shares));
        QVERIFY(shares.front() > 0 && shares.back() < 1);
    }

    void tradingRegistersChangesNoResult() {
        const auto resultWith = [](const std::string& count) {
            Simulation gpu(kernelWith("mov.u32 %r1, 7; setmaxnreg.dec.sync.aligned.u32 " + count +
                                      "; st.global.u32 [%out], %r1;"));
            const auto out = gpu.zeros<int>(1);
            gpu.launch("k", {1}, {128}, out);
            return out[0];
        };
        QCOMPARE(resultWith("40"), 7);
        VERIFY_CONTAINS(errorOf([&] { resultWith("41"); }), "a multiple of 8");
    }

    void impossibleLaunchesAreRefused() {
        Simulation gpu(kernelWith(""));
        const auto out = gpu.zeros<int>(1);
        VERIFY_CONTAINS(errorOf([&] { gpu.launch("k", {1}, {33, 32}, out); }), "1 to 1,024 threads");
        VERIFY_CONTAINS(errorOf([&] { gpu.launch("k", {0}, {32}, out); }), "a grid of (0, 1, 1)");
        VERIFY_CONTAINS(errorOf([&] { gpu.launch("k", {1}, {32}); }), "it takes 1 argument, not 0");
        VERIFY_CONTAINS(errorOf([&] { gpu.launch("k", {1}, {32}, 7); }), "must be 8 bytes wide");
        gpu.dynamicSharedBytes = 200 * 1024;
        VERIFY_CONTAINS(errorOf([&] { gpu.launch("k", {1}, {32}, out); }), "allows 166,912");
    }
};

ATLAS_TEST(ExecutionTest)

} // namespace atlas::test::sim_execution

#include "sim/execution_test.moc"
