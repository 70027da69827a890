#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/interned.h"
#include "constraints/cordons.h"
#include "constraints/declared_features.h"
#include "constraints/node_affinity.h"
#include "constraints/node_set.h"
#include "constraints/reason.h"
#include "constraints/taints.h"

namespace alicorn::constraints {

// What the rules about a node's own properties make of every node, for one filter.
struct FilterResult {
  NodeSet closed;
  NodeSet repelling;
  NodeSet matching;
  NodeSet admitted;  // Matching, with every feature, and neither closed nor repelling.
  std::size_t admitted_count = 0;
  NodeSet discouraging;  // Admitted, but with a PreferNoSchedule taint that is not tolerated.
  bool has_discouraging = false;
  std::uint64_t version = 0;  // Of the nodes that it was worked out from.

  // The first rule that the node fails, in kube-scheduler's order.
  std::optional<Reason> refusal(NodeId node) const;
};

using NodeFilter = Interned<NodeFilterSpec, FilterResult>;

// Works out each distinct filter once, and again only after a node has changed.
class NodeFilters {
 public:
  NodeFilter intern(const NodeFilterSpec& spec) { return filters_.intern(spec); }
  std::size_t size() const { return filters_.size(); }

  // `before` is null for a new node, and `after` for one that has gone.
  void node_changed(NodeId node, const NodeSpec* before, const NodeSpec* after);
  const FilterResult& evaluate(const NodeFilter& filter) const;

  const NodeAffinity& labels() const { return affinity_; }
  // Null for a node that is not in the cluster.
  const NodeSpec* spec_of(NodeId node) const {
    return index_of(node) < specs_.size() ? specs_[index_of(node)] : nullptr;
  }
  std::uint64_t version() const { return version_; }

 private:
  Interner<NodeFilterSpec, FilterResult> filters_;
  Cordons cordons_;
  Taints taints_;
  Taints soft_taints_;
  NodeAffinity affinity_;
  DeclaredFeatures features_;
  std::vector<const NodeSpec*> specs_;
  std::uint64_t version_ = 0;
};

}  // namespace alicorn::constraints
