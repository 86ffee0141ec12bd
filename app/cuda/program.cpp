#include "cuda/program.h"

#include "support/limits.h"
#include "support/text.h"

namespace atlas::cuda {

Program Program::read(const Path& stem) {
    Program program{stem.filename().string() + ".ptx", decodeText(readBytes(stem.string() + ".ptx", limits::ptxBytes))};
    const std::string prefix = stem.filename().string() + ".sm_";
    for (Path file : filesUnder(stem.parent_path(), ".cubin")) {
        const std::string name = file.stem().string();
        if (const auto capability = name.starts_with(prefix) ? parseNumber(name.substr(prefix.size())) : std::nullopt) {
            Target& target = program.targets[static_cast<int>(*capability)];
            target.cubin = readBytes(file, limits::ptxBytes);
            target.report = readTextFile(file.replace_extension(".txt"));
        }
    }
    return program;
}

const std::string* Program::cubinFor(int capability) const {
    // A cubin runs within its major version, on the same minor version or a later one.
    const auto after = targets.upper_bound(capability);
    const bool runs = after != targets.begin() && std::prev(after)->first / 10 == capability / 10;
    return runs ? &std::prev(after)->second.cubin : nullptr;
}

Program::Usage Program::usageOf(const std::string& mangledKernel, int capability) const {
    if (targets.empty()) {
        return {};
    }
    const auto after = targets.upper_bound(capability);
    const std::string& report = (after == targets.begin() ? after : std::prev(after))->second.report;
    const size_t entry = report.find("entry function '" + mangledKernel + "'");
    const auto numberBefore = [&](const char* what) {
        const size_t end = report.find(what, entry);
        return end == std::string::npos
                   ? 0
                   : static_cast<int>(
                         parseNumber(words(std::string_view(report).substr(entry, end - entry)).back()).value_or(0));
    };
    const int registers = numberBefore(" registers");
    return {registers, numberBefore(" bytes spill stores"), numberBefore(" bytes spill loads"),
            registers > 0 && numberBefore(" bytes stack frame") == 0};
}

} // namespace atlas::cuda
