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

using std::chrono::seconds;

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
              guaranteed: {vcore: 64}
              max: {vcore: 80}
            queues:
              - name: nightly
                maxapplications: 4
                resources:
                  guaranteed: {vcore: 48}
              - name: reports
                maxapplications: 4
                resources:
                  guaranteed: {vcore: 16}
          - name: ml
            queues:
              - name: training
                resources:
                  guaranteed: {nvidia.com/gpu: 6}
              - name: experiments
                resources:
                  guaranteed: {nvidia.com/gpu: 2}
                  max: {nvidia.com/gpu: 4}
          - name: notebooks
            parent: true
            childtemplate:
              resources:
                max: {vcore: 4}
)";

constexpr const char* kGpu = "nvidia.com/gpu";
constexpr int kGeneralNodes = 6;
constexpr int kGpuNodes = 2;
constexpr Amount kPodsPerNode = 110;

ResourceMap sized(Amount cores, Amount gibibytes) {
  return {{std::string(kVcore), cores * 1000}, {std::string(kMemory), gibibytes << 30}};
}

std::vector<NodeSpec> demo_nodes() {
  std::vector<NodeSpec> nodes;
  for (int i = 1; i <= kGeneralNodes; ++i) {
    nodes.push_back({.name = fmt::format("general-{}", i), .capacity = sized(16, 64)});
  }
  for (int i = 1; i <= kGpuNodes; ++i) {
    nodes.push_back({.name = fmt::format("gpu-{}", i), .taints = {{.key = kGpu}}, .capacity = sized(16, 128)});
    nodes.back().capacity[kGpu] = 4;
  }
  for (NodeSpec& node : nodes) node.capacity[kPods] = kPodsPerNode;
  return nodes;
}

Tenant spark_team(const std::string& name, std::string user, int executors) {
  return {.typical_job = {.id = name,
                          .namespace_name = name,
                          .queue = "root.etl." + name,
                          .user = {std::move(user), {"data"}},
                          .driver = PodTemplate{sized(1, 2)},
                          .worker = {sized(2, 8)},
                          .workers = executors,
                          .worker_runs_for = seconds(20)},
          .jobs_at_start = 4,
          .between_jobs = seconds(10),
          .most_jobs = 6};
}

Tenant gpu_team(const std::string& name, std::string user, int workers) {
  PodTemplate trainer = {.requests = sized(4, 24), .node_filter = {.tolerations = {{.key = kGpu}}}};
  trainer.requests[kGpu] = 1;
  return {.typical_job = {.id = name,
                          .namespace_name = name,
                          .queue = "root.ml." + name,
                          .user = {std::move(user), {"ml"}},
                          .worker = std::move(trainer),
                          .workers = workers,
                          .worker_runs_for = seconds(30)},
          .jobs_at_start = 4,
          .between_jobs = seconds(20),
          .most_jobs = 5};
}

Tenant notebook_user(const std::string& name, std::size_t open_notebooks) {
  return {.typical_job = {.id = "notebook",
                          .namespace_name = name,
                          .user = {name, {"science"}},
                          .worker = {sized(2, 4)},
                          .worker_runs_for = seconds(40)},
          .jobs_at_start = open_notebooks,
          .between_jobs = seconds(25),
          .most_jobs = open_notebooks};
}

}  // namespace

Scenario demo_scenario() {
  return {.nodes = demo_nodes(),
          .tenants = {spark_team("nightly", "pipelines", 12), spark_team("reports", "dashboards", 8),
                      gpu_team("training", "trainer", 3), gpu_team("experiments", "researcher", 1),
                      notebook_user("analyst", 3), notebook_user("intern", 1)}};
}

std::shared_ptr<const Configuration> demo_configuration() {
  const auto loaded = load_configuration({}, {.data = {{"queues.yaml", kDemoQueues}}}, nullptr);
  check(loaded.has_value(), "the demo's queue file is not valid");
  return loaded->configuration;
}

}  // namespace alicorn::sim
