#include "api/nodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/json_stream.h"
#include "api/pods.h"
#include "model/node_state.h"

namespace alicorn::api {
namespace {

constexpr const char* kRack = "/rack-default";
constexpr Amount kBuckets = 10;
constexpr Amount kPercentPerBucket = 10;

// `fields` are any that YuniKorn lacks.
JsonStream node_stream(const ViewPtr& view, const NodeRow& node, Fields fields = {}) {
  const NodeSpec& spec = *node.spec;
  const StringMap attributes = {
      {"si.io/hostname", spec.name},
      {"si.io/rackname", kRack},
      {"si/node-partition", fmt::format("[{}]{}", view->configuration->settings.cluster_id, kDefaultPartition)}};
  const std::vector<std::string> reservations = reservations_among(*view, node.nominees);
  fields.always("nodeID", spec.name)
      .always("hostName", spec.name)
      .always("rackName", kRack)
      .always("attributes", attributes)
      .unless_empty("capacity", spec.capacity)
      .unless_empty("allocated", node.allocated)
      .unless_empty("occupied", node.occupied)
      .unless_empty("available", node.free)
      .unless_empty("utilized", percentages(node.allocated, spec.capacity))
      .always("schedulable", !spec.cordoned)
      .always("isReserved", !reservations.empty())
      .unless_empty("reservations", reservations);
  return stream_object(fields.take(), {allocations_among(view, node.pods), foreign_allocations_among(view, node.pods)});
}

JsonStream node_stream_with_state(const ViewPtr& view, const NodeRow& node) {
  const NodeState state = state_of(node);
  Fields fields;
  fields.always("states", describe(state)).always("faulty", state.has_fault());
  return node_stream(view, node, std::move(fields));
}

using NodeNamesByBucket = std::array<json::array, kBuckets>;

json::array buckets_json(NodeNamesByBucket& names) {
  json::array buckets;
  for (Amount i = 0; i < kBuckets; ++i) {
    const std::size_t count = names[i].size();
    buckets.emplace_back(
        Fields()
            .always("bucketName", fmt::format("{}-{}%", i * kPercentPerBucket, (i + 1) * kPercentPerBucket))
            .unless_empty("numOfNodes", count)
            .unless_empty("nodeNames", std::move(names[i]))
            .take());
  }
  return buckets;
}

json::array utilizations_json(const ClusterView& view) {
  std::map<std::string_view, NodeNamesByBucket> by_resource;
  for (const NodeRow& node : view.nodes) {
    ResourceMap utilized = percentages(node.allocated, node.spec->capacity);
    for (const auto& [resource, capacity] : node.spec->capacity) {
      // A bucket includes its upper end, and the last also takes overcommitted nodes.
      const Amount bucket = std::min((utilized[resource] - 1) / kPercentPerBucket, kBuckets - 1);
      by_resource[resource][bucket].emplace_back(node.spec->name);
    }
  }
  json::array utilizations;
  for (auto& [resource, names] : by_resource) {
    utilizations.emplace_back(Fields().always("type", resource).always("utilization", buckets_json(names)).take());
  }
  return utilizations;
}

}  // namespace

JsonStream nodes_stream(const ViewPtr& view) {
  return stream_list(view->nodes.size(), [view](std::size_t i) { return node_stream(view, view->nodes[i]); });
}

http::Response get_nodes(const Query& query) {
  const ViewPtr& view = query.view;
  if (!query.call.query.contains("states")) return json_response(nodes_stream(view));
  return json_response(
      stream_list(view->nodes.size(), [view](std::size_t i) { return node_stream_with_state(view, view->nodes[i]); }));
}

http::Response get_node(const Query& query) {
  const std::string& name = query.path_value("node");
  const std::vector<NodeRow>& nodes = query.view->nodes;
  const auto found = std::ranges::partition_point(nodes, [&](const NodeRow& node) { return node.spec->name < name; });
  if (found == nodes.end() || found->spec->name != name)
    return error_response(http::Status::NotFound, "Node not found");
  return json_response(node_stream(query.view, *found));
}

http::Response get_node_utilizations(const Query& query) {
  json::array partitions;
  for (const auto& [config, view] : partitions_of(query.view)) {
    partitions.emplace_back(Fields()
                                .always("clusterId", view->configuration->settings.cluster_id)
                                .always("partition", config->name)
                                .unless_empty("utilizations", utilizations_json(*view))
                                .take());
  }
  return json_response(json::value(std::move(partitions)));
}

}  // namespace alicorn::api
