#pragma once

#include <stdexcept>
#include <string>

namespace atlas::cuda {

/// Why the GPU cannot be used, or why a call to its driver failed.
class Error : public std::runtime_error {
public:
    static constexpr int outOfMemory = 2;

    /// From a CUresult. The names are our own, since a stub library cannot give them.
    Error(int code, const std::string& call);
    Error(const std::string& reason, std::string mend) : std::runtime_error(reason), mend_(std::move(mend)) {}

    int code() const { return code_; }
    const std::string& mend() const { return mend_; }
    std::string withMend() const { return what() + (" " + mend_); }

private:
    int code_ = 0;
    std::string mend_;
};

/// Throws unless `code` is success.
void check(int code, const char* call);

} // namespace atlas::cuda
