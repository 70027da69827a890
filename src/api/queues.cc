#include "api/queues.h"

#include <cstdint>
#include <string_view>
#include <utility>

#include "api/json_stream.h"

namespace alicorn::api {
namespace {

enum class Depth : std::uint8_t { QueueAlone, Subtree };

json::object template_json(const QueueRow& queue) {
  if (!queue.child_template) return {};
  const auto& [quota, properties] = *queue.child_template;
  return Fields()
      .unless_empty("maxApplications", quota.max_applications)
      .unless_empty("maxResource", quota.max)
      .unless_empty("guaranteedResource", quota.guaranteed)
      .unless_empty("properties", properties.text)
      .take();
}

json::object queue_json(const ClusterView& view, const QueueRow& queue, Depth depth, std::string_view partition = "") {
  json::array children;
  json::array child_names;
  for (const RowIndex child : queue.children) {
    child_names.emplace_back(view.queues[child].path);
    if (depth == Depth::Subtree) children.emplace_back(queue_json(view, view.queues[child], depth));
  }
  const QueueProperties& properties = queue.properties;
  const bool fifo = queue.is_leaf && properties.application_sort == ApplicationSort::Fifo;
  return Fields()
      .always("queuename", queue.path)
      .always("status", queue.draining ? "Draining" : "Active")
      .always("partition", partition)
      .unless_empty("pendingResource", queue.pending)
      .unless_empty("maxResource", queue.quota.max)
      .unless_empty("guaranteedResource", queue.quota.guaranteed)
      .unless_empty("allocatedResource", queue.used)
      .unless_empty("preemptingResource", queue.preempting)
      .unless_empty("headroom", queue.headroom)
      .always("isLeaf", queue.is_leaf)
      .always("isManaged", queue.is_managed)
      .unless_empty("properties", properties.text)
      .unless_empty("parent", queue.parent ? view.queues[*queue.parent].path : "")
      .unless_empty("template", template_json(queue))
      .unless_empty("children", std::move(children))
      .unless_empty("childNames", std::move(child_names))
      .unless_empty("absUsedCapacity", percentages(queue.used, queue.quota.max))
      .unless_empty("maxRunningApps", queue.quota.max_applications)
      .unless_empty("runningApps", queue.running_applications)
      .always("currentPriority", queue.priority)
      .unless_empty("allocatingAcceptedApps", queue.starting_applications)
      .always("sortingPolicy", fifo ? "fifo" : "fair")
      .always("prioritySorting", properties.priority_first)
      .always("preemptionEnabled", properties.preemption_policy != PreemptionPolicy::Disabled)
      .always("isPreemptionFence", properties.preemption_policy == PreemptionPolicy::Fence)
      .always("preemptionDelay", format_duration(properties.preemption_delay))
      .always("quotaPreemptionDelay", format_duration(properties.quota_preemption_delay))
      .always("isPriorityFence", properties.priority_fence)
      .unless_empty("priorityOffset", properties.priority_offset)
      .take();
}

}  // namespace

json::object queue_tree_json(const ClusterView& view, std::string_view partition) {
  return queue_json(view, view.queues.front(), Depth::Subtree, partition);
}

http::Response get_queue_tree(const Query& query) {
  json::object tree = queue_tree_json(*query.view, query.partition.name);
  if (query.call.query.contains("foreign")) tree.emplace("foreignResource", to_json(query.view->occupied));
  if (query.call.query.contains("waiting")) {
    json::object& by_path = tree["waitingPods"].emplace_object();
    for (const QueueRow& queue : query.view->queues) by_path.emplace(queue.path, queue.waiting_pods);
  }
  return json_response(std::move(tree));
}

http::Response get_queue(const Query& query) {
  const auto queue = query.queue();
  if (!queue) return queue.error();
  const Depth depth = query.call.query.contains("subtree") ? Depth::Subtree : Depth::QueueAlone;
  return json_response(queue_json(*query.view, **queue, depth));
}

}  // namespace alicorn::api
