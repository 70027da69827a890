#include "engine/planning/holds/waiting_gang.h"

#include <algorithm>
#include <functional>

#include "engine/planning/limits.h"
#include "engine/planning/precedence.h"
#include "engine/search/node_search.h"

namespace alicorn::engine {

std::optional<Plan> start_time_out(const Unit& gang, NodeIndex& index, Wait& wait) {
  wait.retry_on(Requeue::OrderChanged);
  const Trial::HoldTest binds = std::bind_front(&HoldRights::binds_start, HoldRights(gang));
  Trial trial(binds);
  const bool one_has_room = std::ranges::any_of(gang.pod_sets(), [&](const PodSet* pod_set) {
    const Shape& shape = pod_set->shape();
    return shape->unsupported.empty() && !limit_refusal(gang.application(), *shape->size, binds) &&
           NodeSearch(index, shape, trial, Room::Free).first() != nullptr;
  });
  return one_has_room ? std::optional(Plan{StartTimeOut{&gang.application()}}) : std::nullopt;
}

void name_hold_in_the_way(const Unit& gang, const State& state, NodeIndex& index, Wait& wait) {
  const auto is_in_the_way = [&](const Nomination* hold) {
    const auto could_use_node = [&](const PodSet* pod_set) {
      const Node& node = *hold->pods.front()->nominated_node;
      return index.fits_when_empty(pod_set->shape(), node);
    };
    return hold->hold.nodes != 0 && std::ranges::any_of(gang.pod_sets(), could_use_node) &&
           HoldRights(gang).binds_new_hold(*hold);
  };
  const std::vector<Nomination*>& holds = state.queues().root().holds;
  const auto hold = std::ranges::find_if(holds, is_in_the_way);
  if (hold == holds.end()) return;
  const Application& holder = *(*hold)->application;
  const bool is_neighbours = holder.namespace_name() != gang.application().namespace_name();
  wait.refusal =
      BehindHold{.holder = holder.id, .public_name = is_neighbours ? "a job in " + holder.queue->path : holder.id};
}

}  // namespace alicorn::engine
