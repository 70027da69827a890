#include "engine/search/shortlist.h"

#include <algorithm>
#include <utility>

namespace alicorn::engine {
namespace {

// How much of the node's free room a reservation would idle for nothing.
double leftover_share(const Resources& size, const Node& node) {
  double sum = 0;
  for (const auto& [resource, free] : node.free) {
    const Total spare = free - size[resource];
    if (spare > 0) sum += static_cast<double>(saturated(spare)) / static_cast<double>(saturated(free));
  }
  return sum;
}

}  // namespace

bool could_ever_fit(const Resources& size, const Node& node) {
  return std::ranges::all_of(
      size, [&](const auto& e) { return e.amount <= node.capacity[e.name] - node.never_ending[e.name]; });
}

Node* Shortlist::best(const Search& search) {
  if (context_ != search.checks.context()) *this = {};
  context_ = search.checks.context();
  const std::uint64_t seen = std::exchange(changes_seen_, search.changes.count());
  std::erase_if(entries_, [&](const Entry& entry) { return search.changes.latest(entry.node) > seen; });
  if (lists_all_ || !entries_.empty()) {
    for (const Node* node : search.changes.since(seen)) consider(*node, search);
  }
  // A pod's arrival elsewhere can close a node too.
  const auto is_open = [&](const Entry& entry) { return !search.checks.refusal(entry.node); };
  entries_.erase(entries_.begin(), std::ranges::find_if(entries_, is_open));

  if (entries_.empty() && !std::exchange(lists_all_, true)) {
    search.checks.filter().admitted.for_each([&](NodeId id) { consider(search.order.node(id), search); });
  }
  return entries_.empty() ? nullptr : &search.order.node(entries_.front().node);
}

void Shortlist::consider(const Node& node, const Search& search) {
  if (!node.nominees.empty()) return;
  const double leftover = leftover_share(search.size, node);
  const auto is_better = [&](const Entry& entry) {
    return entry.leftover != leftover ? entry.leftover < leftover
                                      : search.order.precedes(search.order.node(entry.node), node);
  };
  if (!lists_all_ && is_better(entries_.back())) return;
  if (!could_ever_fit(search.size, node) || search.checks.refusal(node.id)) return;
  entries_.insert(std::ranges::partition_point(entries_, is_better), {.leftover = leftover, .node = node.id});
  if (entries_.size() <= kLongest) return;
  entries_.pop_back();
  lists_all_ = false;
}

}  // namespace alicorn::engine
