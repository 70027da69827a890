#include "engine/admission/intake.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "engine/writes/events.h"

namespace alicorn::engine {
namespace {

constexpr Duration kLongestRecovery = std::chrono::seconds(3);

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

void Intake::apply(const GroupsLookedUp& fact) {
  groups_.remember(fact.user, fact.groups, state_.now());
  // Only this user's pods, or a thousand answers would each try every pod that waits for another.
  absl::erase_if(deferred_,
                 [&](Pod* pod) { return pod->spec->membership.user.name == fact.user && arrived_.insert(pod).second; });
}

void Intake::run() {
  if (groups_.expire(state_.now())) reconsider_deferred();
  admit_arrived();
  if (!recovering()) return;
  const bool uncounted = std::ranges::any_of(deferred_, [&](const Pod* pod) {
    return pod->node != nullptr && state_.namespaces().find(pod->spec->namespace_name) != nullptr;
  });
  recovering_until_ = uncounted ? std::min(recovering_until_, state_.now() + kLongestRecovery) : state_.now();
}

Instant Intake::next_deadline() const {
  return std::min(groups_.next_expiry(), recovering() ? recovering_until_ : kNever);
}

void Intake::admit_arrived() {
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

  std::optional<User> user = identify(pod, forced);
  if (!user) return nullptr;

  const Applicant applicant{.first_pod = *pod.spec, .user = *user, .space = *space, .forced = forced};
  auto queue = place(applicant, state_.partition(), state_.queues());
  if (!queue) {
    reject(pod, *user, queue.error());
    return nullptr;
  }
  return &state_.admit({.originator = pod.spec, .user = std::move(*user), .queue = std::move(*queue), .space = space});
}

// The pod's user with their groups. Nobody, if a lookup is under way or the pod has been rejected.
std::optional<User> Intake::identify(Pod& pod, bool forced) {
  const User& given = pod.spec->membership.user;
  if (!given.groups.empty() && !is_user_name(given.name) && !forced) {
    reject(pod, given,
           "invalid user name: start it with a letter or _, and use only letters, digits and : # / _ . @ -");
    return std::nullopt;
  }
  const std::optional<UserGroups::Answer> groups = groups_.of(given, state_.partition().group_resolver, state_.now());
  if (!groups) return std::nullopt;
  if (groups->has_value() || forced)
    return User{.name = given.name, .groups = groups->value_or(std::vector<std::string>{"nogroup"})};
  reject(pod, given, "the user's groups could not be looked up: " + groups->error());
  return std::nullopt;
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
