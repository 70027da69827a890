#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "constraints/devices/gpu_parts.h"
#include "constraints/rules.h"
#include "engine/state/node.h"

namespace alicorn::engine {

// How many whole GPUs the size has.
int gpus_in(const Resources& size);

// The kinds of GPU pod that run, and how many of each. They are the best guess at the pods to come, are the same after
// a restart, and no tenant has more of a say in them than its quota gives.
class GpuDemand {
 public:
  struct Kind {
    Size size;
    constraints::NodeFilter nodes;
    constraints::GpuNeed need;

    bool operator==(const Kind&) const = default;
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Kind& v) {
      return Hash::combine(std::move(hash), v.size, v.nodes, v.need.gpus, v.need.part);
    }
  };

  explicit GpuDemand(constraints::Rules& rules) : rules_(rules) {}

  void add(const Pod& pod);
  void remove(const Pod& pod);

  // Up to so many, with their numbers of pods.
  std::vector<std::pair<const Kind*, std::int64_t>> commonest(std::size_t most) const;

 private:
  struct Count {
    std::int64_t pods = 0;
    std::uint64_t serial = 0;
  };
  using Entry = std::pair<const Kind, Count>;

  void change(Entry& entry, int pods);

  constraints::Rules& rules_;
  absl::node_hash_map<Kind, Count> kinds_;
  absl::flat_hash_map<const Pod*, Entry*> by_pod_;
  absl::btree_set<std::tuple<std::int64_t, std::uint64_t, const Kind*>> by_count_;  // Minus the pods, and the serial.
  std::uint64_t kinds_made_ = 0;
};

}  // namespace alicorn::engine
