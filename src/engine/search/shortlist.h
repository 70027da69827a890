#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/resources.h"
#include "constraints/rules.h"
#include "engine/search/node_log.h"
#include "engine/search/node_order.h"

namespace alicorn::engine {

// Whether the size would fit if every pod on the node that can end did.
bool could_ever_fit(const Resources& size, const Node& node);

// The best few nodes for one shape to reserve. Pods reserve in crowds, and each would otherwise look at every node.
// Any node that is not listed, and has not changed, is worse than all that are.
class Shortlist {
 public:
  struct Search {
    const Resources& size;
    const constraints::PodChecks& checks;
    const NodeOrder& order;
    const NodeLog& changes;
  };

  // The unclaimed node on which the least room would idle for nothing; of equals, the first in order. May be null.
  Node* best(const Search& search);

 private:
  static constexpr std::size_t kLongest = 64;

  struct Entry {
    double leftover = 0;
    NodeId node{};
  };

  void consider(const Node& node, const Search& search);

  std::vector<Entry> entries_;  // The best first.
  bool lists_all_ = false;      // No node that could be reserved is left out.
  std::uint64_t changes_seen_ = 0;
  constraints::PodChecks::Context context_;
};

}  // namespace alicorn::engine
