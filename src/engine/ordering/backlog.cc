#include "engine/ordering/backlog.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/state/accounts.h"

namespace alicorn::engine {

template <typename Edit>
void Backlog::edit(ClassState& pod_class, Edit edit) {
  Lane* const before = pod_class.offered;
  if (before != nullptr) TurnOrder::withdraw(*before);
  edit();
  pod_class.offered = pod_class.wait || pod_class.lanes.empty() ? nullptr : &pod_class.first_lane();
  if (pod_class.offered != nullptr) {
    TurnOrder::offer(*pod_class.offered);
    order_.file(*pod_class.offered->contender);
  }
  if (before != nullptr) order_.file(*before->contender);
}

void Backlog::refuse(ClassState& pod_class, Wait wait, Instant now) {
  unlist_refused(pod_class);
  refused_.add(pod_class);
  if (pod_class.first_lane().pod_class->claimant == nullptr) unclaiming_.add(pod_class);
  pod_class.alarm_serial = ++refusals_made_;
  if (const auto* no_node = std::get_if<NoNode>(&wait.refusal); no_node != nullptr && no_node->arrivals)
    liftable_.add(pod_class);
  if (Pod& pod = pod_class.first_lane().first_pod(); !pod.is_reserver()) {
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
    const Shape& shape = pod_class->first_lane().pod_class->shape;
    if (std::get<NoNode>(pod_class->wait->refusal).arrivals != shape.attached().tallies.arrivals()) reopen(*pod_class);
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
  const auto is_open = [](const Lane& lane) { return !lane.pod_class.attached().wait; };
  return std::ranges::any_of(contenders_, [&](const auto& entry) {
    return entry.first->namespace_name() != namespace_name && std::ranges::any_of(entry.second.lanes, is_open);
  });
}

const std::list<Lane>& Backlog::lanes_of(const Application& application) const {
  static const std::list<Lane> none;
  const auto found = contenders_.find(&application);
  return found == contenders_.end() ? none : found->second.lanes;
}

std::vector<Pod*> Backlog::pods_of(const Application& application) const {
  std::vector<Pod*> pods;
  const auto found = contenders_.find(&application);
  if (found == contenders_.end()) return pods;
  for (const Lane& lane : found->second.lanes) pods.insert(pods.end(), lane.pods.begin(), lane.pods.end());
  if (found->second.lanes.size() > 1) std::ranges::sort(pods, MostUrgentFirst());
  return pods;
}

void Backlog::pod_starts_waiting(Pod& pod) {
  const Application& application = *pod.application;
  Contender& contender = contender_of(application);
  const PodClass pod_class = classes_.intern(ClassKey{.queue = application.queue,
                                                      .user = contender.user,
                                                      .group = application.group_account,
                                                      .slot_need = contender.slot_need,
                                                      .priority = pod.spec->priority,
                                                      .may_preempt = pod.spec->may_preempt,
                                                      .shape = finder_.shape_of(pod),
                                                      .gang = application.gang.get(),
                                                      .task_group = pod.group,
                                                      .placeholder = pod.is_placeholder(),
                                                      .claimant = pod.claim ? &pod : nullptr});
  reopen_if_aging(pod_class.attached());
  edit(pod_class.attached(), [&] {
    pod.lane = &lane_of(contender, pod_class);
    pod.lane->pods.insert(pod.lane->pods.end(), &pod);
  });
  if (pod.is_reserver()) reservers_.add(pod);
}

void Backlog::pod_stops_waiting(Pod& pod) {
  if (pod.is_reserver()) reservers_.remove(pod);
  Lane& lane = *std::exchange(pod.lane, nullptr);
  Contender& contender = *lane.contender;
  edit(lane.pod_class.attached(), [&] {
    lane.pods.erase(&lane.first_pod() == &pod ? lane.pods.begin() : lane.pods.find(&pod));
    if (lane.pods.empty()) leave_class(lane);
  });
  if (lane.pods.empty()) contender.lanes.erase(lane.place_in_contender);
  if (contender.lanes.empty()) contenders_.erase(pod.application);
}

void Backlog::application_changed(const Application& application) {
  order_.path_changed(*application.queue);
  if (const auto found = contenders_.find(&application); found != contenders_.end()) {
    refresh_key(found->second);
    refresh_classes(found->second);
  }
}

void Backlog::queue_changed(const Queue& queue) {
  order_.all_queues_changed();  // Its maximum may be what any queue below measures its share against.
  for (const Application* application : queue.applications) application_changed(*application);
}

Contender& Backlog::contender_of(const Application& application) {
  const auto [found, is_new] = contenders_.try_emplace(&application);
  if (is_new) {
    found->second.key = sort_key(application);
    found->second.user = accounts::limited_user(application);
    found->second.slot_need = application.slot_need();
  }
  return found->second;
}

Lane& Backlog::lane_of(Contender& contender, PodClass pod_class) {
  const auto& lanes = pod_class.attached().lanes;
  if (const auto found = lanes.find(&contender); found != lanes.end()) return *found->second;
  Lane& lane = contender.lanes.emplace_back();
  lane.contender = &contender;
  lane.pod_class = std::move(pod_class);
  lane.place_in_contender = std::prev(contender.lanes.end());
  enter_class(lane);
  return lane;
}

void Backlog::enter_class(Lane& lane) {
  ClassState& pod_class = lane.pod_class.attached();
  if (pod_class.lanes.size() == 1) pod_class.first_lane().contender->shared.add(pod_class.first_lane());
  if (!pod_class.lanes.empty()) lane.contender->shared.add(lane);
  pod_class.lanes.emplace(lane.contender, &lane);
}

void Backlog::leave_class(Lane& lane) {
  ClassState& pod_class = lane.pod_class.attached();
  pod_class.lanes.erase(lane.contender);
  if (!pod_class.lanes.empty()) lane.contender->shared.remove(lane);
  if (pod_class.lanes.size() == 1) pod_class.first_lane().contender->shared.remove(pod_class.first_lane());
  if (pod_class.lanes.empty()) unlist_refused(pod_class);
}

// Under the fair policy this runs at each placement. A class with one lane has no order to repair, which spares an
// application whose pods all differ from visiting every one of them.
void Backlog::refresh_key(Contender& contender) {
  ApplicationKey key = sort_key(contender.application());
  if (key == contender.key) return;
  for (Lane* lane : contender.shared) {
    ClassState& pod_class = lane->pod_class.attached();
    edit(pod_class, [&] { pod_class.lanes.erase(&contender); });
  }
  reservers_.change_key(contender, [&] { order_.set_key(contender, std::move(key)); });
  for (Lane* lane : contender.shared) {
    ClassState& pod_class = lane->pod_class.attached();
    edit(pod_class, [&] { pod_class.lanes.emplace(&contender, lane); });
  }
}

void Backlog::refresh_classes(Contender& contender) {
  const Account* user = accounts::limited_user(contender.application());
  const SlotNeed slot_need = contender.application().slot_need();
  if (contender.user == user && contender.slot_need == slot_need) return;
  contender.user = user;
  contender.slot_need = slot_need;
  for (Lane& lane : contender.lanes) {
    ClassKey key = *lane.pod_class;
    if (Pod& pod = lane.first_pod(); pod.is_reserver()) reservers_.wake(pod);
    key.user = user;
    key.slot_need = slot_need;
    edit(lane.pod_class.attached(), [&] { leave_class(lane); });
    lane.pod_class = classes_.intern(std::move(key));
    reopen_if_aging(lane.pod_class.attached());
    edit(lane.pod_class.attached(), [&] { enter_class(lane); });
  }
}

}  // namespace alicorn::engine
