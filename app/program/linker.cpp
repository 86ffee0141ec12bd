#include "program/linker.h"

#include "launch/runtime_link.h"

#include <fstream>

namespace atlas::program {

Linker::Linker(toolchain::BuildFolder& build, const RuntimeFiles& runtime)
    : folder_(build.path() / "linker"), resources_(runtime.resources), libraries_(build.link(runtime.libraryFolder)) {
    std::filesystem::create_directory(folder_);
    addScript("ld", "ld.bash");
}

void Linker::addScript(const std::string& program, const std::string& script) const {
    namespace fs = std::filesystem;
    writeFileAtomically(folder_ / program, readTextFile(resources_ / script));
    fs::permissions(folder_ / program, fs::perms::owner_exec, fs::perm_options::add);
}

void Linker::addLinesToHostCode() const {
    addScript("cc1", "cc1.bash");
    addScript("cc1plus", "cc1.bash");
}

void Linker::replaceNvidias(Strings objects) const {
    Strings arguments = std::move(objects);
    arguments.insert(arguments.end(),
                     {"-rpath=" + libraries_, "--push-state", "--as-needed", libraries_ + "/libgpu-atlas-libraries.so",
                      "--no-as-needed", libraries_ + "/libgpu-atlas-runtime.so", "--pop-state"});
    for (const std::string function : launch::wrappedFunctions) {
        arguments.push_back("--wrap=" + function);
    }
    for (const std::string function : {"nvrtcCompileProgram", "nvrtcGetCUBIN", "nvrtcGetCUBINSize"}) {
        arguments.push_back("--wrap=" + function); // adapters.cpp has them.
    }
    writeFileAtomically(folder_ / "runtime", join(arguments, "\n") + "\n");
}

std::map<std::string, Path> Linker::programs() const {
    std::map<std::string, Path> programs;
    std::ifstream list(folder_ / "programs");
    for (std::string file; std::getline(list, file);) {
        if (std::filesystem::is_regular_file(file)) {
            programs[Path(file).filename()] = file;
        }
    }
    return programs;
}

} // namespace atlas::program
