#pragma once

#include <map>
#include <set>
#include <string>

#include "harness/storage_objects.h"
#include "model/facts.h"
#include "model/view.h"

namespace alicorn::test {

// What the engine has been told, kept apart from what it has made of that.
struct Heard {
  std::map<std::string, StringMap> namespace_labels;
  StorageObjects storage;
  std::set<std::string> nodes;
  std::map<std::string, PodSpecPtr> pods;         // By UID.
  std::map<std::string, std::string> first_pods;  // The name of each application's, by its ID.
  std::set<std::string> once_victims;             // UIDs. One whose deletion failed is taken last from then on.
  bool standing_by = false;

  void note(const Fact& fact);
  void note_first_pods(const ClusterView& view);
};

// Whether the pod has the special rights of a DaemonSet's.
inline bool is_trusted_daemon(const PodSpec& pod, const ClusterView& view) {
  return !pod.node_filter->required_node.empty() &&
         view.configuration->settings.trusts_daemon_sets_in(pod.namespace_name);
}

}  // namespace alicorn::test
