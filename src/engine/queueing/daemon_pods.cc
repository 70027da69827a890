#include "engine/queueing/daemon_pods.h"

#include "engine/state/state.h"

namespace alicorn::engine {

void DaemonPods::add(PodSet& pod_set) {
  (pod_set.pod_class->trusted_daemon ? trusted_ : of_tenants_[key_of(pod_set)]).insert(&pod_set);
}

void DaemonPods::remove(PodSet& pod_set) {
  if (pod_set.pod_class->trusted_daemon) {
    trusted_.erase(&pod_set);
    return;
  }
  const auto found = of_tenants_.find(key_of(pod_set));
  found->second.erase(&pod_set);
  if (found->second.empty()) of_tenants_.erase(found);
}

PodSet* DaemonPods::first_ahead_of(const Pod& pod, const Node& node) const {
  if (of_tenants_.empty() || pod.has_required_node()) return nullptr;
  const auto found = of_tenants_.find({pod.application->queue, pod.spec->namespace_name, node.spec->name});
  return found == of_tenants_.end() ? nullptr : *found->second.begin();
}

DaemonPods::QueueNamespaceNode DaemonPods::key_of(const PodSet& pod_set) {
  const PodSpec& pod = *pod_set.first_pod().spec;
  return {pod_set.pod_class->queue, pod.namespace_name, pod.node_filter->required_node};
}

}  // namespace alicorn::engine
