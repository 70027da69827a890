#include "webhook/match_conditions.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cstddef>
#include <vector>

#include "codec/keys.h"
#include "config/configuration.h"
#include "webhook/review/workload_kinds.h"

namespace alicorn::webhook {
namespace {

using codec::kLegacyUserKey;
using codec::kUserInfoKey;

constexpr std::string_view kGroupsOfRequester = "(has(request.userInfo.groups) ? request.userInfo.groups : [])";

// A JSON string literal is also a CEL string literal.
std::string literal(std::string_view text) { return boost::json::serialize(boost::json::string(text)); }

std::vector<std::string> fields_along(std::string_view pointer) {
  return absl::StrSplit(std::string(pointer), '/', absl::SkipEmpty());
}

// Labels or annotations: those of the object under review, or of the pod template to which a JSON pointer leads.
class MetadataMap {
 public:
  MetadataMap(std::string_view object, std::string_view pointer, std::string_view map)
      : path_(object), exists_(fmt::format("{} != null", object)) {
    for (const std::string& field : fields_along(fmt::format("{}/metadata/{}", pointer, map))) {
      path_ += "." + field;
      exists_ += fmt::format(" && has({})", path_);
    }
  }

  std::string has(std::string_view key) const { return fmt::format("({} && {} in {})", exists_, literal(key), path_); }
  // A key that is absent reads as empty.
  std::string value(std::string_view key) const {
    return fmt::format("({} ? {}[{}] : '')", has(key), path_, literal(key));
  }

 private:
  std::string path_;
  std::string exists_;
};

// Builds in CEL what codec::user_info_of writes for the requester. CEL cannot parse JSON, so other spellings go to a
// review.
std::string user_info_of_requester() {
  const auto in_json = [](std::string_view text) {
    return fmt::format(R"('"' + {}.replace('\\', '\\\\').replace('"', '\\"') + '"')", text);
  };
  return fmt::format(
      R"(('{{"user":' + {0} + (size({1}) == 0 ? '' : ',"groups":[' + {1}.map(g, {2}).join(',') + ']') + '}}'))",
      in_json("request.userInfo.username"), kGroupsOfRequester, in_json("g"));
}

// Matches a pod or template that states a new user (see review/identity.h), other than the one that we write for the
// requester. Our own pods are exempt, so that nothing keeps the webhook from starting.
std::string states_new_user(std::string_view pointer, std::string_view own_namespace) {
  const MetadataMap labels("object", pointer, "labels");
  return fmt::format(
      "(({annotation} != '' ? {annotation} != {old_annotation} && {annotation} != {requester} "
      ": {label} != '' && ({label} != {old_label} || {old_annotation} != '')) "
      "&& !(request.namespace == {own_namespace} && {app} == 'yunikorn'))",
      fmt::arg("annotation", MetadataMap("object", pointer, "annotations").value(kUserInfoKey)),
      fmt::arg("old_annotation", MetadataMap("oldObject", pointer, "annotations").value(kUserInfoKey)),
      fmt::arg("label", labels.value(kLegacyUserKey)),
      fmt::arg("old_label", MetadataMap("oldObject", pointer, "labels").value(kLegacyUserKey)),
      fmt::arg("requester", user_info_of_requester()), fmt::arg("own_namespace", literal(own_namespace)),
      fmt::arg("app", labels.value("app")));
}

std::string changes_user_annotation() {
  return fmt::format("oldObject != null && {} != {}", MetadataMap("object", "", "annotations").value(kUserInfoKey),
                     MetadataMap("oldObject", "", "annotations").value(kUserInfoKey));
}

// The API server does not decode a revision's data, and its controller reads the fields in any letter case.
std::string revision_names_user() {
  const auto has_field = [](std::string_view parent, std::string_view name, std::string_view field,
                            std::string_view test) {
    return fmt::format("type({0}) == map && {0}.exists(key, key.matches('(?i)^({2})$') && [{0}[key]].exists({1}, {3}))",
                       parent, name, field, test);
  };
  std::string test =
      fmt::format("type(keys) == map && ({} in keys || {} in keys)", literal(kUserInfoKey), literal(kLegacyUserKey));
  test = has_field("metadata", "keys", "labels|annotations", test);
  test = has_field("pod", "metadata", "metadata", test);
  test = has_field("spec", "pod", "template", test);
  test = has_field("object.data", "spec", "spec", test);
  return "oldObject == null && has(object.data) && " + test;
}

std::string names_user(std::string_view own_namespace) {
  const auto if_kind = [](std::string_view kind, std::string_view test) {
    return fmt::format("request.kind.kind == '{}' ? ({}) : ", kind, test);
  };
  std::string cases = if_kind("Pod", changes_user_annotation() + " || " + states_new_user("", own_namespace)) +
                      if_kind("Binding", touches_user()) + if_kind(kRevisionKind, revision_names_user());
  for (const WorkloadKind& kind : kWorkloadKinds) {
    if (kind.template_pointer == kUsualTemplatePointer) continue;
    cases += if_kind(kind.name, states_new_user(kind.template_pointer, own_namespace));
  }
  return cases + states_new_user(kUsualTemplatePointer, own_namespace);
}

// As items of a list the expressions are compiled only when they are used, so a bad one cannot get the registration
// refused.
std::string matches_any(std::string_view name, const Expressions& expressions) {
  // The API server refuses a condition of 100,000 characters. Whoever is left out here is still trusted by a review.
  constexpr std::size_t kMostCharacters = 16384;
  std::vector<std::string> items;
  std::size_t used = 0;
  for (const NameMatcher& one : expressions.each) {
    items.push_back(literal(one.expression));
    used += items.back().size() + 1;
    if (used <= kMostCharacters) continue;
    items.pop_back();
    break;
  }
  return items.empty() ? "false"
                       : fmt::format("[{}].exists(pattern, {}.matches(pattern))", fmt::join(items, ","), name);
}

std::string is_trusted(const AdmissionSettings& settings) {
  constexpr std::string_view kName = "request.userInfo.username";
  return fmt::format(
      "{} || {} || {}.exists(g, {})", settings.trust_controllers ? matches_any(kName, settings.system_users) : "false",
      matches_any(kName, settings.external_users), kGroupsOfRequester, matches_any("g", settings.external_groups));
}

}  // namespace

std::string is_own_config_map(std::string_view own_namespace) {
  return fmt::format("request.namespace == {} && object.metadata.name in [{}, {}]", literal(own_namespace),
                     literal(kDefaultsConfigMap), literal(kOverridesConfigMap));
}

std::string touches_user() {
  const auto touches = [](std::string_view map, std::string_view key) {
    const MetadataMap now("object", "", map);
    const MetadataMap before("oldObject", "", map);
    return fmt::format("{} != {} || {} != {}", now.has(key), before.has(key), now.value(key), before.value(key));
  };
  return fmt::format("{} || {}", touches("annotations", kUserInfoKey), touches("labels", kLegacyUserKey));
}

// This is one expression, because the API server evaluates all of a hook's conditions even after one was false.
std::string may_forge_user(std::string_view own_namespace, const AdmissionSettings& settings) {
  if (settings.bypass_auth) return "false";
  return fmt::format("({}) && !({})", names_user(own_namespace), is_trusted(settings));
}

}  // namespace alicorn::webhook
