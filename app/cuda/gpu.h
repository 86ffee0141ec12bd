#pragma once

#include "cuda/driver.h"
#include "cuda/program.h"

#include <array>
#include <functional>
#include <optional>
#include <utility>

namespace atlas::cuda {

/// Something that the driver must be asked to release.
template <typename Value>
class Owned {
public:
    Owned(Value value, const Entry<Value>& release) : value_(value), release_(&release) {}
    Owned(Owned&& other) noexcept : value_(other.value_), release_(std::exchange(other.release_, nullptr)) {}
    ~Owned() {
        if (release_) {
            release_->attempt(value_); // After a fault every call fails, and nothing more can be done.
        }
    }

    Value get() const { return value_; }

private:
    Value value_;
    const Entry<Value>* release_;
};

struct KernelCall {
    Handle function = nullptr;
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    unsigned dynamicSharedBytes = 0;
    std::vector<void*> arguments;
};

struct Measurement {
    double median = 0; ///< In microseconds, as are the next two.
    double least = 0;
    double most = 0;
    int samples = 0;

    /// Repeats `timeOnce`, which gives microseconds, from 5 to 31 times.
    static Measurement of(const std::function<double()>& timeOnce);
};

/// The first visible GPU, current on the thread that made this. Everything throws Error.
class Gpu {
public:
    Gpu();
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;

    const Driver& driver() const { return driver_; }
    std::string name() const;
    int attribute(DeviceAttribute which) const;
    int capability() const;
    size_t totalBytes() const;
    size_t freeBytes() const;

    /// From its cubin where that works, and otherwise from its PTX.
    Owned<Handle> load(const Program& program) const;
    Owned<Address> allocate(size_t bytes) const;

    Owned<Handle> allocatePinned(size_t bytes) const;
    Owned<Handle> createStream() const;

    void enqueue(KernelCall& call, Handle stream = nullptr) const;
    void run(KernelCall call) const;
    /// Warms up, then times repeated launches with events. `cold` empties L2 before each.
    /// `restore` comes before each, for a kernel that may not run twice on the same buffers.
    Measurement measure(KernelCall call, bool cold, const std::function<void()>& restore = {}) const;
    /// The same for whatever `work` enqueues, with the time that the host takes over it.
    Measurement measureWithHost(const std::function<void()>& work, bool cold) const;

private:
    Owned<int> openDevice() const;
    Owned<Handle> createEvent() const;
    void enqueuePause() const;
    Measurement time(const std::function<void()>& work, bool cold, bool hidesHost,
                     const std::function<void()>& restore) const;

    Driver driver_;
    Owned<int> device_;
    // Loaded on first use.
    mutable std::optional<Owned<Handle>> pauseModule_;
    mutable std::optional<Handle> pause_;
};

} // namespace atlas::cuda
