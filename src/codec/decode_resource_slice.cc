#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/cut_text.h"
#include "base/limits.h"
#include "codec/decode.h"
#include "codec/device_fields.h"
#include "codec/json_size.h"
#include "codec/node_filter.h"
#include "json/json.h"

namespace alicorn::codec {
namespace {

DeviceNodes on_no_node() { return {.selector = NodeSelectorTerm{.labels = matching_nothing()}}; }

// Returns nullopt if a slice or a device selects its nodes in a way that we do not know.
std::optional<DeviceNodes> device_nodes_of(Json holder) {
  if (const std::string_view name = holder["nodeName"].text(); !name.empty()) {
    return DeviceNodes{.name = std::string(cut_to(name, limits::kNameBytes))};
  }
  if (holder["allNodes"].is_true()) return DeviceNodes();
  if (!has_at_most(holder["nodeSelector"], limits::kNodeValues)) return std::nullopt;
  auto terms = terms_of(holder["nodeSelector"]);
  if (!terms || terms->size() != 1) return std::nullopt;
  return DeviceNodes{.selector = std::move(terms->front())};
}

DeviceAttribute attribute_of(Json attribute) {
  if (const Json value = attribute["int"]; value.is_integer()) return value.integer();
  if (const Json value = attribute["bool"]; value.is_bool()) return value.is_true();
  if (const Json value = attribute["string"]; value.is_text()) return value.string();
  if (const Json value = attribute["version"]; value.is_text()) return DeviceVersion{value.string()};
  return std::monostate();
}

SortedMap<DeviceAttribute> attributes_of(Json device, std::string_view driver) {
  std::vector<std::pair<std::string, DeviceAttribute>> attributes;
  for (const auto [name, value] : device["attributes"].fields()) {
    attributes.emplace_back(name.contains('/') ? std::string(name) : fmt::format("{}/{}", driver, name),
                            attribute_of(value));
  }
  return sorted_map(std::move(attributes));
}

DeviceCapacity device_capacity_of(Json capacity) {
  const auto if_set = [](Json quantity) { return quantity ? std::optional(thousandths_in(quantity)) : std::nullopt; };
  const Json value = capacity["value"];
  const Json policy = capacity["requestPolicy"];
  DeviceCapacity decoded{.text = value.is_text() ? value.string() : value.number_text(),
                         .value = thousandths_in(value),
                         .default_request = if_set(policy["default"]),
                         .min = if_set(policy["validRange"]["min"]),
                         .max = if_set(policy["validRange"]["max"]),
                         .step = if_set(policy["validRange"]["step"])};
  if (decoded.step == 0) decoded.step.reset();
  for (const Json valid : policy["validValues"].items()) decoded.valid_values.push_back(thousandths_in(valid));
  std::ranges::sort(decoded.valid_values);
  return decoded;
}

SortedMap<DeviceCapacity> capacities_of(Json device) {
  std::vector<std::pair<std::string, DeviceCapacity>> capacities;
  for (const auto [name, value] : device["capacity"].fields()) capacities.emplace_back(name, device_capacity_of(value));
  return sorted_map(std::move(capacities));
}

std::vector<CounterSet> counter_sets_in(Json list, std::string_view name_key) {
  std::vector<CounterSet> sets;
  for (const Json set : list.items()) {
    sets.push_back({.name = set[name_key].string(), .counters = thousandths_by_name(set["counters"])});
  }
  return sets;
}

bool needs_missing_feature(Json device) {
  const Json mappings = device["nodeAllocatableResourceMappings"];
  return !device["bindingConditions"].items().empty() || !device["bindingFailureConditions"].items().empty() ||
         device["bindsToNode"].is_true() || !mappings.fields().empty() || !mappings.items().empty();
}

DeviceSpec device_of(Json device, std::string_view driver, const std::optional<DeviceNodes>& nodes) {
  DeviceSpec decoded{.name = std::string(cut_to(device["name"].text(), limits::kNameBytes)),
                     .nodes = nodes ? *nodes : on_no_node(),
                     .is_supported = false};
  if (!has_at_most(device, limits::kDeviceValues)) return decoded;
  decoded.attributes = attributes_of(device, driver);
  decoded.capacity = capacities_of(device);
  decoded.consumes = counter_sets_in(device["consumesCounters"], "counterSet");
  decoded.taints = taints_of(device);
  decoded.allows_multiple_allocations = device["allowMultipleAllocations"].is_true();
  decoded.is_supported = nodes && !needs_missing_feature(device) &&
                         std::ranges::none_of(decoded.consumes, is_too_large, &CounterSet::counters);
  return decoded;
}

}  // namespace

ResourceSliceSpec decode_resource_slice(const simdjson::dom::element& slice) {
  const Json spec = Json(slice)["spec"];
  const Json pool = spec["pool"];
  const bool by_device = spec["perDeviceNodeSelection"].is_true();
  const std::optional<DeviceNodes> nodes = by_device ? DeviceNodes() : device_nodes_of(spec);
  ResourceSliceSpec decoded{.key = Json(slice)["metadata"]["name"].string(),
                            .driver = std::string(cut_to(spec["driver"].text(), limits::kNameBytes)),
                            .pool = std::string(cut_to(pool["name"].text(), limits::kNameBytes)),
                            .generation = pool["generation"].integer(),
                            .slices_in_pool = pool["resourceSliceCount"].integer(),
                            .nodes = nodes.value_or(on_no_node())};
  // Without its counter set, no device that draws on it is allocated.
  if (has_at_most(spec["sharedCounters"], limits::kDeviceValues)) {
    decoded.counter_sets = counter_sets_in(spec["sharedCounters"], "name");
  }
  for (const Json device : spec["devices"].items()) {
    if (decoded.devices.size() == limits::kDevicesInSlice) {
      // A device that is left out may be in use, and draw on the same counters as those that are kept.
      for (DeviceSpec& kept : decoded.devices) kept.is_supported = false;
      break;
    }
    decoded.devices.push_back(device_of(device, decoded.driver, by_device ? device_nodes_of(device) : nodes));
  }
  return decoded;
}

}  // namespace alicorn::codec
