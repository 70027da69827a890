#include "cli/simulation/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "base/amounts.h"
#include "base/read_file.h"
#include "cli/reports/style.h"
#include "config/gunzip.h"
#include "config/input_limits.h"
#include "config/review/load_file.h"
#include "sim/replay/replay.h"
#include "sim/workloads/read_sacct.h"
#include "sim/workloads/read_swf.h"
#include "sim/workloads/read_trace.h"
#include "sim/workloads/read_workload.h"

namespace alicorn::cli {
namespace {

constexpr std::size_t kMostYamlMebibytes = kMaxFileBytes / kMebibyte;
constexpr std::size_t kMostCsvMebibytes = 1024;

// Returns the file's name without its folder, unless another file has the same name.
std::string short_name(const std::string& path, const std::vector<std::string>& all) {
  const auto name_of = [](const std::string& file) { return std::filesystem::path(file).filename().string(); };
  return std::ranges::count(all, name_of(path), name_of) == 1 ? name_of(path) : path;
}

std::expected<std::string, std::string> read_unpacked(const std::string& path, std::size_t most_mebibytes) {
  constexpr std::string_view kGzipMagic = "\x1f\x8b";
  auto text = read_file(path, most_mebibytes);
  if (!text || !text->starts_with(kGzipMagic)) return text;
  auto unpacked = gunzip(*text, most_mebibytes * kMebibyte);
  if (unpacked) return std::move(*unpacked);
  return std::unexpected(unpacked.error() == GunzipError::TooLarge
                             ? fmt::format("cannot read {}: unpacked, it is larger than {} MiB", path, most_mebibytes)
                             : fmt::format("cannot read {}: its gzip data is damaged or cut short", path));
}

class InputReader {
 public:
  explicit InputReader(const SimulateOptions& options) : options_(options) {}

  SimulationInputs read() {
    if (!options_.nodes.empty()) read_nodes();
    if (!options_.pods.empty()) {
      read_pods();
    } else if (!options_.sacct.empty()) {
      read_sacct_log();
    } else if (!options_.swf.empty()) {
      read_swf_log();
    } else {
      read_yaml_workload();
    }
    for (const std::string& path : options_.queues) read_queues(path);
    if (options_.queues.empty()) inputs_.queues.push_back({"no limits", sim::open_queues()});
    return std::move(inputs_);
  }

 private:
  template <typename Parse>
  auto parsed(const std::string& path, std::size_t most_mebibytes, Parse parse)
      -> std::optional<typename decltype(parse(""))::value_type> {
    const auto text = read_unpacked(path, most_mebibytes);
    if (!text) {
      inputs_.errors.push_back(text.error());
      return std::nullopt;
    }
    auto value = parse(*text);
    if (value) return std::move(*value);
    for (const ConfigProblem& problem : value.error()) inputs_.errors.push_back(describe(problem, path));
    return std::nullopt;
  }

  void read_yaml_workload() {
    const auto parse = [&](std::string_view text) { return sim::read_workload(text, options_.seed); };
    if (auto workload = parsed(options_.workload, kMostYamlMebibytes, parse)) inputs_.workload = std::move(*workload);
  }

  void read_nodes() {
    if (auto nodes = parsed(options_.nodes, kMostCsvMebibytes, sim::read_nodes_csv)) {
      note_unread(options_.nodes, nodes->unread_columns);
      inputs_.workload.nodes = std::move(nodes->nodes);
    }
  }

  void read_swf_log() {
    auto log = parsed(options_.swf, kMostCsvMebibytes, sim::read_swf);
    if (!log) return;
    note_left_out(options_.swf, log->left_out, "with no run time or no size");
    inputs_.workload = std::move(log->workload);
  }

  void read_sacct_log() {
    auto log = parsed(options_.sacct, kMostCsvMebibytes, sim::read_sacct);
    if (!log) return;
    note_unread(options_.sacct, log->unread_columns);
    note_left_out(options_.sacct, log->left_out, "with no run time");
    if (log->components > 0) {
      inputs_.notes.push_back(fmt::format("{}: Each component of a heterogeneous job starts by itself ({} in all).",
                                          options_.sacct, log->components));
    }
    if (std::ranges::all_of(log->jobs.submissions,
                            [](const sim::Submission& job) { return job.limit == Duration(); })) {
      inputs_.notes.push_back(fmt::format("{}: No job has a Timelimit.", options_.sacct));
    }
    inputs_.workload.jobs = std::move(log->jobs);
    for (const char* resource : {kMemory, sim::kGpuResource}) drop_unless_on_nodes(resource);
  }

  // Slurm lists a job's memory whether or not the site schedules by it.
  void drop_unless_on_nodes(const std::string& resource) {
    const auto has_it = [&](const NodeSpec& node) { return node.capacity.contains(resource); };
    if (std::ranges::any_of(inputs_.workload.nodes, has_it)) return;
    std::size_t dropped = 0;
    for (sim::Job& job : inputs_.workload.jobs.templates) dropped += job.worker.requests.edit().erase(resource);
    if (dropped == 0) return;
    inputs_.notes.push_back(
        fmt::format("{}: No node has {}, so what jobs ask of it is ignored.", options_.nodes, resource));
  }

  void note_left_out(const std::string& path, std::int64_t jobs, std::string_view which) {
    if (jobs > 0) inputs_.notes.push_back(fmt::format("{}: Left out {} {}.", path, counted(jobs, "job"), which));
  }

  void read_pods() {
    const auto parse = [&](std::string_view text) { return sim::read_pods_csv(text, options_.default_duration); };
    auto pods = parsed(options_.pods, kMostCsvMebibytes, parse);
    if (!pods) return;
    note_unread(options_.pods, pods->unread_columns);
    if (pods->without_duration > 0) {
      inputs_.notes.push_back(fmt::format(
          "{}: For {} there is no duration or deletion_time, so --default-duration ({}) applies.", options_.pods,
          counted(pods->without_duration, "pod"), brief_duration(options_.default_duration)));
    }
    inputs_.workload.jobs = std::move(pods->jobs);
  }

  void note_unread(const std::string& path, const std::vector<std::string>& columns) {
    if (!columns.empty()) inputs_.notes.push_back(fmt::format("{}: Columns not used: {}.", path, first_few(columns)));
  }

  void read_queues(const std::string& path) {
    const auto loaded = parsed(path, kMostYamlMebibytes, [](std::string_view text) { return load_file(text); });
    if (!loaded) return;
    for (const std::string& warning : loaded->warnings) inputs_.notes.push_back(fmt::format("{}: {}", path, warning));
    inputs_.queues.push_back({short_name(path, options_.queues), loaded->configuration});
  }

  const SimulateOptions& options_;
  SimulationInputs inputs_;
};

}  // namespace

SimulationInputs read_simulation_inputs(const SimulateOptions& options) { return InputReader(options).read(); }

}  // namespace alicorn::cli
