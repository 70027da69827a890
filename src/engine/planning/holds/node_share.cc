#include "engine/planning/holds/node_share.h"

#include <algorithm>

namespace alicorn::engine {
namespace {

struct HeldNodes {
  std::size_t total = 0;
  std::size_t exempt = 0;
  std::size_t largest_with_topology = 0;

  HeldNodes with(std::size_t nodes, bool has_topology) const {
    return {.total = total + nodes,
            .exempt = std::max(exempt, nodes + (has_topology ? largest_with_topology : 0)),
            .largest_with_topology = std::max(largest_with_topology, has_topology ? nodes : 0)};
  }
  std::size_t bounded() const { return total - exempt; }
};

}  // namespace

std::optional<std::vector<Nomination*>> displaced_by_hold(const Unit& unit, std::size_t nodes, const State& state,
                                                          HoldBinds binds) {
  const std::size_t most = state.nodes().known_count() * state.configuration()->settings.holds.most_nodes_percent / 100;
  HeldNodes in_all = HeldNodes().with(nodes, unit.has_topology());
  HeldNodes in_queue = in_all;
  const auto keep = [&](const Nomination& hold) {
    const bool is_same_queue = hold.hold.queue == &unit.queue();
    const HeldNodes all = in_all.with(hold.hold.nodes, hold.hold.has_topology);
    const HeldNodes queue = in_queue.with(is_same_queue ? hold.hold.nodes : 0, hold.hold.has_topology);
    if (all.bounded() > most || queue.bounded() > (most + 1) / 2) return false;
    in_all = all;
    in_queue = queue;
    return true;
  };

  std::vector<Nomination*> yielding;
  for (Nomination* hold : state.queues().root().holds) {
    if (hold == unit.hold() || hold->hold.nodes == 0) continue;
    if (!binds(*hold)) {
      yielding.push_back(hold);
    } else if (!keep(*hold)) {
      return std::nullopt;
    }
  }
  std::ranges::sort(yielding, {}, [](const Nomination* hold) { return std::pair(hold->hold.stalled, hold->serial); });
  std::erase_if(yielding, [&](const Nomination* hold) { return keep(*hold); });
  return yielding;
}

}  // namespace alicorn::engine
