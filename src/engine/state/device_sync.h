#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "base/time.h"
#include "constraints/devices/pools.h"
#include "engine/state/claim_users.h"
#include "model/resource_claim.h"

namespace alicorn::engine {

class State;

// Makes the nodes' capacities and the pods' sizes and needs follow the objects of dynamic resource allocation.
class DeviceSync {
 public:
  // How long a preemptor counts on the controller manager to free the devices of pods that have gone.
  static constexpr Duration kPatience = std::chrono::minutes(1);

  explicit DeviceSync(State& state) : state_(state) {}

  // These take effect on nodes and pods at the next run().
  void seen(const DeviceObject& object);
  void gone(Source source, const std::string& key);
  void assume(const std::string& claim, std::shared_ptr<const DeviceAllocation> allocation);
  void node_changed(const Node& node);
  void pod_leaves_node(const Pod& pod);
  // From the pod's spec, its claims and whether it has a node. The pod must not be counted meanwhile.
  void set_size_and_devices(Pod& pod);

  // After a batch of facts, and after each plan.
  void run();
  Instant next_deadline() const { return releases_.empty() ? kNever : releases_.front().first; }
  // The claims that have changed, or whose pods have, since the last call.
  ClaimUsers::Keys take_touched_claims() { return std::exchange(touched_, {}); }

 private:
  void follow_slices_and_classes();
  std::pair<Size, Interned<constraints::DeviceNeeds>> size_and_devices_of(const Pod& pod);
  void refresh(std::vector<Pod*> pods);
  void refresh(Pod& pod);
  void expire_releases();

  State& state_;
  constraints::ChangedNodes changed_nodes_;
  ClaimUsers::Keys touched_;
  std::deque<std::pair<Instant, std::string>> releases_;  // Claims whose pods have gone, with when they are overdue.
  std::uint64_t changes_seen_ = 0;
  bool is_in_use_ = false;  // Until a device object or a pod with claims has come, run() costs nothing.
};

}  // namespace alicorn::engine
