#include "harness/laws/naive_room.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <utility>

namespace alicorn::test {
namespace {

struct NaiveLimit {
  const QueueRow* queue;
  const UsageRow* user;
  const UsageRow* group;

  const UsageRow* account() const { return user != nullptr ? user : group; }
  bool operator==(const NaiveLimit&) const = default;
};

// In the order in which holds count them.
std::vector<NaiveLimit> limits_of(const ClusterView& view, const ApplicationRow& application) {
  const std::vector<const QueueRow*> path = path_of(view, application);
  std::vector<NaiveLimit> limits;
  limits.reserve(3 * path.size());
  for (const QueueRow* queue : path) {
    limits.push_back({queue, &*std::ranges::find(queue->users, application.user.name, &UsageRow::name), nullptr});
  }
  for (const QueueRow* queue : application.charged_group.empty() ? std::vector<const QueueRow*>() : path) {
    limits.push_back({queue, nullptr, &*std::ranges::find(queue->groups, application.charged_group, &UsageRow::name)});
  }
  for (const QueueRow* queue : path) limits.push_back({queue, nullptr, nullptr});
  return limits;
}

bool stays_within(const ResourceMap& size, const ResourceMap& used, const ResourceMap& max) {
  return std::ranges::all_of(size, [&](const auto& entry) {
    return !max.contains(entry.first) || amount_of(used, entry.first) + entry.second <= amount_of(max, entry.first);
  });
}

void add_amounts(ResourceMap& sum, const ResourceMap& amounts) {
  for (const auto& [name, amount] : amounts) sum[name] += amount;
}

// The first members of a group stand for all of its minResources.
ResourceMap quota_size_of(const PodRow& pod, const ClusterView& view) {
  ResourceMap size = size_of(unit_of(pod, view));
  const std::optional<PodGroupRow>& group = view.applications[*pod.application].pod_group;
  if (!pod.in_minimum || group->placed != 0) return size;
  for (const auto& [name, amount] : group->min_resources) size[name] = std::max(size[name], amount);
  return size;
}

// Root's maximum is the nodes', which are checked on their own.
ResourceMap max_of(const NaiveLimit& limit) {
  if (const UsageRow* account = limit.account()) return account->max;
  return limit.queue->parent ? limit.queue->quota.max : ResourceMap();
}

ResourceMap quota_taken_by(const PodRow& pod, bool is_held, const ClusterView& view) {
  if (pod.node || is_nominated_for(NominationKind::Preemption, pod)) return pod.spec->requests;
  return is_held && unit_of(pod, view).front() == &pod ? quota_size_of(pod, view) : ResourceMap();
}

bool limit_allows(const ClusterView& view, const NaiveLimit& limit, RowIndex own, const ResourceMap& size,
                  const HoldTest& binds) {
  const UsageRow* account = limit.account();
  const ResourceMap max = max_of(limit);
  const std::uint64_t max_applications =
      account != nullptr ? account->max_applications : limit.queue->quota.max_applications;
  if (max.empty() && max_applications == 0) return true;

  ResourceMap used;
  std::set<RowIndex> running;
  std::set<RowIndex> holding;
  for (RowIndex index = 0; index < view.applications.size(); ++index) {
    const ApplicationRow& application = view.applications[index];
    const std::vector<NaiveLimit> limits = limits_of(view, application);
    const auto place = static_cast<std::size_t>(std::ranges::find(limits, limit) - limits.begin());
    if (place == limits.size()) continue;
    if (application.has_slot && index != own) running.insert(index);
    for (const RowIndex row : application.pods) {
      const PodRow& pod = view.pods[row];
      const bool is_held =
          is_nominated_for(NominationKind::Hold, pod) && place < pod.nomination->quotas && binds(*pod.spec, &pod);
      add_amounts(used, quota_taken_by(pod, is_held, view));
      if (is_held && !application.has_slot) holding.insert(index);
    }
  }
  const ApplicationRow& application = view.applications[own];
  const auto holds = [&](RowIndex row) { return is_nominated_for(NominationKind::Hold, view.pods[row]); };
  if (application.has_slot || std::ranges::any_of(application.pods, holds)) holding.clear();
  const bool starts = !application.has_slot || application.started_past_limit;
  return stays_within(size, used, max) &&
         !(starts && max_applications != 0 && running.size() + holding.size() >= max_applications);
}

std::int64_t highest_pending_in(const ClusterView& view, const std::string& queue) {
  std::int64_t highest = kNoPriority;
  for (const PodRow& pod : view.pods) {
    const bool counts = pod.application && !pod.node && view.applications[*pod.application].queue == queue;
    if (counts) highest = std::max<std::int64_t>(highest, pod.spec->priority);
  }
  return highest;
}

bool is_owed(const PodRow& pod, const ClusterView& view) {
  const ApplicationRow& application = view.applications[*pod.application];
  if (priority_of_unit(pod, view) < highest_pending_in(view, application.queue)) return false;
  const ResourceMap size = quota_size_of(pod, view);
  bool is_guaranteed = false;
  for (const QueueRow* queue : path_of(view, application)) {
    const ResourceMap& guaranteed = queue->quota.guaranteed;
    if (guaranteed.empty()) continue;
    ResourceMap used;
    for (const PodRow& other : view.pods) {
      const bool will_run = other.node ? !is_leaving(other) : is_nominated_for(NominationKind::Preemption, other);
      if (other.application && will_run && is_below(view.applications[*other.application].queue, *queue)) {
        add_amounts(used, other.spec->requests);
      }
    }
    if (!stays_within(size, used, guaranteed)) return false;
    is_guaranteed |= std::ranges::any_of(size, [&](const auto& entry) { return guaranteed.contains(entry.first); });
    if (queue->path == application.queue) break;
  }
  return is_guaranteed;
}

bool outranks(const PodRow& pod, const PodRow& holder, const ClusterView& view) {
  std::vector<const QueueRow*> ours = path_of(view, view.applications[*pod.application]);
  std::vector<const QueueRow*> theirs = path_of(view, view.applications[*holder.application]);
  if (ours == theirs) return pod.spec->priority > priority_of_unit(holder, view);
  if (is_owed(pod, view) != is_owed(holder, view)) return is_owed(pod, view);

  const QueueRow* shared = nullptr;
  for (; !ours.empty() && !theirs.empty() && ours.back() == theirs.back(); ours.pop_back(), theirs.pop_back()) {
    shared = ours.back();
  }
  const auto carried = [](std::int64_t priority, const std::vector<const QueueRow*>& path) {
    for (const QueueRow* queue : path) {
      priority = (queue->properties.priority_fence ? 0 : priority) + queue->properties.priority_offset;
    }
    return priority;
  };
  return shared != nullptr && shared->properties.priority_first &&
         carried(pod.spec->priority, ours) > carried(priority_of_unit(holder, view), theirs);
}

// Among the pods that are there, without those that wait for their victims.
bool meets_pod_affinity(const ClusterView& view, const Heard& heard, const PodSpec& pod, const NodeSpec& node) {
  const auto stands_in = [](const PodRow& row) {
    return row.node && is_nominated_for(NominationKind::Preemption, row);
  };
  if (pod.peer_rules->affinity.empty() || std::ranges::none_of(view.pods, stands_in)) return true;
  ClusterView present = view;
  for (PodRow& other : present.pods) {
    if (stands_in(other)) other.node.reset();
  }
  PodSpec unspread = pod;
  unspread.peer_rules.edit().spread.clear();
  return naively_suits_peers(present, heard, unspread, node);
}

}  // namespace

bool is_below(const std::string& path, const QueueRow& queue) {
  return path.starts_with(queue.path) && (path.size() == queue.path.size() || path[queue.path.size()] == '.');
}

std::vector<const QueueRow*> path_of(const ClusterView& view, const ApplicationRow& application) {
  std::vector<const QueueRow*> path;
  for (const QueueRow& queue : view.queues) {
    if (is_below(application.queue, queue)) path.insert(path.begin(), &queue);
  }
  return path;
}

Amount amount_of(const ResourceMap& amounts, const std::string& resource) {
  const Amount* amount = find_value(amounts, resource);
  return amount == nullptr ? 0 : *amount;
}

bool is_leaving(const PodRow& pod) {
  return (pod.spec->deleting || pod.deletion != DeletionReason::None) && !pod.overdue &&
         pod.deletion != DeletionReason::Replaced;
}

bool is_nominated_for(NominationKind kind, const PodRow& pod) { return pod.nomination && pod.nomination->kind == kind; }

std::vector<const PodRow*> unit_of(const PodRow& pod, const ClusterView& view) {
  if (!pod.nomination) return {&pod};
  std::vector<const PodRow*> unit;
  for (const RowIndex row : view.applications[*pod.application].pods) {
    const PodRow& other = view.pods[row];
    if (other.nomination && other.nomination->serial == pod.nomination->serial) unit.push_back(&other);
  }
  return unit;
}

std::int32_t priority_of_unit(const PodRow& pod, const ClusterView& view) {
  std::int32_t lowest = pod.spec->priority;
  for (const PodRow* member : unit_of(pod, view)) lowest = std::min(lowest, member->spec->priority);
  return lowest;
}

ResourceMap size_of(const std::vector<const PodRow*>& pods) {
  ResourceMap size;
  for (const PodRow* pod : pods) add_amounts(size, pod->spec->requests);
  return size;
}

void put_nominees_in_place(ClusterView& view) {
  for (std::size_t i = view.pods.size(); i-- > 0;) {
    const PodRow pod = view.pods[i];
    if (pod.deletion == DeletionReason::Replaced) {
      view.pods[i].spec = std::make_shared<const PodSpec>(PodSpec{.requests = pod.spec->requests});
    } else if (pod.nomination && pod.nomination->kind != NominationKind::Hold) {
      PodSpec stand_in = *pod.spec;
      if (!pod.nomination->takes_room) stand_in.requests = {};
      view.nodes[*pod.nomination->node].pods.push_back(static_cast<RowIndex>(view.pods.size()));
      view.pods.push_back({.spec = std::make_shared<const PodSpec>(std::move(stand_in)),
                           .node = pod.nomination->node,
                           .nomination = pod.nomination});
    }
  }
}

HoldTest holds_that_bind(const PodRow& pod, const ClusterView& view) {
  return [&](const PodSpec& holder, const PodRow* row) {
    if (row == nullptr) return holder.priority >= pod.spec->priority;
    if (is_trusted_daemon(*pod.spec, view)) return false;
    const bool is_neighbour = view.applications[*row->application].queue != view.applications[*pod.application].queue ||
                              holder.namespace_name != pod.spec->namespace_name;
    const bool gives_way =
        row->nomination->stalled && (!row->nomination->planned_start || (is_neighbour && !pod.run_limit));
    return is_trusted_daemon(holder, view) || (!gives_way && !outranks(pod, *row, view));
  };
}

bool naively_fits_node(const ClusterView& view, const Heard& heard, const PodSpec& pod, RowIndex node,
                       const HoldTest& binds) {
  const NodeRow& row = view.nodes[node];
  ResourceMap used;
  for (const RowIndex other : row.pods) add_amounts(used, view.pods[other].spec->requests);
  bool is_closed = false;
  const auto keep_room_for = [&](const PodSpec& holder, const PodRow* holder_row) {
    if (!binds(holder, holder_row)) return;
    add_amounts(used, holder.requests);
    is_closed |= !holder.peer_rules->host_ports.empty() || !holder.peer_rules->anti_affinity.empty();
  };
  for (const PodSpecPtr& foreign : row.foreign_nominees) keep_room_for(*foreign, nullptr);
  for (const RowIndex nominee : row.nominees) {
    if (is_nominated_for(NominationKind::Hold, view.pods[nominee]))
      keep_room_for(*view.pods[nominee].spec, &view.pods[nominee]);
  }

  const NodeSpec& spec = *row.spec;
  const auto is_listed = [&](const auto& entry) { return spec.capacity.contains(entry.first); };
  return !is_closed && std::ranges::all_of(*pod.requests, is_listed) &&
         stays_within(pod.requests, used, spec.capacity) && naively_passes_filter(pod, spec) &&
         naive_volumes(view, heard.storage, pod, spec) && naively_suits_peers(view, heard, pod, spec) &&
         meets_pod_affinity(view, heard, pod, spec);
}

bool naively_fits_limits(const ClusterView& view, RowIndex application, const ResourceMap& size,
                         const HoldTest& binds) {
  return std::ranges::all_of(limits_of(view, view.applications[application]), [&](const NaiveLimit& limit) {
    return limit_allows(view, limit, application, size, binds);
  });
}

}  // namespace alicorn::test
