#include "engine/gangs/gang_controller.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/amounts.h"
#include "config/spelling.h"
#include "engine/commit/events.h"

namespace alicorn::engine {
namespace {

std::int64_t placed_in(const Gang& gang) {
  std::int64_t placed = 0;
  for (const TaskGroup& group : gang.groups)
    placed += std::min<std::int64_t>(std::ssize(group.placed), group.spec->members);
  return placed;
}

std::string why_not_formed(const Gang& gang) {
  if (!gang.creation.refusal.empty()) return "its placeholders could not be created: " + gang.creation.refusal;
  if (placed_in(gang) == 0) return fmt::format("there was no room for all {} of its members", gang.spec().members);
  return fmt::format("only {} of its {} members had room", placed_in(gang), gang.spec().members);
}

std::optional<std::string> oversize_warning(const Pod& member) {
  for (const auto& [resource, amount] : *member.size) {
    const Total declared = member.group->size[resource];
    if (amount <= declared) continue;
    return fmt::format(
        "The pod asks for {}, but the minResource of its task group {} has {}. It cannot take over a placeholder, "
        "so the group's are released. Raise minResource to the pod's requests, overhead included.",
        describe_amount(*resource, saturated(amount), Rounding::Up), in_quotes(member.group->spec->name),
        describe_amount(*resource, saturated(declared), Rounding::Down));
  }
  return std::nullopt;
}

}  // namespace

void GangController::pod_joined(const Pod& pod) {
  const Application& application = *pod.application;
  const std::string& group = pod.spec->membership->task_group;
  if (pod.is_placeholder()) PlaceholderWriter::seen(pod);
  if (pod.is_placeholder() || pod.node != nullptr || group.empty() || !state_.configuration()->settings.gangs) return;

  if (pod.group != nullptr) {
    if (pod.spec->membership->topology->is_set() && !pod.group->topology->is_set()) state_.adopt_topology_of(pod);
    post_event(*pod.spec, EventType::Normal, "TaskGroupMatch",
               "The pod is queued as a member of the task group " + in_quotes(group));
    const std::optional<std::string> warning = pod.group->spec->members > 0 ? oversize_warning(pod) : std::nullopt;
    if (warning) post_event(*pod.spec, EventType::Warning, "TaskGroupsError", *warning);
  } else if (application.gang || !application.originator->membership->has_task_groups) {
    post_event(
        *pod.spec, EventType::Warning, "TaskGroupsError",
        fmt::format("The task group {} is not declared by {}, the application's first pod, so no room is held for this "
                    "pod. Correct the name, or add the group to that pod's task-groups annotation.",
                    in_quotes(group), application.originator->name));
  }
}

void GangController::review_due() {
  while (Application* application = state_.applications().take_gang_due(state_.now())) {
    state_.standing_by() ? follow(*application) : review(*application);
  }
}

void GangController::make_all_due() {
  for (Application* application : state_.applications().by_id()) {
    if (application->has_gang()) state_.applications().review_gang_at(*application, state_.now());
  }
}

// A standby follows only what the pods show. The scheduler at work times the gang by its own clock, and by its own
// rules.
void GangController::follow(Application& application) {
  Gang& gang = *application.gang;
  if (gang.phase != GangPhase::Forming || !application.has_real_pods()) return;
  if (placed_in(gang) == 0) gang.first_placed = kNever;
  if (application.has_placed_real_pods() || placed_in(gang) == gang.spec().members) {
    state_.set_phase(application, GangPhase::Formed);
  }
}

// Any change that a review makes brings on another review.
void GangController::review(Application& application) {
  Gang& gang = *application.gang;
  switch (gang.phase) {
    case GangPhase::Forming: review_forming(application); return;
    case GangPhase::Formed: review_formed(application); return;
    case GangPhase::Resuming:
      if (gang.placeholders == 0 && !application.pods.empty()) state_.set_phase(application, GangPhase::Over);
      break;
    case GangPhase::Failing:
    case GangPhase::Over: break;
  }
  release_all(gang);
}

void GangController::review_forming(Application& application) {
  Gang& gang = *application.gang;
  if (!application.has_real_pods()) {
    release_all(gang);
    return;
  }
  for (TaskGroup& group : gang.groups) release_beyond(group, group.spec->members);
  const std::int64_t placed = placed_in(gang);
  if (placed == 0) gang.first_placed = kNever;
  if (application.queue->properties.paused && application.used.empty()) {  // Its time-out starts afresh afterwards.
    gang.room_since = gang.creation.first_attempt = kNever;
    return;
  }
  // A gang that has preempted must not time out, or its victims would have died for nothing.
  const bool has_room_for_all = placed + static_cast<std::int64_t>(application.nominees) == gang.spec().members;

  if (application.has_placed_real_pods()) {  // The gang formed before a restart, or others bound a pod.
    state_.set_phase(application, GangPhase::Formed);
  } else if (placed == gang.spec().members && gang.unconfirmed == 0) {
    post_event(*application.originator, EventType::Normal, "GangReservationComplete",
               fmt::format("Room is held for all {} members of the gang.", placed));
    state_.set_phase(application, GangPhase::Formed);
  } else if (gang.deadline() <= state_.now() && !has_room_for_all) {
    time_out(application);
  } else if (const std::optional<Instant> next = writer_.top_up(application)) {
    const Instant when = std::min(*next, has_room_for_all ? kNever : gang.deadline());
    if (application.review_at > when) state_.applications().review_gang_at(application, when);
  } else {
    post_event(*application.originator, EventType::Warning, "GangSchedulingFailed",
               "No pod of the application is left to own its placeholders, so it runs without a gang.");
    state_.set_phase(application, GangPhase::Resuming);
  }
}

void GangController::review_formed(Application& application) {
  Gang& gang = *application.gang;
  gang.creation = {};
  for (TaskGroup& group : gang.groups)
    release_beyond(group, std::min<std::int64_t>(std::ssize(group.placed), group.spec->members));
  if (gang.placeholders == 0) return;

  const bool completing = application.state == ApplicationState::Completing;
  const Instant end = std::min(gang.deadline(), completing ? application.ends_at : kNever);
  if (end > state_.now()) {
    if (application.review_at > end) state_.applications().review_gang_at(application, end);
    return;
  }
  if (const std::int64_t unused = placed_in(gang); unused != 0 && !completing) {
    post_event(*application.originator, EventType::Warning, "PlaceholderTimeOut",
               fmt::format("No member came for {} placeholders within {}, so their room is released.", unused,
                           format_duration(gang.spec().timeout)));
  }
  state_.set_phase(application, GangPhase::Over);
}

void GangController::time_out(Application& application) {
  const Gang& gang = *application.gang;
  const bool hard = gang.spec().style == GangStyle::Hard;
  const std::string cause = why_not_formed(gang);
  const std::string note =
      fmt::format("The gang timed out after {}, and its pods {}: {}", format_duration(gang.spec().timeout),
                  hard ? "fail" : "now run as ordinary ones", cause);
  post_event(*application.originator, EventType::Warning, hard ? "PlaceholderTimeOut" : "GangSchedulingFailed", note);
  state_.set_phase(application, hard ? GangPhase::Failing : GangPhase::Resuming);
  if (!hard) return;

  for (Pod* pod : application.pods.copy()) {
    if (pod->is_placeholder()) continue;
    out_.emplace_back(pod_event(*pod->spec, EventType::Warning, "ApplicationFailed", note, state_.now()));
    state_.leave(*pod);
    pod->set_note("Scheduling has timed out due to insufficient resources");
    statuses_.set_condition(*pod, PodCondition::GangFailed);
  }
}

// Placeholders without room go first, and of those the newest.
void GangController::release_beyond(TaskGroup& group, std::int64_t kept) {
  while (group.present() > kept) evictor_.release(**(group.waiting.empty() ? group.placed : group.waiting).rbegin());
}

void GangController::release_all(Gang& gang) {
  for (TaskGroup& group : gang.groups) release_beyond(group, 0);
}

void GangController::post_event(const PodSpec& pod, EventType type, std::string action, std::string note) {
  out_.emplace_back(gang_event(pod, type, std::move(action), std::move(note), state_.now()));
}

}  // namespace alicorn::engine
