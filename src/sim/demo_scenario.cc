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
            properties:
              alicorn.fairshare.halfLife: 1h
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
              - name: models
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
constexpr const char* kPoolLabel = "pool";
constexpr const char* kLargePool = "gpu-large";
constexpr Amount kPodsPerNode = 110;

ResourceMap sized(double cores, Amount gibibytes) {
  return {{kVcore, static_cast<Amount>(cores * 1000)}, {kMemory, gibibytes << 30}};
}

NodeSpec gpu_node(ResourceMap size, Amount gpus, std::vector<Taint> taints) {
  size[kGpu] = gpus;
  return {.taints = std::move(taints), .capacity = std::move(size)};
}

// Each pool has one rack for each step of the scale.
std::vector<NodeSpec> demo_nodes(int scale) {
  std::vector<NodeSpec> nodes;
  int racks = 0;
  const auto add = [&nodes, &racks, scale](const std::string& pool, int nodes_per_rack, const NodeSpec& model) {
    const int count = nodes_per_rack * scale;
    for (int i = 0; i < count; ++i) {
      const int rack = racks + (i / nodes_per_rack);
      NodeSpec& node = nodes.emplace_back(model);
      node.name = fmt::format("{}-{:0{}}", pool, i + 1, std::to_string(count).size());
      node.labels = {{kPoolLabel, pool},
                     {kZoneLabel, fmt::format("zone-{}", 1 + (rack / 2 % 3))},
                     {kRackLabel, fmt::format("rack-{}", 1 + rack)}};
      node.capacity[kPods] = kPodsPerNode;
    }
    racks += scale;
  };
  add(kLargePool, 4, gpu_node(sized(34, 400), 16, {{.key = kGpu}, {.key = kPoolLabel, .value = kLargePool}}));
  add("gpu", 2, gpu_node(sized(20, 128), 4, {{.key = kGpu}}));
  add("general", 4, {.capacity = sized(30, 120)});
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
  job.worker = {.requests = sized(4, 24), .node_filter = NodeFilterSpec{.tolerations = {{.key = kGpu}}}};
  job.worker.requests.edit()[kGpu] = 1;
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

// A job on the racks of 64 GPUs, which runs right up to its limit.
Job model_job(const std::string& name, int workers, Amount gpus, int limit_seconds) {
  Job job = job_of(name, "root.ml.models", {"modeller", {"ml"}});
  job.namespace_name = "models";
  job.worker = {
      .requests = sized(2.0 * static_cast<double>(gpus), 24 * gpus),
      .node_filter = NodeFilterSpec{.selector = {{kPoolLabel, kLargePool}},
                                    .tolerations = {{.key = kGpu}, {.key = kPoolLabel, .value = kLargePool}}}};
  job.worker.requests.edit()[kGpu] = gpus;
  job.workers = workers;
  job.worker_runs_for = job.limit = seconds(limit_seconds);
  return job;
}

// Every three minutes a job asks for a whole rack. It has to wait 125 s for the last fine-tuning job, and evaluations
// are backfilled as the others end. Only the times of arrival are given here: the engine decides the rest.
std::vector<RecurringJob> rack_jobs(int scale) {
  Job whole_rack = model_job("llm", 8, 8, 45);
  whole_rack.pod_group = PodGroupPolicy();
  whole_rack.topology = TopologyRequest{.required = {.label = kRackLabel}};
  const auto finetune = [](int workers, int limit) { return model_job("finetune", workers, 8, limit); };
  const auto eval = [](Amount gpus, int limit) { return model_job("eval", 1, gpus, limit); };
  const std::vector<std::pair<int, Job>> by_second = {
      {0, finetune(1, 130)},
      {0, finetune(1, 20)},
      {0, finetune(1, 110)},
      {0, finetune(2, 40)},
      {0, finetune(1, 90)},
      {0, finetune(1, 30)},
      {5, whole_rack},
      {22, eval(8, 75)},
      {32, eval(4, 90)},
      {37, eval(4, 45)},
      {42, eval(8, 65)},
      {46, eval(4, 40)},
      {52, eval(4, 70)},
      {56, eval(4, 60)},
      {84, eval(4, 40)},
      {92, eval(8, 30)},
      {99, eval(8, 25)},
      {112, eval(8, 15)},
      // This one would not end in time, so it waits beside idle GPUs.
      {100, eval(8, 35)},
  };
  std::vector<RecurringJob> jobs;
  for (int rack = 0; rack < scale; ++rack) {
    for (const auto& [second, job] : by_second)
      jobs.push_back({job, seconds(second), minutes(3), by_second.size() * static_cast<std::size_t>(scale)});
  }
  return jobs;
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
      // This pod group requires one rack too, and is larger than any that it may use.
      {training_job("pretraining", 20), 1, hours(1), 1},
      // One user is held at a limit, and another asks for more memory than any node has.
      {research_job("sweep", "statistician", sized(0.25, 1), 80), 3, seconds(30), 3},
      {research_job("genome", "biologist", sized(8, 512), 1), 1, hours(1), 1},
      {notebook_of("analyst"), 3, minutes(1), 3},
      {notebook_of("intern"), 1, minutes(1), 1},
  };
}

}  // namespace

Scenario demo_scenario(int scale) {
  Scenario scenario = {.nodes = demo_nodes(scale), .tenants = demo_tenants(scale), .recurring_jobs = rack_jobs(scale)};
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
