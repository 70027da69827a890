// The changes of placeholder gangs and of pod groups.

#include <algorithm>
#include <utility>

#include "engine/state/state.h"

namespace alicorn::engine {

void State::set_phase(Application& application, GangPhase phase) {
  recount(application, [&] { application.gang->phase = phase; });
  for (TaskGroup& group : application.gang->groups) {
    group.by_rank.clear();
    if (phase != GangPhase::Formed || !group.topology->is_set()) continue;
    for (const Pod* placeholder : group.placed) group.by_rank.push_back(placeholder->spec);
  }
  settle(application);
  requeue(Requeue::GangChanged);
}

void State::set_room_since(Application& gang, Instant since) {
  gang.gang->room_since = since;
  applications_.review_gang_at(gang, now_);
}

void State::adopt_topology_of(const Pod& member) {
  if (member.application->gang->phase == GangPhase::Forming) end_nominations_of(*member.application);
  recount(*member.application, [&] { member.group->topology = member.spec->membership->topology; });
  listener_.gang_changed(*member.application);
}

void State::redeclare(Application& group, std::shared_ptr<const PodGroupSpec> spec) {
  PodGroup& record = *group.pod_group;
  const PodGroupSpec none;
  const PodGroupSpec& before = record.spec ? *record.spec : none;
  const bool is_placed_alike = before.topology == spec->topology && before.sub_groups == spec->sub_groups &&
                               before.min_resources == spec->min_resources;
  if (is_placed_alike) {
    record.spec = std::move(spec);
    return;
  }
  end_nominations_of(group);
  record.min_resources = Resources(spec->min_resources, tables_.resources);
  recount(group, [&] { record.spec = std::move(spec); });
  listener_.gang_changed(group);
}

void State::set_waiting_minimum(Application& group, std::span<Pod* const> members, bool finishes_group) {
  const auto set = [&](Pod& pod, bool in_minimum) {
    nominations_.end_for(pod);
    if (pod.in_minimum == in_minimum && pod.finishes_group == (in_minimum && finishes_group)) return;
    change(pod, [&] {
      pod.in_minimum = in_minimum;
      pod.finishes_group = in_minimum && finishes_group;
    });
  };
  for (Pod* pod : PodGroup::Members(group.pod_group->waiting_minimum)) {
    if (!std::ranges::binary_search(members, pod, MostNeededFirst())) set(*pod, /*in_minimum=*/false);
  }
  for (Pod* pod : members) {
    set(*pod, /*in_minimum=*/true);
    pause_nominations(*pod, pod->failed_starts.nominates_again_at());
  }
  group.pod_group->minimum_has_changed = false;
  listener_.gang_changed(group);
}

void State::set_admits_surplus(Application& group, bool admits) {
  if (std::exchange(group.pod_group->admits_surplus, admits) == admits) return;
  listener_.gang_changed(group);
  requeue(Requeue::OrderChanged);
}

void State::end_nominations_of(const Application& application) {
  for (const Pod* pod : application.pods) nominations_.end_for(*pod);
}

void State::member_changed(Application& group, const Pod& pod, const PodBefore& before) {
  group.pod_group->member_changed(pod, before, now_);
  if (group.pod_group->placed == 0) nominations_.keep_room(group);  // At once, since the application may be ending.
}

// The next review keeps what it still can.
void State::drop_kept_room(Application& group) {
  nominations_.keep_room(group);
  applications_.review_gang_at(group, now_);
}

}  // namespace alicorn::engine
