#include "objects.h"

#include <fmt/format.h>

#include <utility>

namespace alicorn::bench {
namespace {

constexpr Amount kCore = 1000;
constexpr Amount kGibibyte = Amount{1} << 30;

std::string queue_list(std::size_t count, const std::string& members) {
  std::vector<std::string> queues;
  queues.reserve(count);
  for (std::size_t i = 0; i < count; ++i) queues.push_back(fmt::format("{{name: q{}, {}}}", i, members));
  return fmt::format("queues: [{}]", fmt::join(queues, ", "));
}

std::string queue_file(const std::string& of_partition, const std::string& of_root) {
  return fmt::format("partitions:\n- name: default\n  {}\n  queues: [{{name: root, submitacl: '*', {}}}]\n",
                     of_partition, of_root);
}

}  // namespace

std::vector<NodeSpec> make_nodes(std::size_t count, Amount cores) {
  std::vector<NodeSpec> nodes;
  nodes.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string name = fmt::format("worker-{:05}.cluster.internal", i);
    nodes.push_back({.name = name,
                     .labels = {{kHostLabel, name},
                                {kZoneLabel, fmt::format("zone-{}", i % 3)},
                                {kRackLabel, fmt::format("rack-{}", i / kNodesPerRack)}},
                     .capacity = {{"memory", 4 * cores * kGibibyte}, {"pods", 110}, {"vcore", cores * kCore}}});
  }
  return nodes;
}

// Names are as long as real ones, since a short string would need no allocation.
PodSpec make_pod(std::size_t number, std::size_t application, std::string queue) {
  const std::string id = fmt::format("spark-application-{:06}", application);
  return {
      .uid = fmt::format("{:036}", number),
      .namespace_name = kNamespace,
      .name = fmt::format("{}-exec-{:08}", id, number),
      .labels = {{kApplicationLabel, id}},
      .membership = Membership{.application_id = id,
                               .queue = std::move(queue),
                               .user = {.name = fmt::format("user-{}", application / 7 % 100), .groups = {"staff"}}},
      .requests = {{"memory", 4 * kGibibyte}, {"pods", 1}, {"vcore", kCore}}};
}

void give_mixed_size(PodSpec& pod, std::size_t number) {
  const auto draw = static_cast<Amount>(number * 2654435761 >> 16);
  pod.requests.edit()["vcore"] = (1 + draw % 4) * kCore / 2;
  pod.requests.edit()["memory"] = (1 + draw % 3) * 2 * kGibibyte;
}

void give_cores(PodSpec& pod, Amount cores) {
  for (const char* resource : {kVcore, kMemory}) pod.requests.edit()[resource] *= cores;
}

void join_pod_group(PodSpec& pod, std::size_t rank, std::size_t members, const TopologyRequest& topology) {
  pod.membership.edit().pod_group = {.api = PodGroupApi::Kueue, .total_count = static_cast<std::int32_t>(members)};
  pod.membership.edit().topology = topology;
  pod.rank.index = static_cast<std::int32_t>(rank);
}

PodSelector own_application(const PodSpec& pod) {
  return {.labels = {{.key = kApplicationLabel, .values = {pod.membership->application_id}}},
          .namespaces = {kNamespace}};
}

std::string flat_queues(std::size_t count, const std::string& of_partition, const std::string& of_leaf) {
  return queue_file(of_partition, queue_list(count, of_leaf));
}

std::string flat_leaf(std::size_t index) { return fmt::format("root.q{}", index); }

std::string deep_queues() {
  const std::string limits = "limits: [{users: ['*'], maxresources: {vcore: 2000, memory: 8Ti}}]";
  return queue_file("", queue_list(10, queue_list(10, queue_list(10, limits))));
}

std::string deep_leaf(std::size_t index) {
  return fmt::format("root.q{}.q{}.q{}", index / 100 % 10, index / 10 % 10, index % 10);
}

}  // namespace alicorn::bench
