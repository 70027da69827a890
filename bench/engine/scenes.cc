#include "scenes.h"

#include <absl/functional/function_ref.h>
#include <fmt/core.h>

#include <array>
#include <chrono>
#include <memory>
#include <utility>

#include "objects.h"
#include "sim/shared_gpus.h"
#include "sim/workloads/workload.h"
#include "storage.h"

namespace alicorn::bench {
namespace {

constexpr Amount kCores = 8;  // Of a node.
constexpr std::size_t kGangSize = 4;
constexpr std::size_t kTenants = 20;  // Jobs go to the queues from root.q1 on, and the running pods are in root.q0.
constexpr std::size_t kFirstRunning = 900'000'000;
constexpr const char* kSpare = "spare";

using EditPod = absl::FunctionRef<void(PodSpec&, std::size_t number)>;

void leave_as_is(PodSpec& /*pod*/, std::size_t /*number*/) {}

Stage stage_with(const std::vector<NodeSpec>& nodes, const std::string& queues = flat_queues(1 + kTenants)) {
  Stage stage(queues, nodes, {{"alicorn.topology.levels", kRackLabel}});
  NodeSpec spare = make_nodes(1, 1).front();
  spare.name = kSpare;
  spare.labels = {{kHostLabel, kSpare}};
  spare.taints = {{.key = kSpare}};
  stage.tell(NodeSeen{std::make_shared<const NodeSpec>(std::move(spare))});
  return stage;
}

// The pods spread evenly, and end in the order of their numbers.
Stage running(Stage stage, std::size_t pods, EditPod edit = leave_as_is) {
  for (std::size_t i = 0; i < pods; ++i) {
    PodSpec pod = make_pod(kFirstRunning + i, kFirstRunning + (i / 100), flat_leaf(0));
    edit(pod, i);
    stage.add(std::move(pod));
  }
  stage.settle();
  return stage;
}

Stage empty_cluster(std::size_t size) { return stage_with(make_nodes(size, kCores)); }

Stage full_cluster(std::size_t size) { return running(empty_cluster(size), size * kCores); }

// Every node has one core free.
Stage fragmented_cluster(std::size_t size) { return running(empty_cluster(size), size * (kCores - 1)); }

Stage one_zone_full(std::size_t size) {
  return running(empty_cluster(size), (size + 2) / 3 * kCores,
                 [](PodSpec& pod, std::size_t) { pod.node_filter.edit().selector = {{kZoneLabel, "zone-0"}}; });
}

Stage full_of_higher_priorities(std::size_t size) {
  const std::string queues = flat_queues(1 + size + kMostLaterJobs, "", "resources: {guaranteed: {vcore: 1}}");
  return running(stage_with(make_nodes(size, kCores), queues), size * kCores,
                 [](PodSpec& pod, std::size_t) { pod.priority = 100; });
}

Stage full_with_disks(std::size_t size) {
  Stage stage = full_cluster(size);
  for (Fact& fact : provisioned_disks(make_nodes(size, kCores))) stage.tell(std::move(fact));
  return stage;
}

Stage full_with_limits(std::size_t size) {
  return running(empty_cluster(size), size * kCores, [](PodSpec& pod, std::size_t number) {
    pod.membership.edit().run_limit = std::chrono::hours(1 + (number / 100 % 24));
  });
}

// Every node has two GPUs, of which each is shared by two pods that leave a fifth of it.
Stage full_of_shared_gpus(std::size_t size) {
  std::vector<NodeSpec> nodes = make_nodes(size, kCores);
  for (NodeSpec& node : nodes) node.capacity[sim::kGpuResource] = 2;
  Stage stage = stage_with({});
  for (Fact& fact : sim::nodes_with_shared_gpus(nodes)) stage.tell(std::move(fact));
  for (std::size_t i = 0; i < 4 * size; ++i)
    stage.add(make_pod(kFirstRunning + i, kFirstRunning + (i / 100), flat_leaf(0)), sim::part_of_gpu(400));
  return stage;
}

PodSpec pod_of_job(std::size_t job, std::size_t rank = 0) {
  return make_pod((job * kGangSize) + rank, job, flat_leaf(1 + (job % kTenants)));
}

void add_equal_pod(Stage& stage, std::size_t job) { stage.add(pod_of_job(job)); }

void add_pod_of_own_size(Stage& stage, std::size_t job) {
  PodSpec pod = pod_of_job(job);
  pod.requests.edit()[kMemory] -= static_cast<Amount>(job);
  stage.add(std::move(pod));
}

void add_pod_in_own_queue(Stage& stage, std::size_t job) { stage.add(make_pod(job, job, flat_leaf(1 + job))); }

void add_pod_with_disk(Stage& stage, std::size_t job) {
  PodSpec pod = pod_of_job(job);
  stage.tell(claim_disk(pod));
  stage.add(std::move(pod));
}

void add_pod_with_preferences(Stage& stage, std::size_t job) {
  PodSpec pod = pod_of_job(job);
  const NodeSelectorTerm rack{.labels = {{.key = kRackLabel, .values = {fmt::format("rack-{}", job % 100)}}}};
  pod.preferences =
      PreferencesSpec{.nodes = {{.weight = 10, .term = rack}},
                      .pods = {{.weight = 50, .term = {.selector = own_application(pod), .topology_key = kZoneLabel}}},
                      .spread = {{.selector = own_application(pod), .topology_key = kHostLabel}}};
  stage.add(std::move(pod));
}

void add_pod_with_limit(Stage& stage, std::size_t job) {
  PodSpec pod = pod_of_job(job);
  give_cores(pod, kCores - static_cast<Amount>(job / kTenants % kCores));
  pod.membership.edit().run_limit = std::chrono::minutes(10 + (job * 7 % 600));
  stage.add(std::move(pod));
}

void add_pod_with_part_of_gpu(Stage& stage, std::size_t job) {
  stage.add(pod_of_job(job), sim::part_of_gpu(static_cast<int>(300 + (job * 7 % 700))));
}

void add_replicas_in_separate_zones(Stage& stage, std::size_t job) {
  for (std::size_t rank = 0; rank < kGangSize; ++rank) {
    PodSpec pod = pod_of_job(job, rank);
    pod.peer_rules.edit().anti_affinity = {{.selector = own_application(pod), .topology_key = kZoneLabel}};
    stage.add(std::move(pod));
  }
}

void add_group(Stage& stage, std::size_t job, Amount cores, EditPod edit, const TopologyRequest& topology = {}) {
  for (std::size_t rank = 0; rank < kGangSize; ++rank) {
    PodSpec pod = pod_of_job(job, rank);
    give_cores(pod, cores);
    join_pod_group(pod, rank, kGangSize, topology);
    edit(pod, rank);
    stage.add(std::move(pod));
  }
}

void add_plain_group(Stage& stage, std::size_t job) { add_group(stage, job, 2, leave_as_is); }

void add_group_in_one_rack(Stage& stage, std::size_t job) {
  add_group(stage, job, 2, leave_as_is, {.required = {.label = kRackLabel}});
}

void add_group_spread_over_zones(Stage& stage, std::size_t job) {
  add_group(stage, job, 2, [](PodSpec& pod, std::size_t) {
    pod.peer_rules.edit().spread = {{.selector = own_application(pod), .topology_key = kZoneLabel}};
  });
}

// Only its first pod exists yet.
void add_placeholder_gang_spread_over_zones(Stage& stage, std::size_t job) {
  PodSpec pod = pod_of_job(job);
  give_cores(pod, 2);
  const std::string& id = pod.membership->application_id;
  const std::string placement = fmt::format(
      R"({{"topologySpreadConstraints": [{{"maxSkew": 1, "topologyKey": "{}", "whenUnsatisfiable": "DoNotSchedule", )"
      R"("labelSelector": {{"matchLabels": {{"{}": "{}"}}}}}}]}})",
      kZoneLabel, kApplicationLabel, id);
  const TaskGroupSpec workers{.name = "workers",
                              .members = kGangSize,
                              .size = *pod.requests,
                              .quantities = {{"cpu", "2"}, {"memory", "8Gi"}},
                              .placement = placement};
  GangSpec gang{.groups = {workers}, .members = kGangSize, .total = workers.size};
  for (const auto& [resource, amount] : workers.size) gang.total[resource] *= kGangSize;
  gang.annotation =
      fmt::format(R"([{{"name": "workers", "minMember": {}, "minResource": {{"cpu": "2"}}}}])", kGangSize);
  pod.membership.edit().task_group = workers.name;
  pod.membership.edit().gang = std::make_shared<const GangSpec>(std::move(gang));
  stage.add(std::move(pod));
}

constexpr std::array kScenes = std::to_array<Scene>({
    {"equal_pods", full_cluster, add_equal_pod},
    {"own_sizes", full_cluster, add_pod_of_own_size},
    {"own_volumes", full_with_disks, add_pod_with_disk},
    {"owed_but_outranked", full_of_higher_priorities, add_pod_in_own_queue},
    {"separate_zones", empty_cluster, add_replicas_in_separate_zones},
    {"spread_gangs", fragmented_cluster, add_placeholder_gang_spread_over_zones},
    {"spread_groups", one_zone_full, add_group_spread_over_zones},
    {"pod_groups", fragmented_cluster, add_plain_group},
    {"topology", fragmented_cluster, add_group_in_one_rack},
    {"backfill", full_with_limits, add_pod_with_limit},
    {"devices", full_of_shared_gpus, add_pod_with_part_of_gpu},
    {"preferences", full_cluster, add_pod_with_preferences},
});

}  // namespace

std::span<const Scene> scenes() { return kScenes; }

PodSpec urgent_pod() {
  PodSpec pod = make_pod(kFirstRunning - 1, kFirstRunning - 1, flat_leaf(0));
  pod.priority = 1'000'000;
  pod.node_filter = NodeFilterSpec{.selector = {{kHostLabel, kSpare}}, .tolerations = {{.key = kSpare}}};
  return pod;
}

}  // namespace alicorn::bench
