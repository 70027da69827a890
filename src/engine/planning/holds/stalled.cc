#include "engine/planning/holds/stalled.h"

#include <algorithm>

#include "engine/planning/limits.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {

void let_go_of_stalled_nodes(const Unit& unit, std::span<const Placement> placements, Plan& plan) {
  const HoldRights rights(unit);
  for (const Placement& placement : placements) {
    for (const HoldOnNode& hold : placement.node->holds) {
      if (rights.is_only_stalled(*hold.nomination)) let_go(*hold.nomination, plan);
    }
  }
}

void let_go_of_stalled_quota(const Unit& unit, Plan& plan) {
  const HoldRights rights(unit);
  const auto would_bind = [&](const Nomination& hold) {
    return hold.hold.stalled ? rights.binds_holder(hold) : rights.binds_start(hold);
  };
  const std::optional<Refusal> refusal = limit_refusal(unit.application(), unit.size(), would_bind);
  if (!refusal) return;
  for (Nomination* hold : quota_in(*refusal)->holds) {
    if (hold->hold.stalled && would_bind(*hold)) let_go(*hold, plan);
  }
}

// The step goes in front, so that the hold has ended before its room is taken.
void let_go(Nomination& hold, Plan& plan) {
  for (const Step& step : plan) {
    const auto* earlier = std::get_if<LetGo>(&step);
    if (earlier == nullptr) break;
    if (earlier->hold == &hold) return;
  }
  plan.insert(plan.begin(), LetGo{&hold});
}

}  // namespace alicorn::engine
