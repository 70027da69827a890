#include "engine/planning/gang_search/gang_search.h"

#include <absl/container/flat_hash_set.h>

#include "engine/planning/gang_search/member_packer.h"
#include "engine/planning/gang_search/topology_search.h"
#include "engine/state/nominations.h"

namespace alicorn::engine {

bool GangSearch::run() {
  if (!gang_.has_topology()) return MemberPacker(gang_.pods(), index_, placed_).run();
  const std::vector<Node*> nodes = nodes_with_room();
  return !nodes.empty() && TopologySearch(gang_, index_, placed_).run(nodes);
}

std::vector<Node*> GangSearch::nodes_with_room() const {
  std::vector<Node*> nodes;
  constraints::NodeSet listed;
  absl::flat_hash_set<SizeAndFilter> scanned;
  for (const PodSet* pod_set : gang_.pod_sets()) {
    const Shape& shape = pod_set->shape();
    if (!scanned.insert(size_and_filter_of(shape)).second) continue;
    NodeSearch(index_, shape, placed_.trial(), placed_.goal().room, placed_.goal().mask).scan([&](Node& node) {
      if (!listed.contains(node.id)) nodes.push_back(&node);
      listed.add(node.id);
      return false;
    });
  }
  return nodes;
}

const PodSet* GangSearch::run_first_attempt() {
  return MemberPacker(gang_.pods(), index_, placed_).run_first_attempt();
}

std::optional<DomainInTheWay> GangSearch::closest_domain() {
  return gang_.has_topology() ? TopologySearch(gang_, index_, placed_).closest_domain() : std::nullopt;
}

bool still_meets_topology(const Unit& unit, const Nomination& nomination, const NodeIndex& index) {
  if (!unit.has_topology()) return true;
  return nomination.pods.front()->nominated_node != nullptr &&
         meets_required_topology(placements_of(nomination), index.topology_levels());
}

}  // namespace alicorn::engine
