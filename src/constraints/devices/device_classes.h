#pragma once

#include <absl/container/btree_map.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/listed.h"
#include "constraints/devices/selectors.h"

namespace alicorn::constraints {

struct DeviceClass {
  std::shared_ptr<const DeviceClassSpec> spec;
  std::vector<Selector> selectors;
};

// A node's devices, by the resources as which they are counted.
struct DeviceCounts {
  ResourceMap devices;
  ResourceMap extra_shares;  // Each share or partition is charged as one, so pods may be charged this much more.
  bool are_partial = false;  // Some are shared or partitioned, so their number says little of what is free.

  bool operator==(const DeviceCounts&) const = default;
};

// The DeviceClasses, and the resources as which their devices are counted on nodes and in quotas.
class DeviceClasses {
 public:
  // No more requests than this share one device.
  static constexpr Amount kMostShares = 256;

  explicit DeviceClasses(Selectors& selectors) : selectors_(selectors) {}

  void seen(const std::shared_ptr<const DeviceClassSpec>& spec);
  void gone(const std::string& name);
  Listed<std::string, DeviceClassSpec>& specs() { return specs_; }
  const Listed<std::string, DeviceClassSpec>& specs() const { return specs_; }
  // For classes without an extendedResourceName.
  void set_resources(const StringMap& by_class);
  bool take_changed() { return std::exchange(changed_, false); }

  bool empty() const { return classes_.empty(); }
  const DeviceClass* find(std::string_view name) const;
  // The class's selectors first, and then those of a request.
  Verdict selects(const DeviceClass& device_class, std::span<const Selector> own, const Device& device) const;
  std::string resource_of(const std::string& class_name) const;
  // The class from which a plain request for the resource is served, if there is one.
  const DeviceClass* serving(const std::string& resource) const;
  bool counts_devices_as(const std::string& resource) const;
  bool is_gpu(const Device& device) const;

  bool has_devices_of(const std::string& resource, const NodeDevices& node) const;
  DeviceCounts counts_of(const NodeDevices& node) const;
  // A device counts for its request's class, and for every other that selects it. So no choice of class gets round a
  // limit. `device` is null if no slice has it.
  void add_charge(const AllocatedDevice& result, const Device* device, ResourceMap& charge) const;
  // What any allocation of the requests is charged at least.
  ResourceMap least_charge_of(const DeviceRequests& requests) const;

 private:
  using Classes = std::vector<const DeviceClass*>;

  void name_resources();
  bool any_selects(const Classes& classes, const Device& device) const;
  bool is_part_of(const std::string& resource, const Device& device) const;

  Selectors& selectors_;
  Listed<std::string, DeviceClassSpec> specs_;
  absl::btree_map<std::string, DeviceClass> classes_;
  StringMap configured_;
  absl::btree_map<std::string, Classes> by_resource_;
  Classes gpu_classes_;
  bool changed_ = false;
};

}  // namespace alicorn::constraints
