#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <expected>
#include <optional>
#include <span>
#include <vector>

#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/gang_search/gang_trial.h"
#include "engine/planning/plan.h"
#include "engine/planning/preemption/victim_picker.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// One search for the victims that let a whole unit start: first on nodes, and then for quota. It finds none if enough
// pods are leaving already. The nomination then keeps their room for the unit.
class VictimSearch {
 public:
  using Allocations = absl::FunctionRef<const std::vector<Pod*>&()>;

  VictimSearch(const Unit& unit, const State& state, NodeIndex& index, Right right, Sparing sparing,
               Supposing supposing = {});

  // For a single pod. The search reads it, and fills it in if it has had to look at all nodes.
  void share_least_cost(std::optional<VictimCost>& least) { least_known_ = &least; }

  // `allocations` gives all placed pods in the order for victims. It is called only if quota is lacking.
  // The `doomed` pod groups are removed first, and spared again if they turn out not to be needed.
  std::expected<Nominate, PreemptionStatus> run(Allocations allocations,
                                                std::span<const Application* const> doomed = {});
  // After a success: what the victims cost, and the pod groups among them whose room is partly left unused.
  VictimCost cost();
  std::vector<const Application*> groups_with_room_to_spare() const;
  // After a failure: whether a search that spares less could find other victims.
  bool could_spare_less() const { return scope_ && scope_->has_spared_for_one_shortage(); }
  Instant next_victim_of_age() const { return scope_ ? scope_->next_of_age() : kNever; }

 private:
  static constexpr std::uint64_t kMostVisitsToPutBack = 1'000'000;

  // How long the lists were before a member's victims were picked.
  struct Mark {
    std::size_t victims = 0;
    std::size_t whole_groups = 0;
    std::size_t shortages = 0;
  };

  bool place_pod();
  bool place_gang();
  Node* cheapest_node(Room room);
  bool is_good_enough(const VictimCost& least, std::size_t nodes_compared) const;
  std::optional<VictimCost> cost_on(const Pod& pod, const Node& node);
  NewlyBroken make_room(const Pod& pod, const Node& node);
  void add_victim(Pod& victim);
  void remove_whole(const Application& group);
  void restore_victims_from(std::size_t victims, std::size_t whole_groups);
  std::vector<ResourceName> short_but_for_victims(const Pod& pod, const Node& node) const;
  void undo_room();
  bool free_quota(Allocations allocations);
  bool take_for_quota(Pod& victim);
  void put_back_unneeded();
  bool rules_allow_all();
  PreemptionStatus why_it_failed() const;

  const Unit& unit_;
  const State& state_;
  NodeIndex& index_;
  Trial trial_;
  std::optional<PreemptionScope> scope_;
  GroupVictims groups_;
  PickContext context_;
  PreemptionScope::Candidates candidates_;
  std::optional<VictimCost>* least_known_ = nullptr;
  bool is_over_guarantee_ = false;  // In what some node lacked.
  Shortages shortages_;
  absl::flat_hash_map<const Node*, Resources> freed_on_;  // By the victims so far.
  std::vector<Placement> placements_;
  std::vector<Pod*> victims_;
  std::vector<const Application*> whole_groups_;
  std::vector<Mark> marks_;
};

}  // namespace alicorn::engine
