#include "model/spec_sharing.h"

#include <absl/hash/hash.h>

#include <functional>
#include <string>
#include <utility>

namespace alicorn {
namespace {

void share_parts(PodSpec& pod, const PodSpec& sibling) {
  pod.labels.share_if_equal(sibling.labels);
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
  Shared<ResourceMap>& requests = requests_[absl::HashOf(*pod.requests) % kSlots];
  pod.requests.share_if_equal(requests);
  requests = pod.requests;
  PodSpecPtr shared = std::make_shared<const PodSpec>(std::move(pod));
  latest = shared;
  return shared;
}

}  // namespace alicorn
