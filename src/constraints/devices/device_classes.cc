#include "constraints/devices/device_classes.h"

#include <algorithm>

#include "base/gpu_resources.h"

namespace alicorn::constraints {
namespace {

Amount most_allocations_of(const DeviceSpec& device) {
  if (!device.allows_multiple_allocations) return 1;
  Amount most = DeviceClasses::kMostShares;
  for (const auto& [name, capacity] : device.capacity) {
    const Amount least = capacity.valid_values.empty() ? capacity.min.value_or(0) : capacity.valid_values.front();
    if (least > 0) most = std::min(most, capacity.value / least);
  }
  return std::max<Amount>(most, 1);
}

bool is_named(const std::string& resource) { return !resource.starts_with(kDeviceClassPrefix); }

}  // namespace

void DeviceClasses::seen(const std::shared_ptr<const DeviceClassSpec>& spec) {
  const auto before = specs_.seen(spec->key, spec);
  if (before && *before == *spec) return;
  DeviceClass device_class{.spec = spec};
  for (const std::string& expression : spec->selectors)
    device_class.selectors.push_back(selectors_.intern(expression, Selectors::kStepsForClass));
  classes_[spec->key] = std::move(device_class);
  name_resources();
}

void DeviceClasses::gone(const std::string& name) {
  specs_.gone(name);
  if (classes_.erase(name) != 0) name_resources();
}

void DeviceClasses::set_resources(const StringMap& by_class) {
  if (std::exchange(configured_, by_class) != by_class) name_resources();
}

void DeviceClasses::name_resources() {
  by_resource_.clear();
  for (const auto& [name, device_class] : classes_) by_resource_[resource_of(name)].push_back(&device_class);
  gpu_classes_.clear();
  for (const auto& [resource, classes] : by_resource_) {
    if (is_gpu_resource(resource)) gpu_classes_.insert(gpu_classes_.end(), classes.begin(), classes.end());
  }
  changed_ = true;
}

bool DeviceClasses::is_gpu(const Device& device) const { return any_selects(gpu_classes_, device); }

bool DeviceClasses::any_selects(const Classes& classes, const Device& device) const {
  return std::ranges::any_of(classes,
                             [&](const DeviceClass* c) { return selects(*c, {}, device) == Verdict::Selected; });
}

// A partition takes from the device with which it shares counters. So it counts under that one's resource name, unless
// it has been given a name of its own.
bool DeviceClasses::is_part_of(const std::string& resource, const Device& device) const {
  if (device.draws.empty() || !is_named(resource)) return false;
  const auto names_it = [&](const auto& entry) { return is_named(entry.first) && any_selects(entry.second, device); };
  if (std::ranges::any_of(by_resource_, names_it)) return false;
  return std::ranges::any_of(device.draws, [&](const auto& draw) {
    return std::ranges::any_of(draw.first->draws,
                               [&](const auto& other) { return any_selects(by_resource_.at(resource), *other.first); });
  });
}

const DeviceClass* DeviceClasses::find(std::string_view name) const {
  const auto found = classes_.find(std::string(name));
  return found == classes_.end() ? nullptr : &found->second;
}

Verdict DeviceClasses::selects(const DeviceClass& device_class, std::span<const Selector> own,
                               const Device& device) const {
  if (!device_class.spec->unsupported.empty()) return Verdict::Error;
  const Verdict verdict = selectors_.evaluate(device_class.selectors, device);
  return verdict == Verdict::Selected ? selectors_.evaluate(own, device) : verdict;
}

std::string DeviceClasses::resource_of(const std::string& class_name) const {
  const DeviceClassSpec* spec = specs_.find(class_name);
  if (spec != nullptr && !spec->extended_resource.empty()) return spec->extended_resource;
  const std::string* configured = find_value(configured_, class_name);
  return configured != nullptr ? *configured : std::string(kDeviceClassPrefix) + class_name;
}

// Of two classes with one extendedResourceName, the newer serves it.
const DeviceClass* DeviceClasses::serving(const std::string& resource) const {
  if (resource.starts_with(kDeviceClassPrefix))
    return find(std::string_view(resource).substr(kDeviceClassPrefix.size()));
  const auto classes = by_resource_.find(resource);
  if (classes == by_resource_.end()) return nullptr;
  const DeviceClass* newest = nullptr;
  for (const DeviceClass* device_class : classes->second) {
    const bool is_newer = newest == nullptr || device_class->spec->created_seconds > newest->spec->created_seconds;
    if (is_newer && device_class->spec->extended_resource == resource) newest = device_class;
  }
  return newest;
}

bool DeviceClasses::counts_devices_as(const std::string& resource) const {
  return by_resource_.contains(resource) || (resource.starts_with(kDeviceClassPrefix) && serving(resource) != nullptr);
}

bool DeviceClasses::has_devices_of(const std::string& resource, const NodeDevices& node) const {
  const auto classes = by_resource_.find(resource);
  return classes != by_resource_.end() &&
         std::ranges::any_of(node.devices, [&](const Device* device) { return any_selects(classes->second, *device); });
}

DeviceCounts DeviceClasses::counts_of(const NodeDevices& node) const {
  DeviceCounts counts{.are_partial = node.has_partial_devices};
  for (const auto& [resource, classes] : by_resource_) {
    for (const Device* device : node.devices) {
      const Amount whole = any_selects(classes, *device) ? 1 : 0;
      if (whole == 0 && !is_part_of(resource, *device)) continue;
      if (whole != 0) ++counts.devices[resource];
      if (const Amount most = most_allocations_of(*device->spec); most > whole)
        counts.extra_shares[resource] += most - whole;
    }
  }
  return counts;
}

void DeviceClasses::add_charge(const AllocatedDevice& result, const Device* device, ResourceMap& charge) const {
  if (result.admin_access) return;
  const std::string own = resource_of(result.device_class);
  ++charge[own];
  if (device == nullptr) return;
  for (const auto& [resource, classes] : by_resource_) {
    if (resource != own && (any_selects(classes, *device) || is_part_of(resource, *device))) ++charge[resource];
  }
}

ResourceMap DeviceClasses::least_charge_of(const DeviceRequests& requests) const {
  const auto count_of = [](const DeviceAlternative& alternative) -> Amount {
    if (alternative.admin_access) return 0;
    return alternative.takes_all ? 1 : alternative.count;
  };
  ResourceMap least;
  for (const std::vector<DeviceAlternative>& request : requests.requests) {
    const std::string resource = resource_of(request.front().device_class);
    Amount count = count_of(request.front());
    for (const DeviceAlternative& other : request)
      count = resource_of(other.device_class) == resource ? std::min(count, count_of(other)) : 0;
    if (count > 0) least[resource] = saturating_add(least[resource], count);
  }
  return least;
}

}  // namespace alicorn::constraints
