#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "base/sorted_map.h"

namespace alicorn {

// Thousandths of a core for vcore, bytes for memory, and a plain count for the rest.
using Amount = std::int64_t;

constexpr const char* kVcore = "vcore";
constexpr const char* kMemory = "memory";
constexpr const char* kPods = "pods";

// Amounts by resource name, as they travel in facts, configuration and views. Unset and zero differ.
using ResourceMap = SortedMap<Amount>;

constexpr Amount saturating_add(Amount a, Amount b) {
  Amount sum = 0;
  if (!__builtin_add_overflow(a, b, &sum)) return sum;
  return b > 0 ? std::numeric_limits<Amount>::max() : std::numeric_limits<Amount>::min();
}

// Each sum saturates.
void add_to(ResourceMap& sum, const ResourceMap& more);

bool is_in_bytes(std::string_view resource);

// An amount for people, exact and in the spelling of a queue file: "3", "250m", "12Gi".
std::string format_amount(std::string_view resource, Amount amount);

}  // namespace alicorn
