#include "engine/writes/status_writer.h"

#include <string>
#include <string_view>

#include "engine/writes/events.h"

namespace alicorn::engine {
namespace {

// Autoscalers add nodes for exactly this reason, and for no other.
constexpr std::string_view kUnschedulable = "Unschedulable";

WaitingCondition skipped(std::string message) { return {.reason = "SchedulingSkipped", .message = std::move(message)}; }

WaitingCondition condition_for(const Pod& pod) {
  switch (pod.notice) {
    case Notice::NeedsNodes:
      return {.reason = std::string(kUnschedulable),
              .message = "request is waiting for cluster resources become available"};
    case Notice::OverQuota: return skipped("request is waiting for quota, so more nodes would not help");
    case Notice::AwaitsGang:
      return skipped("request is waiting for its gang, whose placeholders ask for any nodes needed");
    case Notice::ClaimMissing:  // No condition, unless one has to be withdrawn.
      if (pod.spec->waiting->reason != kUnschedulable) break;
      return skipped("request is waiting for a volume claim, so more nodes would not help");
    case Notice::Unsupported: return skipped(pod.spec->unsupported);
    case Notice::Rejected: return skipped(*pod.note);
    case Notice::None:
    case Notice::Failed:
    case Notice::GangFailed: break;
  }
  return pod.spec->waiting;
}

bool status_is_behind(const Pod& pod) {
  if (pod.node != nullptr || pod.notice == Notice::None) return false;
  return is_doomed(pod) || condition_for(pod) != pod.spec->waiting;
}

}  // namespace

bool asks_for_nodes(const Pod& pod) {
  return pod.notice == Notice::None ? pod.spec->waiting->reason == kUnschedulable : pod.notice == Notice::NeedsNodes;
}

void StatusWriter::set_notice(Pod& pod, Notice notice) {
  if (pod.notice == notice) return;
  pod.notice = notice;
  review(pod);
}

void StatusWriter::review(Pod& pod) {
  if (status_is_behind(pod) && !log_.busy(pod)) log_.schedule(pod, state_.now());
}

void StatusWriter::forget(Pod& pod) {
  pod.notice = Notice::None;
  log_.forget(pod);
}

void StatusWriter::send_due() {
  while (Pod* due = log_.take_due(state_.now())) {
    Pod& pod = *due;
    if (!status_is_behind(pod)) {
      log_.forget(pod);
    } else if (is_doomed(pod)) {
      const char* reason = pod.notice == Notice::Failed ? "ApplicationRejected" : "ResourceReservationTimeout";
      out_.emplace_back(FailPod{.id = log_.start(pod), .pod = pod.spec, .reason = reason, .message = *pod.note});
    } else {
      out_.emplace_back(SetWaitingCondition{
          .id = log_.start(pod), .pod = pod.spec, .condition = condition_for(pod), .now = state_.now()});
    }
  }
}

void StatusWriter::write_ended(const WriteEnded& fact) {
  Pod* pod = log_.end(fact.id);
  if (pod == nullptr) return;
  if (fact.outcome == WriteOutcome::Landed && (pod->notice == Notice::NeedsNodes || pod->notice == Notice::OverQuota)) {
    out_.emplace_back(
        pod_event(*pod->spec, EventType::Normal, "PodUnschedulable", condition_for(*pod).message, state_.now()));
  }
  // Look again even after a success: the notice may have changed meanwhile. By then the watch has usually shown the
  // write, and there is nothing to do.
  log_.back_off(*pod, state_.now(), fact.retry_after);
}

}  // namespace alicorn::engine
