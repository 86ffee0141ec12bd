#pragma once

#include "sim/kernel.h"

namespace atlas::sim {

/// For Kernel::steering. Nothing where it cannot be followed: through a call, a phase, a texture or a fragment's load.
std::optional<Steering> findSteering(const Kernel& kernel);

} // namespace atlas::sim
