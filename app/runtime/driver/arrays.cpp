// Arrays, copies in two and three dimensions, and texture and surface objects.

#include "runtime/driver/driver.h"

using namespace atlas;
using namespace atlas::runtime;

namespace {

cudaChannelFormatDesc channelsOf(CUarray_format format, unsigned count) {
    static const std::map<CUarray_format, std::pair<int, cudaChannelFormatKind>> formats{
        {CU_AD_FORMAT_UNSIGNED_INT8, {8, cudaChannelFormatKindUnsigned}},
        {CU_AD_FORMAT_UNSIGNED_INT16, {16, cudaChannelFormatKindUnsigned}},
        {CU_AD_FORMAT_UNSIGNED_INT32, {32, cudaChannelFormatKindUnsigned}},
        {CU_AD_FORMAT_SIGNED_INT8, {8, cudaChannelFormatKindSigned}},
        {CU_AD_FORMAT_SIGNED_INT16, {16, cudaChannelFormatKindSigned}},
        {CU_AD_FORMAT_SIGNED_INT32, {32, cudaChannelFormatKindSigned}},
        {CU_AD_FORMAT_HALF, {16, cudaChannelFormatKindFloat}},
        {CU_AD_FORMAT_FLOAT, {32, cudaChannelFormatKindFloat}}};
    if (!formats.contains(format)) {
        throw device::Refusal(cudaErrorNotSupported, sim::FindingKind::Unsupported,
                              "the simulator has no compressed or packed formats of arrays.");
    }
    require(count == 1 || count == 2 || count == 4);
    const auto [bits, kind] = formats.at(format);
    return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, kind};
}

cudaResourceDesc resourceOf(const CUDA_RESOURCE_DESC& own) {
    cudaResourceDesc resource{.resType = static_cast<cudaResourceType>(own.resType)};
    if (own.resType == CU_RESOURCE_TYPE_LINEAR) {
        const auto& line = own.res.linear;
        resource.res.linear = {device::pointerTo(line.devPtr), channelsOf(line.format, line.numChannels),
                               line.sizeInBytes};
    } else if (own.resType == CU_RESOURCE_TYPE_PITCH2D) {
        const auto& rows = own.res.pitch2D;
        resource.res.pitch2D = {device::pointerTo(rows.devPtr), channelsOf(rows.format, rows.numChannels), rows.width,
                                rows.height, rows.pitchInBytes};
    } else { // A mipmap's handle lies in the same place.
        resource.res.array.array = reinterpret_cast<cudaArray_t>(own.res.array.hArray);
    }
    return resource;
}

/// Whether a fetch from it gives a float from 0 or -1 to 1, unless it is asked for the integer.
bool hasNarrowIntegers(Runtime& runtime, const cudaResourceDesc& resource) {
    cudaChannelFormatDesc format = resource.res.linear.desc;
    if (resource.resType == cudaResourceTypeArray) {
        format = runtime.gpu.arrays().at(resource.res.array.array).format;
    } else if (resource.resType == cudaResourceTypeMipmappedArray) {
        format = runtime.gpu.arrays().mipmapAt(resource.res.mipmap.mipmap).front()->format;
    }
    return format.f != cudaChannelFormatKindFloat && format.x < 32;
}

cudaTextureDesc samplingOf(const CUDA_TEXTURE_DESC& own, bool isNarrow) {
    const bool scales = isNarrow && (own.flags & CU_TRSF_READ_AS_INTEGER) == 0;
    cudaTextureDesc sampling{.filterMode = static_cast<cudaTextureFilterMode>(own.filterMode),
                             .readMode = scales ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
                             .sRGB = (own.flags & CU_TRSF_SRGB) != 0 ? 1 : 0,
                             .normalizedCoords = (own.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0 ? 1 : 0,
                             .maxAnisotropy = own.maxAnisotropy,
                             .mipmapFilterMode = static_cast<cudaTextureFilterMode>(own.mipmapFilterMode),
                             .mipmapLevelBias = own.mipmapLevelBias,
                             .minMipmapLevelClamp = own.minMipmapLevelClamp,
                             .maxMipmapLevelClamp = own.maxMipmapLevelClamp};
    std::ranges::copy(own.borderColor, sampling.borderColor);
    std::ranges::transform(own.addressMode, sampling.addressMode,
                           [](CUaddress_mode mode) { return static_cast<cudaTextureAddressMode>(mode); });
    return sampling;
}

/// One end of a copy.
struct CopyEnd {
    CUmemorytype type;
    const void* onHost;
    CUdeviceptr onDevice;
    CUarray array;
    cudaPos corner; ///< With x in bytes.
    size_t pitch;
    size_t height = 0;

    device::Rows rowsOf(Runtime& runtime, const cudaExtent& box, size_t slice) const {
        if (type == CU_MEMORYTYPE_ARRAY) {
            return runtime.gpu.arrays().at(array).rowsAt({corner.x, corner.y, corner.z + slice}, box.width, box.height);
        }
        const uint64_t start = type == CU_MEMORYTYPE_HOST ? reinterpret_cast<uint64_t>(onHost) : onDevice;
        const size_t rowBytes = pitch == 0 ? box.width : pitch;
        const size_t row = (corner.z + slice) * (height == 0 ? box.height : height) + corner.y;
        return {device::pointerTo(start + row * rowBytes + corner.x), rowBytes, box.width, box.height};
    }
};

template <typename Parameters>
CUresult copyBetweenEnds(const Parameters* parameters, std::optional<CUstream> stream = {}) {
    return callInContext([&](Runtime& runtime) {
        const Parameters& copy = given(parameters);
        CopyEnd from{copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray, {copy.srcXInBytes, copy.srcY, 0},
                     copy.srcPitch};
        CopyEnd to{copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray, {copy.dstXInBytes, copy.dstY, 0},
                   copy.dstPitch};
        cudaExtent box{copy.WidthInBytes, copy.Height, 1};
        if constexpr (std::is_same_v<Parameters, CUDA_MEMCPY3D>) {
            box.depth = copy.Depth;
            from.corner.z = copy.srcZ;
            from.height = copy.srcHeight;
            to.corner.z = copy.dstZ;
            to.height = copy.dstHeight;
        }
        for (size_t slice = 0; slice < box.depth; ++slice) {
            runtime.copy(to.rowsOf(runtime, box, slice), from.rowsOf(runtime, box, slice), cudaMemcpyDefault,
                         stream.value_or(nullptr), !stream && slice + 1 == box.depth);
        }
    });
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NVIDIA's header declares them.
CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* description) {
    return callInContext([&](Runtime&) {
        const auto& [width, height, depth, format, count, flags] = given(description);
        const cudaChannelFormatDesc channels = channelsOf(format, count);
        requireSuccess(
            cudaMalloc3DArray(reinterpret_cast<cudaArray_t*>(array), &channels, {width, height, depth}, flags));
    });
}

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* description) {
    if (!description) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const auto& [width, height, format, count] = *description;
    const CUDA_ARRAY3D_DESCRIPTOR flat{width, height, 0, format, count, 0};
    return cuArray3DCreate(array, &flat);
}

CUresult cuArrayDestroy(CUarray array) {
    return asRuntime(cudaFreeArray, reinterpret_cast<cudaArray_t>(array));
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
    return copyBetweenEnds(copy);
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) {
    return copyBetweenEnds(copy);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
    return copyBetweenEnds(copy, stream);
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) {
    return copyBetweenEnds(copy);
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
    return copyBetweenEnds(copy, stream);
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* source, const CUDA_TEXTURE_DESC* reading,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
    return callInContext([&](Runtime& runtime) {
        require(source != nullptr && reading != nullptr);
        const cudaResourceDesc resource = resourceOf(*source);
        const cudaTextureDesc sampling = samplingOf(*reading, hasNarrowIntegers(runtime, resource));
        requireSuccess(cudaCreateTextureObject(texture, &resource, &sampling,
                                               reinterpret_cast<const cudaResourceViewDesc*>(view)));
    });
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
    return asRuntime(cudaDestroyTextureObject, texture);
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* description) {
    return callInContext([&](Runtime&) {
        const cudaResourceDesc resource = resourceOf(given(description));
        requireSuccess(cudaCreateSurfaceObject(surface, &resource));
    });
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
    return asRuntime(cudaDestroySurfaceObject, surface);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
