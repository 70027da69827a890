#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/search/node_index.h"
#include "engine/state/pod_group.h"

namespace alicorn::engine {

// Chooses among a group's waiting members, where it has more than its minimum lacks.
class MemberChoice {
 public:
  MemberChoice(const PodGroup& group, NodeIndex& index) : group_(group), index_(index) {}

  // At most so many, in the order of `waiting`. Places that a role or the leader must fill go to no other member.
  std::vector<Pod*> most_needed(std::int64_t count);
  // Whether other nodes might have led to another choice.
  bool depends_on_nodes() const { return fits_a_node_.size() > 1; }

 private:
  // Members of further sizes are not told apart.
  static constexpr std::size_t kMostSizes = 16;

  std::vector<Pod*> in_order_of_need();
  bool fits_a_node(const Pod& member);

  const PodGroup& group_;
  NodeIndex& index_;
  absl::flat_hash_map<SizeAndFilter, bool> fits_a_node_;
};

}  // namespace alicorn::engine
