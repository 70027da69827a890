#include "engine/state/device_sync.h"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "engine/state/state.h"

namespace alicorn::engine {
namespace {

// Most changes to a claim only add a finalizer or a consumer, or show what we had decided.
bool is_same_for_pods(const constraints::ResourceClaim* before, const ResourceClaimSpec& next) {
  if (before == nullptr || !before->spec) return false;
  const auto fields = [](const ResourceClaimSpec& spec) { return std::tie(spec.uid, spec.deleting, spec.owner_uid); };
  if (fields(*before->spec) != fields(next)) return false;
  if (!next.allocation) return !before->spec->allocation;
  return before->allocation() && *before->allocation() == *next.allocation;
}

}  // namespace

void DeviceSync::seen(const DeviceObject& object) {
  is_in_use_ = true;
  constraints::Devices& devices = state_.rules().devices();
  if (const auto* claim = std::get_if<std::shared_ptr<const ResourceClaimSpec>>(&object)) {
    const std::string& key = (*claim)->key;
    if (!is_same_for_pods(devices.claims.find(key), **claim)) state_.pod_claims().users().claim_changed(key);
    touched_.insert(key);
  }
  devices.seen(object);
}

void DeviceSync::gone(Source source, const std::string& key) {
  if (source == Source::ResourceClaims) state_.pod_claims().users().claim_changed(key);
  state_.rules().devices().gone(source, key);
}

void DeviceSync::assume(const std::string& claim, std::shared_ptr<const DeviceAllocation> allocation) {
  state_.rules().devices().claims.assume(claim, std::move(allocation));
  state_.pod_claims().users().claim_changed(claim);
}

void DeviceSync::node_changed(const Node& node) {
  if (!state_.rules().devices().pools.empty() || node.has_devices()) changed_nodes_.names.insert(node.name);
}

void DeviceSync::pod_leaves_node(const Pod& pod) {
  if (!pod.constraints.devices) return;
  for (const constraints::ClaimNeed& claim : pod.constraints.devices->claims)
    releases_.emplace_back(state_.now() + kPatience, claim.key);
}

void DeviceSync::run() {
  if (!is_in_use_) return;
  follow_slices_and_classes();
  expire_releases();
  // A pod that is charged anew touches its claims again, and then nothing more changes.
  ClaimUsers& users = state_.pod_claims().users();
  for (auto pods = users.take_outdated(touched_); !pods.empty(); pods = users.take_outdated(touched_))
    refresh(std::move(pods));

  constraints::Devices& devices = state_.rules().devices();
  const absl::btree_set<std::string> freed = devices.claims.take_freed_nodes();
  for (const std::string& name : freed) {
    if (Node* node = state_.nodes().find(name)) state_.nodes().held_room_changed(*node);
  }
  if (std::exchange(changes_seen_, devices.changes()) != devices.changes() || !freed.empty())
    state_.requeue(Requeue::DevicesChanged);
}

void DeviceSync::follow_slices_and_classes() {
  constraints::Devices& devices = state_.rules().devices();
  constraints::ChangedNodes changed = devices.rebuild();
  changed.names.merge(std::exchange(changed_nodes_, {}).names);
  if (!changed.all && changed.names.empty()) return;

  std::vector<Node*> nodes = changed.all ? state_.nodes().by_name() : std::vector<Node*>();
  const ClaimUsers::Pods& waiting = state_.pod_claims().users().waiting_with_devices();
  std::vector<Pod*> pods(waiting.begin(), waiting.end());
  if (changed.all) state_.pods().for_each([&](Pod& pod) { pods.push_back(&pod); });
  for (const std::string& name : changed.all ? absl::btree_set<std::string>() : changed.names) {
    Node* node = state_.nodes().find(name);
    if (node == nullptr) continue;
    nodes.push_back(node);
    std::ranges::copy(node->pods, std::back_inserter(pods));
  }
  for (Node* node : nodes) state_.set_devices(*node, devices.classes.counts_of(devices.pools.of(node->id)));
  std::erase_if(pods, [&](const Pod* pod) {
    return !pod->constraints.devices && !state_.pod_claims().involves_devices(*pod->spec);
  });
  refresh(std::move(pods));
  // What part of a GPU a pod has depends on the slice, though its size does not.
  for (Node* node : nodes) {
    for (Pod* pod : node->devices->are_partial ? node->pods.copy() : std::vector<Pod*>()) {
      if (pod->constraints.devices) state_.change(*pod, [] {});
    }
  }
  state_.requeue(Requeue::DevicesChanged);
}

void DeviceSync::refresh(std::vector<Pod*> pods) {
  std::ranges::sort(pods, {}, &Pod::serial);
  pods.erase(std::ranges::unique(pods).begin(), pods.end());
  for (Pod* pod : pods) refresh(*pod);
}

void DeviceSync::refresh(Pod& pod) {
  const auto [size, devices] = size_and_devices_of(pod);
  if (size == pod.size && devices == pod.constraints.devices) return;
  if (size != pod.size && pod.is_nominated_for(NominationKind::Hold)) state_.nominations().end_for(pod);
  state_.change(pod, [&] { set_size_and_devices(pod); });
  if (pod.nomination != nullptr) state_.requeue(Requeue::DevicesChanged);
}

std::pair<Size, Interned<constraints::DeviceNeeds>> DeviceSync::size_and_devices_of(const Pod& pod) {
  const PodClaims& claims = state_.pod_claims();
  auto& sizes = state_.tables_.sizes;
  if (!claims.involves_devices(*pod.spec) && claims.users().extended_claim_of(pod).empty())
    return {sizes.intern(state_.resources_of(pod.spec->requests)), {}};
  is_in_use_ = true;
  return {sizes.intern(state_.resources_of(claims.size_of(pod))),
          state_.rules().devices().needs.intern(claims.needs_of(pod))};
}

void DeviceSync::set_size_and_devices(Pod& pod) {
  std::tie(pod.size, pod.constraints.devices) = size_and_devices_of(pod);
}

void DeviceSync::expire_releases() {
  constraints::ResourceClaims& claims = state_.rules().devices().claims;
  for (; !releases_.empty(); releases_.pop_front()) {
    const auto& [overdue_at, key] = releases_.front();
    const constraints::ResourceClaim* claim = claims.find(key);
    if (claim == nullptr || !claim->is_releasing()) continue;
    if (overdue_at > state_.now()) return;
    claims.mark_overdue(key);
    state_.requeue(Requeue::DevicesChanged);
  }
}

}  // namespace alicorn::engine
