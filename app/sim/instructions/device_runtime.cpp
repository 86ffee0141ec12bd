// The runtime that device code calls, for dynamic parallelism and for a graph's conditions.

#include "sim/instructions/access.h"
#include "sim/instructions/table.h"
#include "support/number_format.h"

#include <driver_types.h>

namespace atlas::sim::device_runtime {
namespace {

/// One thread's call.
class Caller {
public:
    Caller(Warp& warp, const Operation& operation, int lane)
        : warp_(warp), instruction_(operation.instruction), lane_(lane),
          site_(warp.block().kernel().callSites[operation.offset]),
          frame_(windowOf(ptx::Space::Local) + warp.framePointer(lane)) {}

    Block& block() const { return warp_.block(); }
    int& lastError() const { return block().deviceRuntime().lastErrors[warp_.index() * warpSize + lane_]; }

    template <typename T = uint64_t>
    T argument(size_t number) const {
        return loadFrom<T>(bytesAt(frame_ + site_.arguments[number].offset, sizeof(T)));
    }

    std::byte* bytesAt(uint64_t address, uint64_t count, Access::Kind kind = Access::Kind::Load) const {
        return block().memory().locate(warp_, instruction_, lane_, address, count, kind);
    }

    /// Writes to where an argument points.
    template <typename T>
    void answer(size_t number, T value) const {
        Access access{.lanes = laneBit[lane_],
                      .kind = Access::Kind::Store,
                      .space = spaceOfGeneric(argument(number)),
                      .bytes = sizeof(T),
                      .instruction = instruction_};
        access.addresses[lane_] = argument(number) - windowOf(access.space);
        beginAccess(warp_, access);
        std::memcpy(block().memory().locate(warp_, access, lane_), &value, sizeof value);
        announce(warp_, access);
    }

    void give(uint64_t result) const {
        for (const Parameter& place : site_.results) {
            const size_t count = std::min<size_t>(place.bytes, sizeof result);
            std::memcpy(bytesAt(frame_ + place.offset, count), &result, count);
        }
    }

    /// 0 where the heap is full.
    uint64_t allocate(uint64_t bytes) const {
        const uint64_t offset = block().memory().global().heap().allocate(bytes);
        return offset == 0 ? 0 : DeviceMemory::heapAddress + offset;
    }

    void queue(ChildWork work, size_t streamArgument) const {
        constexpr uint64_t tailStream = 3; // cudaStreamTailLaunch
        if (!block().options().isOfProgram) {
            fail(FindingKind::Unsupported, "queues work of its own, which needs a whole program: add a main(), and "
                                           "use `run`.");
        }
        work.where = warp_.locate(instruction_, lane_);
        work.isTail = argument(streamArgument) == tailStream;
        block().queue(std::move(work));
    }

    [[noreturn]] void fail(FindingKind kind, const std::string& message) const {
        warp_.fail(kind, instruction_, lane_, message);
    }

private:
    Warp& warp_;
    uint32_t instruction_;
    int lane_;
    const CallSite& site_;
    uint64_t frame_;
};

uint64_t prepareLaunch(const Caller& caller) {
    const std::vector<ChildKernel>& kernels = caller.block().kernel().childKernels;
    const auto kernel = std::ranges::find(kernels, caller.argument(0), &ChildKernel::address);
    if (kernel == kernels.end()) {
        caller.fail(FindingKind::Unsupported, "launches a kernel through a pointer that it was given.");
    }
    const uint64_t buffer = caller.allocate(kernel->parameterBytes);
    if (buffer == 0) {
        caller.fail(FindingKind::InvalidLaunch, "finds no room on the heap for a launch's arguments.");
    }
    caller.block().deviceRuntime().prepared[buffer] = {&*kernel,
                                                       {.grid = caller.argument<Dim3>(1),
                                                        .block = caller.argument<Dim3>(2),
                                                        .dynamicSharedBytes = caller.argument<uint32_t>(3)}};
    return buffer;
}

uint64_t launchChild(const Caller& caller) {
    const uint64_t buffer = caller.argument(0);
    auto entry = caller.block().deviceRuntime().prepared.extract(buffer);
    if (entry.empty()) {
        return caller.lastError() = cudaErrorInvalidValue;
    }
    auto& [kernel, launch] = entry.mapped();
    for (const Parameter& parameter : kernel->parameters) {
        const std::byte* const value = caller.bytesAt(buffer + parameter.offset, parameter.bytes);
        launch.arguments.emplace_back(value, value + parameter.bytes);
    }
    caller.block().memory().global().heap().free(buffer - DeviceMemory::heapAddress);
    caller.queue({.kernel = kernel->name, .launch = launch}, 1); // One that is refused is reported when its turn comes.

    const uint64_t threads = launch.block.count();
    if (launch.grid.count() == 0 || threads == 0 || threads > hardware::maxThreadsPerBlock) {
        return caller.lastError() = cudaErrorInvalidConfiguration;
    }
    return cudaSuccess;
}

uint64_t copyLater(const Caller& caller) {
    caller.queue({.kind = ChildWork::Kind::Copy,
                  .to = caller.argument(0),
                  .from = caller.argument(1),
                  .bytes = caller.argument(2)},
                 4);
    return cudaSuccess;
}

uint64_t setLater(const Caller& caller) {
    caller.queue({.kind = ChildWork::Kind::Set,
                  .to = caller.argument(0),
                  .from = caller.argument<uint8_t>(1),
                  .bytes = caller.argument(2)},
                 3);
    return cudaSuccess;
}

uint64_t allocateOnHeap(const Caller& caller) {
    const uint64_t address = caller.allocate(caller.argument(1));
    caller.answer(0, address);
    if (address == 0) {
        return caller.lastError() = cudaErrorMemoryAllocation;
    }
    return cudaSuccess;
}

uint64_t freeOnHeap(const Caller& caller) {
    const uint64_t address = caller.argument(0);
    if (address != 0 && !caller.block().memory().global().heap().free(address - DeviceMemory::heapAddress)) {
        caller.fail(FindingKind::UseAfterFree, "frees the address " + hexadecimal(address) +
                                                   ", which device code did not allocate or which is free already.");
    }
    return cudaSuccess;
}

uint64_t describeError(const Caller& caller) {
    static const std::map<int, std::string> texts{{cudaSuccess, "no error"},
                                                  {cudaErrorInvalidValue, "invalid argument"},
                                                  {cudaErrorMemoryAllocation, "out of memory"},
                                                  {cudaErrorInvalidConfiguration, "invalid configuration argument"}};
    const auto known = texts.find(caller.argument<int>(0));
    const std::string text = known == texts.end() ? "unrecognized error code" : known->second;
    const uint64_t address = caller.allocate(text.size() + 1);
    std::memcpy(caller.bytesAt(address, text.size() + 1), text.c_str(), text.size() + 1);
    return address;
}

/// A graph's condition is a word of memory.
uint64_t setCondition(const Caller& caller) {
    const auto value = caller.argument<uint32_t>(1);
    std::memcpy(caller.bytesAt(caller.argument(0), sizeof value, Access::Kind::Store), &value, sizeof value);
    return cudaSuccess;
}

template <auto Value>
uint64_t answerWith(const Caller& caller) {
    caller.answer(0, Value);
    return cudaSuccess;
}

/// Children are done one after another in the order of the calls, which is all that streams and events could ask for.
uint64_t succeed(const Caller&) {
    return cudaSuccess;
}

struct Entry {
    std::string_view name;
    size_t arguments;
    uint64_t (*call)(const Caller&);
};

constexpr uint64_t anyHandle = 16;
constexpr auto entries = std::to_array<Entry>({
    {"GetParameterBufferV2", 4, prepareLaunch},
    {"LaunchDeviceV2", 2, launchChild},
    {"MemcpyAsync", 5, copyLater},
    {"MemsetAsync", 4, setLater},
    {"Malloc", 2, allocateOnHeap},
    {"Free", 1, freeOnHeap},
    {"GetLastError", 0, [](const Caller& caller) -> uint64_t { return std::exchange(caller.lastError(), 0); }},
    {"PeekAtLastError", 0, [](const Caller& caller) -> uint64_t { return caller.lastError(); }},
    {"GetErrorString", 1, describeError},
    {"GetDevice", 1, answerWith<0>},
    {"GetDeviceCount", 1, answerWith<1>},
    {"StreamCreateWithFlags", 2, answerWith<anyHandle>},
    {"EventCreateWithFlags", 2, answerWith<anyHandle>},
    {"StreamDestroy", 1, succeed},
    {"StreamWaitEvent", 3, succeed},
    {"EventRecord", 2, succeed},
    {"EventRecordWithFlags", 3, succeed},
    {"EventDestroy", 1, succeed},
    {"GraphSetConditional", 2, setCondition},
});

/// The offset is the call site's number. In place of slot 0 is the entry's.
struct CallEntry {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        forEachLane(lanes, [&](int lane) {
            const Caller caller(warp, operation, lane);
            caller.give(entries[operation.slots[0]].call(caller));
        });
    }
};

} // namespace

bool decodeCall(Decoder& d, const std::string& callee, Operation operation) {
    const std::string own = replaced(replaced(callee, "__cudaCDP2", "cuda"), "_ptsz", "");
    if (!own.starts_with("cuda")) {
        return false;
    }
    Kernel& kernel = d.context().kernel;
    const std::string name = replaced(own, "cuda", "");
    const auto* const entry = std::ranges::find(entries, name, &Entry::name);
    if (entry == entries.end() || entry->arguments != kernel.callSites[operation.offset].arguments.size()) {
        return false;
    }
    kernel.blockOrder = BlockOrder::Matters;
    operation.slots[0] = entry - entries.begin();
    d.emit<CallEntry>(operation);
    return true;
}

} // namespace atlas::sim::device_runtime
