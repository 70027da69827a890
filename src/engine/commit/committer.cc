#include "engine/commit/committer.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <chrono>
#include <memory>
#include <string>

#include "base/overloaded.h"
#include "engine/commit/events.h"

namespace alicorn::engine {
namespace {

// Two nominations could otherwise undo each other for ever, within one pass.
constexpr Duration kPauseAfterGivingUp = std::chrono::seconds(1);

std::string application_in_queue(const Pod& pod) {
  return fmt::format("from application {} in {}", pod.application->id, pod.application->queue->path);
}

std::string cause_of_preemption(const Pod& victim, const Nominate& step) {
  const Queue& queue = *victim.application->queue;
  const Pod& nominee = *step.placements.front().pod;
  if (step.reclaims_loans) return "it was backfilled, and has run past its limit";
  if (nominee.has_required_node())
    return fmt::format("that DaemonSet pod can run only on node {}", nominee.spec->node_filter->required_node);
  if (&queue == nominee.application->queue) return "that pod has a higher priority in the same queue";
  return fmt::format("that queue is below its guarantee, and {} is not", queue.path);
}

std::string why_preempted(const Pod& victim, const std::string& cause, const std::string& by_whom) {
  const PodGroup* group = victim.application->pod_group.get();
  const bool goes_whole = group != nullptr && group->placed == 0 && victim.application->pods.size() > 1;
  return fmt::format("Preempted by {}: {}.{}", by_whom, cause, goes_whole ? " Its whole gang goes." : "");
}

}  // namespace

void Committer::commit(const Plan& plan) {
  absl::InlinedVector<Place, 1> unit;
  Loan loan;
  std::span<const constraints::DeviceChoice> devices;
  for (const Step& step : plan) {
    std::visit(
        Overloaded{[&](const Place& place) { unit.push_back(place); },
                   [&](const Borrow& borrow) { loan = borrow.loan; },
                   [&](const Allocate& allocate) { devices = allocate.choices; }, [this](const auto& s) { take(s); }},
        step);
  }
  if (unit.empty()) return;
  binder_.bind(unit, devices, loan);
  state_.device_sync().run();
  if (unit.front().pod->loan.due() != kNever) tell_of_loan(*unit.front().pod, loan);
}

// Once for a gang.
void Committer::tell_of_loan(const Pod& pod, Loan loan) {
  const Duration length = std::chrono::ceil<std::chrono::seconds>(std::max(loan.until - state_.now(), Duration()));
  out_.emplace_back(pod_event(pod.is_placeholder() ? *pod.application->originator : *pod.spec, EventType::Normal,
                              "Backfilled",
                              fmt::format("It starts ahead of a job for which room is held, since its limit ends in "
                                          "time. If it runs for more than {}, it may be preempted for that job.",
                                          format_duration(length)),
                              state_.now()));
}

void Committer::take(const Nominate& step) {
  state_.nominations().make(step.kind, step.placements, step.victims, step.hold);
  for (Pod* victim : step.victims) {
    step.kind == NominationKind::Swap ? evictor_.start(*victim) : preempt(*victim, step);
  }
  count_whole_groups(step.victims);
}

void Committer::count_whole_groups(std::span<Pod* const> victims) {
  absl::flat_hash_map<const PodGroup*, int> members;
  for (const Pod* victim : victims) {
    const PodGroup* group = victim->application->pod_group.get();
    if (group != nullptr && group->placed == 0 && ++members[group] == 2) ++state_.journal().counters().groups_preempted;
  }
}

// Anybody in the victim's namespace can read its events and conditions, so of another namespace's pod they name only
// the queue. The scheduler's own record has the rest.
void Committer::preempt(Pod& victim, const Nominate& step) {
  const Pod& nominee = *step.placements.front().pod;
  const std::string cause = cause_of_preemption(victim, step);
  const std::string by_name = fmt::format("{} {}", full_name(*nominee.spec), application_in_queue(nominee));
  const std::string by_uid = fmt::format("{} {}", nominee.spec->uid, application_in_queue(nominee));
  const std::string by_queue = "a pod in " + nominee.application->queue->path;
  const bool is_own = victim.spec->namespace_name == nominee.spec->namespace_name;

  const auto note = std::make_shared<const PreemptionNote>(
      PreemptionNote{.victim_application = victim.application->id,
                     .for_application = nominee.application->id,
                     .for_namespace = nominee.spec->namespace_name,
                     .for_created = nominee.spec->created,
                     .why = why_preempted(victim, cause, by_name),
                     .victims_message = "Preempted by " + (is_own ? by_uid : by_queue),
                     .victims_why = why_preempted(victim, cause, is_own ? by_name : by_queue)});
  evictor_.start(victim, note->victims_why);
  Record& record = inform(victim, note->victims_message, state_, out_);
  record.message = "Preempted by " + by_uid;
  record.preemption = victim.notes.edit().preemption = note;
}

void Committer::take(const EndNomination& step) {
  Pod& pod = *step.nomination->pods.front();
  if (step.nomination->is_imminent()) {
    State::pause_nominations(pod, state_.now() + kPauseAfterGivingUp);
  } else if (pod.is_placeholder()) {
    state_.set_room_since(*pod.application, kNever);  // The gang has no room any more, and starts afresh.
  }
  state_.nominations().end(*step.nomination);
}

void Committer::take(const MoveHold& step) { state_.nominations().move_hold(*step.hold, step.placements); }

void Committer::take(const ReplanHold& step) { state_.nominations().replan_hold(*step.hold, step.placements); }

void Committer::take(const RecordGain& step) { state_.nominations().record_gain(*step.hold, step.shortfall); }

void Committer::take(const MarkStalled& step) { state_.nominations().mark_stalled(*step.hold); }

void Committer::take(const PlanStart& step) {
  const Pod& pod = *step.hold->pods.front();
  if (step.plan.start && pod.is_placeholder())
    state_.set_room_since(*pod.application, kNever);  // It does not time out.
  state_.nominations().plan_start(*step.hold, step.plan);
}

void Committer::take(const LetGo& step) { state_.nominations().let_go(*step.hold); }

void Committer::take(const StartTimeOut& step) { state_.set_room_since(*step.gang, state_.now()); }

void Committer::take(const ReleasePlaceholder& step) {
  const Pod& placeholder = *step.placeholder;
  const RecordMessage message = with_amounts([&](SpellAmounts spell) {
    return fmt::format(
        "Task group '{}' in application '{}': allocation resources '{}' are not matching placeholder '{}' "
        "allocation with ID '{}'",
        placeholder.group->spec->name, placeholder.application->id, spell(step.outgrown_by->spec->requests),
        spell(placeholder.spec->requests), placeholder.spec->uid);
  });
  inform(placeholder, message, state_, out_);
  evictor_.release(*step.placeholder);
}

void Committer::commit(const QuotaEnforcer::Cut& cut) {
  if (cut.victims.empty()) return;
  const std::string message = "Preempted by Quota change enforcement process in " + cut.queue->path;
  const std::string why = message + ": the queue uses more than its maximum.";
  Resources freed;
  for (Pod* victim : cut.victims) {
    freed += *victim->size;
    state_.nominations().mark_for_deletion(*victim, DeletionReason::Preempted);
    evictor_.start(*victim, why);
    inform(*victim, message, state_, out_).preemption = victim->notes.edit().preemption =
        std::make_shared<const PreemptionNote>(
            PreemptionNote{.victim_application = victim->application->id, .why = why});
  }
  count_whole_groups(cut.victims);
  const RecordMessage summary = with_amounts([&](SpellAmounts spell) {
    return fmt::format("Quota Preemption results summary: {} victims free {}", cut.victims.size(),
                       spell(freed.to_map()));
  });
  state_.journal().queue_preempted(*cut.queue, summary);
}

}  // namespace alicorn::engine
