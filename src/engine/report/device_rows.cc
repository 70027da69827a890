#include "engine/report/device_rows.h"

#include <string>
#include <utility>

namespace alicorn::engine {

std::vector<DeviceRow> device_rows_of(const Node& node, State& state) {
  std::vector<DeviceRow> rows;
  const constraints::Pools& pools = state.rules().devices().pools;
  if (pools.empty()) return rows;
  for (const constraints::Device* device : pools.of(node.id).devices) {
    if (device->spec->nodes.name.empty()) continue;
    rows.push_back({.id = *device->state,
                    .in_use = device->state.attached().load.in_use(),
                    .is_tainted = !device->spec->taints.empty(),
                    .is_usable = device->is_usable && device->spec->is_supported});
  }
  return rows;
}

std::vector<ClaimRow> claim_rows_of(const Pod& pod, State& state) {
  std::vector<ClaimRow> rows;
  if (!pod.constraints.devices && pod.spec->devices->claims.empty()) return rows;
  std::vector<std::string> keys = ClaimUsers::named_by(*pod.spec);
  keys.push_back(state.pod_claims().users().extended_claim_of(pod));
  for (std::string& key : keys) {
    const constraints::ResourceClaim* claim = state.rules().devices().claims.find(key);
    if (claim != nullptr && claim->allocation()) rows.push_back({std::move(key), claim->allocation()});
  }
  return rows;
}

}  // namespace alicorn::engine
