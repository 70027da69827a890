#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/indexed_set.h"
#include "base/resources.h"
#include "base/shared_text.h"
#include "constraints/devices/device_classes.h"
#include "constraints/node_set.h"
#include "engine/state/pod.h"
#include "model/node.h"

namespace alicorn::engine {

using constraints::NodeId;

// What one hold, or one nomination of another scheduler, keeps on a node.
struct HoldOnNode {
  Nomination* nomination = nullptr;
  Resources size;
  std::uint32_t pods = 0;
  std::uint32_t pods_needing_whole_node = 0;
};

// The record lasts while the node is in the cluster or any pod names it. So pods that are seen before their node, or
// that outlive it, are charged to it whenever it appears.
struct Node {
  std::string name;
  SharedText shared_name = name;
  std::shared_ptr<const NodeSpec> spec;  // Null while the node is not in the cluster.
  NodeId id{};
  std::uint32_t last_list = 0;
  std::uint32_t best_effort_pods = 0;  // Those of ours that ask for neither CPU nor memory.
  IndexedSet<Pod, &Pod::place_on_node> pods;
  std::vector<HoldOnNode> holds;  // The nominees that are not imminent, summed by their nomination.
  Resources free;                 // capacity - allocated - occupied - nominated, which may be negative.
  Resources leaving;              // The part of allocated and occupied that will soon be free.
  Resources capacity;             // What it lists as allocatable, and all of `devices`.
  Shared<constraints::DeviceCounts> devices;
  absl::InlinedVector<ResourceName, 1> gpu_resources;  // Those of its capacity.
  Resources allocated;                                 // The sum of our pods.
  Resources occupied;                                  // The sum of foreign pods.
  Resources nominated;     // The sum of the nominees that take room. Holds are not among them.
  Resources never_ending;  // The part that no amount of waiting will free.
  std::vector<Pod*> nominees;

  // Several resources may count the same GPUs, so the largest amount stands for all.
  Total gpus_in(const Resources& amounts) const {
    Total gpus = 0;
    for (const ResourceName& resource : gpu_resources) gpus = std::max(gpus, amounts[resource]);
    return gpus;
  }
  // Whether a pod of that size would take of devices that are shared or partitioned.
  bool shares_devices_with(const Resources& size) const {
    return devices->are_partial &&
           std::ranges::any_of(size, [&](const auto& e) { return devices->devices.contains(*e.name); });
  }
  bool has_devices() const { return !devices->devices.empty(); }
  bool known() const { return spec != nullptr; }
};

}  // namespace alicorn::engine
