#include "engine/report/node_advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/amounts.h"
#include "engine/queueing/unit.h"
#include "engine/report/constraint_advice.h"
#include "engine/report/task_group_faults.h"

namespace alicorn::engine {
namespace {

// What `room` has of the resources in which the size does not fit.
ResourceMap what_fits(const Resources& size, const Resources& room) {
  ResourceMap most;
  for (const auto& [resource, amount] : size) {
    if (amount > room[resource]) most[*resource] = saturated(std::max<Total>(room[resource], 0));
  }
  return most;
}

// Of the nodes that admit the pod, the one that is too small by the least.
const Node* largest_for(const Pod& pod, NodeIndex& index) {
  const Node* largest = nullptr;
  double least = 0;
  index.admitted(pod.pod_set->shape()).for_each([&](NodeId id) {
    const Node& node = index.order().node(id);
    Resources excess = *pod.size;
    excess.raise_to(node.capacity);
    excess -= node.capacity;
    const double distance = shares_of(excess, *pod.size);
    if (largest != nullptr && std::tie(least, largest->name) < std::tie(distance, node.name)) return;
    largest = &node;
    least = distance;
  });
  return largest;
}

bool has_any_of_each(const ResourceMap& room) {
  return !room.contains(kPods) && std::ranges::all_of(room, [](const auto& entry) { return entry.second > 0; });
}

std::string ask_for_less(const Pod& pod, const Node& largest) {
  const ResourceMap most = what_fits(*pod.size, largest.capacity);
  const auto absent = std::ranges::find_if(most, [](const auto& entry) { return entry.second == 0; });
  return absent != most.end()
             ? fmt::format("Do without {}: no node that suits it is large enough, even when empty, and {} has none.",
                           absent->first == kVcore ? "cpu" : absent->first, largest.name)
             : fmt::format(
                   "Ask for at most {}, which is all that {} has: no node that suits it is large enough, even "
                   "when empty.",
                   describe_quota(most, Rounding::Down), largest.name);
}

std::string remedy_for_rule(const Pod& pod, const NodeCounts& counts) {
  const NodesInTheWay::NearestMiss& miss = *counts.nodes.nearest_miss;
  if (counts.nearest_fault)
    return fmt::format("On {}, {}. {}", miss.node, text_of(*counts.nearest_fault), remedy_for(*counts.nearest_fault));
  const std::string also =
      miss.lacking.empty() ? "" : fmt::format(", and free {} there", describe_quota(miss.lacking, Rounding::Up));
  const std::optional<std::string> in_task_group = remedy_in_task_group(pod, *counts.nearest_rule);
  return fmt::format("{} {}{}.", in_task_group.value_or(std::string(remedy_for(*counts.nearest_rule))), miss.node,
                     also);
}

// The room that the job lacks, in the resources that it asks for, and whom it is for.
struct LackingRoom {
  std::string amount;
  std::string for_whom;  // Empty if it is for the one pod.
};

LackingRoom lacking_room(const Pod& pod, const JobNeed& need, const AddedLoad& with_room) {
  const AddedLoad& before = need.before(root_above(*pod.application->queue));
  AddedLoad own = need.own;
  if (before.pods == 0) {  // Otherwise those before it may take that room.
    own.size -= with_room.size;
    own.pods -= with_room.pods;
  }
  own.size.raise_to(*pod.size);
  ResourceMap room;
  for (const auto& [resource, amount] : own.size) {
    if (amount > 0) room[*resource] = saturated(amount + before.size[resource]);
  }
  LackingRoom lacking{.amount = describe_room(room, Rounding::Up)};
  if (own.pods > 1 || before.pods != 0)
    lacking.for_whom = own.pods > 1 ? fmt::format(", for {} pods of its job", own.pods) : ", for it";
  if (before.pods != 0) lacking.for_whom += " and " + describe_before(before.pods, "pod");
  return lacking;
}

std::vector<std::string> remedies_for_room(const Pod& pod, const NodeCounts& counts, const LackingRoom& lacking) {
  const NodesInTheWay::NearestMiss& miss = *counts.nodes.nearest_miss;
  if (miss.lacking.empty()) return {fmt::format("Wait for the pod that has reserved {} to be placed.", miss.node)};
  std::vector<std::string> remedies = {
      lacking.for_whom.empty() || pod.has_required_node()
          ? fmt::format("Wait for pods on {} to free {}.", miss.node, describe_quota(miss.lacking, Rounding::Up))
          : fmt::format("Wait for pods to end until nodes that suit it have had {} free{}.", lacking.amount,
                        lacking.for_whom)};
  const ResourceMap most = what_fits(*pod.size, counts.nearest_free);
  // Other pods may take the room that its own hold keeps from them.
  const bool would_lose_room = pod.nomination != nullptr && root_above(*pod.application->queue).pending != *pod.size;
  if (!pod.is_placed_with_gang() && !would_lose_room && has_any_of_each(most)) {
    remedies.push_back(
        fmt::format("Ask for at most {}, which is what {} has free.", describe_quota(most, Rounding::Down), miss.node));
  }
  return remedies;
}

}  // namespace

const Node* example_for(const Pod& pod, const NodeCounts& counts, NodeIndex& index) {
  const bool suits = counts.nearest != nullptr && index.admitted(pod.pod_set->shape()).contains(counts.nearest->id);
  return suits ? counts.nearest : largest_for(pod, index);
}

std::string add_nodes_for(const Pod& pod, const JobNeed& need, const AddedLoad& with_room) {
  const LackingRoom lacking = lacking_room(pod, need, with_room);
  return lacking.for_whom.empty()
             ? fmt::format("Add a node that suits the pod, with {} free.", lacking.amount)
             : fmt::format("Add nodes that suit it, with {} free{}.", lacking.amount, lacking.for_whom);
}

std::vector<std::string> remedies_for_nodes(const Pod& pod, const NodeCounts& counts, const JobNeed& need,
                                            const AddedLoad& with_room, NodeIndex& index) {
  const bool is_too_large = counts.nearest != nullptr && !pod.size->fits_in(counts.nearest->capacity);
  std::vector<std::string> remedies;
  if (const Node* largest = is_too_large ? largest_for(pod, index) : nullptr) {
    remedies = {ask_for_less(pod, *largest)};
  } else if (counts.nearest_rule) {
    remedies = {remedy_for_rule(pod, counts)};
  } else if (counts.nearest != nullptr) {
    remedies = remedies_for_room(pod, counts, lacking_room(pod, need, with_room));
  }
  if (pod.has_required_node() && counts.nearest != nullptr) return remedies;
  remedies.push_back(add_nodes_for(pod, need, with_room));
  return remedies;
}

}  // namespace alicorn::engine
