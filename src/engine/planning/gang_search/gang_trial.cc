#include "engine/planning/gang_search/gang_trial.h"

#include <algorithm>

namespace alicorn::engine {

NewlyBroken GangTrial::place(Pod& pod, Node& node, const MemberCost& cost) {
  NewlyBroken broken = goal_.make_room ? goal_.make_room(pod, node) : NewlyBroken();
  trial_.add(placements_.emplace_back(&pod, &node));
  costs_.push_back(cost);
  return broken;
}

void GangTrial::take_back_to(std::size_t size) {
  for (; placements_.size() > size; placements_.pop_back(), costs_.pop_back()) {
    trial_.take_back(placements_.back());
    if (goal_.undo_room) goal_.undo_room();
  }
}

void GangTrial::reassign(std::size_t first, std::span<Pod* const> pods) {
  const std::span<Placement> placements = std::span(placements_).subspan(first);
  if (std::ranges::equal(placements, pods, {}, &Placement::pod)) return;
  for (const Placement& placement : placements) trial_.take_back(placement);
  for (std::size_t i = 0; i < pods.size(); ++i) {
    placements[i].pod = pods[i];
    trial_.add(placements[i]);
  }
}

MemberCost GangTrial::cost_from(std::size_t first) const {
  MemberCost total;
  for (const MemberCost& cost : std::span(costs_).subspan(first)) {
    total.ready_in = std::max(total.ready_in, cost.ready_in);
    total.victims += cost.victims;
    total.score += cost.score;
  }
  return total;
}

}  // namespace alicorn::engine
