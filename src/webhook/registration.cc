#include "webhook/registration.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "kube/json_fields.h"
#include "webhook/match_conditions.h"
#include "webhook/review/routes.h"
#include "webhook/review/workload_kinds.h"

namespace alicorn::webhook {
namespace {

namespace json = boost::json;

constexpr std::string_view kRegistrationGroup = "admissionregistration.k8s.io";
constexpr std::string_view kConfigMapHook = "admission-webhook.yunikorn.validate-conf";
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

struct Hook {
  std::string_view name;
  std::string_view path;
  Words groups;
  Words resources;
  std::string_view condition_name;  // Empty if the hook has no condition.
  std::string condition;
  // With Fail and no condition, no pod could be created while we are down, our own included.
  std::string_view first_failure_policy = "Ignore";
};

Words pods_and_workloads() {
  Words resources = {"pods"};
  for (const WorkloadKind& kind : kWorkloadKinds) resources.push_back(kind.plural);
  return resources;
}

// Writes to these subresources can change a pod's metadata too.
Words pod_subresources() { return {"pods/status", "pods/binding", "bindings"}; }

std::vector<Hook> mutating_hooks() {
  return {{.name = "admission-webhook.yunikorn.mutate-pods",
           .path = kMutatePath,
           .groups = {"", "apps", "batch"},
           .resources = pods_and_workloads()},
          // Status updates and bindings are far too many to review them all.
          {.name = "admission-webhook.alicorn.guard-users",
           .path = kMutatePath,
           .groups = {""},
           .resources = pod_subresources(),
           .condition_name = "touches-user",
           .condition = touches_user()}};
}

Hook config_map_hook(const Address& address) {
  return {.name = kConfigMapHook,
          .path = kValidatePath,
          .groups = {""},
          .resources = {"configmaps"},
          .condition_name = "is-own-config-map",
          .condition = is_own_config_map(address.namespace_name)};
}

// The hook that fails closed is a validating hook, so it sees what will be stored, whichever mutating hooks ran or
// failed. It shares the ConfigMap hook's registration, from which YuniKorn removes it when it starts.
Hook fail_closed_hook(const Address& address, const AdmissionSettings& settings) {
  Words resources = pods_and_workloads();
  std::ranges::copy(pod_subresources(), std::back_inserter(resources));
  resources.push_back(kRevisionPlural);
  return {.name = "admission-webhook.alicorn.verify-users",
          .path = kVerifyUserPath,
          .groups = {"", "apps", "batch"},
          .resources = std::move(resources),
          .condition_name = "may-forge-user",
          .condition = may_forge_user(address.namespace_name, settings),
          .first_failure_policy = "Fail"};
}

json::array list_at(const json::object& parent, std::string_view key) {
  const json::value* list = parent.if_contains(key);
  return list != nullptr && list->is_array() ? list->get_array() : json::array();
}

// Returns an empty object if the registration has no such hook.
json::object present_hook(const json::object& registration, std::string_view name) {
  for (const json::value& hook : list_at(registration, "webhooks")) {
    if (hook.at("name").as_string() == name) return hook.as_object();
  }
  return {};
}

// Defaults are spelt out wherever a whole field is ours, so that it compares equal once it has been stored.
json::object repaired_hook(json::object present, const Hook& hook, const Address& address, std::string_view ca_bundle) {
  if (present.empty()) present["failurePolicy"] = hook.first_failure_policy;
  present["name"] = hook.name;
  present["clientConfig"] = client_config(address, hook.path, ca_bundle);
  present["rules"] = array_of_one({{"operations", array_of({"CREATE", "UPDATE"})},
                                   {"apiGroups", array_of(hook.groups)},
                                   {"apiVersions", array_of({"v1"})},
                                   {"resources", array_of(hook.resources)},
                                   {"scope", "*"}});
  present["sideEffects"] = "None";
  present["admissionReviewVersions"] = array_of({"v1"});
  if (hook.condition_name.empty()) return present;

  json::array conditions = array_of_one({{"name", hook.condition_name}, {"expression", hook.condition}});
  for (const json::value& other : list_at(present, "matchConditions")) {
    if (other.at("name").as_string() != hook.condition_name) conditions.push_back(other);
  }
  present["matchConditions"] = std::move(conditions);
  return present;
}

}  // namespace

kube::Resource resource_of(Registration registration) {
  const bool mutating = registration == Registration::Mutating;
  return {.group = std::string(kRegistrationGroup),
          .plural = mutating ? "mutatingwebhookconfigurations" : "validatingwebhookconfigurations",
          .name = mutating ? "yunikorn-admission-controller-mutations" : "yunikorn-admission-controller-validations"};
}

bool keeps_match_conditions(const json::object& validating) {
  return !list_at(present_hook(validating, kConfigMapHook), "matchConditions").empty();
}

json::object repaired(Registration registration, json::object present, const Address& address,
                      const AdmissionSettings& settings, std::string_view ca_bundle) {
  std::vector<Hook> wanted =
      registration == Registration::Mutating ? mutating_hooks() : std::vector{config_map_hook(address)};
  if (keeps_match_conditions(present)) wanted.push_back(fail_closed_hook(address, settings));
  json::array hooks;
  for (const Hook& hook : wanted) {
    hooks.emplace_back(repaired_hook(present_hook(present, hook.name), hook, address, ca_bundle));
  }
  present["webhooks"] = std::move(hooks);
  present["apiVersion"] = fmt::format("{}/v1", kRegistrationGroup);
  present["kind"] =
      registration == Registration::Mutating ? "MutatingWebhookConfiguration" : "ValidatingWebhookConfiguration";
  json::object& metadata = kube::object_at(present, "metadata");
  metadata["name"] = resource_of(registration).name;
  kube::object_at(metadata, "labels")["app"] = "yunikorn";
  return present;
}

}  // namespace alicorn::webhook
