#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "codec/encode.h"
#include "codec/keys.h"
#include "codec/text.h"

namespace alicorn::codec {
namespace {

namespace json = boost::json;

json::object object_of(const StringMap& map) {
  json::object object;
  for (const auto& [key, value] : map) object[key] = value;
  return object;
}

std::string_view tag_of(const PodSpec& pod, std::string_view tag) {
  const std::string* value = find_value(pod.membership->tags, tag);
  return value != nullptr ? *value : std::string_view();
}

json::object placeholder_metadata(const CreatePlaceholder& create, const TaskGroupSpec& group) {
  const PodSpec& owner = *create.owner;
  json::object labels = object_of(group.labels);
  json::object annotations = object_of(group.annotations);
  // A placeholder counts for its application's user. If it named a user, the admission webhook would refuse it or, if
  // the webhook trusts us, let the group's author name anybody.
  labels.erase(kLegacyUserKey);
  annotations.erase(kUserInfoKey);

  const auto name_in_one_place = [&](std::string_view key, std::string_view value) {
    labels.erase(key);
    annotations.erase(key);
    (is_label_value(value) ? labels : annotations)[key] = value;
  };
  name_in_one_place(kAppIdKey, owner.membership->application_id);
  name_in_one_place(kQueueKey, create.declared_by->membership->queue);

  const auto copy_original = [&](std::string_view key, std::string_view text) {
    annotations.erase(key);
    if (!text.empty()) annotations[key] = text;
  };
  copy_original(kTaskGroupsKey, create.gang->annotation);
  copy_original(kPolicyParametersKey, tag_of(*create.declared_by, kPolicyParametersTag));
  annotations[kPlaceholderKey] = "true";
  annotations[kTaskGroupNameKey] = group.name;

  json::object metadata = {{"namespace", owner.namespace_name},
                           {"name", create.name},
                           {"labels", std::move(labels)},
                           {"annotations", std::move(annotations)}};
  metadata["ownerReferences"].emplace_array().emplace_back(json::object{{"apiVersion", "v1"},
                                                                        {"kind", "Pod"},
                                                                        {"name", owner.name},
                                                                        {"uid", owner.uid},
                                                                        {"controller", false},
                                                                        {"blockOwnerDeletion", true}});
  return metadata;
}

// This security context and the container's together meet the Pod Security Standard "restricted".
json::object placeholder_security(const PlaceholderSettings& settings) {
  json::object security;
  security["runAsNonRoot"] = true;
  security["seccompProfile"].emplace_object()["type"] = "RuntimeDefault";
  if (settings.run_as_user != 0) security["runAsUser"] = settings.run_as_user;
  if (settings.run_as_group != 0) security["runAsGroup"] = settings.run_as_group;
  if (settings.fs_group != 0) security["fsGroup"] = settings.fs_group;
  return security;
}

json::object pause_container(const TaskGroupSpec& group, const PlaceholderSettings& settings) {
  json::object security = {
      {"privileged", false}, {"allowPrivilegeEscalation", false}, {"readOnlyRootFilesystem", true}};
  security["capabilities"].emplace_object()["drop"].emplace_array().emplace_back("ALL");
  const json::object quantities = object_of(group.quantities);
  return {{"name", "pause"},
          {"image", settings.image},
          {"imagePullPolicy", "IfNotPresent"},
          {"resources", {{"requests", quantities}, {"limits", quantities}}},
          {"securityContext", std::move(security)}};
}

json::object placeholder_spec(const PodSpec& owner, const TaskGroupSpec& group, const PlaceholderSettings& settings) {
  json::object spec = group.placement.empty() ? json::object() : json::parse(group.placement).as_object();
  spec["schedulerName"] = settings.scheduler_name;
  spec["restartPolicy"] = "Never";
  spec["terminationGracePeriodSeconds"] = 0;
  spec["securityContext"] = placeholder_security(settings);
  spec["containers"].emplace_array().emplace_back(pause_container(group, settings));
  if (!owner.priority_class->empty()) spec["priorityClassName"] = *owner.priority_class;

  json::array secrets;
  const std::string names(tag_of(owner, kPullSecretsTag));
  for (const absl::string_view name : absl::StrSplit(names, ',', absl::SkipEmpty())) {
    secrets.emplace_back(json::object_kind).get_object()["name"] = std::string_view(name.data(), name.size());
  }
  if (!secrets.empty()) spec["imagePullSecrets"] = std::move(secrets);
  return spec;
}

}  // namespace

ApiWrite encode(const CreatePlaceholder& create, const PlaceholderSettings& settings) {
  const TaskGroupSpec& group = create.gang->groups.at(create.group);
  const json::object pod = {{"apiVersion", "v1"},
                            {"kind", "Pod"},
                            {"metadata", placeholder_metadata(create, group)},
                            {"spec", placeholder_spec(*create.owner, group, settings)}};
  return {.method = "POST",
          .path = fmt::format("/api/v1/namespaces/{}/pods", create.owner->namespace_name),
          .content_type = "application/json",
          .body = json::serialize(pod)};
}

}  // namespace alicorn::codec
