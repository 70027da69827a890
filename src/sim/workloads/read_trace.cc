#include "sim/workloads/read_trace.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

#include "config/spelling.h"
#include "model/pod.h"
#include "sim/shared_gpus.h"
#include "sim/workloads/csv_table.h"

namespace alicorn::sim {
namespace {

using Column = CsvTable::Column;

constexpr const char* kGpuModelLabel = "nvidia.com/gpu.product";
constexpr std::int64_t kLargestCount = 1'000'000'000'000;  // So many mebibytes still fit an Amount.

class SizeColumns {
 public:
  explicit SizeColumns(CsvTable& table)
      : table_(table),
        cpu_milli_(table.column({"cpu_milli"})),
        cpu_(cpu_milli_ ? Column() : table.column({"cpu"})),
        memory_mib_(table.column({"memory_mib"})),
        memory_(memory_mib_ ? Column() : table.column({"memory"})),
        gpu_(table.column({"gpu", "num_gpu"})) {}

  ResourceMap read() const {
    for (const Column column : {cpu_milli_, cpu_, memory_mib_, memory_}) table_.require(column);
    ResourceMap size;
    const auto set = [&](std::string_view resource, std::optional<Amount> amount, Amount scale = 1) {
      if (amount > 0) size[std::string(resource)] = *amount * scale;
    };
    set(kMemory, table_.integer(memory_mib_, 0, kLargestCount), 1 << 20);
    set(kMemory, table_.quantity(memory_, Unit::Whole));
    set(kGpuResource, table_.integer(gpu_, 0, kLargestCount));
    set(kVcore, table_.integer(cpu_milli_, 0, kLargestCount));
    set(kVcore, table_.quantity(cpu_, Unit::Thousandths));
    return size;
  }

 private:
  CsvTable& table_;
  Column cpu_milli_;
  Column cpu_;
  Column memory_mib_;
  Column memory_;
  Column gpu_;
};

class NameColumn {
 public:
  NameColumn(CsvTable& table, CsvTable::Titles titles) : table_(table), column_(table.column(titles)) {}

  std::string read() {
    table_.require(column_);
    std::string name = column_ ? std::string(table_.text(column_)) : fmt::format("row-{:08}", rows_.size() + 1);
    const auto [first, is_new] = rows_.emplace(name, table_.row_number());
    if (!is_new && !name.empty()) {
      table_.report(fmt::format("The name {} is also in row {}.", in_quotes(name), first->second), "Rename one.");
    } else if (lower_case(name) == "total") {
      table_.report("The row looks like a total of the others.", "Remove it, or give it another name.");
    }
    return name;
  }

 private:
  CsvTable& table_;
  Column column_;
  absl::flat_hash_map<std::string, int> rows_;
};

class PodRows {
 public:
  PodRows(CsvTable& table, Duration default_duration) : table_(table), default_duration_(default_duration) {}

  TracePods read() {
    table_.for_each_row(kMostPods, [this] { read_row(); });
    std::vector<Submission>& submissions = pods_.jobs.submissions;
    std::ranges::stable_sort(submissions, {}, &Submission::at);
    const Duration first = submissions.empty() ? Duration() : submissions.front().at;
    for (Submission& submission : submissions) submission.at -= first;
    pods_.unread_columns = table_.unread_titles();
    return std::move(pods_);
  }

 private:
  void read_row() {
    table_.require(created_);
    const Duration at = table_.seconds(created_).value_or(Duration());
    const std::optional<Duration> duration = read_duration(at);
    if (!duration) ++pods_.without_duration;
    pods_.jobs.submissions.push_back({.id = name_.read(),
                                      .at = at,
                                      .worker_runs_for = duration.value_or(default_duration_),
                                      .job_template = read_template()});
  }

  // The duration leaves out the wait in the recorded cluster, since the wait is what a replay measures.
  std::optional<Duration> read_duration(Duration created) {
    if (const auto given = table_.seconds(duration_)) return given;
    const Duration started = table_.seconds(scheduled_).value_or(created);
    const auto deleted = table_.seconds(deleted_);
    if (!deleted) return std::nullopt;
    if (*deleted < started) table_.report("The pod is deleted before it starts.", "Correct its times.");
    return *deleted - started;
  }

  std::uint32_t read_template() {
    using Limits = std::numeric_limits<std::int32_t>;
    const auto or_else = [&](Column column, std::string_view unset) {
      return std::string(table_.text(column).empty() ? unset : table_.text(column));
    };
    Job job = {
        .namespace_name = or_else(namespace_, "default"),
        .queue = or_else(queue_, ""),
        .user = {.name = or_else(user_, kAnonymousUser)},
        .worker = {.requests = size_.read()},
        .priority = static_cast<std::int32_t>(table_.integer(priority_, Limits::min(), Limits::max()).value_or(0))};
    // The column says how much of each GPU is used, and is 0 or 1000 for pods that share none.
    const auto part = static_cast<int>(table_.integer(gpu_part_, 0, kPartsOfGpu).value_or(0));
    const Amount* gpus = find_value(*job.worker.requests, kGpuResource);
    if (gpus != nullptr && *gpus == 1 && part != kPartsOfGpu) job.gpu_part = part;
    const std::string models = or_else(models_, "");
    const auto [known, is_new] = templates_.try_emplace(
        {job.namespace_name, job.queue, job.user.name, models, *job.worker.requests, job.priority, job.gpu_part},
        templates_.size());
    if (!is_new) return known->second;
    if (!models.empty()) {
      Requirement model = {.key = std::string(kGpuModelLabel), .values = absl::StrSplit(models, '|')};
      for (std::string& value : model.values) value = std::string(trimmed(value));
      job.worker.node_filter.edit().affinity = std::vector<NodeSelectorTerm>{{.labels = {std::move(model)}}};
    }
    pods_.jobs.templates.push_back(std::move(job));
    return known->second;
  }

  using TemplateKey = std::tuple<std::string, std::string, std::string, std::string, ResourceMap, std::int32_t, int>;

  CsvTable& table_;
  Duration default_duration_;
  NameColumn name_{table_, {"name"}};
  SizeColumns size_{table_};
  Column gpu_part_ = table_.column({"gpu_milli"});
  Column models_ = table_.column({"gpu_spec"});
  Column queue_ = table_.column({"queue", "qos"});
  Column namespace_ = table_.column({"namespace"});
  Column user_ = table_.column({"user"});
  Column priority_ = table_.column({"priority"});
  Column created_ = table_.column({"creation_time"});
  Column duration_ = table_.column({"duration"});
  Column scheduled_ = table_.column({"scheduled_time"});
  Column deleted_ = table_.column({"deletion_time"});
  absl::flat_hash_map<TemplateKey, std::uint32_t> templates_;
  TracePods pods_;
};

}  // namespace

Read<TraceNodes> read_nodes_csv(std::string_view text) {
  Problems problems;
  CsvTable table(text, {"cpu", "cpu_milli"}, problems);
  NameColumn name(table, {"name", "sn"});
  const SizeColumns size(table);
  const Column model = table.column({"model"});
  const Column most_pods = table.column({"pods"});
  if (table.column({"creation_time", "duration", "gpu_spec", "gpu_milli"})) {
    problems.add(0, "The header is that of a file of pods.", "Give it after --pods, and the nodes after --nodes.");
  }

  std::vector<NodeSpec> nodes;
  table.for_each_row(kMostNodes, [&] {
    NodeSpec& node = nodes.emplace_back(NodeSpec{.name = name.read(), .capacity = size.read()});
    node.capacity[kPods] = table.integer(most_pods, 0, kLargestCount).value_or(kDefaultPodsPerNode);
    if (!table.text(model).empty()) node.labels[kGpuModelLabel] = table.text(model);
  });
  if (problems.count() > 0) return std::unexpected(problems.in_line_order());
  return TraceNodes{std::move(nodes), table.unread_titles()};
}

Read<TracePods> read_pods_csv(std::string_view text, Duration default_duration) {
  Problems problems;
  CsvTable table(text, {"cpu", "cpu_milli"}, problems);
  TracePods pods = PodRows(table, default_duration).read();
  if (problems.count() > 0) return std::unexpected(problems.in_line_order());
  return pods;
}

}  // namespace alicorn::sim
