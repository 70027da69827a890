#include "webhook/registration.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <boost/json/value.hpp>
#include <string>
#include <utility>
#include <vector>

#include "webhook/json_fields.h"
#include "webhook/review/routes.h"
#include "webhook/review/workload_kinds.h"
#include "workload/keys.h"

namespace alicorn::webhook {
namespace {

namespace json = boost::json;

constexpr std::string_view kRegistrationGroup = "admissionregistration.k8s.io";
constexpr int kServicePort = 443;

using Words = std::vector<std::string_view>;

json::array array_of(const Words& words) { return json::array(words.begin(), words.end()); }

json::array array_of_one(json::object item) {
  json::array array;
  array.emplace_back(std::move(item));
  return array;
}

json::object client_config(const Address& address, std::string_view path, std::string_view ca_bundle) {
  json::object config = {{"caBundle", absl::Base64Escape({ca_bundle.data(), ca_bundle.size()})}};
  if (address.url) {
    config["url"] = address.url->text().append(path);
  } else {
    config["service"] = json::object{
        {"namespace", address.namespace_name}, {"name", address.service_name}, {"path", path}, {"port", kServicePort}};
  }
  return config;
}

// Defaults are spelt out wherever a whole field is ours, so that it compares equal once it has been stored.
json::object hook(std::string_view name, const json::object& client, const Words& groups, const Words& resources) {
  return {{"name", name},
          {"clientConfig", client},
          {"rules", array_of_one({{"operations", array_of({"CREATE", "UPDATE"})},
                                  {"apiGroups", array_of(groups)},
                                  {"apiVersions", array_of({"v1"})},
                                  {"resources", array_of(resources)},
                                  {"scope", "*"}})},
          {"sideEffects", "None"},
          {"admissionReviewVersions", array_of({"v1"})}};
}

// In CEL: whether a write sets, changes or removes a key of the object's labels or annotations.
std::string touches(std::string_view map, std::string_view key) {
  const auto value_in = [&](std::string_view object) {
    return fmt::format(
        "({0} != null && has({0}.metadata.{1}) && '{2}' in {0}.metadata.{1} ? '=' + {0}.metadata.{1}['{2}'] : '')",
        object, map, key);
  };
  return fmt::format("{} != {}", value_in("object"), value_in("oldObject"));
}

// Status updates and bindings can change a pod's metadata too. They are far too many to review, so the API server is
// asked to send only those that touch the user.
json::object subresource_hook(const json::object& client) {
  json::object guard =
      hook("admission-webhook.alicorn.guard-users", client, {""}, {"pods/status", "pods/binding", "bindings"});
  const std::string condition = fmt::format("{} || {}", touches("annotations", workload::kUserInfoKey),
                                            touches("labels", workload::kLegacyUserKey));
  guard["matchConditions"] = array_of_one({{"name", "touches-user"}, {"expression", condition}});
  return guard;
}

std::vector<json::object> wanted_hooks(Registration registration, const Address& address, std::string_view ca_bundle) {
  if (registration == Registration::Validating) {
    return {hook("admission-webhook.yunikorn.validate-conf", client_config(address, kValidatePath, ca_bundle), {""},
                 {"configmaps"})};
  }
  const json::object client = client_config(address, kMutatePath, ca_bundle);
  Words resources = {"pods"};
  for (const WorkloadKind& kind : kWorkloadKinds) resources.push_back(kind.plural);
  return {hook("admission-webhook.yunikorn.mutate-pods", client, {"", "apps", "batch"}, resources),
          subresource_hook(client)};
}

json::object present_or_new_hook(const json::value& hooks, const json::value& name) {
  if (hooks.is_array()) {
    for (const json::value& one : hooks.get_array()) {
      if (one.at("name") == name) return one.as_object();
    }
  }
  // With Fail no pod could be created while we are down, our own included. That takes a selector, and an administrator.
  return {{"failurePolicy", "Ignore"}};
}

}  // namespace

kube::Resource resource_of(Registration registration) {
  const bool mutating = registration == Registration::Mutating;
  return {.group = std::string(kRegistrationGroup),
          .plural = mutating ? "mutatingwebhookconfigurations" : "validatingwebhookconfigurations",
          .name = mutating ? "yunikorn-admission-controller-mutations" : "yunikorn-admission-controller-validations"};
}

json::object repaired(Registration registration, json::object present, const Address& address,
                      std::string_view ca_bundle) {
  json::array hooks;
  for (const json::object& wanted : wanted_hooks(registration, address, ca_bundle)) {
    json::object merged = present_or_new_hook(present["webhooks"], wanted.at("name"));
    for (const json::key_value_pair& field : wanted) merged[field.key()] = field.value();
    hooks.emplace_back(std::move(merged));
  }
  present["webhooks"] = std::move(hooks);
  present["apiVersion"] = fmt::format("{}/v1", kRegistrationGroup);
  present["kind"] =
      registration == Registration::Mutating ? "MutatingWebhookConfiguration" : "ValidatingWebhookConfiguration";
  json::object& metadata = object_at(present, "metadata");
  metadata["name"] = resource_of(registration).name;
  object_at(metadata, "labels")["app"] = "yunikorn";
  return present;
}

}  // namespace alicorn::webhook
