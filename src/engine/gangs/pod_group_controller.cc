#include "engine/gangs/pod_group_controller.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/escape_controls.h"
#include "engine/commit/events.h"
#include "engine/gangs/group_minimum.h"

namespace alicorn::engine {
namespace {

std::string fault_of(const PodGroup& group, const Settings& settings) {
  if (group.spec && !group.spec->fault.empty()) return group.spec->fault;
  if (group.minimum > settings.max_gang_members) {
    return fmt::format(
        "The group needs {} members, and the most is {}. Lower its minimum, or have the setting alicorn.maxGangMembers "
        "raised.",
        group.minimum, settings.max_gang_members);
  }
  if (!group.spec || !settings.topology_levels.empty()) return "";
  const auto requires_tier = [](const TopologyRequest& request) { return request.required.tier != 0; };
  if (!requires_tier(group.spec->topology) &&
      std::ranges::none_of(group.spec->sub_groups, requires_tier, &SubGroupPolicy::topology)) {
    return "";
  }
  return fmt::format(
      "The PodGroup {} requires a tier of the network, and no levels are configured. Have the setting "
      "alicorn.topology.levels list their node labels, or name a label as highestTierName.",
      group.key.name);
}

Resources excess_of(const Resources& amounts, const Resources& over) {
  Resources excess;
  for (const auto& [resource, amount] : amounts) excess.add(resource, std::max<Total>(amount - over[resource], 0));
  return excess;
}

// Brings what is remembered of absent members in line with how many the gang lacks.
void count_absent(PodGroup& group, const GroupProgress& progress) {
  if (group.placed == 0) return;
  GroupRun& run = group.run;
  run.finished_before = std::clamp<std::int64_t>(group.minimum - group.placed - run.finished, 0,
                                                 run.finished_before.value_or(progress.successes()));
  const std::int64_t missing = group.missing();
  if (const std::int64_t filled = std::ssize(run.vacancies) - missing; filled > 0) {
    std::ranges::stable_partition(run.vacancies,
                                  [&](const Vacancy& vacancy) { return !vacancy.leads || !run.lacks_leader; });
    run.vacancies.erase(run.vacancies.begin(), run.vacancies.begin() + filled);
  }
  const std::int64_t others = missing - std::ssize(run.vacancies);
  run.unexplained = std::exchange(run.was_found_running, false) ? others : std::min(run.unexplained, others);
  run.has_been_whole |= group.is_whole();
  run.is_half_deleted &= !group.is_whole();
}

// After a restart, members that wait for a raised minimum look like replacements. They are new, and take no old rank.
bool may_have_grown(const Application& application) {
  const PodGroup& group = *application.pod_group;
  if (!group.spec || !group.spec->was_edited || group.run.unexplained == 0 || group.waiting_minimum.empty())
    return false;
  MemberRank highest;
  for (const Pod* pod : application.pods) {
    if (pod->node != nullptr) highest = std::max(highest, pod->spec->rank);
  }
  return std::ranges::all_of(group.waiting_minimum, [&](const Pod* pod) {
    const PodSpec& spec = *pod->spec;
    return spec.created > group.run.started_at && !spec.membership->pod_group->leads && spec.rank >= highest;
  });
}

// A gang that merely awaits a later stage, or the members for a minimum that was raised, does its work meanwhile.
bool is_broken(const Application& application) {
  const PodGroup& group = *application.pod_group;
  if (group.placed == group.unconfirmed || group.is_whole() || !group.fault.empty()) return false;
  const bool has_members_without_room = !group.waiting_minimum.empty() || group.unconfirmed + group.backing_off != 0;
  const bool owes_members = !group.run.has_been_whole || group.run.unexplained != 0 || group.run.broken_since != kNever;
  if (!group.run.vacancies.empty() || group.run.is_half_deleted) return true;
  return owes_members && has_members_without_room && !may_have_grown(application);
}

}  // namespace

std::string why_undeclared(const PodGroupKey& key) {
  return fmt::format("The PodGroup {} of {} does not exist. Create it, or correct its name in the pod.",
                     in_quotes(key.name),
                     key.api == PodGroupApi::Volcano ? "scheduling.volcano.sh" : "scheduling.x-k8s.io");
}

void PodGroupController::objects_changed(const PodGroupKey& key) {
  Application* application = state_.applications().live().of(ApplicationIdentity::of(key));
  if (application != nullptr) state_.applications().review_gang_at(*application, Instant());
  phases_.review(key);
}

void PodGroupController::review_due() {
  if (std::exchange(nodes_as_of_, index_.lasting_changes()) != index_.lasting_changes()) {
    for (const PodGroupKey& key : std::exchange(chosen_by_nodes_, {})) objects_changed(key);
  }
  while (Application* application = state_.applications().take_pod_group_due(state_.now())) review(*application);
}

// Any change that a review makes to a pod brings on another review.
void PodGroupController::review(Application& application) {
  PodGroup& group = *application.pod_group;
  const GroupProgress progress = state_.group_objects().progress_of(group.key);
  follow_declaration(application);
  count_absent(group, progress);
  Instant next = choose_minimum(application, progress);
  if (!state_.standing_by()) next = std::min({next, release_if_broken(application), keep_room(application)});
  state_.set_admits_surplus(application, group.fault.empty() && group.is_whole());
  phases_.review(group.key);
  if (application.review_at > next) state_.applications().review_gang_at(application, next);
}

void PodGroupController::follow_declaration(Application& application) {
  PodGroup& group = *application.pod_group;
  const std::shared_ptr<const PodGroupSpec> spec = state_.group_objects().spec_of(group.key);
  if (spec && spec != group.spec) state_.redeclare(application, spec);
  // Even with a minimum of 0, the first member stands for minResources, and may preempt.
  group.minimum =
      std::max<std::int64_t>(group.spec ? group.spec->minimum : group.total_counts.highest().value_or(0), 1);
  const bool is_declared = spec || group.key.api == PodGroupApi::Kueue;
  std::string fault = is_declared ? fault_of(group, state_.configuration()->settings) : why_undeclared(group.key);
  if (std::exchange(group.fault, std::move(fault)) != group.fault) state_.requeue(Requeue::OrderChanged);
}

Instant PodGroupController::choose_minimum(Application& application, const GroupProgress& progress) {
  const PodGroup::Members& before = application.pod_group->waiting_minimum;
  MemberChoice choice(*application.pod_group, index_);
  const WaitingMinimum minimum = waiting_minimum_of(application, progress, choice, state_.now());
  if (choice.depends_on_nodes()) chosen_by_nodes_.insert(application.pod_group->key);
  if (before.size() == minimum.members.size() && !application.pod_group->minimum_has_changed) {
    if (before.empty()) return minimum.changes_at;
    const Pod& first = **before.begin();
    // Victims must not have died for nothing, just because a member with a lower rank has turned up.
    const bool stays = first.is_nominated_for(NominationKind::Preemption) ||
                       (first.finishes_group == minimum.finishes_group && std::ranges::equal(before, minimum.members));
    if (stays) return minimum.changes_at;
  }
  state_.set_waiting_minimum(application, minimum.members, minimum.finishes_group);
  return minimum.changes_at;
}

Instant PodGroupController::release_if_broken(Application& application) {
  PodGroup& group = *application.pod_group;
  GroupRun& run = group.run;
  const Duration timeout = state_.configuration()->settings.pod_groups.recovery_timeout;
  run.broken_since = is_broken(application) ? std::min(run.broken_since, state_.now()) : kNever;
  group.release_at = run.broken_since == kNever ? kNever : run.broken_since + timeout;
  if (run.broken_since == kNever) return kNever;
  const bool has_shrunk = application.originator->membership->pod_group->may_shrink && group.waiting.empty();
  if (run.is_refused && !run.has_been_whole) {
    ++state_.journal().counters().groups_rolled_back;
    release(application, "another member could not be bound");
  } else if (state_.now() < group.release_at) {
    return std::exchange(group.release_at, has_shrunk ? kNever : group.release_at);
  } else if (has_shrunk) {
    run.finished += std::ssize(std::exchange(run.vacancies, {}));
    run.lacks_leader = false;
    run.broken_since = kNever;
  } else {
    ++state_.journal().counters().groups_timed_out;
    release(application,
            fmt::format("the gang has been below its minimum of {} for {}", group.minimum, format_duration(timeout)));
  }
  group.release_at = kNever;
  return kNever;
}

void PodGroupController::release(Application& application, const std::string& why) {
  const std::string message = fmt::format("Released with the rest of its gang, since {}.", why);
  std::vector<Pod*> members = application.pods.copy();
  std::erase_if(members, [](const Pod* pod) { return pod->node == nullptr || pod->is_leaving(); });
  std::ranges::sort(members, OldestFirst());
  for (Pod* member : members) {
    out_.emplace_back(gang_event(*member->spec, EventType::Warning, "GangReleased", message, state_.now()));
    evictor_.release(*member, message);
  }
}

Instant PodGroupController::keep_room(Application& application) {
  PodGroup& group = *application.pod_group;
  if (group.placed == 0 || !group.fault.empty()) {
    state_.nominations().keep_room(application);
    return kNever;
  }
  Resources quota;
  std::vector<KeptRoom> on_nodes;
  for (const Vacancy& vacancy : group.run.vacancies) {
    const Pod* pod = state_.pods().find(vacancy.pod_uid);
    if (pod != nullptr && pod->node != nullptr && pod->application != nullptr) continue;  // It has the room still.
    quota += vacancy.size;
    Node* node = state_.nodes().find(vacancy.node);
    if (node != nullptr && node->known()) on_nodes.push_back({.node = node, .size = vacancy.size});
  }
  const Instant rest_until = group.run.started_at + state_.configuration()->settings.pod_groups.start_timeout;
  group.run.has_had_min_resources |= group.min_resources.fits_in(group.placed_size);
  const bool awaits_rest = !group.run.has_had_min_resources && state_.now() < rest_until;
  if (awaits_rest) quota.raise_to(excess_of(group.min_resources, group.placed_size));
  // Members with a nomination of their own hold their quota through that.
  Resources nominated;
  for (const Pod* pod : group.waiting_minimum) {
    if (pod->nomination != nullptr) nominated += *pod->size;
  }
  state_.nominations().keep_room(application, excess_of(quota, nominated), std::move(on_nodes));
  return awaits_rest ? rest_until : kNever;
}

}  // namespace alicorn::engine
