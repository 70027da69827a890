#include "engine/queueing/backlog.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/state/accounts.h"

namespace alicorn::engine {

template <typename Edit>
void Backlog::edit(ClassState& pod_class, Edit edit) {
  PodSet* const before = pod_class.offered;
  if (before != nullptr) SchedulingOrder::withdraw(*before);
  edit();
  pod_class.offered = pod_class.wait || pod_class.pod_sets.empty() ? nullptr : &pod_class.first_pod_set();
  if (pod_class.offered != nullptr) {
    SchedulingOrder::offer(*pod_class.offered);
    order_.file(*pod_class.offered->owner);
  }
  if (before != nullptr) order_.file(*before->owner);
}

void Backlog::refuse(ClassState& pod_class, Wait wait, Instant now) {
  unlist_refused(pod_class);
  refused_.add(pod_class);
  if (pod_class.first_pod_set().pod_class->nominee == nullptr) unclaiming_.add(pod_class);
  pod_class.alarm_serial = ++refusals_made_;
  if (const auto* no_node = std::get_if<NoNode>(&wait.refusal); no_node != nullptr && no_node->arrivals)
    liftable_.add(pod_class);
  if (Pod& pod = pod_class.first_pod_set().first_pod(); !pod.is_reserver()) {
    if (wait.placements_may_help) hopeful_.add(pod_class);
  } else if (wait.only_for_room) {
    reservers_.put_to_sleep(pod);
  } else {
    reservers_.wake(pod);
  }
  if (wait.ask_again_at != kNever) alarms_[{wait.ask_again_at, pod_class.alarm_serial}] = &pod_class;
  edit(pod_class, [&] { pod_class.wait = std::move(wait); });
  pod_class.last_refused = now;
  ++pod_class.times_refused;
}

void Backlog::reopen(ClassState& pod_class) {
  unlist_refused(pod_class);
  edit(pod_class, [&] { pod_class.wait.reset(); });
}

void Backlog::reopen_lifted() {
  for (ClassState* pod_class : liftable_.copy()) {
    const Shape& shape = pod_class->first_pod_set().pod_class->shape;
    if (std::get<NoNode>(pod_class->wait->refusal).arrivals != shape.attached().counters.arrivals()) reopen(*pod_class);
  }
}

void Backlog::reopen_due(Instant now) {
  while (next_due() <= now) reopen(*alarms_.begin()->second);
}

// A newcomer may be older than the pods for which the class set its alarm.
void Backlog::reopen_if_aging(ClassState& pod_class) {
  if (pod_class.wait && pod_class.wait->ask_again_at != kNever) reopen(pod_class);
}

void Backlog::unlist_refused(ClassState& pod_class) {
  if (!refused_.contains(pod_class)) return;
  refused_.remove(pod_class);
  if (unclaiming_.contains(pod_class)) unclaiming_.remove(pod_class);
  if (liftable_.contains(pod_class)) liftable_.remove(pod_class);
  if (hopeful_.contains(pod_class)) hopeful_.remove(pod_class);
  alarms_.erase({pod_class.wait->ask_again_at, pod_class.alarm_serial});
}

FailedSearch& Backlog::failed_search_of(const PodClass& pod_class) {
  auto& kin = pod_class.attached().kin;
  if (!kin) kin = kin_.intern(pod_class->of_kin());
  return kin.attached();
}

bool Backlog::any_open_outside(const std::string& namespace_name) const {
  const auto is_open = [](const PodSet& pod_set) { return !pod_set.pod_class.attached().wait; };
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
                                                      .gang = application.gang.get(),
                                                      .task_group = pod.group,
                                                      .placeholder = pod.is_placeholder(),
                                                      .nominee = pod.nomination ? &pod : nullptr});
  reopen_if_aging(pod_class.attached());
  edit(pod_class.attached(), [&] {
    pod.pod_set = &pod_set_of(owner, pod_class);
    pod.pod_set->pods.insert(pod.pod_set->pods.end(), &pod);
  });
  if (pod.is_reserver()) reservers_.add(pod);
}

void Backlog::pod_stops_waiting(Pod& pod) {
  if (pod.is_reserver()) reservers_.remove(pod);
  PodSet& pod_set = *std::exchange(pod.pod_set, nullptr);
  WaitingApplication& owner = *pod_set.owner;
  edit(pod_set.pod_class.attached(), [&] {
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
  }
}

void Backlog::queue_changed(const Queue& queue) {
  order_.all_queues_changed();  // Its maximum may be what any queue below measures its share against.
  for (const Application* application : queue.applications) application_changed(*application);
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
  ClassState& pod_class = pod_set.pod_class.attached();
  if (pod_class.pod_sets.size() == 1) pod_class.first_pod_set().owner->shared.add(pod_class.first_pod_set());
  if (!pod_class.pod_sets.empty()) pod_set.owner->shared.add(pod_set);
  pod_class.pod_sets.emplace(pod_set.owner, &pod_set);
}

void Backlog::leave_class(PodSet& pod_set) {
  ClassState& pod_class = pod_set.pod_class.attached();
  pod_class.pod_sets.erase(pod_set.owner);
  if (!pod_class.pod_sets.empty()) pod_set.owner->shared.remove(pod_set);
  if (pod_class.pod_sets.size() == 1) pod_class.first_pod_set().owner->shared.remove(pod_class.first_pod_set());
  if (pod_class.pod_sets.empty()) unlist_refused(pod_class);
}

// Under the fair policy this runs at each placement. A class with one pod set has no order to repair, which spares an
// application whose pods all differ from visiting every one of them.
void Backlog::refresh_key(WaitingApplication& owner) {
  ApplicationKey key = sort_key(owner.application());
  if (key == owner.key) return;
  for (PodSet* pod_set : owner.shared) {
    ClassState& pod_class = pod_set->pod_class.attached();
    edit(pod_class, [&] { pod_class.pod_sets.erase(&owner); });
  }
  reservers_.change_key(owner, [&] { order_.set_key(owner, std::move(key)); });
  for (PodSet* pod_set : owner.shared) {
    ClassState& pod_class = pod_set->pod_class.attached();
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
    if (Pod& pod = pod_set.first_pod(); pod.is_reserver()) reservers_.wake(pod);
    key.user = user;
    key.slot_need = slot_need;
    edit(pod_set.pod_class.attached(), [&] { leave_class(pod_set); });
    pod_set.pod_class = classes_.intern(std::move(key));
    reopen_if_aging(pod_set.pod_class.attached());
    edit(pod_set.pod_class.attached(), [&] { enter_class(pod_set); });
  }
}

}  // namespace alicorn::engine
