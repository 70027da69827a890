#include "constraints/volumes/storage_changes.h"

#include <algorithm>
#include <optional>

#include "constraints/volumes/volume_binding.h"

namespace alicorn::constraints {

std::uint64_t StorageChanges::watch(const Candidate& pod) {
  std::vector<WatchedClaim>& claims = pod.counters.claims;
  if (claims.empty()) {
    for (const ClaimUse& use : pod.constraints.volumes->claims) claims.push_back(watched_.intern(use.key));
  }
  std::uint64_t changes = changes_for_all_;
  for (const WatchedClaim& claim : claims) changes += claim.attached();
  return changes;
}

NodeSet StorageChanges::take_gains() {
  NodeSet gains;
  if (!storage_.has_news()) return gains;
  const StorageNews news = storage_.take_news();
  changes_for_all_ += news.concerns_all ? 1 : 0;
  claim_faults_ += news.has_other_classes ? 1 : 0;
  for (const auto& before : news.claims_before) claim_faults_ += has_become_unusable(*before) ? 1 : 0;

  for (const std::string& claim : news.claims) {
    if (watched_.contains(claim)) ++watched_.intern(claim).attached();
    // The claim may now take fewer of a driver's places on the nodes of its pods.
    if (const PodsByNode* users = restrictions_.users_of(claim)) {
      for (const auto& [node, pods] : *users) gains.add(node);
    }
  }
  for (const std::string& name : news.nodes) {
    if (const std::optional<NodeId> node = nodes_.labels().id_of(name)) gains.add(*node);
  }
  for (const auto& terms : news.selected_nodes) gains |= nodes_.labels().matching_any(terms);
  gains &= nodes_.labels().all();
  return gains;
}

bool StorageChanges::has_become_unusable(const ClaimSpec& before) const {
  if (!watched_.contains(before.key)) return false;
  return find_claim_fault({.claims = {{.key = before.key, .owner_uid = before.owner_uid}}}, storage_).has_value();
}

}  // namespace alicorn::constraints
