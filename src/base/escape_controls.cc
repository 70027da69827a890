#include "base/escape_controls.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <boost/nowide/utf/utf.hpp>
#include <cstdint>

namespace alicorn {
namespace {

bool steers_a_terminal(std::uint32_t code) {
  const auto within = [code](std::uint32_t first, std::uint32_t last) { return code >= first && code <= last; };
  const bool control = code < 0x20 || within(0x7f, 0x9f) || within(0x2028, 0x2029);
  const bool bidirectional =
      code == 0x61c || within(0x200e, 0x200f) || within(0x202a, 0x202e) || within(0x2066, 0x2069);
  return control || bidirectional;
}

enum class Spelling : std::uint8_t { Plain, Json };

// A byte that is not UTF-8 passes as it is.
std::string spelt_out(std::string_view text, Spelling spelling) {
  namespace utf = boost::nowide::utf;
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const char* end = text.data();
    const utf::code_point code = utf::utf_traits<char>::decode(end, text.data() + text.size());
    const std::size_t bytes = utf::is_valid_codepoint(code) ? end - text.data() : 1;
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

std::string escape_controls(std::string_view text) { return spelt_out(text, Spelling::Plain); }

std::string escape_controls_in_json(std::string_view json) { return spelt_out(json, Spelling::Json); }

}  // namespace alicorn
