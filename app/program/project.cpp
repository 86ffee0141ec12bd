#include "program/project.h"

#include "support/made_code.h"
#include "support/number_format.h"
#include "support/source_text.h"
#include "support/suggestions.h"
#include "toolchain/source.h"

#include <ranges>
#include <thread>
#include <utility>

namespace atlas::program {
namespace {

namespace fs = std::filesystem;

const Strings buildFileNames{"GNUmakefile", "makefile", "Makefile", "CMakeLists.txt"};

/// The list in one of our own variables, with that before it.
std::string withFirst(const std::string& first, const char* variable) {
    const char* const rest = std::getenv(variable);
    return rest && *rest != '\0' ? first + ":" + rest : first;
}

} // namespace

Path buildFileOf(const Path& path) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
        return contains(buildFileNames, path.filename().string()) ? path : Path();
    }
    // A Makefile that CMake has written builds the original, and not a copy.
    const bool isCMakes = fs::exists(path / "CMakeCache.txt", ignored);
    for (const std::string& name : isCMakes ? Strings{buildFileNames.back()} : buildFileNames) {
        if (fs::is_regular_file(path / name, ignored)) {
            return path / name;
        }
    }
    throw InputError({path.string()}, "is a folder with no Makefile or CMakeLists.txt of its own. Name the project's "
                                      "folder, or the program's source files");
}

Project::Project(const Path& buildFile, const toolchain::BuildFolder& folder, const toolchain::Toolkit& toolkit,
                 const Linker& linker)
    : buildFile_(buildFile), folder_(folder), toolkit_(toolkit), linker_(linker) {
    readBytes(buildFile, limits::textFileBytes); // It says what is wrong with one that cannot be read.
    try {
        mirrorAncestors();
        copyFolder(folders_.front().second, folders_.front().first);
    } catch (const fs::filesystem_error& error) {
        throw InputError({error.path1().string()}, "cannot be copied for the build: " + error.code().message());
    }
    copiedAt_ = fs::file_time_type::clock::now();
}

/// A project often has headers beside it, as in ../../common. So the copy lies in folders of links to all that is
/// there.
void Project::mirrorAncestors() {
    constexpr size_t mostLevels = 6;
    std::vector<Path> originals{fs::canonical(fs::absolute(buildFile_).parent_path())};
    while (originals.size() < mostLevels && originals.back().has_relative_path()) {
        originals.push_back(originals.back().parent_path());
    }
    Path copy = folder_.path();
    for (auto original = originals.rbegin(); original != originals.rend(); ++original) {
        // No name of the user's may reach a shell, but a Makefile may name its program after a plain one.
        const std::string name = original->filename();
        const auto isPlain = [](char c) { return isIdentifierCharacter(c) || c == '-' || c == '.'; };
        copy /= !folders_.empty() && std::ranges::all_of(name, isPlain) ? name : "gpu-atlas-copy";
        fs::remove(copy);
        fs::create_directory(copy);
        folders_.insert(folders_.begin(), {copy, *original});
        if (*original == originals.front()) { // The project's own files are copied.
            break;
        }
        std::error_code unreadable;
        for (const fs::directory_entry& entry : fs::directory_iterator(*original, unreadable)) {
            fs::create_symlink(entry.path(), copy / entry.path().filename());
        }
    }
}

void Project::copyFolder(const Path& from, const Path& to) {
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
        const Path name = entry.path().filename();
        if (++filesCopied_ > limits::projectFiles) {
            throw InputError({buildFile_.string()},
                             "its folder has more than the limit of " + formatNumber(limits::projectFiles) + " files");
        }
        if (name == ".git" || name == "CMakeCache.txt" || entry.path() == folder_.path()) {
            continue;
        }
        if (entry.is_symlink()) {
            fs::copy_symlink(entry.path(), to / name);
        } else if (entry.is_directory()) {
            fs::create_directory(to / name);
            copyFolder(entry.path(), to / name);
        } else if (entry.is_regular_file() && entry.file_size() <= limits::projectFileBytes) {
            fs::copy_file(entry.path(), to / name);
            if (toolchain::isCudaSource(name) && texts_.size() < limits::includedFiles) {
                ignoreProblems([&] { texts_.try_emplace(name, readSource(entry.path())); });
            }
        }
    }
}

toolchain::ToolOutput Project::build(const Strings& nvccFlags, int capability) {
    const Path copy = folders_.front().first;
    const char* const path = std::getenv("PATH");
    const Strings surroundings{"--chdir=" + copy.string(), "PWD=" + copy.string(),
                               "PATH=" + std::string(path ? path : "") + ":" + toolkit_.nvcc.parent_path().string()};
    const auto run = [&](Strings command) {
        command.insert(command.begin(), surroundings.begin(), surroundings.end());
        return folder_.run("env", command);
    };
    const std::string linker = "COMPILER_PATH=" + linker_.folder().string();
    const std::string flags = "NVCC_APPEND_FLAGS=" + join(nvccFlags, " ");
    const std::string earlierFlags = std::exchange(lastFlags_, flags);
    if (buildFile_.filename() != buildFileNames.back()) {
        Strings command{linker, flags, "make", "--keep-going", "--file", buildFile_.filename()};
        if (flags != earlierFlags) { // What the user has built before is for a GPU, with NVIDIA's runtime in it.
            command.emplace_back("--always-make");
        }
        return run(command);
    }

    const std::string output = cmakeOutput();
    if (earlierFlags.empty()) {
        const std::string architecture = std::to_string(capability);
        const std::string native =
            folder_.write("native.cmake", "set(CMAKE_CUDA_ARCHITECTURES_NATIVE " + architecture + ")\n");
        toolchain::ToolOutput configured =
            run({"cmake", "-S", copy, "-B", output, "-DCMAKE_CUDA_COMPILER=" + toolkit_.nvcc.string(),
                 "-DCMAKE_CUDA_ARCHITECTURES=" + architecture, "-DCMAKE_PROJECT_INCLUDE=" + native});
        if (!configured.succeeded) {
            return configured;
        }
    }
    return run(
        {linker, flags, "cmake", "--build", output, "--parallel", std::to_string(std::thread::hardware_concurrency())});
}

Path Project::program(const std::string& name) const {
    const std::map<std::string, Path> programs = linker_.programs();
    Strings names;
    std::ranges::copy(std::views::keys(programs), std::back_inserter(names));
    if (name.empty() && programs.size() > 1) {
        throw InputError({buildFile_.string()}, "builds " + listInWords(names) + "; choose one with --program");
    }
    if (programs.empty() || name.empty()) {
        return programs.empty() ? Path() : programs.begin()->second;
    }
    if (!programs.contains(name)) {
        throw InputError({buildFile_.string()}, unknownName("program", name, names));
    }
    return programs.at(name);
}

std::map<std::string, Path> Project::madeCode(const Path& program) const {
    std::map<std::string, Path> made;
    std::error_code ignored;
    for (const Path& root : {folders_.front().first, cmakeOutput()}) {
        for (const fs::directory_entry& entry :
             fs::recursive_directory_iterator(root, fs::directory_options::skip_permission_denied, ignored)) {
            const Path& file = entry.path();
            const bool isCMakesTrial = contains(file.string(), "/CompilerIdCUDA/");
            if (!made_code::isGpuCode(file.string()) || isCMakesTrial || entry.last_write_time(ignored) <= copiedAt_) {
                continue;
            }
            if (!made.contains(file.filename()) || fs::equivalent(file.parent_path(), program.parent_path(), ignored)) {
                made[file.filename()] = file;
            }
        }
    }
    return made;
}

std::map<std::string, std::string> Project::offerMadeCode(const Path& program, const Path& libraryFolder) const {
    const std::map<std::string, Path> made = madeCode(program);
    if (made.empty()) {
        return {};
    }
    const Path links = folder_.path() / "made-code";
    fs::create_directory(links);
    for (const auto& [name, file] : made) {
        fs::create_symlink(file, links / name);
    }
    // LD_PRELOAD cannot hold a path with a space in it, so the library is searched for.
    fs::create_symlink(libraryFolder / made_code::library, links / made_code::library);
    return {{"LD_PRELOAD", withFirst(made_code::library, "LD_PRELOAD")},
            {"LD_LIBRARY_PATH", withFirst(links, "LD_LIBRARY_PATH")},
            {made_code::linksVariable, links},
            {made_code::projectVariable, folders_.front().second}};
}

std::string Project::ownPath(const std::string& file) const {
    const Path inCopy = (folders_.front().first / file).lexically_normal();
    std::error_code ignored;
    for (const auto& [copy, original] : folders_) {
        if (inCopy.string().starts_with((copy / "").string()) && fs::is_regular_file(inCopy, ignored)) {
            const Path own = original / inCopy.lexically_relative(copy);
            return (buildFile_.parent_path() / own.lexically_relative(folders_.front().second)).lexically_normal();
        }
    }
    return file;
}

} // namespace atlas::program
