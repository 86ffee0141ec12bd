#include "runtime/symbols.h"
#include "support/text_file.h"

#include <cstring>

namespace atlas::runtime {
namespace {

// How each kind of image begins.
constexpr std::string_view wrapperMark = "\xb1\x43\x62\x46";
constexpr std::string_view fatBinaryMark = "\x50\xed\x55\xba";
constexpr std::string_view cubinMark = "\177ELF";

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

std::string plainPtx(std::string text) {
    if (text.empty()) {
        throw device::Refusal{cudaErrorNoKernelImageForDevice, sim::FindingKind::Unsupported,
                              "this code was built without plain PTX, which is what the simulator reads. Build it with "
                              "-ptx, or with -fatbin and --no-compress."};
    }
    return text;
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
    return plainPtx(std::move(text));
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

std::shared_ptr<device::Module> Symbols::parse(std::string ptx, std::string unoptimisedPtx) {
    ptx::DeviceCode code{.name = "the program's PTX",
                         .ptx = std::move(ptx),
                         .sources = settings_.sources,
                         .systemHeaders = settings_.systemHeaders,
                         .unoptimisedPtx = std::move(unoptimisedPtx)};
    code.targets[settings_.device.capability()].report = settings_.ptxasReport;
    try {
        return gpu_.load(std::move(code));
    } catch (const InputError& error) {
        throw device::Refusal(cudaErrorInvalidPtx, sim::FindingKind::Unsupported, error.what());
    }
}

const std::shared_ptr<device::Module>& Symbols::moduleOf(Unit& unit) {
    if (!unit.module) {
        unit.module = parse(ptxIn(unit.fatBinary, settings_.device.capability()), unoptimisedPtxFor(unit));
    }
    return unit.module;
}

std::string Symbols::ptxInImage(const void* image) const {
    const std::string_view text = static_cast<const char*>(image);
    if (text.starts_with(wrapperMark)) {
        return ptxIn(image, settings_.device.capability());
    }
    if (text.starts_with(fatBinaryMark)) {
        return plainPtx(ptxInFatBinary(static_cast<const char*>(image), settings_.device.capability()));
    }
    return plainPtx(std::string(text.starts_with(cubinMark) ? "" : text));
}

Symbols::Unit& Symbols::load(const void* image) {
    Unit& unit = units_.emplace_back(Unit{.module = parse(ptxInImage(image), "")});
    loaded_[&unit] = &unit;
    return unit;
}

void Symbols::unload(const void* unit) {
    device::require(loaded_.erase(unit) > 0, cudaErrorInvalidResourceHandle); // A graph may still hold its kernels.
}

const void* Symbols::find(const void* unit, const char* name, bool isVariable) {
    device::require(loaded_.contains(unit), cudaErrorInvalidResourceHandle);
    device::require(name != nullptr);
    Unit& own = *loaded_.at(unit);
    const ptx::Module& module = own.module->parsed();
    const auto isTheFunction = [&](const ptx::Function& one) { return one.name == name; };
    const auto isTheVariable = [&](const ptx::Variable& one) {
        return one.name == name && (one.space == ptx::Space::Global || one.space == ptx::Space::Const);
    };
    device::require(isVariable ? std::ranges::any_of(module.variables, isTheVariable)
                               : std::ranges::any_of(module.functions, isTheFunction),
                    cudaErrorSymbolNotFound);
    const std::string& kept = *own.names.insert(name).first;
    add(own, &kept, name, isVariable);
    return &kept;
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
