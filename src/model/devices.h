#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/resource_map.h"
#include "model/node_filter.h"

// What drivers and administrators publish for dynamic resource allocation. Capacities and counters are in thousandths.
namespace alicorn {

// A class answers to this and its name, as a resource in pods and in quotas.
constexpr std::string_view kDeviceClassPrefix = "deviceclass.resource.kubernetes.io/";

// Whether a device plugin or a DeviceClass may serve the resource.
constexpr bool is_extended_resource(std::string_view resource) {
  return resource.starts_with(kDeviceClassPrefix) || (resource.contains('/') && !resource.contains("kubernetes.io/"));
}

struct DeviceId {
  std::string driver;
  std::string pool;
  std::string name;

  auto operator<=>(const DeviceId&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const DeviceId& v) {
    return Hash::combine(std::move(hash), v.driver, v.pool, v.name);
  }
};

struct DeviceVersion {
  std::string text;
  auto operator<=>(const DeviceVersion&) const = default;
};
// The first is an attribute of a type that this version does not know.
using DeviceAttribute = std::variant<std::monostate, std::int64_t, bool, std::string, DeviceVersion>;

struct DeviceCapacity {
  std::string text;  // The quantity as it is written, for selectors.
  Amount value = 0;
  // Its requestPolicy.
  std::optional<Amount> default_request;
  std::vector<Amount> valid_values;  // Ascending.
  std::optional<Amount> min;
  std::optional<Amount> max;
  std::optional<Amount> step;

  bool operator==(const DeviceCapacity&) const = default;
};

// A slice's budget, or a device's draw on one.
struct CounterSet {
  std::string name;
  SortedMap<Amount> counters;

  bool operator==(const CounterSet&) const = default;
};

// The nodes that can use a device. With neither field, all can.
struct DeviceNodes {
  std::string name;
  std::optional<NodeSelectorTerm> selector;

  bool operator==(const DeviceNodes&) const = default;
};

struct DeviceSpec {
  std::string name;
  SortedMap<DeviceAttribute> attributes;  // By "domain/name", where the driver is the default domain.
  SortedMap<DeviceCapacity> capacity;     // By the name as it is written, which requests and results repeat.
  std::vector<CounterSet> consumes;
  std::vector<Taint> taints;  // Only those with the effect NoSchedule or NoExecute.
  DeviceNodes nodes;          // Its own, or else its slice's.
  bool allows_multiple_allocations = false;
  bool is_supported = true;  // False if it needs a feature that we lack, such as binding conditions.

  bool operator==(const DeviceSpec&) const = default;
};

struct ResourceSliceSpec {
  std::string key;  // Its name.
  std::string driver;
  std::string pool;
  std::int64_t generation = 0;
  std::int64_t slices_in_pool = 1;
  DeviceNodes nodes;  // Unset with perDeviceNodeSelection.
  std::vector<CounterSet> counter_sets;
  std::vector<DeviceSpec> devices;

  bool operator==(const ResourceSliceSpec&) const = default;
};

struct DeviceClassSpec {
  std::string key;  // Its name.
  std::int64_t created_seconds = 0;
  std::vector<std::string> selectors;  // CEL expressions.
  std::vector<std::string> config;     // The JSON of each entry's `opaque`.
  std::string extended_resource;
  std::string unsupported;  // What it uses that we do not know, as a phrase: "a selector that is not CEL".

  bool operator==(const DeviceClassSpec&) const = default;
};

}  // namespace alicorn
