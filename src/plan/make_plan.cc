#include "plan/make_plan.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "config/spelling.h"
#include "plan/capacity_notes.h"
#include "plan/dry_run.h"
#include "plan/excesses.h"
#include "plan/file_changes.h"
#include "plan/resubmission.h"

namespace alicorn::plan {
namespace {

// Extra time for what follows a delay, such as a reservation's.
constexpr Duration kFollowUpTime = std::chrono::minutes(1);
constexpr Duration kSameTime = std::chrono::seconds(2);
constexpr Duration kFurthestDelay = std::chrono::days(365);

Duration longest_delay(const QueueConfig& queue, bool enforces_quotas) {
  Duration longest = queue.properties.preemption_delay;
  if (enforces_quotas) longest = std::max(longest, queue.properties.quota_preemption_delay);
  longest = std::max(longest, queue.properties.min_runtime);
  if (const auto& inner = queue.child_template)
    longest = std::max({longest, inner->properties.preemption_delay, inner->properties.min_runtime});
  for (const QueueConfig& child : queue.children) longest = std::max(longest, longest_delay(child, enforces_quotas));
  return longest;
}

Duration horizon_of(const Configuration& configuration) {
  const PartitionConfig& partition = configuration.queues->default_partition();
  return std::min(longest_delay(partition.root, partition.quota_preemption), kFurthestDelay) + kFollowUpTime;
}

struct Forecast {
  std::vector<QueueChange> queues;
  std::vector<Excess> excesses;
  std::vector<std::string> capacity_notes;
  absl::flat_hash_map<std::string, std::string> queue_of_pod;  // By UID.
  ApplicationIds application_ids;
  Outcomes outcomes;
  std::set<std::string> unresolved_users;
};

Forecast forecast_under(const Configuration& configuration, const Snapshot& snapshot, Duration horizon) {
  DryRun dry_run(snapshot);
  dry_run.configure(configuration);
  Forecast forecast;
  {
    const ClusterView at_change = dry_run.view();
    forecast.queues = changed_queues(*snapshot.configuration, at_change);
    forecast.excesses = excesses_in(at_change);
    forecast.capacity_notes = capacity_notes(at_change);
    for (const PodRow& pod : at_change.pods) {
      if (!pod.application) continue;
      const ApplicationRow& application = at_change.applications[*pod.application];
      forecast.queue_of_pod[pod.spec->uid] = application.queue;
      forecast.application_ids.by_pod_uid[pod.spec->uid] = application.id;
    }
  }
  forecast.outcomes = dry_run.play(horizon);
  forecast.unresolved_users = dry_run.unresolved_users();
  return forecast;
}

std::vector<PodChange> changed_fates(const Snapshot& snapshot, Forecast left_alone, Forecast changed) {
  std::vector<PodChange> changes;
  for (const Fact& object : snapshot.objects) {
    const auto* seen = std::get_if<PodSeen>(&object);
    if (seen == nullptr || !changed.outcomes.contains(seen->spec->uid)) continue;
    const PodSpec& pod = *seen->spec;
    DryRunOutcome& outcome = changed.outcomes[pod.uid];
    const DryRunOutcome& otherwise =
        left_alone.outcomes.try_emplace(pod.uid, DryRunOutcome{Fate::KeepsRunning}).first->second;
    if (outcome.fate == otherwise.fate && std::chrono::abs(outcome.after - otherwise.after) <= kSameTime) continue;
    // Placeholders are listed only if they are preempted, since a gang's real pods show whether it gets its room.
    if (pod.membership->placeholder && outcome.fate != Fate::Preempted && otherwise.fate != Fate::Preempted) continue;
    changes.push_back({.pod = seen->spec,
                       .application = changed.application_ids.of(pod),
                       .queue = changed.queue_of_pod[pod.uid],
                       .fate = outcome.fate,
                       .otherwise = otherwise.fate,
                       .after = outcome.after,
                       .otherwise_after = otherwise.after,
                       .node = std::move(outcome.node),
                       .reason = std::move(outcome.reason)});
  }
  std::ranges::sort(changes, {}, [](const PodChange& change) {
    return std::tie(change.pod->namespace_name, change.pod->name, change.pod->uid);
  });
  return changes;
}

}  // namespace

ChangePlan make_plan(const Snapshot& snapshot, const std::shared_ptr<const Configuration>& proposed) {
  ChangePlan plan{.horizon = std::max(horizon_of(*snapshot.configuration), horizon_of(*proposed)),
                  .settings = changed_settings(*snapshot.configuration, *proposed),
                  .notes = snapshot.notes};
  if (snapshot.now != Instant()) plan.as_of = snapshot.now;
  Forecast left_alone = forecast_under(*snapshot.configuration, snapshot, plan.horizon);
  Forecast changed = forecast_under(*proposed, snapshot, plan.horizon);
  plan.placements = changed_placements(snapshot, proposed, changed.application_ids);
  plan.queues = std::move(changed.queues);
  std::ranges::set_difference(changed.excesses, left_alone.excesses, std::back_inserter(plan.excesses));
  std::ranges::move(changed.capacity_notes, std::back_inserter(plan.notes));
  if (const std::set<std::string>& users = changed.unresolved_users; !users.empty()) {
    plan.notes.push_back(fmt::format(
        "Only the scheduler's resolver knows the groups of {}{}. Their group ACLs and limits may apply differently.",
        in_quotes(*users.begin()), users.size() == 1 ? "" : fmt::format(" and {} more", users.size() - 1)));
  }
  if (!snapshot.configuration->settings.hot_refresh) {
    plan.notes.emplace_back(
        "service.enableConfigHotRefresh is false, so the change waits for a restart. That also places running "
        "applications afresh, which this plan does not.");
  }
  plan.pods = changed_fates(snapshot, std::move(left_alone), std::move(changed));
  return plan;
}

}  // namespace alicorn::plan
