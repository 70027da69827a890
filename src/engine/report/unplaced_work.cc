#include "engine/report/unplaced_work.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

#include "engine/queueing/unit.h"

namespace alicorn::engine {
namespace {

UnplacedUnits whole_gang(const PodSet& members) {
  const Unit gang(members.first_pod());
  return {.pod_set = &members,
          .size = gang.size(),
          .quota_size = gang.quota_size(),
          .pods_each = static_cast<std::int64_t>(gang.pod_count()),
          .priority = gang.priority()};
}

}  // namespace

std::vector<UnplacedUnits> unplaced_work_of(const Application& application, const Backlog& backlog) {
  std::vector<const PodSet*> pod_sets;
  for (const PodSet& pod_set : backlog.pod_sets_of(application)) {
    const Nomination* nomination = pod_set.pod_class->nomination;
    if (nomination == nullptr || !nomination->is_imminent()) pod_sets.push_back(&pod_set);
  }
  std::ranges::sort(pod_sets, ByFirstPod());
  const auto singles = std::ranges::stable_partition(pod_sets, [](const PodSet* s) { return s->pod_class->with_gang; });

  std::vector<UnplacedUnits> work;
  if (singles.size() != pod_sets.size()) work.push_back(whole_gang(*pod_sets.front()));
  absl::flat_hash_map<const TaskGroup*, std::int64_t> placeholders_left;
  for (const PodSet* pod_set : singles) {
    const Pod& pod = pod_set->first_pod();
    std::int64_t count = std::ssize(pod_set->pods);
    if (pod.group != nullptr) {
      std::int64_t& left = placeholders_left.try_emplace(pod.group, pod.group->present()).first->second;
      count -= std::exchange(left, std::max<std::int64_t>(left - count, 0));
    }
    if (count <= 0) continue;
    work.push_back({.pod_set = pod_set,
                    .size = *pod.size,
                    .quota_size = *pod.size,
                    .count = count,
                    .priority = pod.spec->priority});
  }
  return work;
}

}  // namespace alicorn::engine
