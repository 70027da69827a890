#include "sim/demo_scenario.h"

#include <fmt/core.h>

#include <chrono>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "base/check.h"

namespace alicorn::sim {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;

// Each <N> is multiplied by the scale.
constexpr const char* kDemoQueues = R"(partitions:
  - name: default
    placementrules:
      - name: provided
      - name: user
        create: true
        parent: {name: fixed, value: notebooks}
    queues:
      - name: root
        submitacl: "*"
        queues:
          - name: etl
            resources:
              guaranteed: {vcore: <64>}
              max: {vcore: <80>}
            queues:
              - name: nightly
                maxapplications: <4>
                resources:
                  guaranteed: {vcore: <48>}
              - name: reports
                maxapplications: <4>
                resources:
                  guaranteed: {vcore: <16>}
          - name: ml
            properties:
              preemption.delay: 5s
            queues:
              - name: training
                resources:
                  guaranteed: {nvidia.com/gpu: <6>}
              - name: experiments
                resources:
                  guaranteed: {nvidia.com/gpu: <2>}
          - name: research
            limits:
              - limit: each researcher
                users: ["*"]
                maxresources: {vcore: <12>}
          - name: notebooks
            parent: true
            childtemplate:
              resources:
                max: {vcore: <4>}
)";

constexpr const char* kGpu = "nvidia.com/gpu";
constexpr const char* kZoneLabel = "topology.kubernetes.io/zone";
constexpr const char* kRackLabel = "rack";
constexpr int kGeneralNodes = 6;
constexpr int kGpuNodes = 4;
constexpr std::size_t kNodesPerRack = 2;
constexpr Amount kPodsPerNode = 110;

ResourceMap sized(double cores, Amount gibibytes) {
  return {{kVcore, static_cast<Amount>(cores * 1000)}, {kMemory, gibibytes << 30}};
}

std::vector<NodeSpec> demo_nodes(int scale) {
  std::vector<NodeSpec> nodes;
  const auto add = [&nodes, scale](const std::string& pool, int count, const NodeSpec& model) {
    for (int i = 1; i <= count * scale; ++i) {
      const std::size_t rack = nodes.size() / kNodesPerRack;
      NodeSpec& node = nodes.emplace_back(model);
      node.name = fmt::format("{}-{:0{}}", pool, i, std::to_string(count * scale).size());
      node.labels = {{"pool", pool},
                     {kZoneLabel, fmt::format("zone-{}", 1 + (rack % 3))},
                     {kRackLabel, fmt::format("rack-{}", 1 + rack)}};
      node.capacity[kPods] = kPodsPerNode;
    }
  };
  add("general", kGeneralNodes, {.capacity = sized(20, 80)});
  NodeSpec with_gpus = {.taints = {{.key = kGpu}}, .capacity = sized(10, 64)};
  with_gpus.capacity[kGpu] = 2;
  add("gpu", kGpuNodes, with_gpus);
  return nodes;
}

PodSpec gpu_exporter_on(const NodeSpec& node) {
  const std::string name = "gpu-exporter-" + node.name;
  PodSpec pod = {.uid = name,
                 .namespace_name = "monitoring",
                 .name = name,
                 .owner = OwnerKind::DaemonSet,
                 .ours = false,
                 .requests = sized(0.5, 1),
                 .node_name = node.name};
  pod.requests.edit()[kPods] = 1;
  return pod;
}

Job job_of(const std::string& name, std::string queue, User user) {
  return {.id = name, .namespace_name = name, .queue = std::move(queue), .user = std::move(user)};
}

Job spark_job(const std::string& name, std::string queue, std::string user, int executors) {
  Job job = job_of(name, std::move(queue), {std::move(user), {"data"}});
  job.driver = PodTemplate{sized(1, 2)};
  job.worker = {sized(2, 8)};
  job.workers = executors;
  job.worker_runs_for = seconds(50);
  job.gang = GangPolicy();
  return job;
}

Job gpu_job(const std::string& name, std::string user, int workers, Duration runs_for) {
  Job job = job_of(name, "root.ml." + name, {std::move(user), {"ml"}});
  job.worker = {.requests = sized(4, 24), .node_filter = {.tolerations = {{.key = kGpu}}}};
  job.worker.requests[kGpu] = 1;
  job.workers = workers;
  job.worker_runs_for = runs_for;
  return job;
}

Job training_job(const std::string& name, int workers) {
  Job job = gpu_job(name, "trainer", workers, seconds(25));
  job.queue = "root.ml.training";
  job.pod_group = PodGroupPolicy();
  job.topology = TopologyRequest{.required = {.label = kRackLabel}};
  return job;
}

Job research_job(const std::string& name, std::string user, ResourceMap size, int workers) {
  Job job = job_of(name, "root.research", {std::move(user), {"science"}});
  job.worker = {std::move(size)};
  job.workers = workers;
  job.worker_runs_for = seconds(60);
  return job;
}

Job notebook_of(const std::string& user) {
  Job job = job_of(user, "", {user, {"science"}});
  job.id = "notebook";
  job.worker = {sized(2, 4)};
  job.worker_runs_for = hours(8);
  return job;
}

// Each tenant has its typical job, its count of jobs at the start, the time between more, and its most jobs at once.
std::vector<Tenant> demo_tenants(int scale) {
  return {
      {spark_job("nightly", "root.etl.nightly", "pipelines", 10), 3, seconds(25), 4},
      {spark_job("reports", "root.etl.reports", "dashboards", 5), 2, seconds(25), 3},
      // This job's gang is larger than its queue, so it is rejected.
      {spark_job("backfill", "root.etl.nightly", "pipelines", 100 * scale), 1, hours(1), 1},
      // Experiments borrow every idle GPU, and training takes its own back whenever it has work.
      {gpu_job("experiments", "researcher", 4, minutes(3)), 3, seconds(20), 4},
      {training_job("training", 3), 0, seconds(40), 2},
      // This pod group requires one rack too, and is larger than any.
      {training_job("pretraining", 10), 1, hours(1), 1},
      // One user is held at a limit, and another asks for more memory than any node has.
      {research_job("sweep", "statistician", sized(0.25, 1), 80), 3, seconds(30), 3},
      {research_job("genome", "biologist", sized(8, 512), 1), 1, hours(1), 1},
      {notebook_of("analyst"), 3, minutes(1), 3},
      {notebook_of("intern"), 1, minutes(1), 1},
  };
}

}  // namespace

Scenario demo_scenario(int scale) {
  Scenario scenario = {.nodes = demo_nodes(scale), .tenants = demo_tenants(scale)};
  for (Tenant& tenant : scenario.tenants) {
    tenant.jobs_at_start *= scale;
    tenant.between_jobs /= scale;
    tenant.most_jobs *= scale;
  }
  for (const NodeSpec& node : scenario.nodes) {
    if (node.capacity.contains(kGpu)) scenario.foreign_pods.push_back(gpu_exporter_on(node));
  }
  return scenario;
}

std::shared_ptr<const Configuration> demo_configuration(int scale) {
  std::string file = kDemoQueues;
  for (std::size_t open = file.find('<'); open != std::string::npos; open = file.find('<')) {
    file.replace(open, file.find('>') + 1 - open, std::to_string(scale * std::stoi(file.substr(open + 1))));
  }
  const StringMap entries = {{"queues.yaml", file},
                             {"service.clusterId", "demo"},
                             {"alicorn.topology.levels", fmt::format("{},{}", kZoneLabel, kRackLabel)}};
  const auto loaded = load_configuration({}, {.data = entries}, nullptr);
  check(loaded.has_value(), "the demo's queue file is not valid");
  return loaded->configuration;
}

}  // namespace alicorn::sim
