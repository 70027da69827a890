#pragma once

#include <compare>
#include <cstdint>
#include <span>

#include "cel/budget.h"
#include "cel/value.h"

namespace alicorn::cel {

// A quantity or a version on the left of another kind is a Mismatch: an error to ==, and unequal to !=.
enum class Equality : std::uint8_t { Equal, Unequal, Mismatch };

// Pays for each element that it visits, however often a value repeats it.
Equality equality(const Value& a, const Value& b, Budget& budget);

bool is_among(const Value& wanted, std::span<const Value> items, Budget& budget);

// Whether < takes values of this kind.
bool is_ordered(const Value& value);

// Unordered for NaN, and for kinds that < does not take together.
std::partial_ordering order_of(const Value& a, const Value& b);

// The error for two such values.
Value unordered(const Value& a, const Value& b);

}  // namespace alicorn::cel
