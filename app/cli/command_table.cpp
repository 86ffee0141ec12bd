#include "cli/command.h"

#include <string>
#include <vector>

namespace atlas::cli {

const std::vector<Command>& commands() {
    using enum Option::Kind;
    static const Option json{"--json", "", "Print one JSON document", Flag};
    static const Option device{"--device", "ID", "A GPU that `devices` lists, or the path of a device file"};
    static const Option backend{"--backend", "auto|cuda|sim", "Where kernels run; auto takes the GPU where it works"};
    static const Option noCheck{"--no-check", "", "Check only bounds and alignment", Flag};
    static const Option noTiming{"--no-timing", "", "Skip the timing model", Flag};
    static const Option sample{"--sample", "",
                               "Run only enough blocks to estimate the time and counters, with no checks", Flag};
    static const Option debug{"--debug", "", "Compile as nvcc -G does", Flag};
    static const Option include{"-I", "DIR", "A folder of headers", Repeated};
    static const Option define{"-D", "NAME[=VALUE]", "Define a macro", Repeated};
    static const Option nvcc{"--nvcc", "FLAG", "Another flag for the compiler, as in --nvcc=--use_fast_math", Repeated};
    static const Option jobs{"--jobs", "N", "Host threads"};
    static const Option longest{"--timeout", "SECONDS", "Stop after this long (60)"};
    static const Option theme{"--theme", "light|dark", "The colours"};
    static const Option set{"--set", "NAME=VALUE", "Set a parameter", Repeated};
    static const Option timeout{"--timeout", "SECONDS", "End a worker that takes longer over one launch (30)"};
    static const Option pack{"--pack", "DIR", "Add a course pack", Repeated};
    static const Option via{"--via", "COMMAND", "Run kernels in the worker that this shell command starts elsewhere"};
    static const Option wait{"--wait", "SECONDS",
                             "How long that may take to log in or queue (--timeout if given, or 3600)"};
    static const Option present{"--present", "", "As for a projector", Flag};
    static const std::string target =
        "A term's id or alias, lab/ID, guide/ID, calculator/ID, diagram/ID, tour/ID, path/ID or "
        "playlist/ID; or a source file, a saved run or a playlist";
    static const std::vector<Command> all{
        {"open",
         "Open the window (also with no command)",
         {{"target", "", target},
          device,
          backend,
          theme,
          pack,
          via,
          present,
          {"--software-rendering", "", "Draw the window without the graphics driver", Flag}}},
        {"screenshot",
         "Save a picture of the window; a lab is run first",
         {{"target", "", target, Required},
          {"--out", "F.png", "The file to write", Required},
          {"--size", "WxH", "In pixels (1440x900)"},
          theme,
          device,
          backend,
          pack,
          present,
          {"--step", "N", "Of a playlist, counted from 1"}}},
        {"terms", "List the term pages", {json, device, pack}},
        {"show", "Print a page", {{"term", "", "An id or alias", Required}, json, device, pack}},
        {"search",
         "Find terms, labs, diagrams and paths",
         {{"query", "", "Any words", Required}, {"--limit", "N", "At most this many (10)"}, json, pack}},
        {"check",
         "Report mistakes in the built-in content, or in your own",
         {{"place", "", "A course pack, or one page, diagram, device, playlist or saved run"}, json, pack}},
        {"new-pack", "Start a course pack with one page and one lab", {{"folder", "", "New or empty", Required}}},
        {"export",
         "Write the glossary in another form, or a saved run as a report",
         {{"form", "", "html, markdown, pdf, docset, anki or report", Required},
          {"--out", "PATH", "A folder for html, markdown and docset, and otherwise a file", Required},
          {"--run", "F.json", "The saved run to report on"},
          device,
          pack}},
        {"devices", "List the GPUs", {json, device, pack}},
        {"diagrams", "List the diagrams", {json, pack}},
        {"diagram",
         "Save a diagram as SVG, PNG or PDF",
         {{"id", "", "As `diagrams` lists it", Required},
          {"--out", "F.svg", "The file to write; also .png or .pdf", Required},
          device,
          {"--compare", "ID", "A second GPU, drawn beside the first"},
          {"--theme", "light|dark|greyscale", "The colours"},
          {"--width", "N", "The width to lay it out for (720)"},
          {"--run", "F.json", "Show on it what `launch --json` wrote"},
          {"--mark", "TERM", "Mark the parts of that term"},
          set,
          pack}},
        {"occupancy",
         "Work out how many blocks fit on an SM",
         {{"--threads", "N", "Per block", Required},
          {"--registers", "N", "Per thread (32)"},
          {"--shared", "BYTES", "Per block (0)"},
          {"--carveout", "PERCENT", "The shared-memory preference"},
          device,
          pack,
          json}},
        {"calc",
         "Work through a calculator: occupancy, roofline, inference or training",
         {{"id", "", "Its name", Required}, set, device, pack, json}},
        {"labs", "List the labs", {json, pack}},
        {"lab",
         "Run a lab",
         {{"id", "", "As `labs` lists it", Required},
          set,
          device,
          backend,
          timeout,
          pack,
          via,
          wait,
          {"--csv", "", "Print comma-separated values", Flag},
          {"--save", "F.json", "Also save the run there, for `open`"},
          {"--resume", "F.json", "Keep the points of a saved run that was cut short, and run the rest"},
          {"--report", "F.pdf", "Also write a one-page report"},
          {"--chart", "F.png", "Also draw the chart; .png or .svg"},
          theme,
          json}},
        {"launch",
         "Run one kernel of your own, with checks, counters and a time",
         {{"file", "", "A .cu or .ptx file", Required},
          {"--kernel", "NAME", "As written or as mangled; needless where there is only one"},
          {"--grid", "X[,Y[,Z]]", "Blocks (1)"},
          {"--block", "X[,Y[,Z]]", "Threads in each (1)"},
          {"--shared", "BYTES", "Dynamic shared memory"},
          {"--carveout", "PERCENT", "The shared-memory preference"},
          {"--arg", "ARGUMENT",
           "TYPE:VALUE, or TYPE[COUNT]:FILL with zeros, ones, iota, random, uninit or @FILE. The types are i8 to i64, "
           "u8 to u64, f16, bf16, f32 and f64",
           Repeated},
          {"--dump", "N=FILE", "Write argument N, counted from 0, afterwards", Repeated},
          include,
          define,
          nvcc,
          noCheck,
          noTiming,
          sample,
          {"--cold", "", "Time it with L2 emptied, and not as the same launch left it", Flag},
          debug,
          jobs,
          longest,
          device,
          backend,
          pack,
          via,
          wait,
          json}},
        {"run",
         "Build and run a whole CUDA program, with your rights. Its own arguments follow --",
         {{"files", "", "Its .cu, .cpp and .c files", Several},
          include,
          define,
          nvcc,
          {"--report", "F.json", "Write every launch and finding there"},
          noCheck,
          noTiming,
          sample,
          debug,
          jobs,
          longest,
          {"--memory", "MIB", "Stop it once it uses this much (4096)"},
          device,
          backend,
          pack}},
        {"exercises", "List the exercises", {json, pack}},
        {"grade",
         "Grade an answer to an exercise",
         {{"id", "", "As `exercises` lists it", Required}, {"file", "", "The answer", Required}, device, pack, json}},
        {"doctor",
         "Check the driver, the GPU and the toolkit",
         {{"--self-test", "", "Compare both back ends on every built-in kernel", Flag},
          device,
          backend,
          timeout,
          pack,
          via,
          wait,
          json}},
        {"worker", "Serve launches on standard input and output", {}},
    };
    return all;
}

} // namespace atlas::cli
