#pragma once

#include <cstdint>
#include <string>

namespace atlas {

// Each of these gives "unknown" for a figure that is not finite, and ignores the locale.

/// With thousands separators; a fraction keeps three significant digits.
std::string formatNumber(double value);
std::string formatDecimals(double value, int decimals);
/// The shortest text that reads back as the same number, for code and data files.
std::string formatPlain(double value);
/// "256 KiB"
std::string formatBytes(double bytes);
/// 0.375 gives "37.5%".
std::string formatPercent(double fraction);

/// "0x1f"
std::string hexadecimal(uint64_t value);

} // namespace atlas
