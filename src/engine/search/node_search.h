#pragma once

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "engine/search/node_index.h"
#include "engine/search/trial.h"

namespace alicorn::engine {

// The one way to choose a node for a shape: filter, then score. Placing, holding, preempting and swapping differ only
// in the room that they count on, and in their score. It follows the trial as that changes.
class NodeSearch {
 public:
  using Test = absl::FunctionRef<bool(Node&)>;
  static constexpr double kRuledOut = std::numeric_limits<double>::infinity();
  // Up to this many candidates are compared directly, which beats a walk over the blocks.
  static constexpr std::size_t kFew = 32;
  // Lower is better.
  using Score = absl::FunctionRef<double(const Node&)>;
  // The lowest score that a node can have, if it has at most this much room once its leaving pods have gone.
  using LowestScore = absl::FunctionRef<double(const Resources&)>;

  // With a mask, only the nodes in it are considered.
  NodeSearch(NodeIndex& index, const Shape& shape, Trial& trial, Room room, const constraints::NodeSet* mask = nullptr)
      : index_(index), shape_(shape), trial_(trial), room_(room), mask_(mask), filter_(index.filter_of(shape)) {}

  NodeIndex& index() const { return index_; }
  const Shape& shape() const { return shape_; }
  const constraints::Trial& moves() const { return trial_.moves(); }

  // The filter, and its two halves.
  bool accepts(const Node& node) { return has_room(node) && rules_allow(node); }
  bool has_room(const Node& node);
  bool rules_allow(const Node& node);
  // The error is a claim that keeps the shape off every node.
  const NodeIndex::Checks& checks();

  // Offers `stop` each node that has room, in the order of the node sort policy, and returns the one that it stops at.
  // It may leave out the nodes before `from`.
  Node* scan(Test stop, const Node* from = nullptr);
  // The first node in that order that is accepted.
  Node* first();
  // The same, of the nodes on which room is held.
  Node* first_held();
  // The node with the lowest score, of those that are accepted and that `also` agrees to. Of equals, the first.
  Node* best(Score score, LowestScore lowest, Test also);
  // The same for so many nodes, or for all that are accepted.
  constraints::NodeSet several_best(std::size_t count, Score score, LowestScore lowest);

  // These three look only at the nodes that have changed since `miss`, if they can, and then bring `miss` up to date.
  // `also` must agree too, and must depend on nothing but the node.
  Node* first(std::optional<Miss>& miss, Test also);
  // The same for free room and an empty trial, by what the shape remembers.
  Node* first_free();
  // Whether the miss is known to stand. It never looks at all nodes.
  bool still_misses(std::optional<Miss>& miss, Test also);
  // Brings the set up to date. It too looks only at the nodes that have changed, if it can.
  void find_all(AcceptedNodes& accepted);
  // After a search of all nodes.
  void remember(std::optional<Miss>& miss) { remember(miss, /*builds_on_it=*/false); }

  // Whether some node so far would have had room but for a hold.
  bool met_holds() const { return met_holds_; }
  // After a search past some holds has failed too. A rule that refused a held node then bears on the miss.
  void revise(std::optional<Miss>& miss);

 private:
  static constexpr std::uint64_t kVisitsToPrepareRules = 15;

  using FewNodes = absl::InlinedVector<Node*, kFew>;
  struct Best {
    Node* node = nullptr;
    double score = 0;
  };
  // Of the nodes that have had an event since an earlier search.
  struct Changed {
    Node* first = nullptr;  // That is accepted.
    std::uint64_t nodes = 0;
  };

  const NodeLog& log() const { return room_ == Room::Free ? index_.gains() : index_.changes(); }
  bool may_use(const Node& node) const {
    return filter_.admitted.contains(node.id) && (mask_ == nullptr || mask_->contains(node.id));
  }
  const constraints::NodeSet* few_candidates() const;
  FewNodes in_order(const constraints::NodeSet& candidates, bool with_free_room) const;
  bool is_current(const std::optional<Miss>& miss);
  void remember(std::optional<Miss>& miss, bool builds_on_it);
  void consider(Node& node, Score score, Test also, Best& best);
  Node* first_of_all(Test also);
  std::optional<Changed> first_changed(const NodeLog& log, std::uint64_t events, std::uint64_t most, Test also);
  Node* first_since_miss(std::optional<Miss>& miss, Test also, absl::FunctionRef<Node*()> search_all);
  std::optional<Changed> changed_since(const RefusedFront& front);
  Node* first_behind(std::unique_ptr<RefusedFront>& front);

  NodeIndex& index_;
  const Shape& shape_;
  Trial& trial_;
  Room room_;
  const constraints::NodeSet* mask_;
  const constraints::FilterResult& filter_;
  std::optional<NodeIndex::Checks> checks_;  // Prepared only once a node has room.
  std::size_t moves_checked_ = 0;            // How many the trial had then.
  bool met_holds_ = false;
  bool met_rules_ = false;
};

// Whether each pod fits its node once those before it are placed, and `also` agrees. It leaves the trial as it was.
bool all_fit(std::span<const Placement> placements, NodeIndex& index, Trial& trial, Room room,
             absl::FunctionRef<bool(const Placement&)> also);

}  // namespace alicorn::engine
