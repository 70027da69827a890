#include "engine/writes/evictor.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "engine/writes/events.h"

namespace alicorn::engine {
namespace {

// Half of the room would be of no use. So no victim of a claim is deleted until all are marked, and until those have
// been deleted that could not be before.
bool fellows_are_ready(const Pod& victim) {
  return victim.awaited_by == nullptr || std::ranges::all_of(victim.awaited_by->victims, [&](const Pod* fellow) {
           const ExitStep needed = fellow->resisted && !victim.resisted ? ExitStep::Deleted : ExitStep::Marked;
           return fellow->exit_step >= needed || fellow->spec->deleting;
         });
}

}  // namespace

void Evictor::start(Pod& pod, std::string message) {
  if (!message.empty()) pod.note = std::make_shared<const std::string>(std::move(message));
  if (log_.is_in_flight(pod)) return;
  if (pod.exit == Exit::Preempted && pod.awaited_by != nullptr) {
    log_.schedule(pod, state_.now());
  } else {
    log_.enqueue(pod, pod.group != nullptr && pod.is_placeholder() ? pod.application->gang->leaving : log_.waiting());
  }
}

void Evictor::release(Pod& placeholder) {
  state_.claims().dismiss(placeholder, Exit::Released);
  start(placeholder);
}

void Evictor::send_due() {
  while (Pod* due = log_.take_due(state_.now())) {
    Pod& pod = *due;
    if (pod.exit == Exit::None || pod.spec->deleting) {
      log_.forget(pod);
    } else {
      state_.claims().start_exit(pod);
      send(pod);
    }
  }
}

void Evictor::send(Pod& pod) {
  const bool preempted = pod.exit == Exit::Preempted;
  if (preempted && pod.exit_step == ExitStep::Decided) {
    out_.emplace_back(MarkVictim{.id = log_.start(pod), .pod = pod.spec, .message = *pod.note, .now = state_.now()});
    return;
  }
  if (preempted && pod.exit_step == ExitStep::Marked) {
    if (!fellows_are_ready(pod)) {
      log_.back_off(pod, state_.now(), {});
      return;
    }
    out_.emplace_back(pod_event(*pod.spec, EventType::Warning, "Preempted", *pod.note, state_.now()));
  }
  pod.exit_step = ExitStep::DeleteSent;
  out_.emplace_back(DeletePod{.id = log_.start(pod), .pod = pod.spec});
}

void Evictor::write_ended(const WriteEnded& fact) {
  Pod* pod = log_.end(fact.id);
  if (pod == nullptr) return;
  const bool landed = fact.outcome == WriteOutcome::Landed;
  if (pod->exit == Exit::None) {
    log_.forget(*pod);
  } else if (landed && pod->exit_step == ExitStep::DeleteSent) {
    pod->exit_step = ExitStep::Deleted;
    log_.forget(*pod);
    wake_fellows(*pod);
  } else if (landed) {
    pod->exit_step = ExitStep::Marked;
    log_.schedule(*pod, state_.now());
    wake_fellows(*pod);
  } else {
    // Even after "not found", which a gateway with no API server behind it says too. The watch settles it.
    pod->resisted |= fact.outcome == WriteOutcome::Refused || fact.outcome == WriteOutcome::Unclear;
    log_.back_off(*pod, state_.now(), fact.retry_after);
  }
}

void Evictor::wake_fellows(const Pod& victim) {
  if (victim.awaited_by == nullptr) return;
  for (Pod* fellow : victim.awaited_by->victims) {
    if (fellow->exit_step == ExitStep::Marked && fellows_are_ready(*fellow)) log_.schedule(*fellow, state_.now());
  }
}

}  // namespace alicorn::engine
