#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <string>
#include <tuple>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {

// The pod sets on offer that belong to DaemonSets. Their pods have one node each, so they go before pods that could go
// elsewhere. Anybody can claim such an owner, so a tenant's pod passes only pods of its own namespace and queue.
class DaemonPods {
 public:
  void add(PodSet& pod_set);
  void remove(PodSet& pod_set);

  PodSet* first_trusted() const { return trusted_.empty() ? nullptr : *trusted_.begin(); }
  // The first pod set of a tenant's DaemonSet that goes before `pod` on the node, if any.
  PodSet* first_ahead_of(const Pod& pod, const Node& node) const;

 private:
  using PodSets = absl::btree_set<PodSet*, ByFirstPod>;
  using QueueNamespaceNode = std::tuple<const Queue*, std::string, std::string>;
  static QueueNamespaceNode key_of(const PodSet& pod_set);

  PodSets trusted_;
  absl::flat_hash_map<QueueNamespaceNode, PodSets> of_tenants_;
};

}  // namespace alicorn::engine
