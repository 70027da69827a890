#include "codec/gang_reader.h"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "codec/task_groups.h"

namespace alicorn::codec {
namespace {

bool is_within_limits(const GangSpec& gang, LimitCheck& check) {
  absl::flat_hash_set<std::string_view> resources;
  std::size_t longest = 0;
  for (const TaskGroupSpec& group : gang.groups) {
    longest = std::max(longest, group.name.size());
    for (const auto& [resource, amount] : group.size) {
      resources.insert(resource);
      longest = std::max(longest, resource.size());
    }
  }
  return check.count(gang.groups.size(), limits::kTaskGroups, "task groups") &&
         check.count(resources.size(), limits::kResourceNames, "resource names in its task groups") &&
         check.length(longest, limits::kNameBytes, "The name of a task group, or of a resource in one,");
}

}  // namespace

std::expected<std::shared_ptr<const GangSpec>, std::string> GangReader::read(std::string_view task_groups,
                                                                             const GangPolicy& policy,
                                                                             LimitCheck& check) {
  if (task_groups.empty() ||
      !check.length(task_groups.size(), limits::kTaskGroupsBytes, "The annotation task-groups")) {
    return nullptr;
  }
  const std::size_t key = absl::HashOf(task_groups, policy.timeout.count(), policy.style);
  if (const auto found = known_.find(key); found != known_.end()) {
    std::shared_ptr<const GangSpec> gang = found->second.lock();
    if (gang && gang->annotation == task_groups && gang->timeout == policy.timeout && gang->style == policy.style) {
      return gang;
    }
  }

  auto parsed = parse_task_groups(task_groups);
  if (!parsed) return std::unexpected(std::move(parsed.error()));
  std::optional<GangSpec>& gang = *parsed;
  if (!gang || !is_within_limits(*gang, check)) return nullptr;
  gang->timeout = policy.timeout;
  gang->style = policy.style;
  gang->annotation = task_groups;
  auto shared = std::make_shared<const GangSpec>(*std::move(gang));
  forget_unused();
  known_[key] = shared;
  return shared;
}

// Sweeps only when the table has doubled, or the cost would be quadratic in the number of gangs.
void GangReader::forget_unused() {
  if (known_.size() <= 2 * last_in_use_) return;
  absl::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
  last_in_use_ = known_.size();
}

}  // namespace alicorn::codec
