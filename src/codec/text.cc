#include "codec/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/cut_text.h"

namespace alicorn::codec {

bool is_label_value(std::string_view text) {
  if (text.empty()) return true;
  const auto allowed = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.'; };
  return text.size() <= kLongestLabelValue && absl::ascii_isalnum(text.front()) && absl::ascii_isalnum(text.back()) &&
         std::ranges::all_of(text, allowed);
}

bool is_label_key(std::string_view text) {
  constexpr std::size_t kLongestPrefix = 253;
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return !text.empty() && is_label_value(text);
  const auto allowed = [](char c) { return absl::ascii_islower(c) || absl::ascii_isdigit(c) || c == '-' || c == '.'; };
  const std::string_view name = text.substr(slash + 1);
  return slash != 0 && slash <= kLongestPrefix && std::ranges::all_of(text.substr(0, slash), allowed) &&
         !name.empty() && is_label_value(name);
}

std::string excerpt(std::string_view text) {
  const std::string_view start = cut_to(text, kLongestLabelValue);
  return fmt::format("\"{}{}\"", absl::Utf8SafeCEscape({start.data(), start.size()}),
                     start.size() < text.size() ? "..." : "");
}

}  // namespace alicorn::codec
