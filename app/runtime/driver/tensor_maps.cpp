#include "runtime/runtime.h"
#include "sim/memory/tensor_map.h"

#include <cstring>
#include <cuda.h>

using namespace atlas;
using namespace atlas::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion, CUtensorMapFloatOOBfill fill) {
    if (!map || !sizes || !box || !steps || (!strides && rank > 1)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    auto layout = sim::TensorLayout::of(rank, sizes, strides, box, steps);
    layout.address = std::bit_cast<uint64_t>(address);
    layout.dataType = type;
    layout.interleave = interleave;
    layout.swizzle = swizzle;
    layout.fill = fill;
    std::optional<std::string> objection;
    ask([&](Runtime& runtime) {
        objection = layout.objection(runtime.settings.device.capability() / 10.0);
        if (objection) { // The status says nothing of the cause.
            sim::Finding warning(sim::FindingKind::InvalidLaunch, {},
                                 "cuTensorMapEncodeTiled fails: " + *objection + ".", false);
            warning.ownTerm = "tensor-memory-accelerator";
            runtime.note(warning);
        }
    });
    if (objection) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const sim::TensorMap encoded = sim::TensorMap::of(layout);
    std::memcpy(map, &encoded, sizeof encoded);
    return CUDA_SUCCESS;
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* map, void* address) {
    if (!map || std::bit_cast<uint64_t>(address) % 16 != 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    std::memcpy(map, static_cast<void*>(&address), sizeof address); // It is the first field.
    return CUDA_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
