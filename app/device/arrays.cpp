#include "device/arrays.h"

#include "support/number_format.h"

namespace atlas::device {
namespace {

using sim::Texture;

Texture textureOfFormat(const cudaChannelFormatDesc& format) {
    const std::array bits{format.x, format.y, format.z, format.w};
    const auto channels = static_cast<uint32_t>(std::ranges::count(bits, format.x));
    const bool isFloat = format.f == cudaChannelFormatKindFloat;
    if (format.f > cudaChannelFormatKindNone) {
        throw Refusal(cudaErrorNotSupported, sim::FindingKind::Unsupported,
                      "the simulator's textures have only plain integers and floats.");
    }
    const bool areEven = std::ranges::all_of(std::span(bits).subspan(channels), [](int size) { return size == 0; });
    const bool hasSize = format.x == 32 || format.x == 16 || (format.x == 8 && !isFloat);
    require(format.f != cudaChannelFormatKindNone && hasSize && areEven && channels != 3,
            cudaErrorInvalidChannelDescriptor);
    return {.number = static_cast<Texture::Number>(format.f),
            .channels = channels,
            .channelBytes = static_cast<uint32_t>(format.x / 8)};
}

void setSampling(Texture& texture, const cudaTextureDesc& sampling, bool isLinearMemory) {
    const bool isFloat = texture.number == Texture::Number::Float;
    texture.normalisesValues = sampling.readMode == cudaReadModeNormalizedFloat && !isFloat && texture.channelBytes < 4;
    texture.isSrgb = sampling.sRGB != 0;
    if (isLinearMemory) {
        return;
    }
    texture.normalisesCoordinates = sampling.normalizedCoords != 0;
    for (size_t axis = 0; axis < texture.addressing.size(); ++axis) {
        const cudaTextureAddressMode mode = sampling.addressMode[axis];
        require(mode <= cudaAddressModeBorder);
        const bool isAllowed = texture.normalisesCoordinates || mode == cudaAddressModeBorder;
        texture.addressing[axis] = static_cast<Texture::Addressing>(isAllowed ? mode : cudaAddressModeClamp);
    }
    std::ranges::copy(sampling.borderColor, texture.border.begin());
    texture.filters = sampling.filterMode == cudaFilterModeLinear;
    texture.filtersLevels = sampling.mipmapFilterMode == cudaFilterModeLinear && texture.levels.size() > 1;
    texture.levelBias = sampling.mipmapLevelBias;
    texture.leastLevel = sampling.minMipmapLevelClamp;
    texture.mostLevel = sampling.maxMipmapLevelClamp;
    if ((texture.filters || texture.filtersLevels) && !isFloat && !texture.normalisesValues) {
        throw Refusal(cudaErrorInvalidFilterSetting, sim::FindingKind::BadCopy,
                      "only floats can be filtered, so there is no texture. Use cudaFilterModePoint, or read 8-bit "
                      "and 16-bit integers with cudaReadModeNormalizedFloat.");
    }
}

} // namespace

Rows Array::rowsAt(const cudaPos& corner, size_t width, size_t height) const {
    const auto fits = [](size_t first, size_t count, size_t all) { return count <= all && first <= all - count; };
    if (!fits(corner.x, width, memory.pitch) || !fits(corner.y, height, memory.size[1]) || corner.z >= memory.size[2]) {
        throw Refusal(cudaErrorInvalidValue, sim::FindingKind::BadCopy,
                      "it asks for " + formatNumber(height) + " rows of " + formatNumber(width) + " bytes, from byte " +
                          formatNumber(corner.x) + " of row " + formatNumber(corner.y) + " of slice " +
                          formatNumber(corner.z) + ". The array has " + formatNumber(memory.size[2]) + " slices of " +
                          formatNumber(memory.size[1]) + " rows of " + formatNumber(memory.pitch) + " bytes.");
    }
    return {pointerTo(memory.rowAt(corner.y, corner.z) + corner.x), memory.pitch, width, height};
}

Array& Arrays::allocate(const cudaChannelFormatDesc& format, const cudaExtent& extent, unsigned flags,
                        const std::string& name) {
    const bool isLayered = (flags & cudaArrayLayered) != 0;
    require(extent.width > 0 && std::max({extent.width, extent.height, extent.depth}) <= longestArraySide);
    require(isLayered ? extent.depth > 0 : extent.height > 0 || extent.depth == 0);
    if ((flags & cudaArrayCubemap) != 0) {
        require(extent.width == extent.height && (isLayered ? extent.depth % 6 == 0 : extent.depth == 6));
    }

    const auto atLeastOne = [](size_t size) { return static_cast<uint32_t>(std::max<size_t>(size, 1)); };
    Texture::Level memory{.pitch = extent.width * textureOfFormat(format).texelBytes(),
                          .size = {atLeastOne(extent.width), atLeastOne(extent.height), atLeastOne(extent.depth)}};
    const size_t bytes = memory.pitch * memory.size[1] * memory.size[2];
    memory.address = reinterpret_cast<uint64_t>(allocations_.allocate(bytes, cudaMemoryTypeDevice, {}, name));
    return arrays_.add({format, extent, flags, memory});
}

Mipmap& Arrays::allocateMipmap(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned levels, unsigned flags,
                               const std::string& name) {
    const bool hasLayers = (flags & (cudaArrayLayered | cudaArrayCubemap)) != 0;
    const size_t mostLevels = std::bit_width(std::max({extent.width, extent.height, hasLayers ? 0 : extent.depth}));
    const auto halved = [](size_t size) { return size > 1 ? size / 2 : size; };
    Mipmap mipmap;
    do {
        mipmap.push_back(&allocate(format, extent, flags, name));
        extent = {halved(extent.width), halved(extent.height), hasLayers ? extent.depth : halved(extent.depth)};
    } while (mipmap.size() < std::min<size_t>(levels, mostLevels));
    return mipmaps_.add(std::move(mipmap));
}

void Arrays::free(const void* array, const std::string& how) {
    const auto holdsIt = [array](const auto& mipmap) { return std::ranges::count(*mipmap, array) > 0; };
    require(std::ranges::none_of(mipmaps_.all(), holdsIt));
    allocations_.free(pointerTo(at(array).memory.address), false, how);
    arrays_.destroy(array);
}

void Arrays::freeMipmap(const void* mipmap, const std::string& how) {
    const Mipmap levels = std::move(mipmaps_.at(mipmap));
    mipmaps_.destroy(mipmap);
    for (const Array* level : levels) {
        free(level, how);
    }
}

void Arrays::forgetAll() {
    mipmaps_.clear();
    arrays_.clear();
    descriptions_.clear();
}

Texture Arrays::textureOverMemory(const cudaChannelFormatDesc& format, const Rows& rows) {
    constexpr size_t textureAlignment = 512;
    constexpr size_t pitchAlignment = 32;
    allocations_.reach(rows, "texture's memory");
    if (rows.address() % textureAlignment != 0 || (rows.height > 1 && rows.pitch % pitchAlignment != 0)) {
        throw Refusal(cudaErrorInvalidValue, sim::FindingKind::Misaligned,
                      "a texture's memory must start at a multiple of 512 bytes, and its pitch be a multiple of 32. "
                      "cudaMallocPitch gives both.");
    }
    Texture texture = textureOfFormat(format);
    require(rows.span() > 0 && rows.width / texture.texelBytes() <= INT32_MAX && rows.height <= INT32_MAX);
    const auto width = static_cast<uint32_t>(rows.width / texture.texelBytes());
    texture.levels = {{rows.address(), rows.pitch, {width, static_cast<uint32_t>(rows.height), 1}}};
    return texture;
}

Texture Arrays::textureOver(const cudaResourceDesc& resource) {
    if (resource.resType == cudaResourceTypeLinear) {
        const auto& linear = resource.res.linear;
        return textureOverMemory(linear.desc, Rows::range(linear.devPtr, linear.sizeInBytes));
    }
    if (resource.resType == cudaResourceTypePitch2D) {
        const auto& pitched = resource.res.pitch2D;
        const size_t width = pitched.width * textureOfFormat(pitched.desc).texelBytes();
        return textureOverMemory(pitched.desc, {pitched.devPtr, pitched.pitchInBytes, width, pitched.height});
    }
    require(resource.resType == cudaResourceTypeArray || resource.resType == cudaResourceTypeMipmappedArray);
    const Mipmap levels = resource.resType == cudaResourceTypeArray ? Mipmap{&arrays_.at(resource.res.array.array)}
                                                                    : mipmapAt(resource.res.mipmap.mipmap);
    Texture texture = textureOfFormat(levels.front()->format);
    for (const Array* level : levels) {
        texture.levels.push_back(level->memory);
    }
    return texture;
}

uint64_t Arrays::createObject(const cudaResourceDesc& resource, const cudaTextureDesc& sampling,
                              const std::string& name) {
    Texture texture = textureOver(resource);
    setSampling(texture, sampling, resource.resType == cudaResourceTypeLinear);
    const auto handle = reinterpret_cast<uint64_t>(allocations_.allocate(1, cudaMemoryTypeDevice, {}, name));
    allocations_.memory().near(handle)->texture = std::make_shared<const Texture>(std::move(texture));
    descriptions_[handle] = {resource, sampling};
    return handle;
}

const Arrays::Description& Arrays::descriptionOf(uint64_t handle) const {
    require(descriptions_.contains(handle));
    return descriptions_.at(handle);
}

void Arrays::destroyObject(uint64_t handle, const std::string& how) {
    if (handle != 0) {
        require(descriptions_.erase(handle) > 0);
        allocations_.free(pointerTo(handle), false, how);
    }
}

} // namespace atlas::device
