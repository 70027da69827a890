#include "cli/simulation/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "base/read_file.h"
#include "cli/amounts.h"
#include "cli/reports/style.h"
#include "config/input_limits.h"
#include "config/review/load_file.h"
#include "sim/replay/replay.h"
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

class InputReader {
 public:
  explicit InputReader(const SimulateOptions& options) : options_(options) {}

  SimulationInputs read() {
    options_.pods.empty() ? read_yaml_workload() : read_csv_workload();
    for (const std::string& path : options_.queues) read_queues(path);
    if (options_.queues.empty()) inputs_.queues.push_back({"no limits", sim::open_queues()});
    return std::move(inputs_);
  }

 private:
  template <typename Parse>
  auto parsed(const std::string& path, std::size_t most_mebibytes, Parse parse)
      -> std::optional<typename decltype(parse(""))::value_type> {
    const auto text = read_file(path, most_mebibytes);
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

  void read_csv_workload() {
    if (auto nodes = parsed(options_.nodes, kMostCsvMebibytes, sim::read_nodes_csv)) {
      note_unread(options_.nodes, nodes->unread_columns);
      inputs_.workload.nodes = std::move(nodes->nodes);
    }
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
