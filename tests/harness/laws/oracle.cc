#include "harness/laws/oracle.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

namespace alicorn::test {
namespace {

struct Exhaustive {
  ClusterView view;
  const Heard& heard;
  const std::vector<RowIndex>& pods;
  const HoldTest& binds;
  const std::vector<RowIndex>& only_on;
  std::set<std::vector<std::optional<RowIndex>>> dead_ends;

  bool place_the_rest() {
    std::vector<std::optional<RowIndex>> nodes;
    nodes.reserve(pods.size());
    for (const RowIndex pod : pods) nodes.push_back(view.pods[pod].node);
    if (std::ranges::count(nodes, std::optional<RowIndex>()) == 0) return true;
    if (!dead_ends.insert(nodes).second) return false;

    for (std::size_t i = 0; i < pods.size(); ++i) {
      PodRow& pod = view.pods[pods[i]];
      for (RowIndex node = 0; !nodes[i] && node < view.nodes.size(); ++node) {
        if ((!only_on.empty() && only_on[i] != node) || !naively_fits_node(view, heard, *pod.spec, node, binds))
          continue;
        pod.node = node;
        view.nodes[node].pods.push_back(pods[i]);
        if (place_the_rest()) return true;
        remove_from_node(view, pods[i]);
      }
    }
    return false;
  }
};

}  // namespace

bool all_can_start(ClusterView view, const Heard& heard, const std::vector<RowIndex>& pods, const HoldTest& binds,
                   const std::vector<RowIndex>& only_on) {
  return Exhaustive{.view = std::move(view), .heard = heard, .pods = pods, .binds = binds, .only_on = only_on}
      .place_the_rest();
}

std::vector<std::vector<RowIndex>> needed_victims(const ClusterView& view, const Heard& heard, const PodSpec& pod,
                                                  RowIndex node, const std::vector<RowIndex>& candidates) {
  const HoldTest all = [](const PodSpec&, const PodRow*) { return true; };
  std::vector<unsigned> enough;  // One bit for each candidate. A set comes after all that it contains.
  std::vector<std::vector<RowIndex>> sets;
  for (unsigned set = 0; set < 1U << candidates.size(); ++set) {
    if (std::ranges::any_of(enough, [set](unsigned smaller) { return (smaller & set) == smaller; })) continue;
    ClusterView without = view;
    std::vector<RowIndex> victims;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if ((set >> i & 1U) != 0) remove_from_node(without, victims.emplace_back(candidates[i]));
    }
    if (!naively_fits_node(without, heard, pod, node, all)) continue;
    enough.push_back(set);
    sets.push_back(std::move(victims));
  }
  return sets;
}

void remove_from_node(ClusterView& view, RowIndex pod) {
  std::erase(view.nodes[*view.pods[pod].node].pods, pod);
  view.pods[pod].node.reset();
}

}  // namespace alicorn::test
