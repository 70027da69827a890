#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The pieces that URLs and headers are made of.
namespace alicorn::http {

bool equal_ignoring_case(std::string_view a, std::string_view b);

// Empty pieces are kept.
std::vector<std::string_view> split(std::string_view text, char separator);

enum class Plus : std::uint8_t { IsItself, IsSpace };

// Returns nullopt if an escape is malformed.
std::optional<std::string> percent_decode(std::string_view text, Plus plus);
// Whether a request's target has this path, however it is escaped.
bool has_path(std::string_view target, std::string_view path);
std::string percent_encode_segment(std::string_view segment);

}  // namespace alicorn::http
