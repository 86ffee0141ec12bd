#include "lab/worker/gpu_launcher.h"

#include <deque>

namespace atlas::lab {

/// A sequence's buffers, streams and calls on the GPU, ready to be enqueued any number of times.
class GpuLauncher::Sequence {
public:
    Sequence(const GpuLauncher& launcher, const SequenceRequest& request, const Mangler& mangled)
        : launcher_(launcher), gpu_(launcher.gpu_), driver_(gpu_.driver()), request_(request) {
        for (size_t index = 0; index < request.buffers.size(); ++index) {
            addBuffer(request.buffers[index], request.places[index]);
        }
        for (const Step& step : request.steps) {
            if (!streams_.contains(step.stream)) {
                streams_.emplace(step.stream, gpu_.createStream());
            }
            sim::Launch& launch = launches_.emplace_back(sim::Launch{step.grid, step.block, step.sharedBytes});
            for (const Step::Operand& operand : step.operands) {
                launch.arguments.push_back(operand.buffer ? request.buffers[*operand.buffer].passed(onDevice(operand))
                                                          : operand.scalar.passed(0));
            }
            calls_.push_back(step.kind == Step::Kind::Launch ? launcher.callOf(mangled(step.name), launch)
                                                             : cuda::KernelCall());
        }
        if (request.inGraph) {
            capture();
        }
    }

    void enqueue() { graph_ ? driver_.launchGraph(graph_->get(), streams_.begin()->second.get()) : enqueueSteps(); }

    std::string contentsOf(size_t buffer) const {
        const Argument& argument = request_.buffers[buffer];
        return hostBytes_[buffer]
                   ? std::string(reinterpret_cast<const char*>(hostBytes_[buffer]), argument.bufferBytes())
                   : launcher_.download(addresses_[buffer], argument);
    }

private:
    void addBuffer(const Argument& buffer, Place place) {
        const size_t bytes = std::max<size_t>(buffer.bufferBytes(), 1);
        addresses_.push_back(place == Place::Device ? deviceBuffers_.emplace_back(gpu_.allocate(bytes)).get() : 0);
        hostBytes_.push_back(place == Place::Pinned
                                 ? static_cast<std::byte*>(pinned_.emplace_back(gpu_.allocatePinned(bytes)).get())
                             : place == Place::Pageable ? pageable_.emplace_back(bytes).data()
                                                        : nullptr);
        if (place == Place::Device) {
            launcher_.fill(addresses_.back(), buffer);
        } else if (const sim::Filler filler = buffer.filler()) {
            filler(0, {hostBytes_.back(), buffer.bufferBytes()});
        } else {
            std::fill_n(hostBytes_.back(), bytes, std::byte());
        }
    }

    cuda::Address onDevice(const Step::Operand& operand) const { return addresses_[*operand.buffer] + operand.offset; }
    std::byte* onHost(const Step::Operand& operand) const { return hostBytes_[*operand.buffer] + operand.offset; }

    void capture() {
        cuda::Handle const stream = streams_.begin()->second.get();
        driver_.beginCapture(stream, 0);
        cuda::Handle handle = nullptr;
        try {
            enqueueSteps();
        } catch (const cuda::Error&) {
            // Nothing can be freed while a capture lasts.
            if (driver_.endCapture.attempt(stream, &handle) == 0 && handle) {
                driver_.destroyGraph.attempt(handle);
            }
            throw;
        }
        driver_.endCapture(stream, &handle);
        const cuda::Owned<cuda::Handle> captured(handle, driver_.destroyGraph);
        driver_.instantiateGraph(&handle, captured.get(), 0);
        graph_.emplace(handle, driver_.destroyInstance);
    }

    void enqueueSteps() {
        std::deque<cuda::Owned<cuda::Address>> allocated;
        for (size_t index = 0; index < calls_.size(); ++index) {
            const Step& step = request_.steps[index];
            const std::vector<Step::Operand>& operands = step.operands;
            cuda::Handle const stream = streams_.at(step.stream).get();
            switch (step.kind) {
            case Step::Kind::Launch:
                gpu_.enqueue(calls_[index], stream);
                break;
            case Step::Kind::Copy:
                request_.placeOf(operands[1]) == Place::Device
                    ? driver_.enqueueToDevice(onDevice(operands[1]), onHost(operands[0]), step.bytes, stream)
                    : driver_.enqueueToHost(onHost(operands[1]), onDevice(operands[0]), step.bytes, stream);
                break;
            case Step::Kind::Allocate:
                allocated.emplace_back(gpu_.allocate(std::max<size_t>(step.bytes, 1)));
                break;
            case Step::Kind::Free:
                if (!allocated.empty()) {
                    allocated.pop_front();
                }
                break;
            case Step::Kind::Wait:
                driver_.synchronize();
                break;
            case Step::Kind::Routine:
                launcher_.cublas_->multiply(operands[0].as<int>(), operands[1].as<int>(), operands[2].as<int>(),
                                            onDevice(operands[3]), onDevice(operands[4]), onDevice(operands[5]));
            }
        }
    }

    const GpuLauncher& launcher_;
    const cuda::Gpu& gpu_;
    const cuda::Driver& driver_;
    const SequenceRequest& request_;
    std::vector<cuda::Owned<cuda::Address>> deviceBuffers_;
    std::vector<cuda::Owned<cuda::Handle>> pinned_;
    std::deque<sim::Bytes> pageable_;
    std::vector<cuda::Address> addresses_; ///< By buffer, as is the next.
    std::vector<std::byte*> hostBytes_;
    std::map<int, cuda::Owned<cuda::Handle>> streams_;
    std::deque<sim::Launch> launches_;
    std::vector<cuda::KernelCall> calls_; ///< By step.
    std::optional<cuda::Owned<cuda::Handle>> graph_;
};

void GpuLauncher::run(const SequenceRequest& request, const Mangler& mangled, LaunchResult& result) {
    const bool usesCublas = request.isRoutine(cublasRoutine);
    try {
        if (usesCublas && !cublas_) {
            cublas_.emplace(gpu_.driver().version);
        }
    } catch (const cuda::Error& error) {
        throw Failure(Failure::Kind::Unavailable, error.withMend());
    }

    std::vector<Argument> onDevice;
    for (size_t index = 0; index < request.buffers.size(); ++index) {
        if (request.places[index] == Place::Device) {
            onDevice.push_back(request.buffers[index]);
        }
    }
    requireRoom(onDevice, result.microseconds());
    Sequence sequence(*this, request, mangled);
    if (request.output) {
        sequence.enqueue();
        gpu_.driver().synchronize();
        result.output = sequence.contentsOf(*request.output);
    } else {
        result.measured = gpu_.measureWithHost([&] { sequence.enqueue(); }, request.cold);
    }
}

} // namespace atlas::lab
