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

}  // namespace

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
