#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/resource_map.h"

namespace alicorn {

// PreferNoSchedule never keeps a pod off a node, so the model leaves such taints and tolerations out.
enum class TaintEffect : std::uint8_t { NoSchedule, NoExecute };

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
  std::vector<Taint> taints;
  bool cordoned = false;
  ResourceMap capacity;  // status.allocatable; none negative.
  std::vector<std::string> declared_features;

  bool operator==(const NodeSpec&) const = default;
};

}  // namespace alicorn
