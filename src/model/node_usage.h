#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "base/resource_map.h"

namespace alicorn {

// Counts nodes by the tenth of each resource that our pods hold on them.
struct NodeUsage {
  static constexpr std::size_t kRanges = 10;

  SortedMap<std::array<std::size_t, kRanges>> by_resource;

  // A range includes its upper end, and the last also takes overcommitted nodes. A capacity of zero counts in none.
  void add(const std::string& resource, Amount used, Amount capacity);
};

}  // namespace alicorn
