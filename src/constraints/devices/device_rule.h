#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "constraints/devices/allocator.h"
#include "constraints/devices/devices.h"
#include "constraints/rule.h"
#include "constraints/trial.h"

namespace alicorn::constraints {

// Whether a node can reach the devices that a pod's claims have, and can serve the claims that have none.
class DeviceRule {
 public:
  // The steps of one search for devices. Once a pod's searches of more than kFewSteps have taken
  // kMostStepsInAll, each further node gets only kFewSteps.
  static constexpr std::uint64_t kMostSteps = 100'000;
  static constexpr std::uint64_t kMostStepsInAll = 400'000;
  static constexpr std::uint64_t kFewSteps = 2'000;

  using Accepts = std::function<bool(const DeviceChoice&)>;

  DeviceRule(Devices& devices, const NodeFilters& filters) : devices_(devices), filters_(filters) {}

  void apply(const Move& move);
  // Keeps devices on the node for a pod that waits for the others in the trial to leave. Call it before the pod's move.
  void keep_for(const PodConstraints& pod, NodeId node, const Trial& trial);
  void stop_keeping_for(const PodConstraints& pod);
  const auto& kept() const { return kept_; }

  // These three are for a pod whose claims have no fault.
  NodeCheck prepare(const Candidate& pod, const Trial& trial) const;
  std::optional<DeviceChoice> choose(const DeviceNeeds& needs, NodeId node, const Trial& trial, When when,
                                     const Accepts& accepts = {}) const;
  // Unset if the node cannot serve the pod.
  std::optional<DevicePicks> picks_on(const DeviceNeeds& needs, NodeId node, const Trial& trial, When when) const;

  // The work since the last call, in visits to nodes.
  std::uint64_t take_work() const;

 private:
  struct Search {
    const DeviceNeeds& needs;
    NodeId node;
    When when;
    std::uint64_t* spent = nullptr;  // Towards kMostStepsInAll, if the search is one of a look at many nodes.
    bool skips_claims_of_nominees = false;
    Allocator::Accepts accepts;
  };

  std::expected<DevicePicks, Reason> search(const Search& search, const TrialDevices& trial) const;
  std::optional<Reason> refusal_of_claim(const ClaimNeed& claim, NodeId node, const TrialDevices& trial) const;
  std::expected<Requests, Reason> requests_for(const ExtendedNeed& need, NodeId node, const TrialDevices& trial) const;

  const TrialDevices& devices_in(const Trial& trial, When when) const;
  void suppose(const Move& move, When when, TrialDevices& trial) const;
  void suppose_pods(const std::string& key, const Move& move, When when, TrialDevices& trial) const;
  bool serve(const PodConstraints& pod, NodeId node, When when, TrialDevices& trial) const;
  void withdraw(const PodConstraints& pod, NodeId node, TrialDevices& trial) const;

  Devices& devices_;
  const NodeFilters& filters_;
  absl::flat_hash_map<const PodConstraints*, std::vector<DeviceUse>> kept_;
  absl::flat_hash_map<std::pair<NodeId, std::string>, Total> extended_;  // What pods ask of nodes without a claim.
  mutable std::uint64_t steps_ = 0;
  mutable std::uint64_t steps_reported_ = 0;
};

}  // namespace alicorn::constraints
