#include "helpers/simulation.h"

#include <QLibrary>
#include <QProcess>

#include <random>

namespace atlas::test::sim_generated {

namespace {

// These keep every expression defined in C++, so that the two compilers owe the same answer.
const char* const preamble = "#include <cmath>\n#include <type_traits>\nusing U = unsigned long long;\n"
                             "#ifdef __CUDACC__\n#define BOTH __device__\n#else\n#define BOTH\n#endif\n"
                             "template <class T, class V> BOTH T as(V v) { return std::is_integral<T>::value && "
                             "!std::is_integral<V>::value ? T((long long)(v > -1e18 && v < 1e18 ? v : 0)) : T(v); }\n"
                             "template <class T> BOTH T divisor(T v) { return v == 0 || v == T(-1) ? T(7) : v; }\n";
const char* const entries = "#ifdef __CUDACC__\n__global__ void onDevice(const U* in, U* out, int n) { all(in[2 * "
                            "threadIdx.x], in[2 * threadIdx.x + 1], out + threadIdx.x * n); }\n"
                            "#else\nextern \"C\" void onHost(U a, U b, U* out) { all(a, b, out); }\n#endif\n";

class Generator {
public:
    std::mt19937_64 random{2026};

    std::string function(int number) {
        const size_t type = number % types_.size();
        const std::string result = expression(type, 4);
        return "BOTH U f" + std::to_string(number) + "(U a, U b) { return " +
               (type < firstFloat ? result : "as<U>(" + result + " * 4096)") + "; }\n";
    }

private:
    static constexpr size_t firstFloat = 8;

    std::string expression(size_t type, int depth) {
        const std::string cast = "as<" + types_[type] + ">(";
        if (depth == 0) {
            return cast + pick({"a", "(long long)b", "a >> 20", "(int)b", std::to_string(random() % 300)}) + ")";
        }
        const std::string form = type < firstFloat
                                     ? pick({"U(X) + U(Y)", "U(X) - U(Y)", "U(X) * U(Y)", "X / divisor(Y)",
                                             "X % divisor(Y)", "X / 10", "X & Y", "X | Y", "X ^ ~Y", "U(X) << (Y & 63)",
                                             "X >> (Y & 7)", "X < Y ? X : Y", "X >= Y", "Z", "Z"})
                                     : pick({"X + Y", "X - Y", "X * Y / 1000", "X / divisor(Y)",
                                             "std::sqrt(std::fabs(X))", "std::floor(X)", "X < Y ? X : Y", "-X", "Z"});
        std::string text;
        for (const char c : form) {
            if (c == 'X' || c == 'Y') {
                text += expression(type, depth - 1);
            } else if (c == 'Z') {
                text += expression(random() % types_.size(), depth - 1);
            } else {
                text += c;
            }
        }
        return cast + text + ")";
    }

    std::string pick(const Strings& choices) { return choices[random() % choices.size()]; }

    Strings types_{"signed char", "unsigned char", "short", "unsigned short", "int",
                   "unsigned",    "long long",     "U",     "float",          "double"};
};

} // namespace

class GeneratedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void deviceAndHostAgree() {
        constexpr int functions = 96;
        constexpr uint32_t threads = 64;
        Generator generator;
        std::string source = preamble;
        std::string calls;
        for (int n = 0; n < functions; ++n) {
            source += generator.function(n);
            calls += "out[" + std::to_string(n) + "] = f" + std::to_string(n) + "(a, b);\n";
        }
        source += "BOTH void all(U a, U b, U* out) {\n" + calls + "}\n" + entries;
        const Scratch folder;
        const QString file = qt(folder.write("generated.cu", source).string());
        QCOMPARE(QProcess::execute(
                     "c++", {"-x", "c++", "-ffp-contract=off", "-w", "-shared", "-fPIC", file, "-o", file + ".so"}),
                 0);
        const auto onHost =
            reinterpret_cast<void (*)(uint64_t, uint64_t, uint64_t*)>(QLibrary::resolve(file + ".so", "onHost"));
        QVERIFY(onHost);

        std::vector<uint64_t> inputs(size_t{2} * threads);
        std::ranges::generate(inputs,
                              [&] { return static_cast<int64_t>(generator.random()) >> (generator.random() % 64); });
        std::vector<uint64_t> expected(size_t{functions} * threads);
        for (size_t thread = 0; thread < threads; ++thread) {
            onHost(inputs[2 * thread], inputs[2 * thread + 1], &expected[thread * functions]);
        }
        for (const char* mode : {"-lineinfo", "-G"}) {
            QCOMPARE(QProcess::execute(ATLAS_NVCC,
                                       {"-ptx", "-w", "--fmad=false", "-arch=sm_80", mode, file, "-o", file + ".ptx"}),
                     0);
            for (const sim::HostIsa isa : hostIsas()) {
                Simulation gpu(readTextFile(file.toStdString() + ".ptx"));
                gpu.isa = isa;
                const auto out = gpu.zeros<uint64_t>(expected.size());
                gpu.launch("onDevice", {1}, {threads}, gpu.buffer(inputs), out, functions);
                const auto wrong = std::ranges::mismatch(out, expected).in1 - out.begin();
                QVERIFY2(wrong == std::ssize(out), qPrintable(QString("f%1 with %2").arg(wrong % functions).arg(mode)));
            }
        }
    }
};

ATLAS_TEST(GeneratedTest)

} // namespace atlas::test::sim_generated

#include "sim/generated_test.moc"
