#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "codec/application_id.h"
#include "codec/keys.h"
#include "codec/text.h"
#include "webhook/review/identity.h"
#include "webhook/review/pod_draft.h"
#include "webhook/review/reviews.h"

namespace alicorn::webhook {
namespace {

// The scheduler cannot schedule its own pods, nor those of this webhook. In other namespaces the label is a tenant's.
bool is_part_of_scheduler(const PodDraft& pod, std::string_view namespace_name, const ClusterState& cluster) {
  return namespace_name == cluster.own_namespace && pod.label("app") == "yunikorn";
}

bool is_placeholder_from_scheduler(const PodDraft& pod, const User& requester, const ClusterState& cluster) {
  const auto is_from = [&](std::string_view account) {
    return requester.name == fmt::format("system:serviceaccount:{}:{}", cluster.own_namespace, account);
  };
  return pod.annotation(codec::kPlaceholderKey) == "true" &&
         (is_from("alicorn-scheduler") || is_from("yunikorn-admin"));
}

void set_user(PodDraft& pod, const Admission& admission, const ClusterState& cluster) {
  if (is_placeholder_from_scheduler(pod, admission.requester, cluster)) {
    // A placeholder counts for its application's user, and not for the scheduler. So the user that YuniKorn copies in
    // from the task group is removed.
    pod.labels.erase(std::string(codec::kLegacyUserKey));
    pod.annotations.erase(std::string(codec::kUserInfoKey));
  } else if (cluster.processes(admission.namespace_name) &&
             cluster.settings.scheduler_names.contains(pod.scheduler_name)) {
    name_requester(pod, admission.requester);
  }
}

bool names_application(const PodDraft& pod) {
  return !pod.label(codec::kAppIdKey).empty() || !pod.annotation(codec::kAppIdKey).empty() ||
         !pod.label(codec::kLegacyAppIdKey).empty() || !pod.label(codec::kSparkAppIdKey).empty();
}

void copy_label(PodDraft& pod, std::string_view from, std::string_view to) {
  if (std::string value(pod.label(from)); !value.empty()) pod.labels[std::string(to)] = std::move(value);
}

void set_application(PodDraft& pod, std::string_view namespace_name, const AdmissionSettings& settings) {
  if (!names_application(pod)) {
    const std::string id =
        codec::generated_application_id(namespace_name, {.generate_unique_app_id = settings.generate_unique_app_id});
    // An ID that was cut short may end in a hyphen, and the API server would refuse a pod with such a label.
    (codec::is_label_value(id) ? pod.labels : pod.annotations)[std::string(codec::kAppIdKey)] = id;
  }
  copy_label(pod, codec::kAppIdKey, codec::kLegacyAppIdKey);
  copy_label(pod, codec::kQueueKey, codec::kLegacyQueueKey);
}

void set_allow_preemption(PodDraft& pod, const ClusterState& cluster) {
  std::string& allows = pod.annotations[std::string(codec::kAllowPreemptionKey)];
  if (allows == "true" || allows == "false") return;
  allows = cluster.allows_preemption(pod.original["spec"]["priorityClassName"].text()) ? "true" : "false";
}

Verdict review_new_pod(const Admission& admission, const ClusterState& cluster) {
  PodDraft pod(admission.object);
  const bool handed_over =
      cluster.processes(admission.namespace_name) && !is_part_of_scheduler(pod, admission.namespace_name, cluster);
  const SchedulerNames& served = cluster.settings.scheduler_names;
  if (handed_over) pod.scheduler_name = served.own();

  if (!cluster.settings.bypass_auth) {
    set_user(pod, admission, cluster);
    if (auto refusal = refuse_stated_user(pod, admission.requester, cluster.settings))
      return {.refusal = std::move(refusal)};
  }

  if (handed_over && cluster.labels(admission.namespace_name)) {
    set_application(pod, admission.namespace_name, cluster.settings);
    set_allow_preemption(pod, cluster);
  } else if (handed_over) {
    pod.annotations[std::string(codec::kIgnoreApplicationKey)] = "true";
  }
  return {.patch = pod.patch()};
}

Verdict review_pod_update(const Admission& admission, const ClusterState& cluster) {
  const PodDraft before(admission.old_object);
  const PodDraft after(admission.object);
  if (state_same_user(before, after)) return {};
  if (cluster.settings.bypass_auth && !cluster.processes(admission.namespace_name)) return {};
  if (before.annotation(codec::kUserInfoKey) != after.annotation(codec::kUserInfoKey)) {
    return {.refusal =
                fmt::format("user info annotation change is not allowed. Leave {} as it is, or create a new pod.",
                            codec::kUserInfoKey)};
  }
  if (cluster.settings.bypass_auth) return {};
  return {.refusal = refuse_stated_user(after, admission.requester, cluster.settings)};
}

}  // namespace

Verdict review_binding(const Admission& admission) {
  const PodDraft binding(admission.object);
  if (!binding.annotations.contains(codec::kUserInfoKey) && !binding.labels.contains(codec::kLegacyUserKey)) {
    return {};
  }
  return {.refusal = fmt::format("A binding may not change a pod's user. Remove {} and {} from it.",
                                 codec::kUserInfoKey, codec::kLegacyUserKey)};
}

Verdict review_pod(const Admission& admission, const ClusterState& cluster) {
  return admission.old_object ? review_pod_update(admission, cluster) : review_new_pod(admission, cluster);
}

Verdict verify_pod(const Admission& admission, const ClusterState& cluster) {
  if (admission.old_object) return review_pod_update(admission, cluster);
  if (cluster.settings.bypass_auth) return {};
  return {.refusal = refuse_stated_user(PodDraft(admission.object), admission.requester, cluster.settings)};
}

}  // namespace alicorn::webhook
