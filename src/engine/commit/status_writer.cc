#include "engine/commit/status_writer.h"

#include <string>
#include <string_view>

#include "engine/commit/events.h"

namespace alicorn::engine {
namespace {

// Autoscalers add nodes for exactly this reason, and for no other.
constexpr std::string_view kUnschedulable = "Unschedulable";

WaitingCondition skipped(std::string message) { return {.reason = "SchedulingSkipped", .message = std::move(message)}; }

std::string why_group_waits(const Pod& pod) {
  if (pod.application == nullptr) return pod.note();
  const std::string& fault = pod.application->pod_group->fault;
  return fault.empty() ? "request is waiting for the rest of its gang, so more nodes would not help" : fault;
}

WaitingCondition condition_for(const Pod& pod) {
  switch (pod.condition) {
    case PodCondition::NeedsNodes:
      return {.reason = std::string(kUnschedulable),
              .message = "request is waiting for cluster resources become available"};
    case PodCondition::Nominated:  // Autoscalers pass over a pod that has a nominated node.
      if (!pod.is_nominated_for(NominationKind::Preemption)) break;
      return {.reason = std::string(kUnschedulable),
              .message = "request is waiting for preempted pods to leave",
              .nominated_node = pod.nominated_node->name};
    case PodCondition::AwaitsOwnNode:
      return skipped("request is waiting for room on its own node, so more nodes would not help");
    case PodCondition::OverQuota: return skipped("request is waiting for quota, so more nodes would not help");
    case PodCondition::AwaitsGang:
      return skipped("request is waiting for its gang, whose placeholders ask for any nodes needed");
    case PodCondition::AwaitsGroup: return skipped(why_group_waits(pod));
    case PodCondition::Paused: return skipped("request is waiting in a paused queue, so more nodes would not help");
    case PodCondition::ClaimMissing:  // No condition, unless one has to be withdrawn.
      if (pod.spec->waiting->reason != kUnschedulable) break;
      return skipped("request is waiting for a claim, so more nodes would not help");
    case PodCondition::Unsupported: return skipped(pod.spec->unsupported);
    case PodCondition::Rejected: return skipped(pod.note());
    case PodCondition::None:
    case PodCondition::Failed:
    case PodCondition::GangFailed: break;
  }
  return pod.spec->waiting;
}

bool status_is_behind(const Pod& pod) {
  if (pod.node != nullptr || pod.condition == PodCondition::None) return false;
  return is_to_fail(pod) || condition_for(pod) != pod.spec->waiting;
}

}  // namespace

bool asks_for_nodes(const Pod& pod) {
  return pod.condition == PodCondition::None
             ? pod.spec->waiting->reason == kUnschedulable && pod.spec->waiting->nominated_node.empty()
             : pod.condition == PodCondition::NeedsNodes;
}

void StatusWriter::set_condition(Pod& pod, PodCondition condition) {
  const bool has_detail = condition == PodCondition::Nominated || condition == PodCondition::AwaitsGroup;
  if (pod.condition == condition && !has_detail) return;
  pod.condition = condition;
  review(pod);
}

void StatusWriter::review(Pod& pod) {
  if (status_is_behind(pod) && !log_.busy(pod)) log_.schedule(pod, state_.now());
}

void StatusWriter::forget(Pod& pod) {
  pod.condition = PodCondition::None;
  log_.forget(pod);
}

void StatusWriter::send_due() {
  while (Pod* due = log_.take_due(state_.now())) {
    Pod& pod = *due;
    if (!status_is_behind(pod)) {
      log_.forget(pod);
    } else if (is_to_fail(pod)) {
      const char* reason = pod.condition == PodCondition::Failed ? "ApplicationRejected" : "ResourceReservationTimeout";
      out_.emplace_back(FailPod{.id = log_.start(pod), .pod = pod.spec, .reason = reason, .message = pod.note()});
    } else {
      out_.emplace_back(SetWaitingCondition{
          .id = log_.start(pod), .pod = pod.spec, .condition = condition_for(pod), .now = state_.now()});
    }
  }
}

void StatusWriter::write_ended(const WriteEnded& fact) {
  Pod* pod = log_.end(fact.id);
  if (pod == nullptr) return;
  if (fact.outcome == WriteOutcome::Landed &&
      (pod->condition == PodCondition::NeedsNodes || pod->condition == PodCondition::OverQuota)) {
    out_.emplace_back(
        pod_event(*pod->spec, EventType::Normal, "PodUnschedulable", condition_for(*pod).message, state_.now()));
  }
  // Look again even after a success: the condition may have changed meanwhile. By then the watch has usually shown the
  // write, and there is nothing to do.
  log_.back_off(*pod, state_.now(), fact.retry_after);
}

}  // namespace alicorn::engine
