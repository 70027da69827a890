#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <expected>
#include <optional>
#include <vector>

#include "engine/planning/gang_search.h"
#include "engine/planning/plan.h"
#include "engine/planning/preemption/victim_picker.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// One search for the victims that let a whole unit start: first on nodes, and then for quota. It finds none if enough
// pods are leaving already. The nomination then keeps their room for the unit.
class VictimSearch {
 public:
  using Allocations = absl::FunctionRef<const std::vector<Pod*>&()>;

  VictimSearch(const Unit& unit, const State& state, NodeIndex& index, Sparing sparing);

  // `allocations` gives all placed pods in the order for victims. It is called only if quota is lacking.
  std::expected<Nominate, PreemptionStatus> run(Allocations allocations);
  // After a failure: whether a search that spares less could find other victims.
  bool could_spare_less() const { return scope_ && scope_->has_spared_for_one_shortage(); }

 private:
  static constexpr std::uint64_t kMostVisitsToPutBack = 1'000'000;

  bool place_pod();
  bool place_gang();
  Node* cheapest_node(Room room);
  bool is_good_enough(const VictimCost& least, std::size_t nodes_compared) const;
  std::optional<VictimCost> cost_on(const Pod& pod, const Node& node);
  void make_room(const Pod& pod, const Node& node);
  std::vector<ResourceName> short_but_for_victims(const Pod& pod, const Node& node) const;
  void restore_victims();
  bool free_quota(Allocations allocations);
  void put_back_unneeded();
  bool rules_allow_all();
  PreemptionStatus why_it_failed() const;

  const Unit& unit_;
  NodeIndex& index_;
  Trial trial_;
  std::optional<PreemptionScope> scope_;
  PickContext context_;
  std::optional<VictimPriority> lowest_candidate_;
  bool is_over_guarantee_ = false;  // In what some node lacked.
  Shortages shortages_;
  absl::flat_hash_map<const Node*, Resources> freed_on_;  // By the victims so far.
  std::vector<Placement> placements_;
  std::vector<Pod*> victims_;
};

}  // namespace alicorn::engine
