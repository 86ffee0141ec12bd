#include "runtime/symbols.h"
#include "support/text_file.h"

#include <cstring>

namespace atlas::runtime {
namespace {

template <typename T>
T fieldAt(const char* bytes, size_t offset) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes + offset, sizeof value);
    return value;
}

/// A fat binary has a header and then entries, each with a kind, a header's size, a payload's size and an architecture.
/// Gives the PTX that suits the GPU best, or nothing where there is none that is not compressed.
std::string ptxInFatBinary(const char* start, int capability) {
    constexpr size_t headerBytes = 16;
    constexpr uint16_t ptxKind = 1;
    const char* const end = start + headerBytes + fieldAt<uint64_t>(start, 8);
    std::map<int, std::string_view> texts;
    for (const char* entry = start + headerBytes; entry < end;
         entry += fieldAt<uint32_t>(entry, 4) + fieldAt<uint64_t>(entry, 8)) {
        const char* const payload = entry + fieldAt<uint32_t>(entry, 4);
        const std::string_view text(payload, strnlen(payload, fieldAt<uint64_t>(entry, 8)));
        const bool isPlain = trimmed(text).starts_with("//") || trimmed(text).starts_with(".version");
        if (fieldAt<uint16_t>(entry, 0) == ptxKind && isPlain) {
            texts[fieldAt<int32_t>(entry, 28)] = text;
        }
    }
    const auto newer = texts.upper_bound(capability);
    return texts.empty() ? "" : std::string((newer == texts.begin() ? newer : std::prev(newer))->second);
}

/// nvcc's wrapper has a version and points to a fat binary. After a link of device code it lists each file's too.
bool wasLinked(const void* wrapper) {
    return fieldAt<int32_t>(static_cast<const char*>(wrapper), 4) == 2;
}

std::string ptxIn(const void* wrapper, int capability) {
    const auto* const fields = static_cast<const char*>(wrapper);
    std::string text;
    if (wasLinked(wrapper)) {
        for (const auto* file = fieldAt<const char* const*>(fields, 16); *file; ++file) {
            text += ptxInFatBinary(*file, capability);
        }
    } else {
        text = ptxInFatBinary(fieldAt<const char*>(fields, 8), capability);
    }
    if (text.empty()) {
        throw device::Refusal{cudaErrorNoKernelImageForDevice, sim::FindingKind::Unsupported,
                              "this code was built without plain PTX, which is what the simulator reads."};
    }
    return text;
}

} // namespace

/// That of the source file with the most of its kernels, or of them all where they were linked.
std::string Symbols::unoptimisedPtxFor(const Unit& unit) const {
    std::string best;
    ptrdiff_t mostKernels = 0;
    for (const std::string& file : settings_.unoptimisedFiles) {
        std::string text;
        ignoreProblems([&] { text = readBytes(file, limits::ptxBytes); });
        const ptrdiff_t kernels = std::ranges::count_if(symbols_, [&](const auto& entry) {
            return entry.second.unit == &unit && contains(text, ".entry " + entry.second.name + "(");
        });
        if (wasLinked(unit.fatBinary)) {
            best += text;
        } else if (kernels > mostKernels) {
            mostKernels = kernels;
            best = std::move(text);
        }
    }
    return best;
}

std::string Symbols::variableNameAt(const void* hostAddress) const {
    const auto found = symbols_.find(hostAddress);
    return found != symbols_.end() && found->second.isVariable ? ptx::variableName(found->second.name) : "";
}

const void* Symbols::stubOf(const device::Function& function) const {
    const auto found = std::ranges::find_if(functions_, [&](const auto& entry) { return &entry.second == &function; });
    device::require(found != functions_.end());
    return found->first;
}

void Symbols::forgetAttributes() {
    for (auto& entry : functions_) {
        entry.second.maxDynamicSharedBytes.reset();
        entry.second.carveoutPercent.reset();
    }
}

const std::shared_ptr<device::Module>& Symbols::moduleOf(Unit& unit) {
    if (!unit.module) {
        ptx::DeviceCode code{.name = "the program's PTX",
                             .ptx = ptxIn(unit.fatBinary, settings_.device.capability()),
                             .sources = settings_.sources,
                             .systemHeaders = settings_.systemHeaders,
                             .unoptimisedPtx = unoptimisedPtxFor(unit)};
        code.targets[settings_.device.capability()].report = settings_.ptxasReport;
        try {
            unit.module = gpu_.load(std::move(code));
        } catch (const InputError& error) {
            throw device::Refusal(cudaErrorInvalidPtx, sim::FindingKind::Unsupported, error.what());
        }
    }
    return unit.module;
}

device::Function& Symbols::function(const void* stub) {
    if (!functions_.contains(stub)) {
        device::require(stub != nullptr, cudaErrorInvalidDeviceFunction);
        device::require(symbols_.contains(stub), cudaErrorInvalidResourceHandle);
        const Symbol& symbol = symbols_.at(stub);
        try {
            functions_.try_emplace(stub, moduleOf(*symbol.unit), symbol.name);
        } catch (const InputError&) { // It is a variable.
            throw device::Refusal(cudaErrorInvalidDeviceFunction);
        }
    }
    return functions_.at(stub);
}

sim::Buffer& Symbols::variable(const void* shadow) {
    if (symbols_.contains(shadow)) {
        const Symbol& symbol = symbols_.at(shadow);
        const ptx::Module& module = moduleOf(*symbol.unit)->parsed();
        if (sim::Buffer* buffer = defineVariable(module, symbol.name, gpu_.allocations().memory())) {
            return *buffer;
        }
    }
    throw device::Refusal(
        cudaErrorInvalidSymbol, sim::FindingKind::BadCopy,
        "the symbol is not a __device__ or __constant__ variable. Pass the variable itself, with no & and no quotes.");
}

} // namespace atlas::runtime
