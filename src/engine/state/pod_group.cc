#include "engine/state/pod_group.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "engine/state/node.h"
#include "engine/state/pod_before.h"

namespace alicorn::engine {

bool MostNeededFirst::operator()(const Pod* a, const Pod* b) const {
  const auto key = [](const Pod* pod) {
    const PodSpec& spec = *pod->spec;
    return std::tuple(!spec.membership->pod_group->leads, pod->failed_starts.any(), -std::int64_t{spec.priority},
                      spec.rank);
  };
  return key(a) != key(b) ? key(a) < key(b) : OldestFirst()(a, b);
}

std::int64_t PodGroup::missing() const {
  std::int64_t in_roles = 0;
  if (spec) {
    for (const auto& [role, count] : spec->minimum_by_role) in_roles += missing_in_role(role);
  }
  return std::max({minimum - placed - finished(), in_roles, std::int64_t{run.lacks_leader ? 1 : 0}});
}

// The roles of members that have finished are not known, so from the first of those on only the total counts.
std::int64_t PodGroup::missing_in_role(const std::string& role) const {
  const std::int64_t* wanted = spec && finished() == 0 ? find_value(spec->minimum_by_role, role) : nullptr;
  const std::int64_t* present = find_value(placed_by_role, role);
  return wanted == nullptr ? 0 : std::max<std::int64_t>(*wanted - (present != nullptr ? *present : 0), 0);
}

PodGroupPhase PodGroup::phase() const {
  using enum PodGroupPhase;
  if (placed == 0 && waiting.empty() && unsupported + backing_off == 0) return Ended;
  if (!fault.empty()) return Invalid;
  if (placed == 0) return waiting_minimum.empty() ? Incomplete : Waiting;
  if (is_whole()) return Running;
  return run.has_been_whole && (!run.vacancies.empty() || run.unexplained != 0) ? Degraded : Starting;
}

void PodGroup::count_member(Pod& pod, int sign) {
  if (pod.is_leaving()) return;
  const PodGroupLink& link = *pod.spec->membership->pod_group;
  sign > 0 ? total_counts.add(link.total_count) : total_counts.remove(link.total_count);
  if (pod.node != nullptr) {
    placed += sign;
    placed_leaders += link.leads ? sign : 0;
    unconfirmed += pod.is_assumed() ? sign : 0;
    placed_size.add_multiple(*pod.size, sign);
    placed_by_role[link.role] += sign;
    if (placed_by_role[link.role] == 0) placed_by_role.erase(link.role);
  } else if (pod.phase == PodPhase::BackingOff) {
    backing_off += sign;
  } else if (!pod.spec->unsupported->empty()) {
    unsupported += sign;
  } else if (sign > 0) {
    waiting.insert(&pod);
    if (pod.in_minimum) waiting_minimum.insert(&pod);
  } else {
    waiting.erase(&pod);
    if (pod.in_minimum) waiting_minimum.erase(&pod);
  }
}

void PodGroup::start_failed(const Pod& pod) {
  constexpr int kAttempts = 3;
  run.is_refused |= pod.failed_starts.count() >= kAttempts;
}

void PodGroup::member_changed(const Pod& pod, const PodBefore& before, Instant now) {
  if (before.application == nullptr) last_arrival = now;
  minimum_has_changed |= before.was_in_minimum && (!pod.in_minimum || pod.is_leaving());
  const bool was_placed = before.is_allocation() && !before.was_leaving;
  const bool is_placed = pod.application != nullptr && pod.node != nullptr && !pod.is_leaving();
  if (is_placed && !was_placed) member_placed(pod);
  if (was_placed && !is_placed) member_went(pod, before);
  // Only a group's first members need quota for all of its minResources.
  const bool is_first_or_last = is_placed != was_placed && placed == (is_placed ? 1 : 0);
  minimum_has_changed |= is_first_or_last && !min_resources.empty();
}

void PodGroup::member_placed(const Pod& pod) {
  run.is_half_deleted |= std::exchange(is_being_deleted, false) && pod.delete_failed;
  const bool leads = pod.spec->membership->pod_group->leads;
  run.lacks_leader &= !leads;
  run.started_at = std::min(run.started_at, pod.placed_at);
  const auto likeness = [&](const Vacancy& vacancy) {
    return std::tuple(vacancy.leads == leads, vacancy.size == *pod.size, vacancy.node == pod.node->name);
  };
  if (!run.vacancies.empty()) run.vacancies.erase(std::ranges::max_element(run.vacancies, {}, likeness));
}

void PodGroup::member_went(const Pod& pod, const PodBefore& before) {
  if (placed == 0) {
    finished_in_last_run = finished() + (pod.end == PodEnd::Succeeded ? 1 : 0);
    run = {};
  } else if (pod.end == PodEnd::Succeeded) {
    ++run.finished;
    run.has_had_min_resources = true;
  } else if (pod.end == PodEnd::Unseen) {
    ++run.unexplained;
  } else if (pod.deletion == DeletionReason::None) {
    const bool leads = pod.spec->membership->pod_group->leads;
    run.lacks_leader |= leads && placed_leaders == 0;
    run.vacancies.push_back(
        {.pod_uid = pod.spec->uid, .node = before.node->name, .size = *before.size, .leads = leads});
  }
}

}  // namespace alicorn::engine
