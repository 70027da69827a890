#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/resource_map.h"

namespace alicorn {

enum class Unit : std::uint8_t { Whole, Thousandths };

// Reads a Kubernetes quantity, such as "250m", "1.5Gi" or "1e3", exactly. A fraction of a unit is rounded away from
// zero, and a magnitude beyond the largest Amount becomes that.
std::optional<Amount> parse_quantity(std::string_view text, Unit unit);

}  // namespace alicorn
