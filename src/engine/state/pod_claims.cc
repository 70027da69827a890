#include "engine/state/pod_claims.h"

#include <algorithm>
#include <ranges>
#include <string_view>
#include <utility>

#include "engine/state/extended_claim.h"

namespace alicorn::engine {
namespace {

bool asks_for_too_many(const DeviceRequests& claim) {
  const auto least = [](const DeviceAlternative& request) { return request.takes_all ? 1 : request.count; };
  Total devices = 0;
  for (const std::vector<DeviceAlternative>& alternatives : claim.requests)
    devices += std::ranges::min(alternatives | std::views::transform(least));
  return devices > Total{kMostDevicesInClaim};
}

}  // namespace

void PodClaims::set_rolling_back(const std::string& claim, bool is_rolling_back) {
  const bool has_changed = is_rolling_back ? rolling_back_.insert(claim).second : rolling_back_.erase(claim) != 0;
  if (has_changed) users_.claim_changed(claim);
}

bool PodClaims::involves_devices(const PodSpec& pod) const {
  if (!pod.devices->claims.empty() || !pod.devices->extended_claim.empty()) return true;
  const auto is_for_devices = [&](const auto& request) { return devices_.classes.counts_devices_as(request.first); };
  return !devices_.classes.empty() && std::ranges::any_of(*pod.requests, is_for_devices);
}

constraints::DeviceNeeds PodClaims::needs_of(const Pod& pod) const {
  const PodSpec& spec = *pod.spec;
  constraints::DeviceNeeds needs;
  for (const PodClaim& entry : spec.devices->claims) {
    if (pod.node == nullptr) needs.fault = fault_of(spec, entry);
    if (needs.fault) return needs;
  }
  const std::vector<std::string> claims = ClaimUsers::named_by(spec);
  const std::size_t selectors = pod.node == nullptr ? count_selectors(claims) : 0;
  if (selectors > constraints::Selectors::kMostForPod)
    return {.fault = constraints::ClaimFault{.kind = constraints::ClaimFault::Kind::TooManySelectors}};
  for (const std::string& claim : claims) needs.claims.push_back(need_of(pod, claim, selectors));
  if (std::string claim = users_.extended_claim_of(pod); !claim.empty())
    needs.claims.push_back({.key = std::move(claim)});
  for (const auto& [resource, amount] : *spec.requests) {
    if (!devices_.classes.counts_devices_as(resource)) continue;
    constraints::ExtendedNeed& need = needs.extended.emplace_back(resource, amount);
    const ExtendedClaim claim =
        pod.node == nullptr ? extended_claim_for(spec.devices, resource, devices_.classes) : ExtendedClaim();
    if (!claim.mappings.empty()) need.requests = devices_.selectors.intern(claim.requests);
  }
  return needs;
}

std::optional<constraints::ClaimFault> PodClaims::fault_of(const PodSpec& pod, const PodClaim& entry) const {
  using enum constraints::ClaimFault::Kind;
  const std::string key = pod.namespace_name + "/" + (entry.name.empty() ? entry.entry : entry.name);
  const auto fault = [&](auto kind, const std::string& detail = "") {
    return constraints::ClaimFault{.kind = kind, .claim = key, .detail = detail};
  };
  // The pods of a job that wait for the controller stay in one class, since the entry's name is the same in all.
  if (entry.name.empty()) return fault(DeviceClaimNotMade);
  const constraints::ResourceClaim* claim = devices_.claims.find(key);
  if (claim == nullptr || !claim->spec) return fault(DeviceClaimMissing);
  if (claim->spec->deleting) return fault(DeviceClaimDeleting);
  if (entry.from_template && claim->spec->owner_uid != pod.uid) return fault(DeviceClaimNotOwned);
  if (rolling_back_.contains(key)) return fault(DeviceClaimRollingBack);
  if (claim->allocation())
    return claim->allocation()->has_unmet_conditions ? std::optional(fault(DeviceClaimNotReady)) : std::nullopt;
  const std::string& feature = claim->spec->requests->unsupported;
  if (!feature.empty()) return fault(DeviceClaimUnsupported, feature);
  return asks_for_too_many(*claim->spec->requests) ? std::optional(fault(DeviceClaimTooLarge)) : std::nullopt;
}

// The distinct ones, in the claims that have no devices yet.
std::size_t PodClaims::count_selectors(const std::vector<std::string>& claims) const {
  absl::flat_hash_set<std::string_view> expressions;
  for (const std::string& key : claims) {
    const constraints::ResourceClaim& claim = *devices_.claims.find(key);
    if (claim.allocation()) continue;
    for (const DeviceAlternative& request : std::views::join(claim.spec->requests->requests))
      expressions.insert(request.selectors.begin(), request.selectors.end());
  }
  return expressions.size();
}

constraints::ClaimNeed PodClaims::need_of(const Pod& pod, const std::string& claim, std::size_t selectors) const {
  if (pod.node != nullptr) return {.key = claim};
  if (const DeviceAllocation* allocation = allocation_of(claim)) {
    return {.key = claim,
            .nodes = allocation->nodes ? rules_.filters().intern({.affinity = allocation->nodes})
                                       : constraints::NodeFilter()};
  }
  const std::uint64_t steps = constraints::Selectors::kStepsForPod / std::max<std::size_t>(selectors, 1);
  return {.key = users_.is_shared_with_others(pod, claim) ? claim : "",
          .requests = devices_.claims.requests_of(*devices_.claims.find(claim), steps)};
}

ResourceMap PodClaims::size_of(const Pod& pod) const {
  ResourceMap size = requests_of(*pod.spec, allocation_of(users_.extended_claim_of(pod)));
  for (const std::string& key : ClaimUsers::named_by(*pod.spec)) {
    const constraints::ResourceClaim* claim = devices_.claims.find(key);
    if (claim == nullptr || !users_.is_charged_for(pod, key)) continue;
    if (claim->allocation()) {
      add_to(size, devices_.charge_of(*claim->allocation()));
    } else if (claim->spec && pod.node == nullptr) {
      add_to(size, devices_.classes.least_charge_of(claim->spec->requests));
    }
  }
  return size;
}

ResourceMap PodClaims::size_with(const Pod& pod, const constraints::DeviceChoice& choice, const ClaimsPaid& paid,
                                 ClaimsPaid& own) const {
  ResourceMap size = requests_of(*pod.spec, choice.extended.get());
  for (std::size_t i = 0; const std::string& key : ClaimUsers::named_by(*pod.spec)) {
    const DeviceAllocation* allocation = choice.claims[i] ? choice.claims[i].get() : allocation_of(key);
    const Pod& charged = **users_.of(key).begin();
    const bool is_paid_for = !choice.claims[i++] && charged.node != nullptr && charged.application != nullptr;
    if (allocation == nullptr || is_paid_for || paid.contains(key)) continue;
    add_to(size, devices_.charge_of(*allocation));
    own.insert(key);
  }
  return size;
}

// A class has one resource name, whichever of its two a pod uses. The devices of the claim for extended resources are
// those that the requests stand for.
ResourceMap PodClaims::requests_of(const PodSpec& pod, const DeviceAllocation* extended) const {
  ResourceMap size;
  for (const auto& [resource, amount] : *pod.requests) {
    const constraints::DeviceClass* named =
        resource.starts_with(kDeviceClassPrefix) ? devices_.classes.serving(resource) : nullptr;
    Amount& sum = size[named != nullptr ? devices_.classes.resource_of(named->spec->key) : resource];
    sum = saturating_add(sum, amount);
  }
  for (const auto& [resource, amount] : extended != nullptr ? devices_.charge_of(*extended) : ResourceMap())
    size[resource] = std::max(size[resource], amount);
  return size;
}

const DeviceAllocation* PodClaims::allocation_of(const std::string& claim) const {
  const constraints::ResourceClaim* record = devices_.claims.find(claim);
  return record != nullptr ? record->allocation().get() : nullptr;
}

}  // namespace alicorn::engine
