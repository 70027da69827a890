#include "engine/gangs/swap.h"

#include <algorithm>

#include "engine/ordering/lane.h"

namespace alicorn::engine {
namespace {

bool can_stand_in_for(const Pod& placeholder, const Pod& member, NodeFinder& finder) {
  const Shape& shape = member.lane->pod_class->shape;
  const Node& node = *placeholder.node;
  if (!finder.admitted(shape).contains(node.id)) return false;
  Resources room = node.free;  // The node may have shrunk, or taken foreign pods, since the placeholder came.
  room += node.claimed;
  room += *placeholder.size;
  return member.size->fits_in(room) &&
         finder.allows(shape, node, {{.occupant = &placeholder.occupant, .node = node.id, .pods = -1}});
}

Plan release_too_small(const Pod& member) {
  Plan plan;
  for (Pod* placeholder : member.group->placed) {
    if (!member.size->fits_in(*placeholder->size))
      plan.emplace_back(ReleasePlaceholder{.placeholder = placeholder, .outgrown_by = &member});
  }
  return plan;
}

}  // namespace

bool has_placeholder(const Pod& pod) {
  return pod.group != nullptr && !pod.is_placeholder() && !pod.group->placed.empty();
}

Verdict plan_swap(Pod& member, NodeFinder& finder) {
  const Shape& shape = member.lane->pod_class->shape;
  const auto swap = [&](Pod* placeholder, Node* node) {
    return Plan{MakeClaim{.pod = &member, .node = node, .kind = ClaimKind::Swap, .victims = {placeholder}}};
  };
  if (const auto checks = finder.checks_for(shape); !checks) return wait_for(checks.error());

  // It starts where the last search ended, and soon looks elsewhere, so that placeholders on nodes that no member can
  // use are not visited by every one of them.
  constexpr std::size_t kFewMisses = 64;
  const auto& placed = member.group->placed;
  Pod cursor{.spec = member.group->last_taken_over};
  auto at = cursor.spec ? placed.lower_bound(&cursor) : placed.begin();
  for (std::size_t misses = 1; misses <= placed.size(); ++misses, ++at) {
    if (at == placed.end()) at = placed.begin();
    Pod* placeholder = *at;
    if (!member.size->fits_in(*placeholder->size)) return release_too_small(member);
    if (can_stand_in_for(*placeholder, member, finder)) return swap(placeholder, placeholder->node);
    if (misses != std::min(kFewMisses, placed.size())) continue;
    if (const auto node = finder.find(shape)) return swap(placeholder, *node);
  }
  return std::unexpected(Wait{.refusal = NoNodeForSwap{}, .placements_may_help = true});
}

}  // namespace alicorn::engine
