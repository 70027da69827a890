#include "engine/audit_devices.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace alicorn::engine {

void DeviceAuditor::count(const Pod& pod) {
  if (*pod.constraints.devices != state_.pod_claims().needs_of(pod))
    faults_.push_back(pod.spec->name + " has stale claims");
  const bool is_there = pod.node != nullptr ? pod.deletion != DeletionReason::Replaced
                                            : pod.nomination != nullptr && pod.nomination->is_imminent();
  for (const constraints::ClaimNeed& claim : pod.constraints.devices->claims) {
    if (is_there && !claim.key.empty()) ++pods_by_claim_[claim.key];
    if (claim.nodes) filters_.insert(&*claim.nodes);
  }
}

void DeviceAuditor::check(std::vector<std::string>& faults, std::set<const void*>& filters) {
  const constraints::Devices& devices = state_.rules().devices();
  std::ranges::move(faults_, std::back_inserter(faults));
  filters.merge(filters_);
  devices.pools.for_each_filter([&](const constraints::NodeFilter& filter) { filters.insert(&*filter); });
  for (const auto& [key, claim] : devices.claims.all()) {
    if (claim.pods != pods_by_claim_[key]) faults.push_back(key + " records the wrong number of pods");
  }
  for (const Node* node : state_.nodes().by_name()) {
    if (node->known() && node->devices != devices.classes.counts_of(devices.pools.of(node->id)))
      faults.push_back(node->name + " records the wrong devices");
  }
  check_loads(faults);
}

void DeviceAuditor::check_loads(std::vector<std::string>& faults) const {
  const constraints::Devices& devices = state_.rules().devices();
  std::map<DeviceId, constraints::DeviceState> recounts;
  devices.pools.any_device([&](const constraints::Device& device) {
    recounts.try_emplace(*device.state);
    return false;
  });
  for (const auto& [key, claim] : devices.claims.all()) {
    if (!claim.allocation()) continue;
    for (const AllocatedDevice& result : claim.allocation()->devices) {
      if (result.admin_access) continue;
      const constraints::DeviceLoad load = constraints::load_of(result.is_share, result.consumed);
      recounts[result.device].load.add(load, 1);
      if (claim.is_releasing()) recounts[result.device].releasing.add(load, 1);
    }
  }
  for (const auto& [pod, uses] : state_.rules().device_rule().kept()) {
    for (const auto& [device, load] : uses) recounts[*device].load.add(load, 1);
  }
  for (const auto& [id, recount] : recounts) {
    const constraints::DeviceState* kept = devices.states.find(id);
    if (kept == nullptr || kept->load != recount.load || kept->releasing != recount.releasing)
      faults.push_back(fmt::format("the device {}/{} records the wrong load", id.pool, id.name));
  }
  if (recounts.size() != devices.states.size()) faults.emplace_back("the engine keeps devices that nothing names");
}

}  // namespace alicorn::engine
