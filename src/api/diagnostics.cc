#include "api/diagnostics.h"

#include <absl/time/time.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace alicorn::api {
namespace {

// An assumed pod has been given a node, but the watch has not yet shown it as bound.
bool is_assumed(const PodRow& pod) { return pod.node && pod.spec->node_name.empty(); }

json::object cache_statistics(const ClusterView& view) {
  return Fields()
      .unless_empty("nodes", view.nodes.size())
      .unless_empty("pods", view.pods.size())
      .unless_empty("assumed", std::ranges::count_if(view.pods, is_assumed))
      .unless_empty("podsAssigned",
                    std::ranges::count_if(view.pods, [](const PodRow& pod) { return pod.node.has_value(); }))
      .take();
}

json::object cached_node(const NodeSpec& node) {
  json::array taints;
  for (const Taint& taint : node.taints) {
    taints.emplace_back(Fields()
                            .always("key", taint.key)
                            .unless_empty("value", taint.value)
                            .always("effect", taint.effect == TaintEffect::NoSchedule ? "NoSchedule" : "NoExecute")
                            .take());
  }
  StringMap allocatable;
  for (const auto& [resource, amount] : node.capacity) {
    allocatable[resource == kVcore ? "cpu" : resource] = format_amount(resource, amount);
  }
  return Fields()
      .always("name", node.name)
      .unless_empty("labels", node.labels)
      .unless_empty("taints", std::move(taints))
      .unless_empty("allocatable", allocatable)
      .take();
}

json::object cached_pod(const ClusterView& /*view*/, const PodRow& pod) {
  const PodSpec& spec = *pod.spec;
  const absl::Time created = absl::FromUnixNanos(spec.created.time_since_epoch().count());
  return Fields()
      .always("namespace", spec.namespace_name)
      .always("name", spec.name)
      .always("uid", spec.uid)
      .always("creationTimestamp", absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", created, absl::UTCTimeZone()))
      .unless_empty("labels", *spec.labels.to_map())
      .unless_empty("nodeName", spec.node_name)
      .unless_empty("priorityClassName", *spec.priority_class)
      .always("priority", spec.priority)
      .take();
}

json::object scheduling_state(const ClusterView& view, const PodRow& pod) {
  return Fields()
      .always("uid", pod.spec->uid)
      .always("assignedNode", view.nodes[*pod.node].spec->name)
      .unless_empty("assumed", is_assumed(pod))
      .unless_empty("allVolumesBound", is_assumed(pod) && pod.awaited_volumes.empty())
      .take();
}

JsonStream pods_by_name(const ViewPtr& view, std::vector<const PodRow*> pods,
                        json::object (*describe)(const ClusterView&, const PodRow&)) {
  const std::size_t size = pods.size();
  return stream_map(size, [view, pods = std::move(pods), describe](std::size_t i) {
    const PodRow& pod = *pods[i];
    return Member{pod.spec->namespace_name + '/' + pod.spec->name, stream_value(describe(*view, pod))};
  });
}

}  // namespace

JsonStream diagnostics_stream(const ViewPtr& view) {
  std::vector<const PodRow*> pods;
  pods.reserve(view->pods.size());
  for (const PodRow& pod : view->pods) pods.push_back(&pod);
  std::ranges::sort(pods, {}, [](const PodRow* pod) { return std::tie(pod->spec->namespace_name, pod->spec->name); });
  std::vector<const PodRow*> placed = pods;
  std::erase_if(placed, [](const PodRow* pod) { return !pod->node; });

  std::vector<Member> cache;
  cache.push_back({"statistics", stream_value(cache_statistics(*view))});
  if (!view->nodes.empty()) {
    cache.push_back({"nodes", stream_map(view->nodes.size(), [view](std::size_t i) {
                       const NodeSpec& node = *view->nodes[i].spec;
                       return Member{node.name, stream_value(cached_node(node))};
                     })});
  }
  if (!pods.empty()) cache.push_back({"pods", pods_by_name(view, std::move(pods), cached_pod)});
  if (!placed.empty()) cache.push_back({"schedulingState", pods_by_name(view, std::move(placed), scheduling_state)});
  return stream_members({{"cache", stream_members(std::move(cache))}});
}

}  // namespace alicorn::api
