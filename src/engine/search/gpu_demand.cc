#include "engine/search/gpu_demand.h"

#include <algorithm>

#include "base/gpu_resources.h"

namespace alicorn::engine {
namespace {

// Keeps the sums of the packing far from overflow.
constexpr Total kMostGpusOfPod = 1024;

}  // namespace

int gpus_in(const Resources& size) {
  Total gpus = 0;
  for (const auto& [resource, amount] : size) {
    if (is_gpu_resource(*resource)) gpus = std::max(gpus, amount);
  }
  return static_cast<int>(std::min(gpus, kMostGpusOfPod));
}

void GpuDemand::add(const Pod& pod) {
  constraints::GpuNeed need{.gpus = gpus_in(*pod.size)};
  if (need.gpus == 0) return;
  if (pod.constraints.devices) {
    const constraints::GpuNeed of_claims = gpu_need_of(rules_.devices(), *pod.constraints.devices);
    if (of_claims.gpus != 0) need = of_claims;
  }
  const NodeFilterSpec& filter = pod.spec->node_filter;
  const Kind kind{.size = pod.size,
                  .nodes = rules_.filters().intern({.selector = filter.selector, .affinity = filter.affinity}),
                  .need = need};
  const auto [entry, is_new] = kinds_.try_emplace(kind);
  if (is_new) entry->second.serial = ++kinds_made_;
  change(*(by_pod_[&pod] = &*entry), 1);
}

void GpuDemand::remove(const Pod& pod) {
  if (by_pod_.empty()) return;
  if (const auto entry = by_pod_.extract(&pod)) change(*entry.mapped(), -1);
}

void GpuDemand::change(Entry& entry, int pods) {
  auto& [kind, count] = entry;
  by_count_.erase({-count.pods, count.serial, &kind});
  count.pods += pods;
  count.pods != 0 ? void(by_count_.emplace(-count.pods, count.serial, &kind)) : kinds_.erase(kinds_.find(kind));
}

std::vector<std::pair<const GpuDemand::Kind*, std::int64_t>> GpuDemand::commonest(std::size_t most) const {
  std::vector<std::pair<const Kind*, std::int64_t>> kinds;
  for (const auto& [minus_pods, serial, kind] : by_count_) {
    if (kinds.size() == most) break;
    kinds.emplace_back(kind, -minus_pods);
  }
  return kinds;
}

}  // namespace alicorn::engine
