#include "engine/planning/holds/feasibility.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/holds/drained.h"
#include "engine/planning/limits.h"

namespace alicorn::engine {
namespace {

bool quotas_could_ever_fit(const Unit& unit) {
  const Application* gang = own_gang_of(unit);
  return !quota_refusal(unit.application(), unit.quota_size(),
                        [&](const QuotaUsage& quota, const ResourceName& resource) {
                          const Total own = gang != nullptr ? gang->used[resource] - gang->never_ending[resource] : 0;
                          return std::min(quota.never_ending[resource] + own, quota.used[resource]);
                        });
}

// A replica that its siblings keep out of every zone could have only their nodes, which a search may come to last.
const Node* node_of_sibling(const Unit& unit, NodeSearch& search) {
  constexpr std::size_t kMostSiblings = 8;
  if (!search.shape()->constraints.rules) return nullptr;
  for (const Pod* sibling : unit.application().pods | std::views::take(kMostSiblings)) {
    if (sibling->node != nullptr && search.accepts(*sibling->node)) return sibling->node;
  }
  return nullptr;
}

bool pod_could_ever_fit(const Unit& unit, const State& state, NodeIndex& index) {
  DrainedMemory& memory = drained_memory_of(unit);
  if (std::exchange(memory.fits_as_of, state.changes()) == state.changes()) return memory.node.has_value();
  Trial trial = without_holds(unit);
  NodeSearch search(index, unit.pod().pod_set->shape(), trial, Room::Drained);
  const Node* node = memory.node ? index.order().find(*memory.node) : nullptr;
  if (node != nullptr && search.accepts(*node)) return true;
  node = memory.no_node ? nullptr : node_of_sibling(unit, search);
  if (node == nullptr) node = search.first(memory.no_node, [](const Node&) { return true; });
  memory.node = node != nullptr ? std::optional(node->id) : std::nullopt;
  return node != nullptr;
}

bool fits_once_all_have_ended(const Unit& gang, NodeIndex& index) {
  Trial trial = without_holds(gang);
  index.order().first([&](const Node& node) {
    index.work().visits += node.pods.size();
    trial.drain(node);
    return false;
  });
  return GangSearch(gang, index, trial, {.room = Room::Drained}).run();
}

// Most gangs depend only on the nodes, on the pods that never end and on those that their rules count, all of which
// seldom change.
std::uint64_t drained_version_of(const Unit& gang, const State& state, NodeIndex& index) {
  DrainedInputs inputs{.lasting_changes = index.lasting_changes()};
  const constraints::Trial none;
  bool reads_all = !gang.application().used.empty();
  for (const PodSet* pod_set : gang.pod_sets()) {
    const Shape& shape = pod_set->shape();
    reads_all |= shape->constraints.volumes || shape->constraints.devices;
    if (reads_all) break;
    inputs.rules.push_back(index.checks_for(shape, none)->context());
  }
  if (reads_all) inputs = {.state_changes = state.changes()};
  auto& [known, version] = gang.memory().drained_inputs;
  if (inputs != known) ++version;
  known = std::move(inputs);
  return version;
}

Feasible gang_could_ever_fit(const Unit& gang, const State& state, NodeIndex& index, SearchPacer& pacer, Wait& wait) {
  const std::uint64_t version = drained_version_of(gang, state, index);
  SearchMemory& memory = gang.memory();
  pacer.run(gang.queue(), memory.for_drained_room, version, wait, [&] {
    Trial trial = without_holds(gang);
    memory.gang_could_start = GangSearch(gang, index, trial, {.room = Room::Drained}).run();
    memory.gang_is_hopeless =
        !memory.gang_could_start && !(minds_other_pods(gang, index) && fits_once_all_have_ended(gang, index));
    return false;  // Either answer is remembered, and paid for.
  });
  if (memory.gang_could_start) return Feasible::Yes;
  return memory.for_drained_room.version == version ? Feasible::No : Feasible::NotKnownYet;
}

}  // namespace

Feasible could_ever_start(const Unit& unit, const State& state, NodeIndex& index, SearchPacer& pacer, Wait& wait) {
  if (lack_of(wait.refusal) == Lack::Quota && !quotas_could_ever_fit(unit)) return Feasible::No;
  if (unit.is_gang()) return gang_could_ever_fit(unit, state, index, pacer, wait);
  return pod_could_ever_fit(unit, state, index) ? Feasible::Yes : Feasible::No;
}

}  // namespace alicorn::engine
