#include "api/application_parts.h"

namespace alicorn::api {
namespace {

json::object task_group_part(const TaskGroupRow& group) {
  return Fields()
      .always("name", group.name)
      .unless_empty("size", group.size)
      .always("members", group.members)
      .always("placed", group.placed)
      .always("count", group.count)
      .always("replaced", group.replaced)
      .always("timedOut", group.timed_out)
      .always("running", group.running)
      .always("waiting", group.waiting)
      .always("succeeded", group.succeeded)
      .take();
}

json::object kept_room_part(const KeptRoomRow& room) {
  return Fields().always("node", room.node).always("size", room.size).take();
}

Fields pod_group_fields(const PodGroupRow& group) {
  Fields fields;
  fields.always("api", name_of(group.api))
      .always("name", group.name)
      .always("phase", name_of(group.phase))
      .unless_empty("fault", group.fault)
      .always("minimum", group.minimum)
      .unless_empty("minResources", group.min_resources)
      .always("placed", group.placed)
      .always("waiting", group.waiting)
      .always("succeeded", group.succeeded)
      .unless_empty("keptQuota", group.kept_quota)
      .unless_empty("releaseAt", part_if_set(group.release_at, rfc3339));
  return fields;
}

}  // namespace

std::string_view gang_phase_name(GangPhase phase) {
  switch (phase) {
    case GangPhase::Forming: return "forming";
    case GangPhase::Formed: return "formed";
    case GangPhase::Resuming: return "resuming";
    case GangPhase::Failing: return "failing";
    case GangPhase::Over: break;
  }
  return "over";
}

json::object gang_part(const GangRow& gang) {
  return Fields()
      .always("phase", gang_phase_name(gang.phase))
      .always("style", gang.style == GangStyle::Soft ? "soft" : "hard")
      .unless_empty("deadline", part_if_set(gang.deadline, rfc3339))
      .unless_empty("groups", each_part(gang.groups, task_group_part))
      .take();
}

json::object pod_group_part(const PodGroupRow& group) {
  return pod_group_fields(group).unless_empty("keptRoom", each_part(group.kept_room, kept_room_part)).take();
}

json::object brief_pod_group_part(const PodGroupRow& group) { return pod_group_fields(group).take(); }

json::object estimate_part(const StartEstimate& estimate) {
  Fields fields;
  if (estimate.start) {
    fields.always("start", rfc3339(estimate.start->at)).always("basis", name_of(estimate.start->basis));
  } else {
    fields.always("whyNot", name_of(estimate.start.error()));
  }
  return fields.always("text", describe(estimate.start))
      .always("place", estimate.place)
      .always("inLine", estimate.in_line)
      .unless_empty("asOf", part_if_set(estimate.as_of, rfc3339))
      .take();
}

json::object rule_outcome_part(const RuleOutcome& step) {
  return Fields().always("rule", step.rule).always("outcome", step.outcome).take();
}

}  // namespace alicorn::api
