#include "harness/laws/device_laws.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "harness/laws/group_laws.h"
#include "harness/laws/naive_devices.h"
#include "harness/laws/naive_room.h"
#include "harness/laws/naive_rules.h"
#include "harness/laws/violation.h"

namespace alicorn::test {
namespace {

bool is_listed(const ResourceClaimSpec& claim, const PodSpec& pod) {
  return std::ranges::count(claim.consumers, pod.uid, &ClaimConsumer::uid) != 0;
}

const ResourceClaimSpec* claim_named(const std::string& name, const PodSpec& pod, const TestCluster& cluster) {
  return cluster.devices().find<ResourceClaimSpec>(pod.namespace_name + "/" + name);
}

std::vector<std::string> claims_of(const PodSpec& pod) {
  std::vector<std::string> names(pod.devices->claims.size());
  std::ranges::transform(pod.devices->claims, names.begin(), &PodClaim::name);
  if (!pod.devices->extended_claim.empty()) names.push_back(pod.devices->extended_claim);
  return names;
}

bool could_start_on(const PodRow& pod, RowIndex node, const ClusterView& view, const TestCluster& cluster,
                    const Heard& heard) {
  if (!view.nodes[node].nominees.empty() || !view.nodes[node].foreign_nominees.empty()) return false;
  std::vector<DeviceRequests> unallocated;
  std::vector<const ResourceClaimSpec*> seen;
  for (const PodClaim& entry : pod.spec->devices->claims) {
    const ResourceClaimSpec* claim = claim_named(entry.name, *pod.spec, cluster);
    if (std::ranges::count(seen, claim) != 0) continue;
    seen.push_back(claim);
    if (claim->allocation && !any_holds(claim->allocation->nodes, *view.nodes[node].spec)) return false;
    if (!claim->allocation) unallocated.push_back(claim->requests);
  }
  return naively_fits_node(view, heard, *pod.spec, node, [](const PodSpec&, const PodRow*) { return true; }) &&
         naively_serves(cluster.devices(), unallocated, *view.nodes[node].spec);
}

}  // namespace

void expect_lawful_claim(const SetClaimStatus& write, const TestCluster& cluster) {
  const std::string& key = write.claim->key;
  require(!write.allocation || naively_has_room_for(cluster.devices(), write.allocation->devices, key,
                                                    !cluster.devices().has_replaced_slices()),
          "a device is given twice", key);
  const ResourceClaimSpec& claim = *cluster.devices().find<ResourceClaimSpec>(key);
  for (const auto& [name, pod] : cluster.pods()) {
    if (!is_listed(*write.claim, *pod) || is_listed(claim, *pod)) continue;
    const auto names_claim = [&](const std::string& own) { return claim_named(own, *pod, cluster) == &claim; };
    const bool runs = cluster.bound_in_time.contains(pod->uid) && std::ranges::any_of(claims_of(*pod), names_claim);
    require(!runs, "a running pod loses its devices", name);
  }
}

void expect_claims_reserved(const Bind& bind, const TestCluster& cluster) {
  const PodSpec& pod = *cluster.pods().at(bind.pod->name);
  for (const std::string& name : claims_of(pod)) {
    const ResourceClaimSpec* claim = claim_named(name, pod, cluster);
    require(claim != nullptr && is_listed(*claim, pod), "a pod is bound that its claim does not list", pod.name);
  }
}

void expect_devices_at_rest(const ClusterView& view, const TestCluster& cluster, const Heard& heard) {
  for (const auto& claim : cluster.devices().all<ResourceClaimSpec>()) {
    for (const auto& [name, pod] : cluster.pods())
      require(!pod->node_name.empty() || !is_listed(*claim, *pod), "a pod that waits keeps its devices", name);
  }
  for (const PodRow& pod : view.pods) {
    const bool lacks_node = pod.wait && view.waits[*pod.wait].message.contains("cannot allocate all claims");
    const bool is_plain =
        pod.application && !view.applications[*pod.application].gang && !pod.spec->membership->pod_group;
    if (!lacks_node || !is_plain || pod.nomination || !pod.spec->devices->extended.empty() || has_kept_room(view))
      continue;
    for (RowIndex node = 0; node < view.nodes.size(); ++node)
      require(!could_start_on(pod, node, view, cluster, heard), "a pod waits for devices that are free",
              pod.spec->name);
  }
}

}  // namespace alicorn::test
