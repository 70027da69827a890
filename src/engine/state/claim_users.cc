#include "engine/state/claim_users.h"

#include <algorithm>
#include <tuple>

namespace alicorn::engine {
namespace {

bool has_claims(const Pod& pod) { return static_cast<bool>(pod.constraints.devices); }

bool waits_with_devices(const Pod& pod) {
  const auto has_devices = [](const constraints::ClaimNeed& claim) { return !claim.requests; };
  return pod.node == nullptr && std::ranges::any_of(pod.constraints.devices->claims, has_devices);
}

}  // namespace

bool ClaimUsers::ChargedFirst::operator()(const Pod* a, const Pod* b) const {
  const auto key = [](const Pod* pod) {
    return std::tuple(pod->node == nullptr, pod->application == nullptr, pod->placed_at, pod->placement_serial,
                      pod->serial);
  };
  return key(a) < key(b);
}

std::vector<std::string> ClaimUsers::named_by(const PodSpec& pod) {
  std::vector<std::string> keys;
  for (const PodClaim& claim : pod.devices->claims) {
    std::string key = pod.namespace_name + "/" + claim.name;
    if (!claim.name.empty() && std::ranges::count(keys, key) == 0) keys.push_back(std::move(key));
  }
  return keys;
}

std::string ClaimUsers::extended_claim_of(const Pod& pod) const {
  if (pod.node == nullptr) return "";
  if (const auto own = extended_claims_.find(&pod); own != extended_claims_.end()) return own->second;
  // Until the pod is bound, its status may still name the claim of an earlier placement.
  const std::string& name = pod.spec->devices->extended_claim;
  return name.empty() || pod.spec->node_name.empty() ? "" : pod.spec->namespace_name + "/" + name;
}

void ClaimUsers::forget_extended_claim(const Pod& pod) {
  if (!extended_claims_.empty()) extended_claims_.erase(&pod);
}

std::vector<std::string> ClaimUsers::all_claims_of(const Pod& pod) const {
  std::vector<std::string> keys = named_by(*pod.spec);
  std::string extended = extended_claim_of(pod);
  if (!extended.empty() && std::ranges::count(keys, extended) == 0) keys.push_back(std::move(extended));
  return keys;
}

void ClaimUsers::add(Pod& pod) {
  if (!has_claims(pod)) return;
  if (waits_with_devices(pod)) waiting_with_devices_.insert(&pod);
  for (std::string& key : all_claims_of(pod)) {
    Users& users = by_claim_[key];
    users.pods.insert(&pod);
    users.maybe_charged.insert(&pod);
    touched_.insert(std::move(key));
  }
}

void ClaimUsers::remove(Pod& pod) {
  if (!has_claims(pod)) return;
  waiting_with_devices_.erase(&pod);
  for (std::string& key : all_claims_of(pod)) {
    Users& users = by_claim_.at(key);
    users.pods.erase(&pod);
    users.maybe_charged.erase(&pod);
    touched_.insert(std::move(key));
  }
}

const ClaimUsers::Pods& ClaimUsers::of(const std::string& claim) const {
  static const Pods none;
  const auto found = by_claim_.find(claim);
  return found == by_claim_.end() ? none : found->second.pods;
}

bool ClaimUsers::is_charged_for(const Pod& pod, const std::string& claim) const {
  return of(claim).empty() || !ChargedFirst()(*of(claim).begin(), &pod);
}

bool ClaimUsers::is_shared_with_others(const Pod& pod, const std::string& claim) const {
  return std::ranges::any_of(of(claim), [&](const Pod* user) { return user != &pod; });
}

std::vector<Pod*> ClaimUsers::take_outdated(Keys& touched) {
  std::vector<Pod*> outdated;
  touched_.insert(changed_.begin(), changed_.end());
  for (const std::string& key : std::exchange(touched_, {})) {
    touched.insert(key);
    const auto found = by_claim_.find(key);
    if (found == by_claim_.end()) continue;
    auto& [pods, maybe_charged, is_shared] = found->second;
    if (pods.empty()) {
      by_claim_.erase(found);
      continue;
    }
    const bool was_shared = std::exchange(is_shared, pods.size() > 1);
    if (changed_.contains(key) || was_shared != is_shared) {
      outdated.insert(outdated.end(), pods.begin(), pods.end());
    } else {
      maybe_charged.insert(*pods.begin());
      outdated.insert(outdated.end(), maybe_charged.begin(), maybe_charged.end());
    }
    maybe_charged = {*pods.begin()};
  }
  changed_.clear();
  return outdated;
}

}  // namespace alicorn::engine
