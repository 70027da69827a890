#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>

#include "constraints/devices/pools.h"
#include "model/resource_claim.h"

namespace alicorn::constraints {

// Changes to the loads of devices.
class DeviceLoads {
 public:
  void add(const DeviceState& device, const DeviceLoad& load, int sign) { by_device_[&device].add(load, sign); }
  void add(std::span<const DeviceUse> uses, int sign) {
    for (const auto& [device, load] : uses) add(device.attached(), load, sign);
  }
  const DeviceLoad* find(const DeviceState& device) const {
    if (by_device_.empty()) return nullptr;
    const auto found = by_device_.find(&device);
    return found == by_device_.end() ? nullptr : &found->second;
  }

 private:
  absl::flat_hash_map<const DeviceState*, DeviceLoad> by_device_;
};

// When a search wants its devices. Soon counts on those whose pods have gone, and which are yet to be freed.
enum class When : std::uint8_t { Now, Soon };

// What a request would take of a device. Unset if the device is too small for it, or its policy forbids the amount.
std::optional<DeviceLoad> load_for(const DeviceAlternative& request, const DeviceSpec& device);

// From 0 to 1: how much the load is of the device, or the partition of the counters that it shares.
double share_taken_by(const DeviceLoad& load, const Device& device);

// From 0 to 1: the device cannot take the load unless this much is left of it, as DeviceRoom::fullness_of measures it.
double least_share_left_for(const DeviceLoad& load, const Device& device);

// What is left of devices and their shared counters, in a trial and with the picks of one search.
class DeviceRoom {
 public:
  DeviceRoom(const DeviceLoads& trial, When when) : trial_(trial), when_(when) {}

  // A quick test that spares most full devices the work of the two others. If it fails, the device may still be full.
  bool is_full_for(const DeviceAlternative& request, const Device& device) const;
  bool fits(const Device& device, const DeviceLoad& load);
  // For devices that the searching pod has already. Call it first.
  void keep(std::span<const DeviceUse> uses) { picks_.add(uses, 1); }
  void take(const Device& device, const DeviceLoad& load, int sign);
  // From 0 to 1: how much is taken of the device, or of the counters that it shares.
  double fullness_of(const Device& device);
  // Valid until the next call.
  const DeviceLoad& load_on(const Device& device) const;

 private:
  SortedMap<Total>& drawn_from(const SharedCounters& counters);

  const DeviceLoads& trial_;
  When when_;
  DeviceLoads picks_;
  mutable DeviceLoad changed_load_;
  absl::flat_hash_map<const SharedCounters*, SortedMap<Total>> drawn_;
};

}  // namespace alicorn::constraints
