#include "plan/capacity_notes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>

#include "base/amounts.h"
#include "config/quantity.h"
#include "config/spelling.h"

namespace alicorn::plan {
namespace {

constexpr std::size_t kMostResourcesNoted = 20;

using QueuesByResource = std::map<std::string_view, std::set<std::string_view>>;

// An amount of 0 bars a resource, which is sensible also where no node has it.
void find_named_resources(const QueueConfig& queue, QueuesByResource& named) {
  const auto take = [&](const ResourceMap& amounts) {
    for (const auto& [resource, amount] : amounts) {
      if (amount > 0) named[resource].insert(queue.path);
    }
  };
  for (const Quota* quota : {&queue.quota, queue.child_template ? &queue.child_template->quota : &queue.quota}) {
    take(quota->max);
    take(quota->guaranteed);
  }
  for (const Limit& limit : queue.user_limits) take(limit.max);
  for (const Limit& limit : queue.group_limits) take(limit.max);
  for (const QueueConfig& child : queue.children) find_named_resources(child, named);
}

void note_absent_resources(const ClusterView& view, const ResourceMap& capacity, std::vector<std::string>& notes) {
  QueuesByResource named;
  find_named_resources(view.configuration->queues->default_partition().root, named);
  std::vector<std::string_view> present;
  for (const auto& [resource, amount] : capacity) present.emplace_back(resource);
  for (const auto& [resource, queues] : named) {
    // The file's own warnings already cover a name that no pod can ask for.
    if (capacity.contains(resource) || !can_be_requested(resource) || notes.size() == kMostResourcesNoted) continue;
    const std::int64_t others = std::ssize(queues) - 1;
    const auto meant = nearest_spelling(resource, present);
    notes.push_back(fmt::format("No node has {}, for which the file sets an amount on {}{}. {}", printable(resource),
                                *queues.begin(), others == 0 ? "" : " and " + counted(others, "other queue"),
                                meant ? fmt::format("Did you mean {}?", printable(*meant))
                                      : "Check the name, unless such nodes are still to come."));
  }
}

// A queue's own guarantee covers those of its children.
ResourceMap guaranteed_in(const QueueRow& queue, const ClusterView& view) {
  std::map<std::string, Amount> sums;
  for (const RowIndex child : queue.children) {
    for (const auto& [resource, amount] : guaranteed_in(view.queues[child], view)) {
      sums[resource] = saturating_add(sums[resource], amount);
    }
  }
  for (const auto& [resource, amount] : queue.quota.guaranteed) sums[resource] = std::max(sums[resource], amount);
  return {sums.begin(), sums.end()};
}

void note_excess_guarantees(const ClusterView& view, const ResourceMap& capacity, std::vector<std::string>& notes) {
  const ResourceMap guaranteed = guaranteed_in(view.queues.front(), view);
  for (const auto& [resource, available] : capacity) {
    const Amount* promised = find_value(guaranteed, resource);
    if (promised == nullptr || *promised <= available) continue;
    const auto [more, less] = describe_both(resource, *promised, available);
    notes.push_back(fmt::format(
        "The queues are guaranteed {} in all, but the nodes have {}, so not every guarantee can be met. Lower the "
        "guarantees, or add nodes.",
        more, less));
  }
}

}  // namespace

std::vector<std::string> capacity_notes(const ClusterView& view) {
  if (view.node_count == 0) return {"The cluster has no nodes, so no pod can start under any file."};
  const ResourceMap capacity = without_zeros(view.queues.front().quota.max);
  std::vector<std::string> notes;
  note_absent_resources(view, capacity, notes);
  note_excess_guarantees(view, capacity, notes);
  return notes;
}

}  // namespace alicorn::plan
