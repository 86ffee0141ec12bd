#include "helpers/simulation.h"

#include <random>
#include <set>

namespace atlas::test::sim_races {

namespace {

constexpr int threads = 96;

/// Threads from `first` up to `end` use element `thread / repeat % period * stride + offset`.
struct Step {
    bool writes;
    int words;
    int first;
    int end;
    int repeat;
    int period;
    int stride;
    int offset;

    bool uses(int thread, int word) const {
        const int element = thread / repeat % period * stride + offset;
        return thread >= first && thread < end && word / words == element;
    }

    /// Every store has a value of its own, since threads that store the same do not race.
    std::string ptx(bool isShared, int number) const {
        const std::string space = isShared ? ".shared" : ".global";
        const std::string value = std::array{"%r1", "{%r1, %r1}", "", "{%r1, %r1, %r1, %r1}"}[words - 1];
        const std::string loaded = std::array{"%r0", "{%r0, %r1}", "", "{%r0, %r1, %r2, %r3}"}[words - 1];
        const std::string type = (words == 1 ? "" : ".v" + std::to_string(words)) + ".u32 ";
        const auto text = [](int count) { return std::to_string(count); };
        return "div.u32 %r0, %t, " + text(repeat) + "; rem.u32 %r0, %r0, " + text(period) + "; mad.lo.u32 %r0, %r0, " +
               text(stride) + ", " + text(offset) + "; mov.u64 %d0, " + (isShared ? "tile" : "%out") +
               "; mad.wide.u32 %d0, %r0, " + text(4 * words) + ", %d0; add.u32 %r1, %t, " + text(1000 * (number + 1)) +
               "; setp.ge.u32 %p0, %t, " + text(first) + "; setp.lt.and.u32 %p0, %t, " + text(end) + ", %p0; @%p0 " +
               (writes ? "st" + space + type + "[%d0], " + value : "ld" + space + type + loaded + ", [%d0]") + ";\n";
    }
};

constexpr int mostWords = 4 * (2 * threads + 200);

Step randomStep(std::mt19937& random) {
    const auto oneOf = [&](std::initializer_list<int> choices) { return choices.begin()[random() % choices.size()]; };
    return {.writes = oneOf({0, 1}) == 1,
            .words = oneOf({1, 1, 1, 2, 4}),
            .first = oneOf({0, 0, 0, 3, 32}),
            .end = oneOf({threads, threads, 37, 64}),
            .repeat = oneOf({1, 1, 1, 1, 1, 1, 16}),
            .period = oneOf({threads, threads, threads, threads, threads, 16}),
            .stride = oneOf({1, 1, 1, 2}),
            .offset = oneOf({0, 0, 0, 1, 5, 34, 100, 200})};
}

/// By looking at every word.
bool hasRace(std::span<const Step> steps) {
    for (int word = 0; word < mostWords; ++word) {
        std::set<int> users;
        bool isWritten = false;
        for (const Step& step : steps) {
            for (int thread = 0; thread < threads; ++thread) {
                if (step.uses(thread, word)) {
                    users.insert(thread);
                    isWritten = isWritten || step.writes;
                }
            }
        }
        if (isWritten && users.size() > 1) {
            return true;
        }
    }
    return false;
}

} // namespace

class RacesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRaceIsFoundExactlyWhereThereIsOne() {
        std::mt19937 random(1);
        int races = 0;
        constexpr int trials = 800;
        for (int trial = 0; trial < trials; ++trial) {
            const std::array steps{randomStep(random), randomStep(random), randomStep(random)};
            const bool isShared = trial % 2 == 0;
            const size_t barrierAt = 1 + random() % 3;
            // Shared memory is filled first, so that no read is of nothing.
            std::string body = ".shared .align 16 .b32 tile[" + std::to_string(mostWords + threads) +
                               "]; mov.u64 %d0, tile; mad.wide.u32 %d0, %t, 4, %d0;\n";
            for (int word = 0; word < mostWords; word += threads) {
                body += "st.shared.u32 [%d0+" + std::to_string(4 * word) + "], 0;";
            }
            for (size_t number = 0; number < steps.size(); ++number) {
                body += number == 0 || number == barrierAt ? "bar.sync 0;" : "";
                body += steps[number].ptx(isShared, static_cast<int>(number));
            }

            Simulation gpu(kernelWith(body));
            gpu.options = {.timing = false, .check = true};
            const sim::Outcome outcome = gpu.launch("k", {1}, {threads}, gpu.zeros<uint32_t>(mostWords));
            const bool isFound = std::ranges::count(outcome.findings, sim::FindingKind::Race, &sim::Finding::kind) > 0;
            const bool isThere =
                hasRace(std::span(steps).first(barrierAt)) || hasRace(std::span(steps).subspan(barrierAt));
            QVERIFY2(isFound == isThere, ((isThere ? "missed in " : "imagined in ") + body).c_str());
            races += isThere ? 1 : 0;
        }
        VERIFY_BETWEEN(races, 0.25 * trials, 0.75 * trials);
    }

    void threadsThatShareAWordRaceOnlyOverTheSameBytes() {
        for (const int bytes : {1, 2}) {
            const std::string type = ".global.u" + std::to_string(8 * bytes);
            for (const int offset : {0, 1, 3}) {
                for (const int distance : {0, 1, 2, 40}) {
                    const auto at = [&](int element) { return "[%d0+" + std::to_string(bytes * element) + "]"; };
                    std::string body = "mad.wide.u32 %d0, %t, " + std::to_string(bytes) + ", %out; add.u32 %r0, %t, 1;";
                    body += "st" + type + at(offset) + ", %r0;";
                    body += "ld" + type + " %r1, " + at(offset + distance) + ";";
                    Simulation gpu(kernelWith(body));
                    gpu.options = {.timing = false, .check = true};
                    const sim::Outcome outcome = gpu.launch("k", {1}, {threads}, gpu.zeros<uint32_t>(128));
                    QVERIFY2(outcome.findings.empty() == (distance == 0), body.c_str());
                }
            }
        }
    }

    void anAtomicRacesOnlyWithAPlainAccess() {
        const std::map<std::string, bool> races{{"red.SPACE.max.u32 [%d0+128], %t;", false},
                                                {"ld.SPACE.u32 %r0, [%d0]; st.SPACE.u32 [%d0], 9;", false},
                                                {"ld.SPACE.u32 %r0, [%d0+128];", true},
                                                {"st.SPACE.u32 [%d0+128], 77;", true}};
        for (const std::string space : {"shared", "global"}) {
            for (const auto& [other, isRace] : races) {
                for (const bool comesFirst : {false, true}) {
                    std::string body = ".shared .b32 tile[256]; mov.u64 %d0, ";
                    body += space == "shared" ? "tile" : "%out";
                    body +=
                        "; mad.wide.u32 %d0, %t, 4, %d0; st.SPACE.u32 [%d0], 1; st.SPACE.u32 [%d0+384], 1; bar.sync 0;";
                    const std::string add = "red.SPACE.add.u32 [%d0], 2;";
                    body += comesFirst ? other + add : add + other;
                    Simulation gpu(kernelWith(replaced(body, "SPACE", space)));
                    gpu.options = {.timing = false, .check = true};
                    const sim::Outcome outcome = gpu.launch("k", {1}, {threads}, gpu.zeros<uint32_t>(256));
                    QVERIFY2(outcome.findings.empty() != isRace, (space + ": " + body).c_str());
                }
            }
        }
    }

    void aSpareLoadRacesOnlyIfItsValueIsUsed_data() {
        QTest::addColumn<QString>("use");
        QTest::addColumn<bool>("races");
        QTest::newRow("none") << "" << false;
        QTest::newRow("by the owners") << "@%p0 st.global.u32 [%d1+256], %r2;" << false;
        QTest::newRow("by the others") << "@!%p0 st.global.u32 [%d1+256], %r2;" << true;
        QTest::newRow("by all") << "st.global.u32 [%d1+256], %r2;" << true;
        QTest::newRow("in a branch") << "setp.eq.u32 %p1, %r2, 9; @%p1 bra out; bar.sync 0; out:" << true;
        QTest::newRow("in a guard") << "setp.eq.u32 %p1, %r2, 9; @%p1 st.global.u32 [%d1+256], 1;" << true;
        QTest::newRow("in the owners' guard")
            << "setp.eq.u32 %p1, %r2, 9; and.pred %p2, %p1, %p0; @%p2 st.global.u32 [%d1+256], 1;" << false;
    }

    void aSpareLoadRacesOnlyIfItsValueIsUsed() {
        QFETCH(QString, use);
        QFETCH(bool, races);
        // Two warps load each element, and one of them stores it back: first the earlier, and then the later.
        for (const std::string owners : {"lt", "ge"}) {
            Simulation gpu(kernelWith("and.b32 %r0, %t, 31; mad.wide.u32 %d0, %r0, 4, %out;"
                                      "mad.wide.u32 %d1, %t, 4, %out; ld.global.u32 %r1, [%d0]; add.u32 %r2, %r1, 1;"
                                      "setp." +
                                      owners + ".u32 %p0, %t, 32; @%p0 st.global.u32 [%d0], %r2;" + use.toStdString()));
            gpu.options = {.timing = false, .check = true};
            const sim::Outcome outcome = gpu.launch("k", {1}, {64}, gpu.zeros<uint32_t>(128));
            QCOMPARE(std::ranges::count(outcome.findings, sim::FindingKind::Race, &sim::Finding::kind), races ? 1 : 0);
        }
    }

    void jobsThatHandOverTheirNotesMissNoRace() {
        // Each thread adds to a word on a page of its own, so that one block fills a job's share of memory. Its
        // loop makes the jobs worth that. With a period of 39, the last block comes back to the words of the first.
        constexpr uint32_t blocks = 40;
        for (const bool wraps : {false, true}) {
            Simulation gpu(
                kernelWith(std::string("mov.u32 %r0, %ctaid.x; rem.u32 %r1, %r0, ") + (wraps ? "39" : "40") +
                           "; mad.lo.u32 %r2, %r1, 256, %t; mad.wide.u32 %d0, %r2, 4096, %out;"
                           "mov.u32 %r5, 0; work: add.u32 %r5, %r5, 1; setp.lt.u32 %p0, %r5, 1000; @%p0 bra work;"
                           "ld.global.u32 %r3, [%d0]; add.u32 %r4, %r3, 1; st.global.u32 [%d0], %r4;"));
            gpu.options = {.timing = false, .check = true, .jobs = 64};
            const auto data = gpu.zeros<uint32_t>(size_t{blocks} * 256 * 1024);
            const sim::Outcome outcome = gpu.launch("k", {blocks}, {256}, data);
            QCOMPARE(outcome.findings.size(), wraps ? 1U : 0U);
            QCOMPARE(outcome.jobsUsed > 1, !wraps);
            for (size_t page = 0; page < size_t{blocks} * 256; ++page) {
                const size_t block = page / 256;
                QCOMPARE(data[page * 1024], wraps ? 1U + (block == 0) - (block == 39) : 1U);
            }
        }
    }
};

ATLAS_TEST(RacesTest)

} // namespace atlas::test::sim_races

#include "sim/races_test.moc"
