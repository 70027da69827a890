#include "engine/planning/backfill/spare_quota.h"

#include <algorithm>
#include <functional>

#include "engine/planning/backfill/ready_times.h"
#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/holds/drained.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

bool has_nodes_in_time(const Nomination& hold, const Plan& beside, const State& state, NodeIndex& index) {
  const Unit holder(*hold.pods.front());
  Trial trial(std::bind_front(&HoldRights::binds_start, HoldRights(holder)), own_gang_of(holder));
  for (const Step& step : beside) {
    if (const auto* place = std::get_if<Place>(&step)) trial.add(*place);
  }
  const StartPlan& plan = hold.hold.plan;
  ReadyTimes times(holder, state, index, plan.lends_on_guesses ? Guessing::Always : Guessing::Never);
  const auto cost = [&](const Pod& member, const Node& node) {
    const std::optional<Ready> ready = times.on(node, member, trial);
    const bool is_in_time = ready && ready->time.at <= std::max(plan.start->at, state.now());
    return is_in_time ? std::optional(MemberCost()) : std::nullopt;
  };
  return GangSearch(holder, index, trial, {.room = Room::Drained, .cost = cost}).run();
}

}  // namespace

std::optional<Refusal> spare_quota_refusal(const Unit& unit, const Plan& plan, const State& state, NodeIndex& index) {
  const HoldRights rights(unit);
  const auto binds = [&](const Nomination& hold) { return rights.binds_start(hold); };
  const auto keeps_no_nodes = [&](const Nomination* hold) { return hold->hold.nodes == 0 && binds(*hold); };
  if (std::ranges::none_of(state.nominations().planned(), keeps_no_nodes)) return std::nullopt;
  std::optional<Refusal> refusal =
      quota_refusal(unit.application(), unit.quota_size(), std::mem_fn(&QuotaUsage::taken), binds);
  const auto loses_nodes = [&](const Nomination* hold) {
    return hold->hold.plan.start && keeps_no_nodes(hold) && !has_nodes_in_time(*hold, plan, state, index);
  };
  return refusal && std::ranges::any_of(quota_in(*refusal)->holds, loses_nodes) ? refusal : std::nullopt;
}

}  // namespace alicorn::engine
