#include "helpers/simulation.h"
#include "sim/both_sides.h"

#include <random>

namespace atlas::test::sim_arithmetic {

namespace {

constexpr size_t threads = 1000; // The last warp is partly idle.

template <typename T>
std::vector<T> awkwardValues(std::mt19937_64& random) {
    using Limits = std::numeric_limits<T>;
    const std::vector<T> edges{0,
                               1,
                               static_cast<T>(-1),
                               Limits::max(),
                               Limits::lowest(),
                               Limits::min(),
                               Limits::denorm_min(),
                               Limits::infinity(),
                               Limits::quiet_NaN()};
    std::vector<T> values(threads);
    for (T& value : values) {
        const auto bits = static_cast<int64_t>(random()) >> (random() % 64);
        value = random() % 4 == 0 ? edges[random() % edges.size()]
                                  : static_cast<T>(bits) / static_cast<T>(std::is_integral_v<T> ? 1 : 16);
    }
    return values;
}

/// The first result that differs from the host's, on the portable path or the vector one.
template <typename T>
std::string disagreement(const std::string& kernel, void (*onHost)(T, T, T*)) {
    std::mt19937_64 random(7);
    for (const sim::HostIsa isa : hostIsas()) {
        Simulation gpu;
        gpu.isa = isa;
        const auto a = gpu.buffer(awkwardValues<T>(random));
        const auto b = gpu.buffer(awkwardValues<T>(random));
        const auto out = gpu.zeros<T>(threads * resultsPerThread);
        gpu.launch(kernel, {1}, {threads}, a, b, out);
        std::vector<T> expected(out.size());
        for (size_t i = 0; i < out.size(); ++i) {
            const size_t thread = i / resultsPerThread;
            onHost(a[thread], b[thread], &expected[thread * resultsPerThread]);
            if (out[i] != expected[i] && !(std::isnan(out[i]) && std::isnan(expected[i]))) {
                return "result " + std::to_string(i % resultsPerThread) + " of " + std::to_string(a[thread]) + " and " +
                       std::to_string(b[thread]);
            }
        }
    }
    return {};
}

} // namespace

class ArithmeticTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void integersAgreeWithTheHost() {
        COMPARE_TEXT(disagreement<int8_t>("integers<signed char, unsigned char>", integerResults<int8_t, uint8_t>), "");
        COMPARE_TEXT(disagreement<int16_t>("integers<short, unsigned short>", integerResults<int16_t, uint16_t>), "");
        COMPARE_TEXT(disagreement<int32_t>("integers<int, unsigned int>", integerResults<int32_t, uint32_t>), "");
        COMPARE_TEXT(disagreement<uint32_t>("integers<unsigned int, unsigned int>", integerResults<uint32_t, uint32_t>),
                     "");
        COMPARE_TEXT(disagreement<int64_t>("integers<long, unsigned long>", integerResults<int64_t, uint64_t>), "");
        COMPARE_TEXT(
            disagreement<uint64_t>("integers<unsigned long, unsigned long>", integerResults<uint64_t, uint64_t>), "");
    }

    void floatsAgreeWithTheHost() {
        COMPARE_TEXT(disagreement<float>("floats<float>", floatResults<float>), "");
        COMPARE_TEXT(disagreement<double>("floats<double>", floatResults<double>), "");
    }

    // Where C++ has no answer, the PTX specification gives one.
    void followsPtxWhereCppIsUndefined_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<uint32_t>("expected");
        const auto row = [](const char* code, uint32_t expected) { QTest::newRow(code) << code << expected; };
        row("shl.b32 %r0, 1, 40;", 0);
        row("shr.s32 %r0, -8, 40;", 0xFFFFFFFF);
        row("div.s32 %r0, 0x80000000, -1;", 0x80000000);
        row("mul.hi.s32 %r0, -2, 3;", 0xFFFFFFFF);
        row("bfe.s32 %r0, 0xF00, 8, 4;", 0xFFFFFFFF);
        row("bfe.s32 %r0, 0x80000000, 28, 8;", 0xFFFFFFF8);
        row("bfe.u32 %r0, 0xF00, 8, 0;", 0);
        row("bfi.b32 %r0, 0xAB, 0xFFFFFFFF, 4, 8;", 0xFFFFFABF);
        row("clz.b32 %r0, 0;", 32);
        row("popc.b64 %r0, -1;", 64);
        row("cvt.rzi.s32.f32 %r0, 1e20;", 0x7FFFFFFF);
        row("cvt.rzi.u32.f32 %r0, -5.0;", 0);
        row("cvt.rzi.s32.f32 %r0, 0f7FC00000;", 0);
        row("cvt.rni.s32.f32 %r0, 2.5;", 2);
        row("cvt.sat.u8.s32 %r0, 300;", 255);
        row("add.sat.f32 %r0, 0.75, 0.75;", 0x3F800000);
        row("add.ftz.f32 %r0, 0f00000001, 0f00000001;", 0);
        // The square of 1 + 2^-12 ends in 2^-24, which only a fused sum keeps.
        row("mul.f32 %r1, 0f3F800800, 0f3F800800; sub.f32 %r0, %r1, 0f3F801000;", 0x33800000);
        row("mul.f32 %r1, 0f3F800800, 0f3F800800; sub.f32 %r0, 0f3F801000, %r1;", 0xB3800000);
        row("mul.rn.f32 %r1, 0f3F800800, 0f3F800800; sub.f32 %r0, %r1, 0f3F801000;", 0);
        row("mov.b32 %r2, 0x3F800800; mul.f32 %r1, %r2, %r2; mov.b32 %r2, 0; sub.f32 %r0, %r1, 0f3F801000;", 0);
        // Just under the least normal number, to which it would round.
        row("mul.ftz.f32 %r0, 0f00800000, 0f3F7FFFFF;", 0);
        row("mul.ftz.f32 %r0, 0f00800000, 1.0;", 0x00800000);
        // Each is a little past a tie, which rounding twice would lose: 7 * 37 - 2^-100, and 2^63 + 2^55 + 1.
        row("mov.b16 %h1, 0x40E0; mov.b16 %h2, 0x4214; mov.b16 %h3, 0x8D80; fma.rn.bf16 %h0, %h1, %h2, %h3; "
            "cvt.u32.u16 %r0, %h0;",
            0x4381);
        row("cvt.rn.bf16.u64 %h0, 0x8080000000000001; cvt.u32.u16 %r0, %h0;", 0x5F01);
        row("min.f32 %r0, 0f00000000, 0f80000000;", 0x80000000);
        row("ex2.approx.f32 %r0, 3.0;", 0x41000000);
        row("mov.b32 {%h0, %h1}, 0x12345678; mov.b32 %r0, {%h1, %h0};", 0x56781234);
        row("setp.ltu.f32 %p0|%p1, 0f7FC00000, 1.0; setp.eq.and.s32 %p2, 1, 1, !%p1; selp.b32 %r0, 1, 2, %p2;", 1);
    }

    void followsPtxWhereCppIsUndefined() {
        QFETCH(QString, code);
        Simulation gpu(kernelWith(code.toStdString() + "st.global.b32 [%out], %r0;"));
        const auto out = gpu.zeros<uint32_t>(1);
        gpu.launch("k", {1}, {1}, out);
        QTEST(out[0], "expected");
    }
};

ATLAS_TEST(ArithmeticTest)

} // namespace atlas::test::sim_arithmetic

#include "sim/arithmetic_test.moc"
