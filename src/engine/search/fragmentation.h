#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/search/gpu_demand.h"

namespace alicorn::engine {

// All that the packing of GPUs knows of a node. Those with the least idle come first.
struct GpuRoom {
  std::int64_t idle = 0;   // In thousandths of a GPU, as are the parts.
  std::int64_t whole = 0;  // The GPUs that are not used at all.
  std::vector<int> parts;  // What is left of those that are partly used, ascending.
  bool is_unused = false;  // None of its GPUs is.
  Resources free;
  Resources capacity;
  std::string model;

  // A part goes on the fullest GPU that has room for it.
  void take(const Resources& size, constraints::GpuNeed need);
  std::strong_ordering operator<=>(const GpuRoom& other) const;
  bool operator==(const GpuRoom& other) const { return (*this <=> other) == 0; }
};

// Measures how much of a node's idle GPUs the pods to come could not use. It extends the measure of Weng et al.,
// "Beware of Fragmentation" (2023), which asks only whether one more pod of each kind fits. Half of the weight here is
// on how many would, so GPUs count as stranded before the CPU or the memory has run out.
class Fragmentation {
 public:
  static constexpr std::size_t kMostKinds = 128;
  // So many pods that need a whole node are expected, even while none runs.
  static constexpr std::int64_t kWholeNodePods = 16;

  Fragmentation(const GpuDemand& demand, const constraints::NodeFilters& filters);

  // In thousandths of a GPU, summed over the pods that are expected.
  std::int64_t of(const GpuRoom& room, NodeId node) const;

 private:
  struct Kind {
    std::int64_t pods = 0;
    constraints::GpuNeed need;
    const constraints::NodeSet* nodes = nullptr;
    std::vector<std::pair<std::size_t, double>> size;  // By the index in `resources_`.
  };

  static std::int64_t usable_by(const Kind& kind, const GpuRoom& room, std::span<const double> free);

  std::vector<ResourceName> resources_;
  std::vector<Kind> kinds_;
};

}  // namespace alicorn::engine
