#include "codec/membership.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/cut_text.h"
#include "base/limits.h"
#include "codec/application_id.h"
#include "codec/decoder_cache.h"
#include "codec/gang_policy.h"
#include "codec/gang_reader.h"
#include "codec/keys.h"
#include "codec/pod_group_link.h"
#include "codec/run_limit.h"
#include "codec/text.h"
#include "codec/topology_request.h"
#include "codec/user_info.h"
#include "config/plain_values.h"

namespace alicorn::codec {
namespace {

// A label or annotation in which a pod can give a value.
struct Candidate {
  std::string_view place;
  std::string_view key;
  std::string_view value;
};

// The candidates are in order of precedence.
using Candidates = std::initializer_list<Candidate>;

struct Metadata {
  const StringMap* labels;
  Json annotations;

  Candidate label(std::string_view key) const {
    const std::string* value = find_value(*labels, key);
    return {.place = "label", .key = key, .value = value != nullptr ? *value : std::string_view()};
  }
  Candidate annotation(std::string_view key) const {
    return {.place = "annotation", .key = key, .value = annotations[key].text()};
  }
};

Candidate first_given(Candidates candidates) {
  const auto* found =
      std::ranges::find_if(candidates, [](const Candidate& candidate) { return !candidate.value.empty(); });
  return found != candidates.end() ? *found : Candidate{};
}

std::string describe(const Candidate& candidate) {
  return fmt::format("{} of the {} {}", excerpt(candidate.value), candidate.place, candidate.key);
}

std::string_view choose_and_warn(std::string_view subject, Candidates candidates, std::vector<std::string>& warnings) {
  const Candidate winner = first_given(candidates);
  std::string losers;
  for (const Candidate& other : candidates) {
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
  const Candidate given = first_given({metadata.annotation(kUserInfoKey), metadata.label(kLegacyUserKey)});
  if (given.key == kLegacyUserKey) return {.name = std::string(given.value)};
  if (given.key == kUserInfoKey) {
    if (std::optional<User> user = parse_user_info(given.value)) return *std::move(user);
    warnings.push_back(fmt::format(
        R"(No user can be read from {}, so the pod runs as {}. Write it as {{"user": "ann", "groups": ["ops"]}}.)",
        describe(given), kAnonymousUser));
  }
  return {.name = std::string(kAnonymousUser)};
}

User within_limits(const User& user, LimitCheck& check) {
  User kept = {.name = std::string(check.cut(user.name, limits::kNameBytes, "The name of the pod's user"))};
  check.count(user.groups.size(), limits::kUserGroups, "groups for its user");
  for (const std::string& group : user.groups | std::views::take(limits::kUserGroups)) {
    kept.groups.emplace_back(check.cut(group, limits::kNameBytes, "The name of a group of the pod's user"));
  }
  return kept;
}

bool is_placeholder(const Metadata& metadata) {
  const std::string_view flag =
      first_given({metadata.annotation(kPlaceholderKey), metadata.annotation(kOldPlaceholderKey),
                   metadata.label(kLegacyPlaceholderKey)})
          .value;
  return parse_switch(flag).value_or(false);
}

// A field of the first owner of that kind.
std::string owners_field(Json metadata, std::string_view kind, std::string_view field) {
  for (const Json reference : metadata["ownerReferences"].items()) {
    if (reference["kind"].text() == kind) return std::string(cut_to(reference[field].text(), limits::kNameBytes));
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

StringMap placement_tags(std::string_view policy_parameters, Json spec, LimitCheck& check) {
  std::vector<StringMap::value_type> tags;
  const auto add = [&tags](std::string_view name, std::string_view value) {
    if (!value.empty()) tags.emplace_back(name, value);
  };
  add(kPullSecretsTag, check.cut(pull_secret_names(spec), limits::kPullSecretsBytes, "The list of imagePullSecrets"));
  add(kPolicyParametersTag, policy_parameters);
  return sorted_map(std::move(tags));
}

void read_gang_annotations(std::string_view task_groups, std::string_view policy_parameters, GangReader& reader,
                           Membership& membership, LimitCheck& check) {
  GangPolicy policy = parse_gang_policy(policy_parameters);
  auto gang = reader.read(task_groups, policy, check);
  membership.has_task_groups = !task_groups.empty();
  membership.gang_warnings = std::move(policy.warnings);
  if (gang) {
    membership.gang = *std::move(gang);
  } else {
    membership.gang_warnings.push_back(std::move(gang.error()));
  }
}

// The group's name replaces any application ID: the replicas of one template share that, and each is a gang.
void read_pod_group(const PodSpec& pod, Json pod_metadata, Membership& membership, LimitCheck& check) {
  std::optional<PodGroupKey> group = group_named_in(pod_metadata, pod.namespace_name);
  if (!group) return;
  membership.application_id = std::move(group->name);
  membership.shares_generated_id = false;
  membership.pod_group = link_of(group->api, pod.labels.to_map(), pod_metadata["annotations"], check);
}

void read_topology(const Metadata& metadata, Membership& membership, LimitCheck& check) {
  if (!membership.pod_group && membership.task_group.empty() && !membership.gang) return;
  auto request =
      topology_request_of(*metadata.labels, [&](std::string_view key) { return metadata.annotations[key].text(); });
  if (request) {
    membership.topology = *std::move(request);
  } else {
    check.refuse(std::move(request.error()));
  }
}

}  // namespace

Membership membership_of(const PodSpec& pod, Json pod_metadata, Json spec, const PodOptions& options,
                         LimitCheck& check) {
  const Json annotations = pod_metadata["annotations"];
  const Shared<StringMap> labels = pod.labels.to_map();
  const Metadata metadata{.labels = &*labels, .annotations = annotations};
  Membership membership;
  const std::string_view given_id = choose_and_warn("application ID",
                                                    {metadata.label(kAppIdKey), metadata.annotation(kAppIdKey),
                                                     metadata.label(kLegacyAppIdKey), metadata.label(kSparkAppIdKey)},
                                                    membership.warnings);
  membership.application_id =
      application_id(check.cut(given_id, limits::kNameBytes, "The pod's application ID"), pod, options);
  membership.shares_generated_id = membership.application_id == generated_application_id(pod.namespace_name, {});
  const std::string_view queue = choose_and_warn(
      "queue", {metadata.label(kQueueKey), metadata.annotation(kQueueKey), metadata.label(kLegacyQueueKey)},
      membership.warnings);
  membership.queue = check.cut(queue, limits::kQueuePathBytes, "The name of the pod's queue");
  membership.user = within_limits(user_of(metadata, membership.warnings), check);
  const std::string_view policy_parameters = check.cut(annotations[kPolicyParametersKey].text(), limits::kNameBytes,
                                                       "The annotation schedulingPolicyParameters");
  membership.tags = placement_tags(policy_parameters, spec, check);
  membership.spark_run = metadata.label(kSparkAppIdKey).value;
  membership.spark_job = metadata.label(kSparkJobKey).value;
  membership.task_group =
      check.cut(annotations[kTaskGroupNameKey].text(), limits::kNameBytes, "The annotation task-group-name");
  membership.took_over = annotations[kPlaceholderUsedKey].instant();
  membership.borrowed_until = annotations[kBorrowedUntilKey].instant();
  membership.run_limit = run_limit_of(pod_metadata, spec, membership.warnings);
  membership.active_deadline = active_deadline_of(spec);
  membership.job = owners_field(pod_metadata, "Job", "name");
  GangReader unshared;
  read_gang_annotations(annotations[kTaskGroupsKey].text(), policy_parameters,
                        options.sharing ? options.sharing->gangs : unshared, membership, check);
  if (options.reads_groups) {
    read_pod_group(pod, pod_metadata, membership, check);
    read_topology(metadata, membership, check);
  }
  membership.placeholder = !membership.task_group.empty() && is_placeholder(metadata);
  if (membership.placeholder) {
    membership.placeholder_owner = owners_field(pod_metadata, "Pod", "uid");
    // A placeholder only repeats what a real pod says, and that pod has had the warnings.
    membership.warnings.clear();
    membership.gang_warnings.clear();
  }
  return membership;
}

}  // namespace alicorn::codec
