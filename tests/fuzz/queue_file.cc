#include <algorithm>
#include <cmath>
#include <set>
#include <string>

#include "base/check.h"
#include "config/load_queue_file.h"
#include "config/review/load_file.h"
#include "config/review/review.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"

namespace alicorn::fuzz {
namespace {

void check_queue_tree(const QueueConfig& queue, std::set<std::string>& paths) {
  check(paths.insert(queue.path).second, "no two queues have one path");
  check(queue.is_parent || queue.children.empty(), "a leaf has no children");
  check(none_below(0, queue.quota.max) && none_below(0, queue.quota.guaranteed), "no quota is negative");
  for (const QueueConfig& child : queue.children) {
    check(child.path.starts_with(queue.path + "."), "a child's path continues its parent's");
    check_queue_tree(child, paths);
  }
}

void check_partition(const PartitionConfig& partition) {
  check(partition.root.path == kRootQueue, "a tree starts at root");
  check(!partition.rules.empty(), "a partition has a placement rule");
  for (const auto& [resource, weight] : partition.node_sort.weights) {
    check(std::isfinite(weight) && weight >= 0, "a weight is finite and not negative");
  }
  std::set<std::string> paths;
  check_queue_tree(partition.root, paths);
}

}  // namespace

bool feed_queue_file(std::string_view input) {
  const Review review = review_file(input);
  check(std::ranges::all_of(review.errors, has_cause_and_fix), "an error has a cause and a fix");
  check(std::ranges::all_of(review.warnings, has_cause_and_fix), "a warning has a cause and a fix");
  if (!review.errors.empty()) {
    check(!load_queue_file(input), "the scheduler refuses what validate does");
    return false;
  }
  const auto loaded = load_file(input);
  check(loaded.has_value(), "the scheduler loads what validate accepts");
  const QueueFile& file = *loaded->configuration->queues;
  check(file.default_partition().name == kDefaultPartition, "a file has the default partition");
  std::ranges::for_each(file.partitions, check_partition);
  return true;
}

}  // namespace alicorn::fuzz
