#include "workload/membership.h"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "workload/keys.h"
#include "workload/text.h"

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

std::string application_id(std::string_view given, const PodSpec& pod, const PodOptions& options) {
  // The admission webhook runs before a pod has its UID, and leaves this in its place.
  constexpr std::string_view kUidToCome = "-uniqueautogen";
  if (given.ends_with(kUidToCome)) {
    given.remove_suffix(kUidToCome.size());
    return fmt::format("{}-{}", given, pod.uid);
  }
  if (!given.empty()) return std::string(given);
  // Both forms fit the 63 characters of a label's value.
  if (options.generate_unique_app_id) return fmt::format("{:.26}-{}", pod.namespace_name, pod.uid);
  return fmt::format("{:.63}", fmt::format("yunikorn-{}-autogen", pod.namespace_name));
}

bool is_list_of_texts(Json list) {
  for (const Json item : list.items()) {
    if (!item.is_text()) return false;
  }
  return list.is_array();
}

// Reads as Go does, so that we see the user whom YuniKorn's webhook saw: a key's case is free, and the last one wins.
std::optional<User> parse_user_info(std::string_view text) {
  User user;
  for (const auto [key, value] : Json::embedded(text).fields()) {
    if (absl::EqualsIgnoreCase({key.data(), key.size()}, "user") && value) {
      if (!value.is_text()) return std::nullopt;
      user.name = value.text();
    } else if (absl::EqualsIgnoreCase({key.data(), key.size()}, "groups")) {
      if (value && !is_list_of_texts(value)) return std::nullopt;
      user.groups = value.strings();
    }
  }
  if (user.name.empty()) return std::nullopt;
  return user;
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
  return flag == "true" || flag == "True" || flag == "TRUE" || flag == "t" || flag == "T" || flag == "1";
}

std::string pull_secret_names(Json spec) {
  std::string names;
  for (const Json secret : spec["imagePullSecrets"].items()) {
    if (!names.empty()) names += ',';
    names += secret["name"].text();
  }
  return names;
}

StringMap placement_tags(const PodSpec& pod, Json annotations, Json spec) {
  std::vector<StringMap::value_type> tags;
  tags.reserve(3);  // Those that every pod has.
  const auto add = [&tags](std::string_view name, std::string_view value) {
    if (!value.empty()) tags.emplace_back(name, value);
  };
  const auto created = std::chrono::floor<std::chrono::seconds>(pod.created.time_since_epoch());
  add("application.create.force", pod.node_name.empty() ? "false" : "true");
  add("imagepullsecrets", pull_secret_names(spec));
  add("namespace", pod.namespace_name);
  add("yunikorn.apache.org/creationtime", std::to_string(created.count()));
  add("yunikorn.apache.org/schedulingpolicyparameters", annotations[kPolicyParametersKey].text());
  add(kTaskGroupsKey, annotations[kTaskGroupsKey].text());
  return StringMap(std::move(tags));
}

}  // namespace

Membership membership_of(const PodSpec& pod, Json annotations, Json spec, const PodOptions& options) {
  const Metadata metadata{.labels = &pod.labels, .annotations = annotations};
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
  membership.tags = placement_tags(pod, annotations, spec);
  membership.spark_run = metadata.label(kSparkAppIdKey).value;
  membership.spark_job = metadata.label(kSparkJobKey).value;
  membership.task_group = annotations[kTaskGroupNameKey].text();
  membership.placeholder = is_placeholder(metadata);
  if (membership.tags.contains(kTaskGroupsKey)) {
    membership.warnings.push_back(fmt::format(
        "Gang scheduling is not implemented yet: the annotation {} is ignored, and the pod is scheduled as an ordinary "
        "pod.",
        kTaskGroupsKey));
  }
  return membership;
}

}  // namespace alicorn::workload
