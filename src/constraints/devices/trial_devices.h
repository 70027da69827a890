#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "constraints/devices/device_room.h"

namespace alicorn::constraints {

struct PodConstraints;

// How a trial's moves change the use of devices, so that two members of a gang never count on the same one. Only
// DeviceRule edits it.
struct TrialDevices {
  // The devices that a shared claim would be given.
  struct SharedChoice {
    std::vector<DeviceUse> uses;
    std::vector<const Device*> devices;
    int pods = 0;
  };
  // What a pod that has arrived would be given.
  struct Arrival {
    std::vector<DeviceUse> uses;
    std::vector<std::string> shared_claims;
  };

  // The pods of a claim that have arrived, less those that have left.
  struct PodChanges {
    int placed = 0;
    int waiting = 0;
  };

  DeviceLoads loads;
  absl::flat_hash_map<std::string, PodChanges> pods_by_claim;
  absl::flat_hash_map<std::string, SharedChoice> shared;
  absl::flat_hash_map<const PodConstraints*, Arrival> arrivals;
  // Pods that have arrived where their devices are still in use. They choose once others leave that node.
  absl::flat_hash_map<NodeId, std::vector<const PodConstraints*>> unserved;
  absl::flat_hash_map<std::pair<NodeId, std::string>, Total> extended;
  std::size_t moves_applied = 0;
};

}  // namespace alicorn::constraints
