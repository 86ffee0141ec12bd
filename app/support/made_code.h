#pragma once

#include <algorithm>
#include <array>
#include <string_view>

// What passes between `gpu-atlas run` and the library through which a project's program opens the GPU code that its
// build has made.
namespace atlas::made_code {

inline constexpr const char* library = "libgpu-atlas-preload.so";
/// Names a folder with a link to each such file.
inline constexpr const char* linksVariable = "GPU_ATLAS_MADE_CODE";
/// Names the user's own folder, by its real path.
inline constexpr const char* projectVariable = "GPU_ATLAS_PROJECT";

inline bool isGpuCode(std::string_view name) {
    constexpr std::array extensions{".ptx", ".fatbin", ".cubin"};
    return std::ranges::any_of(extensions, [&](const char* extension) { return name.ends_with(extension); });
}

} // namespace atlas::made_code
