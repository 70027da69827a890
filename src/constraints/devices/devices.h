#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "constraints/devices/device_classes.h"
#include "constraints/devices/pools.h"
#include "constraints/devices/resource_claims.h"
#include "constraints/devices/selectors.h"

namespace alicorn::constraints {

// The cluster's objects of dynamic resource allocation. Each member refers to those above it.
struct Devices {
  explicit Devices(NodeFilters& filters) : pools(filters, states) {}

  void seen(const DeviceObject& object);
  void gone(Source source, const std::string& key);
  void list_started(Source source);
  // Those that a list which ended now would drop.
  std::vector<std::string> unlisted(Source source) const;
  // After a batch of changes. Returns the nodes whose devices, or their classes, have changed.
  ChangedNodes rebuild();
  // Counts the events after which any node may serve a claim that it could not serve before.
  std::uint64_t changes() const { return changes_to_all + claims.remote_gains(); }

  ResourceMap charge_of(const DeviceAllocation& allocation) const;

  Interner<DeviceId, DeviceState> states;
  Pools pools;
  Selectors selectors{pools};
  DeviceClasses classes{selectors};
  ResourceClaims claims{states, selectors};
  Interner<DeviceNeeds> needs;
  std::uint64_t changes_to_all = 0;
  std::uint64_t version = 1;  // Of the slices and classes.
};

}  // namespace alicorn::constraints
