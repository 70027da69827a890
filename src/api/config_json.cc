#include "api/config_json.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "api/query.h"
#include "config/written_file.h"

namespace alicorn::api {
namespace {

// The maps whose keys the user chooses, and which therefore keep their case.
constexpr auto kFreeFormMaps =
    std::to_array<std::string_view>({"Extra", "Guaranteed", "Max", "MaxResources", "Properties", "ResourceWeights"});

constexpr int kDeadlockTimeoutSeconds = 60;

json::value written_json(const WrittenText& text);
json::value written_json(const WrittenLimit& limit);
json::value written_json(const WrittenQueue& queue);
json::value written_json(const WrittenRule& rule);
json::value written_json(const WrittenPartition& partition);

template <typename Item>
json::array written_list(const std::vector<Item>& items) {
  json::array list;
  for (const Item& item : items) list.push_back(written_json(item));
  return list;
}

json::value written_json(const WrittenText& text) { return to_json(text.value); }

json::value written_json(const WrittenMap& map) {
  json::object object;
  for (const auto& [key, text] : map.value) object.emplace(key, text.value);
  return object;
}

json::value written_json(const WrittenResources& resources) {
  return Fields()
      .unless_empty("Guaranteed", written_json(resources.guaranteed))
      .unless_empty("Max", written_json(resources.max))
      .take();
}

json::value written_json(const WrittenTemplate& child_template) {
  return Fields()
      .unless_empty("MaxApplications", child_template.max_applications.value)
      .unless_empty("Properties", written_json(child_template.properties))
      .always("Resources", written_json(child_template.resources))
      .take();
}

json::value written_json(const WrittenLimit& limit) {
  return Fields()
      .always("Limit", limit.description.value)
      .unless_empty("Users", written_list(limit.users))
      .unless_empty("Groups", written_list(limit.groups))
      .unless_empty("MaxResources", written_json(limit.max_resources))
      .unless_empty("MaxApplications", limit.max_applications.value)
      .take();
}

json::value written_json(const WrittenQueue& queue) {
  return Fields()
      .always("Name", queue.name.value)
      .unless_empty("Parent", queue.parent.value)
      .always("Resources", written_json(queue.resources))
      .unless_empty("MaxApplications", queue.max_applications.value)
      .unless_empty("Properties", written_json(queue.properties))
      .unless_empty("AdminACL", queue.admin_acl.value)
      .unless_empty("SubmitACL", queue.submit_acl.value)
      .always("ChildTemplate", written_json(queue.child_template))
      .unless_empty("Queues", written_list(queue.queues))
      .unless_empty("Limits", written_list(queue.limits))
      .take();
}

json::value written_json(const WrittenRule& rule) {
  return Fields()
      .always("Name", rule.name.value)
      .unless_empty("Create", rule.create.value)
      .always("Filter", Fields()
                            .always("Type", rule.filter.type.value)
                            .unless_empty("Users", written_list(rule.filter.users))
                            .unless_empty("Groups", written_list(rule.filter.groups))
                            .take())
      .unless_empty("Parent", rule.parent ? written_json(*rule.parent) : json::value())
      .unless_empty("Value", rule.value.value)
      .take();
}

json::value written_json(const WrittenPartition& partition) {
  Fields preemption;
  if (partition.preemption.is_set()) preemption.always("Enabled", partition.preemption.value);
  if (partition.quota_preemption.is_set())
    preemption.always("QuotaPreemptionEnabled", partition.quota_preemption.value);
  SortedMap<double> weights;
  for (const auto& [resource, weight] : partition.resource_weights) weights[resource] = weight.value;

  return Fields()
      .always("Name", partition.name.value)
      .always("Queues", json::array(1, written_json(partition.root)))
      .unless_empty("PlacementRules", written_list(partition.rules))
      .unless_empty("Limits", written_list(partition.limits))
      .always("Preemption", preemption.take())
      .always("NodeSortPolicy", Fields()
                                    .always("Type", partition.node_sort.value)
                                    .unless_empty("ResourceWeights", weights_json(weights))
                                    .take())
      .always("UserGroupResolver", Fields().unless_empty("type", partition.group_resolver.value).take())
      .take();
}

bool says_nothing(const json::object& section) {
  return std::ranges::all_of(section,
                             [](const auto& field) { return field.value().is_string() && is_empty(field.value()); });
}

}  // namespace

json::object config_json(const Configuration& configuration) {
  return Fields()
      .always("Partitions", written_list(configuration.queues->written->partitions))
      .unless_empty("Checksum", configuration.queues->checksum)
      .unless_empty("Extra", configuration.extra)
      // These are YuniKorn's defaults, for clients that expect the fields. The engine has no locks to watch.
      .always("DeadlockDetectionEnabled", false)
      .always("DeadlockTimeoutSeconds", kDeadlockTimeoutSeconds)
      .take();
}

json::object with_yaml_keys(const json::object& config) {
  json::object converted;
  for (const auto& field : config) {
    const std::string_view key = field.key();
    json::value value = field.value();
    if (json::array* items = value.if_array()) {
      for (json::value& item : *items) {
        if (item.is_object()) item = with_yaml_keys(item.get_object());
      }
    } else if (value.is_object() && std::ranges::find(kFreeFormMaps, key) == kFreeFormMaps.end()) {
      value = with_yaml_keys(value.get_object());
      if (says_nothing(value.get_object())) continue;
    }
    converted.emplace(lower_case(key), std::move(value));
  }
  return converted;
}

}  // namespace alicorn::api
