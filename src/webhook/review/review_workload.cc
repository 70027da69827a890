#include <simdjson.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "codec/keys.h"
#include "webhook/review/identity.h"
#include "webhook/review/pod_draft.h"
#include "webhook/review/reviews.h"
#include "webhook/review/workload_kinds.h"

namespace alicorn::webhook {
namespace {

// Returns null if the object is not a workload, or if users are neither added nor checked.
const WorkloadKind* kind_to_review(const Admission& admission, const AdmissionSettings& settings) {
  const auto* kind = std::ranges::find(kWorkloadKinds, admission.kind, &WorkloadKind::name);
  return kind == kWorkloadKinds.end() || settings.bypass_auth ? nullptr : kind;
}

Json template_of(Json object, const WorkloadKind& kind) {
  simdjson::dom::element found;
  if (!object || object.element().at_pointer(kind.template_pointer).get(found) != simdjson::SUCCESS) return {};
  return Json(found);
}

// The Deployment controller knows its ReplicaSet by the template. If we changed that template, the controller would
// create ReplicaSets without end.
bool must_stay_as_written(const Admission& admission, const AdmissionSettings& settings) {
  const std::string& user = admission.requester.name;
  return admission.kind == "ReplicaSet" &&
         (settings.system_users.match(user) || user == "system:kube-controller-manager");
}

// A manifest that replaces the object knows nothing of our annotation. Without the annotation the pods would count for
// the controller's user, and a Job's template may not change at all.
void keep_submitter(PodDraft& pod, const PodDraft& before) {
  const std::string_view submitter = before.annotation(codec::kUserInfoKey);
  if (!submitter.empty() && pod.annotation(codec::kUserInfoKey).empty()) {
    pod.annotations[std::string(codec::kUserInfoKey)] = submitter;
  }
}

}  // namespace

Verdict review_workload(const Admission& admission, const ClusterState& cluster) {
  const WorkloadKind* kind = kind_to_review(admission, cluster.settings);
  if (kind == nullptr) return {};
  PodDraft pod(template_of(admission.object, *kind));
  if (!pod.original) return {};

  const PodDraft before(template_of(admission.old_object, *kind));
  if (admission.old_object) {
    keep_submitter(pod, before);  // An update names no new user, since scaling must not restart every pod.
  } else if (cluster.processes(admission.namespace_name) && !must_stay_as_written(admission, cluster.settings)) {
    name_requester(pod, admission.requester);
  }
  if (!state_same_user(pod, before)) {
    if (auto refusal = refuse_stated_user(pod, admission.requester, cluster.settings))
      return {.refusal = std::move(refusal)};
  }
  return {.patch = pod.patch(kind->template_pointer)};
}

Verdict verify_workload(const Admission& admission, const ClusterState& cluster) {
  const WorkloadKind* kind = kind_to_review(admission, cluster.settings);
  if (kind == nullptr) return {};
  const PodDraft pod(template_of(admission.object, *kind));
  if (state_same_user(pod, PodDraft(template_of(admission.old_object, *kind)))) return {};
  return {.refusal = refuse_stated_user(pod, admission.requester, cluster.settings)};
}

}  // namespace alicorn::webhook
