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
  std::map<std::string, PodGroupKey> succeeded;   // By UID.
  std::set<Source> listed;                        // At any time since the start.
  std::set<std::string> asks_for_topology;        // The application IDs of all pods and groups that ever have.
  bool has_device_classes = false;                // At any time since the start.
  bool standing_by = false;

  bool has_listed_groups() const {
    return listed.contains(Source::CoschedulingGroups) && listed.contains(Source::VolcanoGroups);
  }
  bool involves_devices(const PodSpec& pod) const {
    return !pod.devices->claims.empty() || (has_device_classes && pod.requests->contains("gpu"));
  }
  void note(const Fact& fact);
  void note_first_pods(const ClusterView& view);
};

inline bool is_daemon(const PodSpec& pod) {
  return !pod.node_filter->required_node.empty() && !pod.membership->pod_group;
}

// Whether the pod has the special rights of a DaemonSet's.
inline bool is_trusted_daemon(const PodSpec& pod, const ClusterView& view) {
  return is_daemon(pod) && view.configuration->settings.trusts_daemon_sets_in(pod.namespace_name);
}

}  // namespace alicorn::test
