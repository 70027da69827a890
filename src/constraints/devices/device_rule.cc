#include "constraints/devices/device_rule.h"

#include <algorithm>
#include <memory>

#include "constraints/devices/device_faults.h"

namespace alicorn::constraints {
namespace {

template <typename Key, typename Count>
Count count_in(const absl::flat_hash_map<Key, Count>& counts, const Key& key) {
  const auto found = counts.find(key);
  return found == counts.end() ? Count() : found->second;
}

// A claim's devices come free with the last of its pods. A nominee that is taken out of a trial, to ask about its own
// place, still needs them.
bool comes_free(const ResourceClaim* claim, TrialDevices::PodChanges changes, When when) {
  if (claim == nullptr || !claim->is_freed_with_pods()) return false;
  const bool loses_all_pods = claim->pods + changes.placed + std::max(changes.waiting, 0) == 0;
  return loses_all_pods && (claim->pods != 0 || (when == When::Soon && claim->is_releasing()));
}

bool has_requests(const DeviceNeeds& needs) {
  const auto asks = [](const auto& need) { return static_cast<bool>(need.requests); };
  return std::ranges::any_of(needs.claims, asks) || std::ranges::any_of(needs.extended, asks);
}

void add_use(const DevicePick& pick, std::vector<DeviceUse>& uses) {
  if (!pick.request->admin_access) uses.push_back({.device = pick.device->state, .load = pick.load});
}

// The picks for extended resources come after those of the claims, and all go into one claim.
DeviceChoice choice_of(const DevicePicks& picks, const DeviceNeeds& needs, const TrialDevices& trial) {
  DeviceChoice choice;
  const std::size_t claims = needs.claims.size();
  for (std::size_t i = 0; const ClaimNeed& claim : needs.claims) {
    const bool chooses = claim.requests && !trial.shared.contains(claim.key);
    choice.claims.push_back(chooses ? std::make_shared<const DeviceAllocation>(allocation_of(picks, i, i + 1))
                                    : nullptr);
    ++i;
  }
  if (!picks.empty() && picks.back().claim >= claims)
    choice.extended = std::make_shared<const DeviceAllocation>(allocation_of(picks, claims, picks.back().claim + 1));
  return choice;
}

}  // namespace

void DeviceRule::apply(const Move& move) {
  const DeviceNeeds& needs = *move.constraints->devices;
  for (const ClaimNeed& claim : needs.claims) {
    if (!claim.key.empty()) devices_.claims.add_pods(claim.key, move.pods);
  }
  for (const ExtendedNeed& need : needs.extended)
    add_count(extended_, {move.node, need.resource}, Total{move.pods} * need.amount);
}

void DeviceRule::keep_for(const PodConstraints& pod, NodeId node, const Trial& trial) {
  if (!has_requests(*pod.devices) || find_device_fault(*pod.devices, devices_)) return;
  const auto picks = search({.needs = *pod.devices, .node = node, .when = When::Soon, .skips_claims_of_nominees = true},
                            devices_in(trial, When::Soon));
  if (!picks) return;
  std::vector<DeviceUse>& uses = kept_[&pod];
  for (const DevicePick& pick : *picks) add_use(pick, uses);
  devices_.claims.add_load(uses, 1);
}

void DeviceRule::stop_keeping_for(const PodConstraints& pod) {
  if (const auto uses = kept_.extract(&pod)) devices_.claims.add_load(uses.mapped(), -1);
}

NodeCheck DeviceRule::prepare(const Candidate& pod, const Trial& trial) const {
  return [this, &needs = *pod.constraints.devices, &trial, when = pod.when,
          spent = std::uint64_t{0}](NodeId node) mutable -> std::optional<Reason> {
    const auto picks = search({.needs = needs, .node = node, .when = when, .spent = &spent}, devices_in(trial, when));
    return picks ? std::nullopt : std::optional(picks.error());
  };
}

std::optional<DeviceChoice> DeviceRule::choose(const DeviceNeeds& needs, NodeId node, const Trial& trial, When when,
                                               const Accepts& accepts) const {
  const TrialDevices& supposed = devices_in(trial, when);
  Search wanted{.needs = needs, .node = node, .when = when};
  if (accepts) wanted.accepts = [&](const DevicePicks& picks) { return accepts(choice_of(picks, needs, supposed)); };
  const auto picks = search(wanted, supposed);
  return picks ? std::optional(choice_of(*picks, needs, supposed)) : std::nullopt;
}

std::optional<DevicePicks> DeviceRule::picks_on(const DeviceNeeds& needs, NodeId node, const Trial& trial,
                                                When when) const {
  auto picks = search({.needs = needs, .node = node, .when = when}, devices_in(trial, when));
  return picks ? std::optional(*std::move(picks)) : std::nullopt;
}

std::uint64_t DeviceRule::take_work() const {
  constexpr std::uint64_t kStepsInVisit = 4;
  steps_ += devices_.selectors.take_steps();
  return (steps_ - std::exchange(steps_reported_, steps_)) / kStepsInVisit;
}

std::expected<DevicePicks, Reason> DeviceRule::search(const Search& search, const TrialDevices& trial) const {
  absl::InlinedVector<Requests, 2> claims;
  DeviceRoom room(trial.loads, search.when);
  for (const ClaimNeed& claim : search.needs.claims) {
    if (const std::optional<Reason> reason = refusal_of_claim(claim, search.node, trial))
      return std::unexpected(*reason);
    const ResourceClaim* record = claim.key.empty() ? nullptr : devices_.claims.find(claim.key);
    if (comes_free(record, count_in(trial.pods_by_claim, claim.key), search.when)) room.keep(record->uses);
    const bool has_nominee = search.skips_claims_of_nominees && record != nullptr && record->pods != 0;
    const bool is_served = trial.shared.contains(claim.key) || has_nominee;
    claims.push_back(is_served ? Requests() : claim.requests);
  }
  for (const ExtendedNeed& need : search.needs.extended) {
    auto requests = requests_for(need, search.node, trial);
    if (!requests) return std::unexpected(requests.error());
    claims.push_back(*std::move(requests));
  }
  Allocator allocator(devices_.classes, devices_.pools.of(search.node), std::move(room));
  const bool has_spent_all = search.spent != nullptr && *search.spent >= kMostStepsInAll;
  auto picks = allocator.run(claims, has_spent_all ? kFewSteps : kMostSteps, search.accepts);
  steps_ += allocator.steps();
  if (search.spent != nullptr && allocator.steps_of_search() > kFewSteps) *search.spent += allocator.steps_of_search();
  const auto is_extended = [&](const DevicePick& pick) { return pick.claim >= search.needs.claims.size(); };
  if (picks && std::cmp_greater(std::ranges::count_if(*picks, is_extended), kMostDevicesInClaim))
    return std::unexpected(Reason::NoDevices);
  return picks;
}

std::optional<Reason> DeviceRule::refusal_of_claim(const ClaimNeed& claim, NodeId node,
                                                   const TrialDevices& trial) const {
  if (claim.key.empty()) return std::nullopt;
  if (claim.nodes && !filters_.evaluate(claim.nodes).matching.contains(node)) return Reason::DevicesElsewhere;
  if (const auto shared = trial.shared.find(claim.key); shared != trial.shared.end()) {
    const auto is_in_reach = [&](const Device* device) { return devices_.pools.reaches(*device, node); };
    if (!std::ranges::all_of(shared->second.devices, is_in_reach)) return Reason::DevicesElsewhere;
  }
  const ResourceClaim* record = devices_.claims.find(claim.key);
  const auto [placed, waiting] = count_in(trial.pods_by_claim, claim.key);
  const int pods = (record != nullptr ? record->pods : 0) + placed + waiting;
  return refuse_if(std::cmp_greater_equal(pods, kMostConsumersOfClaim), Reason::ClaimHasMostConsumers);
}

// Null if the node serves the resource itself. Its devices are counted under the same name, but its kubelet would not
// give them for a plain request.
std::expected<Requests, Reason> DeviceRule::requests_for(const ExtendedNeed& need, NodeId node,
                                                         const TrialDevices& trial) const {
  const NodeSpec* spec = filters_.spec_of(node);
  const Amount* allocatable = spec != nullptr ? find_value(spec->capacity, need.resource) : nullptr;
  if (allocatable == nullptr || *allocatable == 0) {
    if (!need.requests) return std::unexpected(Reason::ResourceNeedsClaim);
    return need.requests;
  }
  const std::pair key(node, need.resource);
  if (count_in(extended_, key) + count_in(trial.extended, key) + need.amount <= *allocatable) return Requests();
  const bool has_devices_too = devices_.classes.has_devices_of(need.resource, devices_.pools.of(node));
  return std::unexpected(has_devices_too ? Reason::ResourceNeedsClaim : Reason::NoDevices);
}

// The pods choose in the order of their arrival, as they will when they are placed.
const TrialDevices& DeviceRule::devices_in(const Trial& trial, When when) const {
  TrialDevices& supposed = trial.devices();
  for (; supposed.moves_applied < trial.moves().size(); ++supposed.moves_applied) {
    const Move& move = trial.moves()[supposed.moves_applied];
    if (move.constraints->devices) suppose(move, when, supposed);
  }
  return supposed;
}

void DeviceRule::suppose(const Move& move, When when, TrialDevices& trial) const {
  const PodConstraints& pod = *move.constraints;
  if (move.pods > 0 && has_requests(*pod.devices) && !serve(pod, move.node, when, trial))
    trial.unserved[move.node].push_back(&pod);
  for (const ClaimNeed& claim : pod.devices->claims) {
    if (!claim.key.empty()) suppose_pods(claim.key, move, when, trial);
  }
  for (const ExtendedNeed& need : pod.devices->extended)
    trial.extended[{move.node, need.resource}] += Total{move.pods} * need.amount;
  if (move.pods > 0) return;

  withdraw(pod, move.node, trial);
  if (const auto waiting = trial.unserved.find(move.node); waiting != trial.unserved.end())
    std::erase_if(waiting->second, [&](const PodConstraints* other) { return serve(*other, move.node, when, trial); });
}

void DeviceRule::suppose_pods(const std::string& key, const Move& move, When when, TrialDevices& trial) const {
  TrialDevices::PodChanges& changes = trial.pods_by_claim[key];
  const ResourceClaim* claim = devices_.claims.find(key);
  const bool was_free = comes_free(claim, changes, when);
  (move.is_placed ? changes.placed : changes.waiting) += move.pods;
  if (comes_free(claim, changes, when) != was_free) trial.loads.add(claim->uses, was_free ? 1 : -1);
}

bool DeviceRule::serve(const PodConstraints& pod, NodeId node, When when, TrialDevices& trial) const {
  const DeviceNeeds& needs = *pod.devices;
  if (find_device_fault(needs, devices_)) return false;
  const auto picks = search({.needs = needs, .node = node, .when = when}, trial);
  if (!picks) return false;
  TrialDevices::Arrival& arrival = trial.arrivals[&pod];
  for (const DevicePick& pick : *picks) {
    if (!pick.request->admin_access) trial.loads.add(pick.device->state.attached(), pick.load, 1);
    if (pick.claim >= needs.claims.size() || needs.claims[pick.claim].key.empty()) {
      add_use(pick, arrival.uses);
      continue;
    }
    TrialDevices::SharedChoice& shared = trial.shared[needs.claims[pick.claim].key];
    add_use(pick, shared.uses);
    shared.devices.push_back(pick.device);
  }
  for (const ClaimNeed& claim : needs.claims) {
    if (claim.key.empty() || !claim.requests) continue;
    ++trial.shared[claim.key].pods;
    arrival.shared_claims.push_back(claim.key);
  }
  return true;
}

// A pod that has not arrived in the trial may be a nominee, for which devices are kept.
void DeviceRule::withdraw(const PodConstraints& pod, NodeId node, TrialDevices& trial) const {
  if (const auto arrival = trial.arrivals.extract(&pod)) {
    trial.loads.add(arrival.mapped().uses, -1);
    for (const std::string& key : arrival.mapped().shared_claims) {
      if (--trial.shared.at(key).pods == 0) trial.loads.add(trial.shared.extract(key).mapped().uses, -1);
    }
    return;
  }
  const auto waiting = trial.unserved.find(node);
  if (waiting != trial.unserved.end() && std::erase(waiting->second, &pod) != 0) return;
  if (const auto kept = kept_.find(&pod); kept != kept_.end()) trial.loads.add(kept->second, -1);
}

}  // namespace alicorn::constraints
