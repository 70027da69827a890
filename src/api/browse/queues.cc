#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "api/browse/answers.h"
#include "api/query.h"
#include "base/queue_path.h"
#include "config/acl_syntax.h"

namespace alicorn::api::browse {
namespace {

constexpr std::size_t kQueuesNamed = 3;
constexpr std::size_t kSubtreeShown = 20;

ResourceMap ceiling_of(const ClusterView& view, const QueueRow& queue) {
  ResourceMap ceiling = queue.parent ? ceiling_of(view, view.queues[*queue.parent]) : ResourceMap();
  for (const auto& [name, max] : queue.quota.max) {
    const Amount least = ceiling.contains(name) ? std::min(ceiling[name], max) : max;
    ceiling[name] = least;
  }
  return ceiling;
}

json::object queue_part(const ClusterView& view, const QueueRow& queue) {
  return Fields()
      .always("path", queue.path)
      .always("depth", std::ranges::count(queue.path, '.'))
      .always("leaf", queue.is_leaf)
      .always("dynamic", !queue.is_managed)
      .always("draining", queue.draining)
      .always("guaranteed", queue.quota.guaranteed)
      .always("max", queue.quota.max)
      .always("ceiling", ceiling_of(view, queue))
      .always("used", queue.used)
      .unless_empty("foreign", queue.parent ? ResourceMap() : view.occupied)
      .always("pending", queue.demand)
      .always("waitingPods", queue.waiting_pods)
      .always("preempting", queue.preempting)
      .always("runningApplications", queue.running_applications + queue.starting_applications.size())
      .unless_empty("maxApplications", queue.quota.max_applications)
      .take();
}

void list_subtree(const ClusterView& view, const QueueRow& queue, std::vector<const QueueRow*>& rows) {
  rows.push_back(&queue);
  for (const RowIndex child : queue.children) list_subtree(view, view.queues[child], rows);
}

// The queue and those below it, in the order of the tree.
std::vector<const QueueRow*> queues_under(const ClusterView& view, std::string_view path) {
  std::vector<const QueueRow*> rows;
  const auto top = std::ranges::find(view.queues, path, &QueueRow::path);
  if (top != view.queues.end()) list_subtree(view, *top, rows);
  return rows;
}

// Returns null for a queue that the queue file does not list.
const QueueConfig* config_of(std::string_view path, const QueueConfig& ancestor) {
  if (ancestor.path == path) return &ancestor;
  const auto child = std::ranges::find_if(ancestor.children,
                                          [path](const QueueConfig& each) { return is_path_within(path, each.path); });
  return child == ancestor.children.end() ? nullptr : config_of(path, *child);
}

std::string acl_text(const Acl& acl) {
  if (acl.everyone) return "*";
  return spell_acl_list(acl.users) + (acl.groups.empty() ? "" : " ") + spell_acl_list(acl.groups);
}

json::array queue_limits_part(const QueueConfig& config) {
  json::array list;
  for (const auto& [kind, limits] :
       {std::pair("user", &config.user_limits), std::pair("group", &config.group_limits)}) {
    for (const Limit& limit : *limits) {
      list.emplace_back(Fields()
                            .always("kind", kind)
                            .always("name", limit.name)
                            .always("max", limit.max)
                            .unless_empty("maxApplications", limit.max_applications)
                            .take());
    }
  }
  return list;
}

struct WaitingReason {
  Cause cause = Cause::None;
  std::size_t pods = 0;
  std::vector<std::pair<std::size_t, std::string_view>> queues;
};

json::object waiting_reason_part(WaitingReason reason) {
  std::ranges::stable_sort(reason.queues, std::greater(), [](const auto& queue) { return queue.first; });
  const std::size_t queue_count = reason.queues.size();
  reason.queues.resize(std::min(reason.queues.size(), kQueuesNamed));
  return Fields()
      .always("cause", name_of(reason.cause))
      .always("pods", reason.pods)
      .always("queueCount", queue_count)
      .always("queues", each_part(reason.queues, [](const auto& queue) { return to_json(queue.second); }))
      .take();
}

SortedMap<std::size_t> pod_groups_within(const ClusterView& view, std::string_view queue) {
  SortedMap<std::size_t> by_phase;
  for (const QueueRow& row : view.queues) {
    if (!is_path_within(row.path, queue)) continue;
    for (const auto& [phase, count] : row.pod_groups_by_phase) by_phase[std::string(name_of(phase))] += count;
  }
  return by_phase;
}

}  // namespace

json::array waiting_reasons_part(const ClusterView& view, std::string_view queue) {
  std::vector<WaitingReason> reasons;
  for (const QueueRow& row : view.queues) {
    if (!is_path_within(row.path, queue)) continue;
    for (const auto& [cause, pods] : row.waiting_by_cause) {
      const auto known = std::ranges::find(reasons, cause, &WaitingReason::cause);
      WaitingReason& reason = known != reasons.end() ? *known : reasons.emplace_back(WaitingReason{cause});
      reason.pods += pods;
      reason.queues.emplace_back(pods, row.path);
    }
  }
  std::ranges::stable_sort(reasons, std::greater(), &WaitingReason::pods);
  return each_part(reasons, waiting_reason_part);
}

json::object first_queues_part(const ClusterView& view, std::string_view under, std::size_t most) {
  std::vector<const QueueRow*> rows = queues_under(view, under);
  const std::size_t total = rows.size();
  rows.resize(std::min(total, most));
  return Fields()
      .always("total", total)
      .always("items", each_part(rows, [&view](const QueueRow* queue) { return queue_part(view, *queue); }))
      .take();
}

json::object list_queues(BrowseRequest& request) {
  const ClusterView& view = request.view();
  const std::string under = lower_case(request.text("under"));
  std::vector<const QueueRow*> rows = queues_under(view, under.empty() ? kRootQueue : std::string_view(under));
  std::erase_if(rows, [&](const QueueRow* queue) { return !request.search().finds({queue->path}); });
  return request.page(std::move(rows), [&view](const QueueRow* queue) { return queue_part(view, *queue); });
}

json::object show_queue(BrowseRequest& request) {
  const ClusterView& view = request.view();
  const std::string path = lower_case(request.path_value("path"));
  const auto queue = std::ranges::find(view.queues, path, &QueueRow::path);
  if (queue == view.queues.end()) {
    return request.refuse(
        http::Status::NotFound,
        fmt::format("There is no queue {}. One that a placement rule made goes once it is empty.", path));
  }
  Fields fields;
  fields.always("queue", queue_part(view, *queue))
      .always("subtree", first_queues_part(view, path, kSubtreeShown))
      .always("waiting", waiting_reasons_part(view, path));
  if (!request.viewer().is_administrator()) return fields.take();

  static const QueueConfig unlisted;
  const QueueConfig* listed = config_of(path, view.configuration->queues->default_partition().root);
  const QueueConfig& config = listed != nullptr ? *listed : unlisted;
  return fields.always("properties", queue->properties.text)
      .always("submitAcl", acl_text(config.submit_acl))
      .always("adminAcl", acl_text(config.admin_acl))
      .always("limits", queue_limits_part(config))
      .unless_empty("podGroups", pod_groups_within(view, path))
      .take();
}

}  // namespace alicorn::api::browse
