#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "cel/budget.h"
#include "cel/value.h"

namespace alicorn::cel {

enum class Style : std::uint8_t { Global, Method, Either };

constexpr std::size_t kMostParameters = 4;

// A method's receiver is the first. None is an error, and reading each once, as steps_to_read counts it, is paid for.
using Arguments = std::span<const Value>;

struct Overload {
  std::string_view name;
  Style style = Style::Global;
  std::array<Kind, kMostParameters> parameters{};
  Value (*apply)(Arguments, Budget&) = nullptr;
};

bool is_function(std::string_view name);
std::vector<const Overload*> find_overloads(std::string_view name, Style style, std::size_t arguments);

// Applies the first overload that takes these kinds.
Value call_function(std::span<const Overload* const> overloads, Arguments arguments, Budget& budget);

Value no_overload(std::string_view name, Arguments arguments);

}  // namespace alicorn::cel
