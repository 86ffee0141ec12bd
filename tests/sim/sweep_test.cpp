#include "helpers/simulation.h"
#include "sim/sweep/instruction_sweep.h"

namespace atlas::test::sim_sweep {

class SweepTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyFormGivesTheBitsThatAnH200Did_data() {
        QTest::addColumn<sim::HostIsa>("isa");
        for (const sim::HostIsa isa : hostIsas()) {
            QTest::addRow("instruction set %d", static_cast<int>(isa)) << isa;
        }
    }

    void everyFormGivesTheBitsThatAnH200Did() {
        QFETCH(sim::HostIsa, isa);
        const Path folder = testsFolder / "sim" / "sweep";
        const Strings forms = sweep::formsIn(readTextFile(folder / "forms.txt"));
        const Strings recorded = split(trimmed(readTextFile(folder / "h200.txt")), '\n');
        QCOMPARE(recorded.size(), forms.size());
        Strings wrong;
        for (size_t index = 0; index < forms.size(); ++index) {
            const sweep::Case one = sweep::caseOf(forms[index]);
            Simulation simulation(one.ptx);
            simulation.device = deviceTable().find("h200");
            simulation.isa = isa;
            simulation.options = {.timing = false, .check = contains(forms[index], "mma")};
            const std::span results = simulation.zeros<uint64_t>(one.resultWords());
            const std::span tiles = one.tiles.empty() ? results : simulation.buffer(one.tiles);
            const TimedOutcome outcome = simulation.launch("k", {one.blocks}, {sweep::blockThreads},
                                                           simulation.buffer(one.inputs), tiles, results);
            if (!outcome.findings.empty() || one.digestOf(results.data()) + " " + forms[index] != recorded[index]) {
                wrong.push_back(forms[index]);
            }
        }
        COMPARE_TEXT(join(wrong, "\n"), "");
    }
};

ATLAS_TEST(SweepTest)

} // namespace atlas::test::sim_sweep

#include "sim/sweep_test.moc"
