// The places where OptimisedCode and AccessSite could go wrong, against the host's arithmetic.
#include "helpers/simulation.h"

#include <numeric>

namespace atlas::test::sim_optimised {

namespace {

/// The body has its thread's index in the grid in %r8, and leaves a result in %d0.
std::vector<uint64_t> resultsOf(const std::string& body, uint32_t blocks, uint32_t threads) {
    Simulation gpu(kernelWith("mov.u32 %r6, %ctaid.x; mov.u32 %r7, %ntid.x; mad.lo.u32 %r8, %r6, %r7, %t;" + body +
                              "mad.wide.u32 %d8, %r8, 8, %out; st.global.u64 [%d8], %d0;"));
    const auto out = gpu.zeros<uint64_t>(size_t{blocks} * threads);
    gpu.launch("k", {blocks}, {threads}, out);
    return {out.begin(), out.end()};
}

template <typename Answer>
void verifyEachThread(const std::string& body, Answer answer) {
    const std::vector<uint64_t> results = resultsOf(body, 5, 40);
    for (uint32_t index = 0; index < results.size(); ++index) {
        QCOMPARE(results[index], static_cast<uint64_t>(answer(index)));
    }
}

} // namespace

class OptimisedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anIndexWrapsBeforeItIsWidened() {
        // Each wraps in the middle of the third block.
        verifyEachThread("add.s32 %r0, %r8, 2147483547; mul.wide.s32 %d0, %r0, -3;",
                         [](uint32_t i) { return int64_t{static_cast<int32_t>(i + 2147483547)} * -3; });
        verifyEachThread("sub.u32 %r0, %r8, 100; cvt.u64.u32 %d0, %r0;", [](uint32_t i) { return i - 100; });
        verifyEachThread("sub.s32 %r0, -2147483548, %r8; cvt.s64.s32 %d1, %r0; shl.b64 %d0, %d1, 3;",
                         [](uint32_t i) { return int64_t{static_cast<int32_t>(2147483748U - i)} * 8; });
    }

    void lanesThatLeaveALoopKeepTheirValues() {
        verifyEachThread("rem.u32 %r0, %r8, 7; mov.u32 %r1, 0; again: add.u32 %r1, %r1, 1; mul.wide.u32 %d0, %r1, %r8;"
                         "setp.le.u32 %p0, %r1, %r0; @%p0 bra again;",
                         [](uint32_t i) { return (i % 7 + 1) * i; });
    }

    void aGuardedWriteLeavesTheOtherLanes() {
        verifyEachThread("cvt.u64.u32 %d0, %r8; setp.lt.u32 %p0, %t, 9; @%p0 mul.wide.u32 %d0, %r6, 1000;",
                         [](uint32_t i) { return i % 40 < 9 ? i / 40 * 1000 : i; });
    }

    void aFusedProductTakesItsFactorAsItWas() {
        verifyEachThread("rem.u32 %r0, %r8, 9; bra on; on: mul.lo.u32 %r1, %r0, 5; add.u32 %r0, %r0, 100;"
                         "sub.u32 %r2, %r0, %r1; cvt.u64.u32 %d0, %r2;",
                         [](uint32_t i) { return i % 9 + 100 - i % 9 * 5; });
        for (const uint32_t shift : {0, 31, 32, 35, 63, 64}) {
            verifyEachThread("not.b32 %r0, %r8; mul.wide.u32 %d1, %r0, 3435973837; shr.u64 %d2, %d1, " +
                                 std::to_string(shift) + "; cvt.u32.u64 %r1, %d2; cvt.u64.u32 %d0, %r1;",
                             [&](uint32_t i) { return static_cast<uint32_t>(__uint128_t{~i} * 3435973837 >> shift); });
        }
    }

    void aWarpCarriesOnAfterItsFirstUndefinedValue() {
        // Values from before the load are used after it: one that has a base, and one that is local.
        const std::string start = ".shared .b32 unset; mov.u32 %r0, %ctaid.x; mad.lo.u32 %r1, %r0, 64, %t;"
                                  "mad.wide.u32 %d0, %r1, 4, %out; ld.global.u32 %r2, [%d0]; xor.b32 %r3, %r2, 1;"
                                  "ld.shared.u32 %r4, [unset]; mad.lo.u32 %r5, %r3, 1000, %r1;";
        for (const bool matters : {false, true}) {
            Simulation gpu(kernelWith(start + "and.b32 %r6, %r4, " + (matters ? "%r3" : "0") +
                                      "; add.u32 %r7, %r5, %r6; st.global.u32 [%d0], %r7;"));
            gpu.options = {.timing = false, .check = true};
            std::vector<uint32_t> values(192);
            std::iota(values.begin(), values.end(), 0);
            const auto data = gpu.buffer(values);
            QCOMPARE(gpu.launch("k", {3}, {64}, data).findings.size(), matters ? 1U : 0U);
            QVERIFY(std::ranges::equal(data, values, {}, {}, [](uint32_t i) { return (i ^ 1) * 1000 + i; }));
        }
    }

    void anAffineAccessIsCountedAndBoundedInEveryBlock() {
        // Each block of 16 by 4 threads stores to its own part of rows of 51 words.
        const std::string ptx = kernelWith("mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ctaid.y; mov.u32 %r2, %tid.y;"
                                           "mad.lo.s32 %r3, %r0, 16, %t; mad.lo.s32 %r4, %r1, 4, %r2;"
                                           "mad.lo.s32 %r5, %r4, 51, %r3; mad.wide.s32 %d0, %r5, 4, %out;"
                                           "st.global.u32 [%d0], %r4;");
        constexpr uint32_t rows = 40;
        constexpr uint32_t words = (rows - 1) * 51 + 48;
        Simulation gpu(ptx);
        gpu.options.timing = false;
        const auto out = gpu.zeros<uint32_t>(words);
        const sim::Outcome outcome = gpu.launch("k", {3, rows / 4}, {16, 4}, out);
        uint64_t sectors = 0;
        for (uint32_t word = 0; word < words; ++word) {
            const uint32_t column = word % 51;
            QCOMPARE(out[word], column < 48 ? word / 51 : 0);
            sectors += column < 48 && (column % 16 == 0 || word % 8 == 0) ? 1 : 0;
        }
        QCOMPARE(outcome.counters.globalStoreSectors, sectors);
        VERIFY_CONTAINS(errorOf([&] { gpu.launch("k", {3, rows / 4}, {16, 4}, gpu.zeros<uint32_t>(words - 1)); }),
                        "thread (15, 3, 0) of block (2, 9, 0) writes");
    }

    void warpsInLockstepGiveWhatTheyWouldAlone() {
        // Each thread sums a column. Its warp sets the column's length, and the last warp's lanes have their own.
        const std::string ptx = R"(.version 7.0
            .target sm_75
            .entry k(.param .u64 from, .param .u64 to) {
                .reg .b64 %d<4>; .reg .b32 %r<9>; .reg .pred %p;
                mov.u32 %r0, %tid.x; mov.u32 %r1, %ctaid.x; mad.lo.u32 %r2, %r1, 160, %r0;
                div.u32 %r3, %r0, 32; setp.eq.u32 %p, %r3, 4; rem.u32 %r4, %r0, 7; selp.u32 %r5, %r4, %r3, %p;
                ld.param.u64 %d0, [from]; mad.wide.u32 %d1, %r2, 4, %d0; mov.u32 %r6, 0;
            again:
                add.u32 %r6, %r6, 1; ld.global.u32 %r7, [%d1]; add.u32 %r6, %r6, %r7; add.u64 %d1, %d1, 640;
                setp.ne.u32 %p, %r5, 0; sub.u32 %r5, %r5, 1; @%p bra again;
                ld.param.u64 %d2, [to]; mad.wide.u32 %d3, %r2, 4, %d2; st.global.u32 [%d3], %r6;
            })";
        constexpr uint32_t blocks = 40;
        constexpr uint32_t threads = 160;
        Simulation gpu(ptx);
        gpu.options = {.timing = false, .check = true};
        const auto rows = gpu.zeros<uint32_t>(size_t{blocks + 6} * threads);
        std::iota(rows.begin(), rows.end(), 0);
        const auto sums = gpu.zeros<uint32_t>(size_t{blocks} * threads);
        const sim::Counters together = gpu.launch("k", {blocks}, {threads}, rows, sums).counters;
        for (uint32_t at = 0; at < sums.size(); ++at) {
            const uint32_t length = 1 + (at % threads < 128 ? at % threads / 32 : at % threads % 7);
            QCOMPARE(sums[at], length * (at + 1) + threads * length * (length - 1) / 2);
        }
        // A watched launch runs the kernel's own operations, a warp at a time.
        gpu.options.watch = sim::WarpPlace();
        const sim::Counters alone = gpu.launch("k", {blocks}, {threads}, rows, sums).counters;
        for (const auto& [name, counter] : sim::counterNames) {
            QVERIFY2(together.*counter == alone.*counter, name);
        }

        // A fault comes in its warp's own turn.
        gpu.options.watch.reset();
        const auto fewRows = gpu.zeros<uint32_t>(size_t{blocks} * threads);
        VERIFY_CONTAINS(errorOf([&] { gpu.launch("k", {blocks}, {threads}, fewRows, sums); }),
                        "thread (132, 0, 0) of block (34, 0, 0) reads");
    }

    void aFloatAtomicFlushesSubnormals() {
        const std::vector<float> olds{0x1p-127F, -0x1.000002p-126F, 0x1.fffffcp-127F, -0x1.fffffep-101F};
        const std::vector<float> addends{0x1p-126F, 0x1p-126F, -0x1p-100F, 0x1p-100F};
        const std::vector<float> sums{0x1p-126F, 0, -0x1p-100F, 0x1p-124F};
        Simulation gpu(kernelWith("mad.wide.u32 %d0, %t, 4, %out; ld.global.f32 %r0, [%d0+16];"
                                  "red.global.add.f32 [%d0], %r0;"));
        const auto data = gpu.zeros<float>(8);
        std::ranges::copy(addends, std::ranges::copy(olds, data.begin()).out);
        gpu.launch("k", {1}, {4}, data);
        QVERIFY(std::ranges::equal(data.first(4), sums));
    }
};

ATLAS_TEST(OptimisedTest)

} // namespace atlas::test::sim_optimised

#include "sim/optimised_test.moc"
