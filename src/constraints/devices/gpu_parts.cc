#include "constraints/devices/gpu_parts.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

namespace alicorn::constraints {
namespace {

int thousandths(double share) { return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * kWholeGpu)); }

void add_use(const Devices& devices, const Device* device, const DeviceLoad& load, GpuNeed& need) {
  if (device == nullptr || !devices.classes.is_gpu(*device)) return;
  const int part = std::max(thousandths(share_taken_by(load, *device)), 1);
  need.part = need.gpus++ == 0 ? part : std::max(need.part, part);
}

// 0 if the request may get something other than a GPU, or if this node's devices do not show what it takes.
int least_idle_gpu_for(const Devices& devices, const DeviceAlternative& request, std::span<const Selector> selectors,
                       NodeId node) {
  if (request.admin_access) return 0;
  const DeviceClass& device_class = *devices.classes.find(request.device_class);
  std::optional<int> least;
  for (const Device* device : devices.pools.of(node).devices) {
    if (devices.classes.selects(device_class, selectors, *device) != Verdict::Selected) continue;
    const std::optional<DeviceLoad> load = load_for(request, *device->spec);
    if (!load) continue;
    const int part = devices.classes.is_gpu(*device) ? thousandths(least_share_left_for(*load, *device)) : 0;
    least = std::min(part, least.value_or(part));
  }
  return least.value_or(0);
}

}  // namespace

int least_idle_gpu_for(const Devices& devices, const DeviceNeeds& needs, NodeId node) {
  int most = 0;
  for (const ClaimNeed& claim : needs.claims) {
    for (std::size_t r = 0; claim.requests && r < claim.requests->requests.size(); ++r) {
      const std::vector<DeviceAlternative>& alternatives = claim.requests->requests[r];
      int least = kWholeGpu;
      for (std::size_t a = 0; a < alternatives.size(); ++a)
        least = std::min(least, least_idle_gpu_for(devices, alternatives[a], claim.requests.attached()[r][a], node));
      most = std::max(most, least);
    }
  }
  return most - 1;  // Both this and what is left are rounded.
}

std::vector<int> idle_gpus_of(const Devices& devices, NodeId node) {
  const DeviceLoads no_trial;
  DeviceRoom room(no_trial, When::Soon);
  absl::flat_hash_set<const SharedCounters*> partitioned;
  std::vector<int> idle;
  for (const Device* device : devices.pools.of(node).devices) {
    if (!devices.classes.is_gpu(*device)) continue;
    if (!device->draws.empty() && !partitioned.insert(device->draws.front().first).second) continue;
    const bool is_taken = device->draws.empty() && room.load_on(*device).exclusive > 0;
    idle.push_back(is_taken ? 0 : kWholeGpu - thousandths(room.fullness_of(*device)));
  }
  return idle;
}

GpuNeed gpu_need_of(const Devices& devices, const DevicePicks& picks) {
  GpuNeed need;
  for (const DevicePick& pick : picks) {
    if (!pick.request->admin_access) add_use(devices, pick.device, pick.load, need);
  }
  return need;
}

GpuNeed gpu_need_of(const Devices& devices, const DeviceNeeds& needs) {
  GpuNeed need;
  for (const ClaimNeed& claim : needs.claims) {
    const ResourceClaim* record = devices.claims.find(claim.key);
    for (const DeviceUse& use : record != nullptr ? std::span(record->uses) : std::span<const DeviceUse>())
      add_use(devices, use.device.attached().device, use.load, need);
  }
  return need;
}

}  // namespace alicorn::constraints
