#pragma once

#include "sim/launch.h"
#include "sim/memory/device_memory.h"
#include "sim/observer.h"

namespace atlas::sim {

/// For Kernel::writtenParameters.
uint64_t findWrittenParameters(const Kernel& kernel);

/// The buffers that a launch cannot write, and that are wholly written if it is checked. A load from one can be no
/// mistake, and gets the same at any time. Some may be missed.
class ReadOnlyBuffers {
public:
    ReadOnlyBuffers(const Kernel& kernel, const Launch& launch, DeviceMemory& memory, bool checks);

    /// Whether it is a plain load from one of them, or from constant memory.
    bool holds(const Access& access) const;

private:
    const Kernel& kernel_;
    std::vector<const Buffer*> buffers_;
};

} // namespace atlas::sim
