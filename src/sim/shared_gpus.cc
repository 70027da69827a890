#include "sim/shared_gpus.h"

#include <fmt/core.h>

#include <memory>
#include <string>
#include <utility>

#include "sim/workloads/workload.h"

namespace alicorn::sim {
namespace {

constexpr const char* kGpuDriver = "gpu.nvidia.com";  // Also the name of its class.
constexpr const char* kShare = "share";

}  // namespace

std::vector<Fact> nodes_with_shared_gpus(const std::vector<NodeSpec>& nodes) {
  std::vector<Fact> facts = {DeviceObjectSeen{
      std::make_shared<const DeviceClassSpec>(DeviceClassSpec{.key = kGpuDriver, .extended_resource = kGpuResource})}};
  for (NodeSpec node : nodes) {
    ResourceSliceSpec slice{.key = node.name, .driver = kGpuDriver, .pool = node.name, .nodes = {.name = node.name}};
    const Amount gpus = node.capacity[kGpuResource];
    for (Amount gpu = 0; gpu < gpus && gpus <= kMostSharedGpusOfNode; ++gpu) {
      slice.devices.push_back({.name = fmt::format("gpu-{}", gpu),
                               .capacity = {{kShare, {.text = "1", .value = kPartsOfGpu}}},
                               .nodes = slice.nodes,
                               .allows_multiple_allocations = true});
    }
    if (gpus <= kMostSharedGpusOfNode) node.capacity.erase(kGpuResource);
    facts.emplace_back(NodeSeen{std::make_shared<const NodeSpec>(std::move(node))});
    if (!slice.devices.empty())
      facts.emplace_back(DeviceObjectSeen{std::make_shared<const ResourceSliceSpec>(std::move(slice))});
  }
  return facts;
}

DeviceRequests part_of_gpu(int part) {
  return {.requests = {{{.name = "gpu", .device_class = kGpuDriver, .capacity = {{kShare, part}}}}}};
}

void name_container_of_gpus(PodSpec& pod) {
  if (const Amount* gpus = find_value(*pod.requests, kGpuResource))
    pod.devices.edit().extended = {{.container = "main", .resource = kGpuResource, .count = *gpus}};
}

}  // namespace alicorn::sim
