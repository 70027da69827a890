#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/resource_map.h"

namespace alicorn {

enum class TaintEffect : std::uint8_t { NoSchedule, NoExecute, PreferNoSchedule };

struct Taint {
  std::string key;
  std::string value;
  TaintEffect effect = TaintEffect::NoSchedule;

  auto operator<=>(const Taint&) const = default;
};

struct NodeSpec {
  std::string name;
  std::string uid;
  StringMap labels;
  std::vector<Taint> taints;       // Those that keep pods off it.
  std::vector<Taint> soft_taints;  // Those with PreferNoSchedule.
  bool cordoned = false;
  ResourceMap capacity;  // status.allocatable; none negative.
  std::vector<std::string> declared_features;
  // Only for people. As in Kubernetes, it is the taints and `capacity` that decide where pods go.
  bool not_ready = false;  // Its condition Ready is False or Unknown.
  ResourceMap unhealthy;   // The extended resources in status.capacity that are not allocatable.

  bool operator==(const NodeSpec&) const = default;
};

}  // namespace alicorn
