#include <optional>
#include <string>
#include <string_view>

#include "codec/keys.h"
#include "webhook/review/identity.h"
#include "webhook/review/pod_draft.h"
#include "webhook/review/reviews.h"

namespace alicorn::webhook {
namespace {

// The API server stores the data as it was written, repeated keys and all, and the StatefulSet controller reads its
// fields in any letter case. So a user counts wherever it is named.
std::optional<std::string> refuse_stated_users_within(Json data, const User& requester,
                                                      const AdmissionSettings& settings) {
  for (const auto [key, value] : data.fields()) {
    std::optional<std::string> refusal;
    if (key == codec::kUserInfoKey || key == codec::kLegacyUserKey) {
      PodDraft pod{Json()};
      (key == codec::kUserInfoKey ? pod.annotations : pod.labels)[std::string(key)] = value.text();
      refusal = refuse_stated_user(pod, requester, settings);
    } else {
      refusal = refuse_stated_users_within(value, requester, settings);
    }
    if (refusal) return refusal;
  }
  return std::nullopt;
}

}  // namespace

Verdict review_revision(const Admission& admission, const ClusterState& cluster) {
  // A revision's data is immutable, so an update needs no review. A controller records a template as it is, even one
  // whose user cannot be read.
  if (admission.old_object || cluster.settings.bypass_auth || may_name_anybody(admission.requester, cluster.settings)) {
    return {};
  }
  return {.refusal = refuse_stated_users_within(admission.object["data"], admission.requester, cluster.settings)};
}

}  // namespace alicorn::webhook
