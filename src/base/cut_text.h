#pragma once

#include <cstddef>
#include <string_view>

namespace alicorn {

// The longest start of UTF-8 text that fits and splits no character.
inline std::string_view cut_to(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  const auto continues_a_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; };
  while (max_bytes > 0 && continues_a_character(text[max_bytes])) --max_bytes;
  return text.substr(0, max_bytes);
}

}  // namespace alicorn
