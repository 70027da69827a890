#include "engine/commit/binder.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "config/spelling.h"
#include "engine/commit/events.h"

namespace alicorn::engine {

bool Binder::is_backed_up(const Pod& pod) const {
  const std::size_t slow = window_.slow_binds_in(pod.spec->namespace_name);
  return slow != 0 && (slow >= BindWindow::kSize || !log_.has_place_for(pod)) && !log_.would_pass_another(pod);
}

void Binder::bind(std::span<const Placement> unit, std::span<const constraints::DeviceChoice> devices, Loan loan) {
  // All choose before any is promised its volumes, as they did in the search.
  std::vector<std::vector<VolumeChoice>> choices;
  if (std::ranges::any_of(unit,
                          [](const Placement& member) { return static_cast<bool>(member.pod->constraints.volumes); })) {
    constraints::Trial trial;
    for (const auto& [pod, node] : unit) {
      choices.push_back(state_.rules().choose_volumes(pod->constraints, node->id, trial));
      trial.add({.constraints = &pod->constraints, .node = node->id});
    }
  }
  std::vector<GroupStarts::Member> members;
  for (std::size_t i = 0; const auto& [pod, node] : unit) {
    const bool awaits_volumes = !choices.empty() && !choices[i].empty();
    const bool awaits_claims = claims_.start(*pod, devices.empty() ? constraints::DeviceChoice() : devices[i]);
    assume(*pod, *node, loan);
    if (awaits_volumes) volumes_.start(*pod, std::move(choices[i]));
    if (pod->application->pod_group) {
      members.push_back({pod, awaits_volumes || awaits_claims});
    } else if (!awaits_volumes && !awaits_claims) {
      send_or_enqueue(*pod, pod->application->gang ? pod->application->gang->unconfirmed : 0);
    }
    ++i;
  }
  if (!members.empty()) send_all(starts_.begin(members));
}

void Binder::assume(Pod& pod, Node& node, Loan loan) {
  const Duration waited = std::max(state_.now() - pod.spec->created, Duration());
  state_.journal().report().placements.push_back(
      {.queue = pod.application->queue->shared_path, .last_cause = pod.last_cause, .waited = waited});
  const bool swaps = pod.is_nominated_for(NominationKind::Swap) && pod.nomination->victims.empty();
  pod.took_over = swaps ? pod.nomination->placeholder_created : std::nullopt;
  pod.application->started_past_limit = false;
  state_.assume(pod, node, swaps ? pod.nomination->placeholder_loan : loan);
  pod.condition = PodCondition::None;
}

// One gang's binds go before the next one's, so that few gangs are half bound at a time.
void Binder::send_all(const GroupStarts::Pods& members) {
  for (Pod* member : members) send_or_enqueue(*member, 0);
}

void Binder::send_or_enqueue(Pod& pod, std::size_t rank) {
  if (has_room() && !window_.is_slow(*pod.spec)) {
    send(pod, log_.start_outside_window(pod));
  } else if (has_room() && log_.has_place_for(pod)) {
    send(pod, log_.start(pod));
  } else {
    log_.enqueue(pod, rank, pod.spec->priority);
  }
}

void Binder::send(Pod& pod, WriteId id) {
  window_.sent(id, pod.spec, state_.now());
  out_.emplace_back(Bind{.id = id,
                         .pod = pod.spec,
                         .node = pod.node->name,
                         .took_over = pod.took_over,
                         .borrowed_until = pod.loan.annotation()});
}

void Binder::write_ended(const WriteEnded& fact) {
  if (volumes_.awaits(fact.id)) volumes_.write_ended(fact);
  claims_.write_ended(fact);
  if (!log_.awaits(fact.id)) return;
  window_.answered(fact.id);
  Pod* pod = log_.end(fact.id);
  if (pod == nullptr) return;

  switch (fact.outcome) {
    case WriteOutcome::Landed: confirm(*pod); return;
    // A time-out says only that the answer was lost, and a conflict may be our own earlier success. Freeing the room
    // could promise it to two pods, so we keep it and ask for the same node until the watch settles the matter.
    case WriteOutcome::Unclear:
    case WriteOutcome::Overtaken: may_yet_land_.insert(pod); break;
    case WriteOutcome::NotTried: break;
    case WriteOutcome::Refused:
      // A policy that forbids this pod's bind must not keep others out of its room.
      if (may_yet_land_.contains(pod)) break;
      ++state_.journal().counters().binds_refused;
      release(*pod, "PodBindFailure", fmt::format("The bind to node {} was refused: {}", pod->node->name, fact.detail));
      break;
  }
  log_.back_off(*pod, state_.now(), fact.retry_after);
}

void Binder::release(Pod& pod, std::string reason, std::string note) {
  out_.emplace_back(pod_event(*pod.spec, EventType::Warning, std::move(reason), note, state_.now()));
  if (pod.deletion == DeletionReason::None) pod.set_note(std::move(note));
  abandon_start_of(pod);
  volumes_.forget(pod);
  claims_.roll_back(pod);
  state_.fail_start(pod);
}

// The other members lose their nodes only later, since the caller may be walking a node's pods.
void Binder::abandon_start_of(const Pod& pod) {
  for (Pod* member : starts_.abandon(pod)) {
    if (log_.is_in_flight(*member) || may_yet_land_.contains(member)) continue;
    log_.forget(*member);
    abandoned_.insert(member);
  }
}

void Binder::withdraw_abandoned() {
  while (!abandoned_.empty()) {
    Pod& pod = **abandoned_.begin();
    forget(pod);
    claims_.roll_back(pod);
    state_.unassume(pod);
  }
}

void Binder::confirm(Pod& pod) {
  const Instant now = state_.now();
  out_.emplace_back(milestone(pod, Milestone::Kind::Assigned, state_));
  if (!pod.is_placeholder()) {
    out_.emplace_back(milestone(pod, Milestone::Kind::Bound, state_));
  } else if (pod.application != nullptr) {
    out_.emplace_back(
        gang_event(*pod.application->originator, EventType::Normal, "PlaceholderAllocated",
                   "Room is held for a member of the task group " + in_quotes(pod.spec->membership->task_group), now));
  }
  if (pod.application != nullptr) state_.forget_failed_starts(*pod.application);
  state_.journal().report().bind_latencies.push_back(now - pod.placed_at);
  state_.confirm(pod);
  if (volumes_.has(pod) || claims_.has(pod)) abandon_start_of(pod);  // Somebody else has bound it.
  const GroupStarts::Pods next = starts_.bound(pod);
  forget(pod);
  send_all(next);
}

void Binder::forget(Pod& pod) {
  abandon_start_of(pod);
  abandoned_.erase(&pod);
  log_.forget(pod);
  volumes_.forget(pod);
  claims_.forget(pod);
  may_yet_land_.erase(&pod);
}

template <typename Waits>
void Binder::end_waits(Waits& waits, const char* failure_reason, std::string_view what_failed) {
  for (const auto& [pod, failure] : waits.advance()) {
    if (abandoned_.contains(pod)) continue;
    waits.forget(*pod);
    if (failure) {
      release(*pod, failure_reason, fmt::format("{} for node {}: {}", what_failed, pod->node->name, *failure));
      log_.back_off(*pod, state_.now(), {});
    } else {
      go_on_if_ready(*pod);
    }
  }
}

void Binder::go_on_if_ready(Pod& pod) {
  if (volumes_.has(pod) || claims_.has(pod)) return;
  starts_.has(pod) ? send_all(starts_.prepared(pod)) : log_.schedule(pod, state_.now());
}

void Binder::send_claim_writes() {
  claims_.review_claims();
  claims_.send_due();
}

Instant Binder::next_retry() const {
  return std::min({log_.next_due(), volumes_.next_deadline(), claims_.next_deadline(), window_.next_room()});
}

void Binder::retry_due() {
  window_.advance_to(state_.now());
  withdraw_abandoned();
  end_waits(volumes_, "PodVolumesBindFailure", "The volumes could not be bound");
  end_waits(claims_, "PodClaimsReserveFailure", "The devices could not be reserved");
  withdraw_abandoned();
  claims_.review_claims();
  state_.device_sync().run();
  while (Pod* pod = log_.take_due(state_.now())) {
    if (pod->is_assumed()) {
      send(*pod, log_.start(*pod));
    } else if (pod->phase == PodPhase::BackingOff) {
      state_.end_back_off(*pod);
    }
  }
}

}  // namespace alicorn::engine
