#include "api/browse/node_devices.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "api/browse/answers.h"
#include "base/gpu_resources.h"
#include "model/node_state.h"

namespace alicorn::api::browse {
namespace {

constexpr std::size_t kMostDevicesListed = 256;

Fields holder_fields(const ClusterView& view, const PodRow& pod) {
  Fields fields;
  fields.always("pod", full_name(*pod.spec));
  if (pod.application) fields.always("application", view.applications[*pod.application].id);
  return fields;
}

json::array holders_of(const ClusterView& view, const NodeRow& node, std::string_view resource) {
  json::array holders;
  for (const RowIndex index : node.pods) {
    const PodRow& pod = view.pods[index];
    const Amount amount = amount_in(*pod.spec->requests, resource);
    if (amount > 0) holders.emplace_back(holder_fields(view, pod).always("amount", amount).take());
  }
  return holders;
}

struct HeldDevice {
  DeviceRow row;
  json::array holders;
};

// The node's own come first, in the order of their slices.
std::vector<HeldDevice> devices_with_holders(const ClusterView& view, const NodeRow& node) {
  std::vector<HeldDevice> devices;
  std::map<DeviceId, std::size_t> places;
  const auto entry_of = [&](const DeviceRow& row) -> HeldDevice& {
    const auto [place, is_new] = places.try_emplace(row.id, devices.size());
    return is_new ? devices.emplace_back(HeldDevice{row}) : devices[place->second];
  };
  for (const DeviceRow& row : node.devices) entry_of(row);
  for (const RowIndex index : node.pods) {
    for (const ClaimRow& claim : view.pods[index].claims) {
      for (const AllocatedDevice& given : claim.allocation->devices) {
        if (given.admin_access) continue;
        entry_of({.id = given.device, .in_use = true})
            .holders.emplace_back(holder_fields(view, view.pods[index]).always("claim", claim.key).take());
      }
    }
  }
  return devices;
}

json::object device_part(const HeldDevice& device) {
  return Fields()
      .always("driver", device.row.id.driver)
      .always("pool", device.row.id.pool)
      .always("name", device.row.id.name)
      .always("inUse", device.row.in_use)
      .always("tainted", device.row.is_tainted)
      .always("usable", device.row.is_usable)
      .always("holders", device.holders)
      .take();
}

}  // namespace

std::string_view gpu_resource_of(const NodeRow& node) {
  std::string_view found;
  Amount most = 0;
  for (const ResourceMap* amounts : {&node.spec->capacity, &node.spec->unhealthy, &node.allocated, &node.occupied}) {
    for (const auto& [resource, amount] : *amounts) {
      if (amount <= most || !is_gpu_resource(resource)) continue;
      found = resource;
      most = amount;
    }
  }
  return found;
}

json::array node_resources_part(const ClusterView& view) {
  std::set<std::string_view> resources;
  for (const auto& [resource, amount] : view.queues.front().quota.max) resources.insert(resource);
  for (const NodeRow& node : view.nodes) {
    for (const auto& [resource, amount] : node.spec->unhealthy) resources.insert(resource);
  }
  return each_part(resources, [](std::string_view resource) { return to_json(resource); });
}

json::array extended_resources_part(const ClusterView& view, const NodeRow& node) {
  std::set<std::string> resources;
  for (const auto& [resource, amount] : node.spec->capacity) {
    if (amount > 0 && is_extended_resource(resource)) resources.insert(resource);
  }
  for (const auto& [resource, amount] : state_of(node).lost) resources.insert(resource);
  return each_part(resources, [&](const std::string& resource) {
    return Fields().always("name", resource).always("holders", holders_of(view, node, resource)).take();
  });
}

json::object devices_part(const ClusterView& view, const NodeRow& node) {
  std::vector<HeldDevice> devices = devices_with_holders(view, node);
  const std::size_t total = devices.size();
  if (total > kMostDevicesListed) {
    std::ranges::stable_partition(devices, [](const HeldDevice& device) { return device.row.in_use; });
    devices.resize(kMostDevicesListed);
  }
  return Fields().always("total", total).always("items", each_part(devices, device_part)).take();
}

}  // namespace alicorn::api::browse
