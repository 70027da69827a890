#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/resource_map.h"
#include "base/shared.h"
#include "base/time.h"
#include "config/access.h"
#include "model/gang.h"
#include "model/node_filter.h"
#include "model/peer_rules.h"
#include "model/pod_devices.h"
#include "model/pod_group.h"
#include "model/pod_labels.h"
#include "model/preferences.h"
#include "model/topology.h"
#include "model/volume_needs.h"

namespace alicorn {

constexpr std::string_view kAnonymousUser = "nobody";

enum class OwnerKind : std::uint8_t {
  Other,  // None, or one that gives up on a pod that keeps failing: a Job, or Spark.
  Node,
  DaemonSet,
  Controller,  // Any other. It creates a failed pod again, without end.
};

// What a pod says about its application and its part in that. On the application, only its first pod is listened to.
struct Membership {
  std::string application_id;        // Never empty: generated if the pod gives none.
  bool shares_generated_id = false;  // The ID is the one for all of its namespace's pods that give none.
  std::string queue;
  User user = {.name = std::string(kAnonymousUser)};  // Without groups, the partition's resolver supplies them.
  StringMap tags;         // Those that placement rules can read from the pod's own fields, by lower-case name.
  std::string spark_run;  // The label spark-app-selector, which each retry of a Spark job draws anew.
  std::string spark_job;  // The label that names its SparkApplication.
  std::string task_group;
  std::shared_ptr<const GangSpec> gang;  // Null without task groups, with faulty ones, or if they have no members.
  bool has_task_groups = false;          // The annotation is there, whatever it says.
  bool placeholder = false;              // Only with a task group.
  std::string placeholder_owner;         // The UID of the pod that a placeholder belongs to.
  // When the placeholder that this pod took over was created, as our bind wrote it on the pod.
  std::optional<Instant> took_over;

  std::optional<Duration> run_limit;        // The shortest that the pod itself declares.
  std::optional<Duration> active_deadline;  // The one that the kubelet enforces.
  std::string job;                          // The name of the batch Job that owns it, which may declare one too.
  // When the loan of held room ends under which this pod started, as our bind wrote it on the pod.
  std::optional<Instant> borrowed_until;
  std::optional<PodGroupLink> pod_group;  // Never with a task group.
  Shared<TopologyRequest> topology;       // Only with a task group or a pod group.

  // For the pod's owner: conflicting or malformed labels and annotations. A placeholder has none.
  std::vector<std::string> warnings;
  std::vector<std::string> gang_warnings;

  bool operator==(const Membership&) const = default;
};

// What an unbound pod's status says: the condition PodScheduled while it is False, and nominatedNodeName.
struct WaitingCondition {
  std::string reason;
  std::string message;
  std::string nominated_node;

  bool operator==(const WaitingCondition&) const = default;
};

// One version of a pod that has not ended. Of another scheduler's pod, only what its node needs to know is filled in.
// What is Shared is mostly empty, or the same throughout an application: see SpecSharing.
struct PodSpec {
  std::string uid;
  std::string namespace_name;
  std::string name;
  std::string resource_version;
  Instant created;
  PodLabels labels;
  OwnerKind owner = OwnerKind::Other;
  bool restarts_always = false;  // Its restartPolicy, under which it never ends by itself.
  bool deleting = false;

  bool ours = true;
  Shared<Membership> membership;
  MemberRank rank;
  Shared<ResourceMap> requests;  // All positive, and with pods: 1.
  Shared<std::string> priority_class;
  std::int32_t priority = 0;
  bool may_preempt = true;
  std::optional<bool> allows_preemption;  // The pod's own wish, which beats that of its priority class.
  Shared<NodeFilterSpec> node_filter;
  Shared<PeerRulesSpec> peer_rules;
  Shared<PreferencesSpec> preferences;
  Shared<VolumeNeeds> volumes;
  Shared<PodDevices> devices;
  // Why the pod cannot be placed safely, such as a hard constraint that we cannot evaluate. A sentence for its owner.
  Shared<std::string> unsupported;
  Shared<std::vector<std::string>> gates;

  Instant deleted_at;                                // While it is being deleted: when that was asked for.
  Duration grace_period = std::chrono::seconds(30);  // That of the deletion, or else the pod's own.
  std::string node_name;
  Instant bound_at;  // When PodScheduled became True, or else `created`.
  Shared<WaitingCondition> waiting;
};

inline std::string full_name(const PodSpec& pod) { return pod.namespace_name + "/" + pod.name; }

// For a pod that has a group.
inline PodGroupKey group_key_of(const PodSpec& pod) {
  const Membership& membership = pod.membership;
  return {.api = membership.pod_group->api, .namespace_name = pod.namespace_name, .name = membership.application_id};
}

using PodSpecPtr = std::shared_ptr<const PodSpec>;

}  // namespace alicorn
