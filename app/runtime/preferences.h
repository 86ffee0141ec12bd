#pragma once

#include <driver_types.h>

#include <map>
#include <vector>

namespace atlas::runtime {

/// What a program has asked for that changes no result. It is kept only so that the program can read it back.
struct Preferences {
    /// On a range of managed memory. A prefetch counts as advice too.
    struct Advice {
        enum class Topic { ReadMostly, PreferredLocation, AccessedByGpu, AccessedByHost, LastPrefetch };

        uint64_t first = 0;
        uint64_t end = 0;
        Topic topic = Topic::ReadMostly;
        int value = 0;
    };

    cudaFuncCache cacheConfig = cudaFuncCachePreferNone;
    std::map<const void*, unsigned> hostFlags;                                           ///< By allocation.
    std::map<std::pair<int, cudaLaunchAttributeID>, cudaLaunchAttributeValue> ofStreams; ///< By the stream's number.
    std::vector<Advice> advice;                                                          ///< The latest is last.
};

} // namespace atlas::runtime
