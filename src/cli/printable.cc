#include "cli/printable.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <cstddef>
#include <cstdint>

namespace alicorn::cli {
namespace {

struct Character {
  std::uint32_t code = 0;
  std::size_t bytes = 1;
};

// Nothing that has to be spelt out takes four bytes, so those pass one by one, as do bytes that are not UTF-8.
Character first_character(std::string_view text) {
  const auto byte = [&](std::size_t i) -> std::uint32_t {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
  };
  const auto continues = [&](std::size_t i) { return (byte(i) & 0xc0U) == 0x80U; };
  if (byte(0) < 0x80U) return {byte(0), 1};
  if ((byte(0) & 0xe0U) == 0xc0U && continues(1)) return {((byte(0) & 0x1fU) << 6U) | (byte(1) & 0x3fU), 2};
  if ((byte(0) & 0xf0U) == 0xe0U && continues(1) && continues(2)) {
    return {((byte(0) & 0x0fU) << 12U) | ((byte(1) & 0x3fU) << 6U) | (byte(2) & 0x3fU), 3};
  }
  return {0xfffd, 1};
}

bool steers_a_terminal(std::uint32_t code) {
  const auto within = [code](std::uint32_t first, std::uint32_t last) { return code >= first && code <= last; };
  const bool control = code < 0x20 || within(0x7f, 0x9f) || within(0x2028, 0x2029);
  const bool bidirectional =
      code == 0x61c || within(0x200e, 0x200f) || within(0x202a, 0x202e) || within(0x2066, 0x2069);
  return control || bidirectional;
}

enum class Spelling : std::uint8_t { Plain, Json };

std::string spelt_out(std::string_view text, Spelling spelling) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (!steers_a_terminal(code)) {
      result += text.substr(0, bytes);
    } else if (bytes == 1 && spelling == Spelling::Plain) {
      result += absl::CHexEscape(std::string(1, text.front()));
    } else {
      result += fmt::format("\\u{:04x}", code);
    }
    text.remove_prefix(bytes);
  }
  return result;
}

}  // namespace

std::string printable(std::string_view text) { return spelt_out(text, Spelling::Plain); }

std::string printable_json(std::string_view json) { return spelt_out(json, Spelling::Json); }

}  // namespace alicorn::cli
