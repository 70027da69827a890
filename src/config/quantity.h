#pragma once

#include <array>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <utility>

#include "base/resource_map.h"
#include "config/problems.h"
#include "config/written_file.h"

// Quantities as a queue file spells them. Kubernetes has a wider syntax, with fractions and exponents.
namespace alicorn {

enum class QuantityError : std::uint8_t { Malformed, TooLarge };

std::expected<Amount, QuantityError> parse_queue_quantity(std::string_view resource, std::string_view text);

// The shortest text that the queue file reads as exactly this amount: "12250m", "100G".
std::string spell_quantity(std::string_view resource, Amount amount);
// Two different amounts for a message that compares them. They are exact if rounding would make them read the same.
std::pair<std::string, std::string> describe_both(std::string_view resource, Amount first, Amount second);

// Whether Kubernetes lets a pod ask for a resource of this name.
bool can_be_requested(std::string_view resource);
constexpr std::array<std::string_view, 4> kStandardResources = {kVcore, kMemory, kPods, "ephemeral-storage"};

// Leaves out the entries that do not parse.
ResourceMap amounts_of(const WrittenMap& quantities);
// Reports the entries that do not parse, and returns true if there are none. `owner` is for messages.
bool check_quantities(const WrittenMap& quantities, std::string_view owner, Problems& problems);

bool has_positive_amount(const ResourceMap& amounts);

}  // namespace alicorn
