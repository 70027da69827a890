#include "api/partitions.h"

#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "api/json_stream.h"

namespace alicorn::api {
namespace {

json::value application_counts(const ClusterView& view) {
  SortedMap<std::size_t> counts = {{"total", 0}};
  for (const auto& [state, count] : view.applications_by_state) {
    counts[std::string(name_of(state))] = count;
    counts["total"] += count;
  }
  return to_json(counts);
}

json::object partition_json(const PartitionConfig& config, const ClusterView& view) {
  const QueueRow& root = view.queues.front();
  return Fields()
      .always("clusterId", view.configuration->settings.cluster_id)
      .always("name", config.name)
      .always("capacity", Fields()
                              .unless_empty("capacity", root.quota.max)
                              .unless_empty("usedCapacity", root.used)
                              .unless_empty("utilization", percentages(root.used, root.quota.max))
                              .take())
      .always("nodeSortingPolicy", Fields()
                                       .always("type", config.node_sort.type == NodeSort::Fair ? "fair" : "binpacking")
                                       .unless_empty("resourceWeights", weights_json(config.node_sort.weights))
                                       .take())
      .always("preemptionEnabled", config.preemption)
      .always("quotaPreemptionEnabled", config.quota_preemption)
      .unless_empty("totalNodes", view.node_count)
      .always("applications", application_counts(view))
      .unless_empty("totalContainers", view.allocation_count)
      .always("state", "Active")
      .unless_empty("lastStateTransitionTime", view.started)
      .take();
}

std::string_view rule_name(RuleKind kind) {
  switch (kind) {
    case RuleKind::Provided: return "provided";
    case RuleKind::User: return "user";
    case RuleKind::Tag: return "tag";
    case RuleKind::Fixed: break;
  }
  return "fixed";
}

StringMap rule_parameters(const PlacementRule& rule) {
  StringMap parameters = {{"create", fmt::to_string(rule.create)}};
  if (rule.kind == RuleKind::Tag) parameters["tagName"] = rule.value;
  if (rule.kind == RuleKind::Fixed) {
    parameters["queue"] = rule.value;
    parameters["qualified"] = fmt::to_string(rule.value == kRootQueue || rule.value.starts_with("root."));
  }
  return parameters;
}

json::object filter_json(const UserFilter& filter) {
  if (!filter.has_lists && !filter.deny) return {};
  return Fields()
      .always("type", filter.deny ? "deny" : "allow")
      .unless_empty("userList", filter.users.names)
      .unless_empty("groupList", filter.groups.names)
      .unless_empty("userExp", filter.users.expression)
      .unless_empty("groupExp", filter.groups.expression)
      .take();
}

json::object rule_json(const PlacementRule& rule) {
  return Fields()
      .always("name", rule_name(rule.kind))
      .always("parameters", rule_parameters(rule))
      .unless_empty("filter", filter_json(rule.filter))
      .unless_empty("parentRule", rule.parent ? rule_json(*rule.parent) : json::object())
      .take();
}

}  // namespace

json::array clusters_json(const ClusterView& view) {
  const Configuration& configuration = *view.configuration;
  const StringMap build = {{"buildVersion", ALICORN_VERSION}, {"rmId", configuration.settings.cluster_id}};
  json::array clusters;
  for (const PartitionConfig& partition : configuration.queues->partitions) {
    clusters.emplace_back(Fields()
                              .unless_empty("startTime", view.started)
                              .always("rmBuildInformation", json::array(1, to_json(build)))
                              .always("partition", partition.name)
                              .always("clusterName", "kubernetes")
                              .take());
  }
  return clusters;
}

json::array partitions_json(const ViewPtr& live) {
  json::array partitions;
  for (const auto& [config, view] : partitions_of(live)) partitions.emplace_back(partition_json(*config, *view));
  return partitions;
}

json::array placement_rules_json(const PartitionConfig& partition) {
  json::array rules;
  for (const PlacementRule& rule : partition.rules) rules.emplace_back(rule_json(rule));
  const StringMap recovery = {{"queue", std::string(kRecoveryQueue)}};
  rules.emplace_back(Fields().always("name", "recovery").always("parameters", recovery).take());
  return rules;
}

http::Response get_clusters(const Query& query) { return json_response(clusters_json(*query.view)); }

http::Response get_partitions(const Query& query) { return json_response(partitions_json(query.view)); }

http::Response get_placement_rules(const Query& query) { return json_response(placement_rules_json(query.partition)); }

}  // namespace alicorn::api
