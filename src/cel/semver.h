#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace alicorn::cel {

// A version as semver.org defines it, without the build metadata, which no comparison reads.
struct Semver {
  std::array<std::uint64_t, 3> numbers{};
  std::string pre_release;
};

std::optional<Semver> read_semver(std::string_view text);

// Also takes a "v" in front, leading zeros, and fewer than three numbers.
std::optional<Semver> read_loose_semver(std::string_view text);

std::strong_ordering precedence(const Semver& a, const Semver& b);

}  // namespace alicorn::cel
