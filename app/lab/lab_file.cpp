#include "lab/lab.h"

#include "lab/toml_lists.h"
#include "support/folder.h"

#include <numeric>

namespace atlas::lab {
namespace {

constexpr int labFormat = 1;

Chart readChart(const Toml& table) {
    table.allowOnly({"value", "label", "unit", "logarithmic", "roofline", "ceiling", "ceiling_label"});
    return {Formula::from(table["value"]), table["label"].text(),  table["unit"].text(),
            table.flag("logarithmic"),     table.flag("roofline"), Formula::from(table, "ceiling", "0"),
            table.text("ceiling_label")};
}

Rung readRung(const Toml& table) {
    table.allowOnly({"name", "kernel", "values", "region", "counter", "counter_label"});
    return {table["name"].text(),
            table.text("kernel"),
            Definitions(table, "values"),
            table.text("region"),
            Formula::from(table, "counter", "0"),
            table.text("counter_label"),
            table.where()};
}

Sweep readSweep(const Toml& table, const Toml& file) {
    table.allowOnly({"when", "title", "variable", "over", "rungs", "where", "x", "x_label", "logarithmic", "x_bytes",
                     "sentence", "chart"});
    Sweep sweep{Formula::from(table, "when", "1"),
                TextTemplate::from(table["title"]),
                table["variable"].text(),
                {},
                Formula::from(table, "where", "1"),
                Formula::from(table, "x", table["variable"].text()),
                table["x_label"].text(),
                table.flag("logarithmic"),
                table.flag("x_bytes"),
                TextTemplate::from(table["sentence"]),
                readEach(table, "rungs", readRung),
                readChart((table.find("chart") ? table : file)["chart"])};
    if (sweep.rungs.empty()) {
        sweep.over = readEach(table["over"], [](const Toml& value) { return value.number(); });
    } else {
        sweep.over.resize(sweep.rungs.size());
        std::iota(sweep.over.begin(), sweep.over.end(), 0);
    }
    return sweep;
}

SeriesPlan readSeries(const Toml& table, const Lab& lab) {
    table.allowOnly({"name", "values", "when", "calculated", "sequence", "level"});
    const bool usesSequence = table.flag("sequence", !lab.launch);
    if (usesSequence ? !lab.sequence : !lab.launch) {
        table.fail(std::string("this series needs a ") +
                   (usesSequence && lab.launch ? "[sequence]" : "[launch] or a [sequence]"));
    }
    return {TextTemplate::from(table["name"]),
            Definitions(table, "values"),
            Formula::from(table, "when", "1"),
            table.find("calculated") ? std::optional(Formula::from(table["calculated"])) : std::nullopt,
            usesSequence,
            table.flag("level")};
}

PublishedPlan readPublished(const Toml& table) {
    table.allowOnly({"name", "credit", "device", "when", "points"});
    const auto readPoint = [](const Toml& pair) {
        if (pair.items().size() != 2) {
            pair.fail("a point is written [x, value]");
        }
        return std::pair(pair.items()[0].number(), pair.items()[1].number());
    };
    return {table["name"].text(), table["credit"].text(), table["device"].text(), Formula::from(table, "when", "1"),
            readEach(table["points"], readPoint)};
}

TablePlan tableFrom(const Toml& table, const char* nameKey) {
    return {table[nameKey].text(), Formula::from(table, "count", "0"), Formula::from(table["expected"]),
            Formula::from(table, "terms", "1"), table.flag("largest")};
}

PicturePlan readPicture(const Toml& table) {
    table.allowOnly({"kind", "title", "caption", "bars"});
    const auto readBar = [](const Toml& bar) {
        bar.allowOnly({"label", "value", "text"});
        return PicturePlan::Bar{TextTemplate::from(bar["label"]), Formula::from(bar["value"]),
                                TextTemplate::from(bar["text"])};
    };
    return {TextTemplate::from(table["kind"]), TextTemplate::from(table["title"]), TextTemplate::from(table["caption"]),
            readEach(table, "bars", readBar)};
}

Requirement readRequirement(const Toml& table) {
    table.allowOnly({"holds", "why"});
    return {Formula::from(table["holds"]), TextTemplate::from(table["why"])};
}

} // namespace

Lab readLab(const Path& file, const Path& root) {
    const Toml table = Toml::read(file);
    table.requireFormat(labFormat);
    table.allowOnly({"format", "title", "source", "requires", "parameters", "sweeps", "series", "published", "values",
                     "launch", "sequence", "reference", "chart", "picture"});
    Lab lab{slugOf(file.parent_path().filename().string()), table["title"].text(), table.where(),
            fileWithin(root, file.parent_path(), table["source"].text(), table["source"].where()), root};
    if (std::error_code ignored; !std::filesystem::is_regular_file(lab.source, ignored)) {
        table["source"].fail("there is no file '" + table["source"].text() + "' beside this one");
    }

    lab.requirements = readEach(table, "requires", readRequirement);
    lab.parameters = Parameters(table);
    lab.sweeps = readEach(table["sweeps"], [&whole = table](const Toml& sweep) { return readSweep(sweep, whole); });
    lab.published = readEach(table, "published", readPublished);
    lab.values = Definitions(table, "values");
    if (table.find("launch")) {
        lab.launch = LaunchPlan::from(table["launch"]);
    }
    if (table.find("sequence")) {
        lab.sequence = SequencePlan::from(table["sequence"]);
    }
    lab.series = readEach(table["series"], [&](const Toml& series) { return readSeries(series, lab); });
    lab.reference = ReferencePlan::from(table["reference"]);
    lab.picture = readPicture(table["picture"]);
    return lab;
}

ReferencePlan ReferencePlan::from(const Toml& table) {
    table.allowOnly({"output", "expected", "terms", "largest", "tolerance", "absolute", "tables"});
    const auto readTable = [](const Toml& one) {
        one.allowOnly({"name", "count", "expected", "terms", "largest"});
        return tableFrom(one, "name");
    };
    return {readEach(table, "tables", readTable), tableFrom(table, "output"), Formula::from(table, "tolerance", "0"),
            Formula::from(table, "absolute", "0")};
}

std::vector<Lab> readLabs(const Path& data, std::vector<Problem>& problems) {
    std::vector<Lab> labs;
    for (const Path& file : filesUnder(data / "kernels", ".toml")) {
        collectProblems(problems, [&] {
            Lab& lab = labs.emplace_back(readLab(file, data / "kernels"));
            lab.compiled = data / "compiled" / lab.id / lab.source.filename();
        });
    }
    return labs;
}

} // namespace atlas::lab
