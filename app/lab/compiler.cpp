#include "lab/compiler.h"

#include "cuda/nvrtc.h"
#include "lab/launch_request.h"
#include "ptx/parser.h"
#include "support/limits.h"

#include <QTemporaryDir>

namespace atlas::lab {
namespace {

namespace fs = std::filesystem;

class Compiler {
public:
    Compiler(const Path& file, const CompileOptions& options) : file_(file), options_(options), nvcc_(findNvcc()) {}

    Compilation fromPtx() const {
        Compilation result{
            {file_.string(), options_.text ? *options_.text : decodeText(readBytes(file_, limits::ptxBytes))}};
        if (!nvcc_.empty()) { // Only for the count of registers, and a cubin.
            writeFileAtomically(stem_.string() + ".ptx", result.program.ptx);
            assemble(result.program);
        }
        return result;
    }

    Compilation fromSource() const {
        const std::string source =
            options_.flags.defines() +
            sourceFor(file_, options_.text ? *options_.text : readTextFile(file_), options_.kernel);
        requireNvcc();
        Strings flags{"-std=c++17", options_.flags.debug ? "-G" : "-lineinfo",
                      "-I" + fs::absolute(file_).parent_path().string()};
        for (const std::string& folder : options_.flags.includeFolders) {
            flags.push_back("-I" + fs::absolute(folder).string());
        }
        std::ranges::copy(options_.flags.others, std::back_inserter(flags));
        if (auto program = withNvrtc(source, flags)) {
            program->name = file_.string() + " as PTX";
            return {*program};
        }
        writeFileAtomically(stem_, source);
        flags.insert(flags.end(), {"-ptx", "-w", "-arch=sm_" + std::to_string(options_.capability), stem_.string(),
                                   "-o", stem_.string() + ".ptx"});
        if (const ToolOutput output = runTool(nvcc_, flags); !output.succeeded) {
            return {.errors = errorsIn(output.text, file_)};
        }
        Compilation result{
            {file_.string() + " as PTX", decodeText(readBytes(stem_.string() + ".ptx", limits::ptxBytes))}};
        // Where ptxas refuses a kernel for its size, the simulator says why better.
        assemble(result.program);
        return result;
    }

private:
    std::optional<cuda::Program> withNvrtc(const std::string& source, const Strings& flags) const {
        // It drops static kernels, which nothing in the file launches, and has no headers of its own.
        if (contains(source, "#include") || contains(source, "static") || contains(source, "namespace") ||
            contains(options_.kernel, "<") || !options_.flags.others.empty()) {
            return std::nullopt;
        }
        const Path toolkit = fs::canonical(nvcc_).parent_path().parent_path();
        std::vector<Path> libraries;
        for (const char* name : {"lib64/libnvrtc.so", "lib/libnvrtc.so"}) {
            libraries.push_back(toolkit / name);
        }
        libraries.insert(libraries.end(), {"libnvrtc.so.13", "libnvrtc.so.12"});
        return cuda::compileWithNvrtc(libraries, source, options_.capability, flags);
    }

    void assemble(cuda::Program& program) const {
        const std::string cubin = stem_.string() + ".cubin";
        Strings flags{
            "-cubin", "-arch=sm_" + std::to_string(options_.capability), "-Xptxas", "-v", stem_.string() + ".ptx", "-o",
            cubin};
        flags.emplace_back(options_.flags.debug ? "-G" : "-lineinfo");
        std::ranges::copy(options_.flags.others, std::back_inserter(flags));
        if (const ToolOutput output = runTool(nvcc_, flags); output.succeeded) {
            program.targets[options_.capability] = {readBytes(cubin, 4 * limits::ptxBytes), output.text};
        }
    }

    const Path& file_;
    const CompileOptions& options_;
    Path nvcc_;
    QTemporaryDir folder_;
    Path stem_ = Path(folder_.path().toStdString()) / "kernel.cu";
};

} // namespace

std::string disassemble(const cuda::Program& program, int capability) {
    const Path tool = findNvcc().parent_path() / "nvdisasm";
    const std::string* cubin = program.cubinFor(capability);
    if (!cubin || !tool.is_absolute() || !fs::exists(tool)) {
        return {};
    }
    const QTemporaryDir folder;
    const Path file = Path(folder.path().toStdString()) / "kernel.cubin";
    writeFileAtomically(file, *cubin);
    const ToolOutput output = runTool(tool, {"--print-code", "--print-line-info", file.string()});
    return output.succeeded ? output.text : "";
}

Compilation compile(const Path& file, const CompileOptions& options) {
    const std::string extension = lowered(file.extension().string());
    if (extension != ".cu" && extension != ".ptx") {
        throw InputError({file.string()}, "the name must end in .cu or .ptx");
    }
    const Compiler compiler(file, options);
    return extension == ".ptx" ? compiler.fromPtx() : compiler.fromSource();
}

} // namespace atlas::lab
