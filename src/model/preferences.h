#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "model/node_filter.h"
#include "model/peer_rules.h"

namespace alicorn {

template <typename Term>
struct Weighted {
  std::int32_t weight = 1;
  Term term;

  bool operator==(const Weighted&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Weighted& v) {
    return Hash::combine(std::move(hash), v.weight, v.term);
  }
};

// What a pod would like of its node, and can do without.
struct PreferencesSpec {
  std::vector<Weighted<NodeSelectorTerm>> nodes;
  std::vector<Weighted<AffinityTerm>> pods;  // Anti-affinity has a negative weight.
  std::vector<SpreadConstraint> spread;      // Those with ScheduleAnyway.

  bool operator==(const PreferencesSpec&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const PreferencesSpec& v) {
    return Hash::combine(std::move(hash), v.nodes, v.pods, v.spread);
  }
};

}  // namespace alicorn
