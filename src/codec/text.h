#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/sorted_map.h"

namespace alicorn::codec {

constexpr std::size_t kLongestLabelValue = 63;

bool is_label_value(std::string_view text);
bool is_label_key(std::string_view text);

// Empty if the label is not there.
inline std::string_view label_value(const StringMap& labels, std::string_view key) {
  const std::string* value = find_value(labels, key);
  return value != nullptr ? *value : std::string_view();
}

// Makes a user's text fit for a message: in quotes, on one line, and truncated.
std::string excerpt(std::string_view text);

}  // namespace alicorn::codec
