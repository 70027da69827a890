#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/state/state.h"

namespace alicorn::engine {

// The part of the audit that recounts the pods of each claim, the load of each device and the devices of each node.
class DeviceAuditor {
 public:
  explicit DeviceAuditor(State& state) : state_(state) {}

  // For each pod with devices.
  void count(const Pod& pod);
  // `filters` gets the node filters that devices and claims keep.
  void check(std::vector<std::string>& faults, std::set<const void*>& filters);

 private:
  void check_loads(std::vector<std::string>& faults) const;

  State& state_;
  std::map<std::string, int> pods_by_claim_;
  std::set<const void*> filters_;
  std::vector<std::string> faults_;
};

}  // namespace alicorn::engine
