#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "constraints/rules.h"
#include "engine/state/claim_users.h"

namespace alicorn::engine {

using ClaimsPaid = absl::flat_hash_set<std::string>;

// Works out from a pod's ResourceClaims what it needs of a node, and what it is charged. Devices count in its size
// under their classes' resource names, so quotas, holds and preemption see them as they see any other resource. A
// waiting pod counts for the fewest devices that could serve it, and a placed one for those that it has.
class PodClaims {
 public:
  explicit PodClaims(constraints::Rules& rules) : rules_(rules), devices_(rules.devices()) {}

  ClaimUsers& users() { return users_; }
  const ClaimUsers& users() const { return users_; }
  // While a claim is rolled back, no pod is placed with it.
  void set_rolling_back(const std::string& claim, bool is_rolling_back);

  bool involves_devices(const PodSpec& pod) const;
  // These three are for a pod that involves devices.
  constraints::DeviceNeeds needs_of(const Pod& pod) const;
  ResourceMap size_of(const Pod& pod) const;
  // Once it is placed. `paid` has the claims that others in its unit are charged for, and `own` gets the pod's.
  ResourceMap size_with(const Pod& pod, const constraints::DeviceChoice& choice, const ClaimsPaid& paid,
                        ClaimsPaid& own) const;

 private:
  std::optional<constraints::ClaimFault> fault_of(const PodSpec& pod, const PodClaim& entry) const;
  std::size_t count_selectors(const std::vector<std::string>& claims) const;
  constraints::ClaimNeed need_of(const Pod& pod, const std::string& claim, std::size_t selectors) const;
  ResourceMap requests_of(const PodSpec& pod, const DeviceAllocation* extended) const;
  const DeviceAllocation* allocation_of(const std::string& claim) const;

  constraints::Rules& rules_;
  constraints::Devices& devices_;
  ClaimUsers users_;
  absl::flat_hash_set<std::string> rolling_back_;
};

}  // namespace alicorn::engine
