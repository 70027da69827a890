#include "workload/membership.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/plain_values.h"
#include "workload/application_id.h"
#include "workload/gang_policy.h"
#include "workload/keys.h"
#include "workload/task_groups.h"
#include "workload/text.h"
#include "workload/user_info.h"

namespace alicorn::workload {
namespace {

// One of the places where a pod can give a value.
struct Mention {
  std::string_view place;
  std::string_view key;
  std::string_view value;
};

// In order of precedence.
using Mentions = std::initializer_list<Mention>;

struct Metadata {
  const StringMap* labels;
  Json annotations;

  Mention label(std::string_view key) const {
    const std::string* value = labels->find(key);
    return {.place = "label", .key = key, .value = value != nullptr ? *value : std::string_view()};
  }
  Mention annotation(std::string_view key) const {
    return {.place = "annotation", .key = key, .value = annotations[key].text()};
  }
};

Mention first_given(Mentions mentions) {
  const auto* found = std::ranges::find_if(mentions, [](const Mention& mention) { return !mention.value.empty(); });
  return found != mentions.end() ? *found : Mention{};
}

std::string describe(const Mention& mention) {
  return fmt::format("{} of the {} {}", excerpt(mention.value), mention.place, mention.key);
}

std::string_view settle(std::string_view subject, Mentions mentions, std::vector<std::string>& warnings) {
  const Mention winner = first_given(mentions);
  std::string losers;
  for (const Mention& other : mentions) {
    if (other.value.empty() || other.value == winner.value) continue;
    losers += (losers.empty() ? "" : " or ") + describe(other);
  }
  if (!losers.empty()) {
    warnings.push_back(fmt::format("The pod names more than one {}: {} is used, not {}. Make them agree, or keep one.",
                                   subject, describe(winner), losers));
  }
  return winner.value;
}

User user_of(const Metadata& metadata, std::vector<std::string>& warnings) {
  const Mention given = first_given({metadata.annotation(kUserInfoKey), metadata.label(kLegacyUserKey)});
  if (given.key == kLegacyUserKey) return {.name = std::string(given.value)};
  if (given.key == kUserInfoKey) {
    if (std::optional<User> user = parse_user_info(given.value)) return *std::move(user);
    warnings.push_back(fmt::format(
        R"(No user can be read from {}, so the pod runs as {}. Write it as {{"user": "ann", "groups": ["ops"]}}.)",
        describe(given), kAnonymousUser));
  }
  return {.name = std::string(kAnonymousUser)};
}

bool is_placeholder(const Metadata& metadata) {
  const std::string_view flag =
      first_given({metadata.annotation(kPlaceholderKey), metadata.annotation(kOldPlaceholderKey),
                   metadata.label(kLegacyPlaceholderKey)})
          .value;
  return parse_switch(flag).value_or(false);
}

std::string owning_pod(Json references) {
  for (const Json reference : references.items()) {
    if (reference["kind"].text() == "Pod") return reference["uid"].string();
  }
  return "";
}

std::string pull_secret_names(Json spec) {
  std::string names;
  for (const Json secret : spec["imagePullSecrets"].items()) {
    if (!names.empty()) names += ',';
    names += secret["name"].text();
  }
  return names;
}

StringMap placement_tags(Json annotations, Json spec) {
  std::vector<StringMap::value_type> tags;
  const auto add = [&tags](std::string_view name, std::string_view value) {
    if (!value.empty()) tags.emplace_back(name, value);
  };
  add(kPullSecretsTag, pull_secret_names(spec));
  add(kPolicyParametersTag, annotations[kPolicyParametersKey].text());
  add(kTaskGroupsKey, annotations[kTaskGroupsKey].text());
  return StringMap(std::move(tags));
}

void read_gang_annotations(Json annotations, Membership& membership) {
  GangPolicy policy = parse_gang_policy(annotations[kPolicyParametersKey].text());
  membership.gang_warnings = std::move(policy.warnings);
  auto parsed = parse_task_groups(annotations[kTaskGroupsKey].text());
  if (!parsed) {
    membership.gang_warnings.push_back(std::move(parsed.error()));
  } else if (std::optional<GangSpec>& gang = *parsed) {
    gang->timeout = policy.timeout;
    gang->style = policy.style;
    membership.gang = std::make_shared<const GangSpec>(*std::move(gang));
  }
}

}  // namespace

Membership membership_of(const PodSpec& pod, Json pod_metadata, Json spec, const PodOptions& options) {
  const Json annotations = pod_metadata["annotations"];
  const Metadata metadata{.labels = &*pod.labels, .annotations = annotations};
  Membership membership;
  const std::string_view given_id = settle("application ID",
                                           {metadata.label(kAppIdKey), metadata.annotation(kAppIdKey),
                                            metadata.label(kLegacyAppIdKey), metadata.label(kSparkAppIdKey)},
                                           membership.warnings);
  membership.application_id = application_id(given_id, pod, options);
  membership.queue =
      settle("queue", {metadata.label(kQueueKey), metadata.annotation(kQueueKey), metadata.label(kLegacyQueueKey)},
             membership.warnings);
  membership.user = user_of(metadata, membership.warnings);
  membership.tags = placement_tags(annotations, spec);
  membership.spark_run = metadata.label(kSparkAppIdKey).value;
  membership.spark_job = metadata.label(kSparkJobKey).value;
  membership.task_group = annotations[kTaskGroupNameKey].text();
  membership.took_over = annotations[kPlaceholderUsedKey].instant();
  read_gang_annotations(annotations, membership);
  membership.placeholder = !membership.task_group.empty() && is_placeholder(metadata);
  if (membership.placeholder) {
    membership.placeholder_owner = owning_pod(pod_metadata["ownerReferences"]);
    // It only repeats what a real pod says, and that one has been warned.
    membership.warnings.clear();
    membership.gang_warnings.clear();
  }
  return membership;
}

}  // namespace alicorn::workload
