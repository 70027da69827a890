#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/shared.h"
#include "model/devices.h"
#include "model/source.h"

// What pods ask for through dynamic resource allocation, and what they are given.
namespace alicorn {

// The API server's limits on one claim.
constexpr std::size_t kMostDevicesInClaim = 32;
constexpr std::size_t kMostConsumersOfClaim = 256;

// A request's `exactly`, or one entry of its `firstAvailable`.
struct DeviceAlternative {
  std::string name;  // As results name it: "request", or "request/alternative".
  std::string device_class;
  std::vector<std::string> selectors;  // CEL expressions.
  std::int64_t count = 1;
  bool takes_all = false;
  bool admin_access = false;
  std::vector<Toleration> tolerations;
  std::string tolerations_json;  // The whole list, which each result repeats. Empty if there is none.
  SortedMap<Amount> capacity;

  bool operator==(const DeviceAlternative&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const DeviceAlternative& v) {
    for (const auto& [name, amount] : v.capacity) hash = Hash::combine(std::move(hash), name, amount);
    return Hash::combine(std::move(hash), v.name, v.device_class, v.selectors, v.count, v.tolerations);
  }
};

// Whether the list names the alternative, or the request that it belongs to.
inline bool names_alternative(const std::vector<std::string>& names, std::string_view alternative) {
  const std::string_view request = alternative.substr(0, alternative.find('/'));
  return std::ranges::any_of(names, [&](const std::string& name) { return name == alternative || name == request; });
}

struct DeviceConstraint {
  std::vector<std::string> requests;  // Empty for all of the claim's. A request's name covers its alternatives.
  std::string attribute;              // "domain/name"
  bool distinct = false;              // distinctAttribute, and not matchAttribute.

  bool operator==(const DeviceConstraint&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const DeviceConstraint& v) {
    return Hash::combine(std::move(hash), v.requests, v.attribute);
  }
};

// All that decides which devices can serve a claim.
struct DeviceRequests {
  std::vector<std::vector<DeviceAlternative>> requests;  // Each has at least one alternative.
  std::vector<DeviceConstraint> constraints;
  std::string unsupported;  // What it uses that we do not know, as a phrase: "the allocationMode Some".

  const DeviceAlternative* find(std::string_view name) const {
    for (const std::vector<DeviceAlternative>& alternatives : requests) {
      const auto found = std::ranges::find(alternatives, name, &DeviceAlternative::name);
      if (found != alternatives.end()) return &*found;
    }
    return nullptr;
  }

  bool operator==(const DeviceRequests&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const DeviceRequests& v) {
    return Hash::combine(std::move(hash), v.requests, v.constraints);
  }
};

struct ClaimConfig {
  std::vector<std::string> requests;
  std::string opaque;  // JSON

  bool operator==(const ClaimConfig&) const = default;
};

struct AllocatedDevice {
  std::string request;       // A DeviceAlternative's name.
  std::string device_class;  // That alternative's.
  DeviceId device;
  bool admin_access = false;
  bool is_share = false;  // It has a shareID, and takes only what it consumes.
  SortedMap<Amount> consumed;

  bool operator==(const AllocatedDevice&) const = default;
};

struct DeviceAllocation {
  std::vector<AllocatedDevice> devices;
  std::optional<std::vector<NodeSelectorTerm>> nodes;  // Unset for all.
  bool has_unmet_conditions = false;                   // Binding conditions, which another scheduler has copied in.

  bool operator==(const DeviceAllocation&) const = default;
};

struct ClaimConsumer {
  std::string api_group;
  std::string resource = "pods";
  std::string name;
  std::string uid;

  bool is_pod() const { return api_group.empty() && resource == "pods"; }
  bool operator==(const ClaimConsumer&) const = default;
};

struct ResourceClaimSpec {
  std::string key;  // "namespace/name"
  std::string uid;
  std::string resource_version;
  std::string owner_uid;  // Of the pod that is its controller, if one is.
  bool deleting = false;
  bool serves_extended_resources = false;  // It is annotated as one that a scheduler has made for its owner.
  std::vector<std::string> finalizers;
  Shared<DeviceRequests> requests;
  Shared<std::vector<ClaimConfig>> config;
  std::shared_ptr<const DeviceAllocation> allocation;  // Null if it has none.
  std::vector<ClaimConsumer> consumers;
};

// Without this finalizer, the controller manager never frees a claim's devices.
constexpr const char* kClaimFinalizer = "resource.kubernetes.io/delete-protection";

using DeviceObject = std::variant<std::shared_ptr<const DeviceClassSpec>, std::shared_ptr<const ResourceSliceSpec>,
                                  std::shared_ptr<const ResourceClaimSpec>>;

inline const std::string& key_of(const DeviceObject& object) {
  return std::visit([](const auto& spec) -> const std::string& { return spec->key; }, object);
}

inline Source source_of(const DeviceObject& object) {
  return static_cast<Source>(static_cast<std::size_t>(Source::DeviceClasses) + object.index());
}

}  // namespace alicorn
