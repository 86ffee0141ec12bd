#include "ptx/module.h"

#include "support/suggestions.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace atlas::ptx {
namespace {

std::string demangled(const std::string& mangled) {
    const std::unique_ptr<char, decltype(&std::free)> name(
        mangled.starts_with("_Z") ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr) : nullptr,
        &std::free);
    return name ? name.get() : mangled;
}

/// By its path alone, since PTX may come from another machine. A project's own include folder is no library.
bool isLibraryFile(const std::string& path) {
    static constexpr std::array marks{
        "/usr/include/",    "/usr/lib/",     "/targets/",        "/nvidia/",
        "/bin/../include/", "/cuda/",        "/usr/local/cuda",  "/include/c++/",
        "/include/cccl/",   "/include/crt/", "/include/cub/",    "/include/thrust/",
        "/include/cuda_",   "/include/sm_",  "/include/device_", "/include/cooperative_groups"};
    return contains(path, "__nv_") || (contains(path, "/include/") && std::ranges::any_of(marks, [&](const char* mark) {
                                           return contains(path, mark);
                                       }));
}

} // namespace

std::string variableName(const std::string& mangled) {
    const std::string name = demangled(mangled);
    return name.substr(name.rfind(':') + 1);
}

std::vector<std::string> parameterTypes(const std::string& mangled) {
    const std::string name = demangled(mangled);
    const size_t open = name.rfind('(');
    Strings types(open == std::string::npos ? 0 : 1);
    int depth = 0;
    for (size_t at = open + 1; !types.empty() && at + 1 < name.size(); ++at) {
        depth += static_cast<int>(name[at] == '<') - static_cast<int>(name[at] == '>');
        if (name[at] == ',' && depth == 0) {
            types.emplace_back();
        } else {
            types.back() += name[at];
        }
    }
    return types;
}

std::string sourceName(const std::string& mangled) {
    std::string name = replaced(demangled(mangled), "(anonymous namespace)::", "");
    if (name.starts_with("void ")) {
        name.erase(0, 5);
    }
    int depth = 0;
    for (size_t at = 0; at < name.size(); ++at) {
        depth += static_cast<int>(name[at] == '<') - static_cast<int>(name[at] == '>');
        if (name[at] == '(' && depth == 0) {
            return name.substr(0, at);
        }
    }
    return name;
}

const Function& Module::kernel(const std::string& name) const {
    const std::string wanted = replaced(name, " ", "");
    Strings all;
    Strings matchingNames;
    const Function* match = nullptr;
    for (const Function& function : functions) {
        if (!function.isKernel) {
            continue;
        }
        if (function.name == name) {
            return function;
        }
        if (wanted.empty() && !function.isOwnKernel()) {
            continue;
        }
        all.push_back(sourceName(function.name));
        const std::string written = replaced(all.back(), " ", "");
        if (wanted.empty() || written == wanted || written.starts_with(wanted + "<") ||
            written.ends_with("::" + wanted)) {
            match = &function;
            matchingNames.push_back(all.back());
        }
    }
    if (matchingNames.size() > 1) {
        throw InputError({file}, (name.empty() ? "the kernel" : "'" + name + "'") + " could be " +
                                     listInWords(matchingNames, "or") + "; choose one with --kernel");
    }
    if (!match) {
        throw InputError({file}, all.empty() ? "there is no kernel in it" : unknownName("kernel", name, all));
    }
    return *match;
}

Location Module::locate(const Statement& statement) const {
    Location found{file, statement.line};
    for (const SourceLine& line : statement.source) {
        if (const auto source = sourceFiles.find(line.file); source != sourceFiles.end() && line.line > 0) {
            found = {source->second, line.line};
            if (!isLibraryFile(found.file) && (!locatesCallers || line.file == statement.source.back().file)) {
                break;
            }
        }
    }
    return found;
}

bool Module::comesFrom(const Statement& statement, std::string_view part) const {
    const auto source = statement.source.empty() ? sourceFiles.end() : sourceFiles.find(statement.source.front().file);
    return source != sourceFiles.end() && contains(source->second, part);
}

bool Module::isInLibrary(const Statement& statement) const {
    // The toolkit's own functions come with no lines at all.
    return (statement.source.empty() && !sourceFiles.empty()) || isLibraryFile(locate(statement).file);
}

} // namespace atlas::ptx
