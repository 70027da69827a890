#include "engine/planning/swap.h"

#include <algorithm>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {
namespace {

bool can_stand_in_for(const Pod& placeholder, const Pod& member, NodeIndex& index) {
  const Shape& shape = member.pod_set->pod_class->shape;
  const Node& node = *placeholder.node;
  if (!index.admitted(shape).contains(node.id)) return false;
  Resources room = node.free;  // The node may have shrunk, or taken foreign pods, since the placeholder came.
  room += node.nominated;
  room += *placeholder.size;
  return member.size->fits_in(room) &&
         index.allows(shape, node, {{.constraints = &placeholder.constraints, .node = node.id, .pods = -1}});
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

Decision plan_swap(Pod& member, NodeIndex& index) {
  const Shape& shape = member.pod_set->pod_class->shape;
  const auto swap = [&](Pod* placeholder, Node* node) {
    return Plan{Nominate{.pod = &member, .node = node, .kind = NominationKind::Swap, .victims = {placeholder}}};
  };
  if (const auto checks = index.checks_for(shape); !checks) return wait_for(checks.error());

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
    if (can_stand_in_for(*placeholder, member, index)) return swap(placeholder, placeholder->node);
    if (misses != std::min(kFewMisses, placed.size())) continue;
    if (const auto node = index.find(shape)) return swap(placeholder, *node);
  }
  return std::unexpected(Wait{.refusal = NoNodeForSwap{}, .placements_may_help = true});
}

}  // namespace alicorn::engine
