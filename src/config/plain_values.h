#pragma once

#include <charconv>
#include <optional>
#include <string_view>

// Values in settings and properties, spelled as Go reads them: no white space is allowed.
namespace alicorn {

template <typename Integer>
std::optional<Integer> parse_decimal(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

inline std::optional<bool> parse_switch(std::string_view text) {
  if (text == "1" || text == "t" || text == "T" || text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "0" || text == "f" || text == "F" || text == "false" || text == "False" || text == "FALSE") return false;
  return std::nullopt;
}

}  // namespace alicorn
