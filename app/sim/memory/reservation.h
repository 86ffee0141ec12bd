#pragma once

#include <cstddef>
#include <span>

namespace atlas::sim {

/// Zeroed host memory whose pages cost nothing until they are touched. Throws std::bad_alloc.
class Reservation {
public:
    /// Most of a dense one will be touched, which is quicker in large pages.
    enum class Use { Sparse, Dense };

    explicit Reservation(size_t bytes, Use use = Use::Sparse);
    ~Reservation();
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;

    std::byte* data() const { return data_; }

private:
    std::byte* data_;
    size_t bytes_;
};

/// Asks for large pages where they fit, for a part of one that is about to be filled.
void adviseDenseUse(std::span<std::byte> part);

} // namespace atlas::sim
