#pragma once

#include <string_view>

// The names by which YuniKorn's users address the scheduler.
namespace alicorn::codec {

constexpr std::string_view kSchedulerName = "yunikorn";

// Labels and annotations of pods.
constexpr std::string_view kAppIdKey = "yunikorn.apache.org/app-id";
constexpr std::string_view kLegacyAppIdKey = "applicationId";
constexpr std::string_view kSparkAppIdKey = "spark-app-selector";
constexpr std::string_view kSparkJobKey = "sparkoperator.k8s.io/app-name";
constexpr std::string_view kQueueKey = "yunikorn.apache.org/queue";
constexpr std::string_view kLegacyQueueKey = "queue";
constexpr std::string_view kUserInfoKey = "yunikorn.apache.org/user.info";
constexpr std::string_view kLegacyUserKey = "yunikorn.apache.org/username";
constexpr std::string_view kPlaceholderKey = "internal.yunikorn.apache.org/placeholder";
constexpr std::string_view kOldPlaceholderKey = "yunikorn.apache.org/placeholder";
constexpr std::string_view kLegacyPlaceholderKey = "placeholder";
constexpr std::string_view kTaskGroupNameKey = "yunikorn.apache.org/task-group-name";
constexpr std::string_view kTaskGroupsKey = "yunikorn.apache.org/task-groups";
constexpr std::string_view kPolicyParametersKey = "yunikorn.apache.org/schedulingPolicyParameters";
// Also an annotation of priority classes.
constexpr std::string_view kAllowPreemptionKey = "yunikorn.apache.org/allow-preemption";
constexpr std::string_view kIgnoreApplicationKey = "yunikorn.apache.org/ignore-application";

// The annotations that Alicorn writes with a bind.
constexpr std::string_view kPlaceholderUsedKey = "alicorn.placeholder-used.v1";
constexpr std::string_view kBorrowedUntilKey = "alicorn.borrowed-until.v1";

// What limits the run time of a pod, on itself or its Job.
constexpr std::string_view kRunTimeKey = "alicorn.runtime";
constexpr std::string_view kKueueRunTimeKey = "kueue.x-k8s.io/max-exec-time-seconds";

// What links a pod to its group.
constexpr std::string_view kCoschedulingGroupKey = "scheduling.x-k8s.io/pod-group";
constexpr std::string_view kVolcanoGroupKey = "scheduling.k8s.io/group-name";
constexpr std::string_view kKueueGroupKey = "kueue.x-k8s.io/pod-group-name";
constexpr std::string_view kKueueTotalCountKey = "kueue.x-k8s.io/pod-group-total-count";

// What operators write on the members.
constexpr std::string_view kVolcanoTaskKey = "volcano.sh/task-spec";
constexpr std::string_view kReplicatedJobKey = "jobset.sigs.k8s.io/replicatedjob-name";
constexpr std::string_view kJobSetExclusiveKey = "alpha.jobset.sigs.k8s.io/exclusive-topology";
constexpr std::string_view kLeaderWorkerExclusiveKey = "leaderworkerset.sigs.k8s.io/exclusive-topology";

// Tags of a membership.
constexpr std::string_view kPolicyParametersTag = "yunikorn.apache.org/schedulingpolicyparameters";
constexpr std::string_view kPullSecretsTag = "imagepullsecrets";

// An annotation of PersistentVolumeClaims.
constexpr std::string_view kExtendedClaimKey = "resource.kubernetes.io/extended-resource-claim";
constexpr std::string_view kSelectedNodeKey = "volume.kubernetes.io/selected-node";

// Annotations of namespaces.
constexpr std::string_view kParentQueueKey = "yunikorn.apache.org/parentqueue";
constexpr std::string_view kQuotaKey = "yunikorn.apache.org/namespace.quota";
constexpr std::string_view kLegacyMaxCpuKey = "yunikorn.apache.org/namespace.max.cpu";
constexpr std::string_view kLegacyMaxMemoryKey = "yunikorn.apache.org/namespace.max.memory";
constexpr std::string_view kGuaranteedKey = "yunikorn.apache.org/namespace.guaranteed";
constexpr std::string_view kMaxAppsKey = "yunikorn.apache.org/namespace.maxApps";
constexpr std::string_view kProcessNamespaceKey = "yunikorn.apache.org/namespace.enableYuniKorn";
constexpr std::string_view kLabelNamespaceKey = "yunikorn.apache.org/namespace.generateAppId";

}  // namespace alicorn::codec
