#include "engine/state/state.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/check.h"
#include "engine/state/pod_times.h"
#include "engine/state/totals.h"

namespace alicorn::engine {
namespace {

// Most updates only report progress, and change nothing that is counted or indexed.
bool counts_the_same(const Pod& pod, const PodSpec& next) {
  const PodSpec& spec = *pod.spec;
  if (spec.requests != next.requests || spec.labels != next.labels || spec.deleting != next.deleting) return false;
  if (spec.deleted_at != next.deleted_at || spec.grace_period != next.grace_period) return false;
  if (spec.restarts_always != next.restarts_always || spec.ours != next.ours) return false;
  if (spec.membership->run_limit != next.membership->run_limit || spec.membership->job != next.membership->job)
    return false;
  if (spec.owner != next.owner || spec.may_preempt != next.may_preempt) return false;
  if (spec.membership->pod_group != next.membership->pod_group || spec.rank != next.rank) return false;
  if (spec.membership->topology != next.membership->topology) return false;
  if (spec.peer_rules != next.peer_rules || spec.volumes != next.volumes) return false;
  if (spec.devices != next.devices || spec.preferences != next.preferences) return false;
  return pod.node != nullptr || (spec.node_filter == next.node_filter && spec.unsupported == next.unsupported);
}

}  // namespace

State::State(InternTables& tables, QueueListener& queue_listener, NodeListener& node_listener)
    : tables_(tables),
      listener_(queue_listener),
      nodes_(tables.resources, node_listener),
      queues_(tables.resources, queue_listener, journal_),
      applications_(tables.resources, queues_, journal_) {}

void State::advance_to(Instant now) {
  now_ = std::max(now_, now);
  past_use_.advance_to(now_);
}

void State::expire_limits() {
  while (limit_timers_.next() <= now_) {
    Pod& pod = limit_timers_.next_pod();
    change(pod, [&] { pod.outstays = true; });
  }
}

History State::history() const {
  History history{.runs = run_times_.rows()};
  past_use_.save(history);
  return history;
}

void State::load(const History& history) {
  run_times_.load(history.runs);
  past_use_.load(history);
  requeue(Requeue::HistoryLoaded);
}

void State::refresh_order() {
  if (past_use_.has_loaded()) past_use_.merge_loaded(now_);
  if (expected_work_.refresh(now_)) requeue(Requeue::OrderChanged);
  if (past_use_.take_order_changed()) requeue(Requeue::OrderChanged);
}

void State::refresh_limits_of_job(const std::string& namespace_name, const std::string& name) {
  const auto refresh = [this](Pod* pod) {
    if (run_limits_.is_outdated(*pod)) change(*pod, [&] { run_limits_.apply_to(*pod); });
  };
  for (Pod* pod : run_limits_.pods_of_job(namespace_name, name)) {
    refresh(pod);
    const Gang* gang = pod->application != nullptr ? pod->application->gang.get() : nullptr;
    if (gang != nullptr && gang->declared_by->uid == pod->spec->uid)
      std::ranges::for_each(pod->application->pods.copy(), refresh);
  }
}

void State::set_node(Node& node, std::shared_ptr<const NodeSpec> spec) {
  for (const Pod* nominee : spec ? std::vector<Pod*>() : node.nominees) {
    if (nominee->spec->ours) nominations_.end_for(*nominee);
  }
  for (const HoldOnNode& hold : spec ? std::vector<HoldOnNode>() : node.holds) {
    if (hold.nomination->is_kept_room()) drop_kept_room(*hold.nomination->application);
  }
  journal_.node_changed(node.name, node.spec.get(), spec.get());
  if (spec && !node.known()) journal_.node_came_with_pods(node);
  nodes_.set_spec(node, std::move(spec));
  device_sync_.node_changed(node);
  nodes_.drop_if_unused(node);
  capacity_changed();
}

void State::set_devices(Node& node, constraints::DeviceCounts devices) {
  nodes_.set_devices(node, std::move(devices));
  capacity_changed();
}

void State::capacity_changed() {
  if (queues_.root().max != nodes_.capacity()) expected_work_.make_due();
  queues_.set_capacity(nodes_.capacity());
  requeue(Requeue::NodeChanged);
}

Pod& State::add_pod(const PodSpecPtr& spec) {
  Pod& pod = pods_.add(spec, rules().constraints_of(*spec));
  device_sync_.set_size_and_devices(pod);
  pod.trusted_daemon = is_trusted_daemon(*spec);
  pod.best_effort = is_best_effort(*spec);
  run_limits_.add(pod);
  run_limits_.apply_to(pod);
  count(pod);
  return pod;
}

void State::update_pod(Pod& pod, PodSpecPtr spec) {
  const bool trusted_daemon = is_trusted_daemon(*spec);
  if (counts_the_same(pod, *spec) && trusted_daemon == pod.trusted_daemon) {
    pod.spec = std::move(spec);
    return;
  }
  if (spec->deleting && pod.application != nullptr) pod.application->endings.edit().pod_terminates(pod);
  const bool leaves_minimum = pod.in_minimum && !spec->unsupported->empty();
  const bool is_resized = pod.spec->requests != spec->requests || pod.spec->devices->claims != spec->devices->claims;
  if (is_resized || trusted_daemon != pod.trusted_daemon || leaves_minimum) nominations_.end_for(pod);
  change(pod, [&] {
    pod.trusted_daemon = trusted_daemon;
    pod.best_effort = is_best_effort(*spec);
    pod.constraints = rules().constraints_of(*spec);
    run_limits_.remove(pod);
    pod.spec = std::move(spec);
    device_sync_.set_size_and_devices(pod);
    run_limits_.add(pod);
    run_limits_.apply_to(pod);
    if (leaves_minimum) pod.in_minimum = pod.finishes_group = false;
  });
}

void State::refresh_profiles() {
  constraints::PodLabelIndex& pod_labels = rules().pod_labels();
  const constraints::NewLabelKeys keys = pod_labels.take_new_label_keys();
  if (keys.empty()) return;
  std::vector<Pod*> outdated;
  pods_.for_each([&](Pod& pod) {
    const constraints::Profile& profile = pod.constraints.profile;
    if (keys.may_change(profile, *pod.spec) && pod_labels.profile_of(*pod.spec) != profile) outdated.push_back(&pod);
  });
  std::ranges::sort(outdated, OldestFirst());
  for (Pod* pod : outdated) change(*pod, [&] { pod->constraints.profile = pod_labels.profile_of(*pod->spec); });
}

void State::record_ending(Pod& pod, Ending ending) const {
  if (pod.application == nullptr) return;
  if (pod.group != nullptr && !pod.is_placeholder() && ending.outcome == Outcome::Succeeded)
    ++pod.group->members_succeeded;
  if (ending.outcome == Outcome::Deleted && pod.deletion == DeletionReason::None) {
    // The Job's controller only deletes the pod, and does not say why.
    const JobSpec* job = run_limits_.job_of(*pod.spec);
    if (job != nullptr && job->deadline <= now_)
      ending = {.outcome = Outcome::Failed, .detail = "its Job passed its activeDeadlineSeconds"};
  }
  pod.application->endings.edit().pod_ends(pod, std::move(ending), now_);
}

void State::remove_pod(Pod& pod) {
  const bool has_run = pod.application != nullptr && pod.phase == PodPhase::Bound && !pod.is_placeholder();
  if (has_run && pod.end != PodEnd::Unseen && (pod.deletion == DeletionReason::None || outstays_loan(pod)))
    run_times_.learn(pod, now_);
  nominations_.abandon_hold_of(pod);
  nominations_.detach(pod);
  if (pod.node != nullptr) device_sync_.pod_leaves_node(pod);
  change(pod, [&] {
    if (pod.application != nullptr) drop_from_application(pod);
    pod.node = nullptr;
    pod.phase = PodPhase::Unadmitted;
  });
  uncount(pod);
  pod_claims_.users().forget_extended_claim(pod);
  run_limits_.remove(pod);
  pods_.erase(pod);
}

Application& State::admit(Admission admission) {
  if (admission.space->quota != Quota{} || !queues_.nearest(admission.queue).quota_namespace.empty()) {
    requeue(Requeue::NamespaceChanged);
  }
  Application& application = applications_.admit(std::move(admission), now_);
  past_use_.recall(application);
  return application;
}

void State::restore(Application& application, const ApplicationPast& past) {
  // The index of applications is keyed by the originator's identity.
  if (ApplicationIdentity::of(*past.originator) == ApplicationIdentity::of(*application.originator)) {
    application.originator = past.originator;
  }
  application.submitted = past.submitted;
  if (application.waiting_since != kNever) application.waiting_since = past.waiting_since;
  application.gang_nominates_again_at = past.gang_nominates_again_at;
  application.gang_holds_let_go = past.gang_holds_let_go;
  if (past.running_since) applications_.has_run(application, *past.running_since, now_);
  if (application.pod_group) application.pod_group->last_arrival = past.last_member_arrival;
  settle(application);
}

void State::join(Pod& pod, Application& application) {
  check(pod.application == nullptr, "a pod joins a second application");
  applications_.pod_joins(application, *pod.spec, now_);
  if (application.endings->heeds_joins()) application.endings.edit().pod_joins(pod);
  change(pod, [&] {
    application.pods.add(pod);
    pod.application = &application;
    pod.loan.is_in_protected_queue |= !allows_preemption_in(*application.queue);
    pod.recent_runs = nullptr;
    pod.recent_runs_as_of = 0;
    if (pod.phase == PodPhase::Unadmitted) pod.phase = PodPhase::Pending;
    if (!application.gang) return;
    const auto group = application.gang->groups_by_name.find(pod.spec->membership->task_group);
    if (group != application.gang->groups_by_name.end()) pod.group = group->second;
    if (pod.is_placeholder()) ++pod.group->count;
    if (pod.is_placeholder()) run_limits_.apply_to(pod);
  });
}

void State::leave(Pod& pod) {
  nominations_.abandon_hold_of(pod);
  nominations_.detach(pod);
  change(pod, [&] { drop_from_application(pod); });
}

void State::change(Pod& pod, absl::FunctionRef<void()> edit) {
  const PodBefore before(pod);
  Application* const application_before = pod.application;
  Node* const node_before = pod.node;
  const std::uint64_t arrivals_before = rules().arrivals();
  uncount(pod);
  edit();
  count(pod);

  requeue(Requeue::OrderChanged);
  if (rules().arrivals() != arrivals_before) requeue(Requeue::PeerArrived);
  if (configuration_) meter_.pod_changed(pod, before, now_, configuration_->settings.instance_type_label);
  journal_.pod_departures(pod, before);
  if (Application* application = pod.application != nullptr ? pod.application : application_before) {
    if (application->pod_group) member_changed(*application, pod, before);
    if (pod.wants_node()) application->waiting_since = std::min(application->waiting_since, pod.spec->created);
    settle(*application);
  }
  journal_.pod_arrivals(pod, before);
  if (node_before != nullptr) {
    nodes_.drop_if_unused(*node_before);
    requeue(Requeue::PodLeftNode);
  }
}

void State::recount(Application& application, absl::FunctionRef<void()> edit) {
  for (Pod* pod : application.pods) uncount(*pod);
  edit();
  for (Pod* pod : application.pods) count(*pod);
  listener_.application_changed(application);
}

void State::drop_from_application(Pod& pod) const {
  if (pod.is_placeholder()) {
    // A standby does not see why the leader deletes one. In a formed gang with a pod that waits, it is for a swap.
    const Application& application = *pod.application;
    const bool swapped = standing_by_ && application.gang->phase == GangPhase::Formed && !application.pending.empty();
    ++(swapped || pod.deletion == DeletionReason::Replaced ? pod.group->replaced : pod.group->timed_out);
  }
  pod.application->pods.remove(pod);
  if (pod.node == nullptr) pod.phase = PodPhase::Unadmitted;
  pod.application = nullptr;
  pod.group = nullptr;
  pod.in_minimum = pod.finishes_group = false;
}

void State::settle(Application& application) {
  applications_.settle(application, now_);
  expected_work_.update(application, now_);
  listener_.application_changed(application);
  if (!application.has_real_pods()) requeue(Requeue::ApplicationEnded);
}

void State::count(Pod& pod) {
  nominations_.count(pod);
  pod_claims_.users().add(pod);
  if (pod.node != nullptr) nodes_.charge(pod);
  if (pod.nominated_node != nullptr) nodes_.add_nomination(pod);
  if (pod.awaits_admission()) unadmitted_.add(pod);
  if (pod.application == nullptr) return;
  if (pod.is_placeholder()) totals::add_placeholder(pod);
  if (pod.group != nullptr && !pod.is_placeholder()) totals::count_member(pod, 1);
  if (pod.application->pod_group) pod.application->pod_group->add_member(pod);
  if (pod.node != nullptr) {
    totals::add_used(pod);
    limit_timers_.add(pod);
    return;
  }
  totals::add_pending(pod);
  if (pod.nomination != nullptr && pod.nomination->is_imminent()) totals::add_nominee(pod);
  if (pod.wants_node()) listener_.pod_starts_waiting(pod);
}

void State::uncount(Pod& pod) {
  nominations_.uncount(pod);
  pod_claims_.users().remove(pod);
  if (pod.node != nullptr) nodes_.discharge(pod);
  if (pod.nominated_node != nullptr) nodes_.remove_nomination(pod);
  if (pod.awaits_admission()) unadmitted_.remove(pod);
  if (pod.application == nullptr) return;
  if (pod.is_placeholder()) totals::remove_placeholder(pod);
  if (pod.group != nullptr && !pod.is_placeholder()) totals::count_member(pod, -1);
  if (pod.application->pod_group) pod.application->pod_group->remove_member(pod);
  if (pod.node != nullptr) {
    totals::remove_used(pod);
    limit_timers_.remove(pod);
    return;
  }
  if (pod.wants_node()) listener_.pod_stops_waiting(pod);
  if (pod.nomination != nullptr && pod.nomination->is_imminent()) totals::remove_nominee(pod);
  totals::remove_pending(pod);
}

void State::requeue(Requeue event) {
  ++changes_;
  requeues_.add(event);
}

}  // namespace alicorn::engine
