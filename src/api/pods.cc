#include "api/pods.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace alicorn::api {
namespace {

json::object allocation_tags(const PodRow& pod) {
  const PodSpec& spec = *pod.spec;
  Fields tags;  // In sorted order, as every map is.
  tags.always("creationTime",
              std::to_string(std::chrono::floor<std::chrono::seconds>(spec.created).time_since_epoch().count()));
  if (!pod.application) tags.always("foreign", spec.owner == OwnerKind::Node ? "static" : "default");
  spec.labels.for_each(
      [&](const std::string& key, const std::string& value) { tags.always("kubernetes.io/label/" + key, value); });
  return tags.always("kubernetes.io/meta/namespace", spec.namespace_name)
      .always("kubernetes.io/meta/podName", spec.name)
      .unless_empty("yunikorn.apache.org/requiredNode", spec.node_filter->required_node)
      .take();
}

bool used_placeholder(const PodRow& pod) { return pod.node && pod.took_over; }

// A member's room was asked for when its placeholder was.
Instant request_time(const PodRow& pod) { return used_placeholder(pod) ? *pod.took_over : pod.spec->created; }

bool has_nomination(const PodRow& pod, NominationKind kind) {
  return pod.nomination && pod.nomination->node && pod.nomination->kind == kind;
}

// What requests, allocations and foreign allocations have in common.
Fields pod_fields(const ClusterView& view, const PodRow& pod) {
  const PodSpec& spec = *pod.spec;
  Fields fields;
  fields.always("allocationKey", spec.uid)
      .always("allocationTags", allocation_tags(pod))
      .unless_empty("resource", *spec.requests)
      .always("priority", std::to_string(spec.priority));
  if (pod.application) {
    fields.always("applicationId", view.applications[*pod.application].id)
        .unless_empty("requestTime", request_time(pod))
        .unless_empty("placeholder", spec.membership->placeholder)
        .unless_empty("taskGroupName", spec.membership->task_group)
        .unless_empty("originator", pod.originator);
  }
  if (pod.node) {
    fields.always("nodeId", view.nodes[*pod.node].spec->name).unless_empty("allocationTime", pod.placed_at);
  }
  return fields;
}

// The fixed words that clients match on stay an entry of their own.
json::array allocation_log(const WaitRow& wait) {
  json::array log;
  for (const std::string* message : {&wait.headline, &wait.message}) {
    if (message->empty()) continue;
    log.emplace_back(Fields()
                         .always("message", *message)
                         .unless_empty("lastOccurrence", wait.last_checked)
                         .unless_empty("count", wait.checks)
                         .take());
  }
  return log;
}

json::object request_json(const ClusterView& view, const PodRow& pod) {
  Fields fields = pod_fields(view, pod);
  if (pod.wait) {
    const WaitRow& wait = view.waits[*pod.wait];
    fields.unless_empty("allocationLog", allocation_log(wait)).unless_empty("schedulingAttempted", wait.attempted);
  }
  return fields.unless_empty("requiredNodeId", pod.spec->node_filter->required_node)
      .unless_empty("triggeredPreemption", has_nomination(pod, NominationKind::Preemption))
      .unless_empty("triggeredScaleUp", pod.asked_for_nodes)
      .take();
}

json::object allocation_json(const ClusterView& view, const PodRow& pod) {
  // The API server's clock dates the pod, and may be ahead of ours.
  const Duration delay = std::max(pod.placed_at - request_time(pod), Duration::zero());
  return pod_fields(view, pod)
      .unless_empty("allocationDelay", delay.count())
      .unless_empty("placeholderUsed", used_placeholder(pod))
      .unless_empty("preempted", pod.deletion == DeletionReason::Preempted)
      .take();
}

json::object foreign_json(const ClusterView& view, const PodRow& pod) {
  return pod_fields(view, pod).unless_empty("preemptable", pod.spec->owner != OwnerKind::Node).take();
}

struct PodList {
  std::string_view key;
  bool (*includes)(const PodRow&);
  json::object (*item)(const ClusterView&, const PodRow&);
};

ListField pod_list(const PodList& list, const ViewPtr& view, const std::vector<RowIndex>& pods) {
  std::vector<RowIndex> included;
  std::ranges::copy_if(pods, std::back_inserter(included),
                       [&](RowIndex pod) { return list.includes(view->pods[pod]); });
  const std::size_t size = included.size();
  return {list.key, size, stream_each(std::move(included), [view, item = list.item](RowIndex pod) {
            return stream_value(item(*view, view->pods[pod]));
          })};
}

bool is_request(const PodRow& pod) { return !pod.node; }
bool is_allocation(const PodRow& pod) { return pod.node && pod.application; }
bool is_foreign(const PodRow& pod) { return pod.node && !pod.application; }

}  // namespace

ListField requests_among(const ViewPtr& view, const std::vector<RowIndex>& pods) {
  return pod_list({"requests", is_request, request_json}, view, pods);
}

ListField allocations_among(const ViewPtr& view, const std::vector<RowIndex>& pods) {
  return pod_list({"allocations", is_allocation, allocation_json}, view, pods);
}

ListField foreign_allocations_among(const ViewPtr& view, const std::vector<RowIndex>& pods) {
  return pod_list({"foreignAllocations", is_foreign, foreign_json}, view, pods);
}

std::vector<std::string> reservations_among(const ClusterView& view, const std::vector<RowIndex>& pods) {
  std::vector<std::string> keys;
  for (const RowIndex index : pods) {
    const PodRow& pod = view.pods[index];
    if (has_nomination(pod, NominationKind::Hold) || has_nomination(pod, NominationKind::Preemption))
      keys.push_back(pod.spec->uid);
  }
  return keys;
}

}  // namespace alicorn::api
