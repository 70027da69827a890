#pragma once

#include <cstdint>
#include <expected>
#include <string_view>

#include "base/resource_map.h"
#include "config/problems.h"
#include "config/written_file.h"

// Quantities as a queue file spells them. Kubernetes has a wider syntax, with fractions and exponents.
namespace alicorn {

enum class QuantityError : std::uint8_t { Malformed, TooLarge };

std::expected<Amount, QuantityError> parse_queue_quantity(std::string_view resource, std::string_view text);

// Leaves out the entries that do not parse.
ResourceMap amounts_of(const WrittenMap& quantities);
// Reports the entries that do not parse, and returns true if there are none. `owner` is for messages.
bool check_quantities(const WrittenMap& quantities, std::string_view owner, Problems& problems);

bool has_positive_amount(const ResourceMap& amounts);

}  // namespace alicorn
