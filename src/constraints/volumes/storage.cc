#include "constraints/volumes/storage.h"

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
  std::visit(Overloaded{[&](const std::shared_ptr<const ClaimSpec>& spec) { claims_.seen(key, spec); },
                        [&](const std::shared_ptr<const VolumeSpec>& spec) { volumes_.seen(key, spec); },
                        [&](const std::shared_ptr<const StorageClassSpec>& spec) { classes_.seen(key, spec); },
                        [&](const std::shared_ptr<const CsiNodeSpec>& spec) { csi_nodes_.seen(key, spec); },
                        [&](const std::shared_ptr<const CsiDriverSpec>& spec) { drivers_.seen(key, spec); },
                        [&](const std::shared_ptr<const StorageCapacitySpec>& spec) { capacities_.seen(key, spec); },
                        [&](const std::shared_ptr<const AttachmentSpec>& spec) { attachments_.seen(key, spec); }},
             object);
  ++changes_;
}

void Storage::gone(Source source, const std::string& key) {
  with_kind(source, [&](auto& objects) { objects.gone(key); });
}

void Storage::list_started(Source source) {
  with_kind(source, [](auto& objects) { objects.list_started(); });
}

void Storage::list_ended(Source source) {
  with_kind(source, [](auto& objects) {
    for (const std::string& key : objects.unlisted()) objects.gone(key);
  });
}

void Storage::promise(const std::vector<VolumeChoice>& choices, const std::string& node) {
  for (const auto& [claim, volume, follows] : choices) {
    Promise& promise = promises_[claim];
    if (promise.pods++ != 0) continue;
    promise.volume = volume;
    if (volume.empty()) {
      promise.node = node;
    } else {
      promised_claims_[volume] = claim;
    }
  }
  ++changes_;
}

void Storage::withdraw(const std::vector<VolumeChoice>& choices) {
  for (const VolumeChoice& choice : choices) {
    const auto promise = promises_.find(choice.claim);
    if (--promise->second.pods != 0) continue;
    promised_claims_.erase(promise->second.volume);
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

std::vector<const VolumeSpec*> Storage::unreserved_volumes() const {
  std::vector<const VolumeSpec*> unreserved;
  for (const VolumeSpec* volume : volumes_.in_group("")) {
    if (volume->available && promised_to(volume->key) == nullptr) unreserved.push_back(volume);
  }
  return unreserved;
}

}  // namespace alicorn::constraints
