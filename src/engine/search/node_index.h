#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <expected>
#include <utility>

#include "constraints/rules.h"
#include "engine/search/gpu_nodes.h"
#include "engine/search/member_sets.h"
#include "engine/search/node_log.h"
#include "engine/search/node_order.h"
#include "engine/search/room_needed.h"
#include "engine/search/shape.h"
#include "engine/search/work_budget.h"
#include "engine/state/listeners.h"

namespace alicorn::engine {

using constraints::When;

// What a NodeSearch needs to look at few nodes: their order, their recent changes, and the indexes of the rules.
class NodeIndex final : public NodeListener {
 public:
  using Checks = std::expected<constraints::PodChecks, constraints::ClaimFault>;

  explicit NodeIndex(constraints::Rules& rules) : rules_(rules) {}

  void set_policy(const NodeSortPolicy& policy, ResourceNames& names);

  void set_topology_levels(const TopologyLevels& levels) {
    if (std::exchange(levels_, levels) != levels) ++lasting_changes_;
  }
  const TopologyLevels& topology_levels() const { return levels_; }

  Shape shape_of(const Pod& pod);
  RoomNeeded intern(RoomNeededKey need) { return needs_.intern(std::move(need)); }
  std::size_t shape_count() const { return shapes_.size(); }

  // Every hard constraint but resources. The trial must outlive the result.
  Checks checks_for(const Shape& shape, const constraints::Trial& trial, When when = When::Now);
  constraints::PodScores scores_for(const Shape& shape, const constraints::Trial& trial);
  // For a shape with devices, whose claims have no other fault.
  const std::optional<constraints::ClaimFault>& failing_selector_of(const Shape& shape);
  std::optional<constraints::ClaimFault> failing_selector_on(const Shape& shape, const Node& node) const;
  const constraints::DeviceRule& device_rule() const { return rules_.device_rule(); }
  constraints::NodeCheck affinity_without_preemptors(const Shape& shape, const constraints::Trial& trial);
  // The same two, for one node.
  bool allows(const Shape& shape, const Node& node, const constraints::Trial& trial, When when = When::Now);
  bool meets_pod_affinity(const Shape& shape, const Node& node, const constraints::Trial& trial);
  // Whether the shape's own affinity or anti-affinity refuses every node that its filter admits.
  bool peers_close_all_nodes(const Shape& shape);
  // Whether it is plain, with no look at single nodes, that the rules accept all of those now.
  bool rules_close_no_node(const Shape& shape);
  // The pods that the shape's nth spread constraint counts now.
  constraints::PodLabelIndex::Counts spread_counts(const Shape& shape, std::size_t nth);
  // Whether the rules read more than the node's own properties.
  bool minds_other_pods(const Shape& shape, const constraints::Trial& trial);

  const constraints::FilterResult& filter_of(const Shape& shape) { return evaluate(shape->filter); }
  const constraints::FilterResult& evaluate(const constraints::NodeFilter& filter) {
    return rules_.filters().evaluate(filter);
  }
  const constraints::NodeSet& admitted(const Shape& shape) { return admitted(shape->filter); }

  const constraints::NodeSet& admitted(const constraints::NodeFilter& filter) { return evaluate(filter).admitted; }
  // Whatever runs there now, and whatever the rules about other pods say.
  bool fits_when_empty(const Shape& shape, const Node& node) {
    return admitted(shape).contains(node.id) && shape->size->fits_in(node.capacity);
  }

  const constraints::PodLabelIndex& pod_labels() const { return rules_.pod_labels(); }
  const constraints::Devices& devices() const { return rules_.devices(); }
  const GpuNodes::Groups& gpu_nodes() { return gpu_nodes_.groups(changes_); }
  const GpuDemand& gpu_demand() const { return gpu_demand_; }
  Fragmentation fragmentation() const { return {gpu_demand_, rules_.filters()}; }

  NodeOrder& order() { return order_; }
  // Every change to a node, its pods or its nominees.
  const NodeLog& changes() const { return changes_; }
  // The changes after which a node might take a pod that it refused before.
  const NodeLog& gains() const { return gains_; }
  // Counts the changes to what the nodes will have once they are drained.
  std::uint64_t lasting_changes() const { return lasting_changes_; }
  // Counts the changes that can give any waiting pod another reason to wait, whatever room there is.
  std::uint64_t rule_changes() const { return policies_set_ + rules_.wide_changes(); }
  // Notes a gain on each node that the changes to storage since the last call may have opened.
  void follow_storage();
  // The nodes on which any room is held.
  const absl::btree_set<NodeId>& held_nodes();
  // By how much the nodes that are over their capacity exceed it, in all.
  const Resources& overcommitment();
  WorkMeter& work() { return work_; }

  void node_changed(Node& node, const NodeSpec* before) override;
  void pod_arrived(Node& node, const Pod& pod) override;
  void pod_left(Node& node, const Pod& pod) override;
  void nomination_made(Node& node, const Pod& pod) override;
  void nomination_ended(Node& node, const Pod& pod) override;
  void held_room_changed(Node& node) override { note_gain(node); }

 private:
  void follow_changes();
  void forget_excess_of(NodeId node);
  void keep_devices(const Node& node, const Pod& nominee);
  void note_gain(Node& node);

  constraints::Rules& rules_;
  Interner<ShapeKey, ShapeMemory> shapes_;
  Interner<RoomNeededKey, RoomNeededMemory> needs_;
  NodeOrder order_;
  GpuNodes gpu_nodes_{rules_.devices()};
  GpuDemand gpu_demand_{rules_};
  TopologyLevels levels_;
  NodeLog changes_;
  NodeLog gains_;
  std::uint64_t lasting_changes_ = 0;
  std::uint64_t policies_set_ = 0;
  // These three are as of a count of `changes_`.
  std::uint64_t changes_followed_ = 0;
  absl::btree_set<NodeId> held_;
  absl::flat_hash_map<NodeId, Resources> excess_by_node_;
  Resources excess_;
  WorkMeter work_;
};

}  // namespace alicorn::engine
