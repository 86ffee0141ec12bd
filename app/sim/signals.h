#pragma once

#include "sim/kernel.h"

namespace atlas::sim {

/// Notes which results are used, and which volatile loads are polls of a flag rather than reads of data.
void findSignals(Kernel& kernel);

} // namespace atlas::sim
