#include "engine/admission/gang_checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/amounts.h"
#include "base/limits.h"

namespace alicorn::engine {
namespace {

bool is_beyond(const ResourceMap& total, const ResourceMap& max) {
  return std::ranges::any_of(max, [&](const auto& limit) {
    const Amount* amount = find_value(total, limit.first);
    return amount != nullptr && *amount > limit.second;
  });
}

// In these two, clients match on the words before each full stop, apart from the amounts.
std::optional<std::string> gang_in_fair_queue(const PodSpec& pod, const std::string& path, const ChildTemplate& leaf) {
  if (leaf.properties.application_sort == ApplicationSort::Fifo) return std::nullopt;
  return fmt::format(
      "queue {} cannot run application {} with task group request: unsupported sort type. Use a queue whose "
      "application.sort.policy is fifo.",
      path, pod.membership->application_id);
}

std::optional<std::string> gang_past_maximum(const PodSpec& pod, const std::string& path, const ChildTemplate& leaf,
                                             const QueueTree& queues) {
  const GangSpec& gang = *pod.membership->gang;
  const std::string& id = pod.membership->application_id;
  const auto too_large_for = [&](const std::string& limited, const ResourceMap& max) {
    return fmt::format(
        "queue {} cannot fit application {}: task group request {} larger than max queue allocation {}. Make the gang "
        "smaller, or raise the maximum of {}.",
        path, id, describe_quota(gang.total, Rounding::Up), describe_quota(max, Rounding::Down), limited);
  };
  if (is_beyond(gang.total, leaf.quota.max)) return too_large_for(path, leaf.quota.max);
  for (const Queue& queue : PathToRoot(queues.nearest(path))) {
    if (queue.parent == nullptr || queue.path == path) continue;
    if (const ResourceMap max = queue.max.to_map(); is_beyond(gang.total, max)) return too_large_for(queue.path, max);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> gang_past_limits(const GangSpec& gang, std::int64_t most_members) {
  if (gang.members > most_members) {
    return fmt::format(
        "the gang has {} members, and the most is {}. Lower minMember, or have the setting alicorn.maxGangMembers "
        "raised.",
        gang.members, most_members);
  }
  const auto allowed = static_cast<std::size_t>(std::max(most_members, limits::kDefaultGangMembers));
  const std::size_t most_bytes = allowed * limits::kTaskGroupsBytesPerMember / static_cast<std::size_t>(gang.members);
  if (gang.annotation.size() <= most_bytes) return std::nullopt;
  return fmt::format(
      "the annotation task-groups has {} bytes, and the most for {} members is {}, since each placeholder repeats it. "
      "Shorten it, lower minMember, or have the setting alicorn.maxGangMembers raised.",
      gang.annotation.size(), gang.members, most_bytes);
}

std::optional<std::string> gang_fault(const PodSpec& pod, const std::string& path, const NamespaceSpec& space,
                                      const QueueTree& queues, bool has_room) {
  const ChildTemplate leaf = queues.settings_on_entry(path, space);
  if (auto fault = gang_in_fair_queue(pod, path, leaf); fault && !has_room) return fault;
  return gang_past_maximum(pod, path, leaf, queues);
}

}  // namespace alicorn::engine
