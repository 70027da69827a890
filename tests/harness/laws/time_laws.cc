#include "harness/laws/time_laws.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "harness/laws/heard.h"
#include "harness/laws/naive_room.h"
#include "harness/laws/violation.h"

namespace alicorn::test {
namespace {

const QueueRow& leaf_of(const PodRow& pod, const ClusterView& view) {
  return *path_of(view, view.applications[*pod.application]).front();
}

const PodRow* same_pod_in(const ClusterView& view, const PodRow& pod) {
  const auto found = std::ranges::find(view.pods, pod.spec->uid, [](const PodRow& row) { return row.spec->uid; });
  return found == view.pods.end() ? nullptr : &*found;
}

bool will_have_ended(const PodRow& pod, Instant time) {
  const bool by_limit = pod.run_limit && pod.placed_at + *pod.run_limit <= time;
  return is_leaving(pod) || by_limit || pod.borrowed_until.value_or(kNever) <= time;
}

// Whether the holder's nodes, queues and user would have room for all of it then, if every pod kept to its limit.
bool has_room_by(const PodRow& holder, Instant time, const ClusterView& view) {
  const std::vector<const PodRow*> unit = unit_of(holder, view);
  const auto has_room = [&](const ResourceMap& most, const auto& counts) {
    std::vector<const PodRow*> present;
    std::vector<const PodRow*> own;
    for (const PodRow& pod : view.pods) {
      const bool is_own = std::ranges::count(unit, &pod) != 0;
      const bool stays =
          pod.node ? !will_have_ended(pod, time) : is_own || is_nominated_for(NominationKind::Preemption, pod);
      if (stays && counts(pod)) present.push_back(&pod);
      if (is_own && counts(pod)) own.push_back(&pod);
    }
    const ResourceMap sum = size_of(present);
    return std::ranges::all_of(size_of(own), [&](const auto& asked) {
      return !most.contains(asked.first) || amount_of(sum, asked.first) <= amount_of(most, asked.first);
    });
  };
  const bool on_nodes = std::ranges::all_of(unit, [&](const PodRow* member) {
    const std::optional<RowIndex> node = member->nomination->node;
    return !node || has_room(view.nodes[*node].spec->capacity,
                             [&](const PodRow& pod) { return (pod.node ? pod.node : pod.nomination->node) == node; });
  });
  // A hold on quota alone is on only some of them.
  const bool holds_all_quotas = holder.nomination->node.has_value();
  return on_nodes &&
         std::ranges::all_of(path_of(view, view.applications[*holder.application]), [&](const QueueRow* queue) {
           const auto is_there = [&](const PodRow& pod) {
             return pod.application && is_below(view.applications[*pod.application].queue, *queue);
           };
           return !queue->parent || !holds_all_quotas || has_room(queue->quota.max, is_there);
         });
}

// Whether every pod that the pass gave room to had to leave the holder's alone, and so could only borrow it.
bool only_borrowers_passed(const PodRow& holder, const ClusterView& before, const ClusterView& after) {
  return std::ranges::all_of(after.pods, [&](const PodRow& pod) {
    const PodRow* was = same_pod_in(before, pod);
    const bool gets_room = was != nullptr && !was->node && (pod.node || (pod.nomination && pod.nomination->takes_room));
    if (!gets_room) return true;
    const ApplicationRow& application = before.applications[*was->application];
    const bool finishes_gang =
        (application.gang || application.pod_group) &&
        std::ranges::any_of(application.pods, [&](RowIndex row) { return before.pods[row].node.has_value(); });
    const bool is_equal_or_lower =
        &leaf_of(*was, before) == &leaf_of(holder, before) && pod.spec->priority <= priority_of_unit(holder, before);
    const bool has_no_rank = leaf_of(*was, before).quota.guaranteed.empty() &&
                             holds_that_bind(*was, before)(*holder.spec, &holder) && !application.gang &&
                             !application.pod_group;
    const bool had_older_right = was->nomination && (was->nomination->kind != NominationKind::Hold ||
                                                     was->nomination->serial < holder.nomination->serial);
    return pod.node && !had_older_right && !finishes_gang && !is_trusted_daemon(*pod.spec, before) &&
           (is_equal_or_lower || has_no_rank);
  });
}

void expect_planned_starts_kept(const ClusterView& before, const ClusterView& after) {
  if (after.counters.nominations_made != before.counters.nominations_made)
    return;  // A new hold may outrank an old one.
  for (const PodRow& holder : before.pods) {
    const std::optional<ExpectedEnd> start = holder.nomination ? holder.nomination->planned_start : std::nullopt;
    if (!start || start->basis != TimeBasis::Limits || holder.nomination->stalled ||
        unit_of(holder, before).front() != &holder)
      continue;
    const QueueProperties& queue = leaf_of(holder, before).properties;
    const PodRow& later = *same_pod_in(after, holder);
    const bool still_holds = is_nominated_for(NominationKind::Hold, later) && !later.nomination->stalled &&
                             later.nomination->node.has_value() == holder.nomination->node.has_value();
    const Instant time = std::max(start->at, after.now);
    // Another scheduler's nominee may take a held node, which is no loan.
    if (std::ranges::any_of(before.nodes, [](const NodeRow& node) { return !node.foreign_nominees.empty(); })) continue;
    if (queue.lends_on_guesses || queue.smallest_first || !still_holds || !has_room_by(holder, time, before) ||
        !only_borrowers_passed(holder, before, after))
      continue;
    // Pods that have outstayed their limits count as ended here, though the engine has ceased to count on them.
    const bool is_still_planned =
        later.nomination->planned_start && later.nomination->planned_start->basis == TimeBasis::Limits;
    const auto outstays = [&](const PodRow& pod) { return pod.node && will_have_ended(pod, after.now); };
    if (std::ranges::any_of(before.pods, outstays) && (!is_still_planned || later.nomination->planned_start->at > time))
      continue;
    require(has_room_by(later, time, after), "lending delays a start that was planned on limits", holder.spec->name);
  }
}

void expect_lawful_start(const PodRow& pod, const PodRow& was, const ClusterView& before, const ClusterView& after) {
  require(!is_paused(was, before), "a pod starts in a paused queue", pod.spec->name);
  const ApplicationRow& application = after.applications[*pod.application];
  const bool may_inherit = pod.took_over || application.pod_group || pod.spec->membership->placeholder;
  if (!pod.borrowed_until || may_inherit) return;
  require(pod.run_limit && after.now + *pod.run_limit <= *pod.borrowed_until, "a loan is shorter than its pod's limit",
          pod.spec->name);
}

void expect_victim_of_age(const PodRow& victim, const ClusterView& after) {
  const ApplicationRow& application = after.applications[*victim.application];
  const auto is_for_trusted_daemon = [&](const PodRow& pod) {
    return pod.nomination && is_trusted_daemon(*pod.spec, after) && !pod.nomination->victims.empty();
  };
  if (application.gang || application.pod_group || is_late(victim, after) ||
      std::ranges::any_of(after.pods, is_for_trusted_daemon))
    return;
  require(std::min(victim.placed_at, application.started.value_or(kNever)) +
                  leaf_of(victim, after).properties.min_runtime <=
              after.now,
          "a victim has not run for its queue's minRuntime", victim.spec->name);
}

}  // namespace

void expect_lawful_in_time(const ClusterView& before, const ClusterView& after) {
  for (const PodRow& pod : after.pods) {
    const PodRow* was = pod.application ? same_pod_in(before, pod) : nullptr;
    if (was == nullptr) continue;
    if (pod.node && !was->node) expect_lawful_start(pod, *was, before, after);
    if (pod.deletion == DeletionReason::Preempted && was->deletion != pod.deletion) expect_victim_of_age(pod, after);
  }
  expect_planned_starts_kept(before, after);
}

bool is_late(const PodRow& pod, const ClusterView& view) {
  const auto is_due = [&](RowIndex row) { return view.pods[row].borrowed_until.value_or(kNever) <= view.now; };
  const ApplicationRow& application = view.applications[*pod.application];
  return application.pod_group ? std::ranges::any_of(application.pods, is_due)
                               : pod.borrowed_until.value_or(kNever) <= view.now;
}

bool is_paused(const PodRow& pod, const ClusterView& view) {
  const ApplicationRow& application = view.applications[*pod.application];
  const auto has_node = [&](RowIndex row) { return view.pods[row].node.has_value(); };
  const bool has_begun = (application.gang || application.pod_group) && std::ranges::any_of(application.pods, has_node);
  return leaf_of(pod, view).properties.paused && (!is_trusted_daemon(*pod.spec, view) || application.gang) &&
         !has_begun && !is_nominated_for(NominationKind::Swap, pod);
}

bool time_decides(const ClusterView& view) {
  const auto any_queue = [&](auto test) { return std::ranges::any_of(view.queues, test, &QueueRow::properties); };
  const auto any_pod = [&](auto test) { return std::ranges::any_of(view.pods, test); };
  const bool could_lend = any_pod([](const PodRow& pod) { return pod.run_limit || pod.borrowed_until; }) ||
                          any_queue([](const QueueProperties& queue) { return queue.lends_on_guesses; });
  return (could_lend && any_pod([](const PodRow& pod) { return is_nominated_for(NominationKind::Hold, pod); })) ||
         any_queue(
             [](const QueueProperties& queue) { return queue.smallest_first || queue.half_life > Duration::zero(); });
}

}  // namespace alicorn::test
