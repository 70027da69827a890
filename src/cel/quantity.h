#pragma once

#include <absl/numeric/int128.h>

#include <cstdint>
#include <expected>
#include <optional>
#include <string_view>

namespace alicorn::cel {

// A Kubernetes quantity with nothing rounded that Kubernetes keeps. The engine's Amount is too coarse for that.
struct Quantity {
  absl::int128 nanos = 0;
  // Set if Kubernetes would hold it as a 64-bit integer times 10 to this power. It is an integer only if this is not
  // negative, so 1000m and 1.5Gi are none.
  std::optional<int> exponent = 0;
};

enum class QuantityError : std::uint8_t { Malformed, TooLarge };

std::expected<Quantity, QuantityError> read_quantity(std::string_view text);
Quantity whole_quantity(std::int64_t units);

Quantity negated(Quantity quantity);
std::optional<Quantity> sum_of(const Quantity& a, const Quantity& b);  // Nothing if it is too large.

std::optional<std::int64_t> as_integer(const Quantity& quantity);
double as_double(const Quantity& quantity);

}  // namespace alicorn::cel
