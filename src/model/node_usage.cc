#include "model/node_usage.h"

#include <algorithm>
#include <cmath>

namespace alicorn {

void NodeUsage::add(const std::string& resource, Amount used, Amount capacity) {
  if (capacity == 0) return;
  constexpr auto kCount = static_cast<double>(kRanges);
  const double tenths = std::ceil(kCount * static_cast<double>(used) / static_cast<double>(capacity));
  ++by_resource[resource].at(static_cast<std::size_t>(std::clamp(tenths, 1.0, kCount)) - 1);
}

}  // namespace alicorn
