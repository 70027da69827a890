#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "harness/laws/naive_ranking.h"
#include "harness/laws/naive_room.h"
#include "harness/laws/naive_rules.h"

namespace alicorn::test {
namespace {

ResourceMap less_by(ResourceMap room, const ResourceMap& size) {
  for (const auto& [name, amount] : size) room[name] -= amount;
  return room;
}

ResourceMap free_on(const ClusterView& view, RowIndex node) {
  ResourceMap free = view.nodes[node].spec->capacity;
  for (const RowIndex pod : view.nodes[node].pods) free = less_by(free, view.pods[pod].spec->requests);
  return free;
}

std::vector<const PodSpec*> running_gpu_pods(const ClusterView& view, const Heard& heard) {
  std::vector<const PodSpec*> pods;
  for (const PodRow& pod : view.pods) {
    if (pod.node && !pod.nomination && pod.deletion != DeletionReason::Replaced) pods.push_back(pod.spec.get());
  }
  for (const auto& [uid, pod] : heard.pods) {
    if (!pod->node_name.empty() && !heard.nodes.contains(pod->node_name)) pods.push_back(pod.get());
  }
  std::erase_if(pods, [](const PodSpec* pod) { return !pod->requests->contains("gpu"); });
  return pods;
}

// In thousandths of a GPU.
Amount stranded(const NodeSpec& node, const ResourceMap& free, const std::vector<const PodSpec*>& expected) {
  const Amount idle = 1000 * amount_of(free, "gpu");
  double whole = amount_of(free, "gpu") == amount_of(node.capacity, "gpu") ? 1 : 0;
  for (const char* name : {kVcore, kMemory}) {
    if (amount_of(node.capacity, name) > 0)
      whole = std::clamp(static_cast<double>(amount_of(free, name)) / static_cast<double>(node.capacity.at(name)), 0.0,
                         whole);
  }
  Amount sum = 16 * (idle - static_cast<Amount>(whole * static_cast<double>(idle)));
  for (const PodSpec* pod : expected) {
    NodeFilterSpec filter = pod->node_filter;
    filter.required_node.clear();
    bool fits = is_selected(filter, node);
    auto supplied = static_cast<double>(idle);
    for (const auto& [name, amount] : *pod->requests) {
      fits &= amount <= amount_of(free, name);
      supplied = std::min(supplied, static_cast<double>(amount_of(free, name) * pod->requests->at("gpu") * 1000) /
                                        static_cast<double>(amount));
    }
    sum += idle - (fits ? (idle + static_cast<Amount>(supplied)) / 2 : 0);
  }
  return sum;
}

}  // namespace

RowIndex naively_packed(const ClusterView& view, const Heard& heard, const PodSpec& pod,
                        const std::vector<RowIndex>& feasible) {
  const auto idle_on = [&](RowIndex node) {
    return amount_of(view.nodes[node].spec->capacity, "gpu") > 0 ? amount_of(free_on(view, node), "gpu") : 0;
  };
  if (idle_on(feasible.front()) <= 0) return feasible.front();
  std::set<std::string> names;
  for (const RowIndex node : feasible) {
    for (const auto& [name, amount] : free_on(view, node)) names.insert(name);
  }
  // Of nodes with equal room, the first by name stands for all.
  std::map<std::tuple<Amount, std::vector<Amount>, bool, std::vector<Amount>>, RowIndex> by_room;
  for (const RowIndex node : std::set(feasible.begin(), feasible.end())) {
    const ResourceMap& capacity = view.nodes[node].spec->capacity;
    std::vector<Amount> most_free;
    std::vector<Amount> size;
    for (const std::string& name : names) {
      most_free.push_back(-amount_of(free_on(view, node), name));
      size.push_back(amount_of(capacity, name));
    }
    by_room.try_emplace({idle_on(node), most_free, idle_on(node) == amount_of(capacity, "gpu"), size}, node);
  }
  const std::vector<const PodSpec*> expected = running_gpu_pods(view, heard);
  return std::ranges::min_element(by_room, {},
                                  [&](const auto& entry) {
                                    const ResourceMap free = free_on(view, entry.second);
                                    const NodeSpec& node = *view.nodes[entry.second].spec;
                                    return stranded(node, less_by(free, pod.requests), expected) -
                                           stranded(node, free, expected);
                                  })
      ->second;
}

}  // namespace alicorn::test
