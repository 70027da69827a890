#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/planning/preemption/victim_order.h"
#include "engine/search/trial.h"

namespace alicorn::engine {

// What it costs to put one member on one node. Lower is better.
struct MemberCost {
  Duration ready_in{};  // Of several members, the longest.
  VictimCost victims;
  std::int64_t dislike = 0;  // Minus what its soft preferences make of the node.
  double score = 0;

  auto operator<=>(const MemberCost&) const = default;
};

// The running gangs that have just lost their first member.
using NewlyBroken = std::vector<const Application*>;

// What a search for a gang is for. By default, to start the gang in free room.
struct GangGoal {
  Room room = Room::Free;
  const constraints::NodeSet* mask = nullptr;
  // With a cost, every node is compared. Unset rules the node out.
  std::function<std::optional<MemberCost>(Pod&, Node&)> cost;
  // For preemption: removes the victims that `cost` counted from the trial, and restores those of the latest call.
  std::function<NewlyBroken(Pod&, Node&)> make_room;
  std::function<void()> undo_room;
};

// The members that have been given a node so far. The latest can be taken back, with their victims.
class GangTrial {
 public:
  GangTrial(Trial& trial, GangGoal goal) : trial_(trial), goal_(std::move(goal)) {}

  Trial& trial() const { return trial_; }
  const GangGoal& goal() const { return goal_; }
  // In an order in which the rules allow each after those before it.
  const std::vector<Placement>& placements() const { return placements_; }
  std::size_t size() const { return placements_.size(); }

  NewlyBroken place(Pod& pod, Node& node, const MemberCost& cost);
  void take_back_to(std::size_t size);
  // Gives the nodes from `first` on to these pods. Each must have the shape of the one that it replaces.
  void reassign(std::size_t first, std::span<Pod* const> pods);

  const MemberCost& cost_of(std::size_t placement) const { return costs_[placement]; }
  MemberCost cost_from(std::size_t first) const;

 private:
  Trial& trial_;
  GangGoal goal_;
  std::vector<Placement> placements_;
  std::vector<MemberCost> costs_;
};

}  // namespace alicorn::engine
