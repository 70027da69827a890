#include "engine/planning/swap.h"

#include <algorithm>

#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/placer.h"
#include "engine/queueing/pod_set.h"
#include "engine/search/trial.h"

namespace alicorn::engine {
namespace {

bool can_stand_in_for(const Pod& placeholder, const Pod& member, NodeIndex& index) {
  const Shape& shape = member.pod_set->shape();
  const Node& node = *placeholder.node;
  if (!index.admitted(shape).contains(node.id)) return false;
  Resources room = node.free;  // The node may have shrunk, or taken foreign pods, since the placeholder came.
  room += node.nominated;
  room += *placeholder.size;
  return member.size->fits_in(room) && index.allows(shape, node, {departure_of(placeholder, node)});
}

// A task group cannot declare claims, so their devices do not count here.
bool is_too_small(const Pod& placeholder, const Pod& member) {
  if (!member.constraints.devices) return !member.size->fits_in(*placeholder.size);
  return std::ranges::any_of(*member.spec->requests, [&](const auto& request) {
    const Amount* kept = find_value(*placeholder.spec->requests, request.first);
    return kept == nullptr || *kept < request.second;
  });
}

Plan release_too_small(const Pod& member) {
  Plan plan;
  for (Pod* placeholder : member.group->placed) {
    if (is_too_small(*placeholder, member))
      plan.emplace_back(ReleasePlaceholder{.placeholder = placeholder, .outgrown_by = &member});
  }
  return plan;
}

// With topology, the placeholders were laid out for the ranks in order.
PodSpecPtr first_to_try(const Pod& member) {
  const std::vector<PodSpecPtr>& by_rank = member.group->by_rank;
  const MemberRank& rank = member.spec->rank;
  const bool has_own = rank.is_set() && rank.job == 0 && rank.index < std::ssize(by_rank);
  return has_own ? by_rank[static_cast<std::size_t>(rank.index)] : member.group->last_taken_over;
}

Node* other_free_node(Pod& member, NodeIndex& index) {
  const Unit unit(member);
  if (!unit.has_topology()) return find_free_node(index, member.pod_set->shape()).value_or(nullptr);
  Trial trial;
  GangSearch search(unit, index, trial);
  return search.run() ? search.placements().front().node : nullptr;
}

}  // namespace

bool has_placeholder(const Pod& pod) {
  return pod.group != nullptr && !pod.is_placeholder() && !pod.group->placed.empty();
}

Decision plan_swap(Pod& member, NodeIndex& index) {
  const Shape& shape = member.pod_set->shape();
  const auto swap = [&](Pod* placeholder, Node* node) {
    return Plan{Nominate{
        .kind = NominationKind::Swap, .placements = {{.pod = &member, .node = node}}, .victims = {placeholder}}};
  };
  if (const auto checks = index.checks_for(shape, {}); !checks) return wait_for(UnusableClaim{.fault = checks.error()});

  // The search starts where the last one ended, and soon looks elsewhere, so that placeholders on nodes that no member
  // can use are not visited by every one of them.
  constexpr std::size_t kFewMisses = 64;
  const auto& placed = member.group->placed;
  Pod cursor{.spec = first_to_try(member)};
  auto at = cursor.spec ? placed.lower_bound(&cursor) : placed.begin();
  for (std::size_t misses = 1; misses <= placed.size(); ++misses, ++at) {
    if (at == placed.end()) at = placed.begin();
    Pod* placeholder = *at;
    if (is_too_small(*placeholder, member)) return release_too_small(member);
    if (can_stand_in_for(*placeholder, member, index)) return swap(placeholder, placeholder->node);
    if (misses != std::min(kFewMisses, placed.size())) continue;
    if (Node* node = other_free_node(member, index)) return swap(placeholder, node);
  }
  return wait_for(NoNodeForSwap{}, Requeue::PodPlaced);
}

}  // namespace alicorn::engine
