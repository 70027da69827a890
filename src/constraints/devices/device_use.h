#pragma once

#include "base/interned.h"
#include "base/resources.h"
#include "model/devices.h"

namespace alicorn::constraints {

struct Device;

// What claims take of one device.
struct DeviceLoad {
  int exclusive = 0;
  int shares = 0;
  SortedMap<Total> consumed;  // By the shares.

  bool in_use() const { return exclusive > 0 || shares > 0; }
  Total consumed_of(const std::string& capacity) const {
    const Total* amount = find_value(consumed, capacity);
    return amount == nullptr ? 0 : *amount;
  }
  void add(const DeviceLoad& other, int sign) {
    exclusive += sign * other.exclusive;
    shares += sign * other.shares;
    for (const auto& [name, amount] : other.consumed) {
      consumed[name] += sign * amount;
      if (consumed[name] == 0) consumed.erase(name);
    }
  }
  bool operator==(const DeviceLoad&) const = default;
};

// It lasts while a slice or a claim names the device, so the two may be seen in any order.
struct DeviceState {
  DeviceLoad load;
  DeviceLoad releasing;            // The part of the load whose pods have gone.
  const Device* device = nullptr;  // Null unless a slice publishes it.
};
using DeviceHandle = Interned<DeviceId, DeviceState>;

struct DeviceUse {
  DeviceHandle device;
  DeviceLoad load;
};

inline DeviceLoad load_of(bool is_share, const SortedMap<Amount>& consumed) {
  if (!is_share) return {.exclusive = 1};
  DeviceLoad load{.shares = 1};
  for (const auto& [name, amount] : consumed) {
    if (amount != 0) load.consumed[name] = amount;
  }
  return load;
}

}  // namespace alicorn::constraints
