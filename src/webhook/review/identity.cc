#include "webhook/review/identity.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "codec/keys.h"
#include "codec/text.h"
#include "codec/user_info.h"

namespace alicorn::webhook {
namespace {

using codec::kLegacyUserKey;
using codec::kUserInfoKey;

struct StatedUser {
  std::string_view annotation;
  std::string_view label;  // Empty if the annotation is set, since the label then does not count.

  bool operator==(const StatedUser&) const = default;
};

StatedUser stated_user_of(const PodDraft& pod) {
  const std::string_view annotation = pod.annotation(kUserInfoKey);
  return {.annotation = annotation, .label = annotation.empty() ? pod.label(kLegacyUserKey) : ""};
}

// Leaving out a group is a forgery too, since the pod would escape that group's limits.
bool are_same_user(const User& a, const User& b) {
  return a.name == b.name && std::set(a.groups.begin(), a.groups.end()) == std::set(b.groups.begin(), b.groups.end());
}

// The message up to the key is YuniKorn's wording.
std::string not_allowed(const User& requester, std::string_view place, std::string_view key) {
  return fmt::format(
      "user {} with groups [{}] is not allowed to set user {} {}. Remove it, or have the user listed in "
      "admissionController.accessControl.externalUsers.",
      requester.name, fmt::join(requester.groups, ","), place, key);
}

}  // namespace

bool may_name_anybody(const User& requester, const AdmissionSettings& settings) {
  const auto is_trusted = [&settings](const std::string& group) { return settings.external_groups.match(group); };
  return (settings.trust_controllers && settings.system_users.match(requester.name)) ||
         settings.external_users.match(requester.name) || std::ranges::any_of(requester.groups, is_trusted);
}

void name_requester(PodDraft& pod, const User& requester) {
  if (pod.annotation(kUserInfoKey).empty()) pod.annotations[std::string(kUserInfoKey)] = codec::user_info_of(requester);
}

bool state_same_user(const PodDraft& a, const PodDraft& b) { return stated_user_of(a) == stated_user_of(b); }

std::optional<std::string> refuse_stated_user(const PodDraft& pod, const User& requester,
                                              const AdmissionSettings& settings) {
  const auto [annotation, label] = stated_user_of(pod);
  if (annotation.empty()) {
    if (label.empty() || label == requester.name || may_name_anybody(requester, settings)) return std::nullopt;
    return not_allowed(requester, "label", kLegacyUserKey);
  }
  const std::optional<User> stated = codec::parse_user_info(annotation);
  if (stated && are_same_user(*stated, requester)) return std::nullopt;
  if (!may_name_anybody(requester, settings)) return not_allowed(requester, "annotation", kUserInfoKey);
  if (stated) return std::nullopt;
  return fmt::format(
      R"(No user can be read from {} of the annotation {}. Write it as {{"user": "ann", "groups": ["ops"]}}.)",
      codec::excerpt(annotation), kUserInfoKey);
}

}  // namespace alicorn::webhook
