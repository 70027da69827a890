#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace alicorn::codec {

constexpr std::size_t kLongestLabelValue = 63;

bool is_label_value(std::string_view text);

// Makes a user's text fit for a message: in quotes, on one line, and truncated.
std::string excerpt(std::string_view text);

}  // namespace alicorn::codec
