// How a simulated GPU does the work of NVIDIA's libraries.

#include "device/simulated_gpu.h"
#include "timing/explanation.h"

namespace atlas::device {
namespace {

double peakTeraflops(const hardware::Device& device, launch::LibraryCall::Arithmetic arithmetic) {
    using enum launch::LibraryCall::Arithmetic;
    if (arithmetic == Double) {
        return device.number("fp64_tflops");
    }
    double onTensorCores = 0;
    if (arithmetic != Single) { // TF32 has half the rate of FP16.
        onTensorCores = device.number("tensor_tflops") / (arithmetic == TensorOfSingles ? 2 : 1);
    }
    return std::max(device.number("fp32_tflops"), onTensorCores);
}

sim::BufferUse::Kind bufferUseOf(launch::LibraryCall::Use use) {
    if (use == launch::LibraryCall::Use::Update) {
        return sim::BufferUse::ReadsAndWrites;
    }
    return use == launch::LibraryCall::Use::Read ? sim::BufferUse::Reads : sim::BufferUse::Writes;
}

} // namespace

/// Its time is the least that the GPU's arithmetic and its memory allow.
Completion SimulatedGpu::execute(Stream& stream, const LibraryCommand& command) {
    using enum launch::LibraryCall::Use;
    const launch::LibraryCall& call = command.call;
    Completion completion;
    std::vector<std::byte*> memory;
    std::vector<uint64_t> addresses;
    double bytes = 0;
    for (const launch::LibraryCall::Operand& operand : call.operands) {
        const Rows rows = Rows::of(operand);
        memory.push_back(allocations_.reach(rows, "operand " + operand.name));
        addresses.push_back(rows.address());
        bytes += rows.bytes() * (operand.use == Update ? 2 : 1);
        if (operand.use != Write && !completion.mistake && !allocations_.isWritten(rows)) {
            completion.mistake = {sim::FindingKind::UninitializedRead,
                                  {},
                                  call.name + " reads " + operand.name + ", which starts at " +
                                      allocations_.describe(rows.address()) +
                                      ", but nothing has written all of it. Was it copied to the GPU, and are its "
                                      "sizes right for storage by columns?"};
        }
    }
    const auto compute = [&] {
        constexpr double flopsForInstruction = 200; // The host does about so many while it simulates one.
        call.compute(memory);
        for (const launch::LibraryCall::Operand& operand : call.operands) {
            if (sim::Buffer* const buffer = allocations_.memory().near(Rows::of(operand).address())) {
                allocations_.memory().noteUse(*buffer, bufferUseOf(operand.use));
            }
            if (operand.use != Read) {
                allocations_.markWritten(Rows::of(operand));
            }
        }
        return Replays::Run{.isPlain = true, .effort = static_cast<uint64_t>(call.flops / flopsForInstruction)};
    };
    if (!policy_.replays || !call.mayReplay) {
        replays_.runUnrecorded(compute);
    } else if (const std::string key = call.name + call.identity; !replays_.replay(key)) {
        replays_.record(key, compute);
    }
    allocations_.use(addresses);

    const double microseconds =
        std::max(call.flops / peakTeraflops(device_, call.arithmetic) / 1e6, bytes / device_.number("dram_gb_s") / 1e3);
    completion.entry = timeline_.launch(stream.number, timing::overheadOf(device_) + microseconds, 1);
    return completion;
}

} // namespace atlas::device
