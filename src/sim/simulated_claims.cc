#include "sim/simulated_claims.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <cstdint>
#include <utility>
#include <variant>

#include "base/overloaded.h"

namespace alicorn::sim {

void SimulatedClaims::follow(std::vector<Fact>& facts) {
  absl::btree_set<std::string> to_check;
  const auto pod_ended = [&](const std::string& uid) {
    if (pods_.empty()) return;
    pods_.erase(uid);
    if (auto claims = by_pod_.extract(uid)) to_check.merge(claims.mapped());
  };
  const Overloaded follow_fact{[&](const PodSeen& seen) {
                                 if (seen.spec->devices != PodDevices()) pods_.insert(seen.spec->uid);
                               },
                               [&](const OneOf<PodGone, MemberSucceeded> auto& ended) { pod_ended(ended.uid); },
                               [&](const DeviceObjectSeen& seen) {
                                 const auto* claim =
                                     std::get_if<std::shared_ptr<const ResourceClaimSpec>>(&seen.object);
                                 if (claim != nullptr) note(*(claims_[(*claim)->key] = *claim), to_check);
                               },
                               [](const auto& /*not about claims*/) {}};
  for (const Fact& fact : facts) std::visit(follow_fact, fact);

  for (const std::string& key : to_check) {
    const auto found = claims_.find(key);
    if (found == claims_.end()) continue;
    ResourceClaimSpec claim = *found->second;
    const auto has_gone = [&](const ClaimConsumer& consumer) {
      return consumer.is_pod() && !pods_.contains(consumer.uid);
    };
    const bool lost_consumers = std::erase_if(claim.consumers, has_gone) != 0;
    if (claim.consumers.empty() && !claim.owner_uid.empty() && !pods_.contains(claim.owner_uid)) {
      claims_.erase(found);
      facts.emplace_back(DeviceObjectGone{.source = Source::ResourceClaims, .key = key});
    } else if (lost_consumers) {
      if (claim.consumers.empty()) claim.allocation = nullptr;
      publish(std::move(claim), facts);
    }
  }
}

void SimulatedClaims::note(const ResourceClaimSpec& claim, absl::btree_set<std::string>& to_check) {
  to_check.insert(claim.key);
  if (!claim.owner_uid.empty()) by_pod_[claim.owner_uid].insert(claim.key);
  for (const ClaimConsumer& consumer : claim.consumers) by_pod_[consumer.uid].insert(claim.key);
}

void SimulatedClaims::carry_out(const Effect& effect, std::vector<Fact>& out) {
  std::visit(Overloaded{[&](const ProtectClaim& write) {
                          ResourceClaimSpec claim = *write.claim;
                          claim.finalizers.emplace_back(kClaimFinalizer);
                          publish(std::move(claim), out);
                        },
                        [&](const SetClaimStatus& write) {
                          ResourceClaimSpec claim = *write.claim;
                          claim.consumers = write.consumers;
                          if (write.allocation || write.deallocates) claim.allocation = write.allocation;
                          publish(std::move(claim), out);
                        },
                        [&](const CreateExtendedClaim& write) {
                          const std::string key = write.pod->namespace_name + "/" + write.name;
                          publish({.key = key,
                                   .uid = key,
                                   .owner_uid = write.pod->uid,
                                   .serves_extended_resources = true,
                                   .finalizers = {kClaimFinalizer},
                                   .requests = write.requests},
                                  out);
                        },
                        [&](const DeleteExtendedClaim& write) {
                          claims_.erase(write.claim->key);
                          out.emplace_back(DeviceObjectGone{.source = Source::ResourceClaims, .key = write.claim->key});
                        },
                        [&](const NameExtendedClaim& write) {
                          auto pod = std::make_shared<PodSpec>(*write.pod);
                          pod->devices.edit().extended_claim = write.claim;
                          out.emplace_back(PodSeen{std::move(pod)});
                        },
                        [](const auto& /*not about claims*/) {}},
             effect);
}

void SimulatedClaims::add_own_claim(PodSpec& pod, const std::string& entry, Shared<DeviceRequests> requests,
                                    std::vector<Fact>& out) {
  const std::string name = fmt::format("{}-{}", pod.uid, entry);
  pod.devices.edit().claims.push_back({.entry = entry, .name = name, .from_template = true});
  publish({.key = pod.namespace_name + "/" + name, .uid = name, .owner_uid = pod.uid, .requests = std::move(requests)},
          out);
}

void SimulatedClaims::make_claims_anew(PodSpec& pod, std::vector<Fact>& out) {
  if (pod.devices == PodDevices()) return;
  pod.devices.edit().extended_claim.clear();
  for (const PodClaim& entry : std::exchange(pod.devices.edit().claims, {})) {
    const auto claim = claims_.find(pod.namespace_name + "/" + entry.name);
    if (entry.from_template && claim != claims_.end()) {
      add_own_claim(pod, entry.entry, claim->second->requests, out);
    } else {
      pod.devices.edit().claims.push_back(entry);
    }
  }
}

void SimulatedClaims::publish(ResourceClaimSpec claim, std::vector<Fact>& out) {
  // One more than the claim's own, which may come from a real cluster or from another simulation.
  std::uint64_t version = 0;
  const bool has_version = absl::SimpleAtoi(claim.resource_version, &version);
  claim.resource_version = fmt::format("{}", has_version ? version + 1 : 1);
  auto spec = std::make_shared<const ResourceClaimSpec>(std::move(claim));
  claims_[spec->key] = spec;
  out.emplace_back(DeviceObjectSeen{std::move(spec)});
}

}  // namespace alicorn::sim
