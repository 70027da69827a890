#include "engine/admission/gang_checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/state/journal.h"

namespace alicorn::engine {
namespace {

bool is_beyond(const ResourceMap& total, const ResourceMap& max) {
  return std::ranges::any_of(max, [&](const auto& limit) {
    const Amount* amount = total.find(limit.first);
    return amount != nullptr && *amount > limit.second;
  });
}

}  // namespace

// Clients match on the words before each full stop.
std::optional<std::string> gang_fault(const PodSpec& pod, const std::string& path, const NamespaceSpec& space,
                                      const QueueTree& queues, std::int64_t most_members) {
  const GangSpec& gang = *pod.membership->gang;
  const std::string& id = pod.membership->application_id;
  if (gang.members > most_members) {
    return fmt::format(
        "the gang has {} members, and the most is {}. Lower minMember, or have the setting alicorn.maxGangMembers "
        "raised.",
        gang.members, most_members);
  }
  const ChildTemplate leaf = queues.settings_on_entry(path, space);
  if (leaf.properties.application_sort != ApplicationSort::Fifo) {
    return fmt::format(
        "queue {} cannot run application {} with task group request: unsupported sort type. Use a queue whose "
        "application.sort.policy is fifo.",
        path, id);
  }

  const auto too_large_for = [&](const std::string& limited, const ResourceMap& max) {
    return fmt::format(
        "queue {} cannot fit application {}: task group request {} larger than max queue allocation {}. Make the gang "
        "smaller, or raise the maximum of {}.",
        path, id, go_map_text(gang.total), go_map_text(max), limited);
  };
  if (is_beyond(gang.total, leaf.quota.max)) return too_large_for(path, leaf.quota.max);
  for (const Queue& queue : PathToRoot(queues.nearest(path))) {
    if (queue.parent == nullptr || queue.path == path) continue;
    if (const ResourceMap max = queue.max.to_map(); is_beyond(gang.total, max)) return too_large_for(queue.path, max);
  }
  return std::nullopt;
}

}  // namespace alicorn::engine
