#include "codec/limit_check.h"

#include <fmt/core.h>

#include "base/cut_text.h"

namespace alicorn::codec {

bool LimitCheck::count(std::size_t found, std::size_t most, std::string_view what) {
  if (found > most && refusal_.empty()) refusal_ = fmt::format("The pod has more than {} {}. Use fewer.", most, what);
  return found <= most;
}

bool LimitCheck::length(std::size_t bytes, std::size_t most, std::string_view what) {
  if (bytes > most && refusal_.empty()) refusal_ = fmt::format("{} is longer than {} bytes. Shorten it.", what, most);
  return bytes <= most;
}

std::string_view LimitCheck::cut(std::string_view text, std::size_t most, std::string_view what) {
  return length(text.size(), most, what) ? text : cut_to(text, most);
}

}  // namespace alicorn::codec
