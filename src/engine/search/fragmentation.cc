#include "engine/search/fragmentation.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace alicorn::engine {
namespace {

using constraints::kWholeGpu;

// A pod that takes a node's GPUs wants most of its CPU and memory too.
std::int64_t usable_as_whole_node(const GpuRoom& room) {
  if (!room.is_unused) return 0;
  double share = 1;
  for (const auto& [resource, amount] : room.capacity) {
    if (amount > 0 && (*resource == kVcore || *resource == kMemory))
      share = std::min(share, static_cast<double>(room.free[resource]) / static_cast<double>(amount));
  }
  return static_cast<std::int64_t>(std::max(share, 0.0) * static_cast<double>(room.idle));
}

}  // namespace

void GpuRoom::take(const Resources& size, constraints::GpuNeed need) {
  free -= size;
  is_unused &= need.gpus == 0;
  auto part = std::ranges::lower_bound(parts, need.part);
  int left = need.gpus;
  for (; left > 0 && part != parts.end(); --left, ++part) *part -= need.part;
  for (; left > 0 && whole > 0; --left, --whole) parts.push_back(kWholeGpu - need.part);
  std::erase(parts, 0);
  std::ranges::sort(parts);
  idle = std::accumulate(parts.begin(), parts.end(), whole * kWholeGpu);
}

std::strong_ordering GpuRoom::operator<=>(const GpuRoom& other) const {
  if (idle != other.idle) return idle <=> other.idle;
  // Of nodes with as much idle, the one with more of the rest comes first.
  return std::tie(other.free, parts, is_unused, capacity, model) <=>
         std::tie(free, other.parts, other.is_unused, other.capacity, other.model);
}

Fragmentation::Fragmentation(const GpuDemand& demand, const constraints::NodeFilters& filters) {
  for (const auto& [kind, pods] : demand.commonest(kMostKinds)) {
    Kind& flat =
        kinds_.emplace_back(Kind{.pods = pods, .need = kind->need, .nodes = &filters.evaluate(kind->nodes).matching});
    flat.size.reserve(kind->size->end() - kind->size->begin());
    for (const auto& [resource, amount] : *kind->size) {
      const std::size_t index = std::ranges::find(resources_, resource) - resources_.begin();
      if (index == resources_.size()) resources_.push_back(resource);
      flat.size.emplace_back(index, static_cast<double>(amount));
    }
  }
}

std::int64_t Fragmentation::of(const GpuRoom& room, NodeId node) const {
  absl::InlinedVector<double, 8> free;
  for (const ResourceName& resource : resources_) free.push_back(static_cast<double>(saturated(room.free[resource])));
  std::int64_t unusable = kWholeNodePods * (room.idle - usable_as_whole_node(room));
  for (const Kind& kind : kinds_)
    unusable += kind.pods * (room.idle - (kind.nodes->contains(node) ? usable_by(kind, room, free) : 0));
  return unusable;
}

std::int64_t Fragmentation::usable_by(const Kind& kind, const GpuRoom& room, std::span<const double> free) {
  const auto first = std::ranges::lower_bound(room.parts, kind.need.part);
  if (room.whole + (room.parts.end() - first) < kind.need.gpus) return 0;
  const std::int64_t large_enough = std::accumulate(first, room.parts.end(), room.whole * kWholeGpu);
  auto supplied = static_cast<double>(large_enough);
  for (const auto& [resource, amount] : kind.size) {
    if (free[resource] < amount) return 0;
    supplied = std::min(supplied, free[resource] * kind.need.gpus * kind.need.part / amount);
  }
  return (large_enough + static_cast<std::int64_t>(supplied)) / 2;
}

}  // namespace alicorn::engine
