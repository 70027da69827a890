#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/resource_map.h"
#include "base/time.h"
#include "config/access.h"
#include "model/node_filter.h"
#include "model/peer_rules.h"
#include "model/volume_needs.h"

namespace alicorn {

constexpr std::string_view kAnonymousUser = "nobody";

enum class OwnerKind : std::uint8_t { Other, Node, DaemonSet, ReplicaSet, StatefulSet };

// What a pod says about its application. Only the first pod of an application is listened to.
struct Membership {
  std::string application_id;  // Never empty: generated if the pod gives none.
  std::string queue;
  User user = {.name = std::string(kAnonymousUser)};  // Without groups, the partition's resolver supplies them.
  StringMap tags;         // Those that placement rules can read from the pod's own fields, by lower-case name.
  std::string spark_run;  // The label spark-app-selector, which each retry of a Spark job draws anew.
  std::string spark_job;  // The label that names its SparkApplication.
  std::string task_group;
  bool placeholder = false;
  std::vector<std::string> warnings;  // For the pod's owner: conflicting or malformed labels and annotations.
};

// The condition PodScheduled while it is False. Otherwise both are empty.
struct WaitingCondition {
  std::string reason;
  std::string message;

  bool operator==(const WaitingCondition&) const = default;
};

// One version of a pod that has not ended. Of another scheduler's pod, only what its node needs to know is filled in.
struct PodSpec {
  std::string uid;
  std::string namespace_name;
  std::string name;
  std::string resource_version;
  Instant created;
  StringMap labels;
  OwnerKind owner = OwnerKind::Other;

  bool ours = true;
  Membership membership;
  ResourceMap requests;  // All positive, and with pods: 1.
  std::int32_t priority = 0;
  NodeFilterSpec node_filter;
  PeerRulesSpec peer_rules;
  VolumeNeeds volumes;
  // Why the pod cannot be placed safely, such as a hard constraint that we cannot evaluate. A sentence for its owner.
  std::string unsupported;
  std::vector<std::string> gates;

  bool deleting = false;
  std::string node_name;
  Instant bound_at;  // When PodScheduled became True, or else `created`.
  WaitingCondition waiting;
};

using PodSpecPtr = std::shared_ptr<const PodSpec>;

}  // namespace alicorn
