#include "engine/search/best_node.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace alicorn::engine {
namespace {

// The packing weighs this many nodes of different room, the fullest first. More would gain next to nothing.
constexpr std::size_t kMostRoomsCompared = 64;
constexpr std::uint64_t kMostVisitsToPack = 50'000;

constraints::GpuNeed gpu_need_on(const Node& node, NodeSearch& search) {
  const Shape& shape = search.shape();
  const constraints::Devices& devices = search.index().devices();
  if (!shape->constraints.devices || !devices.pools.of(node.id).has_partial_devices)
    return {.gpus = gpus_in(*shape->size)};
  const auto picks =
      search.index().device_rule().picks_on(*shape->constraints.devices, node.id, search.moves(), When::Now);
  return gpu_need_of(devices, picks.value_or(constraints::DevicePicks()));
}

// Tells the rooms in which too little is left of each GPU, without asking each of their nodes for devices.
class GpuPartNeeded {
 public:
  explicit GpuPartNeeded(const NodeSearch& search)
      : devices_(search.index().devices()), needs_(search.shape()->constraints.devices) {}

  bool exceeds(const GpuRoom& room, const Node& one_with_it) {
    if (!needs_ || room.whole > 0) return false;
    const auto [least, is_new] = by_model_.try_emplace(room.model);
    if (is_new) least->second = least_idle_gpu_for(devices_, *needs_, one_with_it.id);
    return least->second > (room.parts.empty() ? 0 : room.parts.back());
  }

 private:
  const constraints::Devices& devices_;
  const Interned<constraints::DeviceNeeds>& needs_;
  absl::flat_hash_map<std::string_view, int> by_model_;
};

// The node on which the pod adds the least fragmentation. In the policy's order, nodes without free GPUs come first, so
// a pod that needs none gets here only if no such node takes it.
Node& least_fragmenting(NodeSearch& search, Node& first, NodeSearch::Test also) {
  NodeIndex& index = search.index();
  if (!index.order().packs_gpus() || first.gpus_in(first.free) == 0) return first;
  const Resources& size = *search.shape()->size;
  const WorkBudget budget(index.work(), kMostVisitsToPack);
  std::optional<Fragmentation> fragmentation;
  GpuPartNeeded part(search);
  Node* best = &first;
  std::optional<std::int64_t> least;
  std::size_t compared = 0;
  for (const auto& [room, nodes] : index.gpu_nodes()) {
    ++index.work().visits;
    if (compared == kMostRoomsCompared || budget.is_spent()) break;
    if (part.exceeds(room, *nodes.begin()->second) || !size.fits_in(room.free)) continue;
    const auto taker = std::ranges::find_if(nodes, [&](const auto& entry) {
      return budget.is_spent() ||
             (search.has_room(*entry.second) && also(*entry.second) && search.rules_allow(*entry.second));
    });
    if (taker == nodes.end() || budget.is_spent()) continue;
    Node& node = *taker->second;
    GpuRoom after = room;
    after.take(size, gpu_need_on(node, search));
    if (!fragmentation) fragmentation.emplace(index.fragmentation());
    const std::int64_t added = fragmentation->of(after, node.id) - fragmentation->of(room, node.id);
    if (!least || added < *least) best = &node;
    least = std::min(added, least.value_or(added));
    ++compared;
  }
  return *best;
}

}  // namespace

Node& best_node(NodeSearch& search, Node& first) {
  const constraints::PodScores scores = search.index().scores_for(search.shape(), search.moves());
  if (scores.empty()) return least_fragmenting(search, first, [](Node&) { return true; });

  // Most preferences can be met in full somewhere, and then no other node need be scored.
  if (scores.can_tell_ideal()) {
    const auto is_ideal = [&](Node& node) { return scores.is_ideal(node.id); };
    if (Node* ideal = search.scan([&](Node& node) { return is_ideal(node) && search.rules_allow(node); }))
      return least_fragmenting(search, *ideal, is_ideal);
  }
  std::vector<NodeId> feasible;
  search.scan([&](Node& node) {
    if (search.rules_allow(node)) feasible.push_back(node.id);
    return false;
  });
  if (feasible.empty()) return first;
  const std::vector<std::int64_t> totals = scores.totals(feasible);
  const auto first_best = std::ranges::max_element(totals);
  constraints::NodeSet best;
  for (std::size_t i = 0; i < feasible.size(); ++i) {
    if (totals[i] == *first_best) best.add(feasible[i]);
  }
  Node& node = search.index().order().node(feasible[first_best - totals.begin()]);
  return least_fragmenting(search, node, [&](Node& other) { return best.contains(other.id); });
}

}  // namespace alicorn::engine
