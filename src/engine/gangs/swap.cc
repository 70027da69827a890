#include "engine/gangs/swap.h"

#include "engine/ordering/lane.h"

namespace alicorn::engine {
namespace {

// The node may have shrunk, or taken foreign pods, since the placeholder came.
bool has_room_in_place_of(const Pod& placeholder, const Pod& member) {
  Resources room = placeholder.node->free;
  room += placeholder.node->claimed;
  room += *placeholder.size;
  return member.size->fits_in(room);
}

Plan release_too_small(const Pod& member) {
  Plan plan;
  for (Pod* placeholder : member.group->placed) {
    if (!member.size->fits_in(*placeholder->size)) plan.emplace_back(ReleasePlaceholder{placeholder});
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

  for (Pod* placeholder : member.group->placed) {
    if (!member.size->fits_in(*placeholder->size)) return release_too_small(member);
    Node* node = placeholder->node;
    if (!finder.admitted(shape).contains(node->id) || !has_room_in_place_of(*placeholder, member)) continue;
    if (finder.allows(shape, *node, {{.occupant = &placeholder->occupant, .node = node->id, .pods = -1}})) {
      return swap(placeholder, node);
    }
  }
  if (const auto node = finder.find(shape)) return swap(*member.group->placed.begin(), *node);
  return std::unexpected(Wait{.refusal = NoNodeForSwap{}, .placements_may_help = true});
}

}  // namespace alicorn::engine
