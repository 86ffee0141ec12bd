// A project is built in a copy, so a file such as kernel.ptx that one of its rules makes is not where its program
// looks. This is loaded ahead of the C library, and leads the program to it.

#include "support/made_code.h"

#include <dlfcn.h>
#include <fcntl.h>

#include <climits>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

using namespace atlas;

/// Empty where there is no such file. std::filesystem would call the functions below.
std::string realPathOf(const std::string& name) {
    std::array<char, PATH_MAX> path{};
    return realpath(name.c_str(), path.data()) ? path.data() : "";
}

/// What the build has made stands in for a file that is missing, or that an earlier build left in the project.
const char* nameToRead(const char* name) {
    const char* const links = std::getenv(made_code::linksVariable);
    const char* const project = std::getenv(made_code::projectVariable);
    if (!name || !links || !project || !made_code::isGpuCode(name)) {
        return name;
    }
    const std::string named = realPathOf(name);
    if (!named.empty() && !named.starts_with(std::string(project) + "/")) {
        return name;
    }
    thread_local std::string made;
    made = realPathOf(std::string(links) + "/" + basename(name));
    return made.empty() ? name : made.c_str();
}

template <typename Result, typename... Rest>
Result passOn(const char* function, bool onlyReads, const char* name, Rest... rest) {
    const auto next = reinterpret_cast<Result (*)(const char*, Rest...)>(dlsym(RTLD_NEXT, function));
    return next(onlyReads ? nameToRead(name) : name, rest...);
}

bool onlyReads(const char* mode) {
    return mode[0] == 'r' && !std::strchr(mode, '+');
}

bool onlyReads(int flags) {
    return (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY;
}

} // namespace

// The C library's headers define some of its names inline, so these take theirs from labels.
#pragma GCC visibility push(default)
void* openStream(const char* name, const char* mode) asm("fopen");
void* openLargeStream(const char* name, const char* mode) asm("fopen64");
int openFile(const char* name, int flags, mode_t mode) asm("open");
int openLargeFile(const char* name, int flags, mode_t mode) asm("open64");
int describeFile(const char* name, void* status) asm("stat");
int describeLargeFile(const char* name, void* status) asm("stat64");
// NVIDIA's driver is built for a C library in which `stat` was a call of these.
int describeFileInVersion(int version, const char* name, void* status) asm("__xstat");
int describeLargeFileInVersion(int version, const char* name, void* status) asm("__xstat64");
int testAccess(const char* name, int mode) asm("access");
#pragma GCC visibility pop

void* openStream(const char* name, const char* mode) {
    return passOn<void*>("fopen", onlyReads(mode), name, mode);
}

void* openLargeStream(const char* name, const char* mode) {
    return passOn<void*>("fopen64", onlyReads(mode), name, mode);
}

int openFile(const char* name, int flags, mode_t mode) {
    return passOn<int>("open", onlyReads(flags), name, flags, mode);
}

int openLargeFile(const char* name, int flags, mode_t mode) {
    return passOn<int>("open64", onlyReads(flags), name, flags, mode);
}

int describeFile(const char* name, void* status) {
    return passOn<int>("stat", true, name, status);
}

int describeLargeFile(const char* name, void* status) {
    return passOn<int>("stat64", true, name, status);
}

int describeFileInVersion(int, const char* name, void* status) {
    return describeFile(name, status);
}

int describeLargeFileInVersion(int, const char* name, void* status) {
    return describeLargeFile(name, status);
}

int testAccess(const char* name, int mode) {
    return passOn<int>("access", true, name, mode);
}
