#include "device/simulated_gpu.h"

namespace atlas::device {
namespace {

using EntryKind = timing::TimelineEntry::Kind;

uint64_t capacityOf(const hardware::Device& device) {
    constexpr double unknownGibibytes = 16;
    const double gibibytes = device.number("dram_gb") > 0 ? device.number("dram_gb") : unknownGibibytes;
    return static_cast<uint64_t>(gibibytes * (1 << 30));
}

EntryKind entryKindOf(cudaMemcpyKind direction) {
    switch (direction) {
    case cudaMemcpyHostToDevice:
        return EntryKind::ToDevice;
    case cudaMemcpyDeviceToHost:
        return EntryKind::ToHost;
    default:
        return EntryKind::WithinDevice;
    }
}

sim::ByteRanges rangesOf(const Rows& rows) {
    if (rows.pitch == rows.width || rows.height <= 1) {
        return {{rows.address(), rows.address() + static_cast<uint64_t>(rows.span())}};
    }
    sim::ByteRanges ranges;
    for (size_t row = 0; row < rows.height; ++row) {
        const uint64_t first = rows.address() + row * rows.pitch;
        ranges.push_back({first, first + rows.width});
    }
    return ranges;
}

sim::MemoryUse memoryUseOf(const launch::LibraryCall& call) {
    sim::MemoryUse use;
    for (const launch::LibraryCall::Operand& operand : call.operands) {
        const bool reads = operand.use == launch::LibraryCall::Use::Read;
        std::ranges::copy(rangesOf(Rows::of(operand)), std::back_inserter(reads ? use.reads : use.writes));
    }
    return {.reads = sim::merged(std::move(use.reads)), .writes = sim::merged(std::move(use.writes))};
}

/// Otherwise it only orders or holds other work.
bool isWork(const Command& command) {
    return !std::holds_alternative<WaitCommand>(command.work) && !std::holds_alternative<RecordCommand>(command.work) &&
           !std::holds_alternative<EmptyCommand>(command.work) &&
           !std::holds_alternative<SubgraphCommand>(command.work);
}

} // namespace

SimulatedGpu::SimulatedGpu(hardware::Device device, const Policy& policy, Listener listener)
    : device_(std::move(device)), policy_(policy), listener_(std::move(listener)),
      allocations_(capacityOf(device_), policy.options.check) {}

void SimulatedGpu::setPolicy(const Policy& policy) {
    policy_ = policy;
    histories_.clear();
    results_.clear();
}

std::shared_ptr<Module> SimulatedGpu::load(ptx::DeviceCode code) {
    auto module = std::make_shared<Module>(std::move(code), variablesLoaded_);
    variablesLoaded_ += module->parsed().variables.size();
    return module;
}

Stream& SimulatedGpu::createStream(bool joinsDefault) {
    return streams_.add({.number = ++streamsMade_, .joinsDefault = joinsDefault});
}

CopyCommand SimulatedGpu::copyBetween(const Rows& to, const Rows& from, cudaMemcpyKind kind) {
    const cudaMemcpyKind direction = allocations_.checkCopy(to, from, kind);
    const Rows& onHost = direction == cudaMemcpyHostToDevice ? from : to;
    const bool isPinned = allocations_.typeOf(onHost.start) != cudaMemoryTypeUnregistered;
    return {.to = to, .from = from, .direction = direction, .isPinned = isPinned};
}

Moment SimulatedGpu::readyAt(const Stream& stream) const {
    Moment moment = stream.reached;
    moment.join(awaited_);
    moment.time = timeline_.streamTime(stream.number);
    if (stream.joinsDefault) {
        moment.join(defaultStream_.reached);
    }
    if (&stream == &defaultStream_) {
        moment.join(blockingWork_);
    }
    return moment;
}

void SimulatedGpu::hold(Stream& stream, const Moment& moment) {
    stream.reached.join(moment);
    timeline_.holdStream(stream.number, moment.time);
    allWork_.join(stream.reached);
    if (stream.joinsDefault) {
        blockingWork_.join(stream.reached);
    }
}

void SimulatedGpu::submit(Stream& stream, const Command& command) {
    const auto* const wait = std::get_if<WaitCommand>(&command.work);
    if (stream.captured.capture || (wait && std::ranges::count(captures_, wait->event->captured.capture) > 0)) {
        capture(stream, command);
        return;
    }
    refuseBesideCapture(stream);
    if (std::vector<sim::ChildWork> children = perform(stream, command); !children.empty()) {
        runChildren(stream, command, std::move(children));
    }
}

std::vector<sim::ChildWork> SimulatedGpu::perform(Stream& stream, const Command& command) {
    if (!std::holds_alternative<KernelCommand>(command.work) || hasAwaited(stream.reached)) {
        stream.unsettled.clear();
    }
    hold(stream, readyAt(stream));
    if (isWork(command)) {
        stream.reached.advance(stream.number);
    }
    const auto executeAny = [&]<typename Work>(const Work& work) {
        if constexpr (std::is_same_v<Work, SlicesCommand>) {
            for (const CopyCommand& slice : work.slices) {
                perform(stream, {slice, command.site});
            }
            return Completion();
        } else {
            return execute(stream, work);
        }
    };
    Completion completion = std::visit(executeAny, command.work);
    hold(stream, {.time = timeline_.streamTime(stream.number)});

    if (policy_.checksOrder && fault_ == cudaSuccess) {
        completion.missingWait = notePending(stream, command, completion);
    }
    if (const auto* const release = std::get_if<FreeCommand>(&command.work)) {
        pools_.free(release->pointer, "by cudaFreeAsync on " + launch::mentionOf(command.site));
    }
    if (listener_) {
        listener_(command, completion);
    }
    return completion.result ? completion.result->outcome.children : std::vector<sim::ChildWork>();
}

std::optional<sim::Finding> SimulatedGpu::notePending(const Stream& stream, const Command& command,
                                                      const Completion& completion) {
    PendingWork::Work work{
        .site = command.site, .stream = stream.number, .joinsDefault = stream.joinsDefault, .end = stream.reached};
    // The host's ordinary memory is staged before the call returns.
    const auto rangesOnGpu = [this](const Rows& rows) {
        return allocations_.holds(rows.address()) ? rangesOf(rows) : sim::ByteRanges();
    };
    if (completion.result) {
        work.name = completion.result->kernel;
        work.use = completion.result->outcome.memoryUse;
    } else if (const auto* const copy = std::get_if<CopyCommand>(&command.work)) {
        work.name = "the copy";
        work.use = {.reads = rangesOnGpu(copy->from), .writes = rangesOnGpu(copy->to)};
        work.isBrief = stream.number == 0 && copy->direction == cudaMemcpyDeviceToDevice;
    } else if (const auto* const fill = std::get_if<FillCommand>(&command.work)) {
        work.name = "cudaMemset";
        work.use.writes = rangesOnGpu(fill->to);
        work.isBrief = stream.number == 0;
    } else if (const auto* const library = std::get_if<LibraryCommand>(&command.work)) {
        work.name = library->call.name;
        work.use = memoryUseOf(library->call);
    } else if (const auto* const release = std::get_if<FreeCommand>(&command.work)) {
        work.name = "cudaFreeAsync";
        work.use.writes = rangesOnGpu(Rows::range(release->pointer, allocations_.bytesFrom(release->pointer)));
    } else {
        return std::nullopt;
    }

    std::optional<sim::Finding> finding;
    if (const std::optional<PendingWork::Conflict> conflict = pending_.conflictWith(work)) {
        finding = missingWaitBetween(*conflict, work, allocations_.describe(conflict->address));
    }
    pending_.add(std::move(work));
    return finding;
}

void SimulatedGpu::await(const Moment& moment) {
    timeline_.waitUntil(moment.time);
    pools_.trimToThresholds();
    learn(moment);
}

void SimulatedGpu::learn(const Moment& moment) {
    awaited_.join(moment);
    pending_.retire(awaited_);
}

void SimulatedGpu::synchronize(Stream& stream) {
    if (stream.captured.capture) {
        refuseDuringCapture("a wait for the stream", true);
    }
    refuseBesideCapture(stream);
    await(readyAt(stream));
}

void SimulatedGpu::reset(const std::string& how) {
    await(allWork_);
    graphs_.clear();
    captures_.clear();
    pools_.reset();
    allocations_.reset(how);
    arrays_.forgetAll();
    streams_.clear();
    events_.clear();
    fault_ = cudaSuccess;
}

Completion SimulatedGpu::execute(Stream& stream, const CopyCommand& command) {
    Completion completion;
    if (!policy_.timesOnly) {
        completion.unwritten = allocations_.copy(command.to, command.from);
    }
    allocations_.use({command.to.address(), command.from.address()});
    completion.entry =
        timeline_.copy(entryKindOf(command.direction), stream.number, command.to.bytes(), command.isPinned);
    return completion;
}

Completion SimulatedGpu::execute(Stream& stream, const FillCommand& command) {
    allocations_.fill(command.to, command.value, command.valueBytes);
    allocations_.use({command.to.address()});
    const double asCopied = command.to.bytes() / 2; // It writes, where a copy also reads.
    return {timeline_.copy(EntryKind::WithinDevice, stream.number, asCopied, true)};
}

Completion SimulatedGpu::execute(Stream&, const AllocateCommand& command) {
    pools_.perform(command);
    return {};
}

Completion SimulatedGpu::execute(Stream&, const EmptyCommand&) {
    return {};
}

Completion SimulatedGpu::execute(Stream&, const FreeCommand&) {
    return {}; // The memory must still be there when it is compared with other streams' work.
}

Completion SimulatedGpu::execute(Stream& stream, const HostCommand& command) {
    learn({stream.reached.counts}); // It may tell the rest of the host, in ways that cannot be seen from here.
    command.call();
    return {};
}

Completion SimulatedGpu::execute(Stream& stream, const RecordCommand& command) {
    command.event->captured = {};
    command.event->recorded = stream.reached;
    return {};
}

Completion SimulatedGpu::execute(Stream& stream, const WaitCommand& command) {
    hold(stream, command.event->recorded.value_or(Moment()));
    return {};
}

} // namespace atlas::device
