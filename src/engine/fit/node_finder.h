#pragma once

#include <absl/container/btree_map.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "constraints/node_filters.h"
#include "engine/fit/shape.h"
#include "engine/ordering/node_order.h"
#include "engine/state/listeners.h"

namespace alicorn::engine {

// Finds the first node, in policy order, that can take a shape. It looks at as few nodes as it can.
class NodeFinder final : public NodeListener {
 public:
  void set_policy(const NodeSortPolicy& policy, ResourceNames& names) { order_.set_policy(policy, names); }

  Shape shape_of(const Pod& pod);
  std::size_t interned_count() const { return shapes_.size() + filters_.size(); }

  Node* find(const Shape& shape);
  // The first rule by which the node refuses the shape, resources apart.
  std::optional<constraints::Reason> broken_rule(const Shape& shape, const Node& node) const;

  void node_changed(Node& node, const NodeSpec* before) override;
  void pod_arrived(Node& node, const Pod& pod) override;
  void pod_left(Node& node, const Pod& pod) override;

 private:
  // Up to this many candidates are compared directly, which beats a walk over the blocks.
  static constexpr std::size_t kFew = 32;

  std::optional<Node*> search_recent_gains(const Shape& shape) const;
  Node* search_all(const Shape& shape);
  Node* better(Node* best, Node& candidate, const Shape& shape) const;
  void note_gain(Node& node);

  constraints::NodeFilters filters_;
  Interner<ShapeKey, ShapeMemory> shapes_;
  NodeOrder order_;

  // A gain is any change after which a node might take a pod that it refused before.
  std::uint64_t gain_count_ = 0;
  std::vector<std::uint64_t> latest_gain_;  // By NodeId.
  absl::btree_map<std::uint64_t, Node*> by_latest_gain_;
};

}  // namespace alicorn::engine
