#pragma once

#include "sim/kernel.h"

namespace atlas::sim {

/// For Kernel::unsetRegisters. They are cleared for each block, or they would hold what its host thread last ran.
std::vector<std::pair<Slot, uint32_t>> findUnsetRegisters(const Kernel& kernel);

} // namespace atlas::sim
