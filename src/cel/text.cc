#include "cel/text.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <boost/locale/utf.hpp>
#include <iterator>

namespace alicorn::cel {

using Utf8 = boost::locale::utf::utf_traits<char>;

bool is_utf8(std::string_view text) {
  for (const char* at = text.begin(); at != text.end();) {
    if (!boost::locale::utf::is_valid_codepoint(Utf8::decode(at, text.end()))) return false;
  }
  return true;
}

bool append_code_point(std::string& text, char32_t code_point) {
  if (!boost::locale::utf::is_valid_codepoint(code_point)) return false;
  Utf8::encode(code_point, std::back_inserter(text));
  return true;
}

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t offset = 0; offset < text.size(); offset = next_character(text, offset)) ++count;
  return count;
}

std::size_t next_character(std::string_view text, std::size_t offset) {
  ++offset;
  while (offset < text.size() && Utf8::is_trail(text[offset])) ++offset;
  return offset;
}

std::optional<std::size_t> offset_of_character(std::string_view text, std::int64_t index) {
  std::size_t offset = 0;
  for (; index > 0 && offset < text.size(); --index) offset = next_character(text, offset);
  return index == 0 ? std::optional(offset) : std::nullopt;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kShownBytes = 64;
  return fmt::format("\"{}{}\"", absl::CHexEscape(std::string(text.substr(0, kShownBytes))),
                     text.size() > kShownBytes ? "..." : "");
}

}  // namespace alicorn::cel
