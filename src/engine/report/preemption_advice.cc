#include "engine/report/preemption_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/amounts.h"
#include "engine/commit/events.h"
#include "engine/planning/preemption/preemptor.h"
#include "engine/report/job_need.h"
#include "engine/state/nominations.h"

namespace alicorn::engine {
namespace {

// The highest that a PriorityClass may have, but for those of the system.
constexpr std::int32_t kHighestUserPriority = 1'000'000'000;

std::string why_not(PreemptionStatus status, const Pod& pod) {
  const std::string& queue = pod.application->queue->path;
  switch (status) {
    case PreemptionStatus::NoUse: return "Preemption would not help with this.";
    case PreemptionStatus::SwitchedOff: return "Preemption is switched off for the partition.";
    case PreemptionStatus::PodNeverPreempts: return "It will not preempt: its preemptionPolicy is Never.";
    case PreemptionStatus::BeyondMinimum: return "It will not preempt: its gang has its minimum without it.";
    case PreemptionStatus::NoGuarantee:
      return fmt::format("It will not preempt: {} is guaranteed none of what it asks for.", queue);
    case PreemptionStatus::OverGuarantee:
      return fmt::format("It will not preempt: {} does not fit in what is left of the guarantee of {}.",
                         pod.is_placed_with_gang() ? "its gang" : "it", queue);
    case PreemptionStatus::Fenced: return fmt::format("It will not preempt: {} is a preemption fence.", queue);
    case PreemptionStatus::TooYoung:
      if (pod.failed_starts.any() || pod.application->failed_starts.any()) {
        return "It will not preempt for a while: a pod of its application was given a node, and could not be bound.";
      }
      return fmt::format("It will look for victims once it has waited for the preemption delay of {}.",
                         format_duration(pod.application->queue->properties.preemption_delay));
    case PreemptionStatus::NotSearchedYet: return "It may preempt, and the search for victims has yet to run.";
    case PreemptionStatus::MemberCannotStart:
      return "It will not preempt: a member of its gang could not start even on an empty node. Check the members' "
             "requests, selectors and volume claims.";
    case PreemptionStatus::NobodyOverGuarantee:
      return "It may preempt, but no queue in its reach is over its guarantee.";
    case PreemptionStatus::NotEnough:
      if (pod.is_placed_with_gang())
        return "It may preempt, but the pods that it may take would not make room for the whole gang.";
      return "It may preempt, but the pods that it may take would not make room for it on any node.";
    case PreemptionStatus::VictimsTooYoung:
      return "It may preempt, but pods that it needs have yet to run for the alicorn.preemption.minRuntime of their "
             "queue.";
    case PreemptionStatus::UnderWay: return "It has preempted, and the room is held for it.";
  }
  std::unreachable();
}

Total lowest_maximum(const Queue& queue, const ResourceName& resource) {
  Total lowest = root_above(queue).max[resource];
  for (const Queue& level : PathToRoot(queue)) lowest = std::min(lowest, level.max.find(resource).value_or(lowest));
  return lowest;
}

// What the leaf's guarantee would have to be for the job and those before it, as far as its maximums allow.
// Empty if those before it would use that up.
Resources guarantee_for(const Queue& leaf, const JobNeed& need, const std::vector<ResourceName>& lacking) {
  Resources guarantee;
  for (const auto& [resource, own] : need.own.size) {
    if (std::ranges::count(lacking, resource) == 0 && !leaf.guaranteed.find(resource)) continue;
    const Total all = leaf.taken(resource) - leaf.leaving[resource] + need.before(leaf).size[resource] + own;
    const Total amount = std::min(all, lowest_maximum(leaf, resource));
    if (amount < all && need.before(leaf).size[resource] > 0) return {};
    if (amount > leaf.guaranteed[resource]) guarantee.add(resource, amount);
  }
  return guarantee;
}

// What the queue file promises a queue: its own guarantee, or else those of the queues in it.
Total promised_to(const Queue& queue, const ResourceName& resource) {
  if (!is_listed(queue)) return 0;
  if (!queue.guaranteed.empty()) return queue.guaranteed[resource];
  Total below = 0;
  for (const auto& [path, child] : queue.children) below += promised_to(*child, resource);
  return below;
}

// The guarantees that must rise with the leaf's for the queue file to stay valid. Unset if a maximum forbids that.
std::optional<std::string> describe_guarantees(const Queue& leaf, const Resources& guarantee) {
  const auto describe = [](const Queue& queue, const Resources& amounts) {
    return fmt::format("the guarantee of {} to {}", queue.path, describe_quota(amounts.to_map(), Rounding::Up));
  };
  std::vector<std::string> raises = {describe(leaf, guarantee)};
  Resources promised = guarantee;
  for (const Queue* child = &leaf; child->parent->parent != nullptr; child = child->parent) {
    const Queue& queue = *child->parent;
    Resources raised;
    for (const auto& [resource, to_child] : std::exchange(promised, {})) {
      Total sum = to_child;
      for (const auto& [path, other] : queue.children) sum += other.get() != child ? promised_to(*other, resource) : 0;
      const std::optional<Total> own = queue.guaranteed.find(resource);
      if (own >= sum) continue;
      if (sum > lowest_maximum(queue, resource)) return std::nullopt;
      if (own || queue.guaranteed.empty()) promised.add(resource, sum);
      if (own) raised.add(resource, sum);
    }
    if (!raised.empty()) raises.push_back(describe(queue, raised));
  }
  return fmt::format("Raise {}", fmt::join(raises, ", and "));
}

std::optional<std::int32_t> priority_to_take(const std::vector<Pod*>& victims, const Unit& unit, Instant now) {
  const Trial none;
  const PreemptionScope scope(unit, none, now);
  std::int32_t needed = unit.priority();
  for (const Pod* victim : victims) {
    const std::optional<std::int32_t> priority = scope.priority_to_take(*victim);
    if (!priority) return std::nullopt;
    needed = std::max(needed, *priority);
  }
  return needed;
}

}  // namespace

PreemptionExplanation explain_preemption(Pod& pod, const Wait& wait, Instant now) {
  const bool under_way = pod.is_nominated_for(NominationKind::Preemption);
  PreemptionExplanation result{.status = under_way ? PreemptionStatus::UnderWay : wait.preemption};
  result.text = why_not(result.status, pod);
  if (result.status == PreemptionStatus::TooYoung) result.at = std::max(preempts_from(Unit(pod)), now);
  if (!under_way) return result;
  for (const Pod* victim : pod.nomination->victims) {
    result.victims.push_back({.namespace_name = victim->spec->namespace_name,
                              .title = full_name(*victim->spec),
                              .queue = victim->application != nullptr ? victim->application->queue->path : ""});
    if (overdue_at(*victim) != kNever) result.at = std::max(result.at.value_or(now), overdue_at(*victim));
  }
  return result;
}

void advise_on_preemption(Pod& pod, const std::vector<ResourceName>& lacking, const Backlog& backlog,
                          const State& state, NodeIndex& index, PodExplanation& answer) {
  using enum PreemptionStatus;
  PreemptionExplanation& preemption = *answer.preemption;
  const Unit unit(pod);
  const bool lacks_guarantee = preemption.status == NoGuarantee || preemption.status == OverGuarantee;
  const bool lacks_victims = preemption.status == NotEnough || preemption.status == NobodyOverGuarantee;
  if (unit.is_daemon() || !(lacks_victims || (lacks_guarantee && is_listed(unit.queue())))) return;

  std::optional<std::string> raise;
  Resources guarantee = unit.queue().guaranteed;
  if (lacks_guarantee) {
    const Resources larger = guarantee_for(unit.queue(), need_of_guarantee(pod, backlog, index.work()), lacking);
    raise = larger.empty() ? std::nullopt : describe_guarantees(unit.queue(), larger);
    if (!raise) return;
    guarantee.raise_to(larger);
  }
  const auto victims = victims_if(unit, {.guarantee = &guarantee, .any_priority = true}, state, index);
  if (victims.empty()) return;

  const std::optional<std::int32_t> priority = priority_to_take(victims, unit, state.now());
  const bool is_outranked = priority != unit.priority();
  if (lacks_victims && is_outranked) {
    preemption.status = NotEnough;
    preemption.text = priority ? "It may preempt, but the pods that would make room for it have a higher priority."
                               : "It may preempt, but the priority.offset and priority.policy of the queues put the "
                                 "pods that would make room for it above any priority that it can have.";
  }
  if (!priority || (is_outranked ? *priority > kHighestUserPriority : !raise)) return;
  std::string remedy = raise.value_or("");
  if (is_outranked) {
    remedy += fmt::format("{} {} a priority of at least {}", raise ? ", and give" : "Give",
                          pod.is_placed_with_gang() ? "its gang" : "it", *priority);
  }
  answer.remedies.push_back(remedy + ", so that it may preempt.");
}

}  // namespace alicorn::engine
