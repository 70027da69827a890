#include "engine/queueing/backlog.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/queueing/unit_needs.h"
#include "engine/state/accounts.h"

namespace alicorn::engine {

template <typename Edit>
void Backlog::edit(ClassState& pod_class, Edit edit) {
  refused_.withdraw(pod_class);
  change_offer(pod_class, edit);
  refused_.put_back(pod_class);
}

template <typename Edit>
void Backlog::change_offer(ClassState& pod_class, Edit edit) {
  PodSet* const before = pod_class.offered;
  const bool was_in_order = before != nullptr && !before->pod_class->passes_order();
  if (was_in_order) SchedulingOrder::withdraw(*before);
  if (before != nullptr && before->pod_class->daemon_of != nullptr) daemons_.remove(*before);
  if (before != nullptr && before->pod_class->finishes_group) finishing_.erase(before);
  edit();
  PodSet* const after = pod_class.wait || pod_class.pod_sets.empty() ? nullptr : &pod_class.first_pod_set();
  pod_class.offered = after;
  if (after != nullptr && after->pod_class->daemon_of != nullptr) daemons_.add(*after);
  if (after != nullptr && after->pod_class->finishes_group) finishing_.insert(after);
  if (after != nullptr && !after->pod_class->passes_order()) {
    SchedulingOrder::offer(*after);
    order_.file(*after->owner);
  }
  if (was_in_order) order_.file(*before->owner);
}

void Backlog::refuse(const PodSet& pod_set, Wait wait, const State& state) {
  const RetryKey key = retry_key_of(Unit(pod_set.first_pod()), wait, index_);
  pod_set.owner->has_need_keys |= key.need && pod_set.owner->application().has_gang();
  if (!are_decided_together(pod_set, pod_set)) {
    refuse_class(pod_set, std::move(wait), key, state);
    return;
  }
  // A few of a group's shapes keep its place in line. It may have one for each member.
  constexpr std::size_t kMostShapesInLine = 8;
  for (std::size_t shapes = 0; const PodSet& part : pod_set.owner->pod_sets) {
    if (!are_decided_together(part, pod_set)) continue;
    wait.in_line &= part.pod_class->pod_group == nullptr || ++shapes <= kMostShapesInLine;
    refuse_class(part, wait, key, state);
  }
}

void Backlog::refuse_class(const PodSet& pod_set, Wait wait, const RetryKey& key, const State& state) {
  ClassState& pod_class = pod_set.state();
  if (std::exchange(pod_class.last_in_line, wait.in_line) && !wait.in_line) ++line_changes_;
  const constraints::WatchedCounters& peers = pod_set.shape().attached().counters;
  const bool peers_can_help = peers.arrivals_can_help() || wait.peers_close_all_nodes;
  if (peers_can_help && lack_of(wait.refusal) == Lack::Nodes) wait.retry_on(Requeue::PeerArrived);

  change_offer(pod_class, [&] { refused_.add(pod_class, std::move(wait), key, rule_changes_for(key, index_)); });
  pod_class.changes_seen = state.changes() + line_changes_;
  pod_class.peers_seen = peers.changes();
  pod_class.last_refused = state.now();
  ++pod_class.times_refused;
}

void Backlog::reopen(ClassState& pod_class) {
  change_offer(pod_class, [&] { refused_.remove(pod_class); });
}

void Backlog::reopen_due(Instant now) {
  while (refused_.next_retry() <= now) reopen(refused_.next_to_retry());
}

// A newcomer may be older than the pods for which the class set its time, and a member changes its gang's unit.
void Backlog::reopen_for_newcomer(const PodClass& pod_class) {
  const std::optional<Wait>& wait = pod_class.attached().wait;
  if (wait && (wait->retry_time != kNever || pod_class->with_gang)) reopen(pod_class.attached());
}

bool Backlog::any_open_outside(const std::string& namespace_name) const {
  const auto is_open = [](const PodSet& pod_set) { return !pod_set.state().wait; };
  return std::ranges::any_of(applications_, [&](const auto& entry) {
    return entry.first->namespace_name() != namespace_name && std::ranges::any_of(entry.second.pod_sets, is_open);
  });
}

const std::list<PodSet>& Backlog::pod_sets_of(const Application& application) const {
  static const std::list<PodSet> none;
  const auto found = applications_.find(&application);
  return found == applications_.end() ? none : found->second.pod_sets;
}

std::vector<Pod*> Backlog::pods_of(const Application& application) const {
  std::vector<Pod*> pods;
  const auto found = applications_.find(&application);
  if (found == applications_.end()) return pods;
  for (const PodSet& pod_set : found->second.pod_sets)
    pods.insert(pods.end(), pod_set.pods.begin(), pod_set.pods.end());
  if (found->second.pod_sets.size() > 1) std::ranges::sort(pods, MostUrgentFirst());
  return pods;
}

void Backlog::pod_starts_waiting(Pod& pod) {
  const Application& application = *pod.application;
  WaitingApplication& owner = entry_of(application);
  const PodClass pod_class = classes_.intern(ClassKey{.queue = application.queue,
                                                      .user = owner.user,
                                                      .group = application.group_account,
                                                      .slot_need = owner.slot_need,
                                                      .priority = pod.spec->priority,
                                                      .may_preempt = pod.spec->may_preempt,
                                                      .shape = index_.shape_of(pod),
                                                      .run = run_class_of(pod),
                                                      .gang = application.gang.get(),
                                                      .task_group = pod.group,
                                                      .pod_group = application.pod_group.get(),
                                                      .with_gang = pod.is_placed_with_gang(),
                                                      .finishes_group = pod.finishes_group,
                                                      .topology = topology_class_of(pod),
                                                      .daemon_of = pod.is_daemon() ? &application : nullptr,
                                                      .trusted_daemon = pod.is_daemon() && pod.trusted_daemon,
                                                      .nomination = pod.nomination});
  reopen_for_newcomer(pod_class);
  edit(pod_class.attached(), [&] {
    pod.pod_set = &pod_set_of(owner, pod_class);
    pod.pod_set->pods.insert(pod.pod_set->pods.end(), &pod);
  });
}

void Backlog::pod_stops_waiting(Pod& pod) {
  PodSet& pod_set = *std::exchange(pod.pod_set, nullptr);
  WaitingApplication& owner = *pod_set.owner;
  edit(pod_set.state(), [&] {
    pod_set.pods.erase(&pod_set.first_pod() == &pod ? pod_set.pods.begin() : pod_set.pods.find(&pod));
    if (pod_set.pods.empty()) leave_class(pod_set);
  });
  if (pod_set.pods.empty()) owner.pod_sets.erase(pod_set.place_in_owner);
  if (owner.pod_sets.empty()) applications_.erase(pod.application);
}

void Backlog::application_changed(const Application& application) {
  order_.path_changed(*application.queue);
  if (const auto found = applications_.find(&application); found != applications_.end()) {
    refresh_key(found->second);
    refresh_classes(found->second);
    if (std::exchange(found->second.has_need_keys, false)) reopen_those_listed_by_need(found->second);
  }
}

void Backlog::gang_changed(const Application& application) {
  for (const PodSet& pod_set : pod_sets_of(application)) {
    pod_set.state().memory.reset();
    reopen(pod_set.state());
  }
}

void Backlog::queue_changed(const Queue& queue) {
  order_.all_queues_changed();  // The queue's maximum may be what any queue below measures its share against.
  for (const Application* application : queue.applications) application_changed(*application);
}

// What a gang needs depends on all of its pods.
void Backlog::reopen_those_listed_by_need(const WaitingApplication& gang) {
  for (const PodSet& pod_set : gang.pod_sets) {
    if (pod_set.state().wait && pod_set.state().retry_list->need) reopen(pod_set.state());
  }
}

WaitingApplication& Backlog::entry_of(const Application& application) {
  const auto [found, is_new] = applications_.try_emplace(&application);
  if (is_new) {
    found->second.key = sort_key(application);
    found->second.user = accounts::limited_user(application);
    found->second.slot_need = application.slot_need();
  }
  return found->second;
}

PodSet& Backlog::pod_set_of(WaitingApplication& owner, PodClass pod_class) {
  const auto& pod_sets = pod_class.attached().pod_sets;
  if (const auto found = pod_sets.find(&owner); found != pod_sets.end()) return *found->second;
  PodSet& pod_set = owner.pod_sets.emplace_back();
  pod_set.owner = &owner;
  pod_set.pod_class = std::move(pod_class);
  pod_set.place_in_owner = std::prev(owner.pod_sets.end());
  enter_class(pod_set);
  return pod_set;
}

void Backlog::enter_class(PodSet& pod_set) {
  ClassState& pod_class = pod_set.state();
  if (pod_class.pod_sets.size() == 1) pod_class.first_pod_set().owner->shared.add(pod_class.first_pod_set());
  pod_class.pod_sets.empty() ? all_classes_.add(pod_class) : pod_set.owner->shared.add(pod_set);
  pod_class.pod_sets.emplace(pod_set.owner, &pod_set);
}

void Backlog::leave_class(PodSet& pod_set) {
  ClassState& pod_class = pod_set.state();
  pod_class.pod_sets.erase(pod_set.owner);
  if (!pod_class.pod_sets.empty()) pod_set.owner->shared.remove(pod_set);
  if (pod_class.pod_sets.size() == 1) pod_class.first_pod_set().owner->shared.remove(pod_class.first_pod_set());
  if (!pod_class.pod_sets.empty()) return;
  all_classes_.remove(pod_class);
  refused_.remove(pod_class);
  if (pod_class.last_in_line) ++line_changes_;
}

// Under the fair policy this runs at each placement. A class with one pod set has no order to repair, which spares an
// application whose pods all differ from visiting every one of them.
void Backlog::refresh_key(WaitingApplication& owner) {
  ApplicationKey key = sort_key(owner.application());
  if (key == owner.key) return;
  if (owner.application().queue->properties.smallest_first) ++line_changes_;  // Others may now be near the front.
  for (PodSet* pod_set : owner.shared) {
    ClassState& pod_class = pod_set->state();
    edit(pod_class, [&] { pod_class.pod_sets.erase(&owner); });
  }
  ClassOrder::change_key(owner, [&] { order_.set_key(owner, std::move(key)); });
  for (PodSet* pod_set : owner.shared) {
    ClassState& pod_class = pod_set->state();
    edit(pod_class, [&] { pod_class.pod_sets.emplace(&owner, pod_set); });
  }
}

void Backlog::refresh_classes(WaitingApplication& owner) {
  const Account* user = accounts::limited_user(owner.application());
  const SlotNeed slot_need = owner.application().slot_need();
  if (owner.user == user && owner.slot_need == slot_need) return;
  owner.user = user;
  owner.slot_need = slot_need;
  for (PodSet& pod_set : owner.pod_sets) {
    ClassKey key = *pod_set.pod_class;
    key.user = user;
    key.slot_need = slot_need;
    edit(pod_set.state(), [&] { leave_class(pod_set); });
    pod_set.pod_class = classes_.intern(std::move(key));
    reopen_for_newcomer(pod_set.pod_class);
    edit(pod_set.state(), [&] { enter_class(pod_set); });
  }
}

}  // namespace alicorn::engine
