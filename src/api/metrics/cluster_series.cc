#include "api/metrics/cluster_series.h"

#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "api/metrics/application_states.h"
#include "base/amounts.h"

namespace alicorn::api {
namespace {

constexpr std::array<std::string_view, NodeUsage::kRanges> kUsageRanges = {
    "[0,10%]",   "(10%,20%]", "(20%,30%]", "(30%,40%]", "(40%,50%]",
    "(50%,60%]", "(60%,70%]", "(70%,80%]", "(80%,90%]", "(90%,100%]"};

void expose_pods(const ClusterCounters& counters, Exposition& out) {
  auto& pods = out.counter("yunikorn_scheduler_container_allocation_attempt_total",
                           "Pods that were allocated, released or rejected, and binds that were refused (error).");
  pods.add({{"state", "allocated"}}, counters.allocated);
  pods.add({{"state", "released"}}, counters.released);
  pods.add({{"state", "rejected"}}, counters.pods_rejected);
  pods.add({{"state", "error"}}, counters.binds_refused);
}

void expose_evicted_groups(const ClusterCounters& counters, Exposition& out) {
  auto& groups = out.counter("alicorn_pod_groups_evicted_total", "Pod groups whose placed members were all deleted.");
  groups.add({{"reason", "preempted"}}, counters.groups_preempted);
  groups.add({{"reason", "timed-out"}}, counters.groups_timed_out);
  groups.add({{"reason", "rolled-back"}}, counters.groups_rolled_back);
}

void expose_applications(const ClusterView& view, Exposition& out) {
  auto& submitted = out.counter("yunikorn_scheduler_application_submission_total", "Applications, by result.");
  // An application always comes with a pod, so every new one that gets a queue is also accepted.
  submitted.add({{"result", "new"}}, view.counters.applications_accepted);
  submitted.add({{"result", "accepted"}}, view.counters.applications_accepted);
  submitted.add({{"result", "rejected"}}, view.counters.applications_rejected);

  auto& states =
      out.gauge("yunikorn_scheduler_application_total", "Applications, by state. Completed and failed only grow.");
  for (const auto& [state, label] : kLiveStates) {
    if (state == ApplicationState::New || state == ApplicationState::Accepted) continue;
    states.add({{"state", label}}, count_in(view.applications_by_state, state));
  }
  states.add({{"state", "completed"}}, view.counters.completed);
  states.add({{"state", "failed"}}, view.counters.failed);
}

void expose_nodes(const ClusterView& view, Exposition& out) {
  auto& nodes = out.gauge("yunikorn_scheduler_node", "Nodes, by state. Decommissioned only grows.");
  nodes.add({{"state", "active"}}, view.node_count);
  nodes.add({{"state", "draining"}}, view.cordoned_nodes);
  nodes.add({{"state", "decommissioned"}}, view.counters.nodes_removed);
}

void expose_node_usage(const ClusterView& view, Exposition& out) {
  for (const auto& [resource, counts] : view.node_usage.by_resource) {
    auto& usage = out.gauge(fmt::format("yunikorn_scheduler_{}_node_usage_total", resource),
                            "Nodes, by the share of this resource that the scheduler's pods hold.");
    for (std::size_t i = 0; i < counts.size(); ++i) usage.add({{"range", kUsageRanges[i]}}, counts[i]);
  }
}

void expose_meters(const ClusterView& view, UserLabels users, Exposition& out) {
  auto& usage = out.counter("alicorn_resource_seconds_total",
                            "What pods have held, those that run included: core-seconds, byte-seconds and so on.");
  for (const MeterRow& meter : view.meters) {
    for (const auto& [resource, amount] : meter.resource_seconds) {
      const double value = resource == kVcore ? amount / kMillicoresPerCore : amount;
      if (users == UserLabels::Shown) {
        usage.add({{"queue", meter.queue}, {"resource", resource}, {"user", meter.user}}, value);
      } else {
        usage.add({{"queue", meter.queue}, {"resource", resource}}, value);
      }
    }
  }
}

}  // namespace

void expose_cluster(const ClusterView& view, UserLabels users, Exposition& out) {
  expose_pods(view.counters, out);
  expose_evicted_groups(view.counters, out);
  expose_applications(view, out);
  expose_nodes(view, out);
  expose_node_usage(view, out);
  // During the first list, the past usage of running pods would look like a sudden burst.
  if (view.synced) expose_meters(view, users, out);
}

}  // namespace alicorn::api
