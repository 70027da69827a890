#include "sim/workloads/read_workload.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "config/spelling.h"
#include "config/yaml_tree.h"
#include "model/pod.h"
#include "sim/shared_gpus.h"
#include "sim/workloads/job_stream.h"
#include "sim/workloads/workload_topology.h"
#include "sim/workloads/workload_values.h"

namespace alicorn::sim {
namespace {

constexpr std::string_view kPodGroupStyle = "pod-group";
constexpr Range kWorkersOfOneJob = {1, kMostWorkers};
constexpr Range kPriorities = {std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max()};
// These limits bound what is copied to every node and pod.
constexpr std::size_t kLongestName = 253;
constexpr std::size_t kLargestItemBytes = 4096;

std::size_t bytes_in(const YamlNode& node) {
  constexpr std::size_t kOfEachValue = 32;
  std::size_t bytes = kOfEachValue + node.text().size();
  for (const YamlNode* item : node.items()) bytes += bytes_in(*item);
  for (const YamlEntry& entry : node.entries()) bytes += entry.key.size() + bytes_in(*entry.value);
  return bytes;
}

PodTemplate read_pod_template(const WorkloadValues& values) {
  values.require("resources", "{cpu: 1, memory: 2Gi}");
  PodTemplate pod = {.requests = values.resources("resources"),
                     .node_filter = NodeFilterSpec{.selector = values.labels("nodeSelector")}};
  pod.requests.edit().erase(kPods);
  for (const WrittenText& key : values.names("tolerations"))
    pod.node_filter.edit().tolerations.push_back({.key = key.value});
  return pod;
}

class WorkloadReader {
 public:
  Read<Workload> read(std::string_view text, std::optional<std::uint64_t> seed) {
    const auto document = read_yaml(text, problems_, YamlDocuments::All);
    if (document && has_known_version(*document->root)) {
      for (const YamlNode* later : document->later_roots) {
        if (later->kind == YamlKind::Null) continue;
        problems_.add(later->line, "A second YAML document starts here.", "Put each workload in a file of its own.");
      }
      read_root(*document->root, seed);
    }
    if (problems_.count() > 0) return std::unexpected(problems_.in_line_order());
    std::ranges::stable_sort(workload_.jobs.submissions, {}, &Submission::at);
    return std::move(workload_);
  }

 private:
  bool has_known_version(const YamlNode& root) {
    const YamlEntry* version = root.find("version");
    if (version == nullptr) {
      problems_.add(
          root.line, "The file has no version, so it may not be a workload.",
          "Start it with \"version: 2\". Queue files go after --queues, and CSV files after --nodes and --pods.");
      return false;
    }
    is_version_1_ = version->value->text() == "1";
    const bool is_known = is_version_1_ || version->value->text() == "2";
    if (!is_known) {
      problems_.add(version->line, fmt::format("The version {} is not known.", in_quotes(version->value->text())),
                    "Write \"version: 2\", or use a newer Alicorn.");
    }
    return is_known;
  }

  void require_version_2(int line, std::string_view subject) {
    if (!is_version_1_) return;
    problems_.add(line, fmt::format("{} needs version 2 of the format, and this file has version 1.", subject),
                  "Write \"version: 2\". All else keeps its meaning.");
  }

  void keys_require_version_2(const YamlNode& node, YamlFields::Keys keys) {
    for (const std::string_view key : keys) {
      if (const YamlEntry* entry = node.find(key)) require_version_2(entry->line, fmt::format("The key {}", key));
    }
  }

  void read_root(const YamlNode& root, std::optional<std::uint64_t> seed) {
    const WorkloadValues values(root, "a workload", {"version", "seed", "levels", "nodes", "jobs"}, problems_);
    keys_require_version_2(root, {"levels"});
    topology_.read_levels(values);
    workload_.levels = topology_.levels();
    const std::int64_t own_seed = values.integer("seed", {0, std::numeric_limits<std::int64_t>::max()}, 1);
    for (const YamlNode* pool : values.mappings("nodes")) read_pool(*pool);
    std::vector<Written<JobStream>> streams;
    for (const YamlNode* stream : values.mappings("jobs")) streams.push_back({read_stream(*stream), stream->line});

    for (const auto& [stream, line] : streams) {
      if (problems_.count() > 0 || draw_jobs(stream, seed.value_or(own_seed), workload_.jobs)) continue;
      problems_.add(line, "These jobs keep coming for more than 100 years.", "Lower count or every.");
    }
    if (problems_.count() > 0) return;
    if (workload_.nodes.empty()) problems_.add(root.line, "The workload has no nodes.", "List a pool under nodes.");
    if (workload_.jobs.submissions.empty())
      problems_.add(root.line, "The workload has no jobs.", "List some under jobs.");
  }

  std::string read_name(const YamlNode& node, const WorkloadValues& values, std::set<std::string>& taken) {
    values.require("name", "small");
    const WrittenText name = values.text("name");
    if (name.is_set() && (name.value.empty() || name.value.size() > kLongestName)) {
      problems_.add(name.line, "The name is empty or too long.", fmt::format("Use 1 to {} characters.", kLongestName));
    } else if (name.is_set() && !taken.insert(name.value).second) {
      problems_.add(name.line, fmt::format("The name {} is used twice.", in_quotes(name.value)), "Rename one.");
    } else if (bytes_in(node) > kLargestItemBytes) {
      problems_.add(node.line, fmt::format("This item holds more than {} bytes.", kLargestItemBytes),
                    "Leave out labels and resources that no job reads.");
    }
    return name.value;
  }

  void read_pool(const YamlNode& pool) {
    const WorkloadValues values(pool, "a node pool", {"name", "count", "resources", "labels", "taints", "nodesPer"},
                                problems_);
    keys_require_version_2(pool, {"nodesPer"});
    const std::string name = read_name(pool, values, pool_names_);
    values.require("resources", "{cpu: 32, memory: 128Gi}");
    NodeSpec node = {.labels = values.labels("labels"), .capacity = values.resources("resources")};
    if (!node.capacity.contains(kPods)) node.capacity[kPods] = kDefaultPodsPerNode;
    for (const WrittenText& key : values.names("taints")) node.taints.push_back({.key = key.value});

    const std::int64_t count = values.integer("count", {0, kMostNodes}, 1);
    if (std::ssize(workload_.nodes) + count > kMostNodes) {
      problems_.add(pool.line, fmt::format("This makes more than {} nodes.", kMostNodes), "Lower the counts.");
    }
    const std::size_t first = workload_.nodes.size();
    for (std::int64_t number = 1; number <= count && problems_.count() == 0; ++number) {
      node.name = fmt::format("{}-{}", name, number);
      workload_.nodes.push_back(node);
    }
    topology_.read_domains(values, std::span(workload_.nodes).subspan(first));
  }

  JobStream read_stream(const YamlNode& node) {
    const WorkloadValues values(node, "a job",
                                {"name", "count", "start", "every", "arrivals", "queue", "namespace", "user", "groups",
                                 "priority", "driver", "workers", "gang", "gangTimeout", "minWorkers", "topology"},
                                problems_);
    keys_require_version_2(node, {"minWorkers", "topology"});
    JobStream stream = {.job = read_job(node, values),
                        .count = values.integer("count", {0, kMostPods}, 1),
                        .start = values.duration("start"),
                        .every = values.duration("every"),
                        .regular = values.choice("arrivals", {"random", "regular"}) == "regular"};
    values.require("workers", "{count: 4, duration: 10m, resources: {cpu: 1}}");
    if (const YamlNode* section = values.mapping("workers")) {
      const WorkloadValues workers(
          *section, "workers", {"count", "duration", "limit", "resources", "gpuMilli", "nodeSelector", "tolerations"},
          problems_);
      workers.require("duration", "5m..20m");
      stream.job.worker = read_pod_template(workers);
      stream.workers = workers.integers("count", kWorkersOfOneJob);
      stream.run_seconds = workers.seconds("duration");
      keys_require_version_2(*section, {"limit", "gpuMilli"});
      read_gpu_part(*section, workers, stream.job);
      stream.limit_seconds = read_limit(workers);
    }
    read_gang(values, stream);
    const std::int64_t before =
        std::exchange(most_pods_, most_pods_ + stream.count * (stream.workers.most + (stream.job.driver ? 1 : 0)));
    if (before <= kMostPods && most_pods_ > kMostPods) {
      problems_.add(node.line, fmt::format("This may make more than {} pods.", kMostPods), "Lower the counts.");
    }
    return stream;
  }

  Range read_limit(const WorkloadValues& workers) {
    const std::size_t problems_before = problems_.count();
    const Range seconds = workers.seconds("limit");
    if (workers.has("limit") && seconds.least == 0 && problems_.count() == problems_before) {
      problems_.add(workers.text("limit").line, "A limit cannot be zero.", "Write at least 1s, or leave it out.");
    }
    return seconds;
  }

  void read_gpu_part(const YamlNode& section, const WorkloadValues& workers, Job& job) {
    job.gpu_part = static_cast<int>(workers.integer("gpuMilli", {1, kPartsOfGpu}, 0) % kPartsOfGpu);
    const Amount* gpus = find_value(*job.worker.requests, kGpuResource);
    if (workers.has("gpuMilli") && (gpus == nullptr || *gpus != 1)) {
      problems_.add(section.line, "gpuMilli is the part of one GPU that a worker needs.",
                    fmt::format("Set {}: 1 in its resources, or remove gpuMilli.", kGpuResource));
    }
  }

  Job read_job(const YamlNode& node, const WorkloadValues& values) {
    Job job = {.id = read_name(node, values, job_names_),
               .namespace_name = values.text("namespace").value,
               .queue = values.text("queue").value,
               .user = {.name = values.text("user").value},
               .priority = static_cast<std::int32_t>(values.integer("priority", kPriorities, 0))};
    if (job.namespace_name.empty()) job.namespace_name = "default";
    if (job.user.name.empty()) job.user.name = kAnonymousUser;
    for (const WrittenText& group : values.names("groups")) job.user.groups.push_back(group.value);
    if (const YamlNode* driver = values.mapping("driver")) {
      job.driver = read_pod_template({*driver, "a driver", {"resources", "nodeSelector", "tolerations"}, problems_});
    }
    return job;
  }

  void read_gang(const WorkloadValues& values, JobStream& stream) {
    Job& job = stream.job;
    if (values.has("minWorkers") || values.has("topology")) {
      values.require("gang", kPodGroupStyle);
    } else if (values.has("gangTimeout")) {
      values.require("gang", "soft");
    }
    if (const YamlNode* topology = values.mapping("topology")) job.topology = topology_.read_request(*topology);
    const std::string_view style = values.choice("gang", {"soft", "hard", kPodGroupStyle});
    if (style == kPodGroupStyle) {
      require_version_2(values.text("gang").line, "A pod group");
      job.pod_group = read_pod_group(values, stream.workers);
    } else if (!style.empty()) {
      job.gang = read_placeholder_gang(values, style == "hard" ? GangStyle::Hard : GangStyle::Soft);
    }
  }

  PodGroupPolicy read_pod_group(const WorkloadValues& values, Range workers) {
    if (const WrittenText timeout = values.text("gangTimeout"); timeout.is_set()) {
      problems_.add(timeout.line, "A pod group has no placeholders that could time out.",
                    "Remove gangTimeout, or make the gang soft or hard.");
    }
    if (!values.has("minWorkers")) return {};
    const std::int64_t minimum = values.integer("minWorkers", kWorkersOfOneJob, 1);
    if (workers.least > 0 && minimum > workers.least) {
      problems_.add(values.text("minWorkers").line,
                    fmt::format("minWorkers is {}, but a job may have only {}.", minimum, workers.least),
                    "Lower it, or raise the count of workers.");
    }
    return {.min_workers = static_cast<int>(minimum)};
  }

  GangPolicy read_placeholder_gang(const WorkloadValues& values, GangStyle style) {
    if (const WrittenText minimum = values.text("minWorkers"); minimum.is_set()) {
      problems_.add(minimum.line, "A soft or hard gang needs all of its workers.",
                    "Remove minWorkers, or write \"gang: pod-group\".");
    }
    const Duration timeout = values.duration("gangTimeout");
    return {.style = style, .timeout = timeout == Duration::zero() ? GangPolicy().timeout : timeout};
  }

  Problems problems_;
  WorkloadTopology topology_{problems_};
  bool is_version_1_ = false;
  Workload workload_;
  std::set<std::string> pool_names_;
  std::set<std::string> job_names_;
  std::int64_t most_pods_ = 0;
};

}  // namespace

Read<Workload> read_workload(std::string_view text, std::optional<std::uint64_t> seed) {
  return WorkloadReader().read(text, seed);
}

}  // namespace alicorn::sim
