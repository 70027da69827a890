#include "engine/observer.h"

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/commit/events.h"
#include "engine/report/ignored_input.h"
#include "engine/report/waits.h"

namespace alicorn::engine {
namespace {

// A pod keeps the application and the part in it that it first named, so that editing a label cannot count it twice.
PodSpecPtr with_first_role(const PodSpecPtr& next, const Membership& first) {
  const auto role = [](auto& membership) {
    return std::tie(membership.application_id, membership.shares_generated_id, membership.task_group,
                    membership.placeholder);
  };
  const auto api = [](const Membership& membership) {
    return membership.pod_group ? std::optional(membership.pod_group->api) : std::nullopt;
  };
  if (role(*next->membership) == role(first) && api(next->membership) == api(first)) return next;
  auto copy = std::make_shared<PodSpec>(*next);
  role(copy->membership.edit()) = role(first);
  copy->membership.edit().pod_group = first.pod_group;
  return copy;
}

bool awaits_other_group(const Pod& pod, const PodSpec& next) {
  if (pod.application != nullptr || pod.condition != PodCondition::AwaitsGroup) return false;
  return !next.membership->pod_group || group_key_of(next) != group_key_of(*pod.spec);
}

bool orders_victims(Source source) { return source == Source::PriorityClasses || source == Source::DisruptionBudgets; }

}  // namespace

bool Observer::synced() const {
  return std::ranges::all_of(kSources, [&](Source source) {
    return source == Source::SparkJobs || orders_victims(source) || describes_pod_groups(source) ||
           listings_.at(static_cast<std::size_t>(source)).complete;
  });
}

void Observer::apply(const ListStarted& fact) {
  listing(fact.source) = {.number = listing(fact.source).number + 1};
  if (fact.source == Source::Namespaces) state_.namespaces().list_started();
  if (is_storage(fact.source)) state_.rules().storage().list_started(fact.source);
  if (describes_devices(fact.source)) state_.rules().devices().list_started(fact.source);
  if (orders_victims(fact.source)) state_.disruption_budgets().list_started(fact.source);
  if (fact.source == Source::SparkJobs) state_.applications().spark_jobs().list_started();
  state_.group_objects().list_started(fact.source);
}

void Observer::apply(const Synced& fact) {
  listing(fact.source).complete = true;
  switch (fact.source) {
    case Source::Namespaces:
      state_.namespaces().list_ended();
      namespaces_may_have_gone();
      break;
    case Source::Nodes: drop_unlisted_nodes(); break;
    case Source::Pods:
      drop_unlisted_pods();
      groups_changed(state_.group_objects().list_ended(fact.source));
      break;
    case Source::CoschedulingGroups:
    case Source::VolcanoGroups:
      admitter_.reconsider_all_members();
      groups_changed(state_.group_objects().list_ended(fact.source));
      break;
    case Source::Jobs: drop_unlisted_jobs(); break;
    case Source::DeviceClasses:
    case Source::ResourceSlices:
    case Source::ResourceClaims:
      for (const std::string& key : state_.rules().devices().unlisted(fact.source))
        state_.device_sync().gone(fact.source, key);
      break;
    case Source::SparkJobs: state_.applications().spark_jobs().list_ended(); break;
    case Source::PriorityClasses:
    case Source::DisruptionBudgets:
      state_.disruption_budgets().list_ended(fact.source);
      state_.requeue(Requeue::BudgetsListed);
      break;
    default:
      state_.rules().storage().list_ended(fact.source);
      binder_.volumes().all_changed();
      state_.requeue(Requeue::StorageChanged);
  }
}

void Observer::apply(const NamespaceSeen& fact) {
  const NamespaceSpec& space = *fact.spec;
  warn_of_ignored_input(space, state_, out_);
  const std::shared_ptr<const NamespaceSpec> before = state_.namespaces().seen(space.name, fact.spec);
  if (before && *before == space) return;
  if (before && before->uid != space.uid) {
    state_.applications().end_idle_in([&](const std::string& name) { return name == space.name; }, state_.now());
  }
  admitter_.reconsider_deferred();
  if (!before || before->labels != space.labels) namespace_labels_changed();
  if (before && before->quota != space.quota) state_.apply_namespace_quota(space);
}

void Observer::apply(const NamespaceGone& fact) {
  state_.namespaces().gone(fact.name);
  namespaces_may_have_gone();
}

void Observer::namespaces_may_have_gone() {
  state_.applications().end_idle_in(
      [this](const std::string& name) { return state_.namespaces().find(name) == nullptr; }, state_.now());
  namespace_labels_changed();
}

void Observer::namespace_labels_changed() {
  state_.rules().pod_labels().namespaces_changed();
  state_.requeue(Requeue::NamespaceChanged);
}

void Observer::apply(const NodeSeen& fact) {
  Node& node = state_.nodes().named(fact.spec->name);
  node.last_list = listing(Source::Nodes).number;
  if (node.known() && *node.spec == *fact.spec) return;
  if (!node.known()) post_node_events(*fact.spec, /*has_come=*/true, state_, out_);
  state_.set_node(node, fact.spec);
  if (resources_.add_names_of(*fact.spec)) count_requests_again();
  for (Pod* pod : node.pods) admitter_.consider(*pod);
}

void Observer::count_requests_again() {
  for (const auto& [serial, whole] : std::exchange(partly_counted_, {})) update(*state_.pods().find(whole->uid), whole);
  state_.requeue(Requeue::NodeChanged);
}

void Observer::update(Pod& pod, const PodSpecPtr& whole) {
  PodSpecPtr counted = resources_.limited(whole);
  if (counted == whole) {
    partly_counted_.erase(pod.serial);
  } else {
    partly_counted_[pod.serial] = whole;
  }
  state_.update_pod(pod, std::move(counted));
}

void Observer::apply(const NodeGone& fact) {
  Node* node = state_.nodes().find(fact.name);
  if (node != nullptr && node->known()) remove(*node);
}

void Observer::drop_unlisted_nodes() {
  for (Node* node : state_.nodes().by_name()) {
    if (node->known() && node->last_list != listing(Source::Nodes).number) remove(*node);
  }
}

void Observer::remove(Node& node) {
  for (Pod* pod : node.pods.copy()) {
    if (pod->is_assumed()) {
      // Asking again for a node that is gone would doom the pod. If the bind lands after all, the watch will say so.
      binder_.forget(*pod);
      state_.unassume(*pod);
    } else if (pod->application != nullptr) {
      state_.record_ending(*pod, {.outcome = Outcome::Evicted, .detail = "its node " + node.name + " was removed"});
      state_.leave(*pod);
      // Were the placeholder spared later, it would belong to no gang, and nothing would ever delete it.
      if (pod->is_placeholder() && pod->deletion == DeletionReason::Preempted) evictor_.release(*pod);
    }
  }
  post_node_events(*node.spec, /*has_come=*/false, state_, out_);
  state_.set_node(node, nullptr);
}

void Observer::apply(const PodSeen& fact) {
  const PodSpec& spec = *fact.spec;
  Pod* pod = state_.pods().find(spec.uid);
  const bool is_foreign_and_unbound = !spec.ours && spec.node_name.empty();
  const bool wants_no_room = is_foreign_and_unbound && spec.waiting->nominated_node.empty();
  if (wants_no_room || (spec.node_name.empty() && spec.deleting)) {
    pod != nullptr ? remove(*pod) : admitter_.pod_missed(spec);
    return;
  }

  warn_of_ignored_input(spec, pod != nullptr ? pod->spec.get() : nullptr, state_, out_);
  if (pod == nullptr) {
    pod = &add(fact.spec);
  } else if (awaits_other_group(*pod, spec)) {
    admitter_.forget(*pod);  // It counts nowhere yet, so a mistyped group can be corrected.
    statuses_.forget(*pod);
    pod->set_note({});
    update(*pod, fact.spec);
  } else {
    update(*pod, with_first_role(fact.spec, pod->spec->membership));
  }
  pod->last_list = listing(Source::Pods).number;
  // A view without a node may be older than our bind, so it undoes nothing.
  if (!spec.node_name.empty()) follow_binding(*pod);
  if (is_foreign_and_unbound && pod->node == nullptr) state_.nominations().follow_foreign(*pod);
  binder_.claims().pod_changed(*pod);
  statuses_.review(*pod);
  admitter_.consider(*pod);
}

Pod& Observer::add(const PodSpecPtr& spec) {
  if (!spec->gates->empty()) {
    out_.emplace_back(pod_event(*spec, EventType::Normal, "Scheduling", describe_gates(*spec), state_.now()));
  }
  const PodSpecPtr counted = resources_.limited(spec);
  Pod& pod = state_.add_pod(counted);
  if (counted != spec) partly_counted_[pod.serial] = spec;
  return pod;
}

void Observer::follow_binding(Pod& pod) {
  pod.took_over = pod.is_placeholder() ? std::nullopt : pod.spec->membership->took_over;
  if (pod.node != nullptr && pod.node->name == pod.spec->node_name) {
    if (pod.is_assumed()) binder_.confirm(pod);
    return;
  }
  binder_.forget(pod);
  statuses_.forget(pod);
  state_.nominations().end_for(pod);
  Node& node = state_.nodes().named(pod.spec->node_name);
  if (!node.known() && pod.application != nullptr) state_.leave(pod);
  if (pod.application != nullptr) admitter_.expect_bound_pod(*pod.application);
  state_.follow_others_bind(pod, node);
}

void Observer::apply(const PodGone& fact) {
  if (Pod* pod = state_.pods().find(fact.uid)) remove(*pod, fact.ending);
  groups_changed(state_.group_objects().apply(fact));
}

void Observer::apply(const MemberSucceeded& fact) {
  if (Pod* pod = state_.pods().find(fact.uid)) remove(*pod, {.outcome = Outcome::Succeeded}, PodEnd::Succeeded);
  groups_changed(state_.group_objects().apply(fact));
}

void Observer::apply(const PodGroupSeen& fact) {
  groups_changed(state_.group_objects().apply(fact));
  admitter_.reconsider_members_of(fact.spec->key);
}

void Observer::apply(const JobSeen& fact) {
  warn_of_ignored_input(*fact.spec, state_, out_);
  groups_changed(state_.group_objects().apply(fact));
  state_.refresh_limits_of_job(fact.spec->namespace_name, fact.spec->name);
}

void Observer::apply(const JobGone& fact) {
  groups_changed(state_.group_objects().apply(fact));
  state_.refresh_limits_of_job(fact.namespace_name, fact.name);
}

void Observer::drop_unlisted_jobs() {
  auto unlisted = state_.group_objects().unlisted_jobs();
  std::ranges::sort(unlisted);
  for (auto& [namespace_name, name] : unlisted) apply(JobGone{std::move(namespace_name), std::move(name)});
}

void Observer::groups_changed(const GroupObjects::Keys& keys) {
  for (const PodGroupKey& key : keys) pod_groups_.objects_changed(key);
}

void Observer::drop_unlisted_pods() {
  std::vector<Pod*> gone;
  state_.pods().for_each([&](Pod& pod) {
    if (pod.last_list != listing(Source::Pods).number) gone.push_back(&pod);
  });
  std::ranges::sort(gone, OldestFirst());
  for (Pod* pod : gone)
    remove(*pod, {.outcome = pod->spec->deleting ? Outcome::Deleted : Outcome::Unknown}, PodEnd::Unseen);
}

void Observer::remove(Pod& pod, Ending ending, PodEnd end) {
  pod.end = end;
  state_.record_ending(pod, std::move(ending));
  if (pod.application != nullptr && !pod.is_placeholder()) {
    out_.emplace_back(milestone(pod, Milestone::Kind::Ended, state_));
  }
  binder_.forget(pod);
  statuses_.forget(pod);
  evictor_.forget(pod);
  wait_events_.forget(pod);
  admitter_.forget(pod);
  if (pod.application == nullptr) admitter_.pod_missed(*pod.spec);
  partly_counted_.erase(pod.serial);
  state_.remove_pod(pod);
}

void Observer::apply(const StorageSeen& fact) {
  state_.rules().storage().seen(fact.object);
  binder_.volumes().object_changes(source_of(fact.object), key_of(fact.object));
  state_.requeue(Requeue::StorageChanged);
}

void Observer::apply(const StorageGone& fact) {
  binder_.volumes().object_changes(fact.source, fact.key);
  state_.rules().storage().gone(fact.source, fact.key);
  state_.requeue(Requeue::StorageChanged);
}

void Observer::apply(const SparkJobSeen& fact) { state_.applications().spark_job_seen(fact.spec, state_.now()); }

void Observer::apply(const SparkJobGone& fact) {
  state_.applications().spark_jobs().gone({fact.namespace_name, fact.name});
}

}  // namespace alicorn::engine
