#include "kube/repair_json.h"

#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <system_error>

namespace alicorn::kube {
namespace {

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";
constexpr std::size_t kUnicodeEscapeBytes = 6;

// Returns 0 unless the text starts with \u and four hexadecimal digits.
unsigned escaped_code_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() < kUnicodeEscapeBytes || !text.starts_with("\\u")) return 0;
  const char* end = text.data() + kUnicodeEscapeBytes;
  return std::from_chars(text.data() + 2, end, unit, 16).ptr == end ? unit : 0;
}

// Each of these appends the first token of the text, and returns its length there.

std::size_t copy_escape(std::string_view text, std::string& out) {
  const auto is_high = [](unsigned unit) { return unit >= 0xD800 && unit < 0xDC00; };
  const auto is_low = [](unsigned unit) { return unit >= 0xDC00 && unit < 0xE000; };
  const unsigned unit = escaped_code_unit(text);
  const bool is_pair = is_high(unit) && is_low(escaped_code_unit(text.substr(kUnicodeEscapeBytes)));
  if (!is_pair && (is_high(unit) || is_low(unit))) {
    out += kReplacementCharacter;
    return kUnicodeEscapeBytes;
  }
  const std::string_view escape = text.substr(0, is_pair ? 2 * kUnicodeEscapeBytes : 2);
  out += escape;
  return escape.size();
}

std::size_t copy_wide_character(std::string_view text, std::string& out) {
  for (std::size_t length = 2; length <= std::min<std::size_t>(4, text.size()); ++length) {
    if (!simdjson::validate_utf8(text.substr(0, length))) continue;
    out += text.substr(0, length);
    return length;
  }
  out += kReplacementCharacter;
  return 1;
}

std::size_t copy_number(std::string_view text, std::string& out) {
  const std::string_view number = text.substr(0, text.find_first_not_of("+-.0123456789Ee"));
  const auto overflows = [number](auto integer) {
    return std::from_chars(number.begin(), number.end(), integer).ec == std::errc::result_out_of_range;
  };
  out += number;
  const bool is_integer = number.find_first_of(".Ee") == std::string_view::npos;
  if (is_integer && (number.starts_with('-') ? overflows(std::int64_t()) : overflows(std::uint64_t()))) out += ".0";
  return number.size();
}

}  // namespace

std::string repaired_json(std::string_view text) {
  std::string out;
  out.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  bool in_string = false;
  while (!text.empty()) {
    const char first = text.front();
    std::size_t length = 1;
    if (in_string && first == '\\') {
      length = copy_escape(text, out);
    } else if (in_string && static_cast<unsigned char>(first) >= 0x80U) {
      length = copy_wide_character(text, out);
    } else if (!in_string && (first == '-' || (first >= '0' && first <= '9'))) {
      length = copy_number(text, out);
    } else {
      in_string = in_string != (first == '"');
      out += first;
    }
    text.remove_prefix(length);
  }
  return out;
}

}  // namespace alicorn::kube
