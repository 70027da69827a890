#include "constraints/volumes/storage.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <variant>

#include "base/check.h"
#include "base/overloaded.h"

namespace alicorn::constraints {

template <typename Visit>
void Storage::with_kind(Source source, Visit visit) {
  switch (source) {
    case Source::Claims: visit(claims_); break;
    case Source::Volumes: visit(volumes_); break;
    case Source::StorageClasses: visit(classes_); break;
    case Source::CsiNodes: visit(csi_nodes_); break;
    case Source::CsiDrivers: visit(drivers_); break;
    case Source::StorageCapacities: visit(capacities_); break;
    case Source::Attachments: visit(attachments_); break;
    default: check(false, "the source is one of storage");
  }
  ++changes_;
}

void Storage::seen(const StorageObject& object) {
  const std::string& key = key_of(object);
  gone(source_of(object), key);
  std::visit(Overloaded{[&](const std::shared_ptr<const ClaimSpec>& spec) { claims_.seen(key, spec); },
                        [&](const std::shared_ptr<const VolumeSpec>& spec) { volumes_.seen(key, spec); },
                        [&](const std::shared_ptr<const StorageClassSpec>& spec) { classes_.seen(key, spec); },
                        [&](const std::shared_ptr<const CsiNodeSpec>& spec) { csi_nodes_.seen(key, spec); },
                        [&](const std::shared_ptr<const CsiDriverSpec>& spec) { drivers_.seen(key, spec); },
                        [&](const std::shared_ptr<const StorageCapacitySpec>& spec) { capacities_.seen(key, spec); },
                        [&](const std::shared_ptr<const AttachmentSpec>& spec) { attachments_.seen(key, spec); }},
             object);
  std::visit([this](const auto& spec) { follow(*spec, /*comes=*/true); }, object);
}

void Storage::gone(Source source, const std::string& key) {
  with_kind(source, [&](auto& objects) {
    if (const auto* spec = objects.find(key)) follow(*spec, /*comes=*/false);
    objects.gone(key);
  });
}

void Storage::follow(const ClaimSpec& claim, bool comes) {
  news_.claims.push_back(claim.key);
  if (!comes) news_.claims_before.push_back(claims_.share(claim.key));
}

void Storage::follow(const VolumeSpec& volume, bool comes) {
  if (promised_to(volume.key) == nullptr) set_free(&volume, comes);
  if (const std::string* claim = promised_to(volume.key)) news_.claims.push_back(*claim);
  if (!volume.claim.empty()) news_.claims.push_back(volume.claim);
  for (const ClaimSpec* claim : claims_.in_group(volume.key)) news_.claims.push_back(claim->key);
  if (const auto nodes = attached_to_.find(volume.key); nodes != attached_to_.end())
    std::ranges::copy(nodes->second, std::back_inserter(news_.nodes));
}

void Storage::follow(const StorageCapacitySpec& capacity, bool comes) {
  std::vector<NodeSelectorTerm> terms;
  if (!capacity.nodes.empty()) terms.push_back({.labels = capacity.nodes});
  Capacities& of_class = capacities_by_class_[capacity.storage_class];
  comes ? of_class.add(capacity, terms) : of_class.remove(capacity, terms);
  if (of_class.empty()) capacities_by_class_.erase(capacity.storage_class);
  if (comes) note_nodes(terms);
}

void Storage::follow(const AttachmentSpec& attachment, bool comes) {
  std::vector<std::string>& nodes = attached_to_[attachment.volume];
  comes ? nodes.push_back(attachment.node) : void(nodes.erase(std::ranges::find(nodes, attachment.node)));
  if (nodes.empty()) attached_to_.erase(attachment.volume);
  if (!comes) news_.nodes.push_back(attachment.node);
}

// It ignores a volume that is missing, reserved or not available.
void Storage::set_free(const VolumeSpec* volume, bool is_free) {
  if (volume == nullptr || !volume->available || !volume->claim.empty()) return;
  static const std::vector<NodeSelectorTerm> all_nodes;
  const std::vector<NodeSelectorTerm>& terms = volume->node_affinity ? *volume->node_affinity : all_nodes;
  FreeVolumes& of_class = free_volumes_[volume->offered.storage_class];
  is_free ? of_class.add(*volume, terms) : of_class.remove(*volume, terms);
  if (of_class.empty()) free_volumes_.erase(volume->offered.storage_class);
  // A pod's claims choose one after another, so with one volume fewer they may all find one.
  note_nodes(terms);
}

void Storage::note_nodes(const std::vector<NodeSelectorTerm>& terms) {
  constexpr std::size_t kMostSelections = 256;  // Each costs a set of nodes.
  news_.concerns_all |= terms.empty() || news_.selected_nodes.size() == kMostSelections;
  if (!news_.concerns_all) news_.selected_nodes.push_back(terms);
}

void Storage::list_started(Source source) {
  with_kind(source, [](auto& objects) { objects.list_started(); });
}

void Storage::list_ended(Source source) {
  with_kind(source, [&](auto& objects) {
    for (const std::string& key : objects.unlisted()) gone(source, key);
  });
}

void Storage::promise(const std::vector<VolumeChoice>& choices, const std::string& node) {
  for (const auto& [claim, volume, follows] : choices) {
    Promise& promise = promises_[claim];
    if (promise.pods++ != 0) continue;
    promise.volume = volume;
    news_.claims.push_back(claim);
    if (volume.empty()) {
      promise.node = node;
    } else {
      promised_claims_[volume] = claim;
      set_free(volumes_.find(volume), /*is_free=*/false);
    }
  }
  ++changes_;
}

void Storage::withdraw(const std::vector<VolumeChoice>& choices) {
  for (const VolumeChoice& choice : choices) {
    const auto promise = promises_.find(choice.claim);
    if (--promise->second.pods != 0) continue;
    promised_claims_.erase(promise->second.volume);
    set_free(volumes_.find(promise->second.volume), /*is_free=*/true);
    news_.claims.push_back(choice.claim);
    promises_.erase(promise);
  }
  ++changes_;
}

const std::string& Storage::selected_node(const ClaimSpec& claim) const {
  const auto promise = promises_.find(claim.key);
  return promise == promises_.end() || !claim.selected_node.empty() ? claim.selected_node : promise->second.node;
}

const std::string* Storage::promised_to(const std::string& volume) const {
  const auto found = promised_claims_.find(volume);
  return found == promised_claims_.end() ? nullptr : &found->second;
}

const VolumeSpec* Storage::promised_for(const ClaimSpec& claim) const {
  const auto promise = promises_.find(claim.key);
  return promise == promises_.end() ? nullptr : volumes_.find(promise->second.volume);
}

const FreeVolumes* Storage::free_volumes_of(const std::string& storage_class) const {
  const auto found = free_volumes_.find(storage_class);
  return found == free_volumes_.end() ? nullptr : &found->second;
}

const Capacities* Storage::capacities_of(const std::string& storage_class) const {
  const auto found = capacities_by_class_.find(storage_class);
  return found == capacities_by_class_.end() ? nullptr : &found->second;
}

}  // namespace alicorn::constraints
