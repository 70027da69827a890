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

std::string excerpt(std::string_view text) {
  const std::string_view start = cut_to(text, kLongestLabelValue);
  return fmt::format("\"{}{}\"", absl::Utf8SafeCEscape({start.data(), start.size()}),
                     start.size() < text.size() ? "..." : "");
}

}  // namespace alicorn::codec
