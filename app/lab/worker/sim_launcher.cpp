#include "lab/worker/sim_launcher.h"

#include "ptx/parser.h"
#include "support/number_format.h"

#include <cstring>
#include <utility>

namespace atlas::lab {
namespace {

std::string_view bytesOf(sim::Buffer& buffer) {
    return {reinterpret_cast<const char*>(buffer.contents().data()), buffer.size()};
}

/// Null for each scalar.
std::vector<sim::Buffer*> allocate(sim::DeviceMemory& memory, const std::vector<Argument>& arguments, bool checks) {
    std::vector<sim::Buffer*> buffers;
    for (const Argument& argument : arguments) {
        if (sim::Buffer* buffer = buffers.emplace_back(
                argument.count ? &memory.allocate(argument.bufferBytes(), argument.filler()) : nullptr)) {
            buffer->name = "argument " + std::to_string(buffers.size() - 1);
            if (argument.fill == Fill::Uninitialised && checks) {
                buffer->markUninitialised();
            }
        }
    }
    return buffers;
}

/// An integer for a float, or the reverse, has the right width and quite another value.
std::vector<sim::Finding> mistypedArguments(const ptx::Module& module, const LaunchRequest& request) {
    const ptx::Function& kernel = module.kernel(request.kernel);
    const Strings types = ptx::parameterTypes(kernel.name);
    std::vector<sim::Finding> warnings;
    for (size_t index = 0; index < types.size() && types.size() == request.arguments.size(); ++index) {
        const Argument& given = request.arguments[index];
        const std::string type(trimmed(types[index]));
        const Strings others =
            given.type->isFloat ? Strings{"int", "unsigned int", "long", "unsigned long"} : Strings{"float", "double"};
        if (!given.count && given.passed(0) != sim::Bytes(given.type->bytes) && contains(others, type) &&
            !kernel.body.empty()) {
            warnings.emplace_back("invalid-launch", module.locate(kernel.body.front()),
                                  "argument " + std::to_string(index) + " is declared " + type + " and was given as " +
                                      given.type->name + ", so the kernel sees another number.",
                                  false);
        }
    }
    return warnings;
}

class SequenceRun {
public:
    SequenceRun(SimLauncher& launcher, const hardware::Device& device, const SequenceRequest& request)
        : launcher_(launcher), request_(request), timeline_(device),
          buffers_(allocate(memory_, request.buffers, request.check)),
          options_{.sample = !request.output, .timing = !request.output, .cold = request.cold, .check = request.check} {
        for (size_t index = 0; index < buffers_.size(); ++index) {
            options_.workingSetBytes += request.places[index] == Place::Device ? buffers_[index]->size() : 0;
        }
    }

    LaunchResult run() {
        timeline_.setInGraph(request_.inGraph);
        std::vector<sim::Event> events;
        for (const Step& step : request_.steps) {
            events.push_back(perform(step));
            if (failed_) {
                return *failed_;
            }
            events.back().label = step.label.empty() ? step.name : step.label;
        }
        LaunchResult result = watched_.value_or(longest_);
        result.outcome.counters = counters_;
        result.launches = launches_;
        if (request_.output) {
            result.output = bytesOf(*buffers_[*request_.output]);
            return result;
        }
        sim::Timing& timing = result.outcome.timing ? *result.outcome.timing : result.outcome.timing.emplace();
        timing.microseconds =
            request_.steps.back().kind == Step::Kind::Wait ? timeline_.hostTime() : timeline_.waitForAll().end;
        for (const auto& [name, total] : bytes_) {
            timing.activity[name] = total;
        }
        result.events = std::move(events);
        return result;
    }

private:
    sim::Event perform(const Step& step) {
        const auto bytes = static_cast<double>(step.bytes);
        switch (step.kind) {
        case Step::Kind::Launch:
            return launch(step);
        case Step::Kind::Copy:
            return copy(step);
        case Step::Kind::Allocate:
            return timeline_.allocate(bytes);
        case Step::Kind::Free:
            return timeline_.free(bytes);
        default:
            return timeline_.waitForAll();
        }
    }

    sim::Event copy(const Step& step) {
        const Step::Operand& from = step.operands[0];
        const Step::Operand& to = step.operands[1];
        if (request_.output) {
            std::memcpy(&buffers_[*to.buffer]->contents()[to.offset], &buffers_[*from.buffer]->contents()[from.offset],
                        step.bytes);
        }
        const bool uploads = request_.placeOf(to) == Place::Device;
        return timeline_.copy(uploads ? sim::Event::Kind::ToDevice : sim::Event::Kind::ToHost, step.stream,
                              static_cast<double>(step.bytes), request_.placeOf(uploads ? from : to) == Place::Pinned);
    }

    sim::Event launch(const Step& step) {
        sim::Launch launch{step.grid, step.block, step.sharedBytes};
        // Launches that differ only in their buffers take the same time.
        std::string key = step.name + step.grid.text() + step.block.text() + std::to_string(step.sharedBytes);
        for (const Step::Operand& operand : step.operands) {
            const sim::Bytes& value = launch.arguments.emplace_back(
                operand.buffer
                    ? request_.buffers[*operand.buffer].passed(buffers_[*operand.buffer]->address() + operand.offset)
                    : operand.scalar.passed(0));
            key.append(reinterpret_cast<const char*>(value.data()), operand.buffer ? 0 : value.size());
        }
        if (request_.output || !known_.contains(key)) {
            options_.watch =
                request_.watch && std::cmp_equal(request_.watch->launch, launches_) ? request_.watch : std::nullopt;
            known_[key] = launcher_.launchIn(memory_, step.name, launch, options_);
            if (options_.watch) {
                watched_ = known_[key];
            }
        }
        const LaunchResult& result = known_[key];
        if (const sim::Finding* error = result.outcome.firstError()) {
            if (!request_.watch) {
                throw sim::Finding(*error);
            }
            failed_ = result;
            failed_->launches = launches_ + 1;
            for (sim::Finding& finding : failed_->outcome.findings) {
                if (finding.warp) {
                    finding.warp->launch = launches_;
                }
            }
            return {};
        }

        counters_.add(result.outcome.counters);
        if (launches_++ == 0 || result.microseconds() > longest_.microseconds()) {
            longest_ = result;
        }
        if (!result.outcome.timing) {
            return {};
        }
        for (const auto& [name, value] : result.outcome.timing->activity) {
            if (name.ends_with("_bytes")) {
                bytes_[name] += value;
            }
        }
        return timeline_.launch(step.stream, result.microseconds(), result.outcome.timing->activity.at("gpu_share"));
    }

    SimLauncher& launcher_;
    const SequenceRequest& request_;
    sim::Timeline timeline_;
    sim::DeviceMemory memory_;
    std::vector<sim::Buffer*> buffers_;
    sim::Options options_;
    std::map<std::string, LaunchResult> known_;
    LaunchResult longest_;
    std::optional<LaunchResult> watched_;
    std::optional<LaunchResult> failed_; ///< The stepper wants its findings, and not an exception.
    sim::Counters counters_;
    std::map<std::string, double> bytes_;
    int launches_ = 0;
};

} // namespace

const sim::Kernel& SimLauncher::decoded(const std::string& kernel) {
    const auto known = decoded_.find(kernel);
    return known != decoded_.end() ? known->second : decoded_[kernel] = sim::decode(module_, module_.kernel(kernel));
}

void SimLauncher::load(cuda::Program program, uint32_t variablesBefore) {
    module_ = ptx::parse(program.ptx, program.name);
    module_.variablesBefore = variablesBefore;
    program_ = std::move(program);
    decoded_.clear();
}

LaunchResult SimLauncher::launchIn(sim::DeviceMemory& memory, const std::string& kernelName, sim::Launch launch,
                                   const sim::Options& options) {
    if (std::exchange(module_.locatesCallers, options.locatesCallers) != options.locatesCallers) {
        decoded_.clear();
    }
    const ptx::Function& function = module_.kernel(kernelName);
    const cuda::Program::Usage usage = program_.usageOf(function.name, device_.capability());
    const int onGpu = registersOnGpu_(function.name);
    LaunchResult result{.registers = onGpu > 0 ? onGpu : usage.registers,
                        .kernel = ptx::sourceName(function.name),
                        .spillBytes = usage.spillStoreBytes};
    try {
        const sim::Kernel& kernel = decoded(function.name);
        result.registersAssumed = result.registers == 0;
        launch.registersPerThread = result.registers =
            result.registersAssumed ? estimateRegisters(kernel, launch.block, device_) : result.registers;
        launch.spillStoreBytes = usage.spillStoreBytes;
        launch.spillLoadBytes = usage.spillLoadBytes;
        // A function that it calls may have a stack of its own.
        launch.hasNoStack = result.hasNoStack = usage.hasNoStack && kernel.routines.size() == 1;
        result.sharedBytes =
            static_cast<int>(std::min<uint64_t>(kernel.staticSharedBytes + launch.dynamicSharedBytes, INT32_MAX));
        result.outcome = sim::simulate(device_, kernel, launch, memory, options);
        result.outcome.recording.reset();
    } catch (const sim::Finding& unsupported) {
        result.outcome.findings = {unsupported};
    }
    return result;
}

LaunchResult SimLauncher::launch(const LaunchRequest& request) {
    sim::Options options = request.options.value_or(sim::Options{.sample = !request.output, .timing = !request.output});
    options.cold = request.cold;
    sim::DeviceMemory memory;
    const std::vector<sim::Buffer*> buffers = allocate(memory, request.arguments, options.check);
    sim::Launch launch{request.grid, request.block, request.sharedBytes, request.carveoutPercent};
    for (size_t position = 0; position < buffers.size(); ++position) {
        launch.arguments.push_back(
            request.arguments[position].passed(buffers[position] ? buffers[position]->address() : 0));
    }

    LaunchResult result = launchIn(memory, request.kernel, launch, options);
    if (options.check) {
        const std::vector<sim::Finding> warnings = mistypedArguments(module_, request);
        result.outcome.findings.insert(result.outcome.findings.end() - (result.outcome.finished ? 0 : 1),
                                       warnings.begin(), warnings.end());
    }
    for (size_t position = 0; position < buffers.size() && result.outcome.finished; ++position) {
        if (request.output == position) {
            result.output = bytesOf(*buffers[position]);
        }
        if (const std::string& file = request.arguments[position].dumpTo; !file.empty()) {
            writeFileAtomically(file, bytesOf(*buffers[position]));
            const ptx::Function& function = module_.kernel(request.kernel);
            const Location where =
                function.body.empty() ? Location{module_.file} : module_.locate(function.body.back());
            if (const auto warning = sim::findUnwritten(*buffers[position], 0, buffers[position]->size(), where)) {
                result.outcome.findings.push_back(*warning);
            }
        }
    }
    return result;
}

LaunchResult SimLauncher::run(const SequenceRequest& request) {
    return SequenceRun(*this, device_, request).run();
}

} // namespace atlas::lab
