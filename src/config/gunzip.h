#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

namespace alicorn {

enum class GunzipError : std::uint8_t { Corrupt, TooLarge };

// Stops as soon as the result exceeds `max_bytes`.
std::expected<std::string, GunzipError> gunzip(std::string_view packed, std::size_t max_bytes);

}  // namespace alicorn
