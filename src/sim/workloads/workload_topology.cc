#include "sim/workloads/workload_topology.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>

#include "base/limits.h"
#include "codec/text.h"
#include "config/spelling.h"

namespace alicorn::sim {

void WorkloadTopology::read_levels(const WorkloadValues& root) {
  for (const WrittenText& level : root.names("levels")) {
    if (levels_.size() == limits::kTopologyLevels) {
      problems_.add(level.line, fmt::format("There are more than {} levels.", limits::kTopologyLevels),
                    "Leave out those that no job asks for.");
      break;
    }
    if (std::ranges::count(levels_, level.value) > 0) {
      problems_.add(level.line, fmt::format("The level {} is listed twice.", in_quotes(level.value)), "Remove one.");
      continue;
    }
    if (!codec::is_label_key(level.value)) {
      problems_.add(level.line, fmt::format("The level {} cannot be a node label.", in_quotes(level.value)),
                    "Write a label's key, such as rack or topology.kubernetes.io/zone.");
    }
    levels_.push_back(level.value);
  }
  domains_.resize(levels_.size());
}

void WorkloadTopology::read_domains(const WorkloadValues& pool, std::span<NodeSpec> nodes) {
  for (const auto& [level, size, line] : read_sizes(pool, "nodesPer")) {
    const std::string& label = levels_[level];
    if (!nodes.empty() && nodes.front().labels.contains(label)) {
      problems_.add(line, fmt::format("The level {} is in both labels and nodesPer.", in_quotes(label)),
                    "Remove it from one.");
    }
    const std::string stem = label.substr(label.find('/') + 1);
    std::int64_t labelled = 0;
    for (NodeSpec& node : nodes) {
      if (labelled++ % size == 0) ++domains_[level];
      node.labels[label] = fmt::format("{}-{}", stem, domains_[level]);
    }
  }
}

TopologyRequest WorkloadTopology::read_request(const YamlNode& topology) const {
  const WorkloadValues values(topology, "a topology", {"required", "preferred", "slices"}, problems_);
  const WrittenText required = values.text("required");
  const WrittenText preferred = values.text("preferred");
  const std::size_t required_place = place_of(required);
  require_narrower(place_of(preferred), required_place, preferred.line);
  TopologyRequest request = {.required = {.label = required.value}, .preferred = {.label = preferred.value}};
  for (const auto& [level, size, line] : read_sizes(values, "slices")) {
    require_narrower(level, required_place, line);
    if (request.slices.size() == limits::kSliceLayers) {
      problems_.add(line, fmt::format("There are slices of more than {} levels.", limits::kSliceLayers),
                    "Remove some.");
    }
    request.slices.push_back({.label = levels_[level], .size = size});
  }
  return request;
}

std::size_t WorkloadTopology::place_of(const WrittenText& name) const {
  if (!name.is_set()) return levels_.size();
  const auto found = std::ranges::find(levels_, name.value);
  if (found == levels_.end()) {
    const std::vector<std::string_view> known(levels_.begin(), levels_.end());
    problems_.add(name.line, fmt::format("{} is not one of the workload's levels.", in_quotes(name.value)),
                  known.empty() ? "List them beside version, widest first, as in \"levels: [block, rack]\"."
                                : suggest(name.value, known));
  }
  return static_cast<std::size_t>(found - levels_.begin());
}

std::vector<WorkloadTopology::LevelSize> WorkloadTopology::read_sizes(const WorkloadValues& values,
                                                                      std::string_view key) const {
  const WrittenMap written = values.texts_by_name(key);
  const std::size_t problems_before = problems_.count();
  std::vector<LevelSize> sizes;
  for (const auto& [name, size] : written.value) {
    const std::size_t level = place_of({name, size.line});
    if (level == levels_.size()) continue;
    sizes.push_back(
        {.level = level, .size = values.integer_in(size, printable(name), {1, kMostNodes}), .line = size.line});
  }
  std::ranges::sort(sizes, {}, &LevelSize::level);
  for (std::size_t i = 1; i < sizes.size() && problems_.count() == problems_before; ++i) {
    const LevelSize& wider = sizes[i - 1];
    if (wider.size % sizes[i].size == 0) continue;
    problems_.add(sizes[i].line,
                  fmt::format(R"(In {}, "{}: {}" is not a multiple of "{}: {}".)", key, printable(levels_[wider.level]),
                              wider.size, printable(levels_[sizes[i].level]), sizes[i].size),
                  "Change one of the two, and check that levels lists the widest first.");
  }
  return sizes;
}

void WorkloadTopology::require_narrower(std::size_t level, std::size_t required, int line) const {
  if (required == levels_.size() || level > required) return;
  problems_.add(line,
                fmt::format("The level {} is not narrower than the required {}, so it would change nothing.",
                            in_quotes(levels_[level]), in_quotes(levels_[required])),
                "Name a narrower level, or leave it out.");
}

}  // namespace alicorn::sim
