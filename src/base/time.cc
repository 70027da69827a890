#include "base/time.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <limits>

namespace alicorn {
namespace {

constexpr std::uint64_t kMicrosecond = 1000;
constexpr std::uint64_t kMillisecond = 1000 * kMicrosecond;
constexpr std::uint64_t kSecond = 1000 * kMillisecond;
constexpr std::uint64_t kMinute = 60 * kSecond;
constexpr std::uint64_t kHour = 60 * kMinute;

struct TimeUnit {
  std::string_view name;
  std::uint64_t nanoseconds;
};

// The micro sign and the Greek letter mu look alike, and both are in use.
constexpr auto kTimeUnits = std::to_array<TimeUnit>({{"ns", 1},
                                                     {"us", kMicrosecond},
                                                     {"\u00b5s", kMicrosecond},
                                                     {"\u03bcs", kMicrosecond},
                                                     {"ms", kMillisecond},
                                                     {"s", kSecond},
                                                     {"m", kMinute},
                                                     {"h", kHour}});

std::string_view take_until(std::string_view& text, std::size_t end) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(taken.size());
  return taken;
}

// Consumes one number and its unit, such as "1.5h", and gives it in nanoseconds.
std::optional<std::uint64_t> take_duration_term(std::string_view& text) {
  const std::string_view whole = take_until(text, text.find_first_not_of("0123456789"));
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_until(text, text.find_first_not_of("0123456789"));
  }
  const auto* unit =
      std::ranges::find(kTimeUnits, take_until(text, text.find_first_of(".0123456789")), &TimeUnit::name);
  if (unit == kTimeUnits.end() || (whole.empty() && fraction.empty())) return std::nullopt;

  std::uint64_t total = 0;
  if (!whole.empty() && std::from_chars(whole.begin(), whole.end(), total).ec != std::errc{}) return std::nullopt;
  // From the last digit to the first, which is exact however many there are.
  std::uint64_t part = 0;
  for (std::size_t i = fraction.size(); i > 0; --i) part = (part + (fraction[i - 1] - '0') * unit->nanoseconds) / 10;
  if (__builtin_mul_overflow(total, unit->nanoseconds, &total) || __builtin_add_overflow(total, part, &total)) {
    return std::nullopt;
  }
  return total;
}

std::string in_units_of(std::uint64_t nanoseconds, std::uint64_t unit) {
  // Adding the unit keeps the fraction's leading zeros, behind a 1 that becomes the point.
  std::string fraction = std::to_string(unit + nanoseconds % unit);
  fraction.front() = '.';
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return std::to_string(nanoseconds / unit) + fraction;
}

std::string format_nanoseconds(std::uint64_t count) {
  if (count == 0) return "0s";
  if (count < kMicrosecond) return fmt::format("{}ns", count);
  if (count < kMillisecond) return in_units_of(count, kMicrosecond) + "\u00b5s";
  if (count < kSecond) return in_units_of(count, kMillisecond) + "ms";
  const std::string seconds = in_units_of(count % kMinute, kSecond);
  if (count < kMinute) return seconds + "s";
  if (count < kHour) return fmt::format("{}m{}s", count / kMinute, seconds);
  return fmt::format("{}h{}m{}s", count / kHour, count % kHour / kMinute, seconds);
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  if (text == "0") return Duration::zero();

  const std::uint64_t most = std::uint64_t{std::numeric_limits<Duration::rep>::max()} + (negative ? 1 : 0);
  std::uint64_t total = 0;
  while (!text.empty()) {
    const auto term = take_duration_term(text);
    if (!term || *term > most - total) return std::nullopt;
    total += *term;
  }
  return Duration(static_cast<Duration::rep>(negative ? -total : total));
}

std::string format_duration(Duration duration) {
  const auto count = static_cast<std::uint64_t>(duration.count());
  return duration < Duration::zero() ? "-" + format_nanoseconds(-count) : format_nanoseconds(count);
}

}  // namespace alicorn
