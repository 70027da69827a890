#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "config/checks.h"
#include "config/queue_file.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

bool spelled_alike(const WrittenLimit& a, const WrittenLimit& b) {
  const auto same_names = [](const WrittenNames& x, const WrittenNames& y) {
    return std::ranges::equal(x, y, {}, &WrittenText::value, &WrittenText::value);
  };
  const auto same_entry = [](const auto& x, const auto& y) {
    return x.first == y.first && x.second.value == y.second.value;
  };
  return a.description.value == b.description.value && same_names(a.users, b.users) && same_names(a.groups, b.groups) &&
         std::ranges::equal(a.max_resources.value, b.max_resources.value, same_entry) &&
         a.max_applications.value == b.max_applications.value;
}

void check_partition_limits(const WrittenPartition& partition, Problems& problems) {
  const auto agree = [](const WrittenLimit& a, const WrittenLimit& b) {
    return a.incomplete || b.incomplete || spelled_alike(a, b);
  };
  if (partition.limits.empty() || std::ranges::equal(partition.limits, partition.root.limits, agree)) return;
  problems.add(
      partition.limits.front().line,
      fmt::format("The partition's limits differ from those of root, on line {}.", partition.root.limits.front().line),
      "Keep only one of the two lists.");
}

void check_node_sort(const WrittenPartition& partition, Problems& problems) {
  static constexpr std::array<std::string_view, 2> kTypes = {"fair", "binpacking"};
  const WrittenText& type = partition.node_sort;
  if (!type.value.empty() && std::ranges::find(kTypes, type.value) == kTypes.end()) {
    problems.add(type.line, fmt::format("{} is not a node sorting policy.", in_quotes(type.value)),
                 suggest(type.value, kTypes));
  }
  for (const auto& [resource, weight] : partition.resource_weights) {
    if (weight.value >= 0) continue;
    problems.add(weight.line, fmt::format("The weight of {} is negative.", printable(resource)),
                 "Use 0 to ignore the resource, or a positive weight.");
  }
}

}  // namespace

void check_partitions(const WrittenFile& file, Problems& problems) {
  absl::flat_hash_map<std::string, int> lines;
  for (const WrittenPartition& partition : file.partitions) {
    const auto [first, is_new] = lines.try_emplace(lower_case(partition.name.value), partition.line);
    if (!is_new && (partition.name.is_set() || !partition.incomplete)) {
      problems.add(partition.line,
                   fmt::format("The partition {} is already defined on line {}.", in_quotes(partition.name.value),
                               first->second),
                   "Merge the two, or rename one. Case is ignored, and no name means default.");
    }
    check_partition_limits(partition, problems);
    check_node_sort(partition, problems);
  }
  if (!file.incomplete && !lines.contains(std::string(kDefaultPartition))) {
    problems.add(file.partitions.empty() ? 0 : file.partitions.front().line,
                 "The file has no partition named default, which is the one that all pods use.",
                 "Name a partition default, or leave the file wholly empty to get the default queues.");
  }
}

}  // namespace alicorn
