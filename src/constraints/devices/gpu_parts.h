#pragma once

#include <vector>

#include "constraints/devices/allocator.h"
#include "constraints/devices/devices.h"

// Devices as the packing of GPUs sees them: in thousandths of a whole GPU.
namespace alicorn::constraints {

constexpr int kWholeGpu = 1000;

// So many GPUs, and so much of each.
struct GpuNeed {
  int gpus = 0;
  int part = kWholeGpu;

  auto operator<=>(const GpuNeed&) const = default;
};

// What is left of each of the node's GPUs. The partitions that share a set of counters are one GPU.
std::vector<int> idle_gpus_of(const Devices& devices, NodeId node);

// A node with devices like this one's cannot serve the pod unless so much is left of one of its GPUs.
int least_idle_gpu_for(const Devices& devices, const DeviceNeeds& needs, NodeId node);

GpuNeed gpu_need_of(const Devices& devices, const DevicePicks& picks);
// For a pod that has its devices.
GpuNeed gpu_need_of(const Devices& devices, const DeviceNeeds& needs);

}  // namespace alicorn::constraints
