// VectorRoutines, in each instruction set that this processor has, against the host's own arithmetic.
#include "helpers/simulation.h"

#include <cmath>
#include <numeric>
#include <random>

namespace atlas::test::sim_vectors {

class VectorsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anElementaryFunctionIsTheNearestFloatOrTheNext() {
        const std::map<std::string, double (*)(double)> functions{
            {"ex2", std::exp2}, {"lg2", std::log2}, {"tanh", std::tanh}, {"sin", std::sin}, {"cos", std::cos}};
        std::vector<float> inputs{0, -0.0F, 1, INFINITY, -INFINITY, NAN, 0x1p-140F, -140, 127.5F, 128, 1e30F, -1e30F};
        std::mt19937 random(3);
        while (inputs.size() < 1024) {
            inputs.push_back(
                std::ldexp(std::normal_distribution<float>()(random), static_cast<int>(random() % 36) - 18));
        }
        for (const sim::HostIsa isa : hostIsas()) {
            for (const auto& [name, exact] : functions) {
                Simulation gpu(kernelWith("mad.wide.u32 %d0, %t, 4, %out; ld.global.f32 %r0, [%d0];" + name +
                                          ".approx.f32 %r1, %r0; st.global.f32 [%d0], %r1;"));
                gpu.isa = isa;
                const auto values = gpu.buffer(inputs);
                gpu.launch("k", {1}, {1024}, values);
                for (size_t at = 0; at < inputs.size(); ++at) {
                    const auto wanted = static_cast<float>(exact(inputs[at]));
                    const int64_t steps = int64_t{std::bit_cast<int32_t>(values[at])} - std::bit_cast<int32_t>(wanted);
                    QVERIFY2(std::isnan(wanted) ? std::isnan(values[at]) : std::abs(steps) <= 1,
                             (name + " of " + std::to_string(inputs[at])).c_str());
                }
            }
        }
    }

    void vectorsKeepTheirElementsApart() {
        // Each thread reverses one vector, which is its own or lies elsewhere in its warp.
        const std::map<uint32_t, std::string> reversals{
            {2, "ld.global.v2.u32 {%r1, %r2}, [%d0]; st.global.v2.u32 [%d0], {%r2, %r1};"},
            {4, "ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%d0]; st.global.v4.u32 [%d0], {%r4, %r3, %r2, %r1};"}};
        for (const sim::HostIsa isa : hostIsas()) {
            for (const auto& [length, reversal] : reversals) {
                for (const std::string swizzle : {"0", "21"}) {
                    std::string body = "xor.b32 %r0, %t, " + swizzle;
                    body += "; mad.wide.u32 %d0, %r0, " + std::to_string(4 * length) + ", %out;" + reversal;
                    Simulation gpu(kernelWith(body));
                    gpu.isa = isa;
                    const auto words = gpu.zeros<uint32_t>(size_t{96} * length);
                    std::iota(words.begin(), words.end(), 0);
                    gpu.launch("k", {3}, {96}, words);
                    for (uint32_t at = 0; at < words.size(); ++at) {
                        QCOMPARE(words[at], at ^ (length - 1));
                    }
                }
            }
        }
    }
};

ATLAS_TEST(VectorsTest)

} // namespace atlas::test::sim_vectors

#include "sim/vectors_test.moc"
