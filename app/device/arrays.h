#pragma once

#include "device/allocations.h"
#include "device/handles.h"
#include "sim/memory/texture.h"

#include <texture_types.h>

namespace atlas::device {

inline constexpr size_t longestArraySide = 1 << 17;

/// A CUDA array. A GPU hides its layout; here it is plain rows in an allocation of its own.
struct Array {
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    unsigned flags = 0;
    sim::Texture::Level memory;

    size_t texelBytes() const { return (format.x + format.y + format.z + format.w) / 8; }
    /// A box in one slice, with x and the width in bytes. Refuses one that does not fit.
    Rows rowsAt(const cudaPos& corner, size_t width, size_t height) const;
};

/// Its levels, from the largest.
using Mipmap = std::vector<Array*>;

/// A GPU's arrays, and its texture and surface objects. Everything throws Refusal.
///
/// An object's handle is the address of a buffer that holds its sim::Texture. So a kernel finds it as it would memory,
/// and its use after it is destroyed is noticed in the same way.
class Arrays {
public:
    /// An object, as the program described it.
    struct Description {
        cudaResourceDesc resource;
        cudaTextureDesc sampling;
    };

    explicit Arrays(Allocations& allocations) : allocations_(allocations) {}

    // `name` and `how` are for messages, as in Allocations.
    Array& allocate(const cudaChannelFormatDesc& format, const cudaExtent& extent, unsigned flags,
                    const std::string& name);
    Mipmap& allocateMipmap(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned levels, unsigned flags,
                           const std::string& name);
    void free(const void* array, const std::string& how);
    void freeMipmap(const void* mipmap, const std::string& how);
    /// Once their memory has gone.
    void forgetAll();

    const Array& at(const void* array) const { return arrays_.at(array); }
    const Mipmap& mipmapAt(const void* mipmap) const { return mipmaps_.at(mipmap); }

    uint64_t createObject(const cudaResourceDesc& resource, const cudaTextureDesc& sampling, const std::string& name);
    void destroyObject(uint64_t handle, const std::string& how);
    const Description& descriptionOf(uint64_t handle) const;

private:
    sim::Texture textureOver(const cudaResourceDesc& resource);
    sim::Texture textureOverMemory(const cudaChannelFormatDesc& format, const Rows& rows);

    Allocations& allocations_;
    Handles<Array> arrays_;
    Handles<Mipmap> mipmaps_;
    std::map<uint64_t, Description> descriptions_;
};

} // namespace atlas::device
