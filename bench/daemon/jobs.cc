#include "jobs.h"

#include <fmt/format.h>

#include <array>
#include <random>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace alicorn::bench {
namespace {

constexpr std::size_t kTeamsPerDepartment = 10;
constexpr Amount kCore = 1000;
constexpr Amount kGibibyte = Amount{1} << 30;

std::string queue_list(std::string_view stem, std::size_t count, std::string_view members) {
  std::vector<std::string> queues;
  queues.reserve(count);
  for (std::size_t i = 0; i < count; ++i) queues.push_back(fmt::format("{{name: {}-{}, {}}}", stem, i, members));
  return fmt::format("queues: [{}]", fmt::join(queues, ", "));
}

std::string team_queue(std::size_t team) {
  return fmt::format("root.department-{}.team-{}", team / kTeamsPerDepartment, team % kTeamsPerDepartment);
}

}  // namespace

std::string team_namespace(std::size_t team) { return fmt::format("analytics-{:02}", team); }

std::shared_ptr<const Configuration> team_queues() {
  const std::string teams = queue_list("team", kTeamsPerDepartment, "resources: {max: {vcore: 10000000}}");
  const std::string file = fmt::format("partitions: [{{name: default, queues: [{{name: root, submitacl: '*', {}}}]}}]",
                                       queue_list("department", kTeams / kTeamsPerDepartment, teams));
  return load_configuration({}, {.data = {{"queues.yaml", file}}}, nullptr).value().configuration;
}

std::string node_name(std::size_t node) { return fmt::format("worker-{:06}.cluster.internal", node); }

NodeSpec make_node(std::size_t node, Amount cores) {
  return {.name = node_name(node),
          .uid = fmt::format("{:08x}-0000-4000-9000-000000000000", node),
          .labels = {{"kubernetes.io/arch", "amd64"},
                     {"kubernetes.io/hostname", node_name(node)},
                     {"kubernetes.io/os", "linux"},
                     {"node.kubernetes.io/instance-type", "general-large"},
                     {"topology.kubernetes.io/zone", fmt::format("zone-{}", node % 3)}},
          .capacity = {{"ephemeral-storage", 500 * kGibibyte},
                       {kMemory, 4 * cores * kGibibyte},
                       {kPods, 250},
                       {kVcore, cores * kCore}}};
}

Job::Job(std::uint64_t number) : number_(number), draw_(std::minstd_rand(number * number + 1)() >> 4) {
  const std::uint64_t of_twenty = number % 20;
  if (of_twenty % 4 == 1) {
    std::tie(kind_, pods_) = std::pair(Kind::Batch, 10);
  } else if (of_twenty % 8 == 3) {
    std::tie(kind_, pods_) = std::pair(Kind::Spark, 50);
  } else if (of_twenty % 8 == 7) {
    std::tie(kind_, pods_) = std::pair(Kind::Training, of_twenty == 7 ? 8 : 16);
  }
}

Job Job::of(const PodSpec& pod) { return Job(std::stoull(pod.uid, nullptr, 16)); }

int Job::index_of(const PodSpec& pod) { return std::stoi(pod.uid.substr(pod.uid.rfind('-') + 1), nullptr, 16); }

Amount Job::cores_per_pod() const { return Amount{1} << (draw_ / kTeams % 3); }

std::string Job::id() const {
  constexpr std::array kStems = {"notebook-task", "nightly-report", "spark-pipeline", "model-training"};
  return fmt::format("{}-{:08}", kStems.at(std::to_underlying(kind_)), number_);
}

std::string Job::pod_uid(int index) const { return fmt::format("{:08x}-0000-4000-8000-{:012x}", number_, index); }

std::string Job::pod_name(int index) const { return fmt::format("{}-worker-{}", id(), index); }

// Spark's executors and the members of a gang each have a label of their own.
StringMap Job::labels(int index) const {
  StringMap labels = {{"applicationId", id()}, {"queue", team_queue(draw_ % kTeams)}};
  if (kind_ == Kind::Batch) labels["batch.kubernetes.io/job-name"] = id();
  if (kind_ == Kind::Spark) labels.insert({{"spark-exec-id", std::to_string(index)}, {"spark-role", "executor"}});
  if (is_gang()) {
    labels.insert(
        {{"scheduling.x-k8s.io/pod-group", id()}, {"training.kubeflow.org/replica-index", std::to_string(index)}});
  }
  return labels;
}

PodSpec Job::pod(int index, Instant created) const {
  const std::size_t team = draw_ % kTeams;
  Membership membership = {.application_id = id(),
                           .queue = team_queue(team),
                           .user = {.name = fmt::format("user-{}-{}", team, number_ % 7), .groups = {"staff"}},
                           .tags = {{"namespace", namespace_name()}}};
  if (is_gang()) membership.pod_group = PodGroupLink();
  const Amount gibibytes_per_core = draw_ / kTeams / 3 % 2 == 0 ? 2 : 4;
  return {
      .uid = pod_uid(index),
      .namespace_name = namespace_name(),
      .name = pod_name(index),
      .created = created,
      .labels = labels(index),
      .membership = std::move(membership),
      .rank = {.index = is_gang() ? index : -1},
      .requests = {
          {kMemory, cores_per_pod() * gibibytes_per_core * kGibibyte}, {kPods, 1}, {kVcore, cores_per_pod() * kCore}}};
}

PodGroupSpec Job::pod_group() const {
  return {.key = {.namespace_name = namespace_name(), .name = id()}, .uid = pod_uid(pods_), .minimum = pods_};
}

}  // namespace alicorn::bench
