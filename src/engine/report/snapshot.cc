#include "engine/report/snapshot.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/object_key.h"
#include "engine/commit/hand_over.h"

namespace alicorn::engine {
namespace {

// A bind that is under way cannot be called back.
PodSpecPtr as_decided(const Pod& pod, const ClaimUsers& claims) {
  if (!pod.is_assumed()) return pod.spec;
  auto bound = std::make_shared<PodSpec>(*pod.spec);
  bound->node_name = pod.node->name;
  bound->bound_at = pod.placed_at;
  bound->membership.edit().took_over = pod.took_over;
  bound->membership.edit().borrowed_until = pod.loan.annotation();
  if (pod.constraints.devices) {
    const std::string key = claims.extended_claim_of(pod);
    bound->devices.edit().extended_claim = name_in(key);
  }
  return bound;
}

void add_storage(const constraints::Storage& storage, std::vector<Fact>& objects) {
  const auto add = [&objects](const auto&... kinds) {
    (kinds.for_each([&objects](const auto& spec) { objects.emplace_back(StorageSeen{spec}); }), ...);
  };
  add(storage.claims(), storage.volumes(), storage.classes(), storage.csi_nodes(), storage.drivers(),
      storage.capacities(), storage.attachments());
}

// The claims of a pod that is placed count as reserved for it.
std::shared_ptr<const ResourceClaimSpec> as_decided(const std::string& key, const constraints::ResourceClaim& claim,
                                                    const ClaimUsers::Pods& users) {
  auto spec = std::make_shared<ResourceClaimSpec>(claim.spec ? *claim.spec : ResourceClaimSpec{.key = key, .uid = key});
  spec->allocation = claim.allocation();
  for (const Pod* pod : users) {
    if (pod->node == nullptr) break;
    if (spec->allocation && std::ranges::count(spec->consumers, pod->spec->uid, &ClaimConsumer::uid) == 0)
      spec->consumers.push_back({.name = pod->spec->name, .uid = pod->spec->uid});
  }
  return spec;
}

void add_devices(State& state, std::vector<Fact>& objects) {
  const constraints::Devices& devices = state.rules().devices();
  const auto add = [&objects](const auto& spec) { objects.emplace_back(DeviceObjectSeen{spec}); };
  devices.classes.specs().for_each(add);
  devices.pools.slices().for_each(add);
  for (const auto& [key, claim] : devices.claims.all()) {
    if (claim.spec || claim.assumed) add(as_decided(key, claim, state.pod_claims().users().of(key)));
  }
}

void add_disruption_budgets(const DisruptionBudgets& disruption_budgets, std::vector<Fact>& objects) {
  for (const std::string& name : disruption_budgets.opted_out_classes()) {
    objects.emplace_back(PriorityClassSeen{
        std::make_shared<const PriorityClassSpec>(PriorityClassSpec{.name = name, .allows_preemption = false})});
  }
  for (const auto& [name, budget] : disruption_budgets.budgets())
    objects.emplace_back(DisruptionBudgetSeen{budget.spec});
}

}  // namespace

Snapshot snapshot(State& state, std::size_t most_objects) {
  Snapshot snapshot{.now = state.now(), .configuration = state.configuration()};
  if (const std::size_t count = state.pods().size() + state.nodes().known_count(); count > most_objects) {
    snapshot.objects_left_out = count;
    return snapshot;
  }
  std::vector<Fact>& objects = snapshot.objects;
  state.namespaces().for_each([&](const auto& spec) { objects.emplace_back(NamespaceSeen{spec}); });
  for (const Node* node : state.nodes().by_name()) {
    if (node->known()) objects.emplace_back(NodeSeen{node->spec});
  }
  add_storage(state.rules().storage(), objects);
  add_devices(state, objects);
  add_disruption_budgets(state.disruption_budgets(), objects);
  state.group_objects().append_to(objects);
  objects.emplace_back(HistoryLoaded{std::make_shared<const History>(state.history())});
  objects.emplace_back(PlansHandedOver{plans_of(state)});
  objects.reserve(objects.size() + state.pods().size());
  // The order in which pods were first seen breaks some ties, so the next engine must see them in the same.
  std::vector<std::pair<std::uint64_t, const Pod*>> pods;
  pods.reserve(state.pods().size());
  state.pods().for_each([&](const Pod& pod) { pods.emplace_back(pod.serial, &pod); });
  std::ranges::sort(pods);
  for (const auto& [serial, pod] : pods) objects.emplace_back(PodSeen{as_decided(*pod, state.pod_claims().users())});

  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const Application* application : state.applications().by_id()) {
    groups.emplace_back(application->user.name, application->user.groups);
  }
  snapshot.groups = sorted_map(std::move(groups));
  return snapshot;
}

}  // namespace alicorn::engine
