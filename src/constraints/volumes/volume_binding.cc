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

NodeSet reach_of(const VolumeSpec& volume, const NodeFilters& nodes) {
  return volume.node_affinity ? nodes.labels().matching_any(*volume.node_affinity) : nodes.labels().all();
}

VolumeBinding::VolumeBinding(const VolumeNeeds& needs, const Storage& storage, const TrialVolumes& trial,
                             const NodeFilters& nodes)
    : storage_(storage), nodes_(nodes), reachable_(nodes.labels().all()) {
  for (const ClaimUse& use : needs.claims) {
    const ClaimSpec& claim = *storage.claims().find(use.key);
    if (!claim.bound) {
      unbound_.push_back(study(claim, trial));
    } else if (const VolumeSpec* volume = storage.volumes().find(claim.volume)) {
      reachable_ &= reach_of(*volume, nodes);
    } else {
      volume_missing_ = true;
    }
  }
  std::ranges::stable_sort(unbound_, {}, [](const Unbound& unbound) { return unbound.claim->wanted.bytes; });
}

std::vector<VolumeBinding::Offer> VolumeBinding::offers_for(const ClaimSpec& claim, const TrialVolumes& trial) const {
  for (const VolumeSpec* volume : storage_.volumes().in_group(claim.key)) {
    const bool reserved = volume->claim_uid.empty() || volume->claim_uid == claim.uid;
    if (reserved && could_serve(*volume, claim.wanted)) return {{.volume = volume, .reach = reach_of(*volume, nodes_)}};
  }
  std::vector<Offer> offers;
  for (const VolumeSpec* volume : storage_.unreserved_volumes()) {
    if (!trial.has_promised(volume->key) && could_serve(*volume, claim.wanted) &&
        matches(claim.volume_labels, volume->labels) &&
        std::ranges::includes(volume->offered.access_modes, claim.wanted.access_modes)) {
      offers.push_back({.volume = volume, .reach = reach_of(*volume, nodes_)});
    }
  }
  std::ranges::stable_sort(offers, {}, [](const Offer& offer) { return offer.volume->offered.bytes; });
  return offers;
}

// A volume that many nodes may share serves the whole gang, or no member could start before the first had.
void VolumeBinding::follow(const TrialVolumes::Promise& promise, Unbound& unbound) const {
  if (const VolumeSpec* volume = storage_.volumes().find(promise.volume)) {
    unbound.offers = {{.volume = volume, .reach = reach_of(*volume, nodes_)}};
    unbound.provisionable = {};
    return;
  }
  const auto is_for_many = [](const std::string& mode) { return mode.ends_with("Many"); };
  unbound.follows = true;
  if (std::ranges::none_of(unbound.claim->wanted.access_modes, is_for_many)) {
    unbound.provisionable &= nodes_.labels().named(nodes_.spec_of(promise.node)->name);
  }
}

VolumeBinding::Unbound VolumeBinding::study(const ClaimSpec& claim, const TrialVolumes& trial) const {
  const NodeAffinity& labels = nodes_.labels();
  const StorageClassSpec& storage_class = *storage_.classes().find(claim.wanted.storage_class);
  Unbound unbound{.claim = &claim, .with_capacity = labels.all()};
  if (!storage_class.driver.empty()) {
    const auto& allowed = storage_class.allowed_topologies;
    unbound.provisionable = allowed ? labels.matching_any(*allowed) : labels.all();
  }
  if (const VolumeSpec* promised = storage_.promised_for(claim)) {  // To another pod with the same claim.
    unbound.offers = {{.volume = promised, .reach = reach_of(*promised, nodes_)}};
    unbound.provisionable = {};
  } else if (const std::string& selected = storage_.selected_node(claim); !selected.empty()) {
    unbound.provisionable &= labels.named(selected);
  } else if (const TrialVolumes::Promise* promise = trial.promise_for(claim.key)) {
    follow(*promise, unbound);
  } else {
    unbound.offers = offers_for(claim, trial);
  }

  const CsiDriverSpec* driver = storage_.drivers().find(storage_class.driver);
  if (driver == nullptr || !driver->reports_capacity) return unbound;
  unbound.with_capacity = {};
  for (const StorageCapacitySpec* capacity : storage_.capacities().in_group(storage_class.key)) {
    if (capacity->largest_volume < claim.wanted.bytes) continue;
    unbound.with_capacity |=
        capacity->nodes.empty() ? labels.all() : labels.matching_any({{.labels = capacity->nodes}});
  }
  return unbound;
}

std::expected<std::vector<VolumeChoice>, Reason> VolumeBinding::choose(NodeId node) const {
  if (volume_missing_) return std::unexpected(Reason::VolumeMissing);
  if (!reachable_.contains(node)) return std::unexpected(Reason::VolumeAffinity);
  std::vector<VolumeChoice> choices;
  for (const Unbound& unbound : unbound_) {
    const auto offer = std::ranges::find_if(unbound.offers, [&](const Offer& o) {
      return o.reach.contains(node) && std::ranges::count(choices, o.volume->key, &VolumeChoice::volume) == 0;
    });
    const bool matched = offer != unbound.offers.end();
    if (!matched && !unbound.provisionable.contains(node)) return std::unexpected(Reason::NoVolumeToBind);
    if (!matched && !unbound.with_capacity.contains(node)) return std::unexpected(Reason::NoStorageCapacity);
    choices.push_back(
        {.claim = unbound.claim->key, .volume = matched ? offer->volume->key : "", .follows = unbound.follows});
  }
  return choices;
}

}  // namespace alicorn::constraints
