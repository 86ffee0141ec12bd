#include "sim/memory/reservation.h"

#include <algorithm>
#include <memory>
#include <new>
#include <sys/mman.h>

namespace atlas::sim {

Reservation::Reservation(size_t bytes, Use use) : bytes_(std::max<size_t>(bytes, 1)) {
    // Unlike calloc, this may be larger than the host's memory, as a GPU's buffer often is.
    void* memory = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        throw std::bad_alloc();
    }
    data_ = static_cast<std::byte*>(memory);
    if (use == Use::Dense) {
        madvise(data_, bytes_, MADV_HUGEPAGE);
    }
}

Reservation::~Reservation() {
    munmap(data_, bytes_);
}

void adviseDenseUse(std::span<std::byte> part) {
    constexpr size_t largePageBytes = 2 << 20;
    void* start = part.data();
    size_t bytes = part.size();
    if (std::align(largePageBytes, largePageBytes, start, bytes)) {
        madvise(start, bytes / largePageBytes * largePageBytes, MADV_HUGEPAGE);
    }
}

} // namespace atlas::sim
