#include "constraints/volumes/volume_binding.h"

#include <algorithm>

#include "constraints/label_selector.h"

namespace alicorn::constraints {

namespace {

std::optional<ClaimFault::Kind> fault_of(const ClaimUse& use, const Storage& storage) {
  using enum ClaimFault::Kind;
  const ClaimSpec* claim = storage.claims().find(use.key);
  if (claim == nullptr) return Missing;
  if (claim->lost) return Lost;
  if (claim->deleting) return Deleting;
  if (!use.owner_uid.empty() && claim->owner_uid != use.owner_uid) return NotOwned;
  if (claim->bound) return std::nullopt;
  const StorageClassSpec* storage_class = storage.classes().find(claim->wanted.storage_class);
  const bool ours_to_bind = storage_class != nullptr && storage_class->waits_for_pod && claim->volume.empty();
  return ours_to_bind ? std::nullopt : std::optional(AwaitsController);
}

// What even a volume that is reserved for the claim must satisfy.
bool could_serve(const VolumeSpec& volume, const VolumeTraits& wanted) {
  const VolumeTraits& offered = volume.offered;
  return !volume.deleting && offered.bytes >= wanted.bytes && offered.storage_class == wanted.storage_class &&
         offered.block_device == wanted.block_device && offered.attributes_class == wanted.attributes_class;
}

}  // namespace

std::optional<ClaimFault> find_claim_fault(const VolumeNeeds& needs, const Storage& storage) {
  std::optional<ClaimFault> worst;
  for (const ClaimUse& use : needs.claims) {
    const std::optional<ClaimFault::Kind> kind = fault_of(use, storage);
    if (kind && (!worst || *kind < worst->kind)) worst = {.kind = *kind, .claim = use.key};
  }
  return worst;
}

bool can_reach(const NodeSpec& node, const VolumeSpec& volume) {
  return !volume.node_affinity ||
         std::ranges::any_of(*volume.node_affinity, [&](const NodeSelectorTerm& term) { return matches(term, node); });
}

VolumeBinding::VolumeBinding(const VolumeNeeds& needs, const Storage& storage, const TrialVolumes& trial,
                             const NodeFilters& nodes)
    : storage_(storage), trial_(trial), nodes_(nodes), reachable_(nodes.labels().all()) {
  for (const ClaimUse& use : needs.claims) {
    const ClaimSpec& claim = *storage.claims().find(use.key);
    if (!claim.bound) {
      unbound_.push_back(study(claim));
    } else if (const VolumeSpec* volume = storage.volumes().find(claim.volume)) {
      if (volume->node_affinity) reachable_ &= nodes.labels().matching_any(*volume->node_affinity);
    } else {
      volume_missing_ = true;
    }
  }
  std::ranges::stable_sort(unbound_, {}, [](const Unbound& unbound) { return unbound.claim->wanted.bytes; });
}

const VolumeSpec* VolumeBinding::reserved_for(const ClaimSpec& claim) const {
  for (const VolumeSpec* volume : storage_.volumes().in_group(claim.key)) {
    const bool reserved = volume->claim_uid.empty() || volume->claim_uid == claim.uid;
    if (reserved && could_serve(*volume, claim.wanted)) return volume;
  }
  return nullptr;
}

// A volume that many nodes may share serves the whole gang, or no member could start before the first had.
void VolumeBinding::follow(const TrialVolumes::Promise& promise, Unbound& unbound) const {
  if (const VolumeSpec* volume = storage_.volumes().find(promise.volume)) {
    unbound.reserved = volume;
    unbound.provisionable = {};
    return;
  }
  const auto is_for_many = [](const std::string& mode) { return mode.ends_with("Many"); };
  unbound.follows = true;
  if (std::ranges::none_of(unbound.claim->wanted.access_modes, is_for_many)) {
    unbound.provisionable &= nodes_.labels().named(nodes_.spec_of(promise.node)->name);
  }
}

VolumeBinding::Unbound VolumeBinding::study(const ClaimSpec& claim) const {
  const NodeAffinity& labels = nodes_.labels();
  const StorageClassSpec& storage_class = *storage_.classes().find(claim.wanted.storage_class);
  const CsiDriverSpec* driver = storage_.drivers().find(storage_class.driver);
  Unbound unbound{.claim = &claim, .needs_capacity = driver != nullptr && driver->reports_capacity};
  if (!storage_class.driver.empty()) {
    const auto& allowed = storage_class.allowed_topologies;
    unbound.provisionable = allowed ? labels.matching_any(*allowed) : labels.all();
  }
  if (const VolumeSpec* promised = storage_.promised_for(claim)) {  // To another pod with the same claim.
    unbound.reserved = promised;
    unbound.provisionable = {};
  } else if (const std::string& selected = storage_.selected_node(claim); !selected.empty()) {
    unbound.provisionable &= labels.named(selected);
  } else if (const TrialVolumes::Promise* promise = trial_.promise_for(claim.key)) {
    follow(*promise, unbound);
  } else {
    unbound.reserved = reserved_for(claim);
    unbound.free_volumes = storage_.free_volumes_of(storage_class.key);
  }
  return unbound;
}

const VolumeSpec* VolumeBinding::volume_for(const Unbound& unbound, const NodeSpec& node,
                                            const std::vector<VolumeChoice>& chosen) const {
  const auto is_usable = [&](const VolumeSpec* volume) {
    return can_reach(node, *volume) && std::ranges::count(chosen, volume->key, &VolumeChoice::volume) == 0;
  };
  if (unbound.reserved != nullptr) return is_usable(unbound.reserved) ? unbound.reserved : nullptr;
  if (unbound.free_volumes == nullptr) return nullptr;

  const ClaimSpec& claim = *unbound.claim;
  const auto suits = [&](const VolumeSpec* volume) {
    return !trial_.has_promised(volume->key) && could_serve(*volume, claim.wanted) &&
           matches(claim.volume_labels, volume->labels) &&
           std::ranges::includes(volume->offered.access_modes, claim.wanted.access_modes) && is_usable(volume);
  };
  const VolumeSpec* smallest = nullptr;
  for (const FreeVolumes::Bucket* bucket : unbound.free_volumes->buckets_of(node)) {
    const auto volume = std::find_if(bucket->lower_bound(claim.wanted.bytes), bucket->end(), suits);
    if (volume != bucket->end() && (smallest == nullptr || SmallestFirst()(*volume, smallest))) smallest = *volume;
  }
  return smallest;
}

bool VolumeBinding::has_capacity_for(const ClaimSpec& claim, const NodeSpec& node) const {
  const Capacities* capacities = storage_.capacities_of(claim.wanted.storage_class);
  const auto is_on_node = [&](const StorageCapacitySpec* capacity) { return matches_labels(capacity->nodes, node); };
  return capacities != nullptr &&
         std::ranges::any_of(capacities->buckets_of(node), [&](const Capacities::Bucket* bucket) {
           return std::any_of(bucket->lower_bound(claim.wanted.bytes), bucket->end(), is_on_node);
         });
}

std::expected<std::vector<VolumeChoice>, Reason> VolumeBinding::choose(NodeId node) const {
  if (volume_missing_) return std::unexpected(Reason::VolumeMissing);
  if (!reachable_.contains(node)) return std::unexpected(Reason::VolumeAffinity);
  const NodeSpec& spec = *nodes_.spec_of(node);
  std::vector<VolumeChoice> choices;
  for (const Unbound& unbound : unbound_) {
    const VolumeSpec* volume = volume_for(unbound, spec, choices);
    if (volume == nullptr && !unbound.provisionable.contains(node)) return std::unexpected(Reason::NoVolumeToBind);
    if (volume == nullptr && unbound.needs_capacity && !has_capacity_for(*unbound.claim, spec))
      return std::unexpected(Reason::NoStorageCapacity);
    choices.push_back(
        {.claim = unbound.claim->key, .volume = volume != nullptr ? volume->key : "", .follows = unbound.follows});
  }
  return choices;
}

}  // namespace alicorn::constraints
