#include "cel/quantity.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "cel/limits.h"

namespace alicorn::cel {
namespace {

constexpr int kNanoDigits = 9;
constexpr std::int64_t kLargestInt64 = std::numeric_limits<std::int64_t>::max();

// A number is multiplied by 10^decimal and by 1024^binary.
struct Suffix {
  std::int64_t decimal = 0;
  int binary = 0;
};

absl::int128 power_of_ten(int exponent) {
  absl::int128 power = 1;
  for (; exponent > 0; --exponent) power *= 10;
  return power;
}

absl::int128 magnitude(absl::int128 number) { return number < 0 ? -number : number; }

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<Suffix> read_suffix(std::string_view text) {
  if (text.empty()) return Suffix{};
  const std::size_t below_one = std::string_view("mun").find(text[0]);
  const std::size_t decimal = std::string_view("kMGTPE").find(text[0]);
  const std::size_t binary = std::string_view("KMGTPE").find(text[0]);
  constexpr std::size_t kNone = std::string_view::npos;
  if (text.size() == 1 && below_one != kNone) return Suffix{.decimal = -3 * static_cast<std::int64_t>(below_one + 1)};
  if (text.size() == 1 && decimal != kNone) return Suffix{.decimal = 3 * static_cast<std::int64_t>(decimal + 1)};
  if (text.substr(1) == "i" && binary != kNone) return Suffix{.binary = static_cast<int>(binary + 1)};
  std::int32_t exponent = 0;
  if (absl::ascii_tolower(text[0]) != 'e' || std::ranges::any_of(text, absl::ascii_isspace) ||
      !absl::SimpleAtoi(std::string(text.substr(1)), &exponent)) {
    return std::nullopt;
  }
  return Suffix{.decimal = exponent};
}

void multiply_digits(std::string& digits, std::uint64_t factor) {
  std::uint64_t carry = 0;
  for (std::size_t at = digits.size(); at-- > 0;) {
    carry += factor * (digits[at] - '0');
    digits[at] = static_cast<char>('0' + (carry % 10));
    carry /= 10;
  }
  digits.insert(0, std::to_string(carry));
}

// digits * 10^shift, rounded up. Nothing if that is too large.
std::optional<absl::int128> shifted_digits(std::string_view digits, std::int64_t shift) {
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  if (digits.empty()) return 0;
  const std::int64_t length = std::max<std::int64_t>(std::ssize(digits) + shift, 0);
  if (length > limits::kQuantityDigits + kNanoDigits) return std::nullopt;
  absl::int128 number = 0;
  for (std::int64_t at = 0; at < length; ++at) number = number * 10 + (at < std::ssize(digits) ? digits[at] - '0' : 0);
  return number + (digits.find_first_not_of('0', length) == std::string_view::npos ? 0 : 1);
}

// Kubernetes decides by the count of digits, not by the value, whether 64 bits will do.
std::optional<int> exponent_as_written(std::string_view whole, std::string_view fraction, Suffix suffix) {
  const std::int64_t whole_digits =
      std::max<std::int64_t>(std::ssize(whole.substr(std::min(whole.find_first_not_of('0'), whole.size()))), 1);
  const std::int64_t exponent = suffix.decimal - std::ssize(fraction);
  const bool fits = suffix.binary > 0 ? fraction.empty() && whole_digits + (std::int64_t{3} * suffix.binary) <= 14
                                      : whole_digits + std::ssize(fraction) <= 18 && exponent >= -kNanoDigits;
  if (!fits) return std::nullopt;
  return static_cast<int>(std::min<std::int64_t>(exponent, limits::kQuantityDigits));
}

std::optional<int> exponent_of_sum(const Quantity& a, const Quantity& b) {
  if (!a.exponent || !b.exponent) return std::nullopt;
  if (b.nanos == 0) return a.exponent;
  if (a.nanos == 0) return b.exponent;
  const int exponent = std::min(*a.exponent, *b.exponent);
  const absl::int128 largest = std::max({magnitude(a.nanos), magnitude(b.nanos), magnitude(a.nanos + b.nanos)});
  return largest / power_of_ten(exponent + kNanoDigits) <= kLargestInt64 ? std::optional(exponent) : std::nullopt;
}

}  // namespace

std::expected<Quantity, QuantityError> read_quantity(std::string_view text) {
  if (text.empty()) return std::unexpected(QuantityError::Malformed);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::string_view whole = take_digits(text);
  if (text.starts_with('.')) text.remove_prefix(1);
  const std::string_view fraction = take_digits(text);
  const std::optional<Suffix> suffix = read_suffix(text);
  if (!suffix) return std::unexpected(QuantityError::Malformed);

  const std::optional<int> exponent = exponent_as_written(whole, fraction, *suffix);
  std::string digits = std::string(whole).append(fraction);
  // Kubernetes reads "Gi" as zero, but not "Ei".
  if (digits.empty() && !exponent) return std::unexpected(QuantityError::Malformed);
  multiply_digits(digits, std::uint64_t{1} << (10 * suffix->binary));
  std::optional<absl::int128> nanos = shifted_digits(digits, suffix->decimal - std::ssize(fraction) + kNanoDigits);
  if (suffix->binary > 0) {
    const absl::int128 cap = whole_quantity(kLargestInt64).nanos;
    nanos = std::min(nanos.value_or(cap), cap);
  }
  if (!nanos) return std::unexpected(QuantityError::TooLarge);
  return Quantity{.nanos = negative ? -*nanos : *nanos, .exponent = exponent};
}

Quantity whole_quantity(std::int64_t units) { return {.nanos = units * power_of_ten(kNanoDigits)}; }

Quantity negated(Quantity quantity) {
  quantity.nanos = -quantity.nanos;
  return quantity;
}

std::optional<Quantity> sum_of(const Quantity& a, const Quantity& b) {
  if (magnitude(a.nanos + b.nanos) >= power_of_ten(limits::kQuantityDigits + kNanoDigits)) return std::nullopt;
  return Quantity{.nanos = a.nanos + b.nanos, .exponent = exponent_of_sum(a, b)};
}

std::optional<std::int64_t> as_integer(const Quantity& quantity) {
  const absl::int128 units = quantity.nanos / power_of_ten(kNanoDigits);
  if (quantity.exponent.value_or(-1) < 0 || units > kLargestInt64 || units < -kLargestInt64 - 1) return std::nullopt;
  return static_cast<std::int64_t>(units);
}

double as_double(const Quantity& quantity) {
  // Two roundings, as in Kubernetes: 300m is 300 * 0.001.
  const int exponent = quantity.exponent.value_or(-kNanoDigits);
  const auto scale = static_cast<double>(power_of_ten(std::abs(exponent)));
  const absl::int128 significand = quantity.nanos / power_of_ten(exponent + kNanoDigits);
  return static_cast<double>(significand) * (exponent < 0 ? 1 / scale : scale);
}

}  // namespace alicorn::cel
