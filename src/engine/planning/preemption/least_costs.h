#pragma once

#include <absl/container/flat_hash_map.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "engine/planning/preemption/scope.h"
#include "engine/planning/preemption/victim_order.h"
#include "engine/queueing/unit.h"

namespace alicorn::engine {

// Where every victim is costly, as under exhausted disruption budgets, only a look at all nodes shows that none is
// cheaper. The pods of a burst share that look: for a second, a node that is as cheap as the best was is good enough.
class LeastCosts {
 public:
  // Unset until a search of all nodes has filled it in. It is valid until the next call.
  std::optional<VictimCost>& for_pods_like(const Unit& unit, Right right, Sparing sparing, Instant now) {
    if (now >= since_ + std::chrono::seconds(1)) {
      costs_.clear();
      since_ = now;
    }
    const Shape& shape = unit.pod().pod_set->shape();
    return costs_[{unit.queue().path, unit.priority(), *shape->size, *shape->filter, right, sparing}];
  }

 private:
  using Key = std::tuple<std::string, std::int32_t, Resources, NodeFilterSpec, Right, Sparing>;

  absl::flat_hash_map<Key, std::optional<VictimCost>> costs_;
  Instant since_;
};

}  // namespace alicorn::engine
