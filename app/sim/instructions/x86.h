#pragma once

#include "sim/kernel.h"

// Every operation is compiled twice from one source: for any processor, and on x86-64 also for AVX2.
namespace atlas::sim {

template <typename Implementation>
[[gnu::flatten, gnu::noinline]] void runPortably(Warp& warp, const Operation& operation, LaneMask lanes) {
    Implementation::run(warp, operation, lanes);
}

#ifdef __x86_64__
template <typename Implementation>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] void runWithAvx2(Warp& warp, const Operation& operation,
                                                                           LaneMask lanes) {
    Implementation::run(warp, operation, lanes);
}

template <typename Work>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] void workWithAvx2(const Work& work) {
    work();
}
#endif

/// The same for a routine that several operations share.
template <typename Work>
void workWith([[maybe_unused]] HostIsa isa, const Work& work) {
#ifdef __x86_64__
    if (isa != HostIsa::Portable) {
        workWithAvx2(work);
        return;
    }
#endif
    work();
}

template <typename Implementation>
Handler handlerFor([[maybe_unused]] HostIsa isa) {
#ifdef __x86_64__
    if (isa != HostIsa::Portable) {
        return runWithAvx2<Implementation>;
    }
#endif
    return runPortably<Implementation>;
}

} // namespace atlas::sim
