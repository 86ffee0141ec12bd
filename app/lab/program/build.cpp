#include "lab/program/build.h"

#include "ptx/parser.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"

#include <QRegularExpression>

#include <algorithm>

namespace atlas::lab {
namespace {

namespace fs = std::filesystem;

/// NVIDIA's libraries by the prefix of their names.
const std::map<std::string, std::string> libraries{
    {"cublas", "cuBLAS"}, {"curand", "cuRAND"}, {"cufft", "cuFFT"}, {"cusparse", "cuSPARSE"}, {"cusolver", "cuSOLVER"},
    {"cudnn", "cuDNN"},   {"nccl", "NCCL"},     {"npp", "NPP"},     {"nvrtc", "NVRTC"}};

std::string libraryOf(const std::string& name) {
    const auto found =
        std::ranges::find_if(libraries, [&](const auto& library) { return name.starts_with(library.first); });
    return found == libraries.end() ? "" : found->second;
}

sim::Finding missingSymbol(const std::string& symbol, const Location& where) {
    static const QRegularExpression cudaCall("^_*cu(da)?[A-Z]");
    const std::string name = replaced(symbol, "_v2", "");
    if (const std::string library = libraryOf(name); !library.empty()) {
        return {"unsupported", where,
                "the program calls " + name + ", and the simulator has no " + library + ". That needs an NVIDIA GPU."};
    }
    if (cudaCall.match(qt(name)).hasMatch()) {
        return {"unsupported", where, "the program calls " + name + ", which the simulator's runtime does not have."};
    }
    return {"compile-error", where,
            name == "main"
                ? "there is no main(). To run a kernel by itself, use gpu-atlas launch."
                : "'" + name + "' is used but defined in none of the files. Name every source file of the program."};
}

bool isCuda(const Path& file) {
    return lowered(file.extension().string()) == ".cu";
}

} // namespace

ProgramBuild::ProgramBuild(ProgramSources sources, BackendInfo backend, RuntimeFiles runtime)
    : sources_(std::move(sources)), backend_(std::move(backend)), runtime_(std::move(runtime)) {
    const auto build = [&](bool asOneUnit) {
        Strings arguments = writeSources(asOneUnit);
        std::ranges::copy(flags(), std::back_inserter(arguments));
        const ToolOutput output = runTool(requireNvcc(), arguments);
        output_ = output.text;
        return output.succeeded;
    };
    bool succeeded = build(false);
    // The simulator does not link device code, so files that share any are compiled as one.
    if (sources_.files.size() > 1 &&
        (contains(output_, "Unresolved extern") || contains(output_, "is treated as a static definition"))) {
        succeeded = build(true);
        if (!succeeded && (contains(output_, "already been defined") || contains(output_, "redefinition"))) {
            errors_.emplace_back("unsupported", Location{sources_.files.front().string()},
                                 "these files share device code, which the simulator does not link, so they were "
                                 "compiled as one. A name may then be defined only once in all of them.");
        }
    }
    if (!succeeded) {
        std::ranges::copy(explainFailure(), std::back_inserter(errors_));
    }
}

Strings ProgramBuild::writeSources(bool asOneUnit) const {
    Strings written;
    std::string unit;
    for (const Path& file : sources_.files) {
        const std::string extension = lowered(file.extension().string());
        if (!contains(Strings{".cu", ".cpp", ".cc", ".cxx", ".c"}, extension)) {
            throw InputError({file.string()}, "the name must end in .cu, .cpp or .c");
        }
        const std::string source = sourceFor(
            file, &file == sources_.files.data() && sources_.firstText ? *sources_.firstText : readTextFile(file));
        if (asOneUnit && isCuda(file)) {
            unit += source;
        } else {
            written.push_back(folder() / ("source" + std::to_string(written.size()) + extension));
            writeFileAtomically(written.back(), source);
        }
    }
    if (asOneUnit) {
        writeFileAtomically(written.emplace_back(folder() / "unit.cu"), unit);
    }
    return written;
}

Strings ProgramBuild::flags() const {
    const std::string capability = std::to_string(backend_.device.capability());
    Strings flags{"-o",
                  executable(),
                  "--generate-code=arch=compute_" + capability + ",code=[sm_" + capability + ",compute_" + capability +
                      "]",
                  "--no-compress",
                  "-Xptxas=-v",
                  sources_.flags.debug ? "-G" : "-lineinfo",
                  "-g",
                  "-O1",
                  "--extended-lambda",
                  "--expt-relaxed-constexpr",
                  "-Wno-deprecated-gpu-targets",
                  "-Xcompiler=-fPIE,-pie,-fno-optimize-sibling-calls,-pthread",
                  "--keep",
                  "--keep-dir",
                  folder()};
    // nvcc hands its flags to a shell, so each folder gets a plain name.
    Strings folders;
    for (const Path& file : sources_.files) {
        appendOnce(folders, fs::absolute(file).parent_path().string());
    }
    for (const std::string& one : sources_.flags.includeFolders) {
        appendOnce(folders, fs::absolute(one).string());
    }
    const auto linkTo = [&](const Path& target, const std::string& name) {
        std::error_code madeBefore;
        fs::create_directory_symlink(target, folder() / name, madeBefore);
        return (folder() / name).string();
    };
    for (size_t index = 0; index < folders.size(); ++index) {
        flags.push_back("-I" + linkTo(folders[index], "include" + std::to_string(index)));
    }
    std::ranges::copy(sources_.flags.others, std::back_inserter(flags));
    writeFileAtomically(folder() / "definitions.h", sources_.flags.defines());
    flags.insert(flags.end(), {"-include", folder() / "definitions.h"});
    if (!backend_.measures) {
        const std::string library = linkTo(runtime_.libraryFolder, "runtime");
        writeFileAtomically(folder() / "properties.cpp", readTextFile(runtime_.properties));
        flags.insert(flags.end(), {folder() / "properties.cpp", "--cudart=none", "--cudadevrt=none", "--no-device-link",
                                   "-L" + library, "-lgpu-atlas-runtime", "-Xlinker=-rpath=" + library});
        return flags;
    }
    std::string text = sources_.firstText.value_or("");
    for (const Path& file : sources_.files) {
        text += readTextFile(file);
    }
    for (const std::string library :
         {"cublas", "cublasLt", "curand", "cufft", "cusparse", "cusolver", "cudnn", "nccl", "nvrtc", "cuda."}) {
        if (contains(text, "<" + library)) {
            flags.push_back("-l" + replaced(library, ".", ""));
        }
    }
    return flags;
}

std::vector<sim::Finding> ProgramBuild::explainFailure() const {
    static const QRegularExpression undefined(R"(^(?:\S*ld: )?(?:(.+):(\d+):)?.*undefined reference to `(.+)'$)",
                                              QRegularExpression::MultilineOption);
    static const QRegularExpression missingHeader(R"(^(\S+): No such file)");
    const Path& first = sources_.files.front();
    std::vector<sim::Finding> errors;
    Strings seen;
    for (auto matches = undefined.globalMatch(qt(output_));
         matches.hasNext() && errors.size() < limits::launchFindings;) {
        const QRegularExpressionMatch match = matches.next();
        if (const std::string symbol = match.captured(3).toStdString(); !contains(seen, symbol)) {
            seen.push_back(symbol);
            errors.push_back(missingSymbol(
                symbol, match.hasCaptured(1) ? ownPlace({match.captured(1).toStdString(), match.captured(2).toInt()})
                                             : Location{first.string()}));
        }
    }
    if (!errors.empty()) {
        return errors;
    }
    std::string complaints;
    for (const std::string& line : split(output_, '\n')) {
        complaints += line.starts_with("ptxas info") || contains(line, "bytes stack frame") ? "" : line + "\n";
    }
    for (const sim::Finding& error : errorsIn(complaints, first)) {
        const std::string library = libraryOf(missingHeader.match(qt(error.message())).captured(1).toStdString());
        library.empty() ? errors.emplace_back(error.kind(), ownPlace(error.where()), error.message())
                        : errors.emplace_back("unsupported", ownPlace(error.where()),
                                              "the program uses " + library +
                                                  ", which is not installed and which the simulator cannot run.");
    }
    return errors;
}

Location ProgramBuild::ownPlace(Location where) const {
    std::error_code ignored;
    if (where.file.starts_with(folder().string())) {
        where.file = fs::weakly_canonical(where.file, ignored);
    }
    for (const Path& file : sources_.files) {
        where.file = fs::equivalent(file, where.file, ignored) ? file.string() : where.file;
    }
    return where;
}

Strings ProgramBuild::ptx() const {
    Strings texts;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder(), ignored)) {
        if (entry.path().extension() == ".ptx") {
            texts.push_back(readBytes(entry.path(), limits::ptxBytes));
        }
    }
    return texts;
}

Location ProgramBuild::locate(const std::vector<uint64_t>& offsets) const {
    static const QRegularExpression place(R"(^(.+):([1-9]\d*))", QRegularExpression::MultilineOption);
    const auto [known, isNew] = located_.try_emplace(offsets, Location{sources_.files.front().string()});
    if (!isNew || offsets.empty()) {
        return known->second;
    }
    Strings arguments{"--inlines", "--exe", executable()};
    std::ranges::transform(offsets, std::back_inserter(arguments), hexadecimal);
    const std::string toolkit = fs::canonical(findNvcc()).parent_path().parent_path();
    for (auto matches = place.globalMatch(qt(runTool("addr2line", arguments).text)); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        const Location where = ownPlace({match.captured(1).toStdString(), match.captured(2).toInt()});
        const bool isGenerated = contains(where.file, ".stub.c") || contains(where.file, "cudafe") ||
                                 where.file.starts_with(folder().string());
        std::error_code ignored;
        if (!isGenerated && !where.file.starts_with("/usr/include") &&
            !fs::weakly_canonical(where.file, ignored).string().starts_with(toolkit + "/")) {
            return known->second = where;
        }
    }
    return known->second;
}

bool hasMain(const std::string& source) {
    static const QRegularExpression comment(R"(//[^\n]*|/\*.*?\*/)", QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression main(R"(\b(int|auto|void)\s+main\s*\()");
    return main.match(qt(source).remove(comment)).hasMatch();
}

} // namespace atlas::lab
