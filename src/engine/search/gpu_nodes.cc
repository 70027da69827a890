#include "engine/search/gpu_nodes.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace alicorn::engine {
namespace {

// Nodes of one size may still differ in the pods that select them.
std::string model_of(const NodeSpec& node) {
  std::string model;
  for (const char* key : {"nvidia.com/gpu.product", "node.kubernetes.io/instance-type"}) {
    if (const std::string* value = find_value(node.labels, key)) model += *value + "/";
  }
  return model;
}

// Where labels are missing, only the devices show that a pod takes more of one node's GPU than of another's.
std::string size_of_gpus(const constraints::Devices& devices, NodeId node) {
  const auto& all = devices.pools.of(node).devices;
  const auto gpu = std::ranges::find_if(all, [&](const auto* device) { return devices.classes.is_gpu(*device); });
  if (gpu == all.end()) return "";
  std::string size;
  for (const auto& [name, capacity] : (*gpu)->spec->capacity) size += std::to_string(capacity.value) + "/";
  return size;
}

}  // namespace

const GpuNodes::Groups& GpuNodes::groups(const NodeLog& changes) {
  for (Node* node : changes.since(std::exchange(changes_seen_, changes.count()))) {
    remove(*node);
    if (node->gpus_in(node->free) == 0) continue;
    const auto group = groups_.try_emplace(room_of(*node)).first;
    group->second.emplace(node->name, node);
    by_node_[node->id] = group;
  }
  return groups_;
}

void GpuNodes::remove(const Node& node) {
  const auto entry = by_node_.extract(node.id);
  if (!entry) return;
  entry.mapped()->second.erase(node.name);
  if (entry.mapped()->second.empty()) groups_.erase(entry.mapped());
}

GpuRoom GpuNodes::room_of(const Node& node) const {
  using constraints::kWholeGpu;
  constexpr Total kMostGpus = 1'000'000;
  GpuRoom room{.free = node.free, .capacity = node.capacity, .model = model_of(*node.spec)};
  if (devices_.pools.of(node.id).has_partial_devices) {
    room.parts = idle_gpus_of(devices_, node.id);
    room.model += size_of_gpus(devices_, node.id);
  }
  if (room.parts.empty()) {
    room.whole = static_cast<std::int64_t>(std::min(node.gpus_in(node.free), kMostGpus));
    room.is_unused =
        std::ranges::all_of(node.gpu_resources, [&](const auto& r) { return node.free[r] == node.capacity[r]; });
  } else {
    room.whole = static_cast<std::int64_t>(std::erase(room.parts, kWholeGpu));
    room.is_unused = room.parts.empty();
    std::erase(room.parts, 0);
    std::ranges::sort(room.parts);
  }
  room.idle = std::accumulate(room.parts.begin(), room.parts.end(), room.whole * kWholeGpu);
  return room;
}

}  // namespace alicorn::engine
