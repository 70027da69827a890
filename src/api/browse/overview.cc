#include <cstddef>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "api/browse/answers.h"

namespace alicorn::api::browse {
namespace {

constexpr std::size_t kQueuesShown = 12;

json::array resource_uses_part(const ClusterView& view) {
  const QueueRow& root = view.queues.front();
  // The list includes resources that pods ask for and no node has.
  std::map<std::string_view, Amount> foreign;
  for (const auto& [name, amount] : root.demand) foreign[name] = 0;
  for (const auto& [name, amount] : root.quota.max) foreign[name] = 0;
  for (const auto& [name, amount] : view.occupied) foreign[name] = amount;
  return each_part(foreign, [&root](const auto& entry) {
    return Fields()
        .always("name", entry.first)
        .always("capacity", amount_in(root.quota.max, entry.first))
        .always("used", amount_in(root.used, entry.first))
        .always("foreign", entry.second)
        .always("pending", amount_in(root.demand, entry.first))
        .take();
  });
}

json::object sample_part(const History::Sample& sample) {
  return Fields()
      .always("at", rfc3339(sample.at))
      .always("runningPods", sample.allocations)
      .always("waitingPods", sample.waiting_pods)
      .take();
}

Replica for_tenants(const Replica& replica) {
  Replica visible = {.role = replica.role};
  if (replica.outage) visible.outage = Outage{.since = replica.outage->since};
  return visible;
}

json::object outage_part(const Outage& outage) {
  return Fields().always("since", rfc3339(outage.since)).unless_empty("cause", outage.cause).take();
}

}  // namespace

json::object show_overview(BrowseRequest& request) {
  const ClusterView& view = request.view();
  Replica replica = request.sources().replica();
  if (!request.viewer().is_administrator()) replica = for_tenants(replica);
  std::vector<History::Sample> samples = request.sources().history->chart_samples();
  std::erase_if(samples, [&](const History::Sample& sample) { return sample.at >= view.now; });
  samples.push_back(History::sample_of(view.now, view));
  json::object applications;
  for (const auto& [state, count] : view.applications_by_state) applications[name_of(state)] = count;

  return Fields()
      .always("clusterId", view.configuration->settings.cluster_id)
      .always("version", ALICORN_VERSION)
      .always("started", rfc3339(view.started))
      .always("now", rfc3339(view.now))
      .always("synced", view.synced)
      .unless_empty("replica", replica.name)
      .always("role", name_of(replica.role))
      .unless_empty("refusedConfiguration", replica.refused_configuration)
      .unless_empty("outage", part_if_set(replica.outage, outage_part))
      .always("nodes", view.node_count)
      .always("runningPods", samples.back().allocations)
      .always("waitingPods", samples.back().waiting_pods)
      .always("applications", std::move(applications))
      .always("resources", resource_uses_part(view))
      .always("waiting", waiting_reasons_part(view, kRootQueue))
      .always("queues", first_queues_part(view, kRootQueue, kQueuesShown))
      .always("history", each_part(samples, sample_part))
      .take();
}

}  // namespace alicorn::api::browse
