#include "engine/commit/evictor.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>

#include "engine/commit/events.h"
#include "engine/state/pod_times.h"

namespace alicorn::engine {
namespace {

// Half of the room would be of no use. So no victim of a nomination is deleted until all are marked, and until those
// have been deleted that could not be before. Victims are marked in order, so the last is likeliest not to be ready.
bool co_victims_are_ready(const Pod& victim) {
  return victim.awaited_by == nullptr ||
         std::ranges::all_of(std::views::reverse(victim.awaited_by->victims), [&](const Pod* co_victim) {
           const DeletionStep needed =
               co_victim->delete_failed && !victim.delete_failed ? DeletionStep::Deleted : DeletionStep::Marked;
           return co_victim->deletion_step >= needed || co_victim->spec->deleting;
         });
}

}  // namespace

void Evictor::start(Pod& pod, std::string message) {
  if (!message.empty()) pod.set_note(std::move(message));
  if (log_.is_in_flight(pod)) return;
  if (pod.deletion == DeletionReason::Preempted && pod.awaited_by != nullptr) {
    log_.schedule(pod, state_.now());
  } else {
    log_.enqueue(pod, pod.group != nullptr && pod.is_placeholder() ? pod.application->gang->leaving : log_.waiting());
  }
}

void Evictor::release(Pod& pod, std::string message) {
  state_.nominations().mark_for_deletion(pod, DeletionReason::Released);
  start(pod, std::move(message));
}

void Evictor::send_due() {
  while (Pod* due = log_.take_due(state_.now())) {
    Pod& pod = *due;
    if (pod.deletion == DeletionReason::None || pod.spec->deleting) {
      log_.forget(pod);
    } else {
      state_.nominations().start_deletion(pod);
      send(pod);
    }
  }
}

void Evictor::send(Pod& pod) {
  const bool preempted = pod.deletion == DeletionReason::Preempted;
  // The mark tells a Job's podFailurePolicy that the pod is not to blame.
  if ((preempted || !pod.is_placeholder()) && pod.deletion_step == DeletionStep::Decided) {
    out_.emplace_back(MarkVictim{.id = log_.start(pod), .pod = pod.spec, .message = pod.note(), .now = state_.now()});
    return;
  }
  if (preempted && pod.deletion_step == DeletionStep::Marked) {
    if (!co_victims_are_ready(pod)) {
      log_.back_off(pod, state_.now(), {});
      return;
    }
    out_.emplace_back(pod_event(*pod.spec, EventType::Warning, "Preempted", pod.note(), state_.now()));
  }
  pod.deletion_step = DeletionStep::DeleteSent;
  if (pod.application != nullptr && pod.application->pod_group && pod.application->pod_group->placed == 0) {
    pod.application->pod_group->is_being_deleted = true;
  }
  // A longer grace period was part of the loan, and is used up.
  const bool cuts_grace = outstays_loan(pod) && pod.spec->grace_period > kTimeToStop;
  out_.emplace_back(DeletePod{
      .id = log_.start(pod), .pod = pod.spec, .grace_period = cuts_grace ? std::optional(kTimeToStop) : std::nullopt});
}

void Evictor::write_ended(const WriteEnded& fact) {
  Pod* pod = log_.end(fact.id);
  if (pod == nullptr) return;
  const bool landed = fact.outcome == WriteOutcome::Landed;
  if (pod->deletion == DeletionReason::None) {
    log_.forget(*pod);
  } else if (landed && pod->deletion_step == DeletionStep::DeleteSent) {
    pod->deletion_step = DeletionStep::Deleted;
    log_.forget(*pod);
    if (pod->delete_failed) wake_co_victims(*pod);
  } else if (landed) {
    pod->deletion_step = DeletionStep::Marked;
    log_.schedule(*pod, state_.now());
    wake_co_victims(*pod);
  } else {
    // Even after "not found", which a gateway with no API server behind it says too. The watch settles it.
    pod->delete_failed |= fact.outcome == WriteOutcome::Refused || fact.outcome == WriteOutcome::Unclear;
    log_.back_off(*pod, state_.now(), fact.retry_after);
  }
}

void Evictor::wake_co_victims(const Pod& victim) {
  if (victim.awaited_by == nullptr) return;
  const auto is_unmarked = [](const Pod* pod) {
    return pod->deletion_step == DeletionStep::Decided && !pod->spec->deleting;
  };
  if (std::ranges::any_of(std::views::reverse(victim.awaited_by->victims), is_unmarked)) return;
  std::array<std::optional<bool>, 2> ready;  // It is the same for all victims that agree in `delete_failed`.
  for (Pod* co_victim : victim.awaited_by->victims) {
    if (co_victim->deletion_step != DeletionStep::Marked) continue;
    std::optional<bool>& is_ready = ready.at(co_victim->delete_failed ? 1 : 0);
    if (!is_ready) is_ready = co_victims_are_ready(*co_victim);
    if (*is_ready) log_.schedule(*co_victim, state_.now());
  }
}

}  // namespace alicorn::engine
