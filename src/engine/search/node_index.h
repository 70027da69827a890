#pragma once

#include <absl/container/btree_map.h>

#include <cstddef>
#include <cstdint>
#include <expected>
#include <optional>

#include "constraints/rules.h"
#include "engine/queueing/refusal.h"
#include "engine/search/node_log.h"
#include "engine/search/node_order.h"
#include "engine/search/shape.h"
#include "engine/state/listeners.h"

namespace alicorn::engine {

// Finds the first node, in policy order, that can take a shape. It looks at as few nodes as it can.
class NodeIndex final : public NodeListener {
 public:
  explicit NodeIndex(constraints::Rules& rules) : rules_(rules) {}

  void set_policy(const NodeSortPolicy& policy, ResourceNames& names);

  Shape shape_of(const Pod& pod);
  std::size_t shape_count() const { return shapes_.size(); }

  std::expected<Node*, Refusal> find(const Shape& shape);
  // The node that the shape should wait for, if there is one that it will fit once the pods there have ended.
  Node* find_to_reserve(const Shape& shape);

  // The trial must outlive the result.
  std::expected<constraints::PodChecks, constraints::ClaimFault> checks_for(const Shape& shape,
                                                                            const constraints::Trial& trial);
  // For a pod that is to be placed now, so it needs company too.
  std::expected<constraints::PodChecks, constraints::ClaimFault> checks_for(const Shape& shape);
  // A pod that waits for its victims keeps others away, but may never come. So affinity must hold without any such pod.
  bool meets_pod_affinity(const Shape& shape, const Node& node, const constraints::Trial& trial = {});
  // Whether every hard constraint but resources lets the shape on the node.
  bool allows(const Shape& shape, const Node& node, const constraints::Trial& trial);
  const constraints::NodeSet& admitted(const Shape& shape) { return rules_.filters().evaluate(shape->filter).admitted; }
  NodeOrder& order() { return order_; }
  // To a node, its pods or its nominations.
  const NodeLog& changes() const { return changes_; }

  void node_changed(Node& node, const NodeSpec* before) override;
  void pod_arrived(Node& node, const Pod& pod) override;
  void pod_left(Node& node, const Pod& pod) override;
  void nomination_made(Node& node, const Pod& pod) override;
  void nomination_ended(Node& node, const Pod& pod) override;

 private:
  // Up to this many candidates are compared directly, which beats a walk over the blocks.
  static constexpr std::size_t kFew = 32;

  struct Search {
    const Resources& size;
    const constraints::PodChecks& checks;
    bool passes_reservations = false;

    bool accepts(const Node& node) const {
      return (node.reservations == 0 || passes_reservations) && !checks.refusal(node.id);
    }
  };

  std::optional<Node*> search_gains_since(std::uint64_t since, const Search& search) const;
  Node* search_all(const Search& search);
  Node* better(Node* best, Node& candidate, const Search& search) const;
  constraints::NodeCheck pod_affinity_check(const Shape& shape, constraints::Trial trial);
  void note_gain(Node& node);

  constraints::Rules& rules_;
  const constraints::Trial no_trial_;
  Interner<ShapeKey, ShapeMemory> shapes_;
  NodeOrder order_;
  absl::btree_map<std::uint64_t, constraints::Move> preemptors_undone_;  // By the nomination's serial.

  NodeLog changes_;
  NodeLog gains_;  // The changes after which a node might take a pod that it refused before.
};

}  // namespace alicorn::engine
