#include "constraints/rules.h"

#include <algorithm>
#include <utility>

#include "constraints/devices/device_faults.h"
#include "constraints/peers/pod_affinity.h"
#include "constraints/peers/topology_spread.h"
#include "constraints/preferences/node_preferences.h"
#include "constraints/preferences/peer_preferences.h"
#include "constraints/volumes/volume_binding.h"
#include "constraints/volumes/volume_zone.h"

namespace alicorn::constraints {

bool PodChecks::add(NodeCheck rule) {
  if (!rule) return false;
  checks_.push_back(std::move(rule));
  return true;
}

void Rules::node_changed(NodeId node, const NodeSpec* before, const NodeSpec* after) {
  filters_.node_changed(node, before, after);
  devices_.pools.node_changed(node);
}

PodConstraints Rules::constraints_of(const PodSpec& pod) {
  // These two come first, since they may add to the labels that a profile has.
  PeerRules rules = pod_labels_.rules_of(pod);
  Preferences preferences = placed_terms_.preferences_of(pod);
  return {.profile = pod_labels_.profile_of(pod),
          .rules = std::move(rules),
          .volumes = pod.volumes == VolumeNeeds() ? Interned<VolumeNeeds>() : volumes_.intern(*pod.volumes),
          .preferences = std::move(preferences)};
}

void Rules::apply(const Move& move) {
  pod_labels_.apply(move);
  host_ports_.apply(move);
  if (move.constraints->preferences) placed_terms_.apply(move);
  if (move.constraints->devices) device_rule_.apply(move);
  if (!move.constraints->volumes) return;
  restrictions_.apply(move);
  attach_limits_.apply(move);
}

// In kube-scheduler's order, so that a node is counted under the same reason.
std::expected<PodChecks, ClaimFault> Rules::prepare(const Candidate& pod, const Trial& trial) {
  PodChecks checks;
  checks.has_host_ports_ = checks.add(host_ports_.prepare(pod, trial));
  if (pod.constraints.volumes) {
    const VolumeNeeds& needs = *pod.constraints.volumes;
    if (std::optional<ClaimFault> fault = find_claim_fault(needs, storage_)) return std::unexpected(std::move(*fault));
    checks.context_.storage = storage_changes_.watch(pod);
    checks.context_.is_claim_in_use = restrictions_.is_any_in_use(needs, storage_, trial);
    checks.add(restrictions_.prepare(needs, checks.context_.is_claim_in_use, trial));
    checks.add(attach_limits_.prepare(pod, trial));
    // Matching reads every node for a bound volume, so it waits for the first node that passes all else so far.
    checks.add([this, &needs, &trial, binding = std::optional<VolumeBinding>()](NodeId node) mutable {
      if (!binding) binding.emplace(needs, storage_, volumes_promised_in(trial), filters_);
      const auto choices = binding->choose(node);
      return choices ? std::nullopt : std::optional(choices.error());
    });
    checks.add(prepare_volume_zone(needs, storage_, filters_));
  }
  const bool spreads = checks.add(prepare_topology_spread(pod, pod_labels_, trial));
  const bool has_affinity = checks.add(prepare_pod_affinity(pod, pod_labels_, trial));
  if (spreads || has_affinity) checks.context_.peers = pod_labels_.epoch();
  checks.context_.repelling = PodLabelIndex::repelling_version(pod.constraints.profile);
  if (pod.constraints.devices) {
    if (auto fault = find_device_fault(*pod.constraints.devices, devices_)) return std::unexpected(std::move(*fault));
    checks.add(device_rule_.prepare(pod, trial));
    checks.context_.devices = devices_.changes();
  }
  checks.context_.counters = pod.counters.changes();
  checks.filter_ = &filters_.evaluate(pod.filter);
  return checks;
}

bool Rules::close_no_node(const Candidate& pod) {
  const PodConstraints& own = pod.constraints;
  if (own.volumes || own.devices || (own.rules && (!own.rules->host_ports.empty() || !own.rules->affinity.empty())))
    return false;
  const Trial none;
  if (!own.rules) return pod_labels_.repelling(own.profile, none).empty();
  const NodeSet& admitted = prepare(pod, none)->filter().admitted;
  const auto counts_nobody = [&](const DomainCounter& counter) {
    return pod_labels_.counts(counter, none)->all_zero();
  };
  const auto takes_any_node = [&](const DomainCounter& counter) {
    return counts_nobody(counter) && admitted.is_within(pod_labels_.counts(counter, none)->topology().nodes());
  };
  return PodLabelIndex::repelling_version(own.profile).terms == 0 &&
         std::ranges::all_of(pod.counters.anti_affinity, counts_nobody) &&
         std::ranges::all_of(pod.counters.spread, takes_any_node);
}

PodScores Rules::scores(const Candidate& pod, const Trial& trial) {
  PodScores scores;
  scores.add(score_soft_taints(pod, filters_));
  scores.add(score_node_affinity(pod, filters_));
  scores.add(score_pod_affinity(pod, pod_labels_, placed_terms_, trial));
  scores.add(score_topology_spread(pod, pod_labels_, trial));
  scores.add(score_device_alternatives(pod, device_rule_, trial));
  return scores;
}

bool Rules::has_unbound_claims(const VolumeNeeds& needs) const {
  return std::ranges::any_of(needs.claims, [&](const ClaimUse& use) {
    const ClaimSpec* claim = storage_.claims().find(use.key);
    return claim != nullptr && !claim->bound;
  });
}

// The pods choose in the order of their arrival, as they will when they are placed.
const TrialVolumes& Rules::volumes_promised_in(const Trial& trial) const {
  TrialVolumes& promised = trial.volumes();
  for (; promised.moves_applied < trial.moves().size(); ++promised.moves_applied) {
    const auto& [pod, node, pods, is_placed] = trial.moves()[promised.moves_applied];
    if (is_placed || !pod->volumes || !has_unbound_claims(*pod->volumes)) continue;
    promised.withdraw(*pod);
    if (pods < 0 || find_claim_fault(*pod->volumes, storage_)) continue;
    auto choices = VolumeBinding(*pod->volumes, storage_, promised, filters_).choose(node);
    if (choices) promised.promise(*pod, node, *std::move(choices));
  }
  return promised;
}

std::vector<VolumeChoice> Rules::choose_volumes(const PodConstraints& pod, NodeId node, const Trial& trial) const {
  if (!pod.volumes) return {};
  return VolumeBinding(*pod.volumes, storage_, volumes_promised_in(trial), filters_).choose(node).value();
}

}  // namespace alicorn::constraints
