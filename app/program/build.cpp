#include "program/build.h"

#include "launch/lacking_call.h"
#include "launch/runtime_link.h"
#include "program/link_errors.h"
#include "ptx/parser.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"
#include "support/source_text.h"
#include "toolchain/target.h"

#include <QRegularExpression>

#include <algorithm>
#include <future>

namespace atlas::program {
namespace {

namespace fs = std::filesystem;

/// The compiler's output, without ptxas's report of registers and stack.
std::string withoutPtxasReport(const std::string& output) {
    std::string rest;
    for (const std::string& line : split(output, '\n')) {
        if (!line.starts_with("ptxas info") && !contains(line, "bytes stack frame")) {
            rest += line + "\n";
        }
    }
    return rest;
}

/// A header that is named beside the sources is included by one of them. By itself, a .cuh file is the program.
std::vector<Path> withoutHeaders(std::vector<Path> files) {
    const auto isHeader = [](const Path& file) {
        return contains(Strings{".cuh", ".h", ".hpp"}, lowered(file.extension().string()));
    };
    if (!std::ranges::all_of(files, isHeader)) {
        std::erase_if(files, isHeader);
    }
    return files;
}

/// Whether the files share device code, or a kernel launches another, which nvcc allows only with -rdc.
bool needsDeviceLink(const std::string& output) {
    const Strings signs{"Unresolved extern", "is treated as a static definition", "requires separate compilation mode"};
    return std::ranges::any_of(signs, [&](const std::string& sign) { return contains(output, sign); });
}

bool asksForDeviceLink(const std::string& flag) {
    return flag == "-rdc" || flag == "-rdc=true" || flag.starts_with("--relocatable-device-code");
}

toolchain::ToolLimits limitsFor(const ProgramSources& sources, std::stop_token stop) {
    const bool isProject = !buildFileOf(sources.files.front()).empty();
    return {.time = isProject ? limits::buildingProject : limits::compiling, .stop = std::move(stop)};
}

} // namespace

ProgramBuild::ProgramBuild(ProgramSources sources, launch::BackendInfo backend, RuntimeFiles runtime,
                           std::stop_token stop)
    : sources_(std::move(sources)), backend_(std::move(backend)), runtime_(std::move(runtime)),
      folder_(limitsFor(sources_, std::move(stop))) {
    if (const Path buildFile = buildFileOf(sources_.files.front()); !buildFile.empty()) {
        if (sources_.files.size() > 1) {
            throw InputError({buildFile.string()}, "names its own files, so it must be given alone");
        }
        sources_.files = {buildFile};
        project_.emplace(buildFile, folder_, toolkit_, linker_);
        texts_ = project_->texts();
    } else if (!sources_.program.empty()) {
        throw InputError("--program is for a project with a Makefile or a CMakeLists.txt");
    }
    if (!(project_ ? buildProject() : buildFiles())) {
        errors_ = explainFailure();
        return;
    }
    Strings notTheUsers = toolkit_.systemHeaders();
    notTheUsers.push_back(folder() / "adapters.cpp");
    for (const sim::Finding& warning : toolchain::warningsIn(output_, notTheUsers)) {
        warnings_.push_back(warning.movedTo(ownPlace(warning.where())));
    }
}

bool ProgramBuild::buildFiles() {
    sources_.files = withoutHeaders(sources_.files);
    linksDeviceCode_ = std::ranges::any_of(sources_.flags.others, asksForDeviceLink);
    const Strings files = writeSources();
    const auto build = [&](Strings arguments) {
        for (const Strings& more : {files,
                                    {"-o", executable_, "-O1", "--keep", "--keep-dir", folder()},
                                    targetFlags(),
                                    compilingFlags(),
                                    linkingFlags()}) {
            std::ranges::copy(more, std::back_inserter(arguments));
        }
        auto unoptimised =
            std::async(std::launch::async, &ProgramBuild::compileUnoptimised, this, files, compilingFlags());
        const toolchain::ToolOutput output = folder_.run(toolkit_.nvcc, arguments);
        unoptimisedFiles_ = unoptimised.get();
        output_ = output.text;
        return output.succeeded;
    };
    bool succeeded = build({});
    if (!linksDeviceCode_ && needsDeviceLink(output_) && (!succeeded || files.size() > 1)) {
        linksDeviceCode_ = true;
        succeeded = build({});
    }
    if (const std::string standIns = standInsFor(output_); !standIns.empty() && !backend_.measures) {
        succeeded = build({folder_.write("lacking.c", standIns)});
    }
    return succeeded;
}

bool ProgramBuild::buildProject() {
    Strings flags = targetFlags();
    std::ranges::copy(compilingFlags(), std::back_inserter(flags));
    const auto compileForRuntime = [&](const std::string& name, const std::string& text) {
        std::string object = folder() / (name + ".o");
        const Strings arguments{"-c", "-Xcompiler=-fPIC", folder_.write(name, text), "-o", object};
        output_ += folder_.run(toolkit_.nvcc, arguments).text;
        return object;
    };
    const auto build = [&] {
        toolchain::ToolOutput output = project_->build(flags, backend_.device.capability());
        output_ += output.text;
        return output;
    };
    linker_.addLinesToHostCode();
    std::string adapters;
    if (!backend_.measures) {
        adapters = compileForRuntime("adapters.cpp", readTextFile(runtime_.resources / "adapters.cpp"));
        linker_.replaceNvidias({adapters});
    }
    toolchain::ToolOutput last = build();
    if (contains(last.text,
                 "is not allowed when compiling for multiple GPU")) { // A rule makes PTX for a GPU of its own.
        flags.erase(flags.begin());
        last = build();
    }
    // CMake stops at the first program that does not link, so there may be several rounds.
    for (std::string standIns; !last.succeeded && !backend_.measures && standInsFor(output_) != standIns;) {
        standIns = standInsFor(output_);
        linker_.replaceNvidias({adapters, compileForRuntime("lacking.c", standIns)});
        last = build();
    }

    // A Makefile may go on to run its program, which fails here.
    static const QRegularExpression compilersError(": (fatal )?error|nvcc fatal");
    const bool hasCompiled = last.succeeded || (!last.reachedLimit && !qt(last.text).contains(compilersError));
    executable_ = hasCompiled ? project_->program(sources_.program) : Path();
    if (executable_.empty()) {
        output_ = last.succeeded ? "it builds no program that uses CUDA." : last.text;
        return false;
    }
    variables_ = project_->offerMadeCode(executable_, runtime_.libraryFolder);
    return true;
}

Strings ProgramBuild::compileUnoptimised(const Strings& files, const Strings& flags) const {
    Strings made;
    if (backend_.measures || !sources_.flags.withUnoptimised || sources_.flags.debug) {
        return made;
    }
    Strings userFlags = sources_.flags.others;
    const auto target = toolchain::Target::choose(backend_.device.capability(), userFlags);
    for (const std::string& file : files) {
        Strings arguments{"-ptx", "-G", "-w", "-arch=" + target.virtualName(), file, "-o", file + ".unoptimised"};
        std::ranges::copy(flags, std::back_inserter(arguments));
        if (file.ends_with(".cu") && folder_.run(toolkit_.nvcc, arguments).succeeded) {
            made.push_back(file + ".unoptimised");
        }
    }
    return made;
}

Strings ProgramBuild::writeSources() {
    Strings written;
    for (const Path& file : sources_.files) {
        std::string extension = lowered(file.extension().string());
        if (toolchain::isCudaSource(file)) {
            extension = ".cu";
        }
        if (!contains(Strings{".cu", ".cpp", ".cc", ".cxx", ".c"}, extension)) {
            throw InputError({file.string()}, "the name must end in .cu, .cuh, .cpp or .c");
        }
        const bool isReplaced = sources_.firstText && &file == &sources_.files.front();
        const std::string text = isReplaced ? *sources_.firstText : readSource(file);
        texts_[file.filename().string()] = text;
        const std::string name = "source" + std::to_string(written.size()) + extension;
        written.push_back(folder_.write(name, toolchain::sourceFor(file, text)));
    }
    return written;
}

Strings ProgramBuild::compilingFlags() {
    Strings flags{"--extended-lambda", "--expt-relaxed-constexpr", "-Wno-deprecated-gpu-targets"};
    for (const Path& file : project_ ? std::vector<Path>() : sources_.files) {
        appendOnce(flags, "-I" + folder_.link(fs::absolute(file).parent_path()));
    }
    for (const std::string& headers : sources_.flags.includeFolders) {
        appendOnce(flags, "-I" + folder_.link(headers));
    }
    Strings userFlags = sources_.flags.others;
    toolchain::Target::choose(backend_.device.capability(), userFlags); // It takes out those that name a target.
    std::ranges::copy(userFlags, std::back_inserter(flags));
    if (linksDeviceCode_ && std::ranges::none_of(userFlags, asksForDeviceLink)) {
        flags.emplace_back("-rdc=true");
    }
    flags.insert(flags.end(), {"-include", folder_.write("definitions.h", sources_.flags.defines())});
    return flags;
}

Strings ProgramBuild::targetFlags() const {
    Strings userFlags = sources_.flags.others;
    const auto target = toolchain::Target::choose(backend_.device.capability(), userFlags);
    // Host code keeps each call and each access on its own line. addr2line misnames files in DWARF 5.
    return {"--generate-code=arch=" + target.virtualName() + ",code=[" + target.realName() + "," +
                target.virtualName() + "]",
            "--no-compress",
            "-Xptxas=-v",
            sources_.flags.debugFlag(),
            "-g",
            "-Xcompiler=-fno-optimize-sibling-calls,-fno-tree-ter,-gdwarf-4"};
}

Strings ProgramBuild::linkingFlags() const {
    Strings flags{"-Xcompiler=-fPIE,-pie,-pthread"};
    Strings libraries{"nvrtc"}; // It needs no GPU.
    if (backend_.measures) {
        libraries.insert(libraries.end(),
                         {"cublas", "cublasLt", "curand", "cufft", "cusparse", "cusolver", "cudnn", "nccl", "cuda"});
    } else {
        linker_.replaceNvidias({});
        flags.push_back("-Xcompiler=-B" + linker_.folder().string());
        flags.push_back(folder_.write("adapters.cpp", readTextFile(runtime_.resources / "adapters.cpp")));
        if (!linksDeviceCode_) {
            flags.insert(flags.end(), {"--cudadevrt=none", "--no-device-link"});
        }
    }
    // All are offered, and the linker keeps those that define a symbol which the program lacks.
    flags.emplace_back("-Xlinker=--as-needed");
    for (const std::string& library : libraries) {
        if (!toolkit_.library(library).empty()) {
            flags.push_back("-l" + library);
        }
    }
    return flags;
}

std::vector<sim::Finding> ProgramBuild::explainFailure() const {
    static const QRegularExpression missingHeader(R"(^(\S+): No such file)");
    const Path& first = sources_.files.front();
    std::vector<sim::Finding> errors;
    for (const sim::Finding& error : missingSymbolsIn(output_, first)) {
        errors.push_back(error.movedTo(ownPlace(error.where())));
    }
    if (!errors.empty()) {
        return errors;
    }
    for (const sim::Finding& error : toolchain::errorsIn(withoutPtxasReport(output_), first)) {
        const std::string library =
            launch::libraryOf(missingHeader.match(qt(error.message())).captured(1).toStdString());
        const Location where = ownPlace(error.where());
        if (library.empty()) {
            errors.emplace_back(error.kind(), where, error.message());
        } else {
            errors.emplace_back(sim::FindingKind::Unsupported, where,
                                "the program uses " + library + ", whose headers are not installed with this toolkit.");
        }
    }
    return errors;
}

Location ProgramBuild::ownPlace(Location where) const {
    std::error_code ignored;
    where.file = folder_.withOwnPaths(where.file);
    if (project_) {
        where.file = project_->ownPath(where.file);
    }
    for (const Path& file : sources_.files) {
        if (fs::equivalent(file, where.file, ignored)) {
            where.file = file.string();
        }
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
    const Strings systemHeaders = toolkit_.systemHeaders();
    for (auto matches = place.globalMatch(qt(toolchain::runTool("addr2line", arguments).text)); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        const Location where = ownPlace({match.captured(1).toStdString(), match.captured(2).toInt()});
        const bool isGenerated = contains(where.file, ".stub.c") || contains(where.file, "cudafe") ||
                                 where.file.starts_with(folder().string());
        const auto holdsIt = [&](const std::string& headers) { return where.file.starts_with(headers); };
        if (!isGenerated && std::ranges::none_of(systemHeaders, holdsIt)) {
            known->second = where;
            break;
        }
    }
    return known->second;
}

bool hasMain(const std::string& source) {
    static const QRegularExpression comment(R"(//[^\n]*|/\*.*?\*/)", QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression main(R"(\b(int|auto|void)\s+main\s*\()");
    return main.match(qt(source).remove(comment)).hasMatch();
}

} // namespace atlas::program
