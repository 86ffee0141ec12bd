#include "sim/instructions/x86.h"

namespace atlas::sim {

HostIsa bestHostIsa() {
#ifdef __x86_64__
    static const HostIsa best = [] {
        if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) {
            return HostIsa::Portable;
        }
        const bool hasAvx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
        return hasAvx512 ? HostIsa::Avx512 : HostIsa::Avx2;
    }();
    return best;
#else
    return HostIsa::Portable;
#endif
}

} // namespace atlas::sim
