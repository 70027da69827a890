#include "engine/audit_indexes.h"

#include <algorithm>
#include <set>

namespace alicorn::engine {
namespace {

// Adds the classes of the order to `listed`.
void check_order(const ClassOrder& order, std::multiset<const ClassState*>& listed, std::vector<std::string>& faults) {
  const PodSet* before = nullptr;
  order.find([&](const PodSet& pod_set) {
    const bool is_in_place = &pod_set == &pod_set.state().first_pod_set() &&
                             pod_set.pod_class->queue == order.front().pod_class->queue &&
                             (before == nullptr || is_ahead(*before, pod_set));
    if (!is_in_place) faults.push_back(pod_set.first_pod().spec->name + " is out of order among the refused classes");
    before = &pod_set;
    listed.insert(&pod_set.state());
    return false;
  });
}

}  // namespace

void check_refused_classes(const Backlog& backlog, std::vector<std::string>& faults) {
  std::multiset<const ClassState*> in_lists;
  std::multiset<const ClassState*> in_lines;
  for (const RetryListState* list : backlog.refused().retry_lists()) check_order(list->classes, in_lists, faults);
  for (const Line* line : backlog.refused().lines()) check_order(line->classes, in_lines, faults);

  std::multiset<const ClassState*> refused;
  std::multiset<const ClassState*> in_line;
  for (const ClassState* pod_class : backlog.all_classes()) {
    if (pod_class->wait) refused.insert(pod_class);
    if (pod_class->wait && pod_class->wait->in_line) in_line.insert(pod_class);
  }
  if (in_lists != refused) faults.emplace_back("the retry lists have other classes than those that are refused");
  if (in_lines != in_line) faults.emplace_back("the lines have other classes than those that wait in line");
}

void check_node_sets(NodeIndex& index, std::vector<std::string>& faults) {
  absl::btree_set<NodeId> held;
  Resources excess;
  index.order().first([&](const Node& node) {
    if (!node.holds.empty()) held.insert(node.id);
    for (const auto& [resource, free] : node.free) excess.add(resource, std::max<Total>(-free, 0));
    return false;
  });
  if (held != index.held_nodes()) faults.emplace_back("the node index lists other nodes as held than have holds");
  if (excess != index.overcommitment()) faults.emplace_back("the node index has a wrong total of overcommitted room");
}

}  // namespace alicorn::engine
