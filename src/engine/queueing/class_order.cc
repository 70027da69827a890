#include "engine/queueing/class_order.h"

#include <utility>
#include <vector>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {

// The only part of an order is not listed with its application, since a new key cannot move it.
void ClassOrder::add(PodSet& pod_set) {
  const auto [entry, is_new] = parts_.try_emplace(pod_set.owner);
  if (is_new) entry->second = std::make_unique<Part>(this);
  entry->second->pod_sets.insert(&pod_set);
  ++size_;
  last_found_ = {};
  if (is_new && parts_.size() > 2) pod_set.owner->shared_parts.add(*entry->second);
  if (is_new && parts_.size() == 2) {
    for (const auto& [owner, part] : parts_) owner->shared_parts.add(*part);
  }
}

void ClassOrder::remove(PodSet& pod_set) {
  const auto entry = parts_.find(pod_set.owner);
  entry->second->pod_sets.erase(&pod_set);
  --size_;
  last_found_ = {};
  if (!entry->second->pod_sets.empty()) return;
  if (parts_.size() > 1) pod_set.owner->shared_parts.remove(*entry->second);
  parts_.erase(entry);
  if (parts_.size() == 1) parts_.begin()->first->shared_parts.remove(*parts_.begin()->second);
}

void ClassOrder::change_key(WaitingApplication& owner, absl::FunctionRef<void()> change) {
  std::vector<std::unique_ptr<Part>> moving;
  for (const Part* part : owner.shared_parts) moving.push_back(std::move(part->order->parts_.extract(&owner).mapped()));
  change();
  for (std::unique_ptr<Part>& part : moving) {
    ClassOrder& order = *part->order;
    order.parts_.emplace(&owner, std::move(part));
    order.last_found_ = {};
  }
}

const PodSet* ClassOrder::at(std::size_t place) const {
  if (place >= size_) return nullptr;
  if (last_found_.second == nullptr || last_found_.first != place)
    last_found_ = {place, find([left = place](const PodSet&) mutable { return left-- == 0; })};
  return last_found_.second;
}

}  // namespace alicorn::engine
