#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace alicorn::workload {

constexpr std::size_t kLongestLabelValue = 63;

bool is_label_value(std::string_view text);

// The longest start of UTF-8 text that fits and splits no character.
std::string_view cut_to(std::string_view text, std::size_t max_bytes);

// A user's text for a message: in quotes, on one line, and cut short.
std::string excerpt(std::string_view text);

}  // namespace alicorn::workload
