#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "model/node.h"
#include "model/node_filter.h"

namespace alicorn::constraints {

// Volumes or capacities, filed by a label that their nodes must have. Those of one node are then found without a look
// at any of the others, and no change to a node outdates the index.
template <typename Spec, typename Order>
class ByNodeLabel {
 public:
  using Bucket = absl::btree_set<const Spec*, Order>;

  // `terms` select its nodes. Without any, it is filed for all.
  void add(const Spec& spec, const std::vector<NodeSelectorTerm>& terms) {
    for_each_label(terms,
                   [&](const std::string& key, const std::string& value) { buckets_[key][value].insert(&spec); });
  }

  void remove(const Spec& spec, const std::vector<NodeSelectorTerm>& terms) {
    for_each_label(terms, [&](const std::string& key, const std::string& value) {
      auto& by_value = buckets_[key];
      by_value[value].erase(&spec);
      if (by_value[value].empty()) by_value.erase(value);
      if (by_value.empty()) buckets_.erase(key);
    });
  }

  bool empty() const { return buckets_.empty(); }

  // They have all that select the node, and some others. Their order means nothing.
  absl::InlinedVector<const Bucket*, 2> buckets_of(const NodeSpec& node) const {
    absl::InlinedVector<const Bucket*, 2> found;
    for (const auto& [key, by_value] : buckets_) {
      const std::string* value = key.empty() ? &key : find_value(node.labels, key);
      const auto bucket = value != nullptr ? by_value.find(*value) : by_value.end();
      if (bucket != by_value.end()) found.push_back(&bucket->second);
    }
    return found;
  }

 private:
  // The empty label stands for every node.
  static void for_each_label(const std::vector<NodeSelectorTerm>& terms, auto visit) {
    if (terms.empty()) visit("", "");
    for (const NodeSelectorTerm& term : terms) {
      const Requirement* listed = nullptr;
      for (const Requirement& requirement : term.labels) {
        const bool is_host = requirement.key.ends_with("/hostname") || requirement.key.ends_with("/node");
        if (requirement.op == Operator::In && !requirement.key.empty() && (listed == nullptr || is_host))
          listed = &requirement;
      }
      if (listed == nullptr) {
        visit("", "");
        continue;
      }
      for (const std::string& value : listed->values) visit(listed->key, value);
    }
  }

  absl::flat_hash_map<std::string, absl::flat_hash_map<std::string, Bucket>> buckets_;  // By key, then by value.
};

}  // namespace alicorn::constraints
