#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace alicorn {

using Duration = std::chrono::nanoseconds;
using Instant = std::chrono::sys_time<Duration>;

constexpr Instant kNever = Instant::max();

// Durations in Go's syntax: "300ms", "1h30m", "-0.5s".
std::optional<Duration> parse_duration(std::string_view text);
// As Go prints them: "30s", "1m0s", "1.5ms".
std::string format_duration(Duration duration);

}  // namespace alicorn
