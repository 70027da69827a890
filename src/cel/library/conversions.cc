#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "cel/library/libraries.h"
#include "cel/text.h"

namespace alicorn::cel {
namespace {

Value out_of_range_of(Kind kind) {
  return Value::error(fmt::format("the number is out of the range of {}", name_of(kind)));
}

Value unreadable_as(Kind kind, const Value& text) {
  return Value::error(fmt::format("{} is not a valid {}", excerpt(text.text()), name_of(kind)));
}

// Abseil's parsers skip blanks, and CEL's do not.
bool has_blank(std::string_view text) { return std::ranges::any_of(text, absl::ascii_isspace); }

std::string without_digit_separators(std::string_view text) {
  std::string joined;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool between_digits =
        at > 0 && at + 1 < text.size() && absl::ascii_isdigit(text[at - 1]) && absl::ascii_isdigit(text[at + 1]);
    if (text[at] != '_' || !between_digits) joined += text[at];
  }
  return joined;
}

Value unchanged(Arguments in, Budget&) { return in[0]; }
Value type_of_value(Arguments in, Budget&) { return Value::of_type(in[0].kind()); }

Value uint_to_int(Arguments in, Budget&) {
  if (!std::in_range<std::int64_t>(in[0].as_uint())) return out_of_range_of(Kind::Int);
  return Value::of_int(in[0].number_as<std::int64_t>());
}

Value double_to_int(Arguments in, Budget&) {
  const bool fits = std::abs(in[0].as_double()) < 0x1p63;
  return fits ? Value::of_int(in[0].number_as<std::int64_t>()) : out_of_range_of(Kind::Int);
}

Value string_to_int(Arguments in, Budget&) {
  std::int64_t number = 0;
  const bool valid = !has_blank(in[0].text()) && absl::SimpleAtoi(in[0].text(), &number);
  return valid ? Value::of_int(number) : unreadable_as(Kind::Int, in[0]);
}

Value number_to_uint(Arguments in, Budget&) {
  const bool fits = in[0].number_as<double>() >= 0 && in[0].number_as<double>() < 0x1p64;
  return fits ? Value::of_uint(in[0].number_as<std::uint64_t>()) : out_of_range_of(Kind::Uint);
}

Value string_to_uint(Arguments in, Budget&) {
  std::uint64_t number = 0;
  const bool valid = std::ranges::all_of(in[0].text(), absl::ascii_isdigit) && absl::SimpleAtoi(in[0].text(), &number);
  return valid ? Value::of_uint(number) : unreadable_as(Kind::Uint, in[0]);
}

Value number_to_double(Arguments in, Budget&) { return Value::of_double(in[0].number_as<double>()); }

Value string_to_double(Arguments in, Budget& budget) {
  constexpr std::uint64_t kStepsToRound = 16;
  if (!budget.spend(kStepsToRound + in[0].text().size())) return out_of_steps();
  const std::string text = absl::AsciiStrToLower(without_digit_separators(in[0].text()));
  double number = 0;
  if (has_blank(text) || !absl::SimpleAtod(text, &number)) return unreadable_as(Kind::Double, in[0]);
  // Abseil also takes a number that is too large, a NaN with a sign, and hexadecimal without an exponent.
  const bool valid = std::isnan(number)
                         ? text == "nan"
                         : std::isinf(number) == text.contains("inf") && text.contains('x') == text.contains('p');
  return valid ? Value::of_double(number) : unreadable_as(Kind::Double, in[0]);
}

Value string_to_bool(Arguments in, Budget&) {
  const std::string& text = in[0].text();
  if (text == "1" || text == "t" || text == "T" || text == "true" || text == "True" || text == "TRUE")
    return Value::of_bool(true);
  if (text == "0" || text == "f" || text == "F" || text == "false" || text == "False" || text == "FALSE")
    return Value::of_bool(false);
  return unreadable_as(Kind::Bool, in[0]);
}

Value bool_to_string(Arguments in, Budget&) { return Value::of_string(fmt::to_string(in[0].as_bool())); }
Value int_to_string(Arguments in, Budget&) { return Value::of_string(fmt::to_string(in[0].as_int())); }
Value uint_to_string(Arguments in, Budget&) { return Value::of_string(fmt::to_string(in[0].as_uint())); }

Value double_to_string(Arguments in, Budget&) {
  const double number = in[0].as_double();
  if (std::isnan(number)) return Value::of_string("NaN");
  if (std::isinf(number)) return Value::of_string(number < 0 ? "-Inf" : "+Inf");
  std::array<char, 32> digits{};
  return Value::of_string(
      {digits.data(), std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general).ptr});
}

Value bytes_to_string(Arguments in, Budget&) {
  return is_utf8(in[0].text()) ? Value::of_string(in[0].text()) : unreadable_as(Kind::String, in[0]);
}

Value string_to_bytes(Arguments in, Budget&) { return Value::of_bytes(in[0].text()); }

}  // namespace

Library conversion_library() {
  using enum Kind;
  using enum Style;
  static constexpr auto kOverloads = std::to_array<Overload>({
      {"dyn", Global, {Any}, unchanged},
      {"type", Global, {Any}, type_of_value},
      {"int", Global, {Int}, unchanged},
      {"int", Global, {Uint}, uint_to_int},
      {"int", Global, {Double}, double_to_int},
      {"int", Global, {String}, string_to_int},
      {"uint", Global, {Uint}, unchanged},
      {"uint", Global, {Int}, number_to_uint},
      {"uint", Global, {Double}, number_to_uint},
      {"uint", Global, {String}, string_to_uint},
      {"double", Global, {Double}, unchanged},
      {"double", Global, {Int}, number_to_double},
      {"double", Global, {Uint}, number_to_double},
      {"double", Global, {String}, string_to_double},
      {"bool", Global, {Bool}, unchanged},
      {"bool", Global, {String}, string_to_bool},
      {"string", Global, {String}, unchanged},
      {"string", Global, {Bool}, bool_to_string},
      {"string", Global, {Int}, int_to_string},
      {"string", Global, {Uint}, uint_to_string},
      {"string", Global, {Double}, double_to_string},
      {"string", Global, {Bytes}, bytes_to_string},
      {"bytes", Global, {Bytes}, unchanged},
      {"bytes", Global, {String}, string_to_bytes},
  });
  return kOverloads;
}

}  // namespace alicorn::cel
