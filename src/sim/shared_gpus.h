#pragma once

#include <vector>

#include "model/facts.h"

// A cluster in which pods share GPUs. As in a real one, the GPUs are then devices with a consumable capacity, of a
// class that also serves plain requests for whole ones.
namespace alicorn::sim {

constexpr int kPartsOfGpu = 1000;
// As many as one ResourceSlice holds. A node with more keeps them whole.
constexpr Amount kMostSharedGpusOfNode = 128;

// The class, the nodes without their allocatable GPUs, and a slice for each that had some.
std::vector<Fact> nodes_with_shared_gpus(const std::vector<NodeSpec>& nodes);

// For the claim of a pod that needs so many thousandths of one GPU.
DeviceRequests part_of_gpu(int part);

// Says which container asks for the pod's whole GPUs, as its spec would.
void name_container_of_gpus(PodSpec& pod);

}  // namespace alicorn::sim
