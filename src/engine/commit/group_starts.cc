#include "engine/commit/group_starts.h"

#include <algorithm>
#include <utility>

namespace alicorn::engine {

GroupStarts::Pods GroupStarts::begin(std::span<const Member> members) {
  const auto start = std::make_shared<Start>();
  for (const auto& [pod, needs_preparing] : members) {
    by_pod_[pod] = start;
    start->members.push_back(pod);
    start->preparing += needs_preparing ? 1 : 0;
    start->refused_before += pod->failed_starts.any() ? 1 : 0;
  }
  start->unsent = start->members;
  return take_sendable(*start);
}

GroupStarts::Pods GroupStarts::prepared(const Pod& pod) {
  Start& start = *by_pod_.at(&pod);
  --start.preparing;
  return take_sendable(start);
}

GroupStarts::Pods GroupStarts::bound(const Pod& pod) {
  const auto entry = by_pod_.extract(&pod);
  if (!entry) return {};
  Start& start = *entry.mapped();
  std::erase(start.unsent, &pod);  // Somebody else may have bound it.
  const bool was_last_in_doubt = pod.failed_starts.any() && --start.refused_before == 0;
  return was_last_in_doubt ? take_sendable(start) : Pods();
}

GroupStarts::Pods GroupStarts::abandon(const Pod& pod) {
  const auto entry = by_pod_.extract(&pod);
  if (!entry) return {};
  Pods others;
  for (Pod* member : entry.mapped()->members) {
    const auto found = by_pod_.find(member);
    if (found == by_pod_.end() || found->second != entry.mapped()) continue;
    by_pod_.erase(found);
    others.push_back(member);
  }
  return others;
}

GroupStarts::Pods GroupStarts::take_sendable(Start& start) {
  if (start.preparing != 0) return {};
  if (start.refused_before == 0) return std::exchange(start.unsent, {});
  const auto others =
      std::ranges::stable_partition(start.unsent, [](const Pod* pod) { return pod->failed_starts.any(); });
  Pods first(start.unsent.begin(), others.begin());
  start.unsent.erase(start.unsent.begin(), others.begin());
  return first;
}

}  // namespace alicorn::engine
