#include "engine/admission/intake.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <memory>
#include <utility>

#include "engine/writes/events.h"

namespace alicorn::engine {
namespace {

bool wants_application(const Pod& pod) {
  if (!pod.spec->ours || pod.application != nullptr) return false;
  if (pod.node != nullptr) return pod.node->known();
  return pod.spec->gates.empty() && pod.notice != Notice::Failed;
}

// These controllers replace a failed pod at once, and would do so without end.
bool would_be_replaced(const PodSpec& pod) {
  return pod.owner == OwnerKind::ReplicaSet || pod.owner == OwnerKind::StatefulSet || pod.owner == OwnerKind::DaemonSet;
}

}  // namespace

void Intake::consider(Pod& pod) {
  if (!wants_application(pod)) return;
  deferred_.erase(&pod);
  arrived_.insert(&pod);
}

void Intake::forget(Pod& pod) {
  arrived_.erase(&pod);
  deferred_.erase(&pod);
}

void Intake::run() {
  const PodSet pods = std::exchange(arrived_, {});
  // After a restart an application's oldest pod may be waiting while a younger one runs.
  absl::flat_hash_set<std::string> running;
  for (const Pod* pod : pods) {
    if (pod->node != nullptr && pod->node->known()) running.insert(pod->spec->membership.application_id);
  }

  for (Pod* pod : pods) {
    if (!wants_application(*pod)) continue;
    const std::string& id = pod->spec->membership.application_id;
    Application* application = state_.applications().find(id);
    if (application == nullptr) application = found_application(*pod, running.contains(id));
    if (application != nullptr) {
      statuses_.set_notice(*pod, Notice::None);
      pod->rejection = nullptr;
      state_.join(*pod, *application);
    } else if (wants_application(*pod)) {
      deferred_.insert(pod);
    }
  }
}

Application* Intake::found_application(Pod& pod, bool forced) {
  const NamespaceSpec* space = state_.namespaces().find(pod.spec->namespace_name);
  if (space == nullptr) return nullptr;

  User user = pod.spec->membership.user;
  if (!user.groups.empty() && !is_user_name(user.name) && !forced) {
    reject(pod, user, "invalid user name: start it with a letter or _, and use only letters, digits and : # / _ . @ -");
    return nullptr;
  }
  if (user.groups.empty()) user.groups = {user.name};

  const Applicant applicant{.first_pod = *pod.spec, .user = user, .space = *space, .forced = forced};
  auto queue = place(applicant, state_.partition(), state_.queues());
  if (!queue) {
    reject(pod, user, queue.error());
    return nullptr;
  }
  return &state_.admit({.originator = pod.spec, .user = std::move(user), .queue = std::move(*queue), .space = space});
}

void Intake::reject(Pod& pod, const User& user, const std::string& cause) {
  std::string message = "application rejected: " + cause;
  if (pod.rejection && *pod.rejection == message) return;
  state_.applications().record_rejection(*pod.spec, user, message, state_.now());
  out_.emplace_back(pod_event(*pod.spec, EventType::Warning, "ApplicationFailed", message, state_.now()));
  pod.rejection = std::make_shared<const std::string>(std::move(message));
  statuses_.set_notice(pod, would_be_replaced(*pod.spec) ? Notice::Rejected : Notice::Failed);
  statuses_.review(pod);
}

}  // namespace alicorn::engine
