#include "device/allocations.h"

#include "sim/simulator.h"
#include "support/number_format.h"

#include <sys/mman.h>

#include <cstring>

namespace atlas::device {
namespace {

using sim::DeviceMemory;
using sim::FindingKind;

constexpr size_t pageBytes = 4096;
constexpr std::array directionNames{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                                    "cudaMemcpyDeviceToDevice"};
// A direction has a bit for each end that is on the GPU.
constexpr int toGpu = cudaMemcpyHostToDevice;
constexpr int fromGpu = cudaMemcpyDeviceToHost;

constexpr const char* fillRole = "memory to set";

/// Whether all that is unwritten looks like the gaps between a structure's fields.
bool hasOnlyPadding(const sim::Buffer& buffer, uint64_t offset, uint64_t bytes) {
    constexpr uint64_t widestField = 8;
    uint64_t gaps = 0;
    for (uint64_t byte = offset; byte < offset + bytes; ++byte) {
        if (buffer.isWritten(byte)) {
            continue;
        }
        if (byte % widestField == 0) {
            return false;
        }
        gaps += buffer.isWritten(byte - 1) ? 1 : 0;
    }
    return gaps > 1 || buffer.isWritten(offset + bytes - 1);
}

/// For bytes that leave the GPU.
std::optional<sim::Finding> findUndefined(sim::Buffer& buffer, uint64_t offset, uint64_t bytes) {
    if (buffer.isWritten(offset, bytes)) {
        return std::nullopt;
    }
    std::vector<sim::Buffer::UndefinedStore>& stores = buffer.undefinedStores;
    for (auto store = stores.begin(); store != stores.end(); ++store) {
        for (uint64_t byte = std::max(offset, store->first); byte < std::min(offset + bytes, store->end); ++byte) {
            if (!buffer.isWritten(byte)) {
                sim::Finding finding = store->finding;
                stores.erase(store);
                return finding;
            }
        }
    }
    return hasOnlyPadding(buffer, offset, bytes) ? std::nullopt : findUnwritten(buffer, offset, bytes, {});
}

std::byte* dataOf(const Rows& rows, sim::Buffer* buffer, size_t row) {
    const size_t offset = row * rows.pitch;
    if (!buffer) {
        return static_cast<std::byte*>(const_cast<void*>(rows.start)) + offset;
    }
    return buffer->contents().data() + (rows.address() - buffer->address()) + offset;
}

void expectDenseUse(const Rows& rows, sim::Buffer* buffer) {
    if (buffer && !DeviceMemory::isHostAddress(buffer->address()) && rows.bytes() > rows.span() / 2) {
        sim::adviseDenseUse({dataOf(rows, buffer, 0), static_cast<size_t>(rows.span())});
    }
}

} // namespace

bool hasVersions(const sim::Buffer& buffer) {
    return !DeviceMemory::isHostAddress(buffer.address()) && !DeviceMemory::isVariableAddress(buffer.address());
}

double Rows::span() const {
    if (height == 0 || width == 0) {
        return 0;
    }
    return static_cast<double>(pitch) * static_cast<double>(height - 1) + static_cast<double>(width);
}

void* Allocations::allocate(size_t bytes, cudaMemoryType type, const sim::Filler& filler, const std::string& name) {
    const bool isPinned = type == cudaMemoryTypeHost;
    require(bytes <= (isPinned ? capacity_ : freeBytes()), cudaErrorMemoryAllocation);
    if (bytes == 0) {
        return nullptr;
    }
    if (!isPinned) {
        used_ += bytes;
    }
    if (type != cudaMemoryTypeDevice) {
        // The room on each side keeps a small overrun out of its neighbours.
        std::byte* const start = hostMemory_.emplace_back(bytes + 2 * pageBytes).data() + pageBytes;
        registerHost(start, bytes, type, name);
        allocated_.insert(reinterpret_cast<uint64_t>(start));
        return start;
    }
    sim::Buffer& buffer = memory_.allocate(bytes, filler);
    allocated_.insert(buffer.address());
    buffer.name = name;
    if (checks_) {
        buffer.markUninitialised();
    }
    return pointerTo(buffer.address());
}

void Allocations::free(void* pointer, bool isPinned, const std::string& how) {
    const auto address = reinterpret_cast<uint64_t>(pointer);
    if (!pointer) {
        return;
    }
    if (memory_.wasFreed(address)) {
        throw Refusal(cudaErrorInvalidValue, FindingKind::UseAfterFree,
                      "this frees " + memory_.describeFreed(address) + ". Free each allocation once.");
    }
    if (!allocated_.contains(address) || (typeOf(pointer) == cudaMemoryTypeHost) != isPinned) {
        const std::string allocator = isPinned ? "cudaMallocHost" : "cudaMalloc";
        std::string advice = adviceOnAmpersand(pointer);
        if (holds(address) && !allocated_.contains(address)) {
            advice = " It points to " + describe(address) + ".";
        } else if (advice.empty()) {
            advice = " Use free() for malloc, cudaFree for cudaMalloc and cudaFreeHost for cudaMallocHost.";
        }
        throw Refusal(cudaErrorInvalidValue, FindingKind::HostPointer,
                      "this pointer did not come from " + allocator + "." + advice);
    }
    allocated_.erase(address);
    const uint64_t bytes = memory_.buffers().at(address).size();
    if (!isPinned) {
        used_ -= bytes;
    }
    memory_.free(address, how);
    std::erase(recent_, std::pair(address, bytes));
    if (types_.erase(address) > 0) {
        // The addresses stay taken, so a later use is known for what it is.
        madvise(pointer, bytes, MADV_DONTNEED);
        mprotect(pointer, bytes, PROT_NONE);
    }
}

void Allocations::reset(const std::string& how) {
    for (const uint64_t address : std::set(allocated_)) {
        free(pointerTo(address), typeOf(pointerTo(address)) == cudaMemoryTypeHost, how);
    }
    for (const auto& [address, type] : std::map(types_)) {
        if (type == cudaMemoryTypeHost) {
            unregisterHost(pointerTo(address));
        }
    }
    memory_.buffers().erase(DeviceMemory::heapAddress);
    memory_.heapSettings() = {};
    for (auto& [address, buffer] : memory_.buffers()) {
        if (DeviceMemory::isVariableAddress(address)) {
            buffer.reset();
            buffer.contents(); // The host may be sharing it.
        }
    }
}

std::string Allocations::adviceOnAmpersand(const void* pointer) {
    const auto address = reinterpret_cast<uint64_t>(pointer);
    unsigned char isResident = 0;
    const bool isMapped =
        address % sizeof address == 0 && mincore(pointerTo(address / pageBytes * pageBytes), 1, &isResident) == 0;
    if (!isMapped || isResident == 0 || !allocated_.contains(*static_cast<const uint64_t*>(pointer))) {
        return {};
    }
    return " It is the address of a pointer that did come from the GPU's allocator: leave out the &, which only "
           "cudaMalloc needs.";
}

bool Allocations::ownsPagesAt(uint64_t address) {
    const uint64_t start = memory_.near(address)->address();
    return allocated_.contains(start) || typeOf(pointerTo(start)) == cudaMemoryTypeManaged;
}

uint64_t Allocations::bytesFrom(const void* pointer) {
    const auto address = reinterpret_cast<uint64_t>(pointer);
    if (!holds(address)) {
        return 0;
    }
    const sim::Buffer& buffer = *memory_.near(address);
    return buffer.address() + buffer.size() - address;
}

std::string Allocations::describe(uint64_t address) {
    const sim::Buffer& buffer = *memory_.near(address);
    const auto offset = static_cast<int64_t>(address - buffer.address());
    return "byte " + formatNumber(static_cast<double>(offset)) + " of " + buffer.name;
}

void Allocations::registerHost(void* pointer, size_t bytes, cudaMemoryType type, const std::string& name) {
    const auto address = reinterpret_cast<uint64_t>(pointer);
    require(bytes > 0 && DeviceMemory::isHostAddress(address) && !allocated_.contains(address));
    require(typeOf(pointer) == cudaMemoryTypeUnregistered, cudaErrorHostMemoryAlreadyRegistered);
    memory_.share({static_cast<std::byte*>(pointer), bytes}).name = name;
    types_[reinterpret_cast<uint64_t>(pointer)] = type;
}

void Allocations::unregisterHost(void* pointer) {
    require(!allocated_.contains(reinterpret_cast<uint64_t>(pointer)));
    require(types_.erase(reinterpret_cast<uint64_t>(pointer)) > 0, cudaErrorHostMemoryNotRegistered);
    memory_.buffers().erase(reinterpret_cast<uint64_t>(pointer));
}

cudaMemoryType Allocations::typeOf(const void* pointer) {
    const auto address = reinterpret_cast<uint64_t>(pointer);
    const sim::Buffer* buffer = memory_.near(address);
    if (buffer && !DeviceMemory::isHostAddress(address)) {
        return cudaMemoryTypeDevice;
    }
    return holds(address) ? types_.at(buffer->address()) : cudaMemoryTypeUnregistered;
}

bool Allocations::holds(uint64_t address) {
    const sim::Buffer* buffer = memory_.near(address);
    return buffer && address - buffer->address() < buffer->size();
}

bool Allocations::isOnGpu(const Rows& rows) {
    const cudaMemoryType type = typeOf(rows.start);
    return type == cudaMemoryTypeDevice || type == cudaMemoryTypeManaged;
}

sim::Buffer* Allocations::bufferOf(const Rows& rows, const std::string& role) {
    if (memory_.wasFreed(rows.address())) {
        throw Refusal(cudaErrorInvalidValue, FindingKind::UseAfterFree,
                      "the " + role + " is " + memory_.describeFreed(rows.address()) +
                          ". Free it only after its last use.");
    }
    if (rows.width > rows.pitch) {
        const bool isCopy = role != fillRole;
        throw Refusal(isCopy && rows.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
                      FindingKind::BadCopy, "the " + role + "'s pitch is less than the width. Both are in bytes.");
    }
    if (rows.address() < pageBytes) {
        throw Refusal(cudaErrorInvalidValue, FindingKind::BadCopy,
                      "the " + role + " is a null pointer. Was it allocated?");
    }
    if (typeOf(rows.start) == cudaMemoryTypeUnregistered) {
        return nullptr;
    }
    sim::Buffer* buffer = memory_.near(rows.address());
    const auto offset = static_cast<double>(static_cast<int64_t>(rows.address() - buffer->address()));
    if (offset < 0 || offset + rows.span() > static_cast<double>(buffer->size())) {
        throw Refusal(cudaErrorInvalidValue, FindingKind::BadCopy,
                      "it asks for " + formatNumber(rows.span()) + " bytes from byte " + formatNumber(offset) +
                          " of the " + role + ", " + buffer->name + ", which has only " + formatNumber(buffer->size()) +
                          ". Sizes are in bytes: use the same count * sizeof(type) as in the allocation.");
    }
    return buffer;
}

cudaMemcpyKind Allocations::checkCopy(const Rows& to, const Rows& from, cudaMemcpyKind kind) {
    require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    if (to.span() == 0) {
        return cudaMemcpyHostToHost;
    }
    const std::array ends{std::tuple(&to, "destination", toGpu), std::tuple(&from, "source", fromGpu)};
    int actual = 0;
    for (const auto& [rows, role, bit] : ends) {
        bufferOf(*rows, role);
        if (isOnGpu(*rows)) {
            actual |= bit;
        }
    }
    for (const auto& [rows, role, bit] : ends) {
        const cudaMemoryType type = typeOf(rows->start);
        const bool suitsEitherSide = type == cudaMemoryTypeManaged || type == cudaMemoryTypeHost;
        // The GPU's memory is known by its address, whatever the direction says.
        if (kind == cudaMemcpyDefault || suitsEitherSide || (kind & bit) == 0 || isOnGpu(*rows)) {
            continue;
        }
        std::string advice = adviceOnAmpersand(rows->start);
        if (advice.empty() && actual != cudaMemcpyHostToHost) {
            advice = std::string(" The destination comes first: swap the pointers, or use ") +
                     directionNames.at(actual) + ".";
        }
        throw Refusal(cudaErrorInvalidValue, FindingKind::BadCopy,
                      std::string("the direction is ") + directionNames.at(kind) + ", but the " + role +
                          " is in the host's memory, so nothing was copied." + advice);
    }
    return static_cast<cudaMemcpyKind>(actual);
}

std::optional<sim::Finding> Allocations::copy(const Rows& to, const Rows& from) {
    if (to.span() == 0) {
        return std::nullopt;
    }
    sim::Buffer* const target = bufferOf(to, "destination");
    sim::Buffer* const source = bufferOf(from, "source");
    const bool comesBack = typeOf(to.start) != cudaMemoryTypeDevice;
    expectDenseUse(to, target);
    std::optional<sim::Finding> warning;
    for (size_t row = 0; row < to.height; ++row) {
        std::memmove(dataOf(to, target, row), dataOf(from, source, row), to.width);
        if (source && comesBack && !warning) {
            warning = findUndefined(*source, dataOf(from, source, row) - source->data(), to.width);
        }
    }
    if (target) {
        markWritten(to);
    }
    return warning;
}

void Allocations::checkFill(const Rows& to) {
    if (to.span() > 0 && !bufferOf(to, fillRole)) {
        const std::string advice = adviceOnAmpersand(to.start);
        throw Refusal(cudaErrorInvalidValue, FindingKind::HostPointer,
                      "cudaMemset was given the host's memory, so nothing was set." +
                          (advice.empty() ? " Use memset for that." : advice));
    }
}

void Allocations::fill(const Rows& to, int value, size_t valueBytes) {
    if (to.span() == 0) {
        return;
    }
    sim::Buffer* const target = bufferOf(to, "destination");
    const bool isWhole = to.bytes() == static_cast<double>(target->size()) && valueBytes == 1 && hasVersions(*target);
    const uint64_t version = DeviceMemory::versionOfFill(value);
    if (isWhole && target->version == version) { // As when a benchmark flushes L2.
        return;
    }
    expectDenseUse(to, target);
    for (size_t row = 0; row < to.height; ++row) {
        std::byte* const bytes = dataOf(to, target, row);
        std::memset(bytes, value, to.width);
        for (size_t at = 0; valueBytes > 1 && at < to.width; at += valueBytes) {
            std::memcpy(bytes + at, &value, valueBytes);
        }
    }
    markWritten(to);
    if (isWhole) {
        target->version = version;
    }
}

std::byte* Allocations::reach(const Rows& rows, const std::string& role) {
    if (rows.span() == 0) {
        return nullptr;
    }
    sim::Buffer* const buffer = bufferOf(rows, role);
    if (!buffer) {
        throw Refusal(cudaErrorInvalidValue, FindingKind::HostPointer,
                      "the " + role +
                          " is in the host's memory, which the GPU cannot reach. Pass its copy from "
                          "cudaMalloc.");
    }
    return dataOf(rows, buffer, 0);
}

bool Allocations::isWritten(const Rows& rows) {
    const sim::Buffer* const buffer = memory_.near(rows.address());
    for (size_t row = 0; rows.width > 0 && row < rows.height; ++row) {
        if (!buffer->isWritten(rows.address() - buffer->address() + row * rows.pitch, rows.width)) {
            return false;
        }
    }
    return true;
}

void Allocations::markWritten(const Rows& rows) {
    sim::Buffer* const buffer = memory_.near(rows.address());
    for (size_t row = 0; rows.width > 0 && row < rows.height; ++row) {
        buffer->markWritten(rows.address() - buffer->address() + row * rows.pitch, rows.width);
        buffer->version = memory_.newVersion();
    }
}

uint64_t Allocations::use(const std::vector<uint64_t>& addresses) {
    std::map<uint64_t, uint64_t> own;
    for (const uint64_t address : addresses) {
        if (holds(address)) {
            const sim::Buffer& buffer = *memory_.near(address);
            own[buffer.address()] = buffer.size();
        }
    }
    const auto isOwn = [&](const auto& entry) { return own.contains(entry.first); };
    const ptrdiff_t oldest = std::ranges::find_if(recent_, isOwn) - recent_.begin();
    std::erase_if(recent_, isOwn);
    recent_.insert(recent_.end(), own.begin(), own.end());
    uint64_t bytes = 0;
    for (const auto& entry : std::span(recent_).subspan(oldest)) {
        bytes += entry.second;
    }
    return bytes;
}

} // namespace atlas::device
