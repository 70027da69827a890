#include "engine/report/gpu_fragments.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/amounts.h"
#include "base/gpu_resources.h"

namespace alicorn::engine {

std::string describe_fragmentation(const Resources& size, const constraints::NodeSet& suitable, NodeIndex& index,
                                   const Trial& trial) {
  using constraints::kWholeGpu;
  const auto* wanted = std::ranges::find_if(size, [](const auto& entry) { return is_gpu_resource(*entry.name); });
  if (wanted == size.end()) return "";

  Total idle = 0;  // In thousandths.
  Total most_on_one = 0;
  bool any_large_enough = false;
  suitable.for_each([&](NodeId id) {
    const Node& node = index.order().node(id);
    any_large_enough |= size.fits_in(node.capacity);
    Total whole = std::max<Total>(trial.free_on(node)[wanted->name], 0);
    if (node.devices->extra_shares.contains(*wanted->name)) {
      const std::vector<int> parts = idle_gpus_of(index.devices(), id);
      whole = std::ranges::count(parts, kWholeGpu);
      idle += std::accumulate(parts.begin(), parts.end(), -whole * kWholeGpu);
    }
    idle += whole * kWholeGpu;
    most_on_one = std::max(most_on_one, whole);
  });
  if (!any_large_enough || most_on_one >= wanted->amount || idle < wanted->amount * kWholeGpu) return "";
  return fmt::format("fragmentation: {} are idle, but no node has more than {} of them free",
                     describe_amount(*wanted->name, saturated(idle / kWholeGpu)), saturated(most_on_one));
}

}  // namespace alicorn::engine
