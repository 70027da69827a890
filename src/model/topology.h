#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "model/peer_rules.h"

namespace alicorn {

// A level of the network. Kueue names it by its node label, and Volcano by its place among the configured levels.
struct TopologyLevel {
  std::string label;
  std::int64_t tier = 0;  // Only without a label. 1 is the narrowest.

  bool is_set() const { return !label.empty() || tier != 0; }
  bool operator==(const TopologyLevel&) const = default;
};

// Each run of so many consecutive ranks must share a domain.
struct TopologySlice {
  std::string label;
  std::int64_t size = 1;

  bool operator==(const TopologySlice&) const = default;
};

// How close together the members of a gang must be.
struct TopologyRequest {
  TopologyLevel required;
  TopologyLevel preferred;
  std::vector<TopologySlice> slices;  // Largest first, each within the one before.
  std::string pod_set;                // Only members that agree in this, and in the two levels, share a domain.

  bool is_set() const { return required.is_set() || preferred.is_set() || !slices.empty(); }
  bool operator==(const TopologyRequest&) const = default;
};

// Volcano's way to slice a gang: of the members that the selector matches, those with equal labels share a domain.
struct SubGroupPolicy {
  LabelSelector selector;
  std::vector<std::string> label_keys;
  std::int64_t size = 1;
  TopologyRequest topology;  // Without slices.

  bool operator==(const SubGroupPolicy&) const = default;
};

// A member's place in its job's order, in which neighbours talk to each other most.
struct MemberRank {
  std::int32_t job = 0;  // Which of several equal Jobs, or of several replicas of many hosts.
  std::int32_t index = -1;

  bool is_set() const { return index >= 0; }
  auto operator<=>(const MemberRank&) const = default;
};

}  // namespace alicorn
