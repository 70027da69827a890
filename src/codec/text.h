#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace alicorn::codec {

constexpr std::size_t kLongestLabelValue = 63;

bool is_label_value(std::string_view text);

// A user's text for a message: in quotes, on one line, and cut short.
std::string excerpt(std::string_view text);

}  // namespace alicorn::codec
