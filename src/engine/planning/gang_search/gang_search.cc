#include "engine/planning/gang_search/gang_search.h"

#include "engine/planning/gang_search/member_packer.h"
#include "engine/planning/gang_search/topology_search.h"

namespace alicorn::engine {

bool GangSearch::run() {
  if (gang_.has_topology()) return TopologySearch(gang_, index_, placed_).run();
  return MemberPacker(gang_.pods(), index_, placed_).run();
}

const PodSet* GangSearch::run_first_attempt() {
  return MemberPacker(gang_.pods(), index_, placed_).run_first_attempt();
}

std::optional<DomainInTheWay> GangSearch::closest_domain() {
  return gang_.has_topology() ? TopologySearch(gang_, index_, placed_).closest_domain() : std::nullopt;
}

bool still_meets_topology(const Unit& unit, const Nomination& nomination, const NodeIndex& index) {
  if (!unit.has_topology()) return true;
  std::vector<Placement> placements;
  for (Pod* pod : nomination.pods) {
    if (pod->nominated_node == nullptr) return false;
    placements.push_back({.pod = pod, .node = pod->nominated_node});
  }
  return meets_required_topology(placements, index.topology_levels());
}

}  // namespace alicorn::engine
