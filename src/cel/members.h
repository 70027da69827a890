#pragma once

#include <cstdint>

#include "cel/budget.h"
#include "cel/value.h"

// What `.name` and `[key]` read. Neither the container nor the key may be an error.
namespace alicorn::cel {

enum class Access : std::uint8_t {
  Required,  // a.b
  Optional,  // a.?b
  Presence,  // has(a.b)
};

Value member_of(const Value& container, const Value& key, Access access, Budget& budget);

// The steps that it takes to find a key's place in a map.
std::uint64_t steps_to_find(const Map& map, const Value& key);

// Only what the map lists, so not an unknown domain.
const Value* find_entry(const Map& map, const Value& key, Budget& budget);

}  // namespace alicorn::cel
