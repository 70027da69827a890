#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "constraints/devices/trial_devices.h"
#include "constraints/pod_constraints.h"
#include "constraints/volumes/trial_volumes.h"

namespace alicorn::constraints {

// A pod that arrives on a node, or leaves it.
struct Move {
  const PodConstraints* constraints = nullptr;
  NodeId node{};
  int pods = 1;            // Or -1.
  bool is_placed = false;  // The pod is on that node. If it leaves and returns, it chooses no volume or device anew.

  Move reversed() const { return {.constraints = constraints, .node = node, .pods = -pods, .is_placed = is_placed}; }
  bool operator==(const Move&) const = default;
};

// Moves to suppose on top of the present state. Every rule can answer against one, in time that does not grow with the
// moves that it has already seen. A trial is valid until the state changes.
class Trial {
 public:
  Trial() = default;
  Trial(std::initializer_list<Move> moves);
  Trial(const Trial& other);
  Trial(Trial&&) = default;
  Trial& operator=(const Trial&) = delete;
  Trial& operator=(Trial&&) = default;
  ~Trial() = default;

  // To take a move back, add its reverse.
  void add(const Move& move);

  // In the order in which they were added, so the list only grows.
  const std::vector<Move>& moves() const { return moves_; }
  // Without the moves that were taken back.
  std::span<const Move> on(NodeId node) const;

  // The same for all nodes, in no particular order.
  template <typename Visit>
  void for_each_standing_move(Visit visit) const {
    for (const auto& [node, moves] : by_node_) std::ranges::for_each(moves, visit);
  }

  // The counts after the moves. `weight` says how often a pod counts, and must be the same whenever `present` is.
  std::shared_ptr<const DomainCounts> applied_to(const std::shared_ptr<DomainCounts>& present,
                                                 absl::FunctionRef<int(const PodConstraints&)> weight) const;

  // Only Rules brings these up to date with the moves.
  TrialVolumes& volumes() const { return volumes_; }
  TrialDevices& devices() const;

 private:
  struct Supposed {
    std::shared_ptr<DomainCounts> counts;  // Null until a move touches them.
    std::size_t moves_applied = 0;
  };

  std::vector<Move> moves_;
  absl::flat_hash_map<NodeId, absl::InlinedVector<Move, 2>> by_node_;
  mutable absl::flat_hash_map<std::shared_ptr<DomainCounts>, Supposed> supposed_;
  mutable TrialVolumes volumes_;
  mutable std::unique_ptr<TrialDevices> devices_;  // Null until a pod with devices asks.
};

}  // namespace alicorn::constraints
