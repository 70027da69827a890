#include "engine/planning/backfill/spare_quota.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "engine/planning/backfill/ready_times.h"
#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/holds/drained.h"
#include "engine/planning/precedence.h"
#include "engine/search/member_sets.h"
#include "engine/search/node_search.h"

namespace alicorn::engine {
namespace {

// Looks for nodes that a holder could have by its planned start, once another unit's plan is carried out.
class NodesInTime {
 public:
  NodesInTime(const Nomination& hold, const Plan& beside, const State& state, NodeIndex& index)
      : hold_(hold),
        holder_(*hold.pods.front()),
        index_(index),
        deadline_(std::max(hold.hold.plan.start->at, state.now())),
        trial_(std::bind_front(&HoldRights::binds_start, HoldRights(holder_)), own_gang_of(holder_)),
        times_(holder_, state, index, hold.hold.plan.lends_on_guesses ? Guessing::Always : Guessing::Never) {
    for (const Step& step : beside) {
      if (const auto* place = std::get_if<Place>(&step)) trial_.add(*place);
    }
  }

  // Most plans leave the nodes of the last search alone.
  bool last_ones_will_do() {
    std::vector<Placement> placements;
    for (const auto& [member, id] : holder_.memory().nodes_in_time) {
      Node* node = index_.order().find(id);
      if (node == nullptr || member >= hold_.pods.size()) return false;
      placements.emplace_back(hold_.pods[member], node);
    }
    const auto in_time = [&](const Placement& placement) { return is_in_time(*placement.pod, *placement.node); };
    return placements.size() == holder_.pod_count() && all_fit(placements, index_, trial_, Room::Drained, in_time) &&
           (!holder_.has_topology() || meets_required_topology(placements, index_.topology_levels()));
  }

  bool search() {
    const auto cost = [&](const Pod& member, const Node& node) {
      return is_in_time(member, node) ? std::optional(MemberCost()) : std::nullopt;
    };
    GangSearch search(holder_, index_, trial_, {.room = Room::Drained, .cost = cost});
    if (!search.run()) return false;
    auto& found = holder_.memory().nodes_in_time;
    found.clear();
    absl::flat_hash_map<const Pod*, std::size_t> places;
    for (const Pod* pod : hold_.pods) places.emplace(pod, places.size());
    for (const auto& [pod, node] : search.placements()) {
      if (places.contains(pod)) found.emplace_back(places.at(pod), node->id);
    }
    return true;
  }

 private:
  bool is_in_time(const Pod& member, const Node& node) {
    const std::optional<Ready> ready = times_.on(node, member, trial_);
    return ready && ready->time.at <= deadline_;
  }

  const Nomination& hold_;
  const Unit holder_;
  NodeIndex& index_;
  Instant deadline_;
  Trial trial_;
  ReadyTimes times_;
};

}  // namespace

std::optional<Refusal> spare_quota_refusal(const Unit& unit, const Plan& plan, const State& state, NodeIndex& index,
                                           RunSearch run) {
  const HoldRights rights(unit);
  const auto binds = [&](const Nomination& hold) { return rights.binds_start(hold); };
  const auto keeps_no_nodes = [&](const Nomination* hold) { return hold->hold.nodes == 0 && binds(*hold); };
  if (std::ranges::none_of(state.nominations().planned(), keeps_no_nodes)) return std::nullopt;
  std::optional<Refusal> refusal =
      quota_refusal(unit.application(), unit.quota_size(), std::mem_fn(&QuotaUsage::taken), binds);
  const auto loses_nodes = [&](const Nomination* hold) {
    if (!hold->hold.plan.start || !keeps_no_nodes(hold)) return false;
    NodesInTime nodes(*hold, plan, state, index);
    return !nodes.last_ones_will_do() && !run([&] { return nodes.search(); });
  };
  return refusal && std::ranges::any_of(quota_in(*refusal)->holds, loses_nodes) ? refusal : std::nullopt;
}

}  // namespace alicorn::engine
