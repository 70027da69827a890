#include "engine/admission/admitter.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/cut_text.h"
#include "base/limits.h"
#include "engine/admission/gang_checks.h"
#include "engine/commit/events.h"
#include "engine/gangs/pod_group_controller.h"
#include "engine/planning/limits.h"

namespace alicorn::engine {
namespace {

constexpr Duration kLongestRecovery = std::chrono::seconds(3);

bool wants_application(const Pod& pod) {
  if (!pod.spec->ours || pod.application != nullptr) return false;
  if (pod.is_placeholder() && (pod.deletion != DeletionReason::None || pod.overdue)) return false;
  if (pod.node != nullptr) return pod.node->known();
  return pod.spec->gates->empty() && !is_to_fail(pod);
}

// A failed pod would be created again at once, and without end.
bool would_be_replaced(const PodSpec& pod) {
  return pod.owner == OwnerKind::Controller || pod.owner == OwnerKind::DaemonSet;
}

// A Completing application has given its slot up, so a new pod may resume it only if it could start now. One that never
// ran has nothing to resume.
bool may_resume(const Application& application) {
  const StateChange& before_completing = *(application.history.end() - 2);
  return before_completing.state == ApplicationState::Running && !first_without_free_slot(application);
}

// A controller that restarts a job replaces all its pods under the same ID. Were they to join the old application, they
// would start one by one. A member for which a placeholder still has room is merely late.
bool resubmits_gang(const Pod& pod, const Application& application) {
  if (!pod.spec->membership->gang || !application.has_only_terminating_pods()) return false;
  if (!application.gang) return true;
  const auto group = application.gang->groups_by_name.find(pod.spec->membership->task_group);
  return group == application.gang->groups_by_name.end() || group->second->placed.empty();
}

}  // namespace

void Admitter::consider(Pod& pod) {
  if (!wants_application(pod)) return;
  deferred_.erase(&pod);
  arrived_.insert(arrived_.end(), &pod);
}

void Admitter::forget(Pod& pod) {
  arrived_.erase(&pod);
  batch_.forget(pod);
  deferred_.erase(&pod);
  following_.erase(&pod);
  if (!pod.spec->membership->pod_group) return;
  const auto members = undeclared_.find(group_key_of(*pod.spec));
  if (members != undeclared_.end() && members->second.erase(&pod) != 0 && members->second.empty())
    undeclared_.erase(members);
}

void Admitter::pod_missed(const PodSpec& pod) {
  Application* application = pod.ours && pod.membership->placeholder ? application_of(pod) : nullptr;
  if (application != nullptr && application->gang) gangs_.placeholder_missed(*application, pod);
}

void Admitter::reconsider_members_of(const PodGroupKey& key) {
  if (auto members = undeclared_.extract(key)) arrived_.merge(members.mapped());
}

void Admitter::reconsider_all_members() {
  for (auto& [key, members] : std::exchange(undeclared_, {})) arrived_.merge(members);
}

void Admitter::apply(const GroupsLookedUp& fact) {
  groups_.looked_up(fact.user, fact.groups, state_.now());
  // Only this user's pods are tried, or a thousand answers would each try every pod that waits for another.
  absl::erase_if(deferred_, [&](Pod* pod) {
    return pod->spec->membership->user.name == fact.user && arrived_.insert(pod).second;
  });
}

void Admitter::run(std::size_t most_pods) {
  if (groups_.expire(state_.now())) reconsider_deferred();
  const bool was_busy = is_busy();
  if (was_busy) continue_batch(most_pods);
  // The pods that have arrived during a batch are the next one, so that no decision leaves them out.
  if (!is_busy() && (!was_busy || !arrived_.empty())) {
    start_batch();
    continue_batch(most_pods);
  }
  if (is_busy() || !recovering()) return;
  const auto awaits_lookup = [&](const Pod* pod) {
    return pod->node != nullptr && state_.namespaces().find(pod->spec->namespace_name) != nullptr;
  };
  const auto awaits_group = [](const Pod* pod) { return pod->node != nullptr && pod->spec->membership->pod_group; };
  const bool uncounted = std::ranges::any_of(deferred_, awaits_lookup) || std::ranges::any_of(following_, awaits_group);
  recovering_until_ = uncounted ? std::min(recovering_until_, state_.now() + kLongestRecovery) : state_.now();
}

Instant Admitter::next_deadline() const {
  return std::min(groups_.next_expiry(), recovering() ? recovering_until_ : kNever);
}

// A placeholder names no user, so with a generated ID only the pod that owns it can tell its application.
const Pod* Admitter::owner_of(const PodSpec& placeholder) {
  const Pod* owner = state_.pods().find(placeholder.membership->placeholder_owner);
  const bool is_related = owner != nullptr && owner->spec->namespace_name == placeholder.namespace_name &&
                          owner->spec->membership->application_id == placeholder.membership->application_id;
  return is_related ? owner : nullptr;
}

const Pod* Admitter::naming_owner_of(const PodSpec& pod) {
  return pod.membership->placeholder && pod.membership->shares_generated_id ? owner_of(pod) : nullptr;
}

ApplicationIdentity Admitter::identity_of(const PodSpec& pod) {
  const Pod* owner = naming_owner_of(pod);
  return ApplicationIdentity::of(owner != nullptr ? *owner->spec : pod);
}

Application* Admitter::application_of(const PodSpec& placeholder) {
  const ApplicationIndex& live = state_.applications().live();
  const bool user_is_unknown = placeholder.membership->shares_generated_id && owner_of(placeholder) == nullptr;
  return user_is_unknown ? live.gang_of_any_user(identity_of(placeholder)) : live.of(identity_of(placeholder));
}

void Admitter::start_batch() {
  arrived_.merge(following_);
  following_.clear();
  absl::flat_hash_set<const Pod*> owners;
  for (Pod* pod : std::exchange(arrived_, {})) {
    if (!wants_application(*pod)) continue;
    const Pod* naming_owner = naming_owner_of(*pod->spec);
    batch_.add(*pod, naming_owner != nullptr ? naming_owner->spec : pod->spec);
    if (!pod->is_placeholder() || pod->spec->deleting) continue;
    if (const Pod* owner = owner_of(*pod->spec)) owners.insert(owner);
  }
  batch_.move_to_front(owners);
}

void Admitter::continue_batch(std::size_t most_pods) {
  for (; most_pods != 0 && batch_.has_real_pods(); --most_pods) {
    Pod* pod = batch_.take_real_pod();
    if (pod != nullptr && wants_application(*pod)) admit_real(*pod, batch_.hints_for(*pod));
  }
  if (batch_.has_real_pods()) return;
  std::vector<Pod*> placeholders = std::exchange(batch_, {}).take_placeholders();
  std::erase_if(placeholders, [](const Pod* pod) { return !wants_application(*pod); });
  admit_placeholders(placeholders);
}

bool Admitter::awaits_pod_group(Pod& pod) {
  if (!pod.spec->membership->pod_group) return false;
  const PodGroupKey key = group_key_of(*pod.spec);
  if (key.api == PodGroupApi::Kueue || state_.group_objects().spec_of(key)) return false;
  const bool is_listed = state_.group_objects().is_listed(key.api);
  if (pod.node != nullptr) {  // A running pod must be counted somewhere, and soon.
    if (!is_listed && recovering()) following_.insert(&pod);
    return !is_listed && recovering();
  }
  undeclared_[key].insert(&pod);
  if (!is_listed || pod.condition == PodCondition::AwaitsGroup) return true;
  pod.set_note(why_undeclared(key));
  out_.emplace_back(pod_event(*pod.spec, EventType::Warning, "FailedScheduling", pod.note(), state_.now()));
  statuses_.set_condition(pod, PodCondition::AwaitsGroup);
  return true;
}

PodSpecPtr Admitter::with_queue_of_group(const Pod& pod) const {
  const auto group =
      pod.spec->membership->pod_group ? state_.group_objects().spec_of(group_key_of(*pod.spec)) : nullptr;
  if (!group || group->queue.empty()) return pod.spec;
  auto copy = std::make_shared<PodSpec>(*pod.spec);
  copy->membership.edit().queue = group->queue;
  return copy;
}

void Admitter::admit_real(Pod& pod, const RecoveryHints& hints) {
  if (awaits_pod_group(pod)) return;
  Application* application = state_.applications().live().of(identity_of(*pod.spec));
  if (application == nullptr) application = create_application(pod, hints);
  if (application == nullptr) {
    if (wants_application(pod)) deferred_.insert(&pod);
  } else if (application->state == ApplicationState::Failing) {
    following_.insert(&pod);  // The pod starts the next application of that name.
  } else if (pod.node == nullptr && starts_next_application(pod, *application)) {
    if (application->state == ApplicationState::Completing) {
      state_.applications().stop_waiting_for_pods(*application, state_.now());
    }
    following_.insert(&pod);
  } else {
    join(pod, *application);
  }
}

bool Admitter::starts_next_application(const Pod& pod, Application& application) {
  if (application.state == ApplicationState::Accepted && application.pods.empty())
    return false;  // The pod has just founded it.
  application.resubmitted |= state_.configuration()->settings.gangs && resubmits_gang(pod, application);
  // A group of the same name may have been created for another queue.
  application.resubmitted |= application.pod_group && application.has_only_terminating_pods() &&
                             with_queue_of_group(pod)->membership->queue != application.originator->membership->queue;
  if (application.resubmitted && application.has_only_terminating_pods()) return true;
  return application.state == ApplicationState::Completing && !may_resume(application);
}

// A placeholder never founds an application: it does not know the user. One that no gang wants is deleted.
void Admitter::admit_placeholders(const std::vector<Pod*>& placeholders) {
  std::optional<absl::flat_hash_set<ApplicationIdentity>> expected;
  const auto is_expected = [&](const ApplicationIdentity& identity) {
    if (!expected) {
      expected.emplace();
      for (const Pod* pod : deferred_) {
        if (pod->note().empty()) expected->insert(identity_of(*pod->spec).without_user());
      }
    }
    return expected->contains(identity.without_user());
  };
  for (Pod* pod : placeholders) {
    const Membership& membership = pod->spec->membership;
    Application* application = application_of(*pod->spec);
    if (application != nullptr && application->gang &&
        application->gang->groups_by_name.contains(membership.task_group)) {
      join(*pod, *application);
    } else if (state_.standing_by() || (application == nullptr && is_expected(identity_of(*pod->spec)))) {
      following_.insert(pod);
    } else {
      evictor_.release(*pod);
    }
  }
}

// What runs at a start or a takeover, or under a standby's eyes, was most likely placed by a scheduler.
void Admitter::expect_bound_pod(Application& application) {
  if (application.pod_group) application.pod_group->run.was_found_running |= recovering() || state_.standing_by();
  if (recovering() || state_.standing_by() || application.has_slot) return;
  application.started_past_limit = first_without_free_slot(application).has_value();
}

void Admitter::join(Pod& pod, Application& application) {
  statuses_.set_condition(pod, PodCondition::None);
  if (pod.deletion == DeletionReason::None) pod.set_note({});
  if (pod.node != nullptr) expect_bound_pod(application);
  if (pod.node == nullptr && !pod.is_placeholder()) application.resubmitted = false;
  state_.join(pod, application);
  if (pod.node == nullptr && !pod.is_placeholder()) {
    out_.emplace_back(milestone(pod, Milestone::Kind::Queued, state_));
  }
  gangs_.pod_joined(pod);
}

Application* Admitter::create_application(Pod& pod, const RecoveryHints& hints) {
  const NamespaceSpec* space = state_.namespaces().find(pod.spec->namespace_name);
  if (space == nullptr) return nullptr;
  const bool forced = hints.running();
  Application* recovered = state_.applications().live().recovered(identity_of(*pod.spec));
  const bool has_running_pods = forced || (recovered != nullptr && !recovered->pods.empty());
  std::optional<User> user = identify(pod, forced);
  if (!user) return nullptr;

  const PodSpecPtr first_pod = with_queue_of_group(pod);
  const Applicant applicant{.first_pod = *first_pod, .user = *user, .space = *space, .forced = forced};
  std::vector<RuleOutcome> outcomes;
  auto queue = place(applicant, state_.partition(), state_.queues(), outcomes);
  if (!queue && pod.node != nullptr) {
    // A running pod must be counted somewhere. The recovery queue has no quota, so it takes no pod that waits.
    if (recovered != nullptr) return recovered;
    return &state_.admit(
        {.originator = first_pod, .user = std::move(*user), .queue = std::string(kRecoveryQueue), .space = space});
  }

  const auto declares_gang = queue ? gang_to_admit(pod, hints, *queue, *space) : std::unexpected(queue.error());
  if (!declares_gang) {
    reject(pod, {.user = std::move(*user),
                 .cause = declares_gang.error(),
                 .placement = std::move(outcomes),
                 .has_running_pods = has_running_pods});
    return nullptr;
  }
  return &state_.admit({.originator = first_pod,
                        .user = std::move(*user),
                        .queue = std::move(*queue),
                        .space = space,
                        .declares_gang = *declares_gang});
}

std::expected<PodSpecPtr, std::string> Admitter::gang_to_admit(const Pod& pod, const RecoveryHints& hints,
                                                               const std::string& queue, const NamespaceSpec& space) {
  const Settings& settings = state_.configuration()->settings;
  PodSpecPtr declared_by = pod.spec->membership->gang ? pod.spec : hints.placeholder;
  if (!settings.gangs || !declared_by) return nullptr;

  const GangSpec& gang = *declared_by->membership->gang;
  // Anybody can bind a placeholder or two. Only a gang that needs no more room is past the checks.
  const bool has_formed = hints.has_bound_real_pod || hints.bound_placeholders >= gang.members;
  std::optional<std::string> fault = gang_past_limits(gang, settings.max_gang_members);
  if (has_formed) return fault ? nullptr : declared_by;
  if (!fault) fault = gang_fault(*declared_by, queue, space, state_.queues(), hints.running());
  if (fault) return std::unexpected(std::move(*fault));
  return declared_by;
}

// The pod's user with their groups. Nobody, if a lookup is under way or the pod has been rejected.
std::optional<User> Admitter::identify(Pod& pod, bool forced) {
  const User& given = pod.spec->membership->user;
  const std::optional<UserGroups::Answer> groups =
      groups_.of(*pod.spec, state_.partition().group_resolver, state_.now());
  if (!groups) return std::nullopt;
  if (groups->has_value() || forced)
    return User{.name = given.name, .groups = groups->value_or(std::vector<std::string>{"nogroup"})};
  reject(pod, {.user = given, .cause = "the user's groups could not be looked up: " + groups->error()});
  return std::nullopt;
}

void Admitter::reject(Pod& pod, Rejection rejection) {
  std::string message(cut_to("application rejected: " + rejection.cause, limits::kMessageBytes));
  // The pods of a job that is under way wait for the queue file to be mended.
  const PodCondition verdict =
      would_be_replaced(*pod.spec) || rejection.has_running_pods ? PodCondition::Rejected : PodCondition::Failed;
  // A standby dooms no pod: the other scheduler may run it, or the queues may change before the takeover.
  const PodCondition condition = state_.standing_by() ? PodCondition::None : verdict;
  if (pod.note() == message && pod.condition == condition) return;

  state_.applications().record_rejection(pod.spec, rejection.user, message, std::move(rejection.placement),
                                         state_.now());
  out_.emplace_back(pod_event(*pod.spec, EventType::Warning, "ApplicationFailed", message, state_.now()));
  pod.set_note(std::move(message));
  statuses_.set_condition(pod, condition);
  statuses_.review(pod);
}

}  // namespace alicorn::engine
