#include "engine/gangs/group_minimum.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <string>
#include <utility>

namespace alicorn::engine {
namespace {

const PodGroupLink& link_in(const Pod& member) { return *member.spec->membership->pod_group; }

bool all_members_are(Staging staging, const Application& application) {
  return std::ranges::all_of(application.pods,
                             [&](const Pod* pod) { return pod->is_leaving() || link_in(*pod).staging == staging; });
}

bool job_set_awaits_jobs(const Application& application, const GroupProgress& progress) {
  absl::flat_hash_set<std::pair<std::string, std::int32_t>> jobs;
  std::int64_t in_set = 0;
  for (const Pod* pod : application.pods) {
    if (pod->is_leaving()) continue;
    jobs.emplace(link_in(*pod).role, pod->spec->rank.job);
    in_set = std::max<std::int64_t>(in_set, link_in(*pod).jobs_in_set);
  }
  return std::max(progress.jobs, std::ssize(jobs)) < in_set;
}

// Whether the members that the group lacks have finished already, or are created only once those that exist run.
bool is_whole_stage(const Application& application, const GroupProgress& progress) {
  const PodGroup& group = *application.pod_group;
  const std::int64_t present = group.placed + std::ssize(group.waiting);
  const auto leads_alone = [](const Pod* pod) { return link_in(*pod).staging == Staging::ExclusiveLeader; };
  if (std::ranges::all_of(group.waiting, leads_alone)) return present >= progress.unfinished_jobs;
  if (present < progress.pods_wanted) return false;
  // As many successes as the minimum are those of an earlier run, unless a Job says that this is its last round.
  const std::int64_t successes = progress.successes();
  if (present + successes >= group.minimum && (successes < group.minimum || progress.pods_wanted != 0)) return true;
  if (present + 1 == group.minimum && progress.jobs == 0) {
    if (all_members_are(Staging::MpiWorker, application)) return true;
  }
  return job_set_awaits_jobs(application, progress);
}

// Going first must not be a way to jump the order with a large job. So it is only for room that the gang has had, and
// once for a last stage that is no larger than the gang so far.
bool may_go_first(const PodGroup& group, const std::vector<Pod*>& members) {
  if (group.placed == 0 || members.empty()) return false;
  const auto was_left_unbound = [&](const Pod* pod) { return pod->spec->created <= group.run.started_at; };
  const bool is_unexplained =
      group.run.unexplained != 0 && std::ssize(members) <= group.run.unexplained + std::ssize(group.run.vacancies);
  if (is_unexplained && std::ranges::all_of(members, was_left_unbound)) return true;
  Resources allowed;
  for (const Vacancy& vacancy : group.run.vacancies) allowed += vacancy.size;
  if (is_unexplained || (!group.run.has_been_whole && std::ssize(members) == group.missing()))
    allowed += group.placed_size;
  Resources asked;
  for (const Pod* pod : members) asked += *pod->size;
  return asked.fits_in(allowed);
}

// Those of the waiting members that may go although the minimum is not complete.
WaitingMinimum part_of_minimum(const Application& application, const GroupProgress& progress, MemberChoice& choice,
                               Instant now) {
  const PodGroup& group = *application.pod_group;
  const std::int64_t waiting = std::ssize(group.waiting);
  WaitingMinimum part;
  if (!group.run.has_been_whole) {
    if (group.backing_off != 0) return part;
    if (now < group.last_arrival + kStageQuiet) {
      part.changes_at = group.last_arrival + kStageQuiet;
    } else if (group.unsupported == 0 && waiting < group.missing() && is_whole_stage(application, progress)) {
      return {.members = {group.waiting.begin(), group.waiting.end()}};
    }
  }
  // A lost member comes back alone, and needs no new quorum.
  const bool jobs_are_behind = group.placed + waiting < progress.pods_wanted;
  const std::int64_t replacements = std::ssize(group.run.vacancies) + (jobs_are_behind ? 0 : group.run.unexplained);
  part.members = choice.most_needed(std::min(waiting, replacements));
  return part;
}

}  // namespace

WaitingMinimum waiting_minimum_of(const Application& application, const GroupProgress& progress, MemberChoice& choice,
                                  Instant now) {
  const PodGroup& group = *application.pod_group;
  const std::int64_t missing = group.missing();
  if (!group.fault.empty() || missing == 0 || group.waiting.empty()) return {};
  WaitingMinimum minimum;
  if (std::ssize(group.waiting) >= missing) minimum.members = choice.most_needed(missing);
  if (std::ssize(minimum.members) < missing) minimum = part_of_minimum(application, progress, choice, now);
  minimum.finishes_group = may_go_first(group, minimum.members);
  return minimum;
}

}  // namespace alicorn::engine
