#include "model/spec_sharing.h"

#include <absl/hash/hash.h>

#include <functional>
#include <string>
#include <utility>

namespace alicorn {
namespace {

template <typename Value>
Shared<Value> shared_copy(const Shared<Value>& value, std::vector<Shared<Value>>& by_hash) {
  Shared<Value>& latest = by_hash[absl::HashOf(*value) % by_hash.size()];
  if (latest != value) latest = value;
  return latest;
}

void share_parts(PodSpec& pod, const PodSpec& sibling) {
  pod.labels.share_with(sibling.labels);
  pod.membership.share_if_equal(sibling.membership);
  pod.priority_class.share_if_equal(sibling.priority_class);
  pod.node_filter.share_if_equal(sibling.node_filter);
  pod.peer_rules.share_if_equal(sibling.peer_rules);
  pod.preferences.share_if_equal(sibling.preferences);
  pod.volumes.share_if_equal(sibling.volumes);
  pod.devices.share_if_equal(sibling.devices);
  pod.waiting.share_if_equal(sibling.waiting);
}

}  // namespace

PodSpecPtr SpecSharing::share(PodSpec pod) {
  // Other schedulers' pods have no application, but are listed by name, and so one controller's after another.
  const std::hash<std::string> hash;
  std::size_t family = hash(pod.namespace_name);
  if (pod.ours) family += 3 * hash(pod.membership->application_id) + 5 * hash(pod.membership->task_group);
  std::weak_ptr<const PodSpec>& latest = latest_[family % kSlots];
  if (const PodSpecPtr sibling = latest.lock()) share_parts(pod, *sibling);
  pod.requests = shared_copy(pod.requests, requests_);
  pod.labels.share_own_values([this](const Shared<StringMap>& own) { return shared_copy(own, own_labels_); });
  PodSpecPtr shared = std::make_shared<const PodSpec>(std::move(pod));
  latest = shared;
  return shared;
}

}  // namespace alicorn
