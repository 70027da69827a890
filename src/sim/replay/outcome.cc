#include "sim/replay/outcome.h"

#include <algorithm>
#include <cstddef>

namespace alicorn::sim {

std::optional<Percentiles> percentiles_of(std::vector<Duration>& times) {
  if (times.empty()) return std::nullopt;
  std::ranges::sort(times);
  const auto at = [&](std::size_t percent) { return times[(times.size() * percent - 1) / 100]; };
  return Percentiles{.p50 = at(50), .p90 = at(90), .p99 = at(99), .max = times.back()};
}

}  // namespace alicorn::sim
