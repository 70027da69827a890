#include "base/quantity.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <limits>
#include <system_error>

namespace alicorn {
namespace {

// A number is multiplied by 10^decimal and by 2^binary.
struct QuantityScale {
  std::int64_t decimal = 0;
  int binary = 0;
};

struct QuantitySuffix {
  std::string_view text;
  QuantityScale scale;
};

constexpr auto kQuantitySuffixes = std::to_array<QuantitySuffix>({
    {.text = ""},
    {.text = "m", .scale = {.decimal = -3}},
    {.text = "Ki", .scale = {.binary = 10}},
    {.text = "Mi", .scale = {.binary = 20}},
    {.text = "Gi", .scale = {.binary = 30}},
    {.text = "Ti", .scale = {.binary = 40}},
    {.text = "Pi", .scale = {.binary = 50}},
    {.text = "Ei", .scale = {.binary = 60}},
    {.text = "k", .scale = {.decimal = 3}},
    {.text = "M", .scale = {.decimal = 6}},
    {.text = "G", .scale = {.decimal = 9}},
    {.text = "T", .scale = {.decimal = 12}},
    {.text = "P", .scale = {.decimal = 15}},
    {.text = "E", .scale = {.decimal = 18}},
    {.text = "u", .scale = {.decimal = -6}},
    {.text = "n", .scale = {.decimal = -9}},
});

constexpr Amount kLargestQuantity = std::numeric_limits<Amount>::max();

bool take_prefix(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

int take_sign(std::string_view& text) {
  if (take_prefix(text, '-')) return -1;
  take_prefix(text, '+');
  return 1;
}

std::string_view take_decimal_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<QuantityScale> scale_of_suffix(std::string_view suffix) {
  for (const QuantitySuffix& known : kQuantitySuffixes) {
    if (known.text == suffix) return known.scale;
  }
  if (!take_prefix(suffix, 'e') && !take_prefix(suffix, 'E')) return std::nullopt;
  const int sign = take_sign(suffix);
  const std::string_view digits = take_decimal_digits(suffix);
  std::uint32_t exponent = 0;
  if (!suffix.empty() || std::from_chars(digits.begin(), digits.end(), exponent).ec != std::errc()) return std::nullopt;
  return QuantityScale{.decimal = sign * std::int64_t{exponent}};
}

Amount saturating_product(Amount a, Amount b) {
  Amount product = 0;
  return __builtin_mul_overflow(a, b, &product) ? kLargestQuantity : product;
}

// The number whole.fraction, scaled and rounded up. It is long multiplication, so no digit is ever lost.
Amount scaled_magnitude(std::string_view whole, std::string_view fraction, QuantityScale scale) {
  const auto digit = [&](std::size_t at) {
    return (at < whole.size() ? whole[at] : fraction[at - whole.size()]) - '0';
  };
  const std::int64_t length = std::ssize(whole) + std::ssize(fraction);
  const std::int64_t point = std::ssize(whole) + scale.decimal;
  const std::int64_t before_point = std::clamp<std::int64_t>(point, 0, length);

  Amount integer = 0;
  for (std::int64_t at = 0; at < before_point; ++at)
    integer = saturating_add(saturating_product(integer, 10), digit(at));
  for (std::int64_t at = length; at < point && integer != 0 && integer != kLargestQuantity; ++at) {
    integer = saturating_product(integer, 10);
  }

  // The carry stays below the factor, so a column stays below 10 * 2^60.
  const Amount factor = Amount{1} << scale.binary;
  std::uint64_t carry = 0;
  bool inexact = false;
  for (std::int64_t at = length - 1; at >= before_point; --at) {
    const std::uint64_t column = (static_cast<std::uint64_t>(factor) * digit(at)) + carry;
    carry = column / 10;
    inexact = inexact || column % 10 != 0;
  }
  return saturating_add(saturating_product(integer, factor), static_cast<Amount>(carry) + (inexact ? 1 : 0));
}

}  // namespace

std::optional<Amount> parse_quantity(std::string_view text, Unit unit) {
  const int sign = take_sign(text);
  const std::string_view whole = take_decimal_digits(text);
  const std::string_view fraction = take_prefix(text, '.') ? take_decimal_digits(text) : std::string_view();
  std::optional<QuantityScale> scale = scale_of_suffix(text);
  if (!scale || (whole.empty() && fraction.empty())) return std::nullopt;
  if (unit == Unit::Thousandths) scale->decimal += 3;
  return sign * scaled_magnitude(whole, fraction, *scale);
}

}  // namespace alicorn
